//! How a camera names a plug-in.

use std::collections::BTreeMap;

use super::code::{Binding, PluginKind};
use super::setting::{Value, Values};
use crate::base::settings::{Tracker, Tracking, default_halflife};

/// A body or an aim that is a plug-in, by name. A plug-in's own settings struct converts into this.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Custom {
    /// The name that the plug-in is registered under.
    pub name: String,
    /// The role to watch in place of the view's target; in a scene, a target's name.
    #[cfg_attr(feature = "serde", serde(default))]
    pub target: Option<String>,
    /// Added to the target's position to give the target point, in metres.
    #[cfg_attr(feature = "serde", serde(default))]
    pub offset: [f32; 3],
    /// Whether `offset` turns with the target.
    #[cfg_attr(feature = "serde", serde(default))]
    pub relative: bool,
    /// Seconds to cover half of a step from rest, 0 or more. 0 is rigid.
    #[cfg_attr(feature = "serde", serde(default = "default_halflife"))]
    pub halflife: f32,
    /// The plug-in's own settings. Those left out have their defaults.
    #[cfg_attr(feature = "serde", serde(default))]
    pub settings: BTreeMap<String, Value>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) plugin: Binding,
}

impl Custom {
    /// The plug-in of this name, with its defaults.
    pub fn new(name: impl Into<String>) -> Self {
        let (name, halflife, settings) = (name.into(), default_halflife(), BTreeMap::new());
        Self { name, target: None, offset: [0.0; 3], relative: false, halflife, settings, plugin: Binding::default() }
    }

    /// Sets one of the plug-in's own settings.
    #[must_use]
    pub fn set(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    pub(crate) fn used_as(&mut self, kind: PluginKind) -> PluginUse<'_> {
        PluginUse { kind, place: 0, name: &self.name, settings: &self.settings, binding: &mut self.plugin }
    }
}

impl Tracker for Custom {
    fn tracking(&self) -> Tracking<'_> {
        Tracking { role: self.target.as_deref(), offset: self.offset, relative: self.relative, halflife: self.halflife }
    }
}

/// A stage that is a plug-in, by name. A plug-in's own settings struct converts into this.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct CustomStage {
    /// The name that the plug-in is registered under.
    pub name: String,
    /// The plug-in's own settings. Those left out have their defaults.
    #[cfg_attr(feature = "serde", serde(default))]
    pub settings: BTreeMap<String, Value>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) plugin: Binding,
}

impl CustomStage {
    /// The plug-in of this name, with its defaults.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), settings: BTreeMap::new(), plugin: Binding::default() }
    }

    /// Sets one of the plug-in's own settings.
    #[must_use]
    pub fn set(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    pub(crate) fn used_at(&mut self, place: usize) -> PluginUse<'_> {
        PluginUse {
            kind: PluginKind::Stage,
            place,
            name: &self.name,
            settings: &self.settings,
            binding: &mut self.plugin,
        }
    }
}

/// One place where a camera names a plug-in.
pub struct PluginUse<'a> {
    pub kind: PluginKind,
    /// A stage's place in the camera's list.
    pub place: usize,
    pub name: &'a str,
    #[cfg_attr(not(feature = "save"), allow(dead_code, reason = "only loading reads it"))]
    pub settings: &'a Values,
    pub binding: &'a mut Binding,
}

impl PluginUse<'_> {
    /// The path to its name, as a scene file spells it.
    pub fn key(&self) -> String {
        match self.kind {
            PluginKind::Stage => format!("stages[{}].name", self.place),
            kind => format!("{}.name", kind.name()),
        }
    }
}
