//! The asset and its loader.

use std::io;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_reflect::TypePath;

/// The text of a scene file, whose cameras, blends and sequences go into the engine. They leave it with its last handle.
///
/// It is parsed only then, because it may name the plug-ins that the engine has. So its mistakes are in a
/// [`CamerasLoaded`](crate::CamerasLoaded) message and in the log, and not in the asset server's load state.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CameraFile {
    /// What errors call it.
    pub name: String,
    /// TOML or JSON, in any encoding that a scene may have.
    pub text: Vec<u8>,
}

impl CameraFile {
    /// A file that comes from no asset source, to add to `Assets<CameraFile>`.
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

#[derive(TypePath)]
pub(super) struct Loader;

impl AssetLoader for Loader {
    type Asset = CameraFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> io::Result<CameraFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(CameraFile::new(context.path().to_string(), bytes))
    }

    /// A load that names its type takes a file of any extension, so plain `toml` is left to other loaders.
    fn extensions(&self) -> &[&str] {
        &["cameras.toml", "cameras.json"]
    }
}
