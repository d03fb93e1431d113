//! The numbers that one view has in place of a camera's.

use std::ops::RangeInclusive;

use super::pose::FOV_RANGE_DEG;
use crate::base::handle::NONE;
use crate::base::reuse::reusing_clone;
use crate::base::settings::choices;
use crate::simd::columns::grow;

choices! {
    /// A number that one view can have of its own for one of its cameras.
    pub enum OwnNumber {
        /// In place of the lens's field of view, 1 to 179 degrees. The view's offset is still added.
        #[default]
        FovDeg,
        /// A factor on the camera's distance or orthographic height, 0.001 to 1000, on top of the view's zoom.
        Zoom,
        /// Where a track heads for, as a share of its length, 0 to 1.
        TrackProgress,
    }
}

impl OwnNumber {
    /// Every number.
    pub const ALL: &'static [Self] = &[Self::FovDeg, Self::Zoom, Self::TrackProgress];

    /// The values that it may have.
    pub fn range(self) -> RangeInclusive<f32> {
        match self {
            Self::FovDeg => FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1],
            Self::Zoom => 1e-3..=1e3,
            Self::TrackProgress => 0.0..=1.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The view's next entry, or `NONE`.
    next: u32,
    camera: u32,
    number: OwnNumber,
    value: f32,
}

reusing_clone! {
    /// A linked list for each view, all in one buffer.
    #[derive(Debug, Default)]
    pub struct OwnNumbers {
        /// Each view's first entry. It ends with the last view that has had one.
        firsts: Vec<u32>,
        entries: Vec<Entry>,
        free: Vec<u32>,
        /// By [`OwnNumber`], how many entries there are.
        counts: [u32; 3],
    }
}

impl OwnNumbers {
    /// Whether any view has this number.
    #[inline(always)]
    pub fn any(&self, number: OwnNumber) -> bool {
        self.counts[number as usize] != 0
    }

    /// A view's cameras, numbers and values, the newest first.
    #[inline]
    pub fn of(&self, view: u16) -> impl Iterator<Item = (u32, OwnNumber, f32)> {
        let first = self.firsts.get(usize::from(view)).and_then(|&first| self.entries.get(first as usize));
        std::iter::successors(first, |entry| self.entries.get(entry.next as usize))
            .map(|entry| (entry.camera, entry.number, entry.value))
    }

    #[inline]
    pub fn get(&self, view: u16, camera: u32, number: OwnNumber) -> Option<f32> {
        self.of(view).find(|own| (own.0, own.1) == (camera, number)).map(|own| own.2)
    }

    pub fn set(&mut self, view: u16, camera: u32, number: OwnNumber, value: Option<f32>) {
        self.remove(view, |own, its| (own, its) == (camera, number));
        let Some(value) = value else { return };
        let missing = (usize::from(view) + 1).saturating_sub(self.firsts.len());
        grow(&mut self.firsts, missing, NONE);
        let index = self.free.pop().unwrap_or(self.entries.len() as u32);
        let next = std::mem::replace(&mut self.firsts[usize::from(view)], index);
        crate::base::handle::put(&mut self.entries, index, Entry { next, camera, number, value });
        self.counts[number as usize] += 1;
    }

    /// Removes a view's entries for the cameras and numbers that are `unwanted`.
    #[inline]
    pub fn remove(&mut self, view: u16, unwanted: impl Fn(u32, OwnNumber) -> bool) {
        let Some(first) = self.firsts.get_mut(usize::from(view)) else { return };
        let (mut before, mut index) = (NONE, *first);
        while let Some(&Entry { next, camera, number, .. }) = self.entries.get(index as usize) {
            if unwanted(camera, number) {
                *self.entries.get_mut(before as usize).map_or(&mut *first, |entry| &mut entry.next) = next;
                self.free.push(index);
                self.counts[number as usize] -= 1;
            } else {
                before = index;
            }
            index = next;
        }
    }
}
