use camswarm_core::model::input::Adjustments;

use crate::bulk::apply_each;
use crate::{CameraId, Engine, Error, OwnNumber, Rejected, ViewId, checked};
use camswarm_core::model::horizon::tipped;
use camswarm_core::simd::math::Quat;

/// What a viewer controls.
impl Engine {
    /// Turns the view's live dynamic orbit or third person by this many degrees, as a mouse does. Calls before a step add up.
    ///
    /// A plug-in is told of this and of [`set_orbit_rate`](Self::set_orbit_rate) as its `turn`.
    #[inline]
    pub fn orbit(&mut self, view: ViewId, yaw_deg: f32, pitch_deg: f32) -> Result<(), Error> {
        let by = checked::angles(yaw_deg, pitch_deg)?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.controls.displace(view, by);
        Ok(())
    }

    /// [`orbit`](Self::orbit) for each view, yaw and pitch.
    pub fn orbit_many(&mut self, turns: impl IntoIterator<Item = (ViewId, f32, f32)>) -> Result<(), Rejected> {
        apply_each(turns, |(view, yaw_deg, pitch_deg)| self.orbit(view, yaw_deg, pitch_deg))
    }

    /// Turns whichever steered camera is live by this many degrees a second, as a stick does, until it is set again.
    #[inline]
    pub fn set_orbit_rate(&mut self, view: ViewId, yaw_deg: f32, pitch_deg: f32) -> Result<(), Error> {
        let rate = checked::angles(yaw_deg, pitch_deg)?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.controls.rates.change(view, |_| rate);
        Ok(())
    }

    /// [`set_orbit_rate`](Self::set_orbit_rate) for each view, yaw and pitch.
    pub fn set_orbit_rates(&mut self, rates: impl IntoIterator<Item = (ViewId, f32, f32)>) -> Result<(), Rejected> {
        apply_each(rates, |(view, yaw_deg, pitch_deg)| self.set_orbit_rate(view, yaw_deg, pitch_deg))
    }

    /// Multiplies the distance of the view's orbits, third persons and slides, or their orthographic height, by 0.001 to
    /// 1000, damped by their half-life. At first it is 1.
    pub fn set_zoom(&mut self, view: ViewId, distance_factor: f32) -> Result<(), Error> {
        let zoom = checked::within("distance_factor", distance_factor, 1e-3..=1e3)?;
        self.adjust(view, |adjustments| Adjustments { zoom, ..adjustments })
    }

    /// Adds -178 to 178 degrees to the field of view of all the view's cameras. The sum stays within 1 to 179.
    pub fn set_fov_offset_deg(&mut self, view: ViewId, offset_deg: f32) -> Result<(), Error> {
        let fov_offset_deg = checked::within("offset_deg", offset_deg, -178.0..=178.0)?;
        self.adjust(view, |adjustments| Adjustments { fov_offset_deg, ..adjustments })
    }

    /// Sets the view's width over its height, 0.01 to 100. At first it is 16:9.
    pub fn set_aspect(&mut self, view: ViewId, aspect: f32) -> Result<(), Error> {
        let aspect = checked::within("aspect", aspect, 0.01..=100.0)?;
        self.adjust(view, |adjustments| Adjustments { aspect, ..adjustments })
    }

    /// Gives one view a number of its own for one camera, which it need not list; `None` takes it back.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is outside the number's [`range`](OwnNumber::range), or is a progress and the camera no track.
    #[inline]
    pub fn set_own(
        &mut self,
        view: ViewId,
        camera: CameraId,
        number: OwnNumber,
        value: impl Into<Option<f32>>,
    ) -> Result<(), Error> {
        let (value, camera) = (value.into(), self.camera_slot(camera)?);
        if let Some(value) = value.filter(|value| !number.range().contains(value)) {
            checked::within("value", value, number.range())?;
        }
        if number == OwnNumber::TrackProgress && value.is_some() {
            self.path_length(camera)?;
        }
        let (page, view, catalog) = self.world.page_mut(self.view_slot(view)?);
        page.set_own(view, camera, number, value, catalog);
        Ok(())
    }

    /// [`set_own`](Self::set_own) for each view and value.
    pub fn set_own_many(
        &mut self,
        camera: CameraId,
        number: OwnNumber,
        values: impl IntoIterator<Item = (ViewId, Option<f32>)>,
    ) -> Result<(), Rejected> {
        apply_each(values, |(view, value)| self.set_own(view, camera, number, value))
    }

    /// The number that a view has of its own for a camera, if it has one.
    pub fn own(&self, view: ViewId, camera: CameraId, number: OwnNumber) -> Result<Option<f32>, Error> {
        let (page, view) = self.world.page(self.view_slot(view)?);
        Ok(page.controls.own.get(view, self.camera_slot(camera)?, number))
    }

    /// Sets which way is up for a view, at any length above 0. At first it is +Z.
    ///
    /// Its horizon, its offsets, its headings and its curved blends go by that from the next step on, undamped. Each
    /// call tips the [horizon](Self::set_horizon) by the least turn, so a walk round a planet never spins the view.
    #[inline]
    pub fn set_up(&mut self, view: ViewId, up: impl Into<[f32; 3]>) -> Result<(), Error> {
        let up = checked::direction("up", up.into())?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        let horizon = tipped(page.controls.horizons.get(view), up);
        page.controls.set_horizon(view, horizon);
        Ok(())
    }

    /// [`set_up`](Self::set_up) for each view and direction.
    pub fn set_ups<U: Into<[f32; 3]>>(&mut self, ups: impl IntoIterator<Item = (ViewId, U)>) -> Result<(), Rejected> {
        apply_each(ups, |(view, up)| self.set_up(view, up))
    }

    /// Sets a view's up and the direction that its headings count from: where this quaternion turns +Z and +Y to.
    pub fn set_horizon(&mut self, view: ViewId, rotation: impl Into<[f32; 4]>) -> Result<(), Error> {
        let horizon = checked::rotation(rotation.into())?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.controls.set_horizon(view, horizon);
        Ok(())
    }

    /// The quaternion that turns +Z to a view's up, and +Y to its heading of 0.
    pub fn horizon(&self, view: ViewId) -> Result<[f32; 4], Error> {
        let (page, view) = self.world.page(self.view_slot(view)?);
        Ok(page.controls.horizons.get::<Quat<f32>>(view).into())
    }

    pub(super) fn adjust(
        &mut self,
        view: ViewId,
        change: impl FnOnce(Adjustments<f32>) -> Adjustments<f32>,
    ) -> Result<(), Error> {
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.controls.adjustments.change(view, change);
        Ok(())
    }

    /// Places one view's camera, awake or not: an [`External`](crate::External) body takes the position, in metres,
    /// and an [`ExternalAim`](crate::ExternalAim) the rotation. Other stages ignore them.
    pub fn set_external_pose(
        &mut self,
        view: ViewId,
        camera: CameraId,
        position: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<(), Error> {
        let (position, rotation) = (checked::point("position", position.into())?, checked::rotation(rotation.into())?);
        let (view, camera) = self.listed(view, camera)?;
        let (page, view, catalog) = self.world.page_mut(view);
        page.cameras.set_hosted_pose(view, camera, position, rotation, catalog);
        Ok(())
    }
}
