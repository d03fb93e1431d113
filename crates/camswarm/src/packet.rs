//! What a replicated target is fed.

use camswarm_core::shared::replication::Keyframe;

use crate::{Error, checked};

/// A target's pose at an instant of its sender's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Packet {
    /// In seconds. Stamps of one target that are within 10 µs of each other count as duplicates.
    pub stamp: f64,
    /// In metres.
    pub position: [f32; 3],
    /// A quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Carried for the host and never interpolated. No camera reads it.
    pub scale: [f32; 3],
    /// Whether the target jumped here. Nothing interpolates up to it, and reaching it warps the cameras.
    pub teleport: bool,
    /// Whether `stamp` comes from a 32-bit count of milliseconds.
    pub(crate) wraps: bool,
}

impl Packet {
    /// A packet stamped in seconds, at a position in metres, that faces +Y and has a scale of 1.
    #[inline]
    pub fn new(stamp: f64, position: impl Into<[f32; 3]>) -> Self {
        let position = position.into();
        Self { stamp, position, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3], teleport: false, wraps: false }
    }

    /// A packet stamped by a 32-bit count of milliseconds, which wraps every 49.7 days. The link unwraps it.
    #[inline]
    pub fn from_millis(stamp: u32, position: impl Into<[f32; 3]>) -> Self {
        Self { wraps: true, ..Self::new(f64::from(stamp) / 1e3, position) }
    }

    /// Sets the rotation, a quaternion as `[x, y, z, w]`.
    #[inline]
    #[must_use]
    pub fn rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// Sets the scale.
    #[inline]
    #[must_use]
    pub fn scale(self, scale: impl Into<[f32; 3]>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Says whether the target jumped here.
    #[inline]
    #[must_use]
    pub fn teleport(self, teleport: bool) -> Self {
        Self { teleport, ..self }
    }

    #[inline(always)]
    pub(crate) fn checked(&self) -> Result<Keyframe, Error> {
        let stamp = checked::stamp(self.stamp)?;
        checked::point("scale", self.scale)?;
        let key = Keyframe {
            stamp,
            position: checked::point("position", self.position)?,
            rotation: checked::rotation(self.rotation)?.into(),
            teleport: self.teleport,
        };
        Ok(key)
    }
}
