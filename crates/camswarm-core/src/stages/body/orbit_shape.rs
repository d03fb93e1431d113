//! The surface that a dynamic orbit moves on.

use std::array::from_fn;
use std::f32::consts::{FRAC_2_PI, FRAC_PI_2};
use std::sync::LazyLock;

use crate::base::settings::{Checker, settings};
use crate::simd::lanes::{Lanes, broadcast, record, select};
use crate::simd::math::{TINY, metres, mix, sin_cos};

/// A ring about the pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Band {
    /// Above the pivot, in metres.
    pub height: f32,
    /// From the vertical through the pivot, in metres, 0 or more.
    pub radius: f32,
}

impl Band {
    /// A ring of this height and radius, in metres.
    pub const fn new(height: f32, radius: f32) -> Self {
        Self { height, radius }
    }
}

settings! {
    /// Three rings, and the profile through them along which pitch runs.
    #[derive(Copy)]
    pub struct OrbitShape {
        /// The ring at pitch -90°.
        low: Band = Band::new(-2.0, 4.0),
        /// The ring at pitch 0.
        mid: Band = Band::new(0.0, 5.0),
        /// The ring at pitch +90°.
        high: Band = Band::new(3.0, 3.0),
        /// 0 joins the rings with straight lines, 1 with quarter ellipses.
        roundness: f32 = 1.0,
    }
}

impl OrbitShape {
    /// A sphere of this radius, in metres.
    pub const fn sphere(radius: f32) -> Self {
        Self { low: Band::new(-radius, 0.0), mid: Band::new(0.0, radius), high: Band::new(radius, 0.0), roundness: 1.0 }
    }

    pub(crate) fn check(&self, check: &mut Checker) {
        for (key, band) in [("low", self.low), ("mid", self.mid), ("high", self.high)] {
            check.under(key, |check| {
                check.finite("height", &[band.height]);
                check.not_negative("radius", band.radius);
            });
        }
        check.range("roundness", self.roundness, 0.0..=1.0);
    }

    pub(crate) fn profile(&self) -> OrbitProfile<f32> {
        let ring = |band: Band| Ring { height: metres(band.height), radius: metres(band.radius) };
        OrbitProfile { low: ring(self.low), mid: ring(self.mid), high: ring(self.high), roundness: self.roundness }
    }
}

record! {
    pub struct Ring<F> { height: F, radius: F }
}

record! {
    pub struct OrbitProfile<F> { low: Ring<F>, mid: Ring<F>, high: Ring<F>, roundness: F }
}

record! {
    /// A pitch with its sine and cosine, which a search carries along in place of computing them.
    struct Pitch<F> { angle: F, sin: F, cos: F }
}

impl<F: Lanes> Pitch<F> {
    #[inline(always)]
    fn new(angle: F) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self { angle, sin, cos }
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self { angle: -self.angle, sin: -self.sin, cos: self.cos }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (sin, cos) = (self.sin * other.cos + self.cos * other.sin, self.cos * other.cos - self.sin * other.sin);
        Self { angle: self.angle + other.angle, sin, cos }
    }
}

const SAMPLES_A_SIDE: usize = 6;

const SPACING: f32 = FRAC_PI_2 / SAMPLES_A_SIDE as f32;

/// The pitches that a search tries, level first so that it wins where all are equally near.
static SAMPLES: LazyLock<[Pitch<f32>; 2 * SAMPLES_A_SIDE + 1]> = LazyLock::new(|| {
    from_fn(|index| Pitch::new(index.div_ceil(2) as f32 * if index.is_multiple_of(2) { -SPACING } else { SPACING }))
});

static HALVINGS: LazyLock<[Pitch<f32>; 5]> =
    LazyLock::new(|| from_fn(|halving| Pitch::new(SPACING / (2 << halving) as f32)));

impl<F: Lanes> OrbitProfile<F> {
    /// The profile's point at a pitch within ±π/2.
    #[inline(always)]
    pub fn at(self, pitch: F) -> Ring<F> {
        self.ring(Pitch::new(pitch))
    }

    #[inline(always)]
    fn ring(self, pitch: Pitch<F>) -> Ring<F> {
        let end = select(pitch.angle.below(0.0), self.low, self.high);
        let share = pitch.angle.abs() * FRAC_2_PI;
        let rise = mix(share, pitch.sin.abs(), self.roundness);
        let spread = mix(share.one_minus(), pitch.cos, self.roundness);
        Ring { height: mix(self.mid.height, end.height, rise), radius: mix(end.radius, self.mid.radius, spread) }
    }

    /// Positive where a higher pitch comes closer to `wanted`, on the half of the profile that `below` picks.
    #[inline(always)]
    fn approach(self, pitch: Pitch<F>, below: F::Mask, wanted: Ring<F>) -> F {
        let (end, straight, ring) =
            (select(below, self.low, self.high), pitch.angle.splat(FRAC_2_PI), self.ring(pitch));
        let rising = (end.height - self.mid.height) * mix(straight, pitch.cos, self.roundness);
        let widening = (end.radius - self.mid.radius) * mix(straight, pitch.sin.abs(), self.roundness);
        let outwards = (wanted.height - ring.height) * rising + (wanted.radius - ring.radius) * widening;
        select(below, -outwards, outwards)
    }

    /// The pitch of the profile's point nearest to `wanted`: the best of some samples, bisection, then a secant.
    #[inline(always)]
    pub fn pitch_nearest(self, wanted: Ring<F>) -> F {
        let (lanes, samples, steps) = (wanted.height, &*SAMPLES, &*HALVINGS);
        let (mut best, mut least) = (broadcast::<_, Pitch<F>>(lanes, samples[0]), lanes.splat(f32::MAX));
        for &sample in samples {
            let pitch = broadcast::<_, Pitch<F>>(lanes, sample);
            let ring = self.ring(pitch);
            let (up, out) = (wanted.height - ring.height, wanted.radius - ring.radius);
            let gap = up * up + out * out;
            (best, least) = (select(gap.less_than(least), pitch, best), gap.lesser(least));
        }
        for &step in steps {
            let closer_above = self.approach(best, best.angle.below(0.0), wanted).above(0.0);
            let (up, forth) = (
                (closer_above & best.angle.below(FRAC_PI_2)) | !best.angle.above(-FRAC_PI_2),
                broadcast::<_, Pitch<F>>(lanes, step),
            );
            best = best.plus(select(up, forth, forth.negated()));
        }
        // What is left lies on one half of the profile, where it is smooth.
        let (reach, below) = (broadcast::<_, Pitch<F>>(lanes, steps[steps.len() - 1]), best.angle.below(0.0));
        let (low, high) = (best.plus(reach.negated()), best.plus(reach));
        let (rise, fall) =
            (self.approach(low, below, wanted).at_least(0.0), (-self.approach(high, below, wanted)).at_least(0.0));
        let share = select((rise + fall).above(TINY), rise / (rise + fall).at_least(TINY), lanes.flag(below));
        mix(low.angle, high.angle, share).between(-FRAC_PI_2, FRAC_PI_2)
    }
}
