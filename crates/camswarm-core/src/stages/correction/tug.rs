//! Drawing a camera's position and aim towards the points of the zones that its targets are in.

use crate::kernel::chunk::Chunk;
use crate::kernel::frame::Frame;
use crate::kernel::tuning::AIM;
use crate::model::subject::{Pull, Subject};
use crate::simd::columns::{Batch, CHUNK, batches};
use crate::simd::lanes::{Lanes, Quad, SimdLanes, record, select, with_lanes};
use crate::simd::math::{Vec3, mix};

record! {
    struct Pulls<F> { aim: Pull<F>, position: Pull<F> }
}

#[inline(always)]
fn pulls<F: SimdLanes>(
    batch: Batch<F>,
    chunk: &Chunk<'_>,
    by_target: &[[Quad; 2]],
    targets: &[u32; CHUNK],
) -> Pulls<F> {
    if chunk.controls.head_starts.is_empty() {
        return batch.gather(
            #[inline(always)]
            |row| &by_target[targets[row] as usize],
        );
    }
    std::hint::cold_path();
    batch.gather(
        #[inline(always)]
        |row| {
            let own = chunk.controls.head_starts.get(chunk.views[row], targets[row]);
            own.map_or(&by_target[targets[row] as usize], |own| &own.pulls)
        },
    )
}

impl<F: Lanes> Pull<F> {
    /// Points that are not pulled keep every bit.
    #[inline(always)]
    fn draw(self, point: Vec3<F>) -> Vec3<F> {
        select(self.share.above(0.0), mix(point, self.point, self.share), point)
    }
}

/// `by_target` has each target's `Pulls`.
pub fn apply_tugs(chunk: &Chunk<'_>, by_target: &[[Quad; 2]], frame: &mut Frame) {
    with_lanes!(chunk.inputs.level, |lanes| tug(lanes, chunk, by_target, frame));
}

#[inline(always)]
fn tug<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, by_target: &[[Quad; 2]], frame: &mut Frame) {
    for batch in batches(lanes, chunk.rows) {
        let Pulls { mut aim, position } = pulls(batch, chunk, by_target, chunk.body_targets);
        if batch.any_of(frame.turned) {
            let unturned = position.draw(batch.load(&frame.unturned));
            batch.store(&mut frame.unturned, unturned);
        }
        let drawn = position.draw(batch.load(&frame.position));
        batch.store(&mut frame.position, drawn);
        if chunk.traits.two_targets {
            aim = pulls(batch, chunk, by_target, chunk.aim_targets).aim;
        }
        let columns = &mut frame.watched[AIM].subject;
        let Subject { point, moved } = batch.load(columns);
        // The aim lags behind what is left of the target's move. The tug is eased already.
        batch.store(columns, Subject { point: aim.draw(point), moved: moved * aim.share.one_minus() });
        batch.store(&mut frame.tug, aim.draw(point) - point);
        frame.tugged |= batch.rows(aim.share.above(0.0));
    }
}
