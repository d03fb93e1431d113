//! Spreading pages over threads.

#[cfg(feature = "rayon")]
use super::jobs::SharedJobs;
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

/// The threads for work on this many views, if it is worth waking any.
#[cfg(feature = "rayon")]
pub(super) fn pool_for_views(execution: Execution, views: usize) -> Option<Pool> {
    execution.pool(views, 16_384)
}

impl Workers {
    pub fn probes(&self) -> &[Probe] {
        &self.probes[..self.probe_count]
    }

    /// Runs `work` on the job of every page. There are `views` views in all, and `look_ahead` is told
    /// of the job that its thread will have next.
    pub(super) fn for_each_page<Job: Send>(
        &mut self,
        jobs: impl ExactSizeIterator<Item = Job> + Send,
        views: usize,
        look_ahead: impl Fn(&Job, &mut Scratch) + Sync,
        work: impl Fn(Job, &mut Scratch) + Sync,
    ) {
        #[cfg(feature = "rayon")]
        if let Some(pool) = pool_for_views(self.execution, views) {
            use rayon::prelude::*;
            let (threads, jobs) = (pool.threads().min(jobs.len()), SharedJobs::new(jobs));
            let scratch = self.prepare(threads, views).par_iter_mut().enumerate().with_max_len(1);
            return pool.run(|| {
                scratch.for_each(|(thread, scratch)| {
                    while let Some(job) = jobs.take(thread, threads) {
                        scratch.prefetcher.clear();
                        jobs.reserve(thread, |next| look_ahead(next, scratch));
                        work(job, scratch);
                    }
                });
            });
        }
        let (mut jobs, scratch) = (jobs.peekable(), &mut self.prepare(1, views)[0]);
        while let Some(job) = jobs.next() {
            scratch.prefetcher.clear();
            jobs.peek().into_iter().for_each(|next| look_ahead(next, scratch));
            work(job, scratch);
        }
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
