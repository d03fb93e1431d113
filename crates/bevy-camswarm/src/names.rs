//! Cameras and sequences by name.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use camswarm::{CameraId, Error, SequenceId};

/// The names of a view's cameras and sequences. A view whose cameras come from an asset is given them.
#[derive(Component, Clone, Debug, Default)]
pub struct ViewNames {
    pub(crate) cameras: Arc<BTreeMap<String, CameraId>>,
    pub(crate) sequences: Arc<BTreeMap<String, SequenceId>>,
}

impl ViewNames {
    /// The camera of this name.
    pub fn camera(&self, name: &str) -> Option<CameraId> {
        self.cameras.get(name).copied()
    }

    /// The sequence of this name.
    pub fn sequence(&self, name: &str) -> Option<SequenceId> {
        self.sequences.get(name).copied()
    }

    /// The name of a camera, such as the one that a handoff leads to.
    pub fn camera_name(&self, camera: CameraId) -> Option<&str> {
        self.cameras.iter().find(|&(_, &its)| its == camera).map(|(name, _)| name.as_str())
    }
}

/// A camera or a sequence, by its handle or by one of the view's [`ViewNames`]. Both convert into this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Which<H> {
    /// By its handle.
    Handle(H),
    /// By its name.
    Name(Cow<'static, str>),
}

impl<H: Copy> Which<H> {
    pub(crate) fn among(self, kind: &str, names: &BTreeMap<String, H>) -> Result<H, Error> {
        match self {
            Self::Handle(handle) => Ok(handle),
            Self::Name(name) => names.get(&*name).copied().ok_or_else(|| {
                let known: Vec<_> = names.keys().map(|known| format!("`{known}`")).collect();
                let known = if known.is_empty() { "it has none".to_owned() } else { known.join(", ") };
                Error::invalid(kind, format!("must be one of the view's names ({known}), not `{name}`"))
            }),
        }
    }
}

impl From<CameraId> for Which<CameraId> {
    fn from(camera: CameraId) -> Self {
        Self::Handle(camera)
    }
}

impl From<SequenceId> for Which<SequenceId> {
    fn from(sequence: SequenceId) -> Self {
        Self::Handle(sequence)
    }
}

impl<H> From<&'static str> for Which<H> {
    fn from(name: &'static str) -> Self {
        Self::Name(name.into())
    }
}

impl<H> From<String> for Which<H> {
    fn from(name: String) -> Self {
        Self::Name(name.into())
    }
}
