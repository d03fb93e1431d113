//! Rotations.

use std::f32::consts::PI;
use std::ops::Mul;

use super::TINY;
use super::angle::{atan2, half_sin_cos, sinc_cos};
use super::vec3::Vec3;
use crate::simd::lanes::Mask;
use crate::simd::lanes::{Lanes, apart_in_debug, record, select};

record! {
    /// A rotation in each lane. Unrotated, a thing faces +Y. `a * b` is `a`, and then `b` about the axes that `a` left.
    pub struct Quat<F> {
        /// The unit axis, times the sine of half the angle.
        axis: Vec3<F>,
        /// The cosine of half the angle.
        w: F,
    }
}

impl<F: Lanes> Quat<F> {
    /// Turns about +Z, then tilts up, in radians, with a level horizon.
    #[inline(always)]
    pub fn level(heading: F, pitch: F) -> Self {
        Self::from_half_angles(half_sin_cos(heading), half_sin_cos(pitch))
    }

    #[inline(always)]
    fn from_half_angles((turn_sin, turn_cos): (F, F), (tilt_sin, tilt_cos): (F, F)) -> Self {
        let axis = Vec3::new(turn_cos * tilt_sin, turn_sin * tilt_sin, turn_sin * tilt_cos);
        Self { axis, w: turn_cos * tilt_cos }
    }

    /// Faces along `sight`, given its flat and full length, with a level horizon. It must not be vertical, nor over 1e8 long.
    #[doc(hidden)]
    #[inline(always)]
    pub fn facing(sight: Vec3<F>, flat: F, length: F) -> Self {
        // A direction plus its own length along the zero axis points at half the angle, so no trigonometry is needed.
        let (ahead, rise) = (flat + sight.y.abs(), length + flat);
        let scale = (flat * ahead * (length * rise) * 4.0).sqrt().inverse();
        let behind = sight.y.below(0.0);
        let turn = (select(behind, ahead, -sight.x), select(behind, -sight.x, ahead));
        Self::from_half_angles(turn, (sight.z * scale, rise * scale))
    }

    /// Turns about `vector` by its length, in radians.
    #[inline(always)]
    pub fn from_vector(vector: Vec3<F>) -> Self {
        let square = vector.dot(vector);
        let (sinc, w) = sinc_cos(square.at_most(PI * PI) * 0.25);
        let (short, beyond_half_a_turn) = (Self { axis: vector * (sinc * 0.5), w }, square.above(PI * PI));
        if beyond_half_a_turn.bits() == 0 {
            return short;
        }
        let (sin, w) = half_sin_cos(square.sqrt());
        select(beyond_half_a_turn, Self { axis: vector * (sin / square.sqrt().at_least(TINY)), w }, short)
    }

    /// Where it turns +X, +Y and +Z to: a camera's right, forward and up.
    #[doc(hidden)]
    #[inline(always)]
    pub fn axes(self) -> [Vec3<F>; 3] {
        let (Vec3 { x, y, z }, twice, w) = (self.axis, self.axis + self.axis, self.w);
        let (xx, yy, zz, xy, xz, yz) = (twice.x * x, twice.y * y, twice.z * z, twice.x * y, twice.x * z, twice.y * z);
        let (wx, wy, wz) = (twice.x * w, twice.y * w, twice.z * w);
        [
            Vec3::new((yy + zz).one_minus(), xy + wz, xz - wy),
            Vec3::new(xy - wz, (xx + zz).one_minus(), yz + wx),
            Vec3::new(xz + wy, yz - wx, (xx + yy).one_minus()),
        ]
    }

    /// The inverse of [`Quat::from_vector`], the short way round.
    #[inline(always)]
    pub fn to_vector(self) -> Vec3<F> {
        let short = select(self.w.below(0.0), self.negated(), self);
        let sin = short.axis.length();
        short.axis * (atan2(sin, short.w) * 2.0 / sin.at_least(TINY))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.axis.dot(other.axis) + self.w * other.w
    }

    /// The rotation that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn scaled(self, scale: F) -> Self {
        Self { axis: self.axis * scale, w: self.w * scale }
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self { axis: -self.axis, w: -self.w }
    }

    /// Scaled to unit length.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.scaled(self.dot(self).sqrt().inverse())
    }

    /// The same rotation, with the sign that is closer to `other`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn aligned(self, other: Self) -> Self {
        let one = self.w.splat(1.0);
        self.scaled(select(self.dot(other).below(0.0), -one, one))
    }

    /// A vector, turned by this.
    #[inline(always)]
    pub fn rotate(self, vector: Vec3<F>) -> Vec3<F> {
        apart_in_debug!(self.w, {
            let twice = self.axis.cross(vector) * self.w.splat(2.0);
            vector + twice * self.w + self.axis.cross(twice)
        })
    }

    /// The unit direction that this faces.
    #[inline(always)]
    pub fn forward(self) -> Vec3<F> {
        let (Vec3 { x, y, z }, w) = (self.axis, self.w);
        Vec3::new((x * y - w * z) * 2.0, ((x * x + z * z) * 2.0).one_minus(), (y * z + w * x) * 2.0)
    }

    /// The turn about +Z, in radians. Unlike the heading of [`Quat::forward`] it is still defined when facing straight down.
    #[inline(always)]
    pub fn heading(self) -> F {
        atan2(self.axis.z, self.w) * 2.0
    }

    /// The sine of the horizon's tilt, 0 or more.
    #[inline(always)]
    pub fn tilt(self) -> F {
        ((self.axis.x * self.axis.z - self.w * self.axis.y) * 2.0).abs()
    }

    /// The level unit direction that this faces.
    #[inline(always)]
    pub fn flat_forward(self) -> Vec3<F> {
        let (z, w) = (self.axis.z, self.w);
        let north = Vec3::new(w.zero(), w.splat(1.0), w.zero());
        let by_heading = Vec3::new(w * z * -2.0, w * w - z * z, w.zero()).direction_or(1e-6, north);
        self.forward().flat().direction_or(1e-3, by_heading)
    }
}

impl<F: Lanes> Mul for Quat<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        apart_in_debug!(self.w, {
            let axis = other.axis * self.w + self.axis * other.w + self.axis.cross(other.axis);
            Self { axis, w: self.w * other.w - self.axis.dot(other.axis) }
        })
    }
}

impl Quat<f32> {
    /// No rotation.
    pub const IDENTITY: Self = Self { axis: Vec3 { x: 0.0, y: 0.0, z: 0.0 }, w: 1.0 };
}

impl From<[f32; 4]> for Quat<f32> {
    #[inline(always)]
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self { axis: Vec3 { x, y, z }, w }
    }
}

impl From<Quat<f32>> for [f32; 4] {
    #[inline(always)]
    fn from(Quat { axis, w }: Quat<f32>) -> Self {
        [axis.x, axis.y, axis.z, w]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_turns_by_its_length_within_half_a_turn_and_beyond() {
        let direction = Vec3::new(0.6, 0.0, -0.8);
        for angle in (0..=60).map(|step| step as f32 / 10.0) {
            let (Quat { axis, w }, (sin, cos)) = (Quat::from_vector(direction * angle), (angle / 2.0).sin_cos());
            // Of a rotation's two quaternions, it is the one with a positive w.
            let (sin, cos) = (sin * cos.signum(), cos.abs());
            assert!((axis - direction * sin).length() < 2e-6 && (w - cos).abs() < 2e-6, "{angle}");
        }
    }
}
