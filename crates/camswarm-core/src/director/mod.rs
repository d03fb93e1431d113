//! The director: a view that chooses its own camera and its own target.
//!
//! It makes the same requests as a host would, just before the live cameras are chosen.

#[cfg(feature = "save")]
mod saved;
mod scores;
mod stand;

pub use scores::Scores;

use crate::lanes::set_bits;
use crate::math::{half_sin_cos, random_share};
use crate::page::{PAGE, Page, Roster, Tick};
use crate::plain::plain_state;
use crate::prefetch::{Prefetcher, hint};
use crate::probe::{Cast, Hits, Names, Probe};
use crate::settings::{Checker, settings};
use crate::table::Inputs;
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

    /// 1 at the ideal distance for this lens, and less by the factor that it is off.
    fn closeness(&self, distance: f32, fov_deg: f32) -> f32 {
        const TAN_30_DEG: f32 = 0.577_350_26;
        let (sin, cos) = half_sin_cos(fov_deg.to_radians());
        let seeming = distance * sin / (cos * TAN_30_DEG);
        if seeming < self.ideal_distance { seeming / self.ideal_distance } else { self.ideal_distance / seeming }
    }
}

#[derive(Clone, Copy, Debug)]
struct Chair {
    director: Director,
    /// When the view's shot began, and when it looks next, in seconds.
    shot_since: f64,
    next_look: f64,
}

/// A camera that waits for its sight line.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    view: u16,
    camera: u32,
    subject: u32,
    sight: Cast<f32>,
    /// Its score if the line is blocked.
    score: f32,
}

plain_state! {
    #[derive(Debug, Default)]
    pub struct Directors {
        chairs: Roster<Chair>,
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
        self.chairs.remove(view);
        if let Some(director) = director {
            self.chairs.ensure(view, Chair { director, shot_since, next_look: time });
        }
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
        prefetcher.add(&self.chairs.rows);
    }

    pub fn probes(&self, names: Names<'_>) -> impl ExactSizeIterator<Item = Probe> {
        self.candidates.iter().map(move |candidate| names.probe(candidate.sight, candidate.view, candidate.subject))
    }
}

impl Page {
    /// Lists the cameras of the views whose turn it is, and gives those views the best target.
    pub(crate) fn find_candidates(&mut self, tick: Tick<'_>) {
        self.directors.candidates.clear();
        let mut due = [0_u64; PAGE / 64];
        for (view, chair) in self.directors.chairs.iter_mut().filter(|(_, chair)| chair.next_look <= tick.time) {
            // Each view has its own beat, so that a tick has its share of the looks.
            let (interval, beat) = (f64::from(chair.director.interval), random_share(self.controls.key(view)));
            chair.next_look = (libm::floor(tick.time / interval - beat) + 1.0 + beat) * interval;
            due[usize::from(view) / 64] |= 1 << (view % 64);
            hint(&self.views[usize::from(view)]);
        }
        let words = self.views.len().div_ceil(64);
        let due = || (0..words).flat_map(|word| set_bits(due[word]).map(move |bit| (word * 64 + bit) as u16));
        // The looks are scattered over the page, so their rows are asked for all together.
        for record in due().map(|view| self.view(view)) {
            hint(&tick.inputs.targets.motions().0[record.target as usize]);
            if let Some((table, row)) = record.row.map(|id| self.table(id)) {
                table.prefetch_row(row);
            }
        }
        due().for_each(|view| self.look(view, tick));
    }

    /// Scores the cameras of one view.
    fn look(&mut self, view: u16, tick: Tick<'_>) {
        let (record, Inputs { catalog, targets, .. }) = (*self.view(view), tick.inputs);
        let Some(&Chair { director, shot_since, .. }) = self.directors.chairs.get(view) else { return };
        if record.live().is_some() && tick.time - shot_since < f64::from(director.min_shot) {
            return;
        }
        let Some(best) = self.best_camera(&record, tick.inputs) else { return };
        // What the host has asked for in this tick goes first.
        let unchanged = |row| self.header(row) == self.fresh_header(view, best, catalog);
        if record.live().is_some() && !record.row.is_some_and(unchanged) {
            return;
        }
        if let Some(target) = tick.scores.better_than(record.target, &targets.slots).filter(|_| director.follow_scores)
        {
            self.follow(view, target, Transition::Profile);
        }
        // Zones give priorities by target, so these are read after it has changed.
        let (record, list) = (*self.view(view), catalog.lists.get(record.list));
        let top = list.iter().map(|&camera| self.priority_of(&record, camera, tick.inputs)).max();
        for &camera in list {
            if Some(self.priority_of(&record, camera, tick.inputs)) != top {
                continue;
            }
            let header = self.fresh_header(view, camera, catalog);
            let Some(position) = self.would_stand(header, tick.inputs) else { continue };
            let sight = Cast::between(stand::aim_point(header, tick.inputs), position, 0.0);
            let closeness = director.closeness(sight.length, catalog.tuning(header.definition).lens[0][0]);
            let score = closeness + if camera == record.live { director.margin } else { 0.0 };
            let candidate = Candidate { view, camera, subject: header.aim_target, sight, score };
            self.directors.candidates.push(candidate);
        }
    }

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
        for (index, candidate) in candidates.iter_mut().enumerate() {
            candidate.score += if hits.get(index) < candidate.sight.length { 0.0 } else { CLEAR };
        }
        for rivals in candidates.chunk_by(|a, b| a.view == b.view) {
            let best =
                rivals.iter().fold(rivals[0], |best, &rival| if rival.score > best.score { rival } else { best });
            if best.camera != self.view(best.view).live {
                self.activate(best.view, best.camera, Transition::Profile, tick.inputs.catalog);
            }
        }
        candidates.clear();
        self.directors.candidates = candidates;
    }

    pub(crate) fn validate_directors(&self) -> Result<(), String> {
        let chairs = &self.directors.chairs;
        let valid =
            |chair: &Chair| chair.director.problems().is_empty() && (chair.shot_since + chair.next_look).is_finite();
        let sound = chairs.is_sound(|view| self.has_view(view)) && chairs.rows.iter().all(valid);
        if sound { Ok(()) } else { Err("a director has no view, or a bad value".into()) }
    }
}
