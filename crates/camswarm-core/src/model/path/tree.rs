//! A tree of capsules around a path's pieces. Each node has its branches side by side, to be tested in lanes.

use super::Piece;
use crate::simd::columns::{FAN, Fan};
use crate::simd::lanes::{Lanes, record};
use crate::simd::math::{TINY, Vec3};

record! {
    /// A line segment with a radius, around a run of pieces.
    pub struct Capsule<F> { from: Vec3<F>, axis: Vec3<F>, inverse_square: F, radius: F }
}

impl Capsule<f32> {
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
}

impl<F: Lanes> Capsule<F> {
    /// No point inside is nearer than this.
    #[inline(always)]
    pub fn distance(self, point: Vec3<F>) -> F {
        let away = point - self.from;
        (away - self.axis * (away.dot(self.axis) * self.inverse_square).between(0.0, 1.0)).length() - self.radius
    }
}

#[derive(Debug)]
pub struct Tree {
    /// The pieces, in order. The last is repeated to fill its fan.
    pub leaves: Vec<Fan<14>>,
    /// From the one above the leaves to the root. Branch `b` of node `n` is `n * FAN + b` in the level below.
    pub levels: Vec<Vec<Fan<8>>>,
}

impl Tree {
    pub fn new(pieces: &[Piece<f32>]) -> Self {
        let nowhere = Capsule { radius: f32::NEG_INFINITY, ..Capsule::default() };
        let level = |run: usize| {
            let capsules: Vec<_> = pieces.chunks(run).map(Capsule::around).collect();
            capsules.chunks(FAN).map(|branches| Fan::new(branches, nowhere)).collect()
        };
        let runs = std::iter::successors(Some(FAN), |run| Some(run * FAN)).take_while(|&run| run < pieces.len());
        Self {
            leaves: pieces.chunks(FAN).map(|run| Fan::new(run, run[run.len() - 1])).collect(),
            levels: runs.map(level).collect(),
        }
    }
}
