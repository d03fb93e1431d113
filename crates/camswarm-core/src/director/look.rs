//! A director's look at its view's cameras.

use super::stand::{Booth, aim_point};
use super::{Candidate, Chair};
use crate::Transition;
use crate::lanes::{Lanes, record, set_bits, to_floats, to_quads, with_lanes};
use crate::math::{Vec3, random_share};
use crate::page::{PAGE, Page, Tick};
use crate::prefetch::{hint, hint_ends};
use crate::probe::Cast;
use crate::table::{CHUNK, Inputs, batches};

impl Page {
    /// Lists the cameras of the views whose turn it is, and gives those views the best target.
    pub(crate) fn find_candidates(&mut self, tick: Tick<'_>) {
        /// The looks are scattered over the page, so each is prepared in two stages, this many looks apart.
        const LEAD: usize = 8;
        self.directors.candidates.clear();
        let (mut due, mut seats) = ([0_u64; PAGE / 64], [0; PAGE]);
        let chunks = self.directors.next_looks.chunks(CHUNK).zip(self.directors.chairs.views().chunks(CHUNK));
        for ((times, views), first) in chunks.zip((0..).step_by(CHUNK)) {
            let has_come = |places: u64, (at, &time): (usize, &f64)| places | u64::from(time <= tick.time) << at;
            for at in set_bits(with_lanes!(tick.level, |_lanes| times.iter().enumerate().fold(0, has_come))) {
                due[usize::from(views[at]) / 64] |= 1 << (views[at] % 64);
                seats[usize::from(views[at])] = first + at as u16;
            }
        }
        let (mut views, mut count, mut booth) = ([(0, 0); 4 * LEAD], 0, Booth::default());
        for (&bits, first) in due.iter().zip((0..self.views.len() as u16).step_by(64)) {
            for view in set_bits(bits).map(|bit| first + bit as u16) {
                let seated = (view, usize::from(seats[usize::from(view)]));
                views[count % views.len()] = seated;
                self.prefetch_view(seated);
                if let Some(soon) = count.checked_sub(LEAD) {
                    self.prefetch_camera(views[soon % views.len()].0, tick.inputs);
                }
                if let Some(now) = count.checked_sub(2 * LEAD) {
                    self.look(views[now % views.len()], &tick, &mut booth);
                }
                count += 1;
            }
        }
        for now in count.saturating_sub(2 * LEAD)..count {
            self.look(views[now % views.len()], &tick, &mut booth);
        }
        for candidates in self.directors.candidates.chunks_mut(CHUNK) {
            with_lanes!(tick.level, |lanes| measure(lanes, candidates));
        }
    }

    #[inline(always)]
    fn prefetch_view(&self, (view, seat): (u16, usize)) {
        hint_ends(self.view(view));
        self.controls.prefetch_key(view);
        hint_ends(&self.directors.chairs.rows[seat]);
        hint(&self.directors.next_looks[seat]);
    }

    #[inline(always)]
    fn prefetch_camera(&self, view: u16, inputs: Inputs<'_>) {
        let record = self.view(view);
        hint(&inputs.targets.motions().0[record.target as usize]);
        if let Some((table, row)) = record.row.map(|id| self.table(id)) {
            table.prefetch_body(row);
        }
    }

    /// Scores the cameras of one view.
    fn look(&mut self, (view, seat): (u16, usize), tick: &Tick<'_>, booth: &mut Booth) {
        let (record, Inputs { catalog, targets, .. }) = (*self.view(view), tick.inputs);

        let Chair { director, shot_since } = self.directors.chairs.rows[seat];
        // Each view has its own beat, so that a tick has its share of the looks.
        let (interval, beat) = (f64::from(director.interval), random_share(self.controls.key(view)));
        self.directors.next_looks[seat] = (libm::floor(tick.time / interval - beat) + 1.0 + beat) * interval;
        if record.live().is_some() && tick.time - shot_since < f64::from(director.min_shot) {
            return;
        }
        let Some(best) = self.best_camera(&record, tick.inputs) else { return };
        // What the host has asked for in this tick goes first.
        let unchanged = |row| self.header(row) == self.fresh_header(view, best, catalog);
        if record.live().is_some() && !record.row.is_some_and(unchanged) {
            return;
        }
        let mut awake = record.row.filter(|_| record.live == best);
        let mut top = self.priority_of(&record, best, tick.inputs);
        if director.follow_scores
            && let Some(target) = tick.scores.better_than(record.target, &targets.slots)
        {
            self.follow(view, target, Transition::Profile);
            // Zones give priorities by target, so these are read again.
            let list = catalog.lists.get(record.list).iter();
            top = list.filter_map(|&camera| self.priority_of(self.view(view), camera, tick.inputs)).max();
            awake = awake.filter(|&row| self.header(row) == self.fresh_header(view, best, catalog));
        }
        let record = *self.view(view);
        for &camera in catalog.lists.get(record.list) {
            if self.priority_of(&record, camera, tick.inputs) != top {
                continue;
            }
            let (header, is_live) = (self.fresh_header(view, camera, catalog), camera == record.live);
            let Some(position) = self.would_stand(header, awake.filter(|_| is_live), tick.inputs, booth) else {
                continue;
            };
            let (subject, half_height) = (aim_point(header, tick.inputs), catalog.tuning(header.definition).lens[0][1]);
            let sight = bytemuck::cast(to_floats::<_, 8>(Sighting {
                subject,
                half_height,
                position,
                ideal: director.ideal_distance,
            }));
            let score = if is_live { director.margin } else { 0.0 };
            self.directors.candidates.push(Candidate {
                view,
                is_live,
                camera,
                subject: header.aim_target,
                sight,
                score,
            });
        }
    }
}

record! {
    /// A camera that is looked at, with its lens and its director's ideal distance.
    struct Sighting<F> { subject: Vec3<F>, half_height: F, position: Vec3<F>, ideal: F }
}

/// Turns each candidate's sighting into a cast, and adds to its score: 1 at the ideal distance for its lens, and
/// less by the factor that it is off.
#[inline(always)]
fn measure<F: Lanes>(lanes: F, candidates: &mut [Candidate]) {
    const TAN_30_DEG: f32 = 0.577_350_26;
    for (batch, candidates) in batches(lanes, candidates.len()).zip(candidates.chunks_mut(F::WIDTH)) {
        let Sighting { subject, half_height, position, ideal } = batch.gather(
            #[inline(always)]
            |row| &candidates[(row % F::WIDTH).min(candidates.len() - 1)].sight,
        );
        let cast = Cast::between(subject, position, lanes.zero());
        let (seeming, mut closeness) = (cast.length * half_height * (1.0 / TAN_30_DEG), [0.0; 8]);
        (seeming.lesser(ideal) / seeming.greater(ideal)).store(&mut closeness);
        for ((candidate, sight), closeness) in candidates.iter_mut().zip(&to_quads(lanes, cast)).zip(closeness) {
            (candidate.sight, candidate.score) = (*sight, candidate.score + closeness);
        }
    }
}
