//! `switch_every`: a calendar of the ticks at which views switch, so that a tick touches only the views that do.

use std::collections::{BTreeMap, VecDeque};

use camswarm::{CameraId, Handoff, ViewId};
use serde::{Deserialize, Serialize};

use super::audience::Audience;
use crate::clock::SLACK;
use crate::random::Key;
use crate::scene::Scene;

/// How many ticks ahead are found by index, and not by search.
const SOON: u64 = 4096;

/// Each switching view has one booking, unless its next switch is after the end of the scene.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Switcher {
    /// The bookings of the coming ticks, the next one first.
    soon: VecDeque<Vec<Booking>>,
    /// Those made further ahead, by tick.
    later: BTreeMap<u64, Vec<Booking>>,
    /// The slot of each view's latest live camera, by the view's slot; empty if no view switches. Asking the engine
    /// would cost several cache misses a switch.
    live: Vec<u32>,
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
        for (view_set, section) in scene.view_sets.iter().zip(&audience.sections) {
            let Some(range) = view_set.switch_every else { continue };
            for seat in section.seats.clone() {
                switcher.book(scene, seat, interval_ms(range, section.view_key(view_set.key, seat).with(0)), 0);
            }
        }
        if scene.view_sets.iter().any(|view_set| view_set.switch_every.is_some()) {
            switcher.live = vec![u32::MAX; audience.handles.iter().map(|view| view.slot() + 1).max().unwrap_or(0)];
        }
        switcher
    }

    /// Whether a loaded one is sound, beside a `known` one of the same run.
    pub fn fits(&self, audience: &Audience, known: &Self) -> bool {
        let seats = if self.live.is_empty() { 0 } else { audience.handles.len() };
        let mut bookings = self.soon.iter().chain(self.later.values()).flatten();
        self.live.len() == known.live.len() && bookings.all(|booking| (booking.seat as usize) < seats)
    }

    /// Notes which cameras the last step made live.
    pub fn observe<'e>(&mut self, handoffs: impl Iterator<Item = &'e Handoff>) {
        if self.live.is_empty() {
            return;
        }
        for handoff in handoffs {
            self.live[handoff.view.slot()] = handoff.to.slot() as u32;
        }
    }

    /// Lists this tick's activations, and books each view's next. It must be called for every tick in turn.
    pub fn choose(
        &mut self,
        scene: &Scene,
        audience: &Audience,
        cameras: &[CameraId],
        tick: u64,
        chosen: &mut Vec<(ViewId, CameraId)>,
    ) {
        chosen.clear();
        let mut due = self.soon.pop_front().unwrap_or_default();
        due.extend(self.later.remove(&tick).into_iter().flatten());
        // A loop of its own, so that these reads from all over memory overlap.
        let views = due.iter().map(|booking| audience.handles[booking.seat as usize]);
        let views: Vec<(ViewId, usize)> = views.map(|view| (view, self.live[view.slot()] as usize)).collect();

        // The slack is added twice so that rounding never puts the present before a booking.
        let now_ms = ((scene.clock.time(tick) + 2.0 * SLACK) * 1000.0).ceil() as u64;
        for (booking, (view, live)) in due.iter().zip(views) {
            let seat = booking.seat as usize;
            let number = audience.view_set_of(seat);
            let (view_set, section) = (&scene.view_sets[number], &audience.sections[number]);
            let due_ms = now_ms.saturating_sub((now_ms as u32).wrapping_sub(booking.due_ms).into());
            let draw = section.view_key(view_set.key, seat).with(due_ms);

            let mut others = section.cameras.iter().map(|camera| cameras[*camera]).filter(|id| id.slot() != live);
            let place = draw.with(0).below(others.clone().count());
            chosen.extend(others.nth(place).map(|camera| (view, camera)));
            if let Some(range) = view_set.switch_every {
                // A view switches at most once a tick, and builds up no backlog.
                self.book(scene, seat, due_ms.saturating_add(interval_ms(range, draw)).max(now_ms), tick + 1);
            }
        }
    }

    fn book(&mut self, scene: &Scene, seat: usize, due_ms: u64, next_tick: u64) {
        let tick = scene.clock.first_tick_from(due_ms as f64 / 1000.0).max(next_tick);
        let bookings = match tick - next_tick {
            _ if tick >= scene.ticks => return,
            ahead @ ..SOON => {
                self.soon.resize_with(self.soon.len().max(ahead as usize + 1), Vec::new);
                &mut self.soon[ahead as usize]
            }
            _ => self.later.entry(tick).or_default(),
        };
        bookings.push(Booking { seat: seat as u32, due_ms: due_ms as u32 });
    }
}

fn interval_ms([least, most]: [f64; 2], draw: Key) -> u64 {
    (((least + (most - least) * draw.unit()) * 1000.0 + 0.5) as u64).max(1)
}
