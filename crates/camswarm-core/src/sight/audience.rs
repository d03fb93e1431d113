//! How many views see each target or point.

use bytemuck::{Pod, Zeroable};

use super::cone::Sphere;
use super::tree::{Frontier, Tree};
use super::viewers::{Cones, Viewers, cone_of};
use crate::page::views::PAGE;
use crate::simd::columns::{FAN, batches};
use crate::simd::lanes::{Mask, SimdLanes, broadcast, with_lanes};
use crate::simd::math::Vec3;

/// With fewer spheres than this, or fewer views, testing every pair is quicker than a tree.
const TREE_FROM: usize = 192;

/// How many views watch one target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Audience {
    /// The views that have it as their own target.
    pub following: u32,
    /// The views that have it in their picture.
    pub seeing: u32,
}

impl Viewers<'_> {
    /// `audience` has a place for each target's slot.
    pub fn audience(&self, audience: &mut [Audience]) {
        let (targets, pages) = (&self.world.targets.slots, self.world.pages.iter().enumerate());
        let following = self.spread(
            1,
            pages,
            || vec![0_u32; audience.len()],
            |(index, page), counts| {
                for (slot, &target) in (index * PAGE..).zip(page.cameras.views.followed()) {
                    counts[target as usize] += u32::from(self.asks(slot));
                }
            },
        );
        let seeing = self.count_seeing(&self.target_spheres());
        for (slot, (audience, seeing)) in audience.iter_mut().zip(seeing).enumerate() {
            let is_there = targets.in_use(slot as u32);
            let following = if is_there { following.iter().map(|counts| counts[slot]).sum() } else { 0 };
            *audience = Audience { following, seeing };
        }
    }

    /// `seeing` has a place for each point.
    pub fn audience_of_points(&self, points: &[Vec3<f32>], seeing: &mut [u32]) {
        let spheres: Vec<_> = points.iter().map(|&centre| Sphere { centre, radius: 0.0 }).collect();
        seeing.copy_from_slice(&self.count_seeing(&spheres));
    }

    fn count_seeing(&self, spheres: &[Sphere<f32>]) -> Vec<u32> {
        let mut seeing = vec![0; spheres.len()];
        if self.execution.shortcuts && spheres.len().min(self.span()) >= TREE_FROM {
            self.count_by_tree(&Tree::new(spheres), &mut seeing);
        } else {
            self.count_by_pairs(spheres, &mut seeing);
        }
        seeing
    }

    fn count_by_pairs(&self, spheres: &[Sphere<f32>], seeing: &mut [u32]) {
        let (ids, spheres): (Vec<usize>, Vec<_>) =
            spheres.iter().copied().enumerate().filter(|(_, it)| it.radius >= 0.0).unzip();
        let (level, cost) = (self.execution.effective_level(), 4 + spheres.len() / 2);
        let count = |slots, counts: &mut Vec<u32>| {
            self.each_cones(slots, &mut |lenses, cones| {
                with_lanes!(level, |lanes| count_pairs(lanes, lenses.rows, cones, &spheres, counts));
            });
        };
        for counts in self.spread(cost, self.stretches(cost), || vec![0; spheres.len()], count) {
            ids.iter().zip(counts).for_each(|(&id, count)| seeing[id] += count);
        }
    }

    fn count_by_tree(&self, tree: &Tree, seeing: &mut [u32]) {
        let (level, cost) = (self.execution.effective_level(), 300);
        let nodes = || std::iter::once(tree.leaves.len()).chain(tree.levels.iter().map(Vec::len));
        let start = || (Frontier::default(), nodes().map(|count| vec![[0; FAN]; count]).collect::<Vec<_>>());
        let count = |slots, (open, counts): &mut (Frontier, Vec<Vec<[u32; FAN]>>)| {
            self.each_cones(slots, &mut |lenses, cones| {
                with_lanes!(level, |lanes| count_runs(lanes.narrow(), lenses.rows, cones, tree, open, counts));
            });
        };
        for (_, counts) in self.spread(cost, self.stretches(cost), start, count) {
            for (place, &id) in tree.ids.iter().enumerate() {
                let of_runs =
                    counts.iter().enumerate().map(|(height, all)| all.as_flattened()[place / Tree::run(height)]);
                seeing[id as usize] += of_runs.sum::<u32>();
            }
        }
    }
}

#[inline(always)]
fn count_pairs<F: SimdLanes>(lanes: F, rows: usize, cones: &Cones, spheres: &[Sphere<f32>], counts: &mut [u32]) {
    for batch in batches(lanes, rows) {
        let cone = cones.load(batch);
        for (&sphere, count) in spheres.iter().zip(&mut *counts) {
            *count += F::WIDTH as u32 - cone.misses(broadcast(lanes, sphere)).bits().count_ones();
        }
    }
}

/// For each byte, its bits as numbers.
static BITS: [[u8; FAN]; 256] = {
    let (mut table, mut at) = ([[0; FAN]; 256], 0);
    while at < 256 * FAN {
        table[at / FAN][at % FAN] = ((at / FAN) >> (at % FAN) & 1) as u8;
        at += 1;
    }
    table
};

/// `counts` is by height and node. A run that is seen whole is counted once, for all its spheres.
#[inline(always)]
fn count_runs<F: SimdLanes>(
    lanes: F,
    rows: usize,
    cones: &Cones,
    tree: &Tree,
    open: &mut Frontier,
    counts: &mut [Vec<[u32; FAN]>],
) {
    for row in 0..rows {
        tree.walk(
            &cone_of(lanes, cones, row),
            open,
            #[inline(always)]
            |height, node, branches| {
                let (counts, bits) = (&mut counts[height][node], BITS[usize::from(branches)]);
                *counts = std::array::from_fn(|branch| counts[branch] + u32::from(bits[branch]));
            },
        );
    }
}
