//! Turning a frame into the axes of its views' [horizons](crate::model::horizon) and back, around a body or an aim.

use bytemuck::Zeroable;

use super::chunk::Chunk;
use super::frame::{Frame, Watched};
use super::pose_slots::LastRotations;
use super::tuning::{AIM, BODY};
use crate::simd::columns::{Column, batches_with};
use crate::simd::lanes::with_lanes;

/// Brings what an upright body left in the frame into the world.
#[inline(never)]
pub fn place_in_world(chunk: &Chunk<'_>, frame: &mut Frame) {
    let (turned, is_blending) = (frame.turned != 0, chunk.marks.blending() != 0);
    with_lanes!(chunk.inputs.level, |lanes| for batch in batches_with(lanes, chunk.rows, chunk.tilted) {
        let to_world = chunk.to_world(batch, chunk.tilted, batch.load(&frame.watched[BODY].target));
        for (columns, is_filled) in
            [(&mut frame.position, true), (&mut frame.pivot, is_blending), (&mut frame.unturned, turned)]
        {
            if is_filled {
                let point = to_world.point(batch.load(columns));
                batch.store(columns, point);
            }
        }
    });
}

/// What an aim's frame had in the world's axes, and its last rotations in those of the horizons.
pub struct Levelled {
    watched: Watched,
    tug: [Column; 3],
    pub last: [Column; 4],
}

impl Levelled {
    /// Turns what an aim is given about each camera, and if it `has_aimed` already, what it gave.
    #[inline(never)]
    pub fn begin(chunk: &Chunk<'_>, frame: &mut Frame, last: LastRotations<'_>, has_aimed: bool) -> Self {
        let mut levelled = Self { watched: frame.watched[AIM], tug: frame.tug, last: Zeroable::zeroed() };
        frame.levelled_aims = chunk.tilted;
        with_lanes!(chunk.inputs.level, |lanes| for batch in batches_with(lanes, chunk.rows, u64::MAX) {
            let level = chunk.to_world(batch, chunk.tilted, batch.load(&frame.position)).inverse();
            batch.store(&mut levelled.last, level.rotation(last.of(batch)));
            batch.store(&mut frame.watched[AIM].subject, level.subject(batch.load(&levelled.watched.subject)));
            batch.store(&mut frame.watched[AIM].target, level.point(batch.load(&levelled.watched.target)));
            batch.store(&mut frame.tug, level.vector(batch.load(&levelled.tug)));
            if frame.turned != 0 {
                let unturned = level.point(batch.load(&frame.unturned));
                batch.store(&mut frame.unturned, unturned);
            }
            if has_aimed {
                let (sight, rotation) =
                    (level.vector(batch.load(&frame.sight)), level.rotation(batch.load(&frame.rotation)));
                batch.store(&mut frame.sight, sight);
                batch.store(&mut frame.rotation, rotation);
            }
        });
        levelled
    }

    /// Brings the finished rotations into the world, and puts the rest back.
    #[inline(never)]
    pub fn end(&self, chunk: &Chunk<'_>, frame: &mut Frame) {
        (frame.watched[AIM], frame.tug, frame.levelled_aims) = (self.watched, self.tug, 0);
        with_lanes!(chunk.inputs.level, |lanes| for batch in batches_with(lanes, chunk.rows, chunk.tilted) {
            let rotation =
                chunk.to_world(batch, chunk.tilted, batch.load(&frame.position)).rotation(batch.load(&frame.rotation));
            batch.store(&mut frame.rotation, rotation);
        });
    }
}
