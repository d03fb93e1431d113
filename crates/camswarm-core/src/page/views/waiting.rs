//! Activations that wait for their page's step, so that the calling thread need not fetch each view from memory.
//!
//! One can wait if it is known to be listed and to change nothing but the order of the view's list. Whatever else reads
//! or changes that order takes up the waiting ones first.

use super::view::Recency;
use super::{PAGE, Views};
use crate::base::handle::NONE;
use crate::shared::catalog::Catalog;
use crate::simd::columns::{CHUNK, trim};
use crate::simd::prefetch::hint_ends;

#[derive(Clone, Copy, Debug)]
pub struct Activation {
    view: u16,
    /// The camera's place in the view's list.
    place: u16,
}

/// Whether the views of a page have the same list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoleList {
    Is(u32),
    Differs,
    /// A list has changed since the last step.
    Unknown,
}

impl Views {
    /// Lets an activation by the blend profile wait, and returns whether it can.
    #[inline(always)]
    pub fn activate_later(&mut self, view: u16, camera: u32, catalog: &Catalog) -> bool {
        let SoleList::Is(list) = self.sole_list else { return false };
        let list = catalog.lists.get(list);
        let may_wait = list.len() <= Recency::CAPACITY
            && self.overrides.count() == 0
            && self.waiting.len() < PAGE
            && catalog.entry(camera).enabled;
        let Some(place) = list.iter().position(|&listed| listed == camera).filter(|_| may_wait) else { return false };
        self.waiting.push(Activation { view, place: place as u16 });
        true
    }

    /// Has the last activation that waits do so for other views as well, and returns whether it can.
    ///
    /// It cannot after an activation that did not wait, since that takes up all the others.
    #[inline(always)]
    pub fn activate_likewise<const N: usize>(&mut self, views: [u16; N]) -> bool {
        let last = self.waiting.last().copied().filter(|_| self.waiting.len() + N <= PAGE);
        last.map(|last| self.waiting.extend(views.map(|view| Activation { view, ..last }))).is_some()
    }

    #[inline]
    pub fn any_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    #[inline]
    pub fn take_up_waiting(&mut self) {
        if self.any_waiting() {
            self.apply_waiting();
        }
    }

    /// Makes sure that no activation waits for a view that leaves.
    #[inline]
    pub(super) fn take_up_before_removing(&mut self, view: u16) {
        // Searching a long list for each view that leaves would take the square of the time.
        if self.waiting.len() > 2 * CHUNK || self.waiting.iter().fold(false, |any, other| any | (other.view == view)) {
            self.apply_waiting();
        }
    }

    fn apply_waiting(&mut self) {
        self.prefetch_waiting();
        for Activation { view, place } in self.waiting.drain(..) {
            self.requested[usize::from(view) / 64] |= 1 << (view % 64);
            self.records[usize::from(view)].recency.promote(place.into());
        }
        self.any_requested = true;
    }

    pub(super) fn prefetch_waiting(&self) {
        self.waiting.iter().take(CHUNK).for_each(|waiting| hint_ends(&self[waiting.view]));
    }

    #[inline]
    pub fn set_list(&mut self, view: u16, list: u32) {
        self.request(view).list = list;
        if self.sole_list != SoleList::Is(list) {
            self.sole_list = SoleList::Unknown;
        }
    }

    /// Brings the views up to date with their requests, before a step reads them.
    #[inline]
    pub fn begin_step(&mut self) {
        self.take_up_waiting();
        if self.sole_list == SoleList::Unknown {
            let mut lists = self.records.iter().map(|record| record.list).filter(|&list| list != NONE);
            let first = lists.next().filter(|&first| lists.all(|list| list == first));
            self.sole_list = first.map_or(SoleList::Differs, SoleList::Is);
        }
    }

    pub fn trim(&mut self) {
        trim(&mut self.waiting);
    }
}
