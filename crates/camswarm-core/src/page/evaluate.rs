//! Running every awake camera: body, then aim, a chunk at a time.

use super::{Page, Tick};
use crate::blend::{Blends, DESTINATION, SOURCE};
use crate::camera::FOV_RANGE_DEG;
use crate::lanes::{Lanes, set_bits, to_floats, with_lanes};
use crate::math::Quat;
use crate::pose::{Output, Poses, Shot};
use crate::subject::{Frame, resolve};
use crate::table::{Batch, Chunk, Mark, batches};

impl Page {
    pub(super) fn evaluate_cameras(&mut self, tick: Tick<'_>, frame: &mut Frame, output: &mut [Output]) {
        let level = tick.level;
        for table in &mut self.tables {
            let layout = table.layout;
            for index in 0..table.state.chunks() {
                let (chunk, state) = table.chunk(index, tick.inputs, &self.controls);
                let (body_state, aim_state) = state.split_at_mut(layout.aim_field());

                resolve(level, &chunk, frame);
                with_lanes!(level, |lanes| read_views(lanes, &chunk, frame, output));
                read_shots(&chunk, frame, &mut self.blends);
                (layout.body.evaluate)(level, &chunk, body_state, frame);
                let turning = (layout.aim.evaluate)(level, &chunk, aim_state, frame, output);
                write_shots(&chunk, frame, &mut self.blends);

                let marks = &mut table.marks[index];
                marks[Mark::Turning] = turning;
                marks.end_tick();
            }
        }
    }
}

/// The lens, and the last rotation. The output doubles as that state, which saves a sixth of a row's traffic.
#[inline(always)]
fn read_views<F: Lanes>(lanes: F, chunk: &Chunk<'_>, frame: &mut Frame, output: &[Output]) {
    for batch in batches(lanes, chunk.rows) {
        let authored: F = chunk.params(batch, |tuning| &tuning.lens);
        let fov_deg = (authored + chunk.adjustments(batch).fov_offset_deg).between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]);
        batch.store(&mut frame.fov_deg, fov_deg);
        let rotation: Quat<F> = batch.gather(
            #[inline(always)]
            |row| &output[usize::from(chunk.views[row])].quads()[1..],
        );
        batch.store(&mut frame.rotation, rotation);
    }
}

#[inline]
fn end_of(chunk: &Chunk<'_>, row: usize) -> usize {
    if chunk.marks[Mark::Source] >> row & 1 == 1 { SOURCE } else { DESTINATION }
}

/// A camera in a blend finds its own last rotation there, and not on screen.
#[inline]
fn read_shots(chunk: &Chunk<'_>, frame: &mut Frame, blends: &mut Blends) {
    for row in set_bits(chunk.marks.blending()) {
        let [_, rotation, _] = *blends.shot_mut(chunk.views[row], end_of(chunk, row));
        Batch::single(row).store(&mut frame.rotation, Quat::from(rotation));
    }
}

#[inline]
fn write_shots(chunk: &Chunk<'_>, frame: &Frame, blends: &mut Blends) {
    for row in set_bits(chunk.marks.blending()) {
        let one = Batch::single(row);
        let pose = Poses {
            position: one.load(&frame.position),
            fov_deg: one.load(&frame.fov_deg),
            rotation: one.load(&frame.rotation),
        };
        let shot = Shot { pose, pivot: one.load(&frame.pivot), focus: one.load(&frame.focus) };
        *blends.shot_mut(chunk.views[row], end_of(chunk, row)) = bytemuck::cast(to_floats::<_, 12>(shot));
    }
}
