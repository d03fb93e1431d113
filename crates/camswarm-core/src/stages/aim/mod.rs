//! Aims: the stage that gives a camera its rotation. Each variant is one file, and one line in [`Aim`].

pub mod clamped_look;
pub mod composer;
pub mod external;
pub mod gazing;
pub mod look_at;
pub mod matching;
pub mod showing;
pub mod turning;

use crate::base::settings::{Checker, Tracker, variants};
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::PackedParams;
use crate::model::screen::ScreenPoint;
use crate::plugin::custom::Custom;
use crate::simd::math::Vec3;

variants! {
    /// What gives a camera its rotation. An aim never inherits: it starts fresh from its body's position.
    pub enum Aim: AimVariant {
        /// Faces the damped target point, horizon level.
        LookAt(look_at::LookAt) = "look_at",
        /// Faces the damped target point, within limits.
        ClampedLook(clamped_look::ClampedLook) = "clamped_look",
        /// Keeps the target point at a place in the picture.
        Composer(composer::Composer) = "composer",
        /// Takes the target's own rotation, damped.
        Match(matching::Match) = "match",
        /// Turned by the host. Not for scene files.
        External(external::ExternalAim) = "external",
        /// A registered plug-in.
        Plugin(Custom) = "plugin",
        /// Faces along the angles of a `third_person` body.
        Steered(gazing::Steered) = "steered",
        /// Always faces one way.
        Fixed(gazing::FixedAim) = "fixed",
    }
}

impl Aim {
    /// Whether it faces along angles of its own.
    #[inline]
    pub(crate) fn gazes(&self) -> bool {
        matches!(self, Self::Steered(_) | Self::Fixed(_))
    }
}

impl Default for Aim {
    fn default() -> Self {
        look_at::LookAt::new().into()
    }
}

/// What the engine asks of an aim's settings.
pub trait AimVariant: Tracker {
    /// The pass of its `AimKernel`.
    fn code(&self) -> AimCode;

    /// Its kernel's `Params` for a step of `dt` seconds.
    fn packed(&self, dt: f64) -> PackedParams;

    fn check(&self, _check: &mut Checker) {}

    /// How far from the middle of the picture it lets a still subject be, across and up or down: 0 to 1.
    fn rests_within(&self) -> [f32; 2] {
        [0.0; 2]
    }

    /// How far from the middle of the picture it ever lets its subject be, if it looks at one.
    fn keeps_within(&self) -> Option<[f32; 2]> {
        None
    }

    /// Whether it can show a subject at this line from the camera, through a picture of this half size.
    fn can_show(&self, _line: Vec3<f32>, _half_size: ScreenPoint<f32>) -> bool {
        true
    }

    /// Whether [`can_show`](Self::can_show) is worth asking.
    fn has_blind_side(&self) -> bool {
        false
    }

    /// Moves the world positions that it holds.
    fn shift(&mut self, _by: Vec3<f32>) {}
}

impl AimVariant for Custom {
    fn code(&self) -> AimCode {
        self.plugin.aim().expect("the catalog binds a camera's plug-ins before it asks").clone()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        self.plugin.packed(&self.settings, self.tracking(), dt)
    }

    fn check(&self, check: &mut Checker) {
        self.plugin.check(&self.settings, check);
    }

    fn shift(&mut self, by: Vec3<f32>) {
        self.plugin.shift(&mut self.settings, by);
    }
}
