//! Zones, and the visits that their hysteresis and tugs go on from. The next step surveys every target afresh.

use super::Zones;
use super::settings::{Volume, Zone};
use super::{Survey, Visit, ZoneState};
use crate::base::codec::{Loaded, Reader, Writer, as_text, ensure, fields};
use crate::base::handle::Slots;
use crate::base::limits::MAX_ZONES;
use crate::shared::targets::{NO_TARGET, Targets};
use crate::simd::math::Spring;

as_text!(Zone: problems);
fields!(Visit { target, zone, inside, weight, velocity } if |visit| visit.weight.abs() <= 1e6);
fields!(Survey { handle } else { surveyed_at: Default::default(), leeway: 0.0 });

impl Zones {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.put(&self.slots);
        for state in &self.states {
            out.put(&state.zone);
            out.put(&state.boosts);
        }
        out.put(&self.visits);
        out.put(&self.surveys);
    }

    pub(crate) fn load(input: &mut Reader<'_>, targets: &Targets) -> Loaded<Self> {
        let (slots, mut states): (Slots, _) = (input.get()?, Vec::new());
        ensure(slots.count() <= MAX_ZONES, "it has too many zones")?;
        for _ in 0..slots.span() {
            let (zone, boosts) = input.get()?;
            states.push(ZoneState { zone, boosts, volume: Volume::of(&zone), spring: Spring::default() });
        }
        let ((visits, surveys), occupied): ((Vec<Visit>, Vec<Survey>), _) = (input.get()?, slots.occupied());
        let is_watched = |target: u32| target != NO_TARGET && (target as usize) < surveys.len();
        let sound = surveys.len() <= targets.slots.span()
            && visits.iter().all(|visit| occupied.has(visit.zone) && is_watched(visit.target))
            && visits.is_sorted_by(|a, b| (a.target, a.zone) < (b.target, b.zone));
        ensure(sound, "a visit to a zone is out of place")?;
        Ok(Self { slots, states, visits, surveys, rearranged: true, ..Self::default() })
    }
}
