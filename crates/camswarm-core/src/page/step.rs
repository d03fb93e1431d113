//! One page's step, stage by stage.

use bytemuck::Zeroable;

use super::cameras::Cameras;
use super::effects::fade::Fader;
use super::evaluate;
use super::handoff::HandoffQueue;
use super::views::PAGE;
use super::write::PoseWriter;
use super::{Page, choose, director, effects, handoff, head_starts, playback};
use crate::kernel::frame::Frame;
use crate::model::pose::Output;
use crate::model::probe::Hits;
use crate::shared::tick::Tick;
use crate::simd::prefetch::Prefetcher;

/// A thread's working memory. Nothing in it outlives a page's step.
#[repr(align(128))]
pub struct Scratch {
    queue: HandoffQueue,
    frame: Box<Frame>,
    ended: Vec<u16>,
    pub prefetcher: Prefetcher,
}

impl Page {
    /// Advances the page's views. `shown` has their poses.
    pub fn step(&mut self, tick: &Tick<'_>, scratch: &mut Scratch, shown: &mut [Output]) {
        self.prepare(tick, scratch);
        let Self { cameras, controls, blends, effects, directors, playback, reports, first_probe, .. } = self;
        let Scratch { queue, frame, ended, prefetcher } = scratch;

        controls.begin_step(tick.dt);
        head_starts::advance(&mut controls.head_starts, tick);
        // A split step has looked already, so any other looks at the same point: before sequences move on.
        if tick.sight_lines.is_none() && !directors.is_idle() {
            director::find_candidates(directors, cameras, controls, tick);
        }
        playback::advance(playback, &mut cameras.views, reports, tick);
        director::direct(directors, cameras, *first_probe, tick);
        choose::live_cameras(cameras, blends, effects, playback, queue, tick);
        if controls.any_age() {
            handoff::forget_signs(queue, cameras, shown);
        }
        effects::shake::find_jolted_views(effects, controls, shown, tick);

        let mut lent = effects.take_off(shown, tick);
        let raw = lent.as_deref_mut().unwrap_or(&mut *shown);
        if !queue.is_empty() {
            handoff::get_snapshots(queue, cameras, controls, reports, tick);
            handoff::take_shown_facings(queue, raw);
            handoff::adopt_snapshots(queue, cameras, blends, raw, tick);
            head_starts::begin(&mut controls.head_starts, cameras, queue.snapped_views(), tick);
            handoff::consume_adoptions(queue, &mut cameras.tables, controls, frame, tick);
            handoff::gate_and_snap(cameras, controls, frame, tick);
            handoff::start_blends(queue, cameras, blends, controls, reports, raw, tick);
            blends.release_holds(queue.changed_views());
            directors.start_shots(queue.changed_views(), tick.time);
        }
        effects::fade::start_fades(effects, Fader { cameras, blends, controls, tick }, queue.changes(), raw);
        handoff::finish_blends(cameras, blends, reports, ended, tick);
        handoff::report_warps(&mut cameras.tables, blends, effects, reports, tick);
        let writer = PoseWriter::new(raw, blends, effects);
        evaluate::evaluate_cameras(cameras, writer, controls, reports, frame, prefetcher, tick);
        blends.evaluate(
            &tick.inputs,
            controls,
            |view| cameras.bounds_of(cameras.views[view].row?, tick.catalog),
            prefetcher,
            raw,
        );
        effects.take_back(lent, shown);

        effects::fade::advance_fades(effects, Fader { cameras, blends, controls, tick });
        effects::bounds::measure_room(effects, Fader { cameras, blends, controls, tick });
        effects::apply::begin_effects(effects, blends, controls, shown, tick);
        controls.end_step();
        reports.sort();
    }

    /// Applies the effects that waited for the host's hits, if any did.
    pub fn finish_step(&mut self, tick: &Tick<'_>, hits: Hits<'_>, shown: &mut [Output]) {
        let hits = hits.starting_at(self.first_probe);
        effects::apply::finish_effects(&mut self.effects, &self.blends, &self.controls, hits, shown, tick);
    }

    fn prepare(&mut self, tick: &Tick<'_>, scratch: &mut Scratch) {
        self.reports.clear();
        self.cameras.views.begin_step();
        self.cameras.tables.cover(tick.catalog);
        scratch.frame.forget();
        scratch.queue.clear();
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            queue: HandoffQueue::default(),
            frame: Box::new(Frame::zeroed()),
            ended: Vec::new(),
            prefetcher: Prefetcher::default(),
        }
    }
}

impl Scratch {
    /// Says which page this thread will work on after the one that it is about to.
    pub fn look_ahead(&mut self, page: &Page, output: &[Output]) {
        let (Cameras { views, tables }, prefetcher) = (&page.cameras, &mut self.prefetcher);
        views.prefetch_requested();
        if tables.iter().filter(|table| table.rows() > 0).count() > 1 {
            page.effects.footprint(output.len(), prefetcher);
            prefetcher.add(output);
            page.controls.footprint(prefetcher);
        }
        if views.any_requested() || views.any_waiting() || page.blends.count() > 0 {
            tables.iter().for_each(|table| table.footprint(prefetcher));
        }
        page.blends.footprint(prefetcher);
        page.directors.footprint(prefetcher);
    }

    pub fn reserve(&mut self, views: usize) {
        self.queue.reserve(views);
        self.ended.clear();
        self.ended.reserve(views.min(PAGE));
    }
}
