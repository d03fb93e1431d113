//! The part of a scene that a host can load into an engine of its own.

use std::fmt;
use std::sync::Arc;

use camswarm::plugin::Plugins;
use camswarm::{Blend, Camera};
use glam::DVec3;

use super::checker::SceneChecker;
use super::{BlendProfile, NamedSequence, cameras, load, sequences};
use crate::diagnostic::{SceneError, Source};
use crate::document::{Node, Value, decode, parse};
use crate::format::shared_schema;

/// The top-level keys that are read.
const OWN_KEYS: [&str; 5] = ["version", "camera", "default_blend", "blend", "sequence"];

/// The checked cameras, blends and sequences of a scene's text, ready for [`CameraSet::apply`](crate::CameraSet::apply).
///
/// Reading them needs no engine, so it can be done on another thread. Clones share their contents.
#[derive(Clone)]
pub struct Rigs(pub(crate) Arc<RigTables>);

pub(crate) struct RigTables {
    pub source: Source,
    pub document: Node,
    /// In the text's coordinates.
    pub cameras: Vec<Camera>,
    /// `None` if the text has no such table.
    pub default_blend: Option<Blend>,
    pub profile: BlendProfile,
    pub sequences: Vec<NamedSequence>,
}

impl Rigs {
    /// Reads `[[camera]]`, `[default_blend]`, `[[blend]]` and `[[sequence]]` from TOML or JSON text.
    ///
    /// A scene's other tables are passed over, and no other file is read. The names in `target` and `lock_on` are
    /// roles, for the host to bind. `name` stands for the text in messages.
    ///
    /// # Errors
    /// Every mistake that can be found in one go, each with its line and key.
    pub fn parse(name: &str, text: &str, plugins: &Plugins) -> Result<Self, SceneError> {
        let source = Source::new(name, text);
        let mut document = parse(&source).map_err(|mistake| source.error(vec![mistake]))?;
        if let Value::Table(entries) = &mut document.value {
            // A key that no scene has stays in, so that a misspelt table is a mistake and not a removal.
            let is_known = |key: &str| shared_schema()["properties"].get(key).is_some();
            entries.retain(|entry| OWN_KEYS.contains(&entry.key.as_str()) || !is_known(&entry.key));
        }
        let (mut file, mistakes) = load::shape(&document, plugins).map_err(|mistakes| source.error(mistakes))?;
        let mut check = SceneChecker::new(&document, mistakes);
        let names = cameras::resolve(&mut check, &mut file.camera, DVec3::ZERO, plugins);
        let profile = cameras::resolve_blends(&mut check, &file, &names);
        let (sequences, _) = sequences::resolve(&mut check, &file.sequence, &names);
        if !check.mistakes.is_empty() {
            return Err(source.error(check.mistakes));
        }
        let default_blend = check.has("default_blend").then_some(file.default_blend);
        Ok(Self(Arc::new(RigTables { source, document, cameras: file.camera, default_blend, profile, sequences })))
    }

    /// As [`Rigs::parse`], from a file's bytes in any of the encodings that a scene may have.
    ///
    /// # Errors
    /// As for [`Rigs::parse`], and if the bytes are not text.
    pub fn from_bytes(name: &str, bytes: &[u8], plugins: &Plugins) -> Result<Self, SceneError> {
        let text = decode(bytes).map_err(|mistake| Source::new(name, "").error(vec![mistake]))?;
        Self::parse(name, &text, plugins)
    }

    /// The camera definitions in file order, in the text's coordinates.
    pub fn cameras(&self) -> &[Camera] {
        &self.0.cameras
    }
}

impl RigTables {
    /// A camera with `origin` taken off its world positions.
    pub fn camera_from(&self, number: usize, origin: DVec3, plugins: &Plugins) -> Camera {
        let mut camera = self.cameras[number].clone();
        cameras::localize(&mut camera, self.document.get(&format!("camera[{number}]")), origin, plugins);
        camera
    }
}

impl fmt::Debug for Rigs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RigTables { source, cameras, .. } = &*self.0;
        f.debug_struct("Rigs").field("name", &source.name).field("cameras", &cameras.len()).finish_non_exhaustive()
    }
}
