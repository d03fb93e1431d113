//! What stands in the world.

use bevy_app::prelude::*;
use bevy_camswarm::CameraTarget;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::prelude::*;

use crate::paint::Block;
use crate::walls::Solid;

/// Something to lock on to, which paces to and fro about a post.
#[derive(Component)]
pub struct Foe {
    post: Vec3,
}

/// What the cut-scene shows.
#[derive(Component)]
pub struct Statue;

/// Each one's place on the ground as x and z, and its size.
const WALLS: [([f32; 2], [f32; 3]); 7] = [
    ([0.0, 7.0], [14.0, 4.0, 1.0]),
    ([6.5, 2.5], [1.0, 4.0, 8.0]),
    ([-9.0, -2.0], [1.0, 3.0, 9.0]),
    ([-12.5, -2.0], [1.0, 3.0, 9.0]),
    ([11.0, -7.0], [3.0, 2.5, 3.0]),
    ([-4.0, 2.0], [0.3, 4.0, 0.3]),
    ([-4.0, -2.0], [0.3, 4.0, 0.3]),
];

pub fn plugin(app: &mut App) {
    app.add_systems(PreStartup, build).add_systems(Update, pace);
}

fn build(mut commands: Commands) {
    for (row, column) in (-10..10).flat_map(|row| (-10..10).map(move |column| (row, column))) {
        let light = if (row + column) % 2 == 0 { 0.36 } else { 0.42 };
        let tile = Block { size: Vec3::new(2.0, 0.0, 2.0), color: Color::hsl(140.0, 0.12, light) };
        commands.spawn((tile, Transform::from_xyz(column as f32 * 2.0 + 1.0, 0.0, row as f32 * 2.0 + 1.0)));
    }
    for ([x, z], size) in WALLS {
        let wall = Block { size: size.into(), color: Color::hsl(35.0, 0.25, 0.7) };
        commands.spawn((wall, Solid, Transform::from_xyz(x, size[1] / 2.0, z)));
    }
    let statue = Block { size: Vec3::new(1.5, 6.0, 1.5), color: Color::hsl(48.0, 0.85, 0.55) };
    commands.spawn((Statue, statue, Solid, CameraTarget::EveryFrame, Transform::from_xyz(0.0, 3.0, -16.0)));
    for post in [Vec3::new(-4.0, 0.9, -10.0), Vec3::new(6.0, 0.9, -12.0)] {
        let body = Block { size: Vec3::new(0.8, 1.8, 0.8), color: Color::hsl(0.0, 0.7, 0.5) };
        commands.spawn((Foe { post }, body, CameraTarget::EveryFrame, Transform::from_translation(post)));
    }
}

fn pace(time: Res<Time>, mut foes: Query<(&Foe, &mut Transform)>) {
    for (foe, mut transform) in &mut foes {
        transform.translation = foe.post + Vec3::X * 2.0 * (time.elapsed_secs() * 0.7).sin();
    }
}
