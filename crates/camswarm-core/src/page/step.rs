//! One page's step, stage by stage.

use bytemuck::Zeroable;

use super::{Happening, PAGE, Page};
use crate::director::Scores;
use crate::effects::Impulses;
use crate::frame::Frame;
use crate::handoff::HandoffQueue;
use crate::lanes::Level;
use crate::pose::Output;
use crate::prefetch::{Prefetcher, hint_ends};
use crate::probe::Hits;
use crate::table::{CHUNK, Inputs, Mark, Table};

/// What a step is run with.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub inputs: Inputs<'a>,
    pub level: Level,
    /// In seconds, with the precision that clocks need.
    pub dt: f64,
    /// Whether lags are flushed in this step.
    pub flush: bool,
    /// At the end of this step, in seconds.
    pub time: f64,
    pub impulses: &'a Impulses,
    pub scores: &'a Scores,
    /// The host's answers to the directors. `None` in a plain step, which asks nothing and so never pauses.
    pub sight_lines: Option<Hits<'a>>,
}

/// A thread's working memory. Nothing in it outlives a page's step.
#[repr(align(128))]
pub struct Scratch {
    queue: HandoffQueue,
    frame: Box<Frame>,
    ended: Vec<u16>,
    pub prefetcher: Prefetcher,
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
        let prefetcher = &mut self.prefetcher;

        page.prefetch_requested();
        if page.tables.iter().filter(|table| table.rows() > 0).count() > 1 {
            page.effects.footprint(output.len(), prefetcher);
            prefetcher.add(output);
            page.controls.footprint(prefetcher);
        }
        if page.any_requested || page.blends.count() > 0 {
            page.tables.iter().for_each(|table| table.footprint(prefetcher));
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

impl Page {
    pub fn step(&mut self, tick: Tick<'_>, scratch: &mut Scratch, shown: &mut [Output]) {
        let (Scratch { queue, frame, ended, prefetcher }, catalog) = (scratch, tick.inputs.catalog);
        self.reports.clear();
        frame.forget();
        self.tables.extend(catalog.layouts()[self.tables.len()..].iter().copied().map(Table::new));

        self.direct(tick);

        self.request_zone_crossers(tick.inputs.zones);
        self.choose_live_cameras(tick.inputs, queue);

        self.find_jolted_views(tick, shown);
        let mut raw = self.effects.take_off(shown);
        let output = raw.as_deref_mut().unwrap_or(&mut *shown);
        if !queue.is_empty() {
            self.get_snapshots(tick, queue);

            self.adopt_snapshots(catalog, queue, output);

            self.consume_adoptions(tick, queue, frame);

            self.gate_and_snap(tick, frame);

            self.start_blends(tick, queue, output);
            self.directors.note_shots(queue.changed_views(), tick.time);
        }
        self.start_fades(tick, queue, output);

        let in_order = self.reports.len();
        self.finish_blends(tick, ended);

        self.report_warps(tick.inputs);
        self.evaluate_cameras(tick, frame, prefetcher, output);
        self.blends.evaluate(tick.level, tick.inputs.dt, prefetcher, output);
        self.effects.take_back(raw, shown);
        self.begin_effects(tick, shown);

        self.controls.end_step();
        if self.reports.len() > in_order {
            self.reports.sort_unstable();
            self.reports.dedup();
        }
    }

    /// A blend that ends in this tick goes first, so that its view is exactly on its camera.
    fn finish_blends(&mut self, tick: Tick<'_>, ended: &mut Vec<u16>) {
        self.blends.advance(tick.level, tick.dt, ended);
        ended.iter().take(CHUNK).for_each(|&view| hint_ends(self.view(view)));
        for &view in ended.iter() {
            self.retire_blend(view);
            self.report(view, Happening::BlendFinished { camera: self.view(view).live });
        }
    }

    /// Rows hold lags, so they follow a warp by themselves. The host still has to hear of the jump.
    fn report_warps(&mut self, inputs: Inputs<'_>) {
        if !inputs.targets.any_warped() {
            return;
        }
        for table in &self.tables {
            for (row, header) in table.headers().enumerate().filter(|&(row, _)| !table.is(row, Mark::Spent)) {
                if inputs.targets.is_warped(header.body_target) || inputs.targets.is_warped(header.aim_target) {
                    self.reports.push(super::Report { view: header.view, what: Happening::Cut });
                    if table.is(row, Mark::Source) || table.is(row, Mark::Destination) {
                        self.blends.mark_jump(header.view);
                    }
                }
            }
        }
    }
}
