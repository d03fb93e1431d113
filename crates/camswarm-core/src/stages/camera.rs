//! A camera as it is authored.

use super::aim::Aim;
use super::aim::look_at::LookAt;
use super::body::Body;
use super::correction::StageVariant;
use super::correction::confiner::{Confiner, LastWalls};
use super::correction::framing::{Framing, FramingMode, FramingSetup};
use super::effects::Amounts;
use super::effects::collision::Collision;
use super::effects::guard::Promise;
use super::effects::noise::{Loudness, Noise};
use crate::base::error::Problem;
use crate::base::limits::MAX_CAMERA_STAGES;
use crate::base::settings::{Checker, Tracking, settings};
use crate::kernel::layout::{Layout, Wiring};
use crate::kernel::stage::StagePoint;
use crate::kernel::tuning::HeadingFrom;
use crate::model::pose::FOV_RANGE_DEG;
use crate::model::screen::ScreenPoint;
use crate::model::subject::TOP_DOWN;
use crate::plugin::code::PluginKind;
use crate::plugin::custom::{CustomStage, PluginUse};
use crate::plugin::registry::Plugins;
use crate::simd::math::{Vec3, point};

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
    /// Its plug-in stages, at most 8. Each runs at its own point of the step, and those at one point in this order.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub stages: Vec<CustomStage>,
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

    /// Adds a plug-in stage, after those that it has.
    #[must_use]
    pub fn stage(mut self, stage: impl Into<CustomStage>) -> Self {
        self.stages.push(stage.into());
        self
    }

    /// Calls `visit` with each stage besides its body and aim, in the order that they run.
    pub(crate) fn for_each_stage(&self, mut visit: impl FnMut(&dyn StageVariant)) {
        let plugins_at =
            |at| self.stages.iter().filter(move |stage| stage.plugin.stage().is_some_and(|code| code.at == at));
        let (rests_within, body_halflife) =
            (self.aim.variant().rests_within(), self.body.variant().tracking().halflife);
        let setup = self.framing.map(|framing| FramingSetup { framing, rests_within, body_halflife });
        plugins_at(StagePoint::BeforeAim).for_each(|stage| visit(stage));
        setup.and_then(FramingSetup::dolly).iter().for_each(|dolly| visit(dolly));
        self.confiner.iter().for_each(|confiner| visit(confiner));
        // The lens comes last, so that it makes up for whatever kept the camera from backing off.
        setup.and_then(FramingSetup::zoom).iter().for_each(|zoom| visit(zoom));
        plugins_at(StagePoint::AfterAim).for_each(|stage| visit(stage));
        let moves_again = plugins_at(StagePoint::AfterAim).next().is_some();
        self.confiner.filter(|_| moves_again).iter().for_each(|&confiner| visit(&LastWalls(confiner)));
    }

    /// The kernels that its rows run. Its plug-ins must be bound.
    pub(crate) fn layout(&self) -> Layout {
        let (body, aim, mut stages) = (self.body.variant(), self.aim.variant(), Vec::new());
        self.for_each_stage(|stage| stages.push(stage.code()));
        let wiring = Wiring {
            two_targets: body.tracking().role != aim.tracking().role,
            turns_offsets: body.tracking().relative || aim.tracking().relative,
            tuggable: self.tuggable,
            composes: matches!(self.aim, Aim::Composer(_)),
            is_look_at: matches!(self.aim, Aim::LookAt(_)),
        };
        Layout::new(body.code(), aim.code(), stages, wiring)
    }

    /// What gives it its heading if it is made to look straight down or up, and that heading in radians.
    pub(crate) fn top_down(&self) -> (HeadingFrom, f32) {
        let (body, aim) = (self.body.variant().tracking(), self.aim.variant().tracking());
        let (offsets, none) = (point(body.offset) - point(aim.offset), (HeadingFrom::Sight, 0.0));
        if body.role != aim.role {
            return none;
        }
        if matches!(self.body, Body::DynamicOrbit(_)) && offsets.flat_length() == 0.0 {
            return (HeadingFrom::Viewer, 0.0);
        }
        let Some(own) = self.body.variant().rest_arm() else { return none };
        let arm = own + offsets;
        let turns = |of: Tracking<'_>| of.relative || point(of.offset).flat_length() == 0.0;
        match arm.flat_length() {
            flat if flat >= arm.z.abs() * TOP_DOWN => none,
            0.0 => (HeadingFrom::World, 0.0),
            _ if own.flat_length() == 0.0 && turns(body) && turns(aim) => (HeadingFrom::Target, (-arm).heading()),
            _ => (HeadingFrom::World, (-arm).heading()),
        }
    }

    /// How much of each effect it has; `None` if it has none.
    #[inline]
    pub(crate) fn effects(&self) -> Option<Amounts> {
        (self.lens.dutch_deg != 0.0 || self.noise.is_some() || self.collision.is_some()).then(|| Amounts {
            roll: self.lens.dutch_deg.to_radians(),
            noise: self.noise.map_or_else(Loudness::default, |noise| noise.loudness()),
            clearance: self.collision.map(|collision| collision.clearance(self.aim.variant().tracking())),
        })
    }

    /// What its effects must keep of its picture.
    pub(crate) fn promise(&self) -> Promise<f32> {
        let (aim, point) = (self.aim.variant(), |[right, up]: [f32; 2]| ScreenPoint { right, up });
        let zooming = self.framing.filter(|framing| framing.mode != FramingMode::Distance);
        Promise {
            grip: f32::from(aim.keeps_within().is_some()),
            limit: point(aim.keeps_within().unwrap_or([1.0; 2])),
            room: point(aim.rests_within().map(|off| (1.0 - off) * zooming.map_or(1.0, |framing| framing.fill))),
            widest_deg: zooming.map_or(0.0, |framing| framing.fov_range_deg[1]),
        }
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

    /// The roles that its body and aim watch.
    pub fn roles(&self) -> impl Iterator<Item = &str> {
        self.body.variant().tracking().role.into_iter().chain(self.aim.variant().tracking().role)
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
            check.require("stages", self.stages.len() <= MAX_CAMERA_STAGES, || {
                format!("may hold at most {MAX_CAMERA_STAGES} stages, not {}", self.stages.len())
            });
            for (place, stage) in self.stages.iter().enumerate() {
                check.under(&format!("stages[{place}]"), |check| stage.plugin.check(&stage.settings, check));
            }
        })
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
