//! Yes-or-no columns.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::storage::CHUNK;

/// For each of the `N` values of `Key`, a bit for each row of a chunk. Rows count from the table's first.
#[derive(Clone, Copy, Debug)]
pub struct Bits<Key, const N: usize>([u64; N], PhantomData<Key>);

impl<Key, const N: usize> Default for Bits<Key, N> {
    fn default() -> Self {
        Self([0; N], PhantomData)
    }
}

impl<Key: Into<usize>, const N: usize> Index<Key> for Bits<Key, N> {
    type Output = u64;

    #[inline(always)]
    fn index(&self, key: Key) -> &u64 {
        &self.0[key.into()]
    }
}

impl<Key: Into<usize>, const N: usize> IndexMut<Key> for Bits<Key, N> {
    #[inline(always)]
    fn index_mut(&mut self, key: Key) -> &mut u64 {
        &mut self.0[key.into()]
    }
}

impl<Key: Into<usize> + Copy, const N: usize> Bits<Key, N> {
    #[inline(always)]
    pub fn has(&self, row: usize, key: Key) -> bool {
        self[key] >> (row % CHUNK) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, key: Key, on: bool) {
        self[key] = self[key] & !(1 << (row % CHUNK)) | u64::from(on) << (row % CHUNK);
    }

    #[inline(always)]
    pub fn clear(&mut self, row: usize) {
        self.0.iter_mut().for_each(|bits| *bits &= !(1 << (row % CHUNK)));
    }

    /// Gives a row the bits that another has in its chunk.
    #[inline(always)]
    pub fn copy(&mut self, row: usize, (others, other): (Self, usize)) {
        for (bits, others) in self.0.iter_mut().zip(others.0) {
            *bits = *bits & !(1 << (row % CHUNK)) | (others >> (other % CHUNK) & 1) << (row % CHUNK);
        }
    }
}

/// The bits of `count` rows within one chunk, one or more.
#[inline(always)]
pub fn bit_range(first: usize, count: usize) -> u64 {
    u64::MAX >> (CHUNK - count) << (first % CHUNK)
}

/// A bit for each row of a chunk that passes a test. A plain test of columns becomes vector code.
#[inline(always)]
pub fn rows_where(test: impl Fn(usize) -> bool) -> u64 {
    let mut rows = 0;
    for row in 0..CHUNK {
        rows |= u64::from(test(row)) << row;
    }
    rows
}
