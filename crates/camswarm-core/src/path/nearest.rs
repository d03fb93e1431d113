//! The place on a path that is nearest to a point.

use super::{Path, Piece, Spot};
use crate::lanes::Lanes;
use crate::math::{TINY, Vec3};

/// A place elsewhere must be nearer by this factor to win, so that rounding never flips between equals.
const CLEARLY_NEARER: f32 = 1.0 - 1e-4;

/// A line segment with a radius, around a run of pieces. A tree of them is stored depth first.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    from: Vec3<f32>,
    axis: Vec3<f32>,
    inverse_square: f32,
    radius: f32,
}

impl Capsule {
    fn around(pieces: &[Piece<f32>]) -> Self {
        let (from, last) = (pieces[0].from, pieces[pieces.len() - 1]);
        let axis = last.point(last.length) - from;
        let line = Self { from, axis, inverse_square: 1.0 / axis.dot(axis).at_least(TINY), radius: 0.0 };
        // A cubic lies within the hull of its Bézier points.
        let hull = pieces.iter().flat_map(|piece| {
            let (third, length) = (piece.linear * (piece.length / 3.0), piece.length);
            let second = piece.from + third;
            [piece.from, second, second + third + piece.quadratic * (length * length / 3.0), piece.point(length)]
        });
        Self { radius: hull.map(|point| line.distance(point)).fold(0.0, Lanes::greater), ..line }
    }

    /// No point inside is nearer than this.
    #[inline]
    fn distance(&self, point: Vec3<f32>) -> f32 {
        let away = point - self.from;
        (away - self.axis * (away.dot(self.axis) * self.inverse_square).between(0.0, 1.0)).length() - self.radius
    }
}

pub fn capsules(pieces: &[Piece<f32>]) -> Vec<Capsule> {
    fn add(tree: &mut Vec<Capsule>, pieces: &[Piece<f32>]) {
        tree.push(Capsule::around(pieces));
        if pieces.len() > 1 {
            let (left, right) = pieces.split_at(pieces.len() / 2);
            add(tree, left);
            add(tree, right);
        }
    }
    let mut tree = Vec::with_capacity(2 * pieces.len());
    add(&mut tree, pieces);
    tree
}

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

/// A subtree still to be searched.
#[derive(Clone, Copy, Default)]
struct Branch {
    capsule: u32,
    first: u32,
    count: u32,
    distance: f32,
}

impl Path {
    /// Slides from `from` to the nearest place that can be reached without ever getting further away.
    pub fn descend(&self, point: Vec3<f32>, from: Spot<f32>) -> Spot<f32> {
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
        Spot { along: piece.start + within, piece: index as f32 }
    }

    /// Searches the whole path. A `known` place stands unless another is clearly nearer.
    pub fn nearest(&self, point: Vec3<f32>, known: Option<Spot<f32>>) -> Spot<f32> {
        let (mut best, mut least) = known.map_or((Spot::default(), f32::MAX), |spot| {
            let piece = self.unpacked(spot.piece as usize);
            (spot, (point - piece.point(spot.along - piece.start)).length() * CLEARLY_NEARER)
        });
        let branch = |capsule: u32, first: u32, count: u32| Branch {
            capsule,
            first,
            count,
            distance: self.capsules[capsule as usize].distance(point),
        };
        let (mut waiting, mut depth) = ([Branch::default(); 32], 1);
        waiting[0] = Branch { count: self.pieces.len() as u32, distance: f32::MIN, ..waiting[0] };
        while depth > 0 {
            depth -= 1;
            let mut next = waiting[depth];
            while next.count > 1 && next.distance < least {
                let half = next.count / 2;
                let left = branch(next.capsule + 1, next.first, half);
                let right = branch(next.capsule + 2 * half, next.first + half, next.count - half);
                (next, waiting[depth]) = if right.distance < left.distance { (right, left) } else { (left, right) };
                depth += 1;
            }
            if next.distance < least {
                let piece = self.unpacked(next.first as usize);
                let within = piece.settle((point - piece.from).dot(piece.linear).between(0.0, piece.length), point);
                let distance = (point - piece.point(within)).length();
                if distance < least {
                    (best, least) = (Spot { along: piece.start + within, piece: next.first as f32 }, distance);
                }
            }
        }
        best
    }
}
