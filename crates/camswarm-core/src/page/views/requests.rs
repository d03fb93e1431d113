//! What the host asks of a view between steps. Only the net result counts, so requests just edit the view.

use super::Views;
use super::overrides::{GivenPose, Override};
use super::view::{Recency, View};
use crate::base::error::{Error, room_for_one};
use crate::base::handle::NONE;
use crate::base::limits::MAX_VIEW_CAMERAS;
use crate::model::snapshot::SnapshotLanes;
use crate::shared::catalog::Catalog;
use crate::simd::columns::Chain;
use crate::stages::blend::settings::Transition;

impl Views {
    /// Leaves a hole, whose rows the next step drops.
    pub fn remove(&mut self, view: u16) {
        self.take_up_before_removing(view);
        let mut record = self[view];
        self.overrides.remove(&mut record.overrides, |_, _| true);
        self.given_poses.remove(&mut record.given_poses, |_, _| true);
        *self.request(view) = View { row: record.row, source: record.source, has_leftovers: true, ..View::HOLE };
        self.set_target(view, View::HOLE.target);
    }

    /// Stores an override if it `differs` from what the view would have without one.
    #[inline]
    fn request_override(&mut self, view: u16, about: u32, item: Override, differs: bool) {
        let mut chain = self.request(view).overrides;
        if differs {
            self.overrides.set(&mut chain, about, item)
        } else {
            self.overrides.unset(&mut chain, about, item)
        }
        self[view].overrides = chain;
    }

    #[inline]
    pub fn set_enabled(&mut self, view: u16, camera: u32, enabled: bool, catalog: &Catalog) {
        self.request_override(view, camera, Override::Enabled(enabled), enabled != catalog.entry(camera).enabled);
    }

    pub fn set_priority(&mut self, view: u16, camera: u32, priority: i32, catalog: &Catalog) {
        self.request_override(view, camera, Override::Priority(priority), priority != catalog.entry(camera).priority);
    }

    pub fn bind_role(&mut self, view: u16, role: u32, target: Option<u32>) {
        self.request(view).retargeted = true;
        self.request_override(view, role, Override::Role(target.unwrap_or(NONE)), target.is_some());
    }

    /// Gives the view a version of a camera for itself, which it eases to in some seconds; `None` takes that back.
    pub fn set_own_version(&mut self, view: u16, camera: u32, version: Option<u32>, seconds: f32) {
        self.request(view).retargeted = true;
        self.request_override(view, camera, Override::Own(version.unwrap_or(NONE), seconds), version.is_some());
    }

    /// The camera that a sequence has the view show.
    #[inline]
    pub fn forced(&self, view: u16) -> Option<u32> {
        self.overrides.iter(self[view].overrides).find(|&(_, item)| item == Override::Forced).map(|(camera, _)| camera)
    }

    /// Has a camera be live whatever the priorities say; `None` ends that.
    pub fn force(&mut self, view: u16, camera: Option<u32>, transition: Transition) {
        let mut chain = self.request(view).overrides;
        self.overrides.remove(&mut chain, |_, item| item == Override::Forced);
        self[view].overrides = chain;
        if let Some(camera) = camera {
            self.set_override(view, camera, Override::Forced);
            self.request_override(view, camera, Override::Transition(transition), transition != Transition::Profile);
        }
    }

    /// Gives this tick's switch to a camera a transition, unless the host has.
    pub fn suggest_transition(&mut self, view: u16, camera: u32, transition: Transition) {
        if self.overrides.get(self[view].overrides, camera, Override::Transition(transition)).is_none() {
            self.set_override(view, camera, Override::Transition(transition));
        }
    }

    /// Has the next step drop the view's rows, and all that it remembers of its cameras, and cut to its best one.
    pub fn reset(&mut self, view: u16) {
        let mut record = self[view];
        self.overrides.remove(&mut record.overrides, |_, item| {
            matches!(item, Override::Resume(..) | Override::Transition(_) | Override::Forced)
        });
        self.given_poses.remove(&mut record.given_poses, |_, given| matches!(given, GivenPose::Snapshot(_)));
        *self.request(view) =
            View { live: NONE, snap_requested: true, has_shown: false, has_leftovers: true, ..record };
    }

    pub fn snap(&mut self, view: u16) {
        self.request(view).snap_requested = true;
    }

    /// Activates a camera, and returns whether the view lists it. If not, nothing changes.
    #[inline(always)]
    pub fn activate(
        &mut self,
        view: u16,
        camera: u32,
        transition: Transition,
        catalog: &Catalog,
        shortcuts: bool,
    ) -> bool {
        self.take_up_waiting();
        let record = &mut self[view];
        let list = catalog.lists.get(record.list);
        let Some(place) = list.iter().position(|&listed| listed == camera) else { return false };
        let needs_no_override = record.overrides == Chain::EMPTY
            && matches!(transition, Transition::Profile)
            && catalog.entry(camera).enabled
            && list.len() <= Recency::CAPACITY;
        if needs_no_override && shortcuts {
            record.recency.promote(place);
            self.request(view);
        } else {
            self.activate_with_overrides(view, place, transition, catalog);
        }
        true
    }

    fn activate_with_overrides(&mut self, view: u16, place: usize, transition: Transition, catalog: &Catalog) {
        let (list, chain) = (catalog.lists.get(self[view].list), self[view].overrides);
        if list.len() > Recency::CAPACITY || self.overrides.iter(chain).any(|(_, item)| item == Override::Activated) {
            self.request_override(view, list[place], Override::Activated, true);
        } else {
            self[view].recency.promote(place);
        }
        self.set_enabled(view, list[place], true, catalog);
        self.request_override(view, list[place], Override::Transition(transition), transition != Transition::Profile);
    }

    pub fn follow(&mut self, view: u16, target: u32, transition: Transition) {
        self.request(view).retargeted = true;
        self.set_target(view, target);
        self.request_override(view, NONE, Override::Transition(transition), transition != Transition::Profile);
    }

    #[inline]
    pub fn lists(&self, view: u16, camera: u32, catalog: &Catalog) -> bool {
        catalog.lists.get(self[view].list).contains(&camera)
    }

    /// Adds a camera to the end of the view's list, unless it is there.
    pub fn add_camera(&mut self, view: u16, camera: u32, catalog: &mut Catalog) -> Result<(), Error> {
        if !self.lists(view, camera, catalog) {
            let listed = catalog.lists.get(self[view].list).iter().filter(|&&listed| !catalog.entry(listed).removed);
            room_for_one("cameras in a view", listed.count(), MAX_VIEW_CAMERAS)?;
            self.change_list(view, None, Some(camera), catalog);
        }
        Ok(())
    }

    pub fn remove_camera(&mut self, view: u16, camera: u32, catalog: &mut Catalog) {
        self.change_list(view, Some(camera), None, catalog);
    }

    /// Gives the view the list without the cameras that are `unwanted` or removed, and with `added`.
    fn change_list(&mut self, view: u16, unwanted: Option<u32>, added: Option<u32>, catalog: &mut Catalog) {
        self.take_up_waiting();
        let mut record = self[view];
        let mut list = catalog.lists.get(record.list).to_vec();
        for place in (0..list.len()).rev() {
            let camera = list[place];
            if Some(camera) == unwanted || catalog.entry(camera).removed {
                list.remove(place);
                record.recency.remove(place);
                self.overrides
                    .remove(&mut record.overrides, |about, item| about == camera && !matches!(item, Override::Role(_)));
                self.given_poses.remove(&mut record.given_poses, |about, _| about == camera);
            }
        }
        list.extend(added);
        self[view] = record;
        self.set_list(view, catalog.lists.intern(&list));
    }

    pub fn give_snapshot(&mut self, view: u16, camera: u32, snapshot: SnapshotLanes<f32>) {
        self.request(view);
        self.give_pose(view, camera, GivenPose::Snapshot(snapshot));
    }
}
