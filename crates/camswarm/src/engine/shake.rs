use camswarm_core::model::input::Adjustments;

use crate::{Engine, Error, Impulse, Pose, ShakeLimits, ViewId, checked};
use camswarm_core::base::settings::refuse;

/// Shake. It is added last, and never reaches a camera's damping.
impl Engine {
    /// Shakes every view within the impulse's radius, from the next step on.
    ///
    /// # Errors
    /// [`Error::Invalid`] with the first of [`Impulse::problems`]; [`Error::Limit`] past
    /// [`MAX_IMPULSES`](crate::limits::MAX_IMPULSES).
    pub fn add_impulse(&mut self, impulse: Impulse) -> Result<(), Error> {
        self.world.impulses.add(impulse)
    }

    /// Multiplies the view's [`Noise`](crate::Noise) and impulses by 0 to 10, where 0 turns them off. At first it is 1.
    pub fn set_shake_gain(&mut self, view: ViewId, gain: f32) -> Result<(), Error> {
        let shake_gain = checked::within("gain", gain, 0.0..=10.0)?;
        self.adjust(view, |adjustments| Adjustments { shake_gain, ..adjustments })
    }

    /// Caps the sum of the impulses that a view feels, and scales its shake to its lens.
    ///
    /// # Errors
    /// [`Error::Invalid`] with the first of [`ShakeLimits::problems`].
    pub fn set_shake_limits(&mut self, view: ViewId, limits: ShakeLimits) -> Result<(), Error> {
        refuse(limits.problems())?;
        let (page, view, _) = self.world.page_mut(self.view_slot(view)?);
        page.controls.calms.change(view, |_| limits.calm());
        Ok(())
    }

    /// A view's pose without its shake, for aiming and other gameplay. It includes collision and the Dutch angle.
    pub fn unshaken_pose(&self, view: ViewId) -> Result<Pose, Error> {
        let slot = self.view_slot(view)?;
        let (page, view) = self.world.page(slot);
        Ok(page.effects.unshaken(view, self.poses()[slot as usize]))
    }
}
