use camswarm_core::base::settings::refuse;
use camswarm_core::model::snapshot::SnapshotLanes;
use camswarm_core::page::views::PAGE;
use camswarm_core::world::World;

use super::rare;
use crate::bulk::{AT_ONCE, apply_to_views};
use crate::{CameraId, Engine, Error, Rejected, Snapshot, Transition, ViewId};

/// Choosing the live camera, and inheritance.
///
/// A view shows its enabled camera of highest priority, and among equals the one activated last. These calls refuse
/// a camera that the view does not list with [`Error::NotListed`].
impl Engine {
    /// Enables a camera and makes it the latest of its priority.
    #[inline]
    pub fn activate(&mut self, view: ViewId, camera: CameraId) -> Result<(), Error> {
        self.activate_checked(view, camera, Transition::Profile)
    }

    /// [`activate`](Self::activate) by a transition of its own, which counts if the next step switches to this camera.
    pub fn activate_with(&mut self, view: ViewId, camera: CameraId, transition: Transition) -> Result<(), Error> {
        refuse(transition.problems())?;
        self.activate_checked(view, camera, transition)
    }

    /// [`activate`](Self::activate) for each view and camera.
    pub fn activate_many(&mut self, switches: impl IntoIterator<Item = (ViewId, CameraId)>) -> Result<(), Rejected> {
        apply_to_views(self, switches, World::prefetch_view, Self::activate_likewise, Self::activate)
    }

    /// Repeats the `last` activation for some views, if they are of its page and ask the same. In a storm they are.
    #[inline(always)]
    fn activate_likewise(&mut self, last: (ViewId, CameraId), some: &[(ViewId, CameraId); AT_ONCE]) -> bool {
        let is_like = |&(view, camera): &(ViewId, CameraId)| {
            view.slot() / PAGE == last.0.slot() / PAGE && camera == last.1 && self.world.views.resolve(view).is_some()
        };
        some.iter().all(is_like) && {
            let (page, ..) = self.world.page_mut(last.0.slot() as u32);
            page.cameras.views.activate_likewise(some.map(|(view, _)| (view.slot() % PAGE) as u16))
        }
    }

    #[inline(always)]
    fn activate_checked(&mut self, view: ViewId, camera: CameraId, transition: Transition) -> Result<(), Error> {
        let (view_slot, camera_slot) = (self.view_slot(view)?, self.camera_slot(camera)?);
        let (page, local, catalog) = self.world.page_mut(view_slot);
        let (views, shortcuts) = (&mut page.cameras.views, self.workers.execution.shortcuts);
        if shortcuts && matches!(transition, Transition::Profile) && views.activate_later(local, camera_slot, catalog)
            || views.activate(local, camera_slot, transition, catalog, shortcuts)
        {
            Ok(())
        } else {
            Err(rare(Error::NotListed { view, camera }))
        }
    }

    /// Lets a camera be live in this view.
    pub fn enable(&mut self, view: ViewId, camera: CameraId) -> Result<(), Error> {
        self.set_enabled(view, camera, true)
    }

    /// Keeps a camera from being live in this view. With none enabled, a view holds its pose.
    pub fn disable(&mut self, view: ViewId, camera: CameraId) -> Result<(), Error> {
        self.set_enabled(view, camera, false)
    }

    fn set_enabled(&mut self, view: ViewId, camera: CameraId, enabled: bool) -> Result<(), Error> {
        let (view, camera) = self.listed(view, camera)?;
        let (page, view, catalog) = self.world.page_mut(view);
        page.cameras.views.set_enabled(view, camera, enabled, catalog);
        Ok(())
    }

    /// Sets a camera's priority for this view alone. Giving it the definition's makes it follow the definition again.
    pub fn set_priority(&mut self, view: ViewId, camera: CameraId, priority: i32) -> Result<(), Error> {
        let (view, camera) = self.listed(view, camera)?;
        let (page, view, catalog) = self.world.page_mut(view);
        page.cameras.views.set_priority(view, camera, priority, catalog);
        Ok(())
    }

    /// Lands the view's live camera on its authored pose and ends any blend. A steered body keeps its angles.
    pub fn snap(&mut self, view: ViewId) -> Result<(), Error> {
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.cameras.views.snap(view);
        Ok(())
    }

    /// Starts a view afresh, as for a respawn or a new level: the next step cuts to its best camera as if it were new.
    ///
    /// It forgets lags, steered angles, its blend, its sequence, collision and fading shake. It keeps what the host has
    /// set: its target, cameras, priorities, zoom, up and own numbers. Its noise and its director's beat are
    /// timed from now on, so the same key and inputs give the same poses after each reset.
    pub fn reset(&mut self, view: ViewId) -> Result<(), Error> {
        self.world.reset_view(self.view_slot(view)?);
        Ok(())
    }

    /// A camera's snapshot as of the last step; `None` if it is asleep, or its body publishes nothing or a NaN.
    pub fn publish(&self, view: ViewId, camera: CameraId) -> Result<Option<Snapshot>, Error> {
        let (view, camera) = self.listed(view, camera)?;
        let published = self.world.publish(view, camera, self.workers.execution);
        Ok(published.map(|(snapshot, target)| snapshot.snapshot(self.target_in(target))))
    }

    /// Gives a camera a snapshot to start from, which may be another view's or the host's own.
    ///
    /// A live camera takes it in the next step, and any other when it next wakes. The last one given wins, also over
    /// the one that a blend entry would get.
    pub fn adopt(&mut self, view: ViewId, camera: CameraId, snapshot: &Snapshot) -> Result<(), Error> {
        let ((view, camera), snapshot) = (self.listed(view, camera)?, SnapshotLanes::checked(snapshot)?);
        let (page, view, _) = self.world.page_mut(view);
        page.cameras.views.give_snapshot(view, camera, snapshot);
        Ok(())
    }
}
