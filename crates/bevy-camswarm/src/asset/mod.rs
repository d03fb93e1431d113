//! Cameras, blends and sequences as an asset.

mod file;
mod sets;
mod views;

use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetServer, AssetTrackingSystems};
use bevy_ecs::prelude::*;

pub use self::file::CameraFile;
pub use self::sets::{CameraSets, CamerasLoaded};
pub use self::views::CamerasFrom;
use crate::extras::{self, Extra};

/// Loads every [`CameraFile`] into the engine in `PreUpdate`, and again when it changes.
///
/// It needs [`CamswarmPlugin`](crate::CamswarmPlugin), and Bevy's `AssetPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
pub struct CamswarmAssetPlugin;

impl Plugin for CamswarmAssetPlugin {
    fn build(&self, app: &mut App) {
        extras::build::<Self>(app);
    }

    fn finish(&self, app: &mut App) {
        extras::finish::<Self>(app);
    }
}

impl Extra for CamswarmAssetPlugin {
    type Needs = AssetServer;
    const COMPLAINT: &str = "`CamswarmAssetPlugin` loads nothing without Bevy's `AssetPlugin`";

    fn add(app: &mut App) {
        app.init_asset::<CameraFile>()
            .register_asset_loader(file::Loader)
            .init_resource::<CameraSets>()
            .add_message::<CamerasLoaded>()
            .add_observer(views::add)
            .add_observer(views::remove)
            .add_systems(PreUpdate, (sets::load, views::refresh).chain().after(AssetTrackingSystems));
    }
}
