//! Bodies: the stage that gives a camera its position. Each variant is one file, and one line in [`Body`].

pub mod assisted;
pub mod dynamic_orbit;
pub mod external;
pub mod fixed;
pub mod follow;
pub mod leading_follow;
pub mod orbit;
pub mod orbit_shape;
pub mod slide;
pub mod steering;
pub mod third_person;
pub mod track;

use crate::base::settings::{Checker, Tracker, variants};
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::PackedParams;
use crate::model::path::{Path, Route};
use crate::plugin::custom::Custom;
use crate::simd::math::Vec3;

variants! {
    /// What gives a camera its position.
    pub enum Body: BodyVariant {
        /// A critically damped spring to the target point.
        Follow(follow::Follow) = "follow",
        /// A fixed yaw, pitch and distance from the damped target point.
        Orbit(orbit::Orbit) = "orbit",
        /// An orbit that the viewer steers.
        DynamicOrbit(dynamic_orbit::DynamicOrbit) = "dynamic_orbit",
        /// Stays put until the target comes too close or goes too far.
        LeadingFollow(leading_follow::LeadingFollow) = "leading_follow",
        /// Rides a path.
        Track(track::Track) = "track",
        /// Stands still.
        Fixed(fixed::Fixed) = "fixed",
        /// Placed by the host. Not for scene files.
        External(external::External) = "external",
        /// A registered plug-in.
        Plugin(Custom) = "plugin",
        /// Over a shoulder, along angles that the viewer steers.
        ThirdPerson(third_person::ThirdPerson) = "third_person",
        /// Keeps the target point at a place in the picture by moving across the line of sight.
        Slide(slide::Slide) = "slide",
    }
}

impl Body {
    /// Whether it publishes a snapshot that another body can start from.
    ///
    /// A plug-in's body says no until `Plugins::bind` or an engine has found its code.
    pub fn publishes(&self) -> bool {
        self.is_bound() && self.variant().code().publishes
    }

    /// Whether it can start from a snapshot. As with [`publishes`](Self::publishes), a plug-in must be bound.
    pub fn adopts(&self) -> bool {
        self.is_bound() && self.variant().code().adopts
    }

    fn is_bound(&self) -> bool {
        !matches!(self, Self::Plugin(custom) if custom.plugin.body().is_none())
    }
}

impl Default for Body {
    fn default() -> Self {
        follow::Follow::new().into()
    }
}

/// What the engine asks of a body's settings.
pub trait BodyVariant: Tracker {
    /// The passes of its `BodyKernel`.
    fn code(&self) -> BodyCode;

    /// Its kernel's `Params` for a step of `dt` seconds.
    fn packed(&self, dt: f64, path: Option<&Path>) -> PackedParams;

    fn check(&self, _check: &mut Checker) {}

    /// Whether it holds no place in the world, and so can work in the axes of its view's horizon.
    fn is_upright(&self) -> bool {
        false
    }

    /// Whether it wakes up where it was left.
    fn resumes(&self) -> bool {
        false
    }

    /// From its target point to where it rests, if that is always the same.
    fn rest_arm(&self) -> Option<Vec3<f32>> {
        None
    }

    fn route(&self) -> Option<Route<'_>> {
        None
    }

    /// Moves the world positions that it holds.
    fn shift(&mut self, _by: Vec3<f32>) {}
}

impl BodyVariant for Custom {
    fn code(&self) -> BodyCode {
        self.plugin.body().expect("the catalog binds a camera's plug-ins before it asks").clone()
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        self.plugin.packed(&self.settings, self.tracking(), dt)
    }

    fn check(&self, check: &mut Checker) {
        self.plugin.check(&self.settings, check);
    }

    fn shift(&mut self, by: Vec3<f32>) {
        self.plugin.shift(&mut self.settings, by);
    }
}
