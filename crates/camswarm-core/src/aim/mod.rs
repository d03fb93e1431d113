//! Aims: the stage that gives a camera its rotation. Each variant is one file, and one line in [`Aim`].

pub mod clamped_look;
pub mod composer;
pub mod external;
mod kernel;
pub mod look_at;
pub mod matching;
mod sighting;
pub mod turning;
mod write;

pub use kernel::{AimPasses, Aimed, Context, Facing, Kernel};
pub use write::Screens;

use crate::catalog::Params;
use crate::settings::{Checker, Stage, variants};

variants! {
    /// What gives a camera its rotation. An aim never inherits: it starts fresh from its body's position.
    pub enum Aim: AimVariant {
        /// Faces the damped target point, horizon level.
        LookAt(look_at::LookAt),
        /// Faces the damped target point, within limits.
        ClampedLook(clamped_look::ClampedLook),
        /// Keeps the target point at a place in the picture.
        Composer(composer::Composer),
        /// Takes the target's own rotation, damped.
        Match(matching::Match),
        /// Turned by the host. Not for scene files.
        External(external::ExternalAim),
    }
}

impl Aim {
    /// Its `type` in a scene file, such as `look_at`.
    pub fn type_name(&self) -> &'static str {
        self.variant().passes().type_name
    }
}

impl Default for Aim {
    fn default() -> Self {
        look_at::LookAt::new().into()
    }
}

/// What the engine asks of an aim's settings.
pub trait AimVariant: Stage {
    /// The batch pass of its [`Kernel`].
    fn passes(&self) -> &'static AimPasses;

    /// Its kernel's `Params` for a step of `dt` seconds.
    fn params(&self, dt: f64) -> Params;

    fn check(&self, _check: &mut Checker) {}

    /// How far from the middle of the picture it lets a still subject be, across and up or down: 0 to 1.
    fn rests_within(&self) -> [f32; 2] {
        [0.0; 2]
    }
}
