//! Cutting a path into cubics that are travelled at unit speed.

use super::{PathShape, Piece};
use crate::simd::math::Vec3;

type Point = [f64; 3];

/// A piece may turn by about 20°, so that a point has one nearest place on it.
const MIN_TURN_COSINE: f64 = 0.94;
const MAX_SPEED_ERROR: f64 = 0.002;
/// Only a cusp needs this many halvings.
const MAX_DEPTH: u32 = 7;

fn sum<const N: usize>(terms: [(Point, f64); N]) -> Point {
    std::array::from_fn(|axis| terms.iter().map(|(point, weight)| point[axis] * weight).sum())
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(vector: Point) -> f64 {
    dot(vector, vector).sqrt()
}

fn from_to(from: Point, to: Point) -> Point {
    sum([(to, 1.0), (from, -1.0)])
}

/// A polynomial's coefficients, lowest first.
#[derive(Clone, Copy)]
struct Cubic([Point; 4]);

impl Cubic {
    /// Goes from `from` to `to` as its parameter goes from 0 to `span`, with these velocities at the ends.
    fn hermite(from: Point, to: Point, leaving: Point, arriving: Point, span: f64) -> Self {
        let (chord, square) = (from_to(from, to), span * span);
        let quadratic = sum([(chord, 3.0 / square), (leaving, -2.0 / span), (arriving, -1.0 / span)]);
        let cubic = sum([(chord, -2.0 / (square * span)), (leaving, 1.0 / square), (arriving, 1.0 / square)]);
        Self([from, leaving, quadratic, cubic])
    }

    fn point(self, t: f64) -> Point {
        let [a, b, c, d] = self.0;
        sum([(a, 1.0), (b, t), (c, t * t), (d, t * t * t)])
    }

    fn velocity(self, t: f64) -> Point {
        let [_, b, c, d] = self.0;
        sum([(b, 1.0), (c, 2.0 * t), (d, 3.0 * t * t)])
    }

    /// By three-point Gauss-Legendre quadrature.
    fn arc_length(self, from: f64, to: f64) -> f64 {
        let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
        let speed = |offset: f64| length(self.velocity(middle + half * offset));
        half * (8.0 * speed(0.0) + 5.0 * (speed(-0.6_f64.sqrt()) + speed(0.6_f64.sqrt()))) / 9.0
    }
}

#[derive(Default)]
struct Fitter {
    pieces: Vec<Piece<f32>>,
    along: f64,
}

impl Fitter {
    fn push(&mut self, Cubic(coefficients): Cubic, length: f64) {
        let [from, linear, quadratic, cubic] = coefficients.map(|point| Vec3::from(point.map(|value| value as f32)));
        self.pieces.push(Piece { from, start: self.along as f32, linear, length: length as f32, quadratic, cubic });
        self.along += length;
    }

    fn line(&mut self, from: Point, to: Point) {
        let (chord, length) = (from_to(from, to), length(from_to(from, to)));
        if length > 0.0 {
            self.push(Cubic([from, sum([(chord, 1.0 / length)]), [0.0; 3], [0.0; 3]]), length);
        }
    }

    fn curve(&mut self, curve: Cubic, from: f64, to: f64, depth: u32) {
        let (first, last, arc) = (curve.point(from), curve.point(to), curve.arc_length(from, to));
        if depth == MAX_DEPTH || arc < 1e-6 {
            return self.line(first, last);
        }
        let middle = (from + to) / 2.0;
        let [leaving, midway, arriving] = [from, middle, to].map(|t| {
            let velocity = curve.velocity(t);
            sum([(velocity, 1.0 / length(velocity).max(1e-30))])
        });
        let piece = Cubic::hermite(first, last, leaving, arriving, arc);
        let gentle = [dot(leaving, arriving), dot(leaving, midway), dot(midway, arriving)]
            .iter()
            .all(|&cos| cos > MIN_TURN_COSINE);
        let steady =
            [0.2, 0.5, 0.8].iter().all(|share| (length(piece.velocity(share * arc)) - 1.0).abs() < MAX_SPEED_ERROR);
        if gentle && steady {
            self.push(piece, arc);
        } else {
            self.curve(curve, from, middle, depth + 1);
            self.curve(curve, middle, to, depth + 1);
        }
    }
}

pub fn pieces(shape: &PathShape) -> Vec<Piece<f32>> {
    let count = shape.knots.len();
    let knot = |index: usize| shape.knots[index % count].map(|bits| f64::from(f32::from_bits(bits)));
    // Centripetal Catmull-Rom: with the root of the chord as its span, no stretch loops or has a cusp inside.
    let span = |index: usize| length(from_to(knot(index), knot(index + 1))).sqrt();
    let slope = |index: usize| sum([(from_to(knot(index), knot(index + 1)), 1.0 / span(index))]);
    let velocity = |index: usize| match index {
        0 if !shape.closed => slope(0),
        _ if !shape.closed && index == count - 1 => slope(index - 1),
        _ => {
            let before = index + count - 1;
            let total = span(before) + span(index);
            sum([(slope(before), span(index) / total), (slope(index), span(before) / total)])
        }
    };
    let mut fitter = Fitter::default();
    for index in 0..count - usize::from(!shape.closed) {
        if shape.straight {
            fitter.line(knot(index), knot(index + 1));
        } else {
            let curve = Cubic::hermite(knot(index), knot(index + 1), velocity(index), velocity(index + 1), span(index));
            fitter.curve(curve, 0.0, span(index), 0);
        }
    }
    fitter.pieces
}
