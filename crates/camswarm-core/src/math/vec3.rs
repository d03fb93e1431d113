use std::ops::{Add, Mul, Neg, Sub};

use super::{TINY, atan2, sin_cos};
use crate::lanes::{Lanes, record, select};

record! {
    /// A point or direction in each lane. +Z is up; "flat" means without Z.
    pub struct Vec3<F> { x: F, y: F, z: F }
}

impl<F: Lanes> Vec3<F> {
    #[inline(always)]
    pub fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn cylindrical(yaw: F, radius: F, height: F) -> Self {
        let (sin, cos) = sin_cos(yaw);
        Self::new(radius * cos, radius * sin, height)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn length(self) -> F {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn flat_length(self) -> F {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    #[inline(always)]
    pub fn flat(self) -> Self {
        self.with_z(self.z.zero())
    }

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

    /// The angle from +X.
    #[inline(always)]
    pub fn yaw(self) -> F {
        atan2(self.y, self.x)
    }

    /// The angle from +Y.
    #[inline(always)]
    pub fn heading(self) -> F {
        atan2(-self.x, self.y)
    }

    /// The angle above the horizon.
    #[inline(always)]
    pub fn pitch(self) -> F {
        atan2(self.z, self.flat_length())
    }
}

impl<F: Lanes> Add for Vec3<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<F: Lanes> Sub for Vec3<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<F: Lanes> Mul<F> for Vec3<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: F) -> Self {
        Self::new(self.x * scale, self.y * scale, self.z * scale)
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
    /// The same in every lane.
    #[inline(always)]
    pub fn splat<F: Lanes>(self, lanes: F) -> Vec3<F> {
        Vec3::new(lanes.splat(self.x), lanes.splat(self.y), lanes.splat(self.z))
    }

    /// The nearest point of the world. Within it no square of a length overflows.
    #[inline]
    pub fn bounded(self) -> Self {
        let limit = crate::limits::MAX_METRES;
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
