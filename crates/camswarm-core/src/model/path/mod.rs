//! Paths, measured by arc length.

mod fit;
mod nearest;
mod tree;

use crate::base::settings::choices;
use crate::simd::lanes::{Lanes, Quad, from_floats, record, to_floats};
use crate::simd::math::{Vec3, point};

choices! {
    /// How a path's points are joined.
    pub enum Curve {
        /// By a curve through them with no kink.
        #[default]
        Smooth,
        /// By straight lines.
        Straight,
    }
}

/// A path as it is authored.
#[derive(Clone, Copy, PartialEq)]
pub struct Route<'a> {
    pub points: &'a [[f32; 3]],
    pub closed: bool,
    pub curve: Curve,
}

impl Route<'_> {
    /// The points relative to the first, without repeats.
    pub fn knots(&self) -> Vec<[f32; 3]> {
        let same = |a: &[f32; 3], b: &[f32; 3]| (Vec3::from(*a) - Vec3::from(*b)).length() < 1e-6;
        let mut knots: Vec<[f32; 3]> =
            self.points.iter().map(|&at| (point(at) - point(self.points[0])).into()).collect();
        knots.dedup_by(|a, b| same(a, b));
        while self.closed && knots.len() > 1 && same(&knots[0], &knots[knots.len() - 1]) {
            knots.pop();
        }
        knots
    }

    pub fn shape(&self) -> PathShape {
        let knots = self.knots().into_iter().map(|knot| knot.map(f32::to_bits)).collect();
        PathShape { knots, closed: self.closed, straight: self.curve == Curve::Straight }
    }
}

/// All that a [`Path`] is built from. Definitions with the same shape share one path, wherever they put it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathShape {
    /// The bits of each coordinate.
    pub knots: Vec<[u32; 3]>,
    pub closed: bool,
    pub straight: bool,
}

record! {
    /// A cubic whose parameter is the distance along it, from 0 to `length`.
    pub struct Piece<F> {
        from: Vec3<F>,
        /// The distance along the whole path at which it starts.
        start: F,
        linear: Vec3<F>,
        length: F,
        quadratic: Vec3<F>,
        cubic: Vec3<F>,
    }
}

impl<F: Lanes> Piece<F> {
    #[inline(always)]
    pub fn point(self, within: F) -> Vec3<F> {
        self.from + (self.linear + (self.quadratic + self.cubic * within) * within) * within
    }

    /// One Newton step towards the place nearest to `point`.
    #[inline(always)]
    pub fn step_towards(self, within: F, point: Vec3<F>) -> F {
        let (away, third) = (point - self.point(within), self.cubic * (within * 3.0));
        let half_bend = self.quadratic + third;
        let tangent = self.linear + (self.quadratic + half_bend) * within;
        // Near the centre of a bend all places are as near, and a full step would fly off.
        away.dot(tangent) / (tangent.dot(tangent) - away.dot(half_bend) * 2.0).at_least(0.125)
    }
}

record! {
    /// A place on a path.
    pub struct PathPoint<F> {
        /// From the path's start, in metres.
        along: F,
        /// The index of the piece that holds it.
        piece: F,
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct StoredPiece([Quad; 4]);

#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// The piece that it starts in, or `CROWDED` if it has more than two.
    first: u32,
    /// Where that piece ends.
    end: f32,
}

/// Past any piece.
const CROWDED: u32 = 1 << 31;

/// A path that starts at the origin.
#[derive(Debug)]
pub struct Path {
    pub shape: PathShape,
    pieces: Vec<StoredPiece>,
    /// Where each piece ends; the last never does.
    ends: Vec<f32>,
    /// The path cut into equal lengths.
    stretches: Vec<Stretch>,
    stretches_per_metre: f32,
    length: f32,
    tree: tree::Tree,
}

impl Path {
    pub fn new(shape: PathShape) -> Self {
        let pieces = fit::pieces(&shape);
        let mut ends: Vec<f32> = pieces.iter().skip(1).map(|piece| piece.start).collect();
        ends.push(f32::INFINITY);
        let length = pieces.last().map_or(0.0, |last| last.start + last.length);
        // Indices pass through floats, which hold them exactly up to 2²⁴.
        let count = (pieces.len() * 4).clamp(64, 1 << 23);
        let stretches_per_metre = count as f32 / length;
        let stretch_of = |along: f32| (along * stretches_per_metre) as usize;
        let first_in = |stretch: usize| ends.partition_point(|&end| stretch_of(end) < stretch);
        let stretch = |index: usize| {
            let (first, last) = (first_in(index), first_in(index + 1));
            Stretch { first: if last - first > 1 { CROWDED } else { first as u32 }, end: ends[first] }
        };
        let stretches = (0..=stretch_of(length)).map(stretch).collect();
        let tree = tree::Tree::new(&pieces);
        let pieces = pieces.into_iter().map(|piece| StoredPiece(bytemuck::cast(to_floats::<_, 16>(piece)))).collect();
        Self { shape, pieces, ends, stretches, stretches_per_metre, length, tree }
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn stretches_per_metre(&self) -> f32 {
        self.stretches_per_metre
    }

    /// The piece that holds a distance, given which stretch that is in.
    #[inline(always)]
    pub fn piece_at(&self, along: f32, stretch: u32) -> &[Quad; 4] {
        let Stretch { first, end } = self.stretches[stretch as usize];
        match self.pieces.get(first as usize + usize::from(end < along)) {
            Some(piece) => &piece.0,
            None => self.piece_by_bisection(along),
        }
    }

    #[cold]
    #[inline(never)]
    fn piece_by_bisection(&self, along: f32) -> &[Quad; 4] {
        self.piece(self.ends.partition_point(|&end| end < along))
    }

    #[inline(always)]
    pub fn piece(&self, index: usize) -> &[Quad; 4] {
        &self.pieces[index].0
    }

    #[inline(always)]
    pub fn last_piece(&self) -> u32 {
        self.pieces.len() as u32 - 1
    }

    #[inline(always)]
    pub fn last_stretch(&self) -> u32 {
        self.stretches.len() as u32 - 1
    }

    #[inline(always)]
    fn unpacked(&self, index: usize) -> Piece<f32> {
        from_floats(0.0, self.piece(index.min(self.pieces.len() - 1)).as_flattened())
    }
}
