//! The director: a view that chooses its own camera and its own target.
//!
//! It makes the same requests as a host would, just before the live cameras are chosen.

mod look;
#[cfg(feature = "save")]
mod saved;
mod settings;
mod stand;

pub use look::find_candidates;
pub use settings::Director;

use super::cameras::Cameras;
use super::views::Views;
use crate::base::error::verify;
use crate::base::reuse::reusing_clone;
use crate::model::probe::{Cast, Probe, ProbeOwners};
use crate::shared::tick::Tick;
use crate::simd::columns::{SparseSet, grow_by_one};
use crate::simd::lanes::{Quad, from_floats};
use crate::simd::prefetch::Prefetcher;
use crate::stages::blend::settings::Transition;

#[derive(Clone, Copy, Debug)]
struct DirectorState {
    director: Director,
    /// When the view's shot began, in seconds.
    shot_since: f64,
}

/// A camera that waits for its sight line.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    view: u16,
    is_live: bool,
    camera: u32,
    subject: u32,
    /// At first a `Sighting`, and once that is measured the `Cast` from its subject to the camera.
    sight: [Quad; 2],
    /// Its score if the line is blocked.
    score: f32,
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Directors {
        states: SparseSet<DirectorState>,
        /// When each director looks next, in seconds. It is all that most steps read.
        next_looks: Vec<f64>,
        /// In the order of their views and of each view's list. It is empty between steps.
        candidates: Vec<Candidate>,
    }
}

impl Directors {
    /// Whether a step has nothing to do for them.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.states.is_empty() && self.candidates.is_empty()
    }

    #[inline]
    pub fn set(&mut self, view: u16, director: Option<Director>, time: f64) {
        let shot_since = self.states.get(view).map_or(time, |state| state.shot_since);
        if let Some(row) = self.states.remove(view) {
            self.next_looks.swap_remove(row);
        }
        if let Some(director) = director {
            self.insert(view, DirectorState { director, shot_since }, time);
        }
    }

    pub fn look_at_once(&mut self, view: u16, time: f64) {
        self.states.row(view).into_iter().for_each(|row| self.next_looks[row] = time);
    }

    fn insert(&mut self, view: u16, state: DirectorState, next_look: f64) {
        self.states.ensure(view, state);
        grow_by_one(&mut self.next_looks, next_look);
    }

    /// Starts a new shot for these views, whoever chose it.
    #[inline]
    pub fn start_shots(&mut self, views: impl Iterator<Item = u16>, time: f64) {
        if !self.states.is_empty() {
            for view in views {
                self.states.get_mut(view).into_iter().for_each(|state| state.shot_since = time);
            }
        }
    }

    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        prefetcher.add(&self.candidates);
    }

    pub fn probe_count(&self) -> usize {
        self.candidates.len()
    }

    /// Each sight line's camera and its score, which is negative if it has lost its subject.
    pub fn candidates(&self) -> impl Iterator<Item = (u32, f32)> {
        self.candidates.iter().map(|candidate| (candidate.camera, candidate.score))
    }

    pub fn write_probes(&self, owners: ProbeOwners<'_>, probes: &mut [Probe]) {
        for (probe, candidate) in probes.iter_mut().zip(&self.candidates) {
            owners.fill(probe, &candidate.sight, candidate.view, candidate.subject);
        }
    }

    pub fn validate(&self, views: &Views) -> Result<(), String> {
        let is_valid = |state: &DirectorState| state.director.problems().is_empty() && state.shot_since.is_finite();
        let sound = self.states.is_sound(|view| views.has(view))
            && self.states.rows.iter().all(is_valid)
            && self.next_looks.iter().all(|time| time.is_finite());
        verify(sound, "a director has no view, or a bad value")
    }
}

/// Activates each view's best candidate. The page's sight lines start at `first_probe`.
#[inline]
pub fn direct(directors: &mut Directors, cameras: &mut Cameras, first_probe: usize, tick: &Tick<'_>) {
    /// More than closeness and margin together, so that any clear shot beats any blocked one.
    const CLEAR: f32 = 3.0;
    if directors.is_idle() {
        return;
    }
    let (hits, mut probe) = (tick.sight_lines.unwrap_or_default().starting_at(first_probe), 0);
    for rivals in directors.candidates.chunk_by(|a, b| a.view == b.view) {
        let (mut best, mut highest) = (&rivals[0], f32::NEG_INFINITY);
        for rival in rivals {
            let Cast { length, .. } = from_floats(0.0_f32, rival.sight.as_flattened());
            let score = rival.score + if hits.get(probe) < length { 0.0 } else { CLEAR };
            (best, highest) = if score > highest { (rival, score) } else { (best, highest) };
            probe += 1;
        }
        if !best.is_live && cameras.views.forced(best.view).is_none() {
            cameras.views.activate(best.view, best.camera, Transition::Profile, tick.catalog, tick.inputs.shortcuts);
        }
    }
    directors.candidates.clear();
}
