//! Fetching the next chunk while this one is computed. Stages are too short for the processor to do it alone.

use super::{Batch, CHUNK, Column, Marks};
use crate::lanes::Lanes;
use crate::pose::Output;
use crate::targets::MotionTable;

/// With fewer targets, they stay in the cache by themselves.
const MANY_TARGETS: usize = 8192;

/// Bytes in a cache line.
const LINE: usize = 64;

/// What the next chunk will read.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub state: &'a [Column],
    pub views: &'a [u16; CHUNK],
    pub targets: &'a [u32; CHUNK],
    pub motions: MotionTable<'a>,
    pub marks: &'a Marks,
}

impl Ahead<'_> {
    /// The headers of the chunk after next, since the other prefetches read them.
    #[inline(always)]
    pub fn prefetch_headers<F: Lanes>(&self, lanes: F) {
        #[inline(always)]
        fn following<T>(lanes: impl Lanes, value: &T) {
            let next = std::ptr::from_ref(value).wrapping_add(1).cast::<[u8; LINE]>();
            for line in 0..size_of::<T>().div_ceil(LINE) {
                lanes.prefetch(next.wrapping_add(line));
            }
        }
        following(lanes, self.views);
        following(lanes, self.targets);
        following(lanes, self.marks);
    }

    /// This batch's share of the state.
    #[inline(always)]
    pub fn prefetch_state<F: Lanes>(&self, batch: Batch<F>) {
        let first =
            self.state.as_ptr().cast::<f32>().wrapping_add(self.state.len() * batch.row(0)).cast::<[u8; LINE]>();
        let (mut line, end) = (first, first.wrapping_byte_add(self.state.len() * F::WIDTH * size_of::<f32>()));
        while line < end {
            batch.lanes.prefetch(line);
            line = line.wrapping_add(1);
        }
    }

    /// The poses and targets of this batch's counterpart.
    #[inline(always)]
    pub fn prefetch_scattered<F: Lanes>(&self, batch: Batch<F>, output: &[Output]) {
        let lanes = batch.lanes;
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
