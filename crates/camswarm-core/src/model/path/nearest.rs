//! The place on a path that is nearest to a point.

use super::tree::Capsule;
use super::{Path, PathPoint, Piece};
use crate::simd::columns::FAN;
use crate::simd::lanes::Mask;
use crate::simd::lanes::{Lanes, SimdLanes, broadcast, set_bits};
use crate::simd::math::Vec3;

/// A place elsewhere must be nearer by this factor to win, so that rounding never flips between equals.
const CLEARLY_NEARER: f32 = 1.0 - 1e-4;

impl Piece<f32> {
    /// The nearest place on this piece, by Newton steps from `within`.
    #[inline]
    fn settle(self, mut within: f32, point: Vec3<f32>) -> f32 {
        let (mut low, mut high) = (f32::MIN, f32::MAX);
        for _ in 0..12 {
            let step = self.step_towards(within, point);
            (low, high) = if step > 0.0 { (within, high) } else { (low, within) };
            let next = (within + step).between(0.0, self.length);
            if (next - within).abs() <= 1e-3 * self.length {
                return next;
            }
            // A step past a place that was already tried is an oscillation.
            within = if low < next && next < high { next } else { (low + high) / 2.0 };
        }
        within
    }
}

struct Search {
    point: Vec3<f32>,
    /// Only something nearer than this counts.
    least: f32,
    found: Option<PathPoint<f32>>,
}

/// A distance for each branch of a node, and the branches where it is below some limit.
#[derive(Default)]
struct Distances {
    each: [f32; FAN],
    open: u64,
}

impl Distances {
    #[inline(always)]
    fn put<F: SimdLanes>(&mut self, first: usize, distances: F, limit: f32) {
        distances.store(&mut self.each[first..]);
        self.open |= distances.below(limit).bits() << first;
    }

    /// Takes the nearest open branch, if that is below `limit`.
    #[inline(always)]
    fn take(&mut self, limit: f32) -> Option<usize> {
        let at = set_bits(self.open).reduce(|a, b| if self.each[b % FAN] < self.each[a % FAN] { b } else { a })? % FAN;
        self.open &= !(1 << at);
        (self.each[at] < limit).then_some(at)
    }
}

impl Path {
    /// Slides from `from` to the nearest place that can be reached without ever getting further away.
    pub fn descend(&self, point: Vec3<f32>, from: PathPoint<f32>) -> PathPoint<f32> {
        let (last, mut index) = (self.pieces.len() - 1, (from.piece as usize).min(self.pieces.len() - 1));
        let mut piece = self.unpacked(index);
        let mut within = piece.settle((from.along - piece.start).between(0.0, piece.length), point);
        let forwards = within > 0.0;
        for _ in 0..last {
            if forwards && within >= piece.length && (index < last || self.shape.closed) {
                index = if index == last { 0 } else { index + 1 };
            } else if !forwards && within <= 0.0 && (index > 0 || self.shape.closed) {
                index = if index == 0 { last } else { index - 1 };
            } else {
                break;
            }
            piece = self.unpacked(index);
            within = piece.settle(if forwards { 0.0 } else { piece.length }, point);
        }
        PathPoint { along: piece.start + within, piece: index as f32 }
    }

    /// Searches the whole path for a place that is clearly nearer than `distance`.
    #[inline(never)]
    pub fn nearer<F: SimdLanes>(&self, lanes: F, point: Vec3<f32>, distance: f32) -> Option<PathPoint<f32>> {
        let mut search = Search { point, least: distance * CLEARLY_NEARER, found: None };
        self.search(lanes, self.tree.levels.len(), 0, &mut search);
        search.found.map(|spot| self.descend(point, spot))
    }

    /// Visits the branches of a node, `height` above the leaves, that could hold something nearer: the nearest first.
    #[inline(never)]
    fn search<F: SimdLanes>(&self, lanes: F, height: usize, node: usize, search: &mut Search) {
        lanes.enabling(
            #[inline(always)]
            || {
                let Some(level) = height.checked_sub(1) else { return self.search_leaf(lanes, node, search) };
                let (point, mut distances) = (broadcast(lanes, search.point), Distances::default());
                for first in (0..FAN).step_by(F::WIDTH) {
                    let capsules: Capsule<F> = self.tree.levels[level][node].load(lanes, first);
                    distances.put(first, capsules.distance(point), search.least);
                }
                while let Some(branch) = distances.take(search.least) {
                    if level == 0 {
                        self.search_leaf(lanes, node * FAN + branch, search);
                    } else {
                        self.search(lanes, level, node * FAN + branch, search);
                    }
                }
            },
        );
    }

    /// Two Newton steps on every piece come close enough to choose between them.
    #[inline(always)]
    fn search_leaf<F: SimdLanes>(&self, lanes: F, leaf: usize, search: &mut Search) {
        let (point, mut distances, mut alongs) = (broadcast(lanes, search.point), Distances::default(), [0.0; FAN]);
        for first in (0..FAN).step_by(F::WIDTH) {
            let piece: Piece<F> = self.tree.leaves[leaf].load(lanes, first);
            let mut within = piece.length * 0.5;
            for _ in 0..2 {
                within = (within + piece.step_towards(within, point)).within(lanes.zero(), piece.length);
            }
            distances.put(first, (point - piece.point(within)).length(), search.least);
            (piece.start + within).store(&mut alongs[first..]);
        }
        if let Some(at) = distances.take(search.least) {
            search.least = distances.each[at];
            search.found = Some(PathPoint { along: alongs[at], piece: (leaf * FAN + at) as f32 });
        }
    }

    pub fn distance(&self, point: Vec3<f32>, spot: PathPoint<f32>) -> f32 {
        let piece = self.unpacked(spot.piece as usize);
        (point - piece.point(spot.along - piece.start)).length()
    }
}
