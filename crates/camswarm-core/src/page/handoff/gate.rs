//! The two masked passes that run before any damping.

use super::queue::HandoffQueue;
use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::layout::Layout;
use crate::kernel::marks::Mark;
use crate::kernel::resolve::resolve_targets;
use crate::kernel::tuning::AIM;
use crate::model::input::Controls;
use crate::model::subject::Subject;
use crate::page::cameras::Cameras;
use crate::page::foes::find_foes;
use crate::page::table::{OpenChunk, Tables};
use crate::shared::tick::Tick;
use crate::simd::columns::{Batch, Column};
use crate::simd::lanes::set_bits;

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
                table.marks_mut(index)[Mark::ConsumedAdoption] |=
                    layout.body.passes.consume(&chunk, state, frame, &queue.snapshots);
            }
        }
    }
}

/// The consumed-adoption gate: lands the activated rows on their authored pose, except those that adopted.
#[inline(never)]
pub fn gate_and_snap(Cameras { views, tables }: &mut Cameras, controls: &Controls, frame: &mut Frame, tick: &Tick<'_>) {
    for table in tables.iter_mut() {
        for index in 0..table.state.chunks() {
            let (snapping, moving) = (table.marks(index).snapping(), table.marks(index)[Mark::Moving]);
            if snapping | moving != 0 {
                let OpenChunk { chunk, layout, state } = table.open(index, &tick.inputs, controls);
                resolve_targets(&chunk, snapping | moving, frame);
                find_foes(&chunk, &layout.body, snapping, views, frame, tick);
                layout.body.passes.snap(&chunk, state, frame, snapping);
                if moving != 0 {
                    wake_aims_moving(&chunk, layout, state, frame);
                }
            }
        }
    }
}

fn wake_aims_moving(chunk: &Chunk<'_>, layout: &Layout, state: &mut [Column], frame: &mut Frame) {
    let levelled = if chunk.traits.aim_is_upright { chunk.marks[Mark::Moving] & chunk.tilted } else { 0 };
    for one in set_bits(levelled).map(Batch::single) {
        let subject: Subject<f32> = one.load(&frame.watched[AIM].subject);
        one.store(
            &mut frame.watched[AIM].subject,
            chunk.to_world(one, levelled, subject.point).inverse().subject(subject),
        );
    }
    layout.aim.pass.wake_moving(chunk, &mut state[layout.aim_field()..], frame);
}
