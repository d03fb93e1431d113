//! What every step reads of a table's rows, in chunks of columns.

use bytemuck::Zeroable;

use super::clock::{Clock, SLACK};
use super::fit::SegmentTiming;
use super::segment::Segment;
use crate::base::handle::NONE;
use crate::base::reuse::reusing_clone;
use crate::simd::columns::{Batch, CHUNK, Column, bit_range, grow_by_one, rows_where};
use crate::simd::lanes::Record;
use crate::simd::prefetch::Ahead;

/// One row, for the code that takes them one at a time.
#[derive(Clone, Copy, Debug)]
pub struct Playhead {
    pub segment: Segment<f32>,
    /// Of its path and of its arc.
    pub timings: [SegmentTiming; 2],
    /// The stamp at which its curve must be fitted again.
    pub due: f64,
    /// Whether it has had a packet.
    pub started: bool,
    /// Whether its next move is a jump, which warps its cameras.
    pub leaps: bool,
}

/// The [`Playhead`]s of a chunk of rows, and whose they are. The masks are off past the last row.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct PlayChunk {
    pub segments: [Column; Segment::<f32>::FIELDS],
    pub rates: [[Column; 1]; 2],
    pub starts: [[f64; CHUNK]; 2],
    pub due: [f64; CHUNK],
    /// Each target's place in the page.
    pub targets: [u16; CHUNK],
    pub started: u64,
    pub leaps: u64,
    pub rows: usize,
    /// The link of all rows, or `NONE` if they differ.
    sole_link: u32,
    pub links: [u32; CHUNK],
}

/// The bytes of a row that only its own chunk's pass reads. The rest is read first, to list the rows that are due.
pub const STREAMED_BYTES: usize = std::mem::offset_of!(PlayChunk, due) / CHUNK;

impl PlayChunk {
    /// Where the table's next chunk is, if it has one.
    #[inline(always)]
    pub fn next(&self) -> Ahead {
        Ahead::at(std::ptr::from_ref(self).wrapping_add(1))
    }

    /// Asks for what [`due_rows`](Self::due_rows) reads of the chunk after the next.
    #[inline(always)]
    pub fn prefetch_later_dues(&self) {
        let dues = self.next().after(size_of::<Self>() + STREAMED_BYTES * CHUNK);
        dues.fetch(0, CHUNK, (std::mem::offset_of!(Self, links) - STREAMED_BYTES * CHUNK).div_ceil(CHUNK));
    }

    #[inline(always)]
    pub fn sole_link(&self, shortcuts: bool) -> Option<u32> {
        (shortcuts && self.sole_link != NONE).then_some(self.sole_link)
    }

    /// The rows whose curve has run out or been overtaken by a packet.
    #[inline(always)]
    pub fn due_rows(&self, clocks: &[Clock], shortcuts: bool) -> u64 {
        let is_due = |row: usize, clock: &Clock| (self.due[row] <= clock.now + SLACK) | clock.jumped;
        self.started
            & match self.sole_link(shortcuts).map(|link| &clocks[link as usize]) {
                Some(clock) => rows_where(|row| is_due(row, clock)),
                None => rows_where(|row| is_due(row, &clocks[self.links[row] as usize])),
            }
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Playhead {
        let (one, row) = (Batch::single(row), row % CHUNK);
        Playhead {
            segment: one.load(&self.segments),
            timings: [0, 1].map(|at| SegmentTiming { start: self.starts[at][row], rate: one.load(&self.rates[at]) }),
            due: self.due[row],
            started: one.any_of(self.started),
            leaps: one.any_of(self.leaps),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, playhead: &Playhead) {
        let (one, row) = (Batch::single(row), row % CHUNK);
        one.store(&mut self.segments, playhead.segment);
        for (at, timing) in playhead.timings.into_iter().enumerate() {
            self.starts[at][row] = timing.start;
            one.store(&mut self.rates[at], timing.rate);
        }
        self.due[row] = playhead.due;
        self.started = self.started & !one.all_rows() | u64::from(playhead.started) << row;
        self.leaps = self.leaps & !one.all_rows() | u64::from(playhead.leaps) << row;
    }

    /// Gives a row its owners, and the chunk this many rows, one or more.
    fn assign(&mut self, row: usize, (target, link): (u16, u32), rows: usize) {
        (self.targets[row % CHUNK], self.links[row % CHUNK], self.rows) = (target, link, rows);
        let others = rows_where(|row| self.links[row] != self.links[0]) & bit_range(0, rows);
        self.sole_link = if others == 0 { self.links[0] } else { NONE };
    }
}

impl Default for Playhead {
    fn default() -> Self {
        let timings = Default::default();
        Self { segment: Segment::at_rest(), timings, due: f64::INFINITY, started: false, leaps: false }
    }
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Playheads {
        pub chunks: Vec<PlayChunk>,
    }
}

impl Playheads {
    #[inline]
    pub fn get(&self, row: usize) -> Playhead {
        self.chunks[row / CHUNK].get(row)
    }

    #[inline]
    pub fn set(&mut self, row: usize, playhead: &Playhead) {
        self.chunks[row / CHUNK].set(row, playhead);
    }

    /// A row's target, as a place in the page, and its link.
    #[inline]
    pub fn owners(&self, row: usize) -> (u16, u32) {
        let chunk = &self.chunks[row / CHUNK];
        (chunk.targets[row % CHUNK], chunk.links[row % CHUNK])
    }

    #[inline]
    pub fn has_started(&self, row: usize) -> bool {
        Batch::single(row).any_of(self.chunks[row / CHUNK].started)
    }

    /// Has the next step fit the row again.
    #[inline]
    pub fn make_due(&mut self, row: usize) {
        self.chunks[row / CHUNK].due[row % CHUNK] = f64::NEG_INFINITY;
    }

    /// Lets a row play, from the next step on.
    pub fn start(&mut self, row: usize) {
        self.make_due(row);
        self.chunks[row / CHUNK].started |= 1 << (row % CHUNK);
    }

    pub fn push(&mut self, target: u16, link: u32) {
        if self.chunks.last().is_none_or(|chunk| chunk.rows == CHUNK) {
            let mut empty = PlayChunk::zeroed();
            (0..CHUNK).for_each(|row| empty.set(row, &Playhead::default()));
            grow_by_one(&mut self.chunks, empty);
        }
        let last = self.chunks.last_mut().expect("there is one now");
        last.assign(last.rows, (target, link), last.rows + 1);
    }

    /// Removes a row by moving the `last` one into its place.
    pub fn swap_remove(&mut self, row: usize, last: usize) {
        let (moved, owners) = (self.get(last), self.owners(last));
        self.set(row, &moved);
        self.set(last, &Playhead::default());
        let chunk = &mut self.chunks[row / CHUNK];
        chunk.assign(row, owners, chunk.rows);
        if last.is_multiple_of(CHUNK) {
            self.chunks.pop();
        } else {
            self.chunks[last / CHUNK].assign(last, owners, last % CHUNK);
        }
    }
}
