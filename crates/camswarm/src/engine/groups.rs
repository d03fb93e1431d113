use camswarm_core::base::settings::refuse;

use crate::{Engine, Error, Group, Member, TargetId};

/// Groups: targets that stand for several others.
impl Engine {
    /// Adds a group: a target that each step puts at the weighted mean of its members, with a radius that holds them.
    ///
    /// It starts on the members that it has at its first step, else at `position`, in metres. Whenever it has none
    /// it holds still. Its rotation is the host's to set, and [`remove_target`](Self::remove_target) removes it.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`MAX_TARGETS`](crate::limits::MAX_TARGETS).
    pub fn add_group(&mut self, position: impl Into<[f32; 3]>, group: Group) -> Result<TargetId, Error> {
        refuse(group.problems())?;
        let target = self.add_target(position)?;
        self.world.groups.add(self.target_slot(target)?, group);
        Ok(target)
    }

    /// Has a target, or another group, join a group, or changes its part there. The group eases to its new shape.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `group` is not a group, or would come to hold itself; [`Error::Limit`] past
    /// [`MAX_GROUP_MEMBERS`](crate::limits::MAX_GROUP_MEMBERS).
    pub fn set_member(&mut self, group: TargetId, target: TargetId, member: Member) -> Result<(), Error> {
        refuse(member.problems())?;
        self.world.groups.set_member(self.target_slot(group)?, self.target_slot(target)?, member)
    }

    /// Has a target leave a group, if it is a member. A removed target leaves its groups by itself.
    pub fn remove_member(&mut self, group: TargetId, target: TargetId) -> Result<(), Error> {
        self.world.groups.remove_member(self.target_slot(group)?, self.target_slot(target)?)
    }

    /// A group's members, in order of their slots.
    pub fn members(&self, group: TargetId) -> Result<impl Iterator<Item = (TargetId, Member)>, Error> {
        let members = &self.world.groups.get(self.target_slot(group)?)?.members;
        Ok(members.iter().filter_map(|&(slot, member)| Some((self.target_in(slot)?, member))))
    }

    /// How far a group reached from its position in the last step, in metres.
    pub fn group_radius(&self, group: TargetId) -> Result<f32, Error> {
        Ok(self.world.targets.radius(self.world.groups.get(self.target_slot(group)?)?.slot))
    }
}
