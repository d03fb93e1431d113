//! Drawing a camera's position and aim towards the points of the zones that its targets are in.

use crate::frame::{AIM, Frame};
use crate::lanes::{Lanes, select};
use crate::math::{Vec3, mix};
use crate::table::{Batch, CHUNK, Chunk, batches};
use crate::zone::{AIM_TUG, POSITION_TUG, Pull};

#[inline(always)]
fn pull<F: Lanes>(batch: Batch<F>, chunk: &Chunk<'_>, targets: &[u32; CHUNK], kind: usize) -> Pull<F> {
    let pulls = chunk.inputs.zones.pulls();
    batch.gather(
        #[inline(always)]
        |row| &pulls[targets[row] as usize][kind..],
    )
}

/// Rows that are not pulled keep every bit.
#[inline(always)]
fn pulled<F: Lanes>(point: Vec3<F>, pull: Pull<F>) -> Vec3<F> {
    select(pull.share.above(0.0), mix(point, pull.point, pull.share), point)
}

#[inline(always)]
pub fn apply<F: Lanes>(lanes: F, chunk: &Chunk<'_>, frame: &mut Frame) {
    let moved = frame.aim_moved as usize % 2;
    for batch in batches(lanes, chunk.rows) {
        let position = pulled(batch.load(&frame.position), pull(batch, chunk, chunk.body_targets, POSITION_TUG));
        batch.store(&mut frame.position, position);

        let aim = pull(batch, chunk, chunk.aim_targets, AIM_TUG);
        let point = pulled(batch.load(&frame.points[AIM]), aim);
        batch.store(&mut frame.points[AIM], point);
        // The aim lags behind what is left of the target's move. The tug is eased already.
        let left = batch.load::<Vec3<F>>(&frame.moved[moved]) * aim.share.one_minus();
        batch.store(&mut frame.moved[AIM], left);
    }
    frame.aim_moved = AIM as u32;
}
