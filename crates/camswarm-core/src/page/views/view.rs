//! What a view stores. Only requests and handoffs read it; a steady step does not.

use crate::base::handle::NONE;
use crate::page::table::RowId;
use crate::simd::columns::Chain;

/// The order in which the first 16 cameras of a list were last activated: four bits each, the latest lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recency(pub u64);

impl Recency {
    pub const CAPACITY: usize = 16;
    const AS_LISTED: Self = Self(0xFEDC_BA98_7654_3210);

    /// Places in the list, the latest first.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY).map(move |rank| (self.0 >> (4 * rank) & 0xF) as usize)
    }

    #[inline]
    pub fn promote(&mut self, place: usize) {
        // Subtracting one from every digit borrows first from the one that is zero.
        const ONES: u64 = u64::MAX / 0xF;
        let differences = self.0 ^ (ONES * place as u64);
        let rank = (differences.wrapping_sub(ONES) & !differences & ONES << 3).trailing_zeros() / 4 % 16;
        let later = (1_u64 << (4 * rank)) - 1;
        self.0 = self.0 & !(later << 4 | 0xF) | (self.0 & later) << 4 | place as u64;
    }

    /// Closes the gap that a camera leaves in the list.
    pub fn remove(&mut self, place: usize) {
        if place < Self::CAPACITY {
            let renumbered =
                self.iter().filter(|&other| other != place).map(|other| other - usize::from(other > place));
            let places = renumbered.chain([Self::CAPACITY - 1]).enumerate();
            self.0 = places.fold(0, |packed, (rank, place)| packed | (place as u64) << (4 * rank));
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Its camera list, or `NONE` in a hole.
    pub list: u32,
    pub target: u32,
    pub recency: Recency,
    /// Its live camera, or `NONE`.
    pub live: u32,
    pub overrides: Chain,
    pub given_poses: Chain,
    pub row: Option<RowId>,
    /// The camera that its blend leaves. A blend from a held pose has none.
    pub source: Option<RowId>,
    pub snap_requested: bool,
    /// Whether its target or one of its roles was set since the last step.
    pub retargeted: bool,
    /// Whether it has ever had a live camera.
    pub has_shown: bool,
    /// Whether its rows belong to a removed view. The step drops them, in parallel with the other pages.
    pub has_leftovers: bool,
}

impl View {
    pub const HOLE: Self = Self {
        list: NONE,
        target: 0,
        recency: Recency::AS_LISTED,
        live: NONE,
        overrides: Chain::EMPTY,
        given_poses: Chain::EMPTY,
        row: None,
        source: None,
        snap_requested: false,
        retargeted: false,
        has_shown: false,
        has_leftovers: false,
    };

    /// Whether all that it has is a live camera and the order of its list: no override, no blend's source and no
    /// request but an activation.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        (self.overrides == Chain::EMPTY)
            & (self.given_poses == Chain::EMPTY)
            & self.row.is_some()
            & self.source.is_none()
            & !self.snap_requested
            & !self.retargeted
            & !self.has_leftovers
    }

    #[inline]
    pub fn live(&self) -> Option<u32> {
        (self.live != NONE).then_some(self.live)
    }
}
