//! The point that a body or an aim watches.

use crate::simd::lanes::{Lanes, Quad, from_floats, record};
use crate::simd::math::{Decay, Quat, Vec3};

record! {
    /// The target point that a body or an aim watches: its target's position plus its `offset`.
    pub struct Subject<F> {
        /// Where it is at the end of the step, in metres.
        point: Vec3<F>,
        /// Its move during the step, warps left out.
        moved: Vec3<F>,
    }
}

record! {
    /// How a target point hangs on its target.
    pub struct Mount<F> {
        offset: Vec3<F>,
        /// 1 if the offset turns with the target, else 0.
        relative: F,
    }
}

/// One target point, from a stored [`Mount`] and its target's pose.
#[inline(always)]
pub fn mounted_point(mount: &Quad, position: Vec3<f32>, rotation: impl FnOnce() -> Quat<f32>) -> Vec3<f32> {
    let Mount { offset, relative } = from_floats(0.0_f32, mount);
    position + if relative > 0.0 { rotation().rotate(offset) } else { offset }
}

/// Damps the look point's `lag`, and returns the line from the camera to it.
#[inline(always)]
pub fn damped_sight<F: Lanes>(lag: &mut Vec3<F>, decay: Decay<F>, subject: Subject<F>, camera: Vec3<F>) -> Vec3<F> {
    *lag = decay.step(*lag, subject.moved);
    lagging_sight(*lag, subject, camera)
}

/// The line from the camera to a look point that is `lag` from the subject.
#[inline(always)]
pub fn lagging_sight<F: Lanes>(lag: Vec3<F>, subject: Subject<F>, camera: Vec3<F>) -> Vec3<F> {
    subject.point - camera + lag
}

record! {
    /// All the tugs of one kind on one target.
    pub struct Pull<F> {
        point: Vec3<F>,
        /// Of the way there, 0 to 1.
        share: F,
    }
}
