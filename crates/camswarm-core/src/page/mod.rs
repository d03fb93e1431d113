//! A page: some thousands of views with their own tables, handoff queue and slice of the output.
//!
//! No page reads another, so each is one parallel task and small enough to stay in the cache.

mod choose;
mod controls;
mod evaluate;
mod notes;
mod report;
mod requests;
mod roster;
mod rows;
#[cfg(feature = "save")]
mod saved;
mod step;
mod validate;
mod view;

pub use controls::{Adjustments, Angles, Controls, Steering};
pub use notes::{Note, Notes, PoseNote};
pub use report::{Happening, Report};
pub use roster::Roster;
#[cfg(feature = "save")]
pub(crate) use saved::Known;
pub use step::{Scratch, Tick};
pub use validate::ensure;
pub use view::{RowId, View};

use crate::blend::Blends;
use crate::director::Directors;
use crate::effects::Effects;
use crate::handle::NONE;
use crate::plain::plain_state;
use crate::prefetch::{hint, hint_ends};
use crate::table::Table;

/// Views in a page.
pub const PAGE: usize = 8192;

plain_state! {
    #[derive(Debug)]
    pub struct Page {
        pub views: Vec<View>,
/// Each one's target again, since zones have them all read in most steps.
followed: Vec<u32>,
        /// A bit for each view that has had a request since the last step.
        requested: [u64; PAGE / 64],
        any_requested: bool,
        pub notes: Notes<Note>,
        pub pose_notes: Notes<PoseNote>,
        pub controls: Controls,
        /// One for each layout in the catalog.
        pub tables: Vec<Table>,
        pub blends: Blends,
        pub effects: Effects,
        pub directors: Directors,
        /// Where its probes start among those of the open round.
        pub first_probe: usize,
        pub reports: Vec<Report>,
/// Where those start among the step's events.
pub first_event: usize,
    }
}

impl Default for Page {
    fn default() -> Self {
        Self {
            views: Vec::new(),
            followed: Vec::new(),
            requested: [0; PAGE / 64],
            any_requested: false,
            notes: Notes::default(),
            pose_notes: Notes::default(),
            controls: Controls::default(),
            tables: Vec::new(),
            blends: Blends::default(),
            effects: Effects::default(),
            directors: Directors::default(),
            first_probe: 0,
            reports: Vec::new(),
            first_event: 0,
        }
    }
}

impl Page {
    #[inline]
    pub fn view(&self, view: u16) -> &View {
        &self.views[usize::from(view)]
    }

    /// Whether a place is a view's, and not a hole.
    pub fn has_view(&self, view: u16) -> bool {
        self.views.get(usize::from(view)).is_some_and(|record| record.list != NONE)
    }

    /// The view, which the next step will look at again.
    #[inline]
    pub fn request(&mut self, view: u16) -> &mut View {
        self.requested[usize::from(view) / 64] |= 1 << (view % 64);
        self.any_requested = true;
        &mut self.views[usize::from(view)]
    }

    #[inline(always)]
    pub fn prefetch_request(&self, view: usize) {
        hint_ends(self.views.as_ptr().wrapping_add(view));
        hint(self.requested.as_ptr().wrapping_add(view / 64));
    }

    #[inline]
    pub fn report(&mut self, view: u16, what: Happening) {
        self.reports.push(Report { view, what });
    }
}
