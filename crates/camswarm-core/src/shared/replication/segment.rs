//! The stretch of motion that a target is on.
//!
//! Every built-in mode comes down to a cubic and an arc. The modes differ in how they fit them (see `fit`), which
//! happens once a packet, so the work of every tick is the same few operations with no branch.

use crate::base::limits::MAX_METRES;
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Mask, SimdLanes, record, select};
use crate::simd::math::{Quat, Vec3, add_scaled};

record! {
    /// A cubic, as a straight line and how it bends off it at each end.
    pub struct Cubic<F> {
        from: Vec3<F>,
        to: Vec3<F>,
        /// The tangent at the start less the chord.
        leaving: Vec3<F>,
        /// The chord less the tangent at the end.
        arriving: Vec3<F>,
    }
}

impl Cubic<f32> {
    #[inline]
    pub fn line(from: Vec3<f32>, to: Vec3<f32>) -> Self {
        Self { from, to, ..Self::default() }
    }

    /// The derivative by progress.
    #[inline]
    pub fn tangent(&self, progress: f32) -> Vec3<f32> {
        let leaving = self.leaving * ((1.0 - progress) * (1.0 - 3.0 * progress));
        self.to - self.from + (leaving + self.arriving * (progress * (2.0 - 3.0 * progress)))
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        (self.from, self.to) = ((self.from + by).bounded(), (self.to + by).bounded());
    }
}

record! {
    /// A path, and an arc from one rotation to another.
    pub struct Segment<F> { path: Cubic<F>, facing: Quat<F>, turning_to: Quat<F> }
}

impl Segment<f32> {
    pub fn at_rest() -> Self {
        Self { path: Cubic::default(), facing: Quat::IDENTITY, turning_to: Quat::IDENTITY }
    }
}

impl<F: SimdLanes> Segment<F> {
    /// The pose, with no field of view, at this progress along each. Outside 0 to 1 they rest at an end.
    #[inline(always)]
    pub fn pose_at(self, along_path: F, along_arc: F) -> PoseLanes<F> {
        let (Cubic { from, to, leaving, arriving }, done) = (self.path, along_path.between(0.0, 1.0));
        let left = done.one_minus();
        let moved = (to - from + (leaving * left + arriving * done) * left) * done;
        let Vec3 { x, y, z } = select(done.below(1.0), from + moved, to);
        let (low, high) = (-MAX_METRES, MAX_METRES);
        PoseLanes {
            position: Vec3::new(x.between(low, high), y.between(low, high), z.between(low, high)),
            fov_deg: done.zero(),
            rotation: slerp(self.facing, self.turning_to, along_arc.between(0.0, 1.0)),
        }
    }
}

/// `sin(progress·a) / sin(a)` by its series in `cos(a) - 1` (Eberly, 2011), good to 1e-7 where `cos` is 0.9 or more.
#[inline(always)]
fn share<F: SimdLanes>(cos: F, progress: F) -> F {
    let (small, square) = (cos - 1.0, progress * progress);
    let mut sum = cos.splat(1.0);
    for term in [4.0_f32, 3.0, 2.0, 1.0] {
        sum = (square - term * term) * (small * (1.0 / (term * (2.0 * term + 1.0)))) * sum + 1.0;
    }
    progress * sum
}

/// The short way round at a steady rate, and exactly its ends at 0 and 1.
#[inline(always)]
pub fn slerp<F: SimdLanes>(from: Quat<F>, to: Quat<F>, progress: F) -> Quat<F> {
    let (near, cos) = (to.aligned(from), from.dot(to).abs());
    let mut turned = add_scaled(from.scaled(share(cos, progress.one_minus())), near, share(cos, progress));
    let is_wide = cos.below(0.9);
    if is_wide.bits() != 0 {
        turned = select(is_wide, from * Quat::from_vector((from.inverse() * to).to_vector() * progress), turned);
    }
    // One Newton step towards unit length, because a mode may start its next arc from this result.
    let turned = turned.scaled(turned.dot(turned) * -0.5 + 1.5);
    select(progress.below(1.0), select(progress.above(0.0), turned, from), to)
}
