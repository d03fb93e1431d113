//! A second view in the corner, which shows the gizmos of the player's. From inside, a frustum is only a frame.

use bevy_app::prelude::*;
use bevy_asset::AssetServer;
use bevy_camera::visibility::RenderLayers;
use bevy_camera::{Camera, Camera3d, Viewport};
use bevy_camswarm::*;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_input::prelude::*;
use bevy_math::UVec2;

use crate::cameras::{FILE, Player};
use crate::hero::Hero;

/// What only the onlooker sees.
pub const BACKSTAGE: usize = 1;

#[derive(Component)]
pub struct Onlooker;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, move_gizmos_backstage).add_systems(Update, (toggle, fit_in_corner).chain());
}

fn move_gizmos_backstage(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<CamswarmGizmos>().0.render_layers = RenderLayers::layer(BACKSTAGE);
}

fn toggle(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    assets: Res<AssetServer>,
    hero: Single<Entity, With<Hero>>,
    player: Single<Entity, (With<Player>, With<CameraView>)>,
    onlooker: Option<Single<Entity, With<Onlooker>>>,
) {
    if !keys.just_pressed(KeyCode::KeyG) {
        return;
    }
    if let Some(onlooker) = onlooker {
        commands.entity(*onlooker).despawn();
        commands.entity(*player).remove::<ShowViewGizmos>();
    } else {
        let camera =
            (Camera3d::default(), Camera { order: 1, ..Camera::default() }, RenderLayers::default().with(BACKSTAGE));
        let view =
            commands.spawn((Onlooker, camera, DrivesProjection, CamerasFrom(assets.load(FILE)), Follows(*hero))).id();
        commands.view(view).activate("onlooker");
        commands.entity(*player).insert(ShowViewGizmos);
    }
}

fn fit_in_corner(
    player: Single<&Camera, With<Player>>,
    mut onlooker: Single<&mut Camera, (With<Onlooker>, Without<Player>)>,
) {
    onlooker.viewport = player.physical_target_size().map(|window| {
        let physical_size = window * 9 / 20;
        Viewport { physical_position: UVec2::X * (window - physical_size), physical_size, ..Viewport::default() }
    });
}
