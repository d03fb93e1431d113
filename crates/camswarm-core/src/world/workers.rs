//! Spreading pages over threads.

use super::sweep::Referenced;
use crate::model::probe::Probe;
use crate::page::step::Scratch;
use crate::plugin::registry::Plugins;
use crate::shared::execution::Execution;
#[cfg(feature = "rayon")]
use crate::shared::pool::Pool;
use crate::shared::replication::Modes;

/// What steps run on. None of it is state, so a checkpoint leaves it out.
#[derive(Default)]
pub struct Workers {
    pub execution: Execution,
    /// The interpolation modes that targets can name.
    pub modes: Modes,
    /// The plug-ins that cameras can name.
    pub plugins: Plugins,
    /// The open round's probes are the first `probe_count`. The rest is kept so that it need not be cleared.
    pub(super) probes: Vec<Probe>,
    pub(super) probe_count: usize,
    /// One for each thread.
    scratch: Vec<Scratch>,
    pub(super) referenced: Referenced,
    pub(super) calm_steps: usize,
}

impl Workers {
    /// The threads for work on this many views, if it is worth waking any.
    #[cfg(feature = "rayon")]
    pub(super) fn pool(&self, views: usize) -> Option<Pool> {
        self.execution.pool(views, 16_384)
    }

    pub fn probes(&self) -> &[Probe] {
        &self.probes[..self.probe_count]
    }

    /// Runs `work` on the job of every page. There are `views` views in all, and `look_ahead` is told
    /// of the job that its thread will have next.
    pub(super) fn for_each_page<Job: Send>(
        &mut self,
        mut jobs: impl ExactSizeIterator<Item = Job> + Send,
        views: usize,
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
        if let Some(pool) = self.pool(views) {
            use std::sync::{Mutex, PoisonError};

            use rayon::prelude::*;
            let (threads, jobs) = (pool.threads().min(jobs.len()), Mutex::new(jobs));
            // The last pages are not taken early, or one thread would have two while another had none.
            let take = |early: bool| {
                let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
                if early && jobs.len() < threads { None } else { jobs.next() }
            };
            let scratch = self.prepare(threads, views).par_iter_mut().with_max_len(1);
            return pool.run(|| scratch.for_each(|scratch| work_off(&mut { take }, scratch)));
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
