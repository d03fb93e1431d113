//! Fetching the next chunk while this one is computed. Stages are too short for the processor to do it alone.

use super::{Batch, CHUNK, Column};
use crate::lanes::Lanes;
use crate::pose::Output;
use crate::targets::MotionTable;

/// With fewer targets, they stay in the cache by themselves.
const MANY_TARGETS: usize = 8192;

/// What the next chunk will read.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub state: &'a [Column],
    pub views: &'a [u16; CHUNK],
    pub targets: &'a [u32; CHUNK],
    pub motions: MotionTable<'a>,
}

impl Ahead<'_> {
    /// Asks for this batch's share of it.
    #[inline(always)]
    pub fn prefetch<F: Lanes>(&self, batch: Batch<F>, output: &[Output]) {
        const LINE: usize = 16;
        let lanes = batch.lanes;
        let (floats, share) = (self.state.as_ptr().cast::<f32>(), self.state.len() * F::WIDTH);
        let first = floats.wrapping_add(self.state.len() * batch.row(0));
        for line in 0..share.div_ceil(LINE) {
            lanes.prefetch(first.wrapping_add(line * LINE));
        }
        for lane in 0..F::WIDTH {
            lanes.prefetch(output.as_ptr().wrapping_add(usize::from(self.views[batch.row(lane)])));
        }
        if self.motions.0.len() >= MANY_TARGETS {
            for lane in 0..F::WIDTH {
                lanes.prefetch(self.motions.0.as_ptr().wrapping_add(self.targets[batch.row(lane)] as usize));
            }
        }
    }
}
