//! A table of floats, stored by columns.

use bytemuck::{Pod, Zeroable};

use super::batch::Batch;
use super::refillable::Refillable;
use crate::base::reuse::reusing_clone;
use crate::simd::lanes::{Record, set_bits};
use crate::simd::prefetch::{Ahead, Prefetcher};

/// Rows in a chunk. All stages run over one chunk before the next, so that they meet in the first-level cache.
pub const CHUNK: usize = 64;

/// One field of a chunk's rows.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Column(pub [f32; CHUNK]);

reusing_clone! {
    /// A table of floats, stored as a column for each field of each chunk.
    #[derive(Debug, Default)]
    pub struct Columns {
        fields: usize,
        rows: usize,
        columns: Refillable<Column>,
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
            self.ahead(self.chunks()).fetch(self.rows % CHUNK, 8, 4 * self.fields);
        }
        self.rows += 1;
        self.rows - 1
    }

    /// Adds rows of zeros within one chunk.
    #[inline(always)]
    pub fn push_some(&mut self, count: usize) {
        if self.rows.is_multiple_of(CHUNK) {
            self.zero_next_row();
        } else if !self.spare_is_zero {
            (self.rows..self.rows + count).for_each(|row| self.zero(row));
        }
        self.rows += count;
        if count > 8 {
            self.ahead(self.chunks()).fetch(0, count, 4 * self.fields);
        }
    }

    /// Adds rows within one chunk, which hold anything until they are written.
    #[inline(always)]
    pub fn push_unset(&mut self, count: usize) {
        if self.rows.is_multiple_of(CHUNK) {
            self.columns.extend_unset(self.fields);
        }
        (self.rows, self.spare_is_zero) = (self.rows + count, false);
    }

    fn zero_next_row(&mut self) {
        let row = self.rows;
        if row.is_multiple_of(CHUNK) {
            self.columns.extend_unset(self.fields).fill(Column::zeroed());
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

    /// Overwrites `row` with the row `later`, which must not come before it.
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

    pub fn trim(&mut self) {
        self.columns.trim();
    }

    /// Reads the record that starts at `field` of a row.
    #[inline(always)]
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

/// Gives back the room of a list that uses far less than it has. One whose length only wavers is left alone.
pub fn trim<T>(values: &mut Vec<T>) {
    const SPARE_BYTES: usize = 32 * 1024;
    let spare = SPARE_BYTES / size_of::<T>();
    if values.capacity() > values.len() + values.len() / 2 + spare {
        values.shrink_to(values.len() + values.len() / 8 + spare / 4);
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

/// Copies these rows of a chunk, in as many columns as `to` has.
#[inline(always)]
pub fn copy_rows(from: &[Column], to: &mut [Column], rows: u64) {
    for row in set_bits(rows) {
        to.iter_mut().zip(from).for_each(|(to, from)| to.0[row % CHUNK] = from.0[row % CHUNK]);
    }
}
