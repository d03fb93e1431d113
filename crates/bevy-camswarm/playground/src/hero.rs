//! The character, who walks the way that the view faces.

use bevy_app::prelude::*;
use bevy_camera::visibility::RenderLayers;
use bevy_camswarm::{CameraTarget, Camswarm, CommandsViewExt, Teleported};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::*;

use crate::cameras::{Mode, Player, PlayerView};
use crate::onlooker::BACKSTAGE;
use crate::paint::Block;
use crate::walls::{Solid, Walls};

pub const METRES_A_SECOND: f32 = 4.0;
/// Wider than the camera's sphere, so that its casts start clear of a wall that the hero leans on.
const RADIUS: f32 = 0.45;

/// Its origin is at its feet.
#[derive(Component)]
pub struct Hero;

type HeroBody<'w, 's> = Single<'w, 's, (Entity, &'static mut Transform), (With<Hero>, Without<Solid>)>;

pub fn plugin(app: &mut App) {
    app.add_systems(PreStartup, spawn).add_systems(Update, (walk, respawn, clear_the_view).chain());
}

fn spawn(mut commands: Commands) {
    let hero = commands.spawn((Hero, CameraTarget::EveryFrame)).id();
    let (coat, skin, steel) = (Color::hsl(215.0, 0.7, 0.55), Color::hsl(28.0, 0.6, 0.72), Color::hsl(0.0, 0.0, 0.2));
    for (place, size, color) in [
        ([0.0, 0.7, 0.0], [0.55, 1.4, 0.35], coat),
        ([0.0, 1.58, 0.0], [0.28, 0.32, 0.28], skin),
        ([0.2, 1.2, -0.45], [0.1, 0.12, 0.7], steel),
    ] {
        let part = (Block { size: size.into(), color }, Transform::from_translation(place.into()));
        commands.spawn((part, RenderLayers::default(), ChildOf(hero)));
    }
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    engine: Res<Camswarm>,
    walls: Walls,
    view: PlayerView,
    hero: HeroBody,
) {
    let ((view, player), (_, mut hero)) = (view.into_inner(), hero.into_inner());
    let Some(eye) = engine.unshaken_transform(view).filter(|_| player.mode != Mode::CutScene) else { return };
    // The picture's right stays level even on the map, where its forward is straight down.
    let (right, ahead) = (*eye.right(), Vec3::Y.cross(*eye.right()));
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = right * axis(KeyCode::KeyD, KeyCode::KeyA) + ahead * axis(KeyCode::KeyW, KeyCode::KeyS);

    let waist = hero.translation + Vec3::Y + way.normalize_or_zero() * METRES_A_SECOND * time.delta_secs().min(0.1);
    hero.translation = walls.push_out(waist, RADIUS).with_y(0.0);
    if let Some(facing) = if player.is_aiming { ahead } else { way }.try_normalize() {
        let goal = Quat::from_rotation_y(f32::atan2(-facing.x, -facing.z));
        hero.rotation = hero.rotation.slerp(goal, 1.0 - 0.5_f32.powf(time.delta_secs() / 0.05));
    }
}

fn respawn(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, view: PlayerView, hero: HeroBody) {
    let ((view, mut player), (hero, mut transform)) = (view.into_inner(), hero.into_inner());
    if keys.just_pressed(KeyCode::KeyR) {
        (*transform, player.mode) = (Transform::IDENTITY, Mode::Walking);
        commands.entity(hero).insert(Teleported);
        commands.view(view).reset();
    }
}

/// In a corner the camera is pulled up to the hero's head, which would fill the picture.
fn clear_the_view(
    eye: Single<&Transform, With<Player>>,
    hero: Single<(&Transform, &Children), With<Hero>>,
    mut layers: Query<&mut RenderLayers>,
) {
    let is_close = eye.translation.distance(hero.0.translation + 1.5 * Vec3::Y) < 0.9;
    for part in hero.1 {
        if let Ok(mut layers) = layers.get_mut(*part) {
            layers.set_if_neq(RenderLayers::layer(if is_close { BACKSTAGE } else { 0 }));
        }
    }
}
