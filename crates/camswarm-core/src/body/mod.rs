//! Bodies: the stage that gives a camera its position. Each variant is one file, and one line in [`Body`].

pub mod dynamic_orbit;
pub mod external;
pub mod fixed;
pub mod follow;
pub mod follow_axes;
mod kernel;
pub mod leading_follow;
pub mod orbit;
pub mod orbit_shape;
mod passes;
pub mod track;

pub use kernel::{Context, Kernel, Placement};
pub use passes::BodyPasses;

use crate::catalog::Params;
use crate::math::Vec3;
use crate::path::{Path, Route};
use crate::settings::{Checker, Stage, variants};

variants! {
    /// What gives a camera its position.
    pub enum Body: BodyVariant {
        /// A critically damped spring to the target point.
        Follow(follow::Follow),
        /// A fixed yaw, pitch and distance from the damped target point.
        Orbit(orbit::Orbit),
        /// An orbit that the viewer steers.
        DynamicOrbit(dynamic_orbit::DynamicOrbit),
        /// Stays put until the target comes too close or goes too far.
        LeadingFollow(leading_follow::LeadingFollow),
        /// Rides a path.
        Track(track::Track),
        /// Stands still.
        Fixed(fixed::Fixed),
        /// Placed by the host. Not for scene files.
        External(external::External),
    }
}

impl Body {
    /// Whether it publishes a snapshot that another body can start from.
    pub fn publishes(&self) -> bool {
        self.variant().passes().publishes
    }

    /// Whether it can start from a snapshot.
    pub fn adopts(&self) -> bool {
        self.variant().passes().adopts
    }

    /// Its `type` in a scene file, such as `dynamic_orbit`.
    pub fn type_name(&self) -> &'static str {
        self.variant().passes().type_name
    }
}

impl Default for Body {
    fn default() -> Self {
        follow::Follow::new().into()
    }
}

/// What the engine asks of a body's settings.
pub trait BodyVariant: Stage {
    /// The batch passes of its [`Kernel`].
    fn passes(&self) -> &'static BodyPasses;

    /// Its kernel's `Params` for a step of `dt` seconds.
    fn params(&self, dt: f64, path: Option<&Path>) -> Params;

    fn check(&self, _check: &mut Checker) {}

    /// Whether it wakes up where it was left.
    fn resumes(&self) -> bool {
        false
    }

    fn route(&self) -> Option<Route<'_>> {
        None
    }

    /// Moves the world positions that it holds.
    fn shift(&mut self, _by: Vec3<f32>) {}
}
