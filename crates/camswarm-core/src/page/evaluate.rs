//! Running every awake camera: body, corrections, then aim, a chunk at a time.

use super::{Page, Tick};
use crate::aim::{Aimed, Screens};
use crate::frame::Frame;
use crate::pose::Output;
use crate::prefetch::Prefetcher;
use crate::subject::{is_plain, resolve};
use crate::table::Mark;

impl Page {
    pub(super) fn evaluate_cameras(
        &mut self,
        tick: Tick<'_>,
        frame: &mut Frame,
        prefetcher: &mut Prefetcher,
        output: &mut [Output],
    ) {
        let (level, mut screens) = (tick.level, Screens { output, blends: &mut self.blends });
        let mut tables = self.tables.iter_mut().filter(|table| table.rows() > 0).peekable();
        while let Some(table) = tables.next() {
            let (layout, corrected) = (table.layout, table.layout.corrections.any(tick.inputs));
            for index in 0..table.state.chunks() {
                table.prefetch_after(index, tick.inputs);
                let next = if index + 1 < table.state.chunks() {
                    table.state.ahead(index + 1)
                } else {
                    tables.peek().map_or(table.state.ahead(index), |next| next.prefetch_start())
                };
                let (chunk, state) = table.chunk(index, tick.inputs, &self.controls);
                if tick.flush {
                    crate::math::flush(level, state, chunk.rows);
                }
                let aimed = if layout.aim.plain && !corrected && is_plain(&chunk) {
                    frame.load_params(level, &chunk);
                    (layout.body.fused)(level, &chunk, state, frame, next);
                    Aimed::Sights
                } else {
                    let (body_state, aim_state) = state.split_at_mut(layout.aim_field());
                    let (body_state, correction_state) = body_state.split_at_mut(layout.body.fields);
                    resolve(level, &chunk, frame);
                    (layout.body.evaluate)(level, &chunk, body_state, frame, next);
                    if corrected {
                        layout.corrections.apply(level, &chunk, correction_state, frame);
                    }
                    (layout.aim.evaluate)(level, &chunk, aim_state, frame, &screens)
                };
                let turning = screens.write(level, &chunk, frame, aimed, prefetcher);
                layout.corrections.tidy(frame);

                let marks = table.marks_mut(index);
                marks[Mark::Turning] = turning;
                marks.end_tick();
            }
        }
    }
}
