//! A director's look at its view's cameras.

use super::panel::{Panel, Scorer};
use super::{DirectorState, Directors};
use crate::model::input::Controls;
use crate::page::cameras::Cameras;
use crate::page::views::PAGE;
use crate::shared::tick::Tick;
use crate::simd::columns::{CHUNK, Chain};
use crate::simd::lanes::{set_bits, with_lanes};
use crate::simd::math::random_share;
use crate::simd::prefetch::{hint, hint_ends, hint_run};
use crate::stages::blend::settings::Transition;

/// A view whose turn it is.
#[derive(Clone, Copy, Default)]
struct Due {
    view: u16,
    /// Its row among the page's directors.
    row: usize,
}

/// Lists the cameras of the views whose turn it is, and gives those views the best target.
pub fn find_candidates(directors: &mut Directors, cameras: &mut Cameras, controls: &Controls, tick: &Tick<'_>) {
    /// The looks are scattered over the page, so each is prefetched in two stages, this many looks apart.
    const LEAD: usize = 8;
    directors.forget_candidates();
    let (mut is_due, mut rows) = ([0_u64; PAGE / 64], [0; PAGE]);
    let chunks = directors.next_looks.chunks(CHUNK).zip(directors.states.views().chunks(CHUNK));
    for ((times, views), first) in chunks.zip((0..).step_by(CHUNK)) {
        hint_run(times.as_ptr().wrapping_add(4 * CHUNK), CHUNK);
        let has_come = |places: u64, (at, &time): (usize, &f64)| places | u64::from(time <= tick.time) << at;
        for at in set_bits(with_lanes!(tick.inputs.level, |_lanes| times.iter().enumerate().fold(0, has_come))) {
            is_due[usize::from(views[at]) / 64] |= 1 << (views[at] % 64);
            rows[usize::from(views[at])] = first + at as u16;
        }
    }
    if is_due.iter().all(|&views| views == 0) {
        return;
    }
    let (span, Tick { catalog, zones, inputs, .. }) = (cameras.views.span() as u16, tick);
    let are_alike = inputs.shortcuts && !zones.any_boosts();
    let is_quiet = are_alike && !catalog.review_all && zones.crossed().is_none();
    let (panel, scorer) = (&mut Panel::default(), &mut Scorer::default());
    let mut looker = Looker { directors, cameras, controls, tick, panel, scorer, are_alike, is_quiet };
    let (mut waiting, mut count) = ([Due::default(); 4 * LEAD], 0);
    for (&bits, first) in is_due.iter().zip((0..span).step_by(64)) {
        for view in set_bits(bits).map(|bit| first + bit as u16) {
            let due = Due { view, row: usize::from(rows[usize::from(view)]) };
            waiting[count % waiting.len()] = due;
            looker.prefetch_view(due);
            if let Some(soon) = count.checked_sub(LEAD) {
                looker.prefetch_camera(waiting[soon % waiting.len()].view);
            }
            if let Some(now) = count.checked_sub(2 * LEAD) {
                looker.look(waiting[now % waiting.len()]);
            }
            count += 1;
        }
    }
    for now in count.saturating_sub(2 * LEAD)..count {
        looker.look(waiting[now % waiting.len()]);
    }
    looker.score();
}

struct Looker<'a> {
    directors: &'a mut Directors,
    cameras: &'a mut Cameras,
    controls: &'a Controls,
    tick: &'a Tick<'a>,
    panel: &'a mut Panel,
    scorer: &'a mut Scorer,
    /// Whether views with one list and no overrides have the same rivals.
    are_alike: bool,
    /// Whether a view that has had no request is sure to be showing its best camera.
    is_quiet: bool,
}

impl Looker<'_> {
    #[inline(always)]
    fn prefetch_view(&self, Due { view, row }: Due) {
        hint_ends(&self.cameras.views[view]);
        self.controls.prefetch_key(view);
        hint(&self.directors.states.rows[row]);
    }

    #[inline(always)]
    fn prefetch_camera(&self, view: u16) {
        let record = &self.cameras.views[view];
        hint(&self.tick.inputs.motions.0[record.target as usize]);
        if let Some((table, row)) = record.row.map(|id| self.cameras.tables.find(id))
            && (!table.layout.body.forgets || table.layout.body.steered || !self.is_quiet)
        {
            table.prefetch_body(row);
        }
    }

    /// Puts a view on the panel, unless its director has to wait.
    #[inline(always)]
    fn look(&mut self, Due { view, row }: Due) {
        let Self { directors, cameras, controls, tick, .. } = self;
        let (record, Tick { catalog, targets, time, .. }) = (&cameras.views[view], **tick);
        let DirectorState { director, shot_since } = directors.states.rows[row];
        // Each view has its own beat, so that a tick has its share of the looks.
        let (interval, beat) = (f64::from(director.interval), random_share(controls.key(view)));
        let age = controls.age(view).unwrap_or(time);
        directors.next_looks[row] = (libm::floor(age / interval - beat) + 1.0 + beat) * interval + (time - age);
        if record.live().is_some() && time - shot_since < f64::from(director.min_shot)
            || cameras.views.forced(view).is_some()
        {
            return;
        }
        let is_untouched = self.is_quiet && !cameras.views.is_requested(view);
        let known = record.live().filter(|_| is_untouched);
        let Some(best) = known.or_else(|| cameras.views.best_camera(record, tick)) else { return };
        // What the host has asked for in this tick goes first.
        if record.live().is_some() && !is_untouched && !cameras.is_current(record.row, view, best, catalog) {
            return;
        }
        let mut awake = record.row.filter(|_| record.live == best);
        if director.follow_scores
            && let Some(target) = tick.scores.better_than(record.target, &targets.slots)
        {
            cameras.views.follow(view, target, Transition::Profile);
            awake = awake.filter(|_| cameras.is_current(awake, view, best, catalog));
        }
        let (record, first) = (&cameras.views[view], &cameras.views[self.panel.views[0]]);
        let is_like_first = record.list == first.list && [record.overrides, first.overrides] == [Chain::EMPTY; 2];
        if self.panel.rows == CHUNK || !(self.are_alike && is_like_first) {
            self.score();
        }
        self.directors.prefetch_room(self.panel.rows, self.scorer.rivals);
        self.panel.add(view, &self.cameras.views[view], awake, &director);
    }

    #[inline(always)]
    fn score(&mut self) {
        if self.panel.rows > 0 {
            self.scorer.score(self.panel, self.directors, self.cameras, self.controls, self.tick);
        }
    }
}
