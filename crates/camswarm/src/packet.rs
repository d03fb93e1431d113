//! What a replicated target is fed.

use camswarm_core::math::Quat;
use camswarm_core::replication::Key;

use crate::limits::{MAX_METRES, MAX_STAMP_SECONDS};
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
    wraps: bool,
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

    pub(crate) fn checked(&self) -> Result<Key, Error> {
        if !self.stamp.is_finite() {
            return Err(Error::invalid("stamp", format!("must be finite, not {}", self.stamp)));
        }
        checked::point("scale", self.scale)?;
        let key = Key {
            stamp: self.stamp.clamp(-MAX_STAMP_SECONDS, MAX_STAMP_SECONDS),
            position: checked::point("position", self.position)?,
            rotation: checked::rotation(self.rotation)?.into(),
            teleport: self.teleport,
        };
        Ok(key)
    }

    /// What [`checked`](Self::checked) gives, if none of its numbers needs refusing or mending.
    #[inline(always)]
    pub(crate) fn as_it_is(&self) -> Option<Key> {
        let Self { stamp, position, rotation, scale, teleport, .. } = *self;
        // A sum is within a bound only if each part is, and is not if any part is NaN.
        let size = |[x, y, z]: [f32; 3]| x.abs() + y.abs() + z.abs();
        let quat = Quat::from(rotation);
        let is_sound = size(position) + size(scale) <= MAX_METRES
            && stamp.abs() <= MAX_STAMP_SECONDS
            && (0.999_999..=1.000_001).contains(&quat.dot(quat));
        is_sound.then_some(Key { stamp, position: position.into(), rotation, teleport })
    }

    /// Its count of milliseconds, if that has yet to be unwrapped.
    #[inline(always)]
    pub(crate) fn millis(&self) -> Option<u32> {
        self.wraps.then_some((self.stamp * 1e3 + 0.5) as i64 as u32)
    }
}
