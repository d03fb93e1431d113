//! Running the modes that take all their targets in one call. They are asked before the pages are played, which
//! then only write their answers.

use std::ops::Range;

use super::fit::shown;
use super::interpolator::{BatchInterpolator, Reading, Sample};
use super::modes::{Method, Modes};
use super::refit::FitInputs;
use super::user::Value;
use super::{Feed, Replicas, TARGETS_A_PAGE, locate};
use crate::base::handle::TargetId;
use crate::base::reuse::reusing_clone;
use crate::shared::execution::Execution;
use crate::shared::targets::Targets;

/// One target's reading, with its samples as a range of those of all.
#[derive(Clone, Debug)]
struct Gathered<V> {
    target: TargetId,
    samples: Range<usize>,
    now: f64,
    previous: Sample<V>,
    restarted: bool,
    shifted: [f32; 3],
}

impl<V: Value> Gathered<V> {
    fn reading<'a>(&self, all: &'a [Sample<V>]) -> Reading<'a, V> {
        let Self { now, previous, restarted, shifted, .. } = *self;
        Reading { now, samples: &all[self.samples.clone()], previous, restarted, shifted }
    }
}

reusing_clone! {
    /// Room for one call, kept so that steps allocate nothing. It is empty between calls.
    #[derive(Debug, Default)]
    pub struct Call<V> {
        targets: Vec<Gathered<V>>,
        samples: Vec<Sample<V>>,
        values: Vec<V>,
    }
}

impl Replicas {
    #[inline(never)]
    pub(super) fn ask_batch_modes(&mut self, targets: &mut Targets, modes: &Modes, execution: Execution) {
        let inputs = FitInputs::new(&self.clocks, execution);
        for (page, window) in self.pages.iter_mut().zip(targets.windows(TARGETS_A_PAGE)) {
            let batched = page.tables.iter_mut().filter(|table| modes.is_batched(&table.methods));
            batched.for_each(|table| table.fit_ahead(inputs, &window, &mut page.report));
        }
        let (mut positions, mut rotations) =
            (std::mem::take(&mut self.position_call), std::mem::take(&mut self.rotation_call));
        for mode in modes.iter() {
            if let Some((method, code)) = mode.position_batch() {
                self.ask(method, code, targets, &mut positions);
            }
            if let Some((method, code)) = mode.rotation_batch() {
                self.ask(method, code, targets, &mut rotations);
            }
        }
        (self.position_call, self.rotation_call) = (positions, rotations);
    }

    fn ask<V: Value>(
        &mut self,
        method: &Method,
        code: &dyn BatchInterpolator<V>,
        targets: &Targets,
        call: &mut Call<V>,
    ) {
        self.gather(method, targets, call);
        if call.targets.is_empty() {
            return;
        }
        call.values.resize(call.targets.len(), V::FAULT);
        let mut readings = call.targets.iter().map(|it| (it.target, it.reading(&call.samples)));
        code.read(&mut readings, &mut call.values);
        for (Gathered { target, .. }, value) in call.targets.drain(..).zip(call.values.drain(..)) {
            if let Some((table, row)) = self.row_mut(target.slot() as u32) {
                let states = if V::CHANNEL == 0 { &mut table.position_states } else { &mut table.rotation_states };
                states.keep_answer(row, value);
            }
        }
        call.samples.clear();
    }

    /// It goes by slot, because the order of a table's rows does not outlast a save.
    fn gather<V: Value>(&mut self, method: &Method, targets: &Targets, call: &mut Call<V>) {
        if !self.pages.iter().flat_map(|page| &page.tables).any(|table| table.methods[V::CHANNEL] == *method) {
            return;
        }
        for slot in 0..self.feeds.len() as u32 {
            let Feed::Packets { table, row } = self.feed(slot) else { continue };
            let (table, row) = (&mut self.pages[locate(slot).0].tables[usize::from(table)], usize::from(row));
            if !table.playheads.has_started(row) || table.methods[V::CHANNEL] != *method {
                continue;
            }
            let (clock, first) = (&self.clocks[table.inboxes[row].link as usize], call.samples.len());
            let given =
                (table.buffers.packets(row, table.inboxes[row].ring), clock, &shown(targets.committed(slot), clock));
            let states = if V::CHANNEL == 0 { &mut table.position_states } else { &mut table.rotation_states };
            let Reading { now, previous, restarted, shifted, .. } = states.begin_read(row, given, &mut call.samples);
            let (target, samples) = (targets.slots.handle(slot), first..call.samples.len());
            call.targets.push(Gathered { target, samples, now, previous, restarted, shifted });
        }
    }
}
