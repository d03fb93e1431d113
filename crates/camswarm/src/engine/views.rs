use camswarm_core::base::handle::NONE;
use camswarm_core::base::settings::refuse;
use camswarm_core::world::World;

use crate::bulk::apply_to_views;
use crate::{CameraId, Engine, Error, Rejected, TargetId, Transition, ViewId};

/// Views, and what they watch.
impl Engine {
    /// Adds a viewer who follows `target` (with `None`, the origin) through these cameras.
    ///
    /// The next step cuts to the camera of highest priority, the first listed among equals.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a camera is listed twice; [`Error::Limit`] past [`MAX_VIEWS`](crate::limits::MAX_VIEWS)
    /// or [`MAX_VIEW_CAMERAS`](crate::limits::MAX_VIEW_CAMERAS).
    pub fn add_view(&mut self, target: impl Into<Option<TargetId>>, cameras: &[CameraId]) -> Result<ViewId, Error> {
        let target = self.optional_target(target.into())?;
        let (mut short, mut long) = ([0; 16], Vec::new());
        let slots = short.get_mut(..cameras.len()).unwrap_or_else(|| {
            long.resize(cameras.len(), 0);
            &mut long
        });
        for (slot, &camera) in slots.iter_mut().zip(cameras) {
            *slot = self.camera_slot(camera)?;
        }
        let slot = self.world.add_view(slots, target, self.workers.execution)?;
        Ok(self.world.views.handle(slot))
    }

    /// Removes a view. Its slot is a hole until another view takes it; the slot freed last is taken first.
    pub fn remove_view(&mut self, view: ViewId) -> Result<(), Error> {
        self.world.prefetch_removal(view.slot());
        self.world.remove_view(self.view_slot(view)?);
        Ok(())
    }

    /// [`remove_view`](Self::remove_view) for each view. It is quicker where they are many and scattered.
    pub fn remove_views(&mut self, views: impl IntoIterator<Item = ViewId>) -> Result<(), Rejected> {
        let remove = |engine: &mut Self, view, ()| engine.view_slot(view).map(|slot| engine.world.remove_view(slot));
        apply_to_views(self, views.into_iter().map(|view| (view, ())), World::prefetch_removal, |_, _, _| false, remove)
    }

    /// How many views there are.
    pub fn view_count(&self) -> usize {
        self.world.views.count()
    }

    /// Every view, by slot.
    pub fn views(&self) -> impl Iterator<Item = ViewId> {
        self.world.views.iter().map(|slot| self.world.views.handle(slot))
    }

    /// The view that has a slot of [`poses`](Self::poses), or `None` for a hole.
    pub fn view_at(&self, slot: usize) -> Option<ViewId> {
        let views = &self.world.views;
        u32::try_from(slot).ok().filter(|&slot| views.in_use(slot)).map(|slot| views.handle(slot))
    }

    /// Gives a view a key of its own, such as a player's id. Its noise and its staggered work are seeded by this
    /// alone, so that they do not depend on its slot. At first it is 0.
    pub fn set_view_key(&mut self, view: ViewId, key: u64) -> Result<(), Error> {
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.set_key(view, key);
        Ok(())
    }

    /// Whether a view lists a camera.
    #[inline]
    pub fn lists(&self, view: ViewId, camera: CameraId) -> Result<bool, Error> {
        let (page, view) = self.world.page(self.view_slot(view)?);
        Ok(page.cameras.views.lists(view, self.camera_slot(camera)?, &self.world.catalog))
    }

    /// Adds a camera to the end of a view's list, unless it is there.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`MAX_VIEW_CAMERAS`](crate::limits::MAX_VIEW_CAMERAS).
    pub fn add_view_camera(&mut self, view: ViewId, camera: CameraId) -> Result<(), Error> {
        let camera = self.camera_slot(camera)?;
        let (page, view, catalog) = self.world.page_mut(self.view_slot(view)?);
        page.cameras.views.add_camera(view, camera, catalog)
    }

    /// Takes a camera off one view's list. If the view shows it, it blends to its next best.
    pub fn remove_view_camera(&mut self, view: ViewId, camera: CameraId) -> Result<(), Error> {
        let (view, camera) = self.listed(view, camera)?;
        let (page, view, catalog) = self.world.page_mut(view);
        page.cameras.views.remove_camera(view, camera, catalog);
        Ok(())
    }

    /// Makes a view follow another target. Its camera snaps to it, and the view gets there by the default blend.
    pub fn follow(&mut self, view: ViewId, target: TargetId) -> Result<(), Error> {
        self.follow_with(view, target, Transition::Profile)
    }

    /// [`follow`](Self::follow) by a transition of its own.
    pub fn follow_with(&mut self, view: ViewId, target: TargetId, transition: Transition) -> Result<(), Error> {
        refuse(transition.problems())?;
        let target = self.target_slot(target)?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.cameras.views.follow(view, target, transition);
        Ok(())
    }

    /// Says whom one view's cameras watch where a body or aim names `role`; `None` undoes it. A change is shown like
    /// one of [`follow`](Self::follow).
    ///
    /// A role that a view has not bound is the [shared one](Self::bind_shared_role), and failing that the view's target.
    pub fn bind_role(&mut self, view: ViewId, role: &str, target: impl Into<Option<TargetId>>) -> Result<(), Error> {
        let target = self.optional_target(target.into())?;
        let (page, view, catalog) = self.world.page_mut(self.view_slot(view)?);
        page.cameras.views.bind_role(view, catalog.roles.intern(role)?, target);
        Ok(())
    }

    /// Binds a role for every view that has not bound it itself; `None` undoes it.
    pub fn bind_shared_role(&mut self, role: &str, target: impl Into<Option<TargetId>>) -> Result<(), Error> {
        let target = self.optional_target(target.into())?.unwrap_or(NONE);
        self.world.catalog.bind_shared_role(role, target)
    }
}
