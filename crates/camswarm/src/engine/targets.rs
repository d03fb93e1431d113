use camswarm_core::base::error::room_for_one;

use crate::bulk::apply_each;
use crate::limits::MAX_TARGETS;
use crate::{Engine, Error, Rejected, TargetBox, TargetId, checked};

/// Where a target is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetPose {
    /// In metres.
    pub position: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
}

/// Targets.
impl Engine {
    /// Adds something to watch at `position`, in metres, facing +Y.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`MAX_TARGETS`].
    pub fn add_target(&mut self, position: impl Into<[f32; 3]>) -> Result<TargetId, Error> {
        let position = checked::point("position", position.into())?;
        room_for_one("targets", self.target_count(), MAX_TARGETS)?;
        let slot = self.world.targets.add(position);
        Ok(self.world.targets.slots.handle(slot))
    }

    /// Says where a target is at the end of the next step: a position in metres and a quaternion, which is normalised.
    /// Cameras take it to get there in a straight line.
    #[inline]
    pub fn set_target(
        &mut self,
        target: TargetId,
        position: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<(), Error> {
        let slot = self.target_slot(target)?;
        self.world.targets.set(slot, checked::point("position", position.into())?, checked::rotation(rotation.into())?);
        Ok(())
    }

    /// [`set_target`](Self::set_target) with its rotation left as it is.
    #[inline]
    pub fn set_target_position(&mut self, target: TargetId, position: impl Into<[f32; 3]>) -> Result<(), Error> {
        self.set_target(target, position, self.target(target)?.rotation)
    }

    /// [`set_target`](Self::set_target) for each target, position and rotation.
    pub fn set_targets<P, R>(&mut self, poses: impl IntoIterator<Item = (TargetId, P, R)>) -> Result<(), Rejected>
    where
        P: Into<[f32; 3]>,
        R: Into<[f32; 4]>,
    {
        apply_each(poses, |(target, position, rotation)| self.set_target(target, position, rotation))
    }

    /// Teleports a target by this many metres. What follows it moves as far, keeping its lag and any blend, and
    /// its views report a cut. Paths stay where they are. The packets that it holds move too.
    pub fn warp_target(&mut self, target: TargetId, by: impl Into<[f32; 3]>) -> Result<(), Error> {
        self.world.warp_target(self.target_slot(target)?, checked::point("by", by.into())?);
        Ok(())
    }

    /// Removes a target. Its cameras settle on where it last was.
    pub fn remove_target(&mut self, target: TargetId) -> Result<(), Error> {
        self.world.remove_target(self.target_slot(target)?);
        Ok(())
    }

    /// Where a target was last put: by the host, or in the last step by its packets, its members or its source.
    #[inline]
    pub fn target(&self, target: TargetId) -> Result<TargetPose, Error> {
        let (position, rotation) = self.world.targets.pose(self.target_slot(target)?);
        Ok(TargetPose { position: position.into(), rotation: rotation.into() })
    }

    /// Gives a target a box for [sight queries](Self::sight), or with `None` makes it a point again.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a side is negative.
    pub fn set_target_box(&mut self, target: TargetId, size: impl Into<Option<TargetBox>>) -> Result<(), Error> {
        let (slot, size) = (self.target_slot(target)?, size.into().map(TargetBox::checked).transpose());
        let size = size.map_err(|(key, reason)| Error::invalid(key, format!("of {target:?} {reason}")))?;
        self.world.targets.set_box(slot, size);
        Ok(())
    }

    /// A target's box, unless it is a point.
    pub fn target_box(&self, target: TargetId) -> Result<Option<TargetBox>, Error> {
        Ok(self.world.targets.box_of(self.target_slot(target)?))
    }

    /// How many [slots](TargetId::slot) targets have, those without one included.
    pub fn target_slots(&self) -> usize {
        self.world.targets.slots.span()
    }

    /// The target in a slot, if there is one.
    pub fn target_at(&self, slot: usize) -> Option<TargetId> {
        (slot < self.target_slots()).then(|| self.target_in(slot as u32))?
    }

    /// How many targets there are.
    pub fn target_count(&self) -> usize {
        self.world.targets.slots.count()
    }

    pub(super) fn optional_target(&self, target: Option<TargetId>) -> Result<Option<u32>, Error> {
        target.map(|target| self.target_slot(target)).transpose()
    }

    /// The handle of a slot that rows point at, unless its target was removed.
    pub(super) fn target_in(&self, slot: u32) -> Option<TargetId> {
        let slots = &self.world.targets.slots;
        slots.in_use(slot).then(|| slots.handle(slot))
    }
}
