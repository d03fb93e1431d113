use camswarm_core::base::settings::refuse;

use crate::{Blend, Camera, CameraId, Engine, Error, Transition, ViewId, checked};

/// Camera definitions and the blend profile.
impl Engine {
    /// Adds a definition, which any number of views can list.
    ///
    /// # Errors
    /// [`Error::Invalid`] with the first of [`Camera::problems`], or for a plug-in that is not registered; [`Error::Limit`] past
    /// [`MAX_CAMERAS`](crate::limits::MAX_CAMERAS).
    pub fn add_camera(&mut self, camera: Camera) -> Result<CameraId, Error> {
        let slot = self.world.add_camera(camera, &self.workers)?;
        Ok(self.world.catalog.cameras.handle(slot))
    }

    /// A camera's definition.
    pub fn camera(&self, camera: CameraId) -> Result<&Camera, Error> {
        Ok(&self.world.catalog.current(self.camera_slot(camera)?).camera)
    }

    /// Replaces a definition while it runs, cheaply enough to do on every tick.
    ///
    /// Its cameras keep their state and use the new numbers from the next step on; a new `offset` is damped like a
    /// move of the target. A change of type, role or path restarts them instead, by the default blend.
    pub fn edit_camera(&mut self, camera: CameraId, definition: Camera) -> Result<(), Error> {
        let slot = self.camera_slot(camera)?;
        self.world.catalog.edit(slot, definition, None, &self.workers.plugins)
    }

    /// Replaces a definition and restarts its cameras, so that even a large change comes without a pop.
    ///
    /// With [`Transition::Ease`] they keep their state, and the picture eases from the old numbers to the new.
    pub fn edit_camera_with(
        &mut self,
        camera: CameraId,
        definition: Camera,
        transition: Transition,
    ) -> Result<(), Error> {
        let slot = self.camera_slot(camera)?;
        self.world.catalog.edit(slot, definition, Some(transition), &self.workers.plugins)
    }

    /// Gives one view a definition of its own for a camera that it lists; `None` takes it back. It is still that camera
    /// to the view's priorities, blends and events, but edits of the camera no longer reach it.
    ///
    /// The view keeps its state and eases to the new numbers in `ease` seconds. It takes about a kilobyte, where one of
    /// [`set_own`](Self::set_own)'s numbers takes 16 bytes.
    ///
    /// # Errors
    /// As for [`add_camera`](Self::add_camera); [`Error::Limit`] past [`MAX_OWN_CAMERAS`](crate::limits::MAX_OWN_CAMERAS).
    pub fn set_own_camera(
        &mut self,
        view: ViewId,
        camera: CameraId,
        definition: impl Into<Option<Camera>>,
        ease: f32,
    ) -> Result<(), Error> {
        let ((view, camera), ease) = (self.listed(view, camera)?, checked::within("ease", ease, 0.0..=f32::MAX)?);
        let (page, view, catalog) = self.world.page_mut(view);
        let version = definition.into().map(|own| catalog.add_own(camera, own, &self.workers.plugins)).transpose()?;
        page.cameras.views.set_own_version(view, camera, version, ease);
        Ok(())
    }

    /// The definition that a view has for a camera that it lists: [its own](Self::set_own_camera), or else the camera's.
    pub fn view_camera(&self, view: ViewId, camera: CameraId) -> Result<&Camera, Error> {
        let (view, camera) = self.listed(view, camera)?;
        let (page, view) = self.world.page(view);
        Ok(&page.cameras.views.definition(view, camera, &self.world.catalog).camera)
    }

    /// Removes a camera from the engine and from every view. Those that show it blend to their next best.
    pub fn remove_camera(&mut self, camera: CameraId) -> Result<(), Error> {
        self.world.remove_camera(self.camera_slot(camera)?);
        Ok(())
    }

    /// The length of a track's path, in metres.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the camera's body is no [`Track`](crate::Track).
    pub fn track_length(&self, camera: CameraId) -> Result<f32, Error> {
        self.path_length(self.camera_slot(camera)?)
    }

    pub(super) fn path_length(&self, camera: u32) -> Result<f32, Error> {
        let definition = self.world.catalog.current(camera);
        let no_track = || {
            Error::invalid("camera", format!("must have a `track` body, not `{}`", definition.camera.body.type_name()))
        };
        definition.path.as_ref().map(|path| path.length()).ok_or_else(no_track)
    }

    /// The bits of every camera's, zone's, sequence's and link's handle, for a host that has loaded a state.
    #[doc(hidden)]
    pub fn handles(&self) -> [Vec<u64>; 4] {
        let world = &self.world;
        let all = [&world.catalog.cameras, &world.zones.slots, &world.catalog.sequences.slots, &world.replicas.links];
        all.map(|slots| slots.iter().map(|slot| slots.handle(slot)).collect())
    }

    /// How many definitions there are.
    pub fn camera_count(&self) -> usize {
        self.world.catalog.cameras.count()
    }

    /// Sets the blend for switches that no entry matches, and for changes of target. At first it is [`Blend::new`].
    ///
    /// # Errors
    /// [`Error::Invalid`] if it asks for `inherit_state`: use an entry from any camera to any camera for that.
    pub fn set_default_blend(&mut self, blend: Blend) -> Result<(), Error> {
        refuse(blend.problems())?;
        if blend.inherit_state {
            return Err(Error::invalid(
                "inherit_state",
                "is not for the default blend; use an entry from any camera to any",
            ));
        }
        self.world.catalog.profile.default = blend;
        Ok(())
    }

    /// Sets the profile's entry for a pair of cameras, where `None` is any camera.
    ///
    /// A switch takes the first entry that exists of from→to, any→to, from→any and any→any.
    pub fn set_blend(
        &mut self,
        from: impl Into<Option<CameraId>>,
        to: impl Into<Option<CameraId>>,
        blend: Blend,
    ) -> Result<(), Error> {
        refuse(blend.problems())?;
        self.change_entry(from.into(), to.into(), Some(blend))
    }

    /// Removes the entry that [`set_blend`](Self::set_blend) made for the same pair, if there is one.
    pub fn remove_blend(
        &mut self,
        from: impl Into<Option<CameraId>>,
        to: impl Into<Option<CameraId>>,
    ) -> Result<(), Error> {
        self.change_entry(from.into(), to.into(), None)
    }

    fn change_entry(
        &mut self,
        from: Option<CameraId>,
        to: Option<CameraId>,
        blend: Option<Blend>,
    ) -> Result<(), Error> {
        let [from, to] = [from, to].map(|camera| camera.map(|camera| self.camera_slot(camera)).transpose());
        self.world.catalog.profile.set(from?, to?, blend);
        Ok(())
    }
}
