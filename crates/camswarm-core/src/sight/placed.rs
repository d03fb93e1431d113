//! Things with a size, where they stand in the world.

use super::cone::Sphere;
use crate::shared::targets::Targets;
use crate::simd::math::{Quat, Vec3};

/// Something that is no target, and hides what is behind it. Lengths are metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Occluder {
    /// A box.
    Box {
        /// Its middle.
        centre: [f32; 3],
        /// The whole length of each side.
        size: [f32; 3],
        /// A quaternion, `[x, y, z, w]`.
        rotation: [f32; 4],
    },
    /// A ball.
    Sphere {
        /// Its middle.
        centre: [f32; 3],
        /// 0 or more.
        radius: f32,
    },
    /// Everything below a level plane.
    Ground {
        /// The plane's z.
        height: f32,
    },
}

/// A box in the world, or the ball within it. A point has no size.
#[derive(Clone, Copy, Default)]
pub struct Placed {
    pub centre: Vec3<f32>,
    pub half_size: Vec3<f32>,
    pub rotation: Quat<f32>,
    pub is_ball: bool,
}

impl Placed {
    /// As the last step saw it.
    pub fn target(targets: &Targets, slot: u32) -> Self {
        let (position, rotation) = targets.committed(slot);
        let point = Self { centre: position, rotation, ..Self::default() };
        targets.box_of(slot).map_or(point, |own| Self {
            centre: position + rotation.rotate(own.centre.into()),
            half_size: Vec3::from(own.size) * 0.5,
            ..point
        })
    }

    /// `None` for the ground.
    pub fn occluder(occluder: Occluder) -> Option<Self> {
        let (centre, half_size, rotation, is_ball) = match occluder {
            Occluder::Box { centre, size, rotation } => (centre, Vec3::from(size) * 0.5, rotation.into(), false),
            Occluder::Sphere { centre, radius } => (centre, [radius; 3].into(), Quat::IDENTITY, true),
            Occluder::Ground { .. } => return None,
        };
        Some(Self { centre: centre.into(), half_size, rotation, is_ball })
    }

    pub fn sphere(&self) -> Sphere<f32> {
        Sphere { centre: self.centre, radius: if self.is_ball { self.half_size.x } else { self.half_size.length() } }
    }
}
