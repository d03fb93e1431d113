//! Blends that the host holds at a weight of its own.

use super::Blends;
use crate::simd::columns::CHUNK;

#[derive(Clone, Copy, Debug)]
pub struct Hold {
    pub weight: f32,
    /// Whether it was set since the last step, and so is for any blend that this step starts.
    pub is_new: bool,
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Hold { weight, is_new } if |hold| (0.0..=1.0).contains(&hold.weight));

impl Blends {
    /// With `None`, the blend goes on from where it was held.
    pub fn hold(&mut self, view: u16, weight: Option<f32>) {
        self.holds.remove(view);
        if let Some(weight) = weight {
            self.holds.ensure(view, Hold { weight, is_new: true });
        } else if let Some(pace) = self.paces.get_mut(view) {
            pace.is_held = false;
        }
    }

    pub fn is_held(&self, view: u16) -> bool {
        self.holds.row(view).is_some()
    }

    /// A switch ends the hold on the blend that it takes over from.
    #[inline]
    pub fn release_holds(&mut self, switched: impl Iterator<Item = u16>) {
        if !self.holds.is_empty() {
            for view in switched {
                if self.holds.get(view).is_some_and(|hold| !hold.is_new) {
                    self.holds.remove(view);
                }
            }
        }
    }

    /// Puts the clocks of held blends back, once all have advanced, and takes them off the list of those that `ended`.
    pub(super) fn pin_holds(&mut self, ended: &mut Vec<u16>) {
        for place in (0..self.holds.rows.len()).rev() {
            let (view, weight) = (self.holds.views()[place], self.holds.rows[place].weight);
            self.holds.rows[place].is_new = false;
            if let Some(timing) = self.timing(view) {
                let (row, held) = (self.row(view), timing.held(weight));
                self.clocks[row / CHUNK].retime(row, &mut self.entries[row], held);
                self.keep_pace(view, held);
            } else {
                self.holds.remove(view);
            }
        }
        ended.retain(|&view| self.holds.row(view).is_none());
    }
}
