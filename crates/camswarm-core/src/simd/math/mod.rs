//! Vectors, rotations, angles and damping over lanes. Nothing here calls the platform's maths library.

mod angle;
mod damping;
mod hash;
mod quat;
mod vec3;

pub use angle::{atan2, fov_of, half_height, half_sin_cos, round, sin_cos, unwrap, wrap};
pub use damping::{Decay, HALF_WAY, PackedSpring, Shares, Spring};
pub use hash::{random_share, scramble};
pub use quat::Quat;
pub use vec3::{Vec3, metres, point};

use super::lanes::{Lanes, Record, select};

/// Keeps a divisor away from zero, and is far below any length that matters.
pub const TINY: f32 = 1e-18;

/// `a` at weight 0 and `b` at weight 1.
#[inline(always)]
pub fn mix<R: Record>(a: R, b: R, weight: R::Lanes) -> R {
    a.zip(
        b,
        #[inline(always)]
        move |a, b| a + (b - a) * weight,
    )
}

/// `a + b · scale`.
#[inline(always)]
pub fn add_scaled<R: Record>(a: R, b: R, scale: R::Lanes) -> R {
    a.zip(
        b,
        #[inline(always)]
        move |a, b| a + b * scale,
    )
}

/// Rises from 0 to 1 with level ends as `x` does, and holds outside.
#[inline(always)]
pub fn smoothstep<F: Lanes>(x: F) -> F {
    let x = x.between(0.0, 1.0);
    x * x * (x * -2.0 + 3.0)
}

/// Up to this share of its bound, [`softly_within`] leaves a vector as it is.
pub const FREE_SHARE: f32 = 0.5;

/// A vector that grows ever less as its length nears `most`, and never passes that.
#[inline(always)]
pub fn softly_within<F: Lanes>(vector: Vec3<F>, most: F) -> Vec3<F> {
    let (length, free, cushion) = (vector.length(), most * FREE_SHARE, most * (1.0 - FREE_SHARE));
    let over = (length - free).at_least(TINY);
    select(
        free.less_than(length),
        vector * ((free + cushion * (over / (over + cushion))) / length.at_least(TINY)),
        vector,
    )
}

/// The bound on what a plug-in gives the engine. It is beyond any built-in body, and its square is still finite.
pub const SOUND_BELOW: f32 = 1e16;
