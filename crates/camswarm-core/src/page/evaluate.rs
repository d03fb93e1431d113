//! Running every awake camera: body, corrections, then aim, a chunk at a time.

use super::{Page, Tick};
use crate::aim::{Aimed, Screens};
use crate::frame::Frame;
use crate::lanes::with_lanes;
use crate::pose::Output;
use crate::prefetch::{Ahead, Prefetcher};
use crate::subject::{is_plain, resolve};
use crate::table::{Chunk, Column, Mark, Table};

impl Page {
    #[inline(never)]
    pub(super) fn evaluate_cameras(
        &mut self,
        tick: Tick<'_>,
        frame: &mut Frame,
        prefetcher: &mut Prefetcher,
        output: &mut [Output],
    ) {
        // Set aside, since dropping rows needs the rest of the page.
        let mut blends = std::mem::take(&mut self.blends);
        let mut screens = Screens::new(output, &mut blends);
        for table in 0..self.tables.len() {
            for index in 0.. {
                if !self.drop_spent(table, index, tick.inputs.catalog) {
                    break;
                }
                let (this, later) = self.tables[table..].split_first_mut().expect("it is in range");
                this.prefetch_after(index, tick.inputs);
                let mut next = this.state.ahead(index + 1);
                if index + 1 == this.state.chunks() {
                    next = later
                        .iter()
                        .find(|table| table.rows() > 0)
                        .map_or(this.state.ahead(index), Table::prefetch_start);
                }
                let (chunk, state) = this.chunk(index, tick.inputs, &self.controls);
                let ahead = [next, prefetcher.take(chunk.rows * chunk.layout.body.spare_bytes)];
                with_lanes!(tick.level, |_lanes| screens.assign(&chunk));
                let aimed = place_and_aim(tick, (&chunk, state), frame, ahead, &screens);
                let turning = screens.write(tick.level, &chunk, frame, aimed, prefetcher);
                chunk.layout.corrections.tidy(frame);

                let marks = this.marks_mut(index);
                marks[Mark::Turning] = turning;
                marks.end_tick();
            }
        }
        self.blends = blends;
    }
}

#[inline(always)]
fn place_and_aim(
    tick: Tick<'_>,
    (chunk, state): (&Chunk<'_>, &mut [Column]),
    frame: &mut Frame,
    ahead: [Ahead; 2],
    screens: &Screens<'_>,
) -> Aimed {
    let (level, layout) = (tick.level, chunk.layout);
    if tick.flush {
        crate::math::flush(level, state, chunk.rows);
    }
    if let Some(fused) = layout.body.fused.filter(|_| is_plain(chunk)) {
        frame.load_params(level, chunk, u64::MAX);
        fused(level, chunk, state, frame, ahead);
        if chunk.only_looks_at() {
            return Aimed::Sights;
        }
    } else {
        resolve(level, chunk, u64::MAX, frame);
        (layout.body.evaluate)(level, chunk, state, frame, ahead);
    }
    let (correction_state, aim_state) = state[layout.body.fields..].split_at_mut(layout.corrections.fields());
    layout.corrections.apply(level, chunk, correction_state, frame);
    (layout.aim.evaluate)(level, chunk, aim_state, frame, screens)
}
