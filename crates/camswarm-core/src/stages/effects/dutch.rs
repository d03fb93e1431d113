//! The Dutch angle: a roll about the line of sight.

use crate::simd::lanes::{Lanes, record};
use crate::simd::math::{Quat, Vec3};

record! {
    /// The sine and cosine of half an angle.
    pub struct Roll<F> { sin: F, cos: F }
}

/// The product with a turn about +Y, without its zeros.
#[inline(always)]
pub fn rolled<F: Lanes>(rotation: Quat<F>, Roll { sin, cos }: Roll<F>) -> Quat<F> {
    let Quat { axis: Vec3 { x, y, z }, w } = rotation;
    Quat { axis: Vec3::new(x * cos - z * sin, y * cos + w * sin, z * cos + x * sin), w: w * cos - y * sin }
}
