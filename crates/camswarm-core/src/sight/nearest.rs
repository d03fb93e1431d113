//! The nearest few of the spheres that a view sees.
//!
//! A run that is seen whole bounds how far they can be, which closes most other runs. The distances of what is left are
//! then cut at a threshold that is found by counting in lanes, so that little or nothing has to be sorted.

use super::cone::{Cone, Sphere};
use super::tree::{Bound, Frontier, Tree, Verdict};
use crate::simd::columns::FAN;
use crate::simd::lanes::{Lanes, Mask, SimdLanes, select, set_bits};

/// A level bounds the distance if this few of its runs hold enough spheres.
const MOST_RUNS: usize = 2;
/// The tries at a threshold that lets through just as many as are wanted.
const TRIES: usize = 6;
const FAR: f32 = f32::MAX;

#[derive(Default)]
pub struct Nearest {
    /// For each open node, how near each branch may be; then for each open leaf, its squared distances.
    distances: Vec<[f32; FAN]>,
    /// A squared distance above an id, so that equals go by their ids.
    ranked: Vec<u64>,
}

impl Nearest {
    /// The ids of the `wanted` nearest, by their centres, in no useful order.
    #[inline(always)]
    pub fn list<F: SimdLanes>(
        &mut self,
        tree: &Tree,
        cone: &Cone<F>,
        wanted: usize,
        open: &mut Frontier,
        ids: &mut Vec<u32>,
    ) {
        let (lanes, mut reach) = (cone.planes.near, FAR);
        self.distances.resize(tree.leaves.len(), [0.0; FAN]);
        open.start(tree);
        for (below, level) in tree.levels.iter().enumerate().rev() {
            let (nodes, mut next) = open.descend();
            // For each lane, how far the furthest sphere may be in the two nearest runs that are seen whole.
            let mut best = [lanes.splat(FAR); MOST_RUNS];
            for (&node, least) in nodes.iter().zip(&mut self.distances) {
                for first in (0..FAN).step_by(F::WIDTH) {
                    let Verdict { line, spread, slack, sees_any, sees_all } =
                        level[node as usize].load::<Bound<F>>(lanes, first).judge(cone);
                    let (distance, spread) = (line.length(), spread + slack);
                    select(sees_any, distance - spread, lanes.splat(f32::INFINITY)).store(&mut least[first..]);
                    let most = select(sees_all, distance + spread, lanes.splat(FAR));
                    best = [best[0].lesser(most), best[1].lesser(best[0].greater(most))];
                }
            }
            if let Some(&most) = least_two(best).get(wanted.div_ceil(Tree::run(below + 1)) - 1) {
                reach = reach.lesser(most);
            }
            for (&node, least) in nodes.iter().zip(&self.distances) {
                next.push(node, within(lanes, least, reach));
            }
        }

        let leaves = open.descend().0;
        let distances = &mut self.distances[..leaves.len()];
        for (&leaf, squares) in leaves.iter().zip(&mut *distances) {
            for first in (0..FAN).step_by(F::WIDTH) {
                let sphere: Sphere<F> = tree.leaves[leaf as usize].load(lanes, first);
                let line = sphere.centre - cone.planes.eye;
                select(cone.misses(sphere), lanes.splat(f32::INFINITY), line.dot(line)).store(&mut squares[first..]);
            }
        }

        let threshold = threshold(lanes, distances, wanted, (reach * reach).at_most(FAR));
        self.ranked.clear();
        for (leaves, distances) in leaves.chunks(FAN).zip(distances.chunks(FAN)) {
            let mut passed = 0;
            for (at, squares) in distances.iter().enumerate() {
                passed |= u64::from(within(lanes, squares, threshold)) << (at * FAN);
            }
            self.ranked.extend(set_bits(passed).map(|at| {
                let id = tree.ids[leaves[at / FAN] as usize * FAN + at % FAN];
                u64::from(distances[at / FAN][at % FAN].to_bits()) << 32 | u64::from(id)
            }));
        }
        if self.ranked.len() > wanted {
            self.ranked.select_nth_unstable(wanted);
        }
        ids.clear();
        ids.extend(self.ranked.iter().take(wanted).map(|&rank| rank as u32));
    }
}

/// The least two values of all lanes, given each lane's.
#[inline(always)]
fn least_two<F: SimdLanes>(by_lane: [F; MOST_RUNS]) -> [f32; MOST_RUNS] {
    let (mut values, mut best) = ([[FAR; FAN]; MOST_RUNS], [FAR; MOST_RUNS]);
    by_lane[0].store(&mut values[0]);
    by_lane[1].store(&mut values[1]);
    for (&least, &second) in values[0].iter().zip(&values[1]).take(F::WIDTH) {
        best = [best[0].lesser(least), best[1].lesser(second).lesser(best[0].greater(least))];
    }
    best
}

/// A bit for each value that is at most `limit`.
#[inline(always)]
fn within<F: SimdLanes>(lanes: F, values: &[f32; FAN], limit: f32) -> u8 {
    let mut beyond = 0;
    for first in (0..FAN).step_by(F::WIDTH) {
        beyond |= lanes.load(&values[first..]).above(limit).bits() << first;
    }
    !beyond as u8
}

#[inline(always)]
fn count_within<F: SimdLanes>(lanes: F, squares: &[[f32; FAN]], limit: f32) -> usize {
    let mut count = 0;
    for squares in squares {
        count += within(lanes, squares, limit).count_ones() as usize;
    }
    count
}

/// A squared distance, at most `high`, that has the `wanted` number within it and few more, or all that `high` has.
#[inline(always)]
fn threshold<F: SimdLanes>(lanes: F, squares: &[[f32; FAN]], wanted: usize, mut high: f32) -> f32 {
    let (mut low, mut too_few, mut enough) = (0.0, 0, count_within(lanes, squares, high));
    // A crowd on the ground grows with the square of the distance, so a straight line guesses well.
    for _ in 0..if high < FAR { TRIES } else { 0 } {
        if enough <= wanted {
            break;
        }
        let guess = low + (high - low) * ((wanted - too_few) as f32 / (enough - too_few) as f32);
        let count = count_within(lanes, squares, guess);
        (low, too_few, high, enough) =
            if count < wanted { (guess, count, high, enough) } else { (low, too_few, guess, count) };
    }
    high
}
