//! The pose that one body publishes and another adopts.

use crate::TargetId;
use crate::lanes::{Lanes, Record, record};
use crate::math::Vec3;
use crate::settings::{Checker, point};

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
    /// A snapshot in each lane. The `has_` fields are 0 or 1, and angles are in radians.
    pub struct Seed<F> {
        position: Vec3<F>,
        forward: Vec3<F>,
        pivot: Vec3<F>,
        has_pivot: F,
        yaw: F,
        pitch: F,
        has_angles: F,
    }
}

impl<F: Lanes> Seed<F> {
    /// A snapshot from `position`, facing `point`.
    #[inline(always)]
    pub fn towards(position: Vec3<F>, point: Vec3<F>) -> Self {
        let blank = Self::zeroed(position.x);
        Self { position, forward: (point - position).direction_or(1e-6, blank.forward), ..blank }
    }

    #[inline(always)]
    pub fn with_pivot(self, pivot: Vec3<F>) -> Self {
        Self { pivot, has_pivot: pivot.x.splat(1.0), ..self }
    }

    #[inline(always)]
    pub fn with_angles(self, yaw: F, pitch: F) -> Self {
        Self { yaw, pitch, has_angles: yaw.splat(1.0), ..self }
    }
}

impl Seed<f32> {
    pub fn checked(snapshot: &Snapshot) -> Result<Self, crate::Error> {
        crate::settings::refuse(Checker::run(|check| {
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

    pub fn snapshot(&self, target: Option<TargetId>) -> Snapshot {
        Snapshot {
            pivot: self.has_pivot.is_set().then(|| self.pivot.into()),
            pivot_target: target.filter(|_| self.has_pivot.is_set()),
            angles_deg: self.has_angles.is_set().then(|| [self.yaw.to_degrees(), self.pitch.to_degrees()]),
            ..Snapshot::new(self.position, self.forward)
        }
    }
}
