//! Leaving the vector path for the few rows that need a loop of their own.

use super::batch::Batch;
use crate::simd::lanes::{Record, SimdLanes, Sink, Source, WIDEST, set_bits};

/// A record's lanes in memory.
struct Spill {
    fields: [[f32; WIDEST]; 8],
}

struct Cursor<F, S> {
    lanes: F,
    spill: S,
    lane: usize,
    field: usize,
}

impl<F: SimdLanes> Source<F> for Cursor<F, &Spill> {
    #[inline(always)]
    fn take(&mut self) -> F {
        self.field += 1;
        self.lanes.load(&self.spill.fields[self.field - 1][self.lane..])
    }
}

impl<F: SimdLanes> Sink<F> for Cursor<(), &mut Spill> {
    #[inline(always)]
    fn put(&mut self, value: F) {
        value.store(&mut self.spill.fields[self.field][self.lane..]);
        self.field += 1;
    }
}

impl Spill {
    #[inline(always)]
    fn new<R: Record<Lanes: SimdLanes>>(record: R) -> Self {
        const { assert!(R::FIELDS <= 8) };
        let mut spill = Self { fields: [[0.0; WIDEST]; 8] };
        spill.set(0, record);
        spill
    }

    #[inline(always)]
    fn get<R: Record<Lanes: SimdLanes>>(&self, lanes: R::Lanes, lane: usize) -> R {
        R::read(&mut Cursor { lanes, spill: self, lane, field: 0 })
    }

    #[inline(always)]
    fn set<R: Record<Lanes: SimdLanes>>(&mut self, lane: usize, record: R) {
        record.write(&mut Cursor { lanes: (), spill: self, lane, field: 0 });
    }
}

impl<F: SimdLanes> Batch<F> {
    /// Replaces the masked lanes of `record`, one row at a time. `One` is the same record over `f32`.
    #[inline(always)]
    pub fn patch<Many: Record<Lanes = F>, One: Record<Lanes = f32>>(
        self,
        mask: F::Mask,
        record: Many,
        mut replace: impl FnMut(usize, One) -> One,
    ) -> Many {
        if !self.any(mask) {
            return record;
        }
        let mut spill = Spill::new(record);
        for row in set_bits(self.rows(mask)) {
            let lane = row % F::WIDTH;
            spill.set(lane, replace(row, spill.get(0.0, lane)));
        }
        spill.get(self.lanes, 0)
    }
}
