//! Drawing a camera's position and aim towards the points of the zones that its targets are in.

use crate::frame::{AIM, Frame};
use crate::lanes::{Lanes, Quad, Record, record};
use crate::math::{Vec3, mix};

use crate::table::{Batch, CHUNK, Chunk, Column, batches};
use crate::zone::Pull;

record! {
    struct Pulls<F> { aim: Pull<F>, position: Pull<F> }
}

#[inline(always)]
fn pulls<F: Lanes>(batch: Batch<F>, by_target: &[[Quad; 2]], targets: &[u32; CHUNK]) -> Pulls<F> {
    batch.gather(
        #[inline(always)]
        |row| &by_target[targets[row] as usize],
    )
}

/// Rows that are not pulled keep every bit.
#[inline(always)]
fn pull<F: Lanes>(batch: Batch<F>, points: &mut [Column], pull: Pull<F>) {
    let pulled: Vec3<F> = mix(batch.load(points), pull.point, pull.share);
    batch.store_where(pull.share.above(0.0), points, pulled);
}

#[inline(always)]
pub fn apply<F: Lanes>(lanes: F, chunk: &Chunk<'_>, frame: &mut Frame) {
    let (by_target, targets, two_targets) = (chunk.inputs.zones.pulls(), chunk.body_targets, chunk.layout.two_targets);
    for batch in batches(lanes, chunk.rows) {
        let Pulls { mut aim, position } = pulls(batch, by_target, targets);
        pull(batch, &mut frame.position, position);
        if two_targets {
            aim = pulls(batch, by_target, chunk.aim_targets).aim;
        }
        let (point, moved) = frame.subjects[AIM].split_at_mut(Vec3::<F>::FIELDS);
        pull(batch, point, aim);
        // The aim lags behind what is left of the target's move. The tug is eased already.
        let left = batch.load::<Vec3<F>>(moved) * aim.share.one_minus();
        batch.store(moved, left);
    }
}
