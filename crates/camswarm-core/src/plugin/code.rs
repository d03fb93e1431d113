//! A plug-in: a kernel with its name and its settings.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::setting::{Setting, SettingFloats, Value, Values, setting_floats};
use crate::base::settings::{Checker, Tracking};
use crate::kernel::passes::aim::AimCode;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::passes::stage::StageCode;
use crate::kernel::tuning::PackedParams;
use crate::simd::math::{Vec3, point};

/// What a plug-in is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PluginKind {
    /// It gives a camera its position.
    Body,
    /// It gives a camera its rotation.
    Aim,
    /// It corrects a camera's pose.
    Stage,
}

impl PluginKind {
    /// `body`, `aim` or `stage`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Aim => "aim",
            Self::Stage => "stage",
        }
    }
}

pub enum Code {
    Body(BodyCode),
    Aim(AimCode),
    Stage(StageCode),
}

/// Works out a kernel's parameters from its settings and the step's length.
pub type Packer = dyn Fn(&SettingFloats, Tracking<'_>, f64) -> PackedParams + Send + Sync + RefUnwindSafe;

struct Parts {
    name: String,
    settings: Vec<Setting>,
    code: Code,
    packer: Box<Packer>,
}

/// A body, an aim or a stage of your own, ready to be registered. Copies share their code.
#[derive(Clone)]
pub struct Plugin(Arc<Parts>);

impl Plugin {
    pub(crate) fn new(name: &str, settings: Vec<Setting>, mut code: Code, packer: Box<Packer>) -> Self {
        match &mut code {
            Code::Body(BodyCode { identity, .. })
            | Code::Aim(AimCode { identity, .. })
            | Code::Stage(StageCode { identity, .. }) => identity.is_plugin = true,
        }
        Self(Arc::new(Parts { name: name.to_owned(), settings, code, packer }))
    }

    /// What definitions call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it is a body, an aim or a stage.
    pub fn kind(&self) -> PluginKind {
        match self.0.code {
            Code::Body(_) => PluginKind::Body,
            Code::Aim(_) => PluginKind::Aim,
            Code::Stage(_) => PluginKind::Stage,
        }
    }

    /// Its own settings.
    pub fn settings(&self) -> &[Setting] {
        &self.0.settings
    }

    /// What decides its columns in a row: how many it keeps, and whether they come after the aim's.
    #[cfg(feature = "save")]
    pub(crate) fn footprint(&self) -> (usize, bool) {
        match &self.0.code {
            Code::Body(BodyCode { identity, .. }) | Code::Aim(AimCode { identity, .. }) => (identity.fields, false),
            Code::Stage(stage) => (stage.identity.fields, stage.at == crate::kernel::stage::StagePoint::AfterAim),
        }
    }
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plugin").field("name", &self.name()).field("kind", &self.kind()).finish_non_exhaustive()
    }
}

/// The plug-in that a definition's name was found to mean. It is no part of the definition's value.
#[derive(Clone, Debug, Default)]
pub struct Binding(pub Option<Plugin>);

impl PartialEq for Binding {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Binding {
    fn parts(&self) -> Option<&Parts> {
        self.0.as_ref().map(|plugin| &*plugin.0)
    }

    pub fn body(&self) -> Option<&BodyCode> {
        if let Code::Body(code) = &self.parts()?.code { Some(code) } else { None }
    }

    pub fn aim(&self) -> Option<&AimCode> {
        if let Code::Aim(code) = &self.parts()?.code { Some(code) } else { None }
    }

    pub fn stage(&self) -> Option<&StageCode> {
        if let Code::Stage(code) = &self.parts()?.code { Some(code) } else { None }
    }

    pub fn packed(&self, values: &Values, tracking: Tracking<'_>, dt: f64) -> PackedParams {
        let packed = |parts: &Parts| (parts.packer)(&setting_floats(&parts.settings, values), tracking, dt);
        self.parts().map(packed).unwrap_or_default()
    }

    pub fn check(&self, values: &Values, check: &mut Checker) {
        let Some(Parts { name, settings, .. }) = self.parts() else { return };
        check.under("settings", |check| {
            for (key, &value) in values {
                match settings.iter().find(|setting| setting.key == *key) {
                    Some(setting) => setting.check(value, check),
                    None => check.require(key, false, || {
                        let keys: Vec<&str> = settings.iter().map(|setting| setting.key.as_str()).collect();
                        let known = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
                        format!("is not a setting of {name:?}, which has {known}")
                    }),
                }
            }
        });
    }

    /// Moves the settings that are points, whether they were given or left at their defaults.
    pub fn shift(&self, values: &mut Values, by: Vec3<f32>) {
        for setting in self.parts().into_iter().flat_map(|parts| &parts.settings).filter(|setting| setting.is_point) {
            if let Value::Vector(place) = values.entry(setting.key.clone()).or_insert(setting.default) {
                *place = (point(*place) + by).bounded().into();
            }
        }
    }
}
