//! The point that a body or an aim watches.

use crate::simd::lanes::{Quad, from_floats, record};
use crate::simd::math::{Quat, Vec3};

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

/// One target point, from a stored [`Mount`], its target's pose and its view's horizon.
#[inline(always)]
pub fn mounted_point(
    mount: &Quad,
    position: Vec3<f32>,
    rotation: impl FnOnce() -> Quat<f32>,
    horizon: Option<Quat<f32>>,
) -> Vec3<f32> {
    let Mount { offset, relative } = from_floats(0.0_f32, mount);
    position
        + if relative > 0.0 {
            rotation().rotate(offset)
        } else {
            horizon.map_or(offset, |horizon| horizon.rotate(offset))
        }
}

record! {
    /// All the tugs of one kind on one target.
    pub struct Pull<F> {
        point: Vec3<F>,
        /// Of the way there, 0 to 1.
        share: F,
    }
}

record! {
    /// What a body that stands straight above or below its subject tells the aim, whose sight has no heading there.
    pub struct TopDown<F> {
        /// 1 if it stands there, else 0.
        is: F,
        /// In radians.
        heading: F,
        /// 1 if the heading is the target's, which nothing has damped.
        undamped: F,
    }
}

/// The tangent of the angle from the vertical within which a body is top-down: just over 5°.
pub const TOP_DOWN: f32 = 0.09;

record! {
    /// The line from a body's target to the foe that it is locked on.
    pub struct Foe<F> {
        line: Vec3<F>,
        /// The same at the start of the step.
        before: Vec3<F>,
    }
}
