//! The two masked passes that run before any damping.

use super::HandoffQueue;
use crate::frame::Frame;
use crate::page::{Page, Tick};
use crate::subject::resolve;
use crate::table::Mark;

impl Page {
    /// Starts the adopting rows from their snapshots, and marks those that did.
    #[inline(never)]
    pub(crate) fn consume_adoptions(&mut self, tick: Tick<'_>, queue: &HandoffQueue, frame: &mut Frame) {
        for table in &mut self.tables {
            for index in 0..table.state.chunks() {
                let adopting = table.marks(index)[Mark::Adopting];
                if adopting != 0 {
                    let (body, (chunk, state)) = (table.layout.body, table.chunk(index, tick.inputs, &self.controls));
                    resolve(tick.level, &chunk, adopting, frame);
                    table.marks_mut(index)[Mark::ConsumedAdoption] =
                        (body.consume)(tick.level, &chunk, state, frame, &queue.seeds);
                }
            }
        }
    }

    /// The consumed-adoption gate: lands the activated rows on their authored pose, except those that adopted.
    #[inline(never)]
    pub(crate) fn gate_and_snap(&mut self, tick: Tick<'_>, frame: &mut Frame) {
        for table in &mut self.tables {
            for index in 0..table.state.chunks() {
                let snapping = table.marks(index).snapping();
                if snapping != 0 {
                    let (body, (chunk, state)) = (table.layout.body, table.chunk(index, tick.inputs, &self.controls));
                    resolve(tick.level, &chunk, snapping, frame);
                    (body.snap)(tick.level, &chunk, state, frame, snapping);
                }
            }
        }
    }
}
