//! The pose that one body publishes and another adopts.

use crate::base::error::Error;
use crate::base::handle::TargetId;
use crate::base::settings::{Checker, refuse};
use crate::simd::lanes::{Lanes, Record, record, to_floats};
use crate::simd::math::{SOUND_BELOW, Vec3, point};

/// A camera's pose as its body publishes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Snapshot {
    /// The body's ideal position, in metres.
    pub position: [f32; 3],
    /// The direction from there to its pivot or target point, whatever its aim does.
    pub forward: [f32; 3],
    /// The point that it moves about, if it has one, in metres.
    pub pivot: Option<[f32; 3]>,
    /// The target that the pivot belongs to.
    pub pivot_target: Option<TargetId>,
    /// The yaw and pitch of an orbit, in degrees.
    pub angles_deg: Option<[f32; 2]>,
}

impl Snapshot {
    /// A snapshot with no pivot and no angles. `forward` may have any length.
    pub fn new(position: impl Into<[f32; 3]>, forward: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), forward: forward.into(), pivot: None, pivot_target: None, angles_deg: None }
    }

    /// Adds the point that the camera moves about, in metres.
    #[must_use]
    pub fn pivot(self, pivot: impl Into<[f32; 3]>) -> Self {
        Self { pivot: Some(pivot.into()), ..self }
    }

    /// Adds an orbit's angles, in degrees.
    #[must_use]
    pub fn angles_deg(self, yaw_deg: f32, pitch_deg: f32) -> Self {
        Self { angles_deg: Some([yaw_deg, pitch_deg]), ..self }
    }
}

record! {
    /// A [`Snapshot`] in each lane.
    pub struct SnapshotLanes<F> {
        /// The body's position, in metres.
        position: Vec3<F>,
        /// The unit direction from there to its pivot, or zero if it stands on that.
        forward: Vec3<F>,
        /// The point that it moves about, in metres.
        pivot: Vec3<F>,
        /// 1 if `pivot` is given, else 0.
        has_pivot: F,
        /// The direction from the pivot to the camera, in radians counter-clockwise from +X.
        yaw: F,
        /// How far the camera is above the pivot's horizon, in radians.
        pitch: F,
        /// 1 if `yaw` and `pitch` are given, else 0.
        has_angles: F,
    }
}

impl<F: Lanes> SnapshotLanes<F> {
    /// A snapshot from `position`, facing `point`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn towards(position: Vec3<F>, point: Vec3<F>) -> Self {
        let blank = Self::zeroed(position.x);
        Self { position, forward: (point - position).direction_or(1e-6, blank.forward), ..blank }
    }

    /// Adds the point that the camera moves about.
    #[inline(always)]
    pub fn with_pivot(self, pivot: Vec3<F>) -> Self {
        Self { pivot, has_pivot: pivot.x.splat(1.0), ..self }
    }

    /// Adds an orbit's angles, in radians.
    #[inline(always)]
    pub fn with_angles(self, yaw: F, pitch: F) -> Self {
        Self { yaw, pitch, has_angles: yaw.splat(1.0), ..self }
    }
}

impl SnapshotLanes<f32> {
    /// Whether a body can start from it without overflowing.
    pub(crate) fn is_sound(self) -> bool {
        to_floats::<_, 13>(self).iter().all(|value| value.abs() < SOUND_BELOW)
    }

    #[doc(hidden)]
    pub fn checked(snapshot: &Snapshot) -> Result<Self, Error> {
        refuse(Checker::run(|check| {
            check.finite("position", &snapshot.position);
            check.finite("forward", &snapshot.forward);
            check.finite("pivot", &snapshot.pivot.unwrap_or_default());
            check.finite("angles_deg", &snapshot.angles_deg.unwrap_or_default());
        }))?;
        let facing = Self::towards(Vec3::default(), point(snapshot.forward));
        let seed = Self { position: point(snapshot.position), ..facing };
        let seed = snapshot.pivot.map_or(seed, |pivot| seed.with_pivot(point(pivot)));
        Ok(snapshot.angles_deg.map_or(seed, |[yaw, pitch]| seed.with_angles(yaw.to_radians(), pitch.to_radians())))
    }

    #[doc(hidden)]
    pub fn snapshot(&self, target: Option<TargetId>) -> Snapshot {
        Snapshot {
            pivot: self.has_pivot.is_set().then(|| self.pivot.into()),
            pivot_target: target.filter(|_| self.has_pivot.is_set()),
            angles_deg: self.has_angles.is_set().then(|| [self.yaw.to_degrees(), self.pitch.to_degrees()]),
            ..Snapshot::new(self.position, self.forward)
        }
    }
}
