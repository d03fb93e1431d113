//! A small game to try the rigs in. `docs/bevy.md` lists its keys.

mod cameras;
mod hero;
mod level;
mod onlooker;
mod paint;
#[cfg(test)]
mod tests;
mod walls;
mod window;

use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_camswarm::{CamswarmAssetPlugin, CamswarmGizmoPlugin, CamswarmPlugin};

fn main() -> AppExit {
    App::new().add_plugins((bevy_log::LogPlugin::default(), game, window::plugin)).run()
}

/// All but the window, so that tests can play it.
fn game(app: &mut App) {
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_time::TimePlugin,
        bevy_transform::TransformPlugin,
        bevy_input::InputPlugin,
        AssetPlugin { watch_for_changes_override: Some(!cfg!(test)), ..AssetPlugin::default() },
        bevy_gizmos::GizmoPlugin,
    ))
    .add_plugins((CamswarmPlugin::new().without_step(), CamswarmAssetPlugin, CamswarmGizmoPlugin))
    .add_plugins((level::plugin, hero::plugin, cameras::plugin, walls::plugin, onlooker::plugin));
}
