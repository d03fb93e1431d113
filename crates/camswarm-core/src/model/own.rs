//! The numbers that one view has in place of a camera's.

use std::ops::RangeInclusive;

use super::pose::FOV_RANGE_DEG;
use crate::base::reuse::reusing_clone;
use crate::base::settings::choices;
use crate::simd::columns::{Chain, Chains, grow};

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

/// An [`OwnNumber`] with its value. Chains tell their items apart by variant.
#[derive(Clone, Copy, Debug)]
enum Entry {
    FovDeg(f32),
    Zoom(f32),
    TrackProgress(f32),
}

impl Entry {
    #[inline]
    fn new(number: OwnNumber, value: f32) -> Self {
        match number {
            OwnNumber::FovDeg => Self::FovDeg(value),
            OwnNumber::Zoom => Self::Zoom(value),
            OwnNumber::TrackProgress => Self::TrackProgress(value),
        }
    }

    #[inline]
    fn parts(self) -> (OwnNumber, f32) {
        match self {
            Self::FovDeg(value) => (OwnNumber::FovDeg, value),
            Self::Zoom(value) => (OwnNumber::Zoom, value),
            Self::TrackProgress(value) => (OwnNumber::TrackProgress, value),
        }
    }
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct OwnNumbers {
        /// By view. It ends with the last view that has had an entry.
        chains: Vec<Chain>,
        entries: Chains<Entry>,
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
        self.entries.iter(self.chain(view)).map(|(camera, entry)| (camera, entry.parts().0, entry.parts().1))
    }

    #[inline]
    fn chain(&self, view: u16) -> Chain {
        self.chains.get(usize::from(view)).copied().unwrap_or(Chain::EMPTY)
    }

    #[inline(always)]
    pub fn get(&self, view: u16, camera: u32, number: OwnNumber) -> Option<f32> {
        self.entries.get(self.chain(view), camera, Entry::new(number, 0.0)).map(|entry| entry.parts().1)
    }

    pub fn set(&mut self, view: u16, camera: u32, number: OwnNumber, value: Option<f32>) {
        let had_one = self.get(view, camera, number).is_some();
        self.counts[number as usize] = self.counts[number as usize] + u32::from(value.is_some()) - u32::from(had_one);
        if let Some(value) = value {
            let missing = (usize::from(view) + 1).saturating_sub(self.chains.len());
            grow(&mut self.chains, missing, Chain::EMPTY);
            self.entries.set(&mut self.chains[usize::from(view)], camera, Entry::new(number, value));
        } else if had_one {
            self.entries.unset(&mut self.chains[usize::from(view)], camera, Entry::new(number, 0.0));
        }
    }

    /// Removes a view's entries for the cameras that are `unwanted`.
    #[inline]
    pub fn remove(&mut self, view: u16, unwanted: impl Fn(u32) -> bool) {
        let Some(chain) = self.chains.get_mut(usize::from(view)) else { return };
        self.entries.remove(chain, |camera, entry| {
            let goes = unwanted(camera);
            self.counts[entry.parts().0 as usize] -= u32::from(goes);
            goes
        });
    }
}
