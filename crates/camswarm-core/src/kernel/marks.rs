//! The yes-or-no columns of a chunk, from which the masked passes take their masks.

use crate::simd::columns::Bits;

/// A yes or no about a row.
#[derive(Clone, Copy, Debug)]
pub enum Mark {
    /// Has been asked for its snapshot in this tick.
    Publishing,
    /// Woken in this tick, so it has no ideal position yet.
    Activated,
    /// Has a snapshot to consume.
    Adopting,
    /// Started from its snapshot in this tick.
    ConsumedAdoption,
    /// Wakes with the values that it was left at.
    Resuming,
    /// A blend leads away from it.
    Source,
    /// A blend leads to it.
    Destination,
    /// Its aim's turn about the line of sight is bounded: near the vertical, and until it has caught up.
    Turning,
    /// Its subject came so close that its aim fell behind. It is `Turning` too.
    Swinging,
    /// It takes the viewer's input even as a blend's source.
    Steered,
    /// One of its targets was warped in this tick.
    Warped,
    /// Wakes with the lag that it would have had behind its target as that moves now.
    Moving,
    /// Its blend has ended. The row is dropped when its chunk comes up, since that is in the cache then.
    Spent,
}

/// For each [`Mark`], a bit for each row of a chunk.
pub type Marks = Bits<Mark, 13>;

impl From<Mark> for usize {
    #[inline(always)]
    fn from(mark: Mark) -> Self {
        mark as Self
    }
}

impl Marks {
    /// The gate: an activated camera lands on its authored pose, unless that would discard what it adopted.
    #[inline(always)]
    pub fn snapping(&self) -> u64 {
        self[Mark::Activated] & !self[Mark::ConsumedAdoption]
    }

    /// The rows whose aim is told that its subject did not move.
    #[inline(always)]
    pub fn starting_at_rest(&self) -> u64 {
        self[Mark::Activated] & !self[Mark::Moving]
    }

    #[inline(always)]
    pub fn blending(&self) -> u64 {
        self[Mark::Source] | self[Mark::Destination]
    }

    #[inline]
    pub fn end_tick(&mut self) {
        for mark in
            [Mark::Activated, Mark::Adopting, Mark::ConsumedAdoption, Mark::Resuming, Mark::Warped, Mark::Moving]
        {
            self[mark] = 0;
        }
    }
}
