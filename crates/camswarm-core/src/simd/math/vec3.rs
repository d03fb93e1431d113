//! Points and directions.

use std::ops::{Add, Mul, Neg, Sub};

use super::TINY;
use super::angle::{atan2, sin_cos};
use crate::base::limits::MAX_METRES;
use crate::simd::lanes::{Lanes, apart_in_debug, record, select};

record! {
    /// A point or direction in each lane. +Z is up; "flat" means without Z.
    pub struct Vec3<F> {
        /// To the right of something unrotated.
        x: F,
        /// Ahead of something unrotated.
        y: F,
        /// Up.
        z: F,
    }
}

impl<F: Lanes> Vec3<F> {
    /// From its parts.
    #[inline(always)]
    pub fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    /// At `radius` from the vertical and at `height`, `yaw` radians counter-clockwise from +X.
    #[inline(always)]
    pub fn cylindrical(yaw: F, radius: F, height: F) -> Self {
        let (sin, cos) = sin_cos(yaw);
        Self::new(radius * cos, radius * sin, height)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        apart_in_debug!(self.x, self.x * other.x + self.y * other.y + self.z * other.z)
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        apart_in_debug!(
            self.x,
            Self::new(
                self.y * other.z - self.z * other.y,
                self.z * other.x - self.x * other.z,
                self.x * other.y - self.y * other.x,
            )
        )
    }

    /// Its length.
    #[inline(always)]
    pub fn length(self) -> F {
        self.dot(self).sqrt()
    }

    /// Its length without Z.
    #[inline(always)]
    pub fn flat_length(self) -> F {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The same with a Z of 0.
    #[inline(always)]
    pub fn flat(self) -> Self {
        self.with_z(self.z.zero())
    }

    /// The same with another Z.
    #[inline(always)]
    pub fn with_z(self, z: F) -> Self {
        Self { z, ..self }
    }

    /// Unit length, or `fallback` where this is shorter than `shortest`.
    #[inline(always)]
    pub fn direction_or(self, shortest: f32, fallback: Self) -> Self {
        let length = self.length();
        select(length.below(shortest), fallback, self * length.at_least(TINY).inverse())
    }

    /// The angle counter-clockwise from +X, in radians.
    #[inline(always)]
    pub fn yaw(self) -> F {
        atan2(self.y, self.x)
    }

    /// The angle counter-clockwise from +Y, in radians.
    #[inline(always)]
    pub fn heading(self) -> F {
        atan2(-self.x, self.y)
    }

    /// The angle above the horizon, in radians.
    #[inline(always)]
    pub fn pitch(self) -> F {
        atan2(self.z, self.flat_length())
    }
}

impl<F: Lanes> Add for Vec3<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        apart_in_debug!(self.x, Self::new(self.x + other.x, self.y + other.y, self.z + other.z))
    }
}

impl<F: Lanes> Sub for Vec3<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        apart_in_debug!(self.x, Self::new(self.x - other.x, self.y - other.y, self.z - other.z))
    }
}

impl<F: Lanes> Mul<F> for Vec3<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: F) -> Self {
        apart_in_debug!(self.x, Self::new(self.x * scale, self.y * scale, self.z * scale))
    }
}

impl<F: Lanes> Neg for Vec3<F> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl Vec3<f32> {
    /// The nearest point of the world. Within it no square of a length overflows.
    #[doc(hidden)]
    #[inline]
    pub fn bounded(self) -> Self {
        let limit = MAX_METRES;
        Self::new(self.x.between(-limit, limit), self.y.between(-limit, limit), self.z.between(-limit, limit))
    }
}

impl From<[f32; 3]> for Vec3<f32> {
    #[inline(always)]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3<f32>> for [f32; 3] {
    #[inline(always)]
    fn from(vector: Vec3<f32>) -> Self {
        [vector.x, vector.y, vector.z]
    }
}

/// An authored length, within the world.
pub fn metres(length: f32) -> f32 {
    length.clamp(-MAX_METRES, MAX_METRES)
}

/// An authored point or offset, within the world.
pub fn point(value: [f32; 3]) -> Vec3<f32> {
    Vec3::from(value).bounded()
}
