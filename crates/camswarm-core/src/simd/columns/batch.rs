//! Walking the rows of a chunk, as many at a time as a vector holds.

use std::sync::atomic::{Ordering, compiler_fence};

use super::storage::{CHUNK, Column};
use super::typed::ColumnSet;
use crate::simd::lanes::Mask;
use crate::simd::lanes::{Quad, Record, SimdLanes, Sink, Source, WIDEST, apart_in_debug, each_lane, select};
use crate::simd::prefetch::Ahead;

/// The rows of a chunk that one vector holds.
///
/// The last batch may reach past the table's end. Those lanes compute leftovers that nothing reads.
#[derive(Clone, Copy)]
pub struct Batch<F> {
    pub lanes: F,
    first: usize,
    /// A bit for each lane that is a row.
    valid: u64,
}

/// The batches that cover a chunk's first `rows`.
#[inline(always)]
pub fn batches<F: SimdLanes>(lanes: F, rows: usize) -> impl Batches<F> {
    Walk { lanes, first: 0, left: first_rows(rows) }
}

#[inline(always)]
fn first_rows(rows: usize) -> u64 {
    if rows >= CHUNK { u64::MAX } else { (1 << rows) - 1 }
}

/// The batches from the first that has any of the `wanted` rows to the last that does.
#[inline(always)]
pub fn batches_with<F: SimdLanes>(lanes: F, rows: usize, wanted: u64) -> impl Batches<F> {
    let skipped = wanted.trailing_zeros() as usize & (CHUNK - F::WIDTH);
    let all = first_rows((CHUNK - wanted.leading_zeros() as usize).next_multiple_of(F::WIDTH).min(rows));
    Walk { lanes, first: skipped, left: all >> skipped }
}

struct Walk<F> {
    lanes: F,
    first: usize,
    /// A bit for each row that is still to come.
    left: u64,
}

/// The batches of a chunk, in order.
pub trait Batches<F: SimdLanes>: Iterator<Item = Batch<F>> + Sized {
    /// With each batch, asks for its share of the memory that is `ahead`, at this many bytes for each row.
    #[inline(always)]
    fn prefetching(self, ahead: Ahead, bytes_a_row: usize) -> impl Batches<F> {
        Prefetching { batches: self, ahead, bytes_a_row }
    }
}

impl<F: SimdLanes, I: Iterator<Item = Batch<F>>> Batches<F> for I {}

struct Prefetching<I> {
    batches: I,
    ahead: Ahead,
    bytes_a_row: usize,
}

impl<F: SimdLanes, I: Iterator<Item = Batch<F>>> Iterator for Prefetching<I> {
    type Item = Batch<F>;

    #[inline(always)]
    fn next(&mut self) -> Option<Batch<F>> {
        let batch = self.batches.next()?;
        self.ahead.fetch(batch.first, F::WIDTH, self.bytes_a_row);
        Some(batch)
    }
}

impl<F: SimdLanes> Iterator for Walk<F> {
    type Item = Batch<F>;

    #[inline(always)]
    fn next(&mut self) -> Option<Batch<F>> {
        if self.left == 0 {
            return None;
        }
        // The mask changes nothing, but lets the compiler drop the columns' bounds checks.
        let first = self.first & (CHUNK - F::WIDTH);
        let batch = Batch { lanes: self.lanes, first, valid: self.left & ((1 << F::WIDTH) - 1) };
        self.first += F::WIDTH;
        self.left >>= F::WIDTH;
        Some(batch)
    }
}

impl Batch<f32> {
    #[inline(always)]
    pub fn single(row: usize) -> Self {
        Self { lanes: 0.0, first: row % CHUNK, valid: 1 }
    }
}

impl<F: SimdLanes> Batch<F> {
    /// A chunk's first batch, for numbers that all of its rows share.
    #[inline(always)]
    pub fn leading(lanes: F) -> Self {
        Self { lanes, first: 0, valid: 1 }
    }

    /// The row of the chunk that a lane holds.
    #[inline(always)]
    pub fn row(self, lane: usize) -> usize {
        (self.first + lane) % CHUNK
    }

    /// This batch, or with `shared` the chunk's first, which then stands for all.
    #[inline(always)]
    pub fn or_first(self, shared: bool) -> Self {
        Self { first: self.first & usize::from(shared).wrapping_sub(1), ..self }
    }

    #[inline(always)]
    pub fn load<R: Record<Lanes = F>>(self, columns: &(impl ColumnSet + ?Sized)) -> R {
        apart_in_debug!(self.lanes, R::read(&mut Cursor { batch: self, columns: columns.holding::<R>(), field: 0 }))
    }

    #[inline(always)]
    pub fn store<R: Record<Lanes = F>>(self, columns: &mut (impl ColumnSet + ?Sized), record: R) {
        apart_in_debug!(self.lanes, {
            record.write(&mut Cursor { batch: self, columns: columns.holding_mut::<R>(), field: 0 });
        })
    }

    /// Stores as many of a record's fields as there are columns.
    #[inline(always)]
    pub fn store_first<R: Record<Lanes = F>>(self, columns: &mut [Column], record: R) {
        record.write(&mut UntilFull(Cursor { batch: self, columns, field: 0 }));
    }

    /// Stores a record in the masked lanes only.
    #[inline(always)]
    pub fn store_where<R: Record<Lanes = F>>(self, mask: F::Mask, columns: &mut (impl ColumnSet + ?Sized), record: R) {
        let merged = select(mask, record, self.load(columns));
        // This keeps the compiler from using a masked store, which takes dozens of cycles on AMD's processors.
        compiler_fence(Ordering::SeqCst);
        self.store(columns, merged);
    }

    /// Loads a record for each row, whole, and transposes them.
    #[inline(always)]
    pub fn gather<'a, R: Record<Lanes = F>>(self, quads_of_row: impl Fn(usize) -> &'a [Quad]) -> R {
        apart_in_debug!(self.lanes, {
            let mut quads = [[self.lanes; 4]; 2];
            if const { R::FIELDS <= 4 } {
                quads[0] = self.lanes.gather(
                    #[inline(always)]
                    |lane| quads_of_row(self.row(lane))[0],
                );
            } else if const { R::FIELDS <= 8 } {
                [quads[0], quads[1]] = self.gather_two(
                    #[inline(always)]
                    |lane| quads_of_row(self.row(lane)),
                );
            } else {
                let mut records: [&[Quad]; WIDEST] = [&[]; WIDEST];
                each_lane::<F>(
                    #[inline(always)]
                    |lane| records[lane] = &quads_of_row(self.row(lane))[..R::FIELDS.div_ceil(4)],
                );
                return R::read(&mut Gather {
                    batch: self,
                    records,
                    quads: [quads[0]; 2],
                    field: 0,
                    fields: R::FIELDS,
                });
            }
            R::read(&mut Loaded(quads.as_flattened()))
        })
    }

    #[inline(always)]
    fn gather_two<'a>(self, quads_of_lane: impl Fn(usize) -> &'a [Quad]) -> [[F; 4]; 2] {
        self.lanes.gather_two(
            #[inline(always)]
            |lane| *quads_of_lane(lane).first_chunk().expect("the record has two more quads"),
        )
    }

    /// This batch's part of a bit for each row of the chunk.
    #[inline(always)]
    pub fn mask(self, rows: u64) -> F::Mask {
        self.lanes.mask(rows >> self.first)
    }

    /// The inverse of [`Batch::mask`].
    #[inline(always)]
    pub fn rows(self, mask: F::Mask) -> u64 {
        (mask.bits() & self.valid) << self.first
    }

    /// A bit for each of this batch's rows.
    #[inline(always)]
    pub fn all_rows(self) -> u64 {
        self.valid << self.first
    }

    #[inline(always)]
    pub fn any(self, mask: F::Mask) -> bool {
        mask.bits() & self.valid != 0
    }

    /// Whether a formula's guards must all take their general branch. Steps without `shortcuts` run on one lane, so
    /// vectors never pay for the test.
    #[inline(always)]
    pub fn holds_every_guard(shortcuts: bool) -> bool {
        F::WIDTH == 1 && !shortcuts
    }

    #[inline(always)]
    pub fn any_of(self, rows: u64) -> bool {
        rows & self.all_rows() != 0
    }
}

struct Cursor<F, C> {
    batch: Batch<F>,
    columns: C,
    field: usize,
}

impl<F: SimdLanes> Source<F> for Cursor<F, &[Column]> {
    #[inline(always)]
    fn take(&mut self) -> F {
        self.field += 1;
        self.batch.lanes.load(&self.columns[self.field - 1].0[self.batch.first..])
    }
}

impl<F: SimdLanes> Sink<F> for Cursor<F, &mut [Column]> {
    #[inline(always)]
    fn put(&mut self, value: F) {
        value.store(&mut self.columns[self.field].0[self.batch.first..]);
        self.field += 1;
    }
}

struct UntilFull<'a, F>(Cursor<F, &'a mut [Column]>);

impl<F: SimdLanes> Sink<F> for UntilFull<'_, F> {
    #[inline(always)]
    fn put(&mut self, value: F) {
        if self.0.field < self.0.columns.len() {
            self.0.put(value);
        }
    }
}

struct Loaded<'a, F>(&'a [F]);

impl<F: SimdLanes> Source<F> for Loaded<'_, F> {
    #[inline(always)]
    fn take(&mut self) -> F {
        let value = self.0[0];
        self.0 = &self.0[1..];
        value
    }
}

/// Loads a long record two quads at a time.
struct Gather<'a, F> {
    batch: Batch<F>,
    records: [&'a [Quad]; WIDEST],
    quads: [[F; 4]; 2],
    field: usize,
    fields: usize,
}

impl<F: SimdLanes> Source<F> for Gather<'_, F> {
    #[inline(always)]
    fn take(&mut self) -> F {
        let (quad, part, records) = (self.field / 4, self.field % 8, &self.records);
        if part == 0 && self.field + 4 < self.fields {
            self.quads = self.batch.gather_two(
                #[inline(always)]
                |lane| &records[lane][quad..],
            );
        } else if part == 0 {
            self.quads[0] = self.batch.lanes.gather(
                #[inline(always)]
                |lane| records[lane][quad],
            );
        }
        self.field += 1;
        self.quads.as_flattened()[part]
    }
}
