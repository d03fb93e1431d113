//! The awake cameras of one page that share a body variant and an aim variant, packed into columns.

mod bits;
mod chunk;
mod columns;
mod headers;
mod marks;
mod spill;

pub use bits::{Bits, bit_range};
pub use chunk::{Chunk, Inputs};
pub use columns::{Batch, CHUNK, Column, Columns, batches, batches_with, grow, grow_by_one};
pub use headers::Header;
pub use marks::{Mark, Marks};

use self::headers::Headers;

use crate::catalog::Layout;
use crate::page::Controls;
use crate::plain::plain_state;
use crate::prefetch::{Ahead, Prefetcher, hint};

plain_state! {
    #[derive(Debug)]
    pub struct Table {
        pub layout: Layout,
        headers: Headers,

        /// The body's fields, then those of the later stages.
        pub state: Columns,
    }
}

impl Table {
    pub fn new(layout: Layout) -> Self {
        Self { layout, headers: Headers::new(layout.two_targets), state: Columns::new(layout.fields()) }
    }

    pub fn rows(&self) -> usize {
        self.state.rows()
    }

    /// Adds a row with no marks, and returns it with its chunk's.
    #[inline(always)]
    pub fn push(&mut self, header: Header) -> (usize, &mut Marks) {
        let row = self.state.push();
        (row, self.headers.append(row, header))
    }

    /// Removes a row by moving the last one into its place.
    #[inline]
    pub fn swap_remove(&mut self, row: usize) {
        self.state.swap_remove(row);
        self.headers.swap_remove(row, self.rows());
    }

    #[inline(always)]
    pub fn header(&self, row: usize) -> Header {
        self.headers.get(row)
    }

    pub fn headers(&self) -> impl Iterator<Item = Header> {
        (0..self.rows()).map(|row| self.header(row))
    }

    #[inline(always)]
    pub fn marks(&self, chunk: usize) -> &Marks {
        self.headers.marks(chunk)
    }

    #[inline(always)]
    pub fn marks_mut(&mut self, chunk: usize) -> &mut Marks {
        self.headers.marks_mut(chunk)
    }

    #[inline(always)]
    pub fn is(&self, row: usize, mark: Mark) -> bool {
        self.marks(row / CHUNK).has(row, mark)
    }

    #[inline(always)]
    pub fn mark(&mut self, row: usize, mark: Mark, on: bool) {
        self.marks_mut(row / CHUNK).set(row, mark, on);
    }

    /// One chunk as the kernels see it.
    #[inline(always)]
    pub fn view_of<'a>(&'a self, index: usize, inputs: Inputs<'a>, controls: &'a Controls) -> Chunk<'a> {
        self.headers.chunk(&self.layout, (index, self.state.rows_in(index)), inputs, controls)
    }

    /// The same, with its state to work on.
    #[inline(always)]
    pub fn chunk<'a>(
        &'a mut self,
        index: usize,
        inputs: Inputs<'a>,
        controls: &'a Controls,
    ) -> (Chunk<'a>, &'a mut [Column]) {
        let chunk = self.headers.chunk(&self.layout, (index, self.state.rows_in(index)), inputs, controls);
        (chunk, self.state.chunk_mut(index))
    }

    /// Lists what handoffs read and write, wherever their rows are.
    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        self.headers.footprint(self.state.chunks(), prefetcher);
        self.state.end_footprint(prefetcher);
    }

    #[inline]
    pub fn prefetch_body(&self, row: usize) {
        self.headers.prefetch_row(row);
        self.state.chunk(row / CHUNK)[..self.layout.body.fields].iter().for_each(|column| hint(&column.0[row % CHUNK]));
    }

    /// Asks for the headers of the first chunks, and returns where the state starts.
    #[inline]
    pub fn prefetch_start(&self) -> Ahead {
        (0..self.state.chunks().min(2)).for_each(|index| self.headers.prefetch(index));
        self.state.ahead(0)
    }

    /// Asks for what the next chunk's headers point at, and for the headers after those.
    #[inline]
    pub fn prefetch_after(&self, index: usize, inputs: Inputs<'_>) {
        if index + 2 < self.state.chunks() {
            self.headers.prefetch(index + 2);
        }
        if index + 1 < self.state.chunks() {
            self.headers.prefetch_named(index + 1, inputs);
        }
    }
}
