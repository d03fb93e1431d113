//! Drawing a camera's position and aim towards the points of the zones that its targets are in.

use crate::frame::{AIM, Frame};
use crate::lanes::{Lanes, Quad, record, select};
use crate::math::{Vec3, mix};
use crate::subject::Subject;
use crate::table::{Batch, CHUNK, Chunk, batches};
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
fn pulled<F: Lanes>(point: Vec3<F>, pull: Pull<F>) -> Vec3<F> {
    select(pull.share.above(0.0), mix(point, pull.point, pull.share), point)
}

#[inline(always)]
pub fn apply<F: Lanes>(lanes: F, chunk: &Chunk<'_>, frame: &mut Frame) {
    let (by_target, targets, two_targets) = (chunk.inputs.zones.pulls(), chunk.body_targets, chunk.layout.two_targets);
    for batch in batches(lanes, chunk.rows) {
        let Pulls { mut aim, position } = pulls(batch, by_target, targets);
        let position = pulled(batch.load(&frame.position), position);
        batch.store(&mut frame.position, position);
        if two_targets {
            aim = pulls(batch, by_target, chunk.aim_targets).aim;
        }
        let Subject { point, moved } = batch.load(&frame.subjects[AIM]);
        // The aim lags behind what is left of the target's move. The tug is eased already.
        batch.store(
            &mut frame.subjects[AIM],
            Subject { point: pulled(point, aim), moved: moved * aim.share.one_minus() },
        );
    }
}
