//! Keeping denormal numbers out of the state.

use crate::base::instruction_set::Level;
use crate::simd::columns::{Column, batches};
use crate::simd::lanes::{SimdLanes, with_lanes};

/// Left alone, a lag decays into denormal numbers and stays there, at twice the cost. It takes many ticks to get
/// from 1e-9 to there, so lags are flushed to zero once in this many and not in every kernel.
pub const FLUSH_EVERY: u32 = 64;

pub fn flush(level: Level, state: &mut [Column], rows: usize) {
    with_lanes!(level, |lanes| flush_columns(lanes, state, rows));
}

#[inline(always)]
fn flush_columns<F: SimdLanes>(lanes: F, state: &mut [Column], rows: usize) {
    for column in state.as_chunks_mut::<1>().0 {
        for batch in batches(lanes, rows) {
            let value: F = batch.load(column);
            batch.store_where(value.abs().below(1e-9), column, lanes.zero());
        }
    }
}
