//! A view's own up.
//!
//! Formulas take +Z for up. For a view with another, what they are given is turned into the axes of its *horizon*, and
//! what they give is turned back. Each turn is about a point close by, which keeps far places exact.

use super::pose::{PoseLanes, Shot};
use super::snapshot::SnapshotLanes;
use super::subject::Subject;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{Quat, Vec3};

/// A turn about a point, for the masked lanes. The others keep every bit.
#[derive(Clone, Copy)]
pub struct Swivel<F: Lanes> {
    pub by: Quat<F>,
    pub about: Vec3<F>,
    pub lanes: F::Mask,
}

impl<F: Lanes> Swivel<F> {
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { by: self.by.inverse(), ..self }
    }

    #[inline(always)]
    pub fn vector(self, vector: Vec3<F>) -> Vec3<F> {
        select(self.lanes, self.by.rotate(vector), vector)
    }

    #[inline(always)]
    pub fn point(self, point: Vec3<F>) -> Vec3<F> {
        select(self.lanes, self.about + self.by.rotate(point - self.about), point)
    }

    #[inline(always)]
    pub fn rotation(self, rotation: Quat<F>) -> Quat<F> {
        select(self.lanes, (self.by * rotation).normalized(), rotation)
    }

    #[inline(always)]
    pub fn subject(self, Subject { point, moved }: Subject<F>) -> Subject<F> {
        Subject { point: self.point(point), moved: self.vector(moved) }
    }

    #[inline(always)]
    pub fn pose(self, pose: PoseLanes<F>) -> PoseLanes<F> {
        PoseLanes { position: self.point(pose.position), rotation: self.rotation(pose.rotation), ..pose }
    }

    #[inline(always)]
    pub fn shot(self, shot: Shot<F>) -> Shot<F> {
        Shot { pose: self.pose(shot.pose), pivot: self.point(shot.pivot), subject: self.point(shot.subject), ..shot }
    }

    /// Its angles are about the view's up wherever it is.
    #[inline(always)]
    pub fn snapshot(self, snapshot: SnapshotLanes<F>) -> SnapshotLanes<F> {
        let SnapshotLanes { position, forward, pivot, .. } = snapshot;
        SnapshotLanes {
            position: self.point(position),
            forward: self.vector(forward),
            pivot: self.point(pivot),
            ..snapshot
        }
    }
}

/// Where a horizon is not the world's.
#[inline(always)]
pub fn is_tilted<F: Lanes>(horizon: Quat<F>) -> F::Mask {
    horizon.axis.dot(horizon.axis).above(0.0)
}

#[inline(always)]
pub fn up_of<F: Lanes>(horizon: Quat<F>) -> Vec3<F> {
    horizon.axes()[2]
}

/// A horizon after the least turn that gives it another unit `up`. Half a turn rolls about its forward.
pub fn tipped(horizon: Quat<f32>, up: Vec3<f32>) -> Quat<f32> {
    let [right, _, from] = horizon.axes();
    if (up - from).length() < 1e-6 {
        return horizon;
    }
    // Nearly opposite ups give a rough first turn, which the second makes exact.
    let turn = |from: Vec3<f32>| {
        let half_way = (from + up).direction_or(1e-3, right);
        Quat { axis: from.cross(half_way), w: from.dot(half_way) }
    };
    let rough = (turn(from) * horizon).normalized();
    (turn(up_of(rough)) * rough).normalized()
}
