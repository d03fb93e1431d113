//! A table for each body: the awake cameras of one page that share a [`Layout`], packed into columns.

mod headers;
mod tables;

use std::sync::Arc;

pub use headers::Header;
pub use tables::{RowId, Tables};

use self::headers::{ChunkPlace, Headers};
use crate::base::reuse::reusing_clone;
use crate::kernel::chunk::{Chunk, Inputs, Traits};
use crate::kernel::layout::Layout;
use crate::kernel::marks::{Mark, Marks};
use crate::model::input::Controls;
use crate::simd::columns::{CHUNK, Column, Columns, bit_range};
use crate::simd::prefetch::{Ahead, Prefetcher, hint};

reusing_clone! {
    #[derive(Debug)]
    pub struct Table {
        pub layout: Arc<Layout>,
        /// Its place among the page's tables, and its layout's in the catalog.
        index: u16,
        headers: Headers,
        /// The body's fields, then those of the later stages.
        pub state: Columns,
    }
}

impl Table {
    pub fn new(index: u16, layout: Arc<Layout>) -> Self {
        let Traits { two_targets, fields, .. } = layout.traits;
        Self { layout, index, headers: Headers::new(two_targets), state: Columns::new(fields) }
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

    /// Adds the row of a camera that wakes in this tick. It is marked as a blend's destination, which a cut takes back.
    #[inline(always)]
    pub fn wake(&mut self, header: Header, adopting: bool) -> usize {
        let (row, marks) = self.push(header);
        marks.set(row, Mark::Activated, true);
        marks.set(row, Mark::Destination, true);
        marks.set(row, Mark::Adopting, adopting);
        row
    }

    /// [`wake`](Self::wake)s one definition in many views. `place` is told each view's row, and gives its target.
    #[inline(always)]
    pub fn wake_each(
        &mut self,
        mut views: &[u16],
        definition: u32,
        adopting: bool,
        mut place: impl FnMut(u16, usize) -> u32,
    ) {
        while !views.is_empty() {
            let (first, some);
            (first, (some, views)) = (self.rows(), views.split_at(views.len().min(CHUNK - self.rows() % CHUNK)));
            self.state.push_some(some.len());
            let (marks, rows) =
                (self.headers.append_some(first, some, definition, &mut place), bit_range(first, some.len()));
            marks[Mark::Activated] |= rows;
            marks[Mark::Destination] |= rows;
            marks[Mark::Adopting] |= if adopting { rows } else { 0 };
        }
    }

    /// Calls `change` with the marks of each chunk that these rows are in, and a bit for each. Neighbours share a call.
    #[inline(always)]
    pub fn change_marks(&mut self, rows: impl Iterator<Item = usize>, change: impl Fn(&mut Marks, u64)) {
        let (mut chunk, mut bits) = (0, 0);
        for row in rows {
            if row / CHUNK != chunk && bits != 0 {
                change(self.marks_mut(chunk), std::mem::take(&mut bits));
            }
            (chunk, bits) = (row / CHUNK, bits | 1 << (row % CHUNK));
        }
        if bits != 0 {
            change(self.marks_mut(chunk), bits);
        }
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

    /// The view and the definition of each row of a chunk.
    #[inline(always)]
    pub fn owners(&self, chunk: usize) -> (&[u16; CHUNK], &[u32; CHUNK]) {
        self.headers.owners(chunk)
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

    #[inline(always)]
    fn place_of(&self, index: usize) -> ChunkPlace {
        ChunkPlace { table: self.index, traits: self.layout.traits, index, rows: self.state.rows_in(index) }
    }

    /// One chunk, as passes see it.
    #[inline(always)]
    pub fn chunk<'a>(&'a self, index: usize, inputs: &'a Inputs<'a>, controls: &'a Controls) -> Chunk<'a> {
        self.headers.chunk(self.place_of(index), inputs, controls)
    }

    /// One chunk, with the kernels that run on it and its state for them to change.
    #[inline(always)]
    pub fn open<'a>(&'a mut self, index: usize, inputs: &'a Inputs<'a>, controls: &'a Controls) -> OpenChunk<'a> {
        let chunk = self.headers.chunk(self.place_of(index), inputs, controls);
        OpenChunk { chunk, layout: &self.layout, state: self.state.chunk_mut(index) }
    }

    /// Lists what handoffs read and write, wherever their rows are.
    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        self.headers.footprint(self.state.chunks(), prefetcher);
        self.state.end_footprint(prefetcher);
    }

    #[inline]
    pub fn prefetch_body(&self, row: usize) {
        self.headers.prefetch_row(row);
        self.state.chunk(row / CHUNK)[..self.layout.body.identity.fields]
            .iter()
            .for_each(|column| hint(&column.0[row % CHUNK]));
    }

    /// Asks for the headers that come after a chunk and for what they point at. Returns where the next chunk's state
    /// is, which after this table's last chunk is in one of the `later` tables.
    #[inline]
    pub fn prefetch_next(&self, index: usize, later: &[Self], inputs: &Inputs<'_>) -> Ahead {
        if index + 2 < self.state.chunks() {
            self.headers.prefetch(index + 2);
        }
        if index + 1 < self.state.chunks() {
            self.headers.prefetch_named(index + 1, inputs);
            return self.state.ahead(index + 1);
        }
        let Some(next) = later.iter().find(|table| table.rows() > 0) else { return self.state.ahead(index) };
        (0..next.state.chunks().min(2)).for_each(|index| next.headers.prefetch(index));
        next.state.ahead(0)
    }
}

pub struct OpenChunk<'a> {
    pub chunk: Chunk<'a>,
    pub layout: &'a Layout,
    pub state: &'a mut [Column],
}
