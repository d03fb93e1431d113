//! `switch_every`: a calendar of the ticks at which views switch, so that a tick touches only the views that do.

use std::collections::BTreeMap;

use camswarm::{CameraId, Engine, ViewId};
use serde::{Deserialize, Serialize};

use super::audience::Audience;
use crate::clock::SLACK;
use crate::random::Key;
use crate::scene::Scene;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Switcher {
    /// By tick. Each switching view is in it once, unless its next switch is after the end of the scene.
    calendar: BTreeMap<u64, Vec<Booking>>,
}

/// Switches are timed in whole milliseconds and not in ticks, so that a scene switches alike at any rate.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Booking {
    seat: u32,
    /// The low bits of the time. The tick that it is filed under gives the rest.
    due_ms: u32,
}

impl Switcher {
    pub fn new(scene: &Scene, audience: &Audience) -> Self {
        let mut switcher = Self::default();
        for (group, section) in scene.groups.iter().zip(&audience.sections) {
            let Some(range) = group.switch_every else { continue };
            for seat in section.seats.clone() {
                switcher.book(scene, seat, interval_ms(range, section.view_key(group.key, seat).with(0)), 0);
            }
        }
        switcher
    }

    /// Lists this tick's activations, and books each view's next.
    pub fn choose(
        &mut self,
        (scene, audience): (&Scene, &Audience),
        engine: &Engine,
        cameras: &[CameraId],
        tick: u64,
        chosen: &mut Vec<(ViewId, CameraId)>,
    ) {
        chosen.clear();
        let Some(mut due) = self.calendar.remove(&tick) else { return };
        due.sort_unstable_by_key(|booking| booking.seat);
        // A loop of its own, so that these reads from all over memory overlap.
        let live_camera = |booking: &Booking| engine.status(audience.handles[booking.seat as usize]).ok()?.live;
        let live: Vec<Option<CameraId>> = due.iter().map(live_camera).collect();

        // The slack is added twice so that rounding never puts the present before a booking.
        let now_ms = ((scene.clock.time(tick) + 2.0 * SLACK) * 1000.0).ceil() as u64;
        for (booking, live) in due.iter().zip(live) {
            let seat = booking.seat as usize;
            let number = audience.group_of(seat);
            let (group, section) = (&scene.groups[number], &audience.sections[number]);
            let due_ms = now_ms.saturating_sub((now_ms as u32).wrapping_sub(booking.due_ms).into());
            let draw = section.view_key(group.key, seat).with(due_ms);

            let mut others = section.cameras.iter().map(|camera| cameras[*camera]).filter(|id| Some(*id) != live);
            let place = draw.with(0).below(others.clone().count());
            chosen.extend(others.nth(place).map(|camera| (audience.handles[seat], camera)));
            if let Some(range) = group.switch_every {
                // A view switches at most once a tick, and builds up no backlog.
                self.book(scene, seat, due_ms.saturating_add(interval_ms(range, draw)).max(now_ms), tick);
            }
        }
    }

    fn book(&mut self, scene: &Scene, seat: usize, due_ms: u64, this_tick: u64) {
        let tick = scene.clock.first_tick_from(due_ms as f64 / 1000.0).max(this_tick + 1);
        if tick < scene.ticks {
            self.calendar.entry(tick).or_default().push(Booking { seat: seat as u32, due_ms: due_ms as u32 });
        }
    }
}

fn interval_ms([least, most]: [f64; 2], draw: Key) -> u64 {
    (((least + (most - least) * draw.unit()) * 1000.0 + 0.5) as u64).max(1)
}
