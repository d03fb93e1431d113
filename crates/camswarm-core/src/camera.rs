//! A camera as it is authored.

use crate::math::Vec3;
use crate::settings::{Checker, settings};
use crate::{Aim, Body, Collision, Confiner, Framing, LookAt, Noise, Problem};

/// The narrowest and the widest field of view, in degrees.
pub const FOV_RANGE_DEG: [f32; 2] = [1.0, 179.0];

settings! {
    /// What a camera sees.
    #[derive(Copy)]
    pub struct Lens {
        /// The vertical field of view, 1 to 179 degrees.
        fov_deg: f32 = 60.0,
        /// In place of `fov_deg`: the focal length, in millimetres. It must give a field of view of 1 to 179 degrees.
        focal_length_mm: Option<f32> as f32 = None,
        /// The sensor's height for `focal_length_mm`, in millimetres, above 0. The view's aspect gives its width.
        sensor_height_mm: f32 = 24.0,
        /// The near clipping plane, in metres, above 0.
        near: f32 = 0.1,
        /// The far clipping plane, in metres, beyond `near`.
        far: f32 = 1000.0,
        /// The roll about the line of sight, -180 to 180 degrees. Positive leans the camera's top to the right.
        dutch_deg: f32 = 0.0,
    }
}

impl Lens {
    /// The vertical field of view in degrees, whichever way it was given.
    pub fn vertical_fov_deg(&self) -> f32 {
        let half_angle = |length: f32| libm::atan2(f64::from(self.sensor_height_mm) / 2.0, f64::from(length));
        self.focal_length_mm.map_or(self.fov_deg, |length| (2.0 * half_angle(length)).to_degrees() as f32)
    }

    fn check(&self, check: &mut Checker) {
        check.range("fov_deg", self.fov_deg, FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]);
        check.positive("sensor_height_mm", self.sensor_height_mm);
        if let Some(length) = self.focal_length_mm.filter(|_| self.sensor_height_mm > 0.0) {
            let fov_deg = self.vertical_fov_deg();
            check.require("focal_length_mm", (FOV_RANGE_DEG[0]..=FOV_RANGE_DEG[1]).contains(&fov_deg), || {
                format!("must give a field of view of 1 to 179 degrees, and {length} gives {fov_deg}")
            });
        }
        check.range("dutch_deg", self.dutch_deg, -180.0..=180.0);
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
    /// What keeps a whole group in its picture.
    #[cfg_attr(feature = "serde", serde(default))]
    pub framing: Option<Framing>,
    /// The box that it stays in.
    #[cfg_attr(feature = "serde", serde(default))]
    pub confiner: Option<Confiner>,
    /// Whether zones can tug at it.
    #[cfg_attr(feature = "serde", serde(default = "enabled_by_default"))]
    pub tuggable: bool,
    /// What keeps it out of the host's walls, if anything.
    #[cfg_attr(feature = "serde", serde(default))]
    pub collision: Option<Collision>,
    /// Its hand-held shake, if any.
    #[cfg_attr(feature = "serde", serde(default))]
    pub noise: Option<Noise>,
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
            framing: None,
            confiner: None,
            tuggable: true,
            collision: None,
            noise: None,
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

    /// Sets what keeps it out of the host's walls.
    #[must_use]
    pub fn collision(self, collision: impl Into<Option<Collision>>) -> Self {
        Self { collision: collision.into(), ..self }
    }

    /// Sets its hand-held shake.
    #[must_use]
    pub fn noise(self, noise: impl Into<Option<Noise>>) -> Self {
        Self { noise: noise.into(), ..self }
    }

    /// Sets what keeps a whole group in its picture.
    #[must_use]
    pub fn framing(self, framing: Framing) -> Self {
        Self { framing: Some(framing), ..self }
    }

    /// Sets the box that it stays in.
    #[must_use]
    pub fn confiner(self, confiner: Confiner) -> Self {
        Self { confiner: Some(confiner), ..self }
    }

    /// Sets whether zones can tug at it, as they can by default.
    #[must_use]
    pub fn tuggable(self, tuggable: bool) -> Self {
        Self { tuggable, ..self }
    }

    /// Moves the world positions that it holds.
    pub(crate) fn shift(&mut self, by: Vec3<f32>) {
        self.body.variant_mut().shift(by);
        self.confiner.iter_mut().for_each(|confiner| confiner.shift(by));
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
            check.under("framing", |check| self.framing.iter().for_each(|framing| framing.check(check)));
            check.under("confiner", |check| self.confiner.iter().for_each(|confiner| confiner.check(check)));
            check.under("collision", |check| self.collision.iter().for_each(|collision| collision.check(check)));
            check.under("noise", |check| self.noise.iter().for_each(|noise| noise.check(check)));
        })
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Body::default())
    }
}
