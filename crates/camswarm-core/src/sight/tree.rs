//! Many spheres, sorted so that a view tests one by one only those along the edges of what it sees.

use super::cone::{Cone, Sphere};
use crate::simd::columns::{FAN, Fan};
use crate::simd::lanes::{Lanes, Mask, SimdLanes, record};
use crate::simd::math::Vec3;

/// Rounding moves a test by far less than this share of the lengths in it. Bounds leave that much room, so that the
/// tree gives what testing every sphere would.
const SLACK: f32 = 1e-5;
/// The same for rotations that are not quite of unit length.
const STRETCH: f32 = 1.001;

record! {
    /// What is known of a run of spheres.
    pub struct Bound<F> {
        centre: Vec3<F>,
        /// How far their centres are from it.
        spread: F,
        /// With more [excess](Cone::excess) than this, none is seen.
        none_beyond: F,
        /// With less than this, all are. A run that is not full is never taken whole.
        all_within: F,
    }
}

impl Bound<f32> {
    const NOTHING: Self = Self {
        centre: Sphere::NOTHING.centre,
        spread: 0.0,
        none_beyond: f32::NEG_INFINITY,
        all_within: f32::NEG_INFINITY,
    };

    fn around(run: &[(u32, Sphere<f32>)], is_full: bool) -> Self {
        let [low, high] = extent(run);
        let (centre, spheres) = ((low + high) * 0.5, || run.iter().map(|(_, sphere)| sphere));
        let away = |sphere: &Sphere<f32>| (sphere.centre - centre).length() * STRETCH;
        let all_within = spheres().map(|sphere| sphere.radius - away(sphere)).fold(f32::INFINITY, f32::min);
        Self {
            centre,
            spread: spheres().map(away).fold(0.0, f32::max),
            none_beyond: spheres().map(|sphere| sphere.radius + away(sphere)).fold(0.0, f32::max),
            all_within: if is_full { all_within } else { f32::NEG_INFINITY },
        }
    }
}

/// How a view stands to the branches of a node.
#[derive(Clone, Copy)]
pub struct Verdict<F: Lanes> {
    pub line: Vec3<F>,
    pub spread: F,
    /// What rounding may have cost, in metres.
    pub slack: F,
    pub sees_any: F::Mask,
    pub sees_all: F::Mask,
}

impl<F: Lanes> Bound<F> {
    #[inline(always)]
    pub fn judge(self, cone: &Cone<F>) -> Verdict<F> {
        let line = self.centre - cone.planes.eye;
        let (excess, slack) = (cone.excess(line), (line.x.abs() + line.y.abs() + line.z.abs() + self.spread) * SLACK);
        let (sees_any, sees_all) =
            (!self.none_beyond.less_than(excess - slack), (excess + slack).less_than(self.all_within));
        Verdict { line, spread: self.spread, slack, sees_any, sees_all }
    }
}

pub struct Tree {
    /// Each sphere's place in the list that was given, in the tree's order.
    pub ids: Vec<u32>,
    pub leaves: Vec<Fan<4>>,
    /// From the one above the leaves to the root. Branch `b` of node `n` is `n * FAN + b` in the level below.
    pub levels: Vec<Vec<Fan<6>>>,
}

impl Tree {
    /// It leaves out each [`Sphere::NOTHING`].
    pub fn new(spheres: &[Sphere<f32>]) -> Self {
        let mut sorted: Vec<_> =
            (0..).zip(spheres.iter().copied()).filter(|(_, sphere)| sphere.radius >= 0.0).collect();
        arrange(&mut sorted);
        let level = |run: usize| {
            let bounds: Vec<_> = sorted.chunks(run).map(|some| Bound::around(some, some.len() == run)).collect();
            bounds.chunks(FAN).map(|branches| Fan::new(branches, Bound::NOTHING)).collect()
        };
        let runs = std::iter::successors(Some(FAN), |run| Some(run * FAN)).take_while(|&run| run < sorted.len());
        let (ids, spheres): (Vec<_>, Vec<_>) = sorted.iter().copied().unzip();
        let leaves = spheres.chunks(FAN).map(|run| Fan::new(run, Sphere::NOTHING)).collect();
        Self { ids, leaves, levels: runs.map(level).collect() }
    }

    /// How many spheres a branch holds at a height, where those of a leaf are at 0.
    #[inline(always)]
    pub fn run(height: usize) -> usize {
        1 << (3 * height)
    }

    /// Calls `seen` with a height, a node there and a bit for each of its branches that the view sees whole. Together
    /// they name every sphere that it sees, once.
    #[inline(always)]
    pub fn walk<F: SimdLanes>(&self, cone: &Cone<F>, open: &mut Frontier, mut seen: impl FnMut(usize, usize, u8)) {
        let lanes = cone.planes.near;
        open.start(self);
        for (below, level) in self.levels.iter().enumerate().rev() {
            let (nodes, mut next) = open.descend();
            for &node in nodes {
                let (mut any, mut all) = (0, 0);
                for first in (0..FAN).step_by(F::WIDTH) {
                    let verdict = level[node as usize].load::<Bound<F>>(lanes, first).judge(cone);
                    (any, all) = (any | verdict.sees_any.bits() << first, all | verdict.sees_all.bits() << first);
                }
                seen(below + 1, node as usize, all as u8);
                next.push(node, (any & !all) as u8);
            }
        }
        for &leaf in open.descend().0 {
            let mut missed = 0;
            for first in (0..FAN).step_by(F::WIDTH) {
                missed |= cone.misses(self.leaves[leaf as usize].load(lanes, first)).bits() << first;
            }
            seen(0, leaf as usize, !missed as u8);
        }
    }

    /// The ids of the spheres that a view sees, in no useful order.
    #[inline(always)]
    pub fn list<F: SimdLanes>(&self, cone: &Cone<F>, open: &mut Frontier, ids: &mut Vec<u32>) {
        ids.clear();
        self.walk(
            cone,
            open,
            #[inline(always)]
            |height, node, branches| {
                for branch in crate::simd::lanes::set_bits(branches.into()) {
                    let first = (node * FAN + branch) * Self::run(height);
                    match height {
                        0 => ids.push(self.ids[first]),
                        _ => ids.extend_from_slice(&self.ids[first..][..Self::run(height)]),
                    }
                }
            },
        );
    }
}

fn extent(run: &[(u32, Sphere<f32>)]) -> [Vec3<f32>; 2] {
    use crate::simd::lanes::Record;
    let centres = run.iter().map(|(_, sphere)| sphere.centre);
    centres.fold([run[0].1.centre; 2], |[low, high], at| [low.zip(at, Lanes::lesser), high.zip(at, Lanes::greater)])
}

/// Halves the spheres along their longest extent, again and again. Each first half is a power of two, so every run of
/// the tree is one compact piece.
fn arrange(spheres: &mut [(u32, Sphere<f32>)]) {
    if spheres.len() > FAN {
        let [low, high] = extent(spheres);
        let sides: [f32; 3] = (high - low).into();
        let axis = (0..3).max_by(|&a, &b| sides[a].total_cmp(&sides[b])).unwrap_or(0);
        let (half, along) =
            (spheres.len().next_power_of_two() / 2, |sphere: Sphere<f32>| <[f32; 3]>::from(sphere.centre)[axis]);
        spheres.select_nth_unstable_by(half, |a, b| along(a.1).total_cmp(&along(b.1)));
        let (first, second) = spheres.split_at_mut(half);
        arrange(first);
        arrange(second);
    }
}

/// The nodes of one level that a walk has yet to open, and room for those of the next.
#[derive(Default)]
pub struct Frontier {
    lists: [Vec<u32>; 2],
    count: usize,
}

/// Takes the nodes of the next level.
pub struct Opening<'a> {
    nodes: &'a mut [u32],
    count: &'a mut usize,
}

/// For each byte, the places of its set bits.
static SET_BITS: [[u8; FAN]; 256] = {
    let (mut table, mut byte) = ([[0; FAN]; 256], 0);
    while byte < 256 {
        let (mut left, mut count) = (byte, 0);
        while left != 0 {
            table[byte][count] = left.trailing_zeros() as u8;
            (left, count) = (left & (left - 1), count + 1);
        }
        byte += 1;
    }
    table
};

impl Frontier {
    #[inline(always)]
    pub fn start(&mut self, tree: &Tree) {
        if self.lists[0].len() < tree.leaves.len() + FAN {
            self.lists = [(); 2].map(|()| vec![0; tree.leaves.len() + FAN]);
        }
        (self.lists[1][0], self.count) = (0, tree.leaves.len().min(1));
    }

    #[inline(always)]
    pub fn descend(&mut self) -> (&[u32], Opening<'_>) {
        self.lists.swap(0, 1);
        let ([nodes, next], count) = (&mut self.lists, std::mem::take(&mut self.count));
        (&nodes[..count], Opening { nodes: next, count: &mut self.count })
    }
}

impl Opening<'_> {
    /// It writes all eight and keeps only some, since a branch on each would be mispredicted.
    #[inline(always)]
    pub fn push(&mut self, node: u32, branches: u8) {
        let places = &SET_BITS[usize::from(branches)];
        for (next, &place) in self.nodes[*self.count..][..FAN].iter_mut().zip(places) {
            *next = node * FAN as u32 + u32::from(place);
        }
        *self.count += branches.count_ones() as usize;
    }
}
