//! Running every awake camera: body, corrections, then aim, a chunk at a time.

use super::{Page, Tick};
use crate::aim::{Aimed, Screens};
use crate::frame::Frame;
use crate::pose::Output;
use crate::prefetch::Prefetchers;
use crate::subject::{is_plain, resolve};
use crate::table::Mark;

impl Page {
    pub(super) fn evaluate_cameras(
        &mut self,
        tick: Tick<'_>,
        frame: &mut Frame,
        prefetchers: &mut Prefetchers,
        output: &mut [Output],
    ) {
        let (level, mut screens) = (tick.level, Screens { output, blends: &mut self.blends });
        // The stages below ask for about as much as the next page needs for its cameras, and no more.
        let extra_pumps = 4 * usize::from(!self.effects.is_empty()) + 2 * usize::from(!self.directors.is_idle());
        for table in &mut self.tables {
            let (layout, corrected) = (table.layout, table.layout.corrections.any(tick.inputs));
            for index in 0..table.state.chunks() {
                let prefetcher = &mut prefetchers.chunk;
                table.prefetch_after(index, tick.inputs, prefetcher);
                let (chunk, state) = table.chunk(index, tick.inputs, &self.controls);
                if tick.flush {
                    crate::math::flush(level, state, chunk.rows);
                }
                let fusable = layout.aim.plain && !corrected && is_plain(&chunk);
                let aimed = if let Some(fused) = layout.body.fused.filter(|_| fusable) {
                    frame.load_params(level, &chunk);
                    fused(level, &chunk, state, frame, prefetcher);
                    Aimed::Sights
                } else {
                    let (body_state, aim_state) = state.split_at_mut(layout.aim_field());
                    let (body_state, correction_state) = body_state.split_at_mut(layout.body.fields);
                    prefetcher.pump();
                    resolve(level, &chunk, frame);
                    prefetcher.pump();
                    layout.body.evaluate_and_place(level, &chunk, body_state, frame);
                    if corrected {
                        layout.corrections.apply(level, &chunk, correction_state, frame);
                    }
                    prefetcher.pump();
                    (layout.aim.evaluate)(level, &chunk, aim_state, frame, &screens)
                };
                let turning = screens.write(level, &chunk, frame, aimed, prefetchers);
                layout.corrections.tidy(frame);

                (0..extra_pumps).for_each(|_| prefetchers.page.pump());

                let marks = &mut table.marks[index];
                marks[Mark::Turning] = turning;
                marks.end_tick();
            }
        }
    }
}
