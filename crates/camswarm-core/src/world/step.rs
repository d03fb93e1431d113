//! A step of the whole engine.

use super::World;
use super::sweep::Referenced;
use crate::lanes::Level;
use crate::math::FLUSH_EVERY;
use crate::page::{PAGE, Page, Scratch, Tick};
use crate::pose::Output;
use crate::probe::{Hits, Probe};
use crate::replication::Modes;
use crate::table::Inputs;

/// What steps run on. None of it is state, so a checkpoint leaves it out.
#[derive(Default)]
pub struct Workers {
    pub level: Level,
    pub single_threaded: bool,
    /// Code, which the state refers to by name.
    pub modes: Modes,
    /// Those of the open round of a split step come first. The rest is kept so that it need not be cleared.
    pub(super) probes: Vec<Probe>,
    pub(super) probe_count: usize,
    /// One for each thread.
    scratch: Vec<Scratch>,
    referenced: Referenced,
}

impl Workers {
    /// Whether work on this many views or events is worth waking other threads.
    #[cfg(feature = "rayon")]
    pub(super) fn shares(&self, count: usize) -> bool {
        !self.single_threaded && count >= 16_384 && rayon::current_num_threads() > 1
    }

    pub fn probes(&self) -> &[Probe] {
        &self.probes[..self.probe_count]
    }

    /// Runs `work` on the job of every page. `look_ahead` is told of the job that its thread will have next.
    pub(super) fn for_each_page<Job: Send>(
        &mut self,
        (mut jobs, views): (impl ExactSizeIterator<Item = Job> + Send, usize),
        look_ahead: impl Fn(&Job, &mut Scratch) + Sync,
        work: impl Fn(Job, &mut Scratch) + Sync,
    ) {
        let work_off = |take: &mut dyn FnMut(bool) -> Option<Job>, scratch: &mut Scratch| {
            let mut next = None;
            while let Some(job) = next.or_else(|| take(false)) {
                next = take(true);
                scratch.prefetcher.clear();
                next.iter().for_each(|next| look_ahead(next, scratch));
                work(job, scratch);
            }
        };
        #[cfg(feature = "rayon")]
        if self.shares(views) {
            use std::sync::{Mutex, PoisonError};

            use rayon::prelude::*;
            let (threads, jobs) = (rayon::current_num_threads().min(jobs.len()), Mutex::new(jobs));
            // The last pages are not taken early, or one thread would have two while another had none.
            let take = |early: bool| {
                let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
                if early && jobs.len() < threads { None } else { jobs.next() }
            };
            let scratch = self.prepare(threads, views).par_iter_mut().with_max_len(1);
            return scratch.for_each(|scratch| work_off(&mut { take }, scratch));
        }
        work_off(&mut |_| jobs.next(), &mut self.prepare(1, views)[0]);
    }

    fn prepare(&mut self, threads: usize, views: usize) -> &mut [Scratch] {
        if self.scratch.len() < threads {
            self.scratch.resize_with(threads, Scratch::default);
        }
        for scratch in &mut self.scratch[..threads] {
            scratch.reserve(views);
        }
        &mut self.scratch[..threads]
    }
}

/// Each page with its slice of the output, and the number of views.
pub(super) fn jobs<'a>(
    pages: &'a mut [Page],
    output: &'a mut [Output],
) -> (impl ExactSizeIterator<Item = (&'a mut Page, &'a mut [Output])> + Send, usize) {
    let views = output.len();
    (pages.iter_mut().zip(output.chunks_mut(PAGE)), views)
}

impl World {
    /// Advances by `dt` seconds. [`Page::step`] lists the stages that each view goes through.
    pub fn step(&mut self, dt: f64, workers: &mut Workers) {
        self.advance_shared(dt, workers);
        self.step_pages(dt, None, workers);
    }

    /// Brings what all pages read to the end of the step.
    pub(super) fn advance_shared(&mut self, dt: f64, workers: &mut Workers) {
        workers.probe_count = 0;
        self.time += dt;
        self.replicas.step(self.time, dt, &mut self.targets, workers);
        self.groups.step(dt, &mut self.targets);
        self.targets.begin_step();
        self.zones.step(dt, &self.targets);
        self.catalog.begin_step(dt);
        self.impulses.advance(dt);
        self.scores.begin_step(&self.targets.slots);
    }

    /// What the pages share, and what they write.
    pub(super) fn split<'a>(
        &'a mut self,
        dt: f64,
        level: Level,
        sight_lines: Option<Hits<'a>>,
    ) -> (Tick<'a>, &'a mut [Page], &'a mut [Output]) {
        let inputs = Inputs { targets: &self.targets, catalog: &self.catalog, zones: &self.zones, dt: dt as f32 };
        let (flush, time) = (self.targets.tick().is_multiple_of(FLUSH_EVERY), self.time);
        let tick = Tick { inputs, level, dt, flush, time, impulses: &self.impulses, scores: &self.scores, sight_lines };
        (tick, &mut self.pages, &mut self.output)
    }

    pub(super) fn step_pages(&mut self, dt: f64, sight_lines: Option<Hits<'_>>, workers: &mut Workers) {
        let (tick, pages, output) = self.split(dt, workers.level, sight_lines);
        workers.for_each_page(
            jobs(pages, output),
            |(page, output), scratch| scratch.look_ahead(page, output),
            |(page, output), scratch| page.step(tick, scratch, output),
        );

        self.collect_events(workers);
        self.targets.end_step();
        self.catalog.end_step();
        self.sweep_if_due(&mut workers.referenced);
    }
}
