//! What gives a blend its weight: a named easing, or a curve of the author's own.

use super::easing::Easing;

#[derive(Clone, Copy, Debug, PartialEq)]

pub enum Pace {
    Named(Easing),
    /// A cubic Bézier from (0, 0) to (1, 1), by its two inner points.
    Curve([f32; 4]),
}

/// How far a curve's inner points may be above or below the way from 0 to 1.
pub const MOST_OVERSHOOT: f32 = 4.0;

pub fn is_curve([x1, y1, x2, y2]: [f32; 4]) -> bool {
    [x1, x2].iter().all(|x| (0.0..=1.0).contains(x))
        && [y1, y2].iter().all(|y| (-MOST_OVERSHOOT..=1.0 + MOST_OVERSHOOT).contains(y))
}

/// One coordinate of a curve with these inner values, and its slope.
fn bezier(first: f64, second: f64, t: f64) -> (f64, f64) {
    let (linear, square, cube) = (3.0 * first, 3.0 * (second - 2.0 * first), 1.0 + 3.0 * (first - second));
    (((cube * t + square) * t + linear) * t, (3.0 * cube * t + 2.0 * square) * t + linear)
}

/// Newton's method, which falls back on halving where the curve stands upright.
fn height_at([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let (mut low, mut high, mut t) = (0.0, 1.0, x);
    for _ in 0..48 {
        let (reached, slope) = bezier(x1, x2, t);
        if (reached - x).abs() < 1e-13 {
            break;
        }
        (low, high) = if reached < x { (t, high) } else { (low, t) };
        let next = t - (reached - x) / slope;
        t = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    bezier(y1, y2, t).0
}

impl Pace {
    /// The weight at a progress from 0 to 1.
    #[inline]
    pub fn at(self, progress: f64) -> f64 {
        match self {
            Self::Named(easing) => easing.at(progress),
            Self::Curve(points) if 0.0 < progress && progress < 1.0 => height_at(points.map(f64::from), progress),
            Self::Curve(_) => Easing::Linear.at(progress),
        }
    }

    /// Whether it starts backwards, or with a small slope, though it carries a velocity.
    #[inline]
    pub fn jolts(self) -> bool {
        match self {
            Self::Named(easing) => easing.jolts(),
            Self::Curve([_, y1, _, y2]) => !self.kicks() && (y1 != 0.0 || y2 < 0.0),
        }
    }

    /// Whether it starts at speed, so that there is no point in carrying a velocity into it.
    #[inline]
    pub fn kicks(self) -> bool {
        match self {
            Self::Named(easing) => easing.kicks(),
            Self::Curve([0.0, 0.0, x, y] | [x, y, ..]) => y > 0.0 && y >= x,
        }
    }
}
