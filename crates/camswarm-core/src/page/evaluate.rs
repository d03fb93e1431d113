//! Running every awake camera: body, corrections, then aim, a chunk at a time.

use super::{Page, Tick};
use crate::aim::Screens;
use crate::frame::Frame;
use crate::pose::Output;
use crate::subject::resolve;
use crate::table::Mark;

impl Page {
    pub(super) fn evaluate_cameras(&mut self, tick: Tick<'_>, frame: &mut Frame, output: &mut [Output]) {
        let (level, mut screens) = (tick.level, Screens { output, blends: &mut self.blends });
        for table in &mut self.tables {
            let (layout, corrected) = (table.layout, table.layout.corrections.any(tick.inputs));
            for index in 0..table.state.chunks() {
                let (chunk, state, ahead) = table.chunk(index, tick.inputs, &self.controls);
                if tick.flush {
                    crate::math::flush(level, state, chunk.rows);
                }
                let (body_state, aim_state) = state.split_at_mut(layout.aim_field());
                let (body_state, correction_state) = body_state.split_at_mut(layout.body.fields);

                resolve(level, &chunk, frame);
                layout.body.evaluate_and_place(level, &chunk, body_state, frame);
                if corrected {
                    layout.corrections.apply(level, &chunk, correction_state, frame);
                }
                let aimed = (layout.aim.evaluate)(level, &chunk, aim_state, frame, &screens);
                let turning = screens.write(level, &chunk, frame, aimed, &ahead);
                layout.corrections.tidy(frame);

                let marks = &mut table.marks[index];
                marks[Mark::Turning] = turning;
                marks.end_tick();
            }
        }
    }
}
