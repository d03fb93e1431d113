//! Giving back the memory that a storm of switches took, a view's first camera being one too.

use super::World;

/// A step is a storm if it has an event for one view in this many.
const STORM_SHARE: usize = 8;
/// Storms that follow each other within this many steps keep their memory. The pages then take turns over as many, so
/// that no step pays for all.
const CALM_STEPS: usize = 64;
/// A smaller engine has too little to be worth taking again.
const LEAST_VIEWS: usize = 16_384;

impl World {
    /// `calm` counts the steps since the last storm. It changes no result, and so is no part of the state.
    #[inline]
    pub(super) fn give_back(&mut self, calm: &mut usize) {
        let views = self.output.len();
        *calm = if views < LEAST_VIEWS || self.events.count() * STORM_SHARE > views { 0 } else { calm.wrapping_add(1) };
        if *calm < CALM_STEPS {
            return;
        }
        let turn = *calm % CALM_STEPS;
        if turn == 0 {
            self.events.trim(2 * views / STORM_SHARE);
        }
        for page in self.pages.iter_mut().skip(turn).step_by(CALM_STEPS) {
            page.cameras.tables.iter_mut().for_each(|table| table.state.trim());
            page.cameras.views.trim();
            page.blends.trim();
            page.reports.trim();
        }
    }
}
