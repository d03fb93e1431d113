//! The yes-or-no columns of a chunk, from which the masked passes take their masks.

use std::ops::{Index, IndexMut};

use super::CHUNK;
use crate::blend::{DESTINATION, SOURCE};

/// A yes or no about a row.
#[derive(Clone, Copy)]
pub enum Mark {
    /// Has been asked for its snapshot in this tick.
    Publishing,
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
pub struct Marks([u64; 8]);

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

    #[inline(always)]
    pub fn has(&self, row: usize, mark: Mark) -> bool {
        self[mark] >> (row % CHUNK) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, mark: Mark, on: bool) {
        self[mark] = self[mark] & !(1 << (row % CHUNK)) | u64::from(on) << (row % CHUNK);
    }

    /// Gives a row the marks that another has in its chunk.
    #[inline(always)]
    pub fn copy(&mut self, row: usize, (others, other): (Self, usize)) {
        for (bits, others) in self.0.iter_mut().zip(others.0) {
            *bits = *bits & !(1 << (row % CHUNK)) | (others >> (other % CHUNK) & 1) << (row % CHUNK);
        }
    }

    #[inline]
    pub fn end_tick(&mut self) {
        for mark in [Mark::Activated, Mark::Adopting, Mark::ConsumedAdoption, Mark::Resuming] {
            self[mark] = 0;
        }
    }
}
