//! Which end of a blend its picture is measured from, and so which end an interruption goes on from.
//!
//! The view takes on all the motion of that end. A destination that has just woken may be rushing to its place, so
//! the end with the greater share of the picture is the one that is kept.

use super::context::{DESTINATION, SOURCE};
use super::pace::Pace;

/// A view that never stops switching must still let go of a camera that it left long ago.
const MOST_TIMES_KEPT: u8 = 4;
/// From this many times on, the source is kept only while the destination has less than [`BARELY_BEGUN`].
const USUAL_TIMES_KEPT: u8 = 2;
pub const BARELY_BEGUN: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    /// Whether the gap on screen is measured from the source, and not the destination.
    pub gap_from_source: bool,
    /// Whether the gap's rate is measured from the source. It follows `gap_from_source` a tick later.
    pub rate_from_source: bool,
    /// How many interruptions the source has outlasted.
    pub times_kept: u8,
}

impl Anchor {
    pub const NEW: Self = Self { gap_from_source: true, rate_from_source: true, times_kept: 0 };

    /// The end that the gap is measured from.
    #[inline]
    pub fn measured_end(self) -> usize {
        if self.gap_from_source { SOURCE } else { DESTINATION }
    }

    /// The end that an interruption would make its source.
    #[inline]
    pub fn kept_end(self) -> usize {
        if self.rate_from_source && self.may_keep_source_at_first() { SOURCE } else { DESTINATION }
    }

    pub fn interrupted(self) -> Self {
        Self { times_kept: if self.kept_end() == SOURCE { self.times_kept + 1 } else { 0 }, ..Self::NEW }
    }

    pub fn reversed(self) -> Self {
        Self { gap_from_source: !self.gap_from_source, rate_from_source: !self.rate_from_source, ..self }
    }

    /// For a blend at this pace.
    #[inline]
    pub fn eased(self, pace: Pace) -> Self {
        // Each switch would jolt the view the same way from a kept source, where a changing one evens it out.
        Self { times_kept: if pace.jolts() { MOST_TIMES_KEPT } else { self.times_kept }, ..self }
    }

    /// Whether the gap is measured from the source for as long as that has the greater share.
    #[inline]
    pub fn may_keep_source(self) -> bool {
        self.times_kept < USUAL_TIMES_KEPT
    }

    #[inline]
    pub fn may_keep_source_at_first(self) -> bool {
        self.times_kept < MOST_TIMES_KEPT
    }
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Anchor { gap_from_source, rate_from_source, times_kept } if |anchor| {
    anchor.times_kept <= MOST_TIMES_KEPT
});
