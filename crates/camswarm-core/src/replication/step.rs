//! The replication stage of a step.

use super::play::{Notes, Shared};
use super::table::Table;
use super::{Feed, PAGE, Replicas, ReplicationEvent};
use crate::Workers;
use crate::math::Vec3;
use crate::plain::plain_state;
use crate::targets::{Targets, Window};

plain_state! {
    /// The replicated targets among `PAGE` neighbouring slots: one task's work.
    #[derive(Debug, Default)]
    pub struct Page {
        /// One for each choice of modes and buffer.
        pub tables: Vec<Table>,
        notes: Notes,
    }
}

impl Page {
    /// Returns how many targets it was the first to set in this tick.
    fn step(&mut self, shared: Shared<'_>, mut targets: Window<'_>) -> usize {
        self.tables.iter_mut().for_each(|table| table.step(shared, &mut targets, &mut self.notes));
        targets.newly_set
    }
}

impl Replicas {
    /// Sets every replicated target and delayed copy for a step of `dt` that ends at `time`.
    #[inline]
    pub fn step(&mut self, time: f64, dt: f64, targets: &mut Targets, workers: &Workers) {
        self.events.clear();
        if self.links.count() > 0 {
            self.advance_clocks(time, dt);
            self.judge_held();
            self.play_pages(targets, workers);
            self.collect_notes(targets);
        }
        if !self.echoes.is_empty() {
            self.play_echoes(time, targets);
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

    fn play_pages(&mut self, targets: &mut Targets, workers: &Workers) {
        let shared = Shared { clocks: &self.clocks, modes: &workers.modes, level: workers.level };
        /// With fewer targets, waking a thread costs more than it saves.
        #[cfg(feature = "rayon")]
        const PARALLEL_FROM: usize = 8192;
        #[cfg(feature = "rayon")]
        if !workers.single_threaded && self.replicated >= PARALLEL_FROM && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            let pages = self.pages.par_iter_mut().zip(targets.par_windows(PAGE));
            let newly_set = pages.map(|(page, window)| page.step(shared, window)).sum();
            return targets.count_set(newly_set);
        }
        let pages = self.pages.iter_mut().zip(targets.windows(PAGE));
        let newly_set = pages.map(|(page, window)| page.step(shared, window)).sum();
        targets.count_set(newly_set);
    }

    fn collect_notes(&mut self, targets: &mut Targets) {
        for (index, Page { notes, .. }) in self.pages.iter_mut().enumerate() {
            let slot = |place: u16| (index * PAGE) as u32 + u32::from(place);
            for reads in notes.reads.drain(..) {
                let status = &mut self.clocks[reads.link as usize].status;
                status.reads += u64::from(reads.all);
                status.dry_reads += u64::from(reads.dry);
            }
            // The page has moved them already, but could not mark them.
            notes.warped.drain(..).for_each(|place| targets.warp(slot(place), Vec3::default()));
            notes.faults.sort_unstable();
            let faults = notes.faults.drain(..).map(|place| targets.slots.handle(slot(place)));
            self.events.extend(faults.map(|target| ReplicationEvent::Fault { target }));
        }
    }

    /// Copies are kept in the order that they were added, so a copy of a copy comes after its source.
    fn play_echoes(&mut self, time: f64, targets: &mut Targets) {
        let mut kept = 0;
        self.echoes.retain_mut(|echo| {
            let Some(slot) = targets.slots.resolve(echo.target) else { return false };
            self.feeds[slot as usize] = Feed::Echo(kept);
            kept += 1;
            echo.step(time, targets);
            true
        });
    }
}
