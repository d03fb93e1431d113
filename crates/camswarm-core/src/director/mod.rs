//! The director: a view that chooses its own camera and its own target.
//!
//! It makes the same requests as a host would, just before the live cameras are chosen.

mod look;
#[cfg(feature = "save")]
mod saved;
mod scores;
mod stand;

pub use scores::Scores;

use crate::lanes::Quad;
use crate::page::{Page, Roster, Tick};
use crate::plain::plain_state;
use crate::prefetch::Prefetcher;
use crate::probe::{Hits, Names, Probe};
use crate::settings::{Checker, settings};
use crate::table::grow_by_one;
use crate::{Problem, Transition};

settings! {
    /// Chooses among a view's enabled cameras of highest priority: one that sees its subject, from about the ideal distance.
    #[derive(Copy)]
    pub struct Director {
        /// Seconds that a shot lasts at least, 0 or more.
        min_shot: f32 = 2.0,
        /// Seconds between its looks at the cameras, 0.001 or more.
        interval: f32 = 0.25,
        /// The best distance through a 60° lens, in metres, above 0. A longer lens is best further away.
        ideal_distance: f32 = 10.0,
        /// How much better another camera must be, 0 to 1. The ideal distance scores 1, and half or twice that 0.5.
        margin: f32 = 0.1,
        /// Whether the view follows the target with the highest score.
        follow_scores: bool = true,
    }
}

impl Director {
    /// Every value that is out of range. An engine takes the director if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.not_negative("min_shot", self.min_shot);
            check.range("interval", self.interval, 1e-3..=1e9);
            check.positive("ideal_distance", self.ideal_distance);
            check.range("margin", self.margin, 0.0..=1.0);
        })
    }
}

#[derive(Clone, Copy, Debug)]
struct Chair {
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
    /// At first a `Sighting`, and then the cast from its subject to it.
    sight: [Quad; 2],
    /// Its score if the line is blocked.
    score: f32,
}

plain_state! {
    #[derive(Debug, Default)]
    pub struct Directors {
        chairs: Roster<Chair>,
/// When each of them looks next, in seconds. It is all that most steps read.
next_looks: Vec<f64>,
        /// By view and place. Empty between steps.
        candidates: Vec<Candidate>,
    }
}

impl Directors {
    /// Whether a step has nothing to do for them.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.chairs.is_empty() && self.candidates.is_empty()
    }

    #[inline]
    pub fn set(&mut self, view: u16, director: Option<Director>, time: f64) {
        let shot_since = self.chairs.get(view).map_or(time, |chair| chair.shot_since);
        if let Some(row) = self.chairs.remove(view) {
            self.next_looks.swap_remove(row);
        }
        if let Some(director) = director {
            self.seat(view, Chair { director, shot_since }, time);
        }
    }

    fn seat(&mut self, view: u16, chair: Chair, next_look: f64) {
        self.chairs.ensure(view, chair);
        grow_by_one(&mut self.next_looks, next_look);
    }

    /// Starts a new shot for these views, whoever chose it.
    #[inline]
    pub fn note_shots(&mut self, views: impl Iterator<Item = u16>, time: f64) {
        if !self.chairs.is_empty() {
            for view in views {
                self.chairs.get_mut(view).into_iter().for_each(|chair| chair.shot_since = time);
            }
        }
    }

    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        prefetcher.add(&self.candidates);
    }

    pub fn probe_count(&self) -> usize {
        self.candidates.len()
    }

    pub fn write_probes(&self, names: Names<'_>, probes: &mut [Probe]) {
        for (probe, candidate) in probes.iter_mut().zip(&self.candidates) {
            names.fill(probe, &candidate.sight, candidate.view, candidate.subject);
        }
    }
}

impl Page {
    /// Activates each view's best candidate.
    #[inline]
    pub(crate) fn direct(&mut self, tick: Tick<'_>) {
        /// More than closeness and margin together, so that any clear shot beats any blocked one.
        const CLEAR: f32 = 3.0;
        if self.directors.is_idle() {
            return;
        }
        let hits = tick.sight_lines.map_or_else(Hits::default, |hits| hits.starting_at(self.first_probe));
        if tick.sight_lines.is_none() {
            self.find_candidates(tick);
        }
        let mut candidates = std::mem::take(&mut self.directors.candidates);
        let mut next = 0;
        for rivals in candidates.chunk_by(|a, b| a.view == b.view) {
            let (mut best, mut highest) = (&rivals[0], f32::NEG_INFINITY);
            for rival in rivals {
                let score = rival.score + if hits.get(next) < rival.sight[1][3] { 0.0 } else { CLEAR };
                (best, highest, next) =
                    if score > highest { (rival, score, next + 1) } else { (best, highest, next + 1) };
            }
            if !best.is_live {
                self.activate(best.view, best.camera, Transition::Profile, tick.inputs.catalog);
            }
        }
        candidates.clear();
        self.directors.candidates = candidates;
    }

    pub(crate) fn validate_directors(&self) -> Result<(), String> {
        let chairs = &self.directors.chairs;
        let valid = |chair: &Chair| chair.director.problems().is_empty() && chair.shot_since.is_finite();
        let sound = chairs.is_sound(|view| self.has_view(view))
            && chairs.rows.iter().all(valid)
            && self.directors.next_looks.iter().all(|time| time.is_finite());
        if sound { Ok(()) } else { Err("a director has no view, or a bad value".into()) }
    }
}
