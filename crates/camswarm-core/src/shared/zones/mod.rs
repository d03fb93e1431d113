//! Zones: volumes that boost cameras and tug at them. They are worked out for each target, however many views it has.

#[cfg(feature = "save")]
mod saved;
mod settings;
mod step;
mod tree;

pub use settings::{Tug, Zone};

use self::settings::Volume;
use self::tree::ZoneTree;
use crate::base::error::{Error, room_for_one, verify};
use crate::base::handle::{Slots, TargetId, put};
use crate::base::limits::MAX_ZONES;
use crate::base::reuse::reusing_clone;
use crate::base::settings::refuse;
use crate::simd::lanes::Quad;
use crate::simd::math::{Spring, Vec3};

reusing_clone! {
    #[derive(Debug)]
    struct ZoneState {
        zone: Zone,
        /// Cameras, and what is added to their priorities.
        boosts: Vec<(u32, i32)>,
        volume: Volume,
        /// For the current step's length.
        spring: Spring<f32>,
    }
}

/// A target that is in a zone, or whose tug from it is still fading.
#[derive(Clone, Copy, Debug)]
struct Visit {
    target: u32,
    zone: u32,
    inside: bool,
    /// How far its tugs have come in, 0 to 1.
    weight: f32,
    velocity: f32,
}

/// Where a target was when it was last tested.
#[derive(Clone, Copy, Debug, Default)]
struct Survey {
    /// The target that this is about, since slots are reused.
    handle: u64,
    /// It crosses no boundary before it is `leeway` metres from `surveyed_at`, which spares most targets most tests.
    surveyed_at: Vec3<f32>,
    leeway: f32,
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Zones {
        /// A removed zone stays retired until its tugs have faded.
        pub slots: Slots,
        states: Vec<ZoneState>,
        /// In order of target, then of zone.
        visits: Vec<Visit>,
        surveys: Vec<Survey>,
        /// A zone was added, changed or removed, so no leeway holds.
        rearranged: bool,
        /// Of the zones as they were last rearranged.
        tree: ZoneTree,

        // Each step works the rest out afresh.
        /// By target: the `Pull` on aims, and that on positions.
        pulls: Vec<[Quad; 2]>,
        any_tugging: bool,
        /// By target: whether it entered or left a zone with boosts.
        crossed: Vec<bool>,
        any_crossed: bool,
        any_boosts: bool,
        last_visits: Vec<Visit>,
        visited: Vec<bool>,
        /// The zones that one target is tested against.
        nearby: Vec<u32>,
    }
}

impl Zones {
    pub fn add(&mut self, zone: Zone) -> Result<u32, Error> {
        refuse(zone.problems())?;
        room_for_one("zones", self.slots.count(), MAX_ZONES)?;
        let state = ZoneState { zone, boosts: Vec::new(), volume: Volume::of(&zone), spring: Spring::default() };
        let slot = self.slots.take();
        put(&mut self.states, slot, state);
        self.rearranged = true;
        Ok(slot)
    }

    pub fn edit(&mut self, slot: u32, zone: Zone) -> Result<(), Error> {
        refuse(zone.problems())?;
        let state = &mut self.states[slot as usize];
        (state.zone, state.volume, self.rearranged) = (zone, Volume::of(&zone), true);
        Ok(())
    }

    pub fn remove(&mut self, slot: u32) {
        self.slots.retire(slot);
        self.rearranged = true;
    }

    pub fn get(&self, slot: u32) -> &Zone {
        &self.states[slot as usize].zone
    }

    pub fn set_boost(&mut self, slot: u32, camera: u32, boost: i32) {
        let boosts = &mut self.states[slot as usize].boosts;
        boosts.retain(|other| other.0 != camera);
        boosts.extend((boost != 0).then_some((camera, boost)));
    }

    /// Drops a removed camera's boosts, which another camera in its slot would get.
    pub fn forget_camera(&mut self, camera: u32) {
        self.states.iter_mut().for_each(|state| state.boosts.retain(|boost| boost.0 != camera));
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for state in &mut self.states {
            state.zone.shift(by);
            state.volume = Volume::of(&state.zone);
        }
        self.rearranged = true;
    }

    pub fn validate(&self) -> Result<(), String> {
        let in_order = self.visits.is_sorted_by(|a, b| (a.target, a.zone) < (b.target, b.zone));
        verify(in_order, "the visits to zones are out of order")?;
        self.visits.iter().try_for_each(|visit| {
            let known = (visit.zone as usize) < self.states.len() && (visit.target as usize) < self.surveys.len();
            verify(known, "a visit is to no zone, or by no target")?;
            verify(visit.weight.is_finite() && visit.velocity.is_finite(), "a visit to a zone is not finite")
        })
    }

    /// The zones that the last step found a target in.
    pub fn around(&self, target: u32) -> impl Iterator<Item = u32> {
        self.visits_of(target).iter().filter(|visit| visit.inside).map(|visit| visit.zone)
    }

    fn visits_of(&self, target: u32) -> &[Visit] {
        let from_first = &self.visits[self.visits.partition_point(|visit| visit.target < target)..];
        &from_first[..from_first.iter().take_while(|visit| visit.target == target).count()]
    }

    /// Whether a step has looked at this target, and not only at one that had its slot before.
    pub fn has_seen(&self, target: TargetId) -> bool {
        self.surveys.get(target.slot()).is_some_and(|last_survey| last_survey.handle == target.to_bits())
    }

    /// A camera's priority for the views of a target.
    #[inline]
    pub fn boosted(&self, priority: i32, camera: u32, target: u32) -> i32 {
        if !self.any_boosts {
            return priority;
        }
        let boosts = self.around(target).flat_map(|zone| &self.states[zone as usize].boosts);
        boosts.filter(|boost| boost.0 == camera).fold(priority, |sum, boost| sum.saturating_add(boost.1))
    }

    /// By target, whether its views must choose their camera again; `None` if no target's must.
    #[inline]
    pub fn crossed(&self) -> Option<&[bool]> {
        self.any_crossed.then_some(&self.crossed)
    }

    #[inline(always)]
    pub fn any_boosts(&self) -> bool {
        self.any_boosts
    }

    /// By target, the `Pull` on aims and that on positions; `None` while no zone tugs.
    #[inline(always)]
    pub fn pulls(&self) -> Option<&[[Quad; 2]]> {
        self.any_tugging.then_some(&self.pulls)
    }
}
