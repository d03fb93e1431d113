//! A camera as it is authored.

use crate::settings::{Checker, settings};
use crate::{Aim, Body, LookAt, Problem};

/// The narrowest and the widest field of view, in degrees.
pub const FOV_RANGE_DEG: [f32; 2] = [1.0, 179.0];

settings! {
    /// What a camera sees.
    #[derive(Copy)]
    pub struct Lens {
        /// The vertical field of view, 1 to 179 degrees.
        fov_deg: f32 = 60.0,
        /// The near clipping plane, in metres, above 0.
        near: f32 = 0.1,
        /// The far clipping plane, in metres, beyond `near`.
        far: f32 = 1000.0,
    }
}

impl Lens {
    fn check(&self, check: &mut Checker) {
        check.range("fov_deg", self.fov_deg, FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]);
        check.positive("near", self.near);
        check.require("far", self.far.is_finite() && (self.far > self.near || self.near.is_nan()), || {
            format!("must be finite and beyond near ({}), not {}", self.near, self.far)
        });
    }
}

/// A camera definition: a body, an aim and a lens, shared by any number of views.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Camera {
    /// What scenes and reports call it. The engine does not read it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub name: String,
    /// A view shows its enabled camera of highest priority.
    #[cfg_attr(feature = "serde", serde(default))]
    pub priority: i32,
    /// Whether it can be live, unless a view says otherwise.
    #[cfg_attr(feature = "serde", serde(default = "enabled_by_default"))]
    pub enabled: bool,
    /// What it sees.
    #[cfg_attr(feature = "serde", serde(default))]
    pub lens: Lens,
    /// What gives it its position.
    pub body: Body,
    /// What gives it its rotation.
    #[cfg_attr(feature = "serde", serde(default))]
    pub aim: Aim,
}

const fn enabled_by_default() -> bool {
    true
}

impl Camera {
    /// An enabled camera of priority 0 that looks at its view's target through a 60° lens.
    pub fn new(body: impl Into<Body>) -> Self {
        Self {
            name: String::new(),
            priority: 0,
            enabled: enabled_by_default(),
            lens: Lens::new(),
            body: body.into(),
            aim: LookAt::new().into(),
        }
    }

    /// Sets what scenes and reports call it.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets its priority. The highest wins.
    #[must_use]
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Sets whether it can be live.
    #[must_use]
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Sets what it sees.
    #[must_use]
    pub fn lens(self, lens: Lens) -> Self {
        Self { lens, ..self }
    }

    /// Sets what gives it its rotation.
    #[must_use]
    pub fn aim(self, aim: impl Into<Aim>) -> Self {
        Self { aim: aim.into(), ..self }
    }

    /// The roles that its body and aim watch.
    pub fn roles(&self) -> impl Iterator<Item = &str> {
        self.body.variant().watch().role.into_iter().chain(self.aim.variant().watch().role)
    }

    /// Every value that is out of range. An engine takes the camera if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.under("lens", |check| self.lens.check(check));
            check.under("body", |check| {
                check.watch(self.body.variant().watch());
                self.body.variant().check(check);
            });
            check.under("aim", |check| {
                check.watch(self.aim.variant().watch());
                self.aim.variant().check(check);
            });
        })
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Body::default())
    }
}
