//! A camera as it is authored.

use super::aim::Aim;
use super::aim::look_at::LookAt;
use super::body::Body;
use super::correction::confiner::Confiner;
use super::correction::framing::{Framing, FramingMode};
use super::effects::collision::Collision;
use super::effects::noise::Noise;
use super::lens::Lens;
use crate::base::error::Problem;
use crate::base::limits::MAX_CAMERA_STAGES;
use crate::base::settings::{Checker, choices};
use crate::plugin::code::PluginKind;
use crate::plugin::custom::{CustomStage, PluginUse};
use crate::plugin::registry::Plugins;
use crate::simd::math::Vec3;

choices! {
    /// How a camera starts when it does not inherit.
    pub enum Wake {
        /// On its authored pose, at rest.
        #[default]
        Still,
        /// With the lag that it would have had behind its target's present velocity, so that a cut at speed does not slide.
        Moving,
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
    /// Its plug-in stages, at most 8. Each runs at its own point of the step, and those at one point in this order.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub stages: Vec<CustomStage>,
    /// How it starts when it does not inherit.
    #[cfg_attr(feature = "serde", serde(default))]
    pub wake: Wake,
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
            stages: Vec::new(),
            wake: Wake::Still,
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

    /// Sets how it starts when it does not inherit.
    #[must_use]
    pub fn wake(self, wake: Wake) -> Self {
        Self { wake, ..self }
    }

    /// Adds a plug-in stage, after those that it has.
    #[must_use]
    pub fn stage(mut self, stage: impl Into<CustomStage>) -> Self {
        self.stages.push(stage.into());
        self
    }

    /// Its bound plug-ins, in the order of [`Camera::plugin_uses`].
    #[cfg(feature = "save")]
    pub(crate) fn plugins(&self) -> impl Iterator<Item = &crate::plugin::code::Plugin> {
        let body = if let Body::Plugin(custom) = &self.body { Some(&custom.plugin) } else { None };
        let aim = if let Aim::Plugin(custom) = &self.aim { Some(&custom.plugin) } else { None };
        let bindings = body.into_iter().chain(aim).chain(self.stages.iter().map(|stage| &stage.plugin));
        bindings.filter_map(|binding| binding.0.as_ref())
    }

    /// Each place where it names a plug-in.
    pub(crate) fn plugin_uses(&mut self) -> impl Iterator<Item = PluginUse<'_>> {
        let body =
            if let Body::Plugin(custom) = &mut self.body { Some(custom.used_as(PluginKind::Body)) } else { None };
        let aim = if let Aim::Plugin(custom) = &mut self.aim { Some(custom.used_as(PluginKind::Aim)) } else { None };
        body.into_iter().chain(aim).chain(self.stages.iter_mut().enumerate().map(|(place, stage)| stage.used_at(place)))
    }

    /// Moves the world positions that it holds.
    pub(crate) fn shift(&mut self, by: Vec3<f32>) {
        self.body.variant_mut().shift(by);
        self.aim.variant_mut().shift(by);
        self.stages.iter_mut().for_each(|stage| stage.plugin.shift(&mut stage.settings, by));
        self.confiner.iter_mut().for_each(|confiner| confiner.shift(by));
    }

    /// The role of the foe that it locks on.
    pub(crate) fn foe(&self) -> Option<&str> {
        if let Body::ThirdPerson(third) = &self.body { third.lock_on.as_deref() } else { None }
    }

    /// The roles that its body and aim watch, and the one that it locks on.
    pub fn roles(&self) -> impl Iterator<Item = &str> {
        self.body.variant().tracking().role.into_iter().chain(self.aim.variant().tracking().role).chain(self.foe())
    }

    /// Every value that is out of range. An engine takes the camera if there is none.
    ///
    /// A plug-in's own settings are checked once [`Plugins::bind`] or an engine has found it.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.under("lens", |check| self.lens.check(check));
            check.under("body", |check| {
                check.tracking(self.body.variant().tracking());
                self.body.variant().check(check);
            });
            check.under("aim", |check| {
                check.tracking(self.aim.variant().tracking());
                self.aim.variant().check(check);
            });
            check.under("framing", |check| self.framing.iter().for_each(|framing| framing.check(check)));
            check.under("confiner", |check| self.confiner.iter().for_each(|confiner| confiner.check(check)));
            check.under("collision", |check| self.collision.iter().for_each(|collision| collision.check(check)));
            check.under("noise", |check| self.noise.iter().for_each(|noise| noise.check(check)));
            self.check_fit(check);
            check.require("stages", self.stages.len() <= MAX_CAMERA_STAGES, || {
                format!("may hold at most {MAX_CAMERA_STAGES} stages, not {}", self.stages.len())
            });
            for (place, stage) in self.stages.iter().enumerate() {
                check.under(&format!("stages[{place}]"), |check| stage.plugin.check(&stage.settings, check));
            }
        })
    }

    /// Checks the parts that need each other.
    fn check_fit(&self, check: &mut Checker) {
        let (slides, is_fixed, aim) =
            (matches!(self.body, Body::Slide(_)), matches!(self.aim, Aim::Fixed(_)), self.aim.type_name());
        let is_steerable = matches!(self.body, Body::ThirdPerson(_));
        check.require("aim.type", is_steerable || !matches!(self.aim, Aim::Steered(_)), || {
            format!("is `steered`, which needs a `third_person` body, not `{}`", self.body.type_name())
        });
        check.require("aim.type", is_fixed || !slides, || format!("must be `fixed` for a `slide` body, not `{aim}`"));
        check.require("confiner.picture", is_fixed || self.confiner.is_none_or(|confiner| !confiner.picture), || {
            format!("needs the aim `fixed`, not `{aim}`")
        });
        check.require("collision", self.collision.is_none() || self.lens.orthographic_height.is_none(), || {
            "needs a perspective lens, since pulling an orthographic camera in does not clear its picture".into()
        });
        let zooms = self.framing.is_some_and(|framing| framing.mode != FramingMode::Distance);
        check.require("framing.mode", !(slides && zooms) || self.lens.orthographic_height.is_some(), || {
            "must be `distance` for a `slide` body with a perspective lens".into()
        });
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Body::default())
    }
}

impl Plugins {
    /// Finds each plug-in that a camera names, and returns a problem for each that is missing or of another kind.
    ///
    /// An engine does this itself. Call it to have [`Camera::problems`] check the plug-ins' settings beforehand.
    pub fn bind(&self, camera: &mut Camera) -> Vec<Problem> {
        camera.plugin_uses().filter_map(|used| self.bind_use(used).err()).collect()
    }
}
