//! The director: a view that chooses its own camera and its own target.
//!
//! It makes the same requests as a host would, just before the live cameras are chosen.

mod look;
mod panel;
#[cfg(feature = "save")]
mod saved;
mod settings;
mod stand;

pub use look::find_candidates;
pub use settings::Director;

use super::cameras::Cameras;
use super::views::Views;
use crate::base::error::verify;
use crate::base::handle::NONE;
use crate::base::reuse::reusing_clone;
use crate::model::probe::{Probe, ProbeOwners};
use crate::shared::tick::Tick;
use crate::simd::columns::{Refillable, SparseSet, grow_by_one};
use crate::simd::lanes::Quad;
use crate::simd::prefetch::{Prefetcher, hint, hint_run};
use crate::stages::blend::settings::Transition;

/// How many candidates ahead their lists are prefetched.
const LEAD: usize = 48;

/// A view's director. It is aligned so that a look fetches one cache line of it.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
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
    /// Of its sight line.
    length: f32,
    /// Its score if the line is blocked.
    score: f32,
}

impl Candidate {
    const DROPPED: Self = Self { view: 0, is_live: false, camera: NONE, subject: NONE, length: 0.0, score: 0.0 };
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Directors {
        states: SparseSet<DirectorState>,
        /// When each director looks next, in seconds. It is all that most steps read.
        next_looks: Vec<f64>,
        /// In the order of their views and of each view's list. It is empty between steps.
        candidates: Vec<Candidate>,
        /// For each candidate, the `Cast` from its subject to the camera.
        casts: Refillable<[Quad; 2]>,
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

    /// Asks for the room that a view's candidates will take, after those of so many `earlier` views with as many.
    #[inline(always)]
    fn prefetch_room(&self, earlier: usize, each: usize) {
        hint_run(self.candidates.as_ptr_range().end.wrapping_add(earlier * each), each);
        hint_run(self.casts.as_ptr_range().end.wrapping_add(earlier * each), each);
    }

    fn forget_candidates(&mut self) {
        self.candidates.clear();
        self.casts.truncate(0);
    }

    /// Removes the candidates from `first` on that were dropped.
    fn close_gaps(&mut self, first: usize) {
        let mut kept = first;
        for at in first..self.candidates.len() {
            (self.candidates[kept], self.casts[kept]) = (self.candidates[at], self.casts[at]);
            kept += usize::from(self.candidates[at].camera != NONE);
        }
        self.candidates.truncate(kept);
        self.casts.truncate(kept);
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
        let mut later = self.candidates.iter().skip(LEAD);
        for (probe, (candidate, cast)) in probes.iter_mut().zip(self.candidates.iter().zip(self.casts.iter())) {
            hint(std::ptr::from_ref(probe).wrapping_add(LEAD));
            hint(std::ptr::from_ref(cast).wrapping_add(2 * LEAD));
            hint(std::ptr::from_ref(candidate).wrapping_add(3 * LEAD));
            later.next().into_iter().for_each(|later| owners.prefetch(later.view));
            owners.fill(probe, cast, candidate.view, candidate.subject);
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
        hint_run(rivals.as_ptr().wrapping_add(2 * LEAD), 4);
        let (mut best, mut highest) = (&rivals[0], f32::NEG_INFINITY);
        for rival in rivals {
            let score = rival.score + if hits.get(probe) < rival.length { 0.0 } else { CLEAR };
            (best, highest) = if score > highest { (rival, score) } else { (best, highest) };
            probe += 1;
        }
        if !best.is_live && cameras.views.forced(best.view).is_none() {
            cameras.views.activate(best.view, best.camera, Transition::Profile, tick.catalog, tick.inputs.shortcuts);
        }
    }
    directors.forget_candidates();
}
