//! The replication stage of a step.

use super::Replicas;
use super::modes::Modes;
use super::play::{PageReport, PlayInputs};
use super::refit::FitInputs;
use super::report::ReplicationEvent;
use super::table::ReplicaTable;
use super::{Feed, TARGETS_A_PAGE};
use crate::base::reuse::reusing_clone;
use crate::shared::execution::Execution;
use crate::shared::targets::{Targets, Window};
use crate::simd::math::Vec3;

reusing_clone! {
    /// The replicated targets among `TARGETS_A_PAGE` neighbouring slots: one task's work.
    #[derive(Debug, Default)]
    pub struct ReplicaPage {
        /// One for each choice of modes and buffer.
        pub tables: Vec<ReplicaTable>,
        pub report: PageReport,
    }
}

impl ReplicaPage {
    /// Returns how many targets it was the first to set in this tick.
    fn step(&mut self, shared: PlayInputs<'_>, mut targets: Window<'_>) -> usize {
        self.tables.iter_mut().for_each(|table| table.step(shared, &mut targets, &mut self.report));
        targets.newly_set
    }
}

impl Replicas {
    /// Sets every replicated target and delayed copy for a step of `dt` that ends at `time`.
    #[inline]
    pub fn step(&mut self, time: f64, dt: f64, targets: &mut Targets, modes: &Modes, execution: Execution) {
        self.events.clear();
        if self.links.count() > 0 {
            self.advance_clocks(time, dt);
            self.judge_held();
            if modes.has_batches() {
                self.ask_batch_modes(targets, modes, execution);
            }
            self.play_pages(targets, modes, execution);
            self.collect_reports(targets);
        }
        if !self.copies.is_empty() {
            self.play_copies(time, targets);
        }
    }

    fn advance_clocks(&mut self, time: f64, dt: f64) {
        for link in self.links.iter() {
            let clock = &mut self.clocks[link as usize];
            clock.advance(time, dt);
            if clock.jumped {
                self.events.push(ReplicationEvent::DelayJumped { link: self.links.handle(link) });
            }
        }
    }

    fn play_pages(&mut self, targets: &mut Targets, modes: &Modes, execution: Execution) {
        let shared = PlayInputs { fit: FitInputs::new(&self.clocks, execution), modes };
        // With fewer targets, waking a thread costs more than it saves.
        #[cfg(feature = "rayon")]
        if let Some(pool) = execution.pool(self.replicated, 8192) {
            use rayon::prelude::*;
            let pages = self.pages.par_iter_mut().zip(targets.par_windows(TARGETS_A_PAGE));
            let newly_set = pool.run(|| pages.map(|(page, window)| page.step(shared, window)).sum());
            return targets.count_set(newly_set);
        }
        let pages = self.pages.iter_mut().zip(targets.windows(TARGETS_A_PAGE));
        let newly_set = pages.map(|(page, window)| page.step(shared, window)).sum();
        targets.count_set(newly_set);
    }

    fn collect_reports(&mut self, targets: &mut Targets) {
        for (index, ReplicaPage { report, .. }) in self.pages.iter_mut().enumerate() {
            let slot = |place: u16| (index * TARGETS_A_PAGE) as u32 + u32::from(place);
            for reads in report.reads.drain(..) {
                let status = &mut self.clocks[reads.link as usize].status;
                status.reads += u64::from(reads.all);
                status.dry_reads += u64::from(reads.dry);
            }
            // The page has moved them already, but could not mark them.
            report.warped.drain(..).for_each(|place| targets.warp(slot(place), Vec3::default()));
            report.faults.sort_unstable();
            let faults = report.faults.drain(..).map(|place| targets.slots.handle(slot(place)));
            self.events.extend(faults.map(|target| ReplicationEvent::Fault { target }));
        }
    }

    /// Copies are kept in the order that they were added, so a copy of a copy comes after its source.
    fn play_copies(&mut self, time: f64, targets: &mut Targets) {
        let mut kept = 0;
        self.copies.retain_mut(|copy| {
            let Some(slot) = targets.slots.resolve(copy.target) else { return false };
            self.feeds[slot as usize] = Feed::Copy(kept);
            kept += 1;
            copy.step(time, targets);
            true
        });
    }
}
