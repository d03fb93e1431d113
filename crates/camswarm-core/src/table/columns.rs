//! Struct-of-arrays storage, and the batches in which kernels walk it.

use std::sync::atomic::{Ordering, compiler_fence};

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, Mask, Quad, Record, Sink, Source, select};
use crate::plain::plain_state;
use crate::prefetch::{Ahead, Prefetcher};

/// Rows in a chunk. All stages run over one chunk before the next, so that they meet in the first-level cache.
pub const CHUNK: usize = 64;

/// One field of a chunk's rows.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Column(pub [f32; CHUNK]);

plain_state! {
    /// A table of floats, stored as a column for each field of each chunk.
    #[derive(Debug, Default)]
    pub struct Columns {
        fields: usize,
        rows: usize,
        columns: Vec<Column>,
/// Whether the last chunk is still all zeros past its rows.
spare_is_zero: bool,
}
}

impl Columns {
    pub fn new(fields: usize) -> Self {
        Self { fields, ..Self::default() }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn chunks(&self) -> usize {
        self.rows.div_ceil(CHUNK)
    }

    pub fn rows_in(&self, chunk: usize) -> usize {
        (self.rows - chunk * CHUNK).min(CHUNK)
    }

    #[inline]
    pub fn chunk(&self, chunk: usize) -> &[Column] {
        &self.columns[chunk * self.fields..][..self.fields]
    }

    #[inline]
    pub fn chunk_mut(&mut self, chunk: usize) -> &mut [Column] {
        self.spare_is_zero = false;
        &mut self.columns[chunk * self.fields..][..self.fields]
    }

    /// Lists the last chunk, where rows are added and taken.
    pub fn end_footprint(&self, prefetcher: &mut Prefetcher) {
        prefetcher.add(&self.columns[self.columns.len().saturating_sub(self.fields)..]);
    }

    /// Where a chunk starts.
    #[inline]
    pub fn ahead(&self, chunk: usize) -> Ahead {
        Ahead::at(self.columns.as_ptr().wrapping_add(chunk * self.fields))
    }

    /// Adds a row of zeros.
    #[inline(always)]
    pub fn push(&mut self) -> usize {
        if self.rows.is_multiple_of(CHUNK) || !self.spare_is_zero {
            self.zero_next_row();
        } else if self.rows.is_multiple_of(8) {
            // Rows are coming in numbers, so the next chunk will be wanted.
            self.ahead(self.chunks()).fetch(self.rows % CHUNK, 4 * self.fields);
        }
        self.rows += 1;
        self.rows - 1
    }

    fn zero_next_row(&mut self) {
        let row = self.rows;
        if row.is_multiple_of(CHUNK) {
            grow(&mut self.columns, self.fields, Column::zeroed());
            self.spare_is_zero = true;
        } else {
            self.zero(row);
        }
    }

    #[inline]
    pub fn zero(&mut self, row: usize) {
        self.chunk_mut(row / CHUNK).iter_mut().for_each(|column| column.0[row % CHUNK] = 0.0);
    }

    /// Removes a row by moving the last one into its place.
    #[inline]
    pub fn swap_remove(&mut self, row: usize) {
        (self.rows, self.spare_is_zero) = (self.rows - 1, false);
        self.copy(row, self.rows);
        self.columns.truncate(self.chunks() * self.fields);
    }

    /// Overwrites a row with one that is no earlier.
    #[inline]
    pub fn copy(&mut self, row: usize, later: usize) {
        let (from, to) = (later / CHUNK * self.fields, row / CHUNK * self.fields);
        let (before, rest) = self.columns.split_at_mut(from);
        let source = &mut rest[..self.fields];
        if let Some(chunk) = before.get_mut(to..).filter(|_| to < from) {
            chunk.iter_mut().zip(source).for_each(|(to, from)| to.0[row % CHUNK] = from.0[later % CHUNK]);
        } else if row != later {
            source.iter_mut().for_each(|column| column.0[row % CHUNK] = column.0[later % CHUNK]);
        }
    }

    /// Reads the record that starts at `field` of a row.
    #[inline]
    pub fn get<R: Record<Lanes = f32>>(&self, row: usize, field: usize) -> R {
        Batch::single(row).load(&self.chunk(row / CHUNK)[field..])
    }

    #[inline]
    pub fn set<R: Record<Lanes = f32>>(&mut self, row: usize, field: usize, record: R) {
        Batch::single(row).store(&mut self.columns[row / CHUNK * self.fields + field..], record);
    }
}

/// Grows by a quarter: there are many tables, and doubling would waste too much.
#[inline(always)]
fn reserve<T>(values: &mut Vec<T>, more: usize) {
    if values.capacity() - values.len() < more {
        values.reserve_exact(more.max(values.len() / 4));
    }
}

/// Appends copies of `value`.
#[inline(always)]
pub fn grow<T: Clone>(values: &mut Vec<T>, more: usize, value: T) {
    reserve(values, more);
    values.extend(std::iter::repeat_n(value, more));
}

#[inline(always)]
pub fn grow_by_one<T>(values: &mut Vec<T>, value: T) {
    reserve(values, 1);
    values.push(value);
}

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
pub fn batches<F: Lanes>(lanes: F, rows: usize) -> Batches<F> {
    Batches { lanes, first: 0, left: if rows >= CHUNK { u64::MAX } else { (1 << rows) - 1 } }
}

/// Those of them from the first that has any of the `wanted` rows to the last.
#[inline(always)]
pub fn batches_with<F: Lanes>(lanes: F, rows: usize, wanted: u64) -> Batches<F> {
    let skipped = wanted.trailing_zeros() as usize & (CHUNK - F::WIDTH);
    let all = batches(lanes, (CHUNK - wanted.leading_zeros() as usize).next_multiple_of(F::WIDTH).min(rows));
    Batches { first: skipped, left: all.left >> skipped, ..all }
}

pub struct Batches<F> {
    lanes: F,
    first: usize,
    left: u64,
}

impl<F: Lanes> Iterator for Batches<F> {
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

impl<F: Lanes> Batch<F> {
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

    /// Asks for this batch's share of what is `ahead`.
    #[inline(always)]
    pub fn fetch(self, ahead: Ahead, bytes_a_row: usize) {
        ahead.fetch(self.first, bytes_a_row);
    }

    #[inline(always)]
    pub fn load<R: Record<Lanes = F>>(self, columns: &[Column]) -> R {
        R::read(&mut Cursor { batch: self, columns: &columns[..R::FIELDS], field: 0 })
    }

    #[inline(always)]
    pub fn store<R: Record<Lanes = F>>(self, columns: &mut [Column], record: R) {
        record.write(&mut Cursor { batch: self, columns: &mut columns[..R::FIELDS], field: 0 });
    }

    /// Stores a record in the masked lanes only.
    #[inline(always)]
    pub fn store_where<R: Record<Lanes = F>>(self, mask: F::Mask, columns: &mut [Column], record: R) {
        let merged = select(mask, record, self.load(columns));
        // This keeps the compiler from using a masked store, which takes dozens of cycles on AMD's processors.
        compiler_fence(Ordering::SeqCst);
        self.store(columns, merged);
    }

    /// Loads a record for each row, whole, and transposes them.
    #[inline(always)]
    pub fn gather<'a, R: Record<Lanes = F>>(self, quads_of_row: impl Fn(usize) -> &'a [Quad]) -> R {
        let mut records: [&[Quad]; 8] = [&[]; 8];
        for (lane, record) in records[..F::WIDTH].iter_mut().enumerate() {
            *record = &quads_of_row(self.row(lane))[..R::FIELDS.div_ceil(4)];
        }
        R::read(&mut Gather { records, quad: [self.lanes; 4], field: 0 })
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

impl<F: Lanes> Source<F> for Cursor<F, &[Column]> {
    #[inline(always)]
    fn take(&mut self) -> F {
        self.field += 1;
        self.batch.lanes.load(&self.columns[self.field - 1].0[self.batch.first..])
    }
}

impl<F: Lanes> Sink<F> for Cursor<F, &mut [Column]> {
    #[inline(always)]
    fn put(&mut self, value: F) {
        value.store(&mut self.columns[self.field].0[self.batch.first..]);
        self.field += 1;
    }
}

struct Gather<'a, F> {
    records: [&'a [Quad]; 8],
    quad: [F; 4],
    field: usize,
}

impl<F: Lanes> Source<F> for Gather<'_, F> {
    #[inline(always)]
    fn take(&mut self) -> F {
        let (quad, part) = (self.field / 4, self.field % 4);
        if part == 0 {
            let records = &self.records;
            self.quad = self.quad[0].gather(
                #[inline(always)]
                |lane| records[lane][quad],
            );
        }
        self.field += 1;
        self.quad[part]
    }
}
