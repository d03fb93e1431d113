//! Groups: targets that stand for the sphere about their members.
//!
//! A change of members takes effect at once, and the jump that it would make becomes a lag that fades.

#[cfg(feature = "save")]
mod saved;

use super::targets::Targets;
use crate::base::error::{Error, Problem, room_for_one, verify};
use crate::base::handle::NONE;
use crate::base::limits::{MAX_GROUP_MEMBERS, MAX_METRES};
use crate::base::reuse::reusing_clone;
use crate::base::settings::{Checker, settings};
pub use crate::model::head_start::Sphere;
use crate::simd::lanes::Record;
use crate::simd::lanes::{Lanes, to_floats};
use crate::simd::math::{Spring, Vec3, add_scaled, metres};

settings! {
    /// How a group takes changes of its members.
    #[derive(Copy)]
    pub struct Group {
        /// Seconds to cover half of the change when a member joins or leaves, 0 or more. 0 is at once.
        halflife: f32 = 0.4,
    }
}

impl Group {
    /// Every value that is out of range.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| check.not_negative("halflife", self.halflife))
    }
}

settings! {
    /// A target's part in a group.
    #[derive(Copy)]
    pub struct Member {
        /// How strongly it draws the group's centre, 0.000001 to 1000000.
        weight: f32 = 1.0,
        /// The room that it needs around its position, in metres, 0 or more.
        radius: f32 = 0.5,
    }
}

impl Member {
    /// Every value that is out of range.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.range("weight", self.weight, 1e-6..=1e6);
            check.not_negative("radius", self.radius);
        })
    }
}

reusing_clone! {
    #[derive(Debug)]
    pub struct GroupState {
        /// The target that it moves.
        pub slot: u32,
        pub settings: Group,
        /// In order of their targets' slots.
        pub members: Vec<(u32, Member)>,
        /// From the sphere about its members to the one that cameras see.
        lag: Sphere<f32>,
        velocity: Sphere<f32>,
        /// Its members have changed since the last step.
        changed: bool,
        /// No step has shown it yet.
        fresh: bool,
    }
}

impl GroupState {
    fn sphere(&self, targets: &Targets, position: impl Fn(u32) -> Vec3<f32>) -> Sphere<f32> {
        // Measured from a member, so that the sum keeps its digits far from the origin.
        let anchor = position(self.members[0].0);
        let (sum, total) = self.members.iter().fold((Vec3::default(), 0.0), |(sum, total), &(slot, member)| {
            (sum + (position(slot) - anchor) * member.weight, total + member.weight)
        });
        let centre = anchor + sum * (1.0 / total);
        let reach = |&(slot, member): &(u32, Member)| {
            (position(slot) - centre).length() + metres(member.radius) + targets.radius(slot)
        };
        Sphere { centre, radius: self.members.iter().map(reach).fold(0.0, Lanes::greater) }
    }

    fn step(&mut self, dt: f64, targets: &mut Targets) {
        let count = self.members.len();
        self.members.retain(|&(slot, _)| targets.slots.in_use(slot));
        let (fresh, changed) = (std::mem::take(&mut self.fresh), std::mem::take(&mut self.changed));
        if self.members.is_empty() {
            self.velocity = Sphere::default();
            return;
        }
        let any_warped = targets.any_warped();
        let warped = self.members.iter().filter(|&&(slot, _)| any_warped && targets.is_warped(slot)).count();
        if changed || self.members.len() != count || warped > 0 || targets.is_warped(self.slot) {
            self.absorb_jump(fresh, warped == self.members.len(), targets);
        }
        if (self.lag, self.velocity) != Default::default() {
            let (lag, velocity) =
                Spring::new(self.settings.halflife, dt).step(self.lag, self.velocity, Sphere::default());
            let flushed =
                |sphere: Sphere<f32>| sphere.zip(sphere, |part, _| if part.abs() < 1e-9 { 0.0 } else { part });
            (self.lag, self.velocity) = (flushed(lag), flushed(velocity));
        }
        let shown = add_scaled(self.sphere(targets, |slot| targets.pose(slot).0), self.lag, 1.0);
        targets.set(self.slot, shown.centre.bounded(), targets.pose(self.slot).1);
        targets.set_radius(self.slot, shown.radius.between(0.0, MAX_METRES));
    }

    /// Starts this step from where the last one left the group, unless the group as a whole has jumped.
    fn absorb_jump(&mut self, fresh: bool, all_warped: bool, targets: &mut Targets) {
        let start = self.sphere(targets, |slot| targets.committed(slot).0);
        let shown = targets.committed(self.slot).0;
        if fresh {
            return targets.carry(self.slot, start.centre - shown);
        }
        if all_warped || targets.is_warped(self.slot) {
            // Its views report a cut, so nothing is left to ease.
            (self.lag, self.velocity) = Default::default();
            return targets.warp(self.slot, start.centre - shown);
        }
        self.lag = Sphere { centre: shown - start.centre, radius: targets.radius(self.slot) - start.radius };
    }
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Groups {
        /// Each comes after the groups that are its members.
        groups: Vec<GroupState>,
        /// By target: its place in `groups`, or `NONE`. It ends with the last group.
        places: Vec<u32>,
    }
}

impl Groups {
    pub fn add(&mut self, slot: u32, settings: Group) {
        let (lag, velocity) = Default::default();
        self.places.resize(self.places.len().max(slot as usize + 1), NONE);
        self.places[slot as usize] = self.groups.len() as u32;
        self.groups.push(GroupState {
            slot,
            settings,
            members: Vec::new(),
            lag,
            velocity,
            changed: false,
            fresh: true,
        });
    }

    fn place_of(&self, slot: u32) -> Option<usize> {
        self.places.get(slot as usize).filter(|&&place| place != NONE).map(|&place| place as usize)
    }

    fn find(&self, slot: u32) -> Result<usize, Error> {
        self.place_of(slot).ok_or_else(|| Error::invalid("group", "is a target, but not a group"))
    }

    pub fn get(&self, slot: u32) -> Result<&GroupState, Error> {
        Ok(&self.groups[self.find(slot)?])
    }

    /// The lag of the group with this target and its rate; zeros for any other target.
    pub fn left_to_ease(&self, slot: u32) -> (Sphere<f32>, Sphere<f32>) {
        let group = self.place_of(slot).map(|place| &self.groups[place]).filter(|group| !group.members.is_empty());
        group.map_or_else(Default::default, |group| (group.lag, group.velocity))
    }

    /// 0 for a target that is no group.
    pub fn halflife(&self, slot: u32) -> f32 {
        self.place_of(slot).map_or(0.0, |place| self.groups[place].settings.halflife)
    }

    pub fn set_member(&mut self, group: u32, slot: u32, member: Member) -> Result<(), Error> {
        let outer = self.find(group)?;
        let found = self.groups[outer].members.binary_search_by_key(&slot, |member| member.0);
        if found.is_err() {
            room_for_one("members of a group", self.groups[outer].members.len(), MAX_GROUP_MEMBERS)?;
        }
        if let Some(inner) = self.place_of(slot).filter(|&inner| inner >= outer) {
            self.move_after(outer, inner)?;
        }
        let place = self.find(group)?;
        let group = &mut self.groups[place];
        match found {
            Ok(index) if group.members[index].1 == member => return Ok(()),
            Ok(index) => group.members[index].1 = member,
            Err(index) => group.members.insert(index, (slot, member)),
        }
        group.changed = true;
        Ok(())
    }

    pub fn remove_member(&mut self, group: u32, slot: u32) -> Result<(), Error> {
        let place = self.find(group)?;
        let group = &mut self.groups[place];
        if let Ok(index) = group.members.binary_search_by_key(&slot, |member| member.0) {
            group.members.remove(index);
            group.changed = true;
        }
        Ok(())
    }

    /// Moves the group at `outer`, and those that hold it, to after the one at `inner`.
    fn move_after(&mut self, outer: usize, inner: usize) -> Result<(), Error> {
        let mut moves = vec![true];
        for group in &self.groups[outer + 1..inner + 1] {
            let mut places = group.members.iter().filter_map(|member| self.place_of(member.0)?.checked_sub(outer));
            let holds = places.any(|place| moves[place]);
            moves.push(holds);
        }
        if moves[inner - outer] {
            return Err(Error::invalid("member", "would make the group a member of itself"));
        }
        self.groups[outer..=inner].sort_by_key(|group| moves[self.places[group.slot as usize] as usize - outer]);
        self.index();
        Ok(())
    }

    fn index(&mut self) {
        self.places.fill(NONE);
        (0..).zip(&self.groups).for_each(|(place, group)| self.places[group.slot as usize] = place);
    }

    pub fn validate(&self) -> Result<(), String> {
        self.groups.iter().enumerate().try_for_each(|(place, group)| {
            verify(self.place_of(group.slot) == Some(place), "a group is not in its place")?;
            verify(group.members.is_sorted_by(|a, b| a.0 < b.0), "a group's members are out of order")?;
            let mut inner = group.members.iter().filter_map(|member| self.place_of(member.0));
            verify(inner.all(|inner| inner < place), "a group comes before one that it holds")?;
            let parts = [group.lag, group.velocity].map(to_floats::<_, 4>);
            verify(parts.as_flattened().iter().all(|part| part.is_finite()), "a group is not finite")
        })
    }

    /// Moves every group. It also drops removed groups and members, before any sweep can reuse their slots.
    pub fn step(&mut self, dt: f64, targets: &mut Targets) {
        let count = self.groups.len();
        self.groups.retain(|group| targets.slots.in_use(group.slot));
        if self.groups.len() != count {
            self.index();
        }
        self.groups.iter_mut().for_each(|group| group.step(dt, targets));
    }
}
