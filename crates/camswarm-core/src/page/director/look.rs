//! A director's look at its view's cameras.

use super::Directors;
use super::stand::{PreviewChunk, Stand, target_point, would_stand};
use super::{Candidate, DirectorState};
use crate::kernel::tuning::AIM;
use crate::model::input::{Adjustments, Controls};
use crate::model::probe::Cast;
use crate::model::screen::ScreenPoint;
use crate::page::cameras::Cameras;
use crate::page::views::PAGE;
use crate::shared::tick::Tick;
use crate::simd::columns::{CHUNK, batches};
use crate::simd::lanes::{SimdLanes, WIDEST, record, set_bits, to_floats, to_quads, with_lanes};
use crate::simd::math::{Vec3, random_share};
use crate::simd::prefetch::{hint, hint_ends};
use crate::stages::blend::settings::Transition;
use crate::stages::camera::Camera;

/// The score of a live camera that does not show its subject: less than any other can have.
const LOST: f32 = -10.0;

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
    directors.candidates.clear();
    let (mut is_due, mut rows) = ([0_u64; PAGE / 64], [0; PAGE]);
    let chunks = directors.next_looks.chunks(CHUNK).zip(directors.states.views().chunks(CHUNK));
    for ((times, views), first) in chunks.zip((0..).step_by(CHUNK)) {
        let has_come = |places: u64, (at, &time): (usize, &f64)| places | u64::from(time <= tick.time) << at;
        for at in set_bits(with_lanes!(tick.inputs.level, |_lanes| times.iter().enumerate().fold(0, has_come))) {
            is_due[usize::from(views[at]) / 64] |= 1 << (views[at] % 64);
            rows[usize::from(views[at])] = first + at as u16;
        }
    }
    let span = cameras.views.span() as u16;
    let mut looker = Looker { directors, cameras, controls, tick, preview: PreviewChunk::default() };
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
    for candidates in directors.candidates.chunks_mut(CHUNK) {
        with_lanes!(tick.inputs.level, |lanes| measure(lanes, candidates));
    }
}

struct Looker<'a> {
    directors: &'a mut Directors,
    cameras: &'a mut Cameras,
    controls: &'a Controls,
    tick: &'a Tick<'a>,
    preview: PreviewChunk,
}

impl Looker<'_> {
    #[inline(always)]
    fn prefetch_view(&self, Due { view, row }: Due) {
        hint_ends(&self.cameras.views[view]);
        self.controls.prefetch_key(view);
        hint_ends(&self.directors.states.rows[row]);
        hint(&self.directors.next_looks[row]);
    }

    #[inline(always)]
    fn prefetch_camera(&self, view: u16) {
        let record = &self.cameras.views[view];
        hint(&self.tick.inputs.motions.0[record.target as usize]);
        if let Some((table, row)) = record.row.map(|id| self.cameras.tables.find(id)) {
            table.prefetch_body(row);
        }
    }

    /// Scores the cameras of one view.
    fn look(&mut self, Due { view, row }: Due) {
        let Self { directors, cameras, controls, tick, preview } = self;
        let (record, Tick { catalog, targets, time, .. }) = (cameras.views[view], **tick);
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
        let Some(best) = cameras.views.best_camera(&record, tick) else { return };
        // What the host has asked for in this tick goes first.
        if record.live().is_some() && !cameras.is_current(record.row, view, best, catalog) {
            return;
        }
        let mut awake = record.row.filter(|_| record.live == best);
        let (list, mut top) = (catalog.lists.get(record.list), cameras.views.priority_of(&record, best, tick));
        if director.follow_scores
            && let Some(target) = tick.scores.better_than(record.target, &targets.slots)
        {
            cameras.views.follow(view, target, Transition::Profile);
            // Zones give priorities by target, so these are read again.
            top = list.iter().filter_map(|&camera| cameras.views.priority_of(&cameras.views[view], camera, tick)).max();
            awake = awake.filter(|_| cameras.is_current(awake, view, best, catalog));
        }
        let record = cameras.views[view];
        for &camera in list.iter().filter(|&&camera| cameras.views.priority_of(&record, camera, tick) == top) {
            let (header, is_live) = (cameras.views.fresh_header(view, camera, catalog), camera == record.live);
            let Some(Stand { at_rest, seen_from: position }) =
                would_stand(header, awake.filter(|_| is_live), cameras, controls, preview, tick)
            else {
                continue;
            };
            let (subject, half_height) =
                (target_point(header, AIM, controls, tick), *catalog.tuning(header.definition).numbers.half_height());
            let (Camera { aim, lens, .. }, line) = (&*catalog.definition(header.definition).camera, subject - position);
            let size = ScreenPoint {
                right: half_height * controls.adjustments.get::<Adjustments<f32>>(view).aspect,
                up: half_height,
            };
            let line = controls.horizon(view).map_or(line, |horizon| horizon.inverse().rotate(line));
            // An orthographic picture is as high at any depth.
            let size = lens
                .orthographic_height
                .map_or(size, |height| size.times(height / (2.0 * half_height * line.length()).max(1e-9)));
            let score = match (line.dot(line) <= lens.far * lens.far && aim.variant().can_show(line, size), is_live) {
                (true, true) => director.margin,
                (true, false) => 0.0,
                (false, true) => LOST,
                (false, false) => continue,
            };
            let span = (subject - at_rest).length() * half_height;
            let sight =
                bytemuck::cast(to_floats::<_, 8>(Sighting { subject, span, position, ideal: director.ideal_distance }));
            directors.candidates.push(Candidate { view, is_live, camera, subject: header.aim_target, sight, score });
        }
    }
}

record! {
    /// A camera that is looked at. `span` is half its picture's height at the subject, and `ideal` its director's distance.
    struct Sighting<F> { subject: Vec3<F>, span: F, position: Vec3<F>, ideal: F }
}

/// Turns each candidate's sighting into a cast, and adds to its score: 1 at the ideal distance for its lens, and
/// less by the factor that it is off.
#[inline(always)]
fn measure<F: SimdLanes>(lanes: F, candidates: &mut [Candidate]) {
    const TAN_30_DEG: f32 = 0.577_350_26;
    for (batch, candidates) in batches(lanes, candidates.len()).zip(candidates.chunks_mut(F::WIDTH)) {
        let Sighting { subject, span, position, ideal } = batch.gather(
            #[inline(always)]
            |row| &candidates[(row % F::WIDTH).min(candidates.len() - 1)].sight,
        );
        let cast = Cast::between(subject, position, lanes.zero());
        let (seeming, mut closeness) = (span * (1.0 / TAN_30_DEG), [0.0; WIDEST]);
        (seeming.lesser(ideal) / seeming.greater(ideal)).store(&mut closeness);
        for ((candidate, sight), closeness) in candidates.iter_mut().zip(&to_quads(lanes, cast)).zip(closeness) {
            (candidate.sight, candidate.score) = (*sight, candidate.score + closeness);
        }
    }
}
