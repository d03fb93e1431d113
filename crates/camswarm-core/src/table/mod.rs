//! The awake cameras of one page that share a body variant and an aim variant, packed into columns.

mod chunk;
mod columns;
mod headers;
mod spill;

use std::ops::{Index, IndexMut};

pub use chunk::{Chunk, Inputs};
pub use columns::{Batch, CHUNK, Column, Columns, batches, grow};
pub use headers::Header;
pub use spill::Spill;

use self::headers::Headers;
use crate::blend::{DESTINATION, SOURCE};
use crate::catalog::Layout;
use crate::page::Controls;
use crate::plain::plain_state;
use crate::prefetch::{Prefetcher, hint};

/// A yes or no about a row.
#[derive(Clone, Copy)]
pub enum Mark {
    /// Woken in this tick, so it has no ideal position yet.
    Activated,
    /// Has a snapshot to consume.
    Adopting,
    /// Started from its snapshot in this tick.
    ConsumedAdoption,
    /// Holds the values that it was left at.
    Resuming,
    /// A blend leads away from it.
    Source,
    /// A blend leads to it.
    Destination,
    /// Its aim is catching up after passing the vertical.
    Turning,
}

/// For each [`Mark`], a bit for each row of a chunk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks([u64; 7]);

impl Index<Mark> for Marks {
    type Output = u64;

    #[inline(always)]
    fn index(&self, mark: Mark) -> &u64 {
        &self.0[mark as usize]
    }
}

impl IndexMut<Mark> for Marks {
    #[inline(always)]
    fn index_mut(&mut self, mark: Mark) -> &mut u64 {
        &mut self.0[mark as usize]
    }
}

impl Marks {
    /// The gate: an activated camera lands on its authored pose, unless that would discard what it adopted.
    #[inline(always)]
    pub fn snapping(&self) -> u64 {
        self[Mark::Activated] & !self[Mark::ConsumedAdoption]
    }

    #[inline(always)]
    pub fn blending(&self) -> u64 {
        self[Mark::Source] | self[Mark::Destination]
    }

    /// Which end of a blend a row is, if any.
    #[inline(always)]
    pub fn end(&self, row: usize) -> Option<usize> {
        (self.blending() >> row & 1 == 1).then_some(if self[Mark::Source] >> row & 1 == 1 {
            SOURCE
        } else {
            DESTINATION
        })
    }

    pub fn end_tick(&mut self) {
        for mark in [Mark::Activated, Mark::Adopting, Mark::ConsumedAdoption, Mark::Resuming] {
            self[mark] = 0;
        }
    }
}

plain_state! {
    #[derive(Debug)]
    pub struct Table {
        pub layout: Layout,
        headers: Headers,
        pub marks: Vec<Marks>,
        /// The body's fields, then those of the later stages.
        pub state: Columns,
    }
}

impl Table {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            headers: Headers::new(layout.two_targets),
            marks: Vec::new(),
            state: Columns::new(layout.fields()),
        }
    }

    pub fn rows(&self) -> usize {
        self.state.rows()
    }

    #[inline]
    pub fn push(&mut self, header: Header) -> usize {
        let row = self.state.push();
        if row / CHUNK == self.marks.len() {
            grow(&mut self.marks, 1, Marks::default());
        }
        self.headers.append(row, header);
        row
    }

    /// Removes a row by moving the last one into its place.
    #[inline]
    pub fn swap_remove(&mut self, row: usize) {
        self.state.swap_remove(row);
        let last = self.rows();
        self.headers.set(row, self.header(last));
        let moved = self.marks[last / CHUNK];
        for (bits, moved) in self.marks[row / CHUNK].0.iter_mut().zip(moved.0) {
            *bits = *bits & !(1 << (row % CHUNK)) | (moved >> (last % CHUNK) & 1) << (row % CHUNK);
        }
        self.marks[last / CHUNK].0.iter_mut().for_each(|bits| *bits &= !(1 << (last % CHUNK)));
    }

    #[inline]
    pub fn header(&self, row: usize) -> Header {
        self.headers.get(row)
    }

    pub fn headers(&self) -> impl Iterator<Item = Header> {
        (0..self.rows()).map(|row| self.header(row))
    }

    #[inline]
    pub fn is(&self, row: usize, mark: Mark) -> bool {
        self.marks[row / CHUNK][mark] >> (row % CHUNK) & 1 == 1
    }

    #[inline]
    pub fn mark(&mut self, row: usize, mark: Mark, on: bool) {
        let bits = &mut self.marks[row / CHUNK][mark];
        *bits = *bits & !(1 << (row % CHUNK)) | u64::from(on) << (row % CHUNK);
    }

    /// One chunk as the kernels see it.
    #[inline]
    pub fn view_of<'a>(&'a self, index: usize, inputs: Inputs<'a>, controls: &'a Controls) -> Chunk<'a> {
        self.headers.chunk(&self.layout, (index, self.state.rows_in(index)), &self.marks[index], inputs, controls)
    }

    /// The same, with its state to work on.
    #[inline]
    pub fn chunk<'a>(
        &'a mut self,
        index: usize,
        inputs: Inputs<'a>,
        controls: &'a Controls,
    ) -> (Chunk<'a>, &'a mut [Column]) {
        let chunk =
            self.headers.chunk(&self.layout, (index, self.state.rows_in(index)), &self.marks[index], inputs, controls);
        (chunk, self.state.chunk_mut(index))
    }

    /// Asks for what comes before the first chunk's own prefetch.
    pub fn prefetch_start(&self, prefetcher: &mut Prefetcher) {
        if self.rows() > 0 {
            (0..2).for_each(|index| self.headers.prefetch(index));
            prefetcher.add(&self.marks);
            prefetcher.add(self.state.chunk(0));
        }
    }

    #[inline]
    pub fn prefetch_row(&self, row: usize) {
        self.headers.prefetch(row / CHUNK);
        self.state.chunk(row / CHUNK)[..self.layout.body.fields].iter().for_each(|column| hint(&column.0[row % CHUNK]));
    }

    /// Asks for the chunk after this one. Headers go a chunk further ahead, because they say which targets to ask for.
    #[inline]
    pub fn prefetch_after(&self, index: usize, inputs: Inputs<'_>, prefetcher: &mut Prefetcher) {
        self.headers.prefetch(index + 2);
        self.headers.prefetch_targets(index + 1, inputs);
        prefetcher.clear();
        prefetcher.add(self.state.chunk_or_empty(index + 1));
    }
}
