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
mod foes;
pub mod handoff;
mod head_starts;
pub mod playback;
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
use self::playback::Playback;
use self::report::Reports;
use crate::base::reuse::reusing_clone;
use crate::model::input::Controls;
use crate::model::own::OwnNumber;
use crate::model::pose::Pose;
use crate::shared::catalog::Catalog;
use crate::simd::math::Vec3;

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Page {
        pub cameras: Cameras,
        pub controls: Controls,
        pub blends: Blends,
        pub effects: Effects,
        pub directors: Directors,
        pub playback: Playback,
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
        self.cameras.views.set_list(view, list);
        self.cameras.views.set_target(view, target);
    }

    /// Makes the next place, with no view in it.
    pub(crate) fn add_hole(&mut self) {
        self.controls.reset(self.cameras.views.span() as u16);
        self.cameras.views.add_hole();
        self.blends.add_view();
    }

    pub fn remove_view(&mut self, view: u16) {
        self.forget_motion(view);
        self.controls.own.remove(view, |_| true);
        self.directors.set(view, None, 0.0);
        self.cameras.views.remove(view);
    }

    /// `shown` is its pose, which it holds without its shake until it has a camera again.
    pub fn reset_view(&mut self, view: u16, shown: &mut Pose, time: f64, catalog: &Catalog) {
        *shown = self.effects.unshaken(view, *shown);
        self.cameras.keep_lens(view, &self.blends, catalog);
        self.forget_motion(view);
        self.cameras.views.reset(view);
        self.controls.set_age(view, Some(0.0));
        self.directors.look_at_once(view, time);
    }

    fn forget_motion(&mut self, view: u16) {
        self.effects.remove(view);
        self.controls.head_starts.by_view.remove(view);
        self.playback.by_view.remove(view);
        self.blends.hold(view, None);
    }

    /// Gives a view a number of its own for a camera, and drops those of removed cameras that it no longer shows.
    pub fn set_own(&mut self, view: u16, camera: u32, number: OwnNumber, value: Option<f32>, catalog: &Catalog) {
        let cameras = &self.cameras;
        if catalog.cameras.retired() > 0 {
            self.controls.own.remove(view, |other| {
                catalog.entry(other).removed && cameras.rows_of(view, other, catalog) == [None; 2]
            });
        }
        self.controls.set_own(view, camera, number, value);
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
