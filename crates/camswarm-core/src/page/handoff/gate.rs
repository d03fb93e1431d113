//! The two masked passes that run before any damping.

use super::queue::HandoffQueue;
use crate::kernel::frame::Frame;
use crate::kernel::marks::Mark;
use crate::kernel::resolve::resolve_targets;
use crate::model::input::Controls;
use crate::page::table::{OpenChunk, Tables};
use crate::shared::tick::Tick;

/// Starts the adopting rows from their snapshots, and marks those that did.
#[inline(never)]
pub fn consume_adoptions(
    queue: &HandoffQueue,
    tables: &mut Tables,
    controls: &Controls,
    frame: &mut Frame,
    tick: &Tick<'_>,
) {
    for table in tables.iter_mut() {
        for index in 0..table.state.chunks() {
            let adopting = table.marks(index)[Mark::Adopting];
            if adopting != 0 {
                let OpenChunk { chunk, layout, state } = table.open(index, &tick.inputs, controls);
                resolve_targets(&chunk, adopting, frame);
                table.marks_mut(index)[Mark::ConsumedAdoption] =
                    layout.body.passes.consume(&chunk, state, frame, &queue.snapshots);
            }
        }
    }
}

/// The consumed-adoption gate: lands the activated rows on their authored pose, except those that adopted.
#[inline(never)]
pub fn gate_and_snap(tables: &mut Tables, controls: &Controls, frame: &mut Frame, tick: &Tick<'_>) {
    for table in tables.iter_mut() {
        for index in 0..table.state.chunks() {
            let snapping = table.marks(index).snapping();
            if snapping != 0 {
                let OpenChunk { chunk, layout, state } = table.open(index, &tick.inputs, controls);
                resolve_targets(&chunk, snapping, frame);
                layout.body.passes.snap(&chunk, state, frame, snapping);
            }
        }
    }
}
