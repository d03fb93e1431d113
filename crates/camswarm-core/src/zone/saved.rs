//! Zones, and the visits that their hysteresis and tugs go on from. The next step surveys every target afresh.

use super::{Site, Visit, Volume, Watch, Zone, Zones};
use crate::handle::Slots;
use crate::limits::MAX_ZONES;
use crate::math::Spring;
use crate::saved::{Loaded, Reader, Writer, as_text, ensure, fields};
use crate::targets::{NO_TARGET, Targets};

as_text!(Zone: problems);
fields!(Visit { target, zone, inside, weight, velocity } if |visit| visit.weight.abs() <= 1e6);
fields!(Watch { handle } else { surveyed_at: Default::default(), leeway: 0.0 });

impl Zones {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.put(&self.slots);
        for site in &self.sites {
            out.put(&site.zone);
            out.put(&site.boosts);
        }
        out.put(&self.visits);
        out.put(&self.watches);
    }

    pub(crate) fn load(input: &mut Reader<'_>, targets: &Targets) -> Loaded<Self> {
        let (slots, mut sites): (Slots, _) = (input.get()?, Vec::new());
        ensure(slots.count() <= MAX_ZONES, "it has too many zones")?;
        for _ in 0..slots.span() {
            let (zone, boosts) = input.get()?;
            sites.push(Site { zone, boosts, volume: Volume::of(&zone), spring: Spring::default() });
        }
        let ((visits, watches), occupied): ((Vec<Visit>, Vec<Watch>), _) = (input.get()?, slots.occupied());
        let is_watched = |target: u32| target != NO_TARGET && (target as usize) < watches.len();
        let sound = watches.len() <= targets.slots.span()
            && visits.iter().all(|visit| occupied.has(visit.zone) && is_watched(visit.target))
            && visits.is_sorted_by(|a, b| (a.target, a.zone) < (b.target, b.zone));
        ensure(sound, "a visit to a zone is out of place")?;
        Ok(Self { slots, sites, visits, watches, rearranged: true, ..Self::default() })
    }
}
