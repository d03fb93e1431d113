//! Groups are saved in the order that they are stepped.

use super::{Group, GroupState, Groups, Member, Sphere};
use crate::base::codec::{Loaded, Reader, Writer, as_text, ensure, fields};
use crate::base::handle::NONE;
use crate::base::limits::MAX_GROUP_MEMBERS;
use crate::shared::targets::Targets;
use crate::simd::saved::records;

as_text!(Group: problems);
records!(Sphere<f32>);
fields!(Member { weight, radius } if |member| member.problems().is_empty());
fields!(GroupState { slot, settings, members, lag, velocity, changed, fresh } if |group| {
    group.members.len() <= MAX_GROUP_MEMBERS && group.members.is_sorted_by(|a, b| a.0 < b.0)
});

impl Groups {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.put(&self.groups);
    }

    pub(crate) fn load(input: &mut Reader<'_>, targets: &Targets) -> Loaded<Self> {
        let (groups, occupied): (Vec<GroupState>, _) = (input.get()?, targets.slots.occupied());
        ensure(groups.iter().all(|group| occupied.has(group.slot)), "a group is no target")?;
        let span = groups.iter().map(|group| group.slot as usize + 1).max().unwrap_or(0);
        let mut loaded = Self { groups, places: vec![NONE; span] };
        loaded.index();
        for (place, group) in loaded.groups.iter().enumerate() {
            let is_earlier = |slot| occupied.has(slot) && loaded.place_of(slot).is_none_or(|inner| inner < place);
            ensure(loaded.place_of(group.slot) == Some(place), "a group is listed twice")?;
            ensure(group.members.iter().all(|member| is_earlier(member.0)), "a group comes before a member")?;
        }
        Ok(loaded)
    }
}
