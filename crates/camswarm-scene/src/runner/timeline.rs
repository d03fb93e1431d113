//! Which of the scene's events are due.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::clock::SLACK;
use crate::scene::Scene;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Timeline {
    /// By the tick at which a cue is next due and by its number: how often it has happened.
    pending: BTreeMap<(u64, usize), u64>,
}

impl Timeline {
    pub fn new(scene: &Scene) -> Self {
        Self { pending: scene.cues.iter().enumerate().map(|(number, cue)| ((cue.first_tick, number), 0)).collect() }
    }

    /// Whether a loaded one is sound.
    pub fn fits(&self, scene: &Scene) -> bool {
        self.pending.keys().all(|&(_, number)| number < scene.cues.len())
    }

    /// The next cue of this tick in file order, and how many of its repeats fall in the tick.
    pub fn next_due(&mut self, scene: &Scene, tick: u64) -> Option<(usize, u64)> {
        let ((_, number), done) = self.pending.first_entry().filter(|entry| entry.key().0 <= tick)?.remove_entry();
        let cue = &scene.cues[number];
        let Some(every) = cue.every else { return Some((number, 1)) };
        let repeats = ((scene.clock.time(tick) + SLACK - cue.at) / every) as u64;
        let total = repeats.max(done).saturating_add(1);
        let next_tick = scene.clock.first_tick_from(cue.at + total as f64 * every).max(tick + 1);
        self.pending.insert((next_tick, number), total);
        Some((number, total - done))
    }
}
