//! Where cameras would settle, without waking them.

use super::batch_context::BatchContext;
use super::body::{body_params, in_world};
use crate::base::limits::MAX_STATE_FLOATS;
use crate::kernel::body::BodyKernel;
use crate::kernel::chunk::Chunk;
use crate::simd::columns::{Batch, CHUNK, Column, batches};
use crate::simd::lanes::{SimdLanes, broadcast, select, set_bits};

/// A chunk of cameras that have no rows.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Previews {
    /// The rows that were left at something other than zeros.
    pub keeping: u64,
    /// What those were left at.
    pub kept: [[f32; 2]; CHUNK],
    /// Room for the states that those resume with.
    resumed: [Column; MAX_STATE_FLOATS],
    pub target: [Column; 3],
    /// The body's target point.
    pub point: [Column; 3],
    /// The answer.
    pub at_rest: [Column; 3],
}

impl Previews {
    #[inline(always)]
    pub fn context<'a, F: SimdLanes>(&self, batch: Batch<F>, chunk: &'a Chunk<'a>) -> BatchContext<'a, F> {
        BatchContext::at_rest(batch, chunk, batch.load(&self.point), batch.load(&self.target))
    }
}

#[inline(always)]
pub(super) fn preview<K: BodyKernel, F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, previews: &mut Previews) {
    let fresh: K::State<F> = broadcast(lanes, K::resume([0.0; 2]));
    for row in set_bits(previews.keeping) {
        Batch::single(row).store(&mut previews.resumed[..], K::resume(previews.kept[row]));
    }
    for batch in batches(lanes, chunk.rows) {
        let cx = previews.context(batch, chunk);
        let mut state = select(batch.mask(previews.keeping), batch.load(&previews.resumed[..]), fresh);
        let params = body_params(&cx);
        K::snap(&mut state, params, &cx);
        batch.store(&mut previews.at_rest, in_world(K::place(K::settled(state), params, &cx).position, &cx));
    }
}
