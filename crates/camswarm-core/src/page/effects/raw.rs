//! Giving a page's cameras the poses without effects.
//!
//! Only the smaller group of views is copied: those with effects into the output, or those without out of it.

use super::Effects;
use crate::model::pose::Output;
use crate::shared::tick::Tick;

impl Effects {
    /// Returns the poses for the cameras to work on, or `None` if it has put them in the output.
    #[inline]
    pub fn take_off(&mut self, output: &mut [Output], tick: &Tick<'_>) -> Option<Vec<Output>> {
        if !self.covers_most_of(output.len()) || !tick.inputs.shortcuts {
            self.swap_affected(output);
            return None;
        }
        self.table.cover(output.len());
        let mut raw = std::mem::take(&mut self.table.raw);
        self.copy_unaffected(output, &mut raw);
        self.table.lent = true;
        Some(raw)
    }

    /// Keeps the new raw poses. The views with effects have what they last showed in the output again.
    #[inline]
    pub fn take_back(&mut self, lent: Option<Vec<Output>>, output: &mut [Output]) {
        let Some(raw) = lent else { return self.swap_affected(output) };
        self.copy_unaffected(&raw, output);
        (self.table.raw, self.table.lent) = (raw, false);
    }

    #[inline]
    fn swap_affected(&mut self, output: &mut [Output]) {
        for view in self.table.members.views().iter().map(|&view| usize::from(view)) {
            std::mem::swap(&mut self.table.raw[view], &mut output[view]);
        }
    }

    fn copy_unaffected(&self, from: &[Output], to: &mut [Output]) {
        if self.table.rows() < from.len() {
            for (view, (from, to)) in (0..).zip(from.iter().zip(to)) {
                if self.table.members.row(view).is_none() {
                    *to = *from;
                }
            }
        }
    }
}
