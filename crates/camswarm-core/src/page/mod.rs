//! The eighth layer. A page is some thousands of views with their own tables, handoff queue and slice of the output.
//!
//! No page reads another, so each is one parallel task and small enough to stay in the cache. Each stage of its step
//! is a function over the parts that it needs, and only this file, `step`, `saved` and `validate` know the whole.

pub mod blends;
pub mod cameras;
mod choose;
pub mod director;
pub mod effects;
mod evaluate;
mod faults;
pub mod handoff;
mod head_starts;
pub mod report;
#[cfg(feature = "save")]
pub mod saved;
pub mod step;
pub mod table;
mod validate;
pub mod views;
mod write;

use self::blends::Blends;
use self::cameras::Cameras;
use self::director::Directors;
use self::effects::Effects;
use self::report::Reports;
use crate::base::reuse::reusing_clone;
use crate::model::input::Controls;
use crate::simd::math::Vec3;

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Page {
        pub cameras: Cameras,
        pub controls: Controls,
        pub blends: Blends,
        pub effects: Effects,
        pub directors: Directors,
        pub reports: Reports,
        /// Where its probes start among those of the open round.
        pub first_probe: usize,
        /// Where its reports start among the step's events.
        pub first_event: usize,
    }
}

/// The requests that reach several of its parts. The others go to `Views` or to [`Controls`].
impl Page {
    pub fn add_view(&mut self, view: u16, list: u32, target: u32) {
        if usize::from(view) == self.cameras.views.span() {
            self.add_hole();
        }
        self.controls.reset(view);
        self.cameras.views.request(view).list = list;
        self.cameras.views.set_target(view, target);
    }

    /// Makes the next place, with no view in it.
    pub(crate) fn add_hole(&mut self) {
        self.controls.reset(self.cameras.views.span() as u16);
        self.cameras.views.add_hole();
        self.blends.add_view();
    }

    pub fn remove_view(&mut self, view: u16) {
        self.effects.remove(view);
        self.controls.head_starts.by_view.remove(view);
        self.directors.set(view, None, 0.0);
        self.cameras.views.remove(view);
    }

    pub fn set_key(&mut self, view: u16, key: u64) {
        self.controls.set_key(view, key);
        self.effects.set_key(view, key);
    }

    /// Moves every world position that the page holds. Most of its state is relative, and needs nothing.
    pub fn shift(&mut self, by: Vec3<f32>) {
        self.blends.shift(by);
        self.effects.shift(by);
        self.cameras.shift(by);
    }
}
