//! The game's physics, which is the ground and some upright boxes, and the engine's step.

use bevy_app::prelude::*;
use bevy_camswarm::{Camswarm, CamswarmSystems, Cast};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::prelude::*;

use crate::paint::Block;

/// Marks a [`Block`] that stops heroes and cameras. It is not turned and has no parent.
#[derive(Component)]
pub struct Solid;

#[derive(SystemParam)]
pub struct Walls<'w, 's> {
    solids: Query<'w, 's, (Entity, &'static Block, &'static Transform), With<Solid>>,
}

impl Walls<'_, '_> {
    /// Each box's lowest and highest corner.
    fn boxes(&self, ignore: Option<Entity>) -> impl Iterator<Item = [Vec3; 2]> {
        let others = self.solids.iter().filter(move |&(entity, ..)| Some(entity) != ignore);
        others.map(|(_, block, transform)| [-0.5, 0.5].map(|side| transform.translation + block.size * side))
    }

    /// Where a sphere ends up once the walls that it touches have pushed it out.
    pub fn push_out(&self, centre: Vec3, radius: f32) -> Vec3 {
        self.boxes(None).fold(centre, |centre, [low, high]| {
            let nearest = centre.clamp(low, high);
            centre + (centre - nearest).normalize_or(Vec3::X) * (radius - centre.distance(nearest)).max(0.0)
        })
    }

    fn sweep(&self, cast: &Cast) -> Option<f32> {
        let ground = [Vec3::splat(-1e4), Vec3::splat(1e4).with_y(0.0)];
        self.boxes(cast.ignore).chain([ground]).filter_map(|corners| meet(cast, corners)).reduce(f32::min)
    }
}

/// How far a cast goes before it meets a box. The box is grown by the radius, which errs on the safe side at its edges.
fn meet(cast: &Cast, [low, high]: [Vec3; 2]) -> Option<f32> {
    let [one, other] = [low - cast.radius, high + cast.radius].map(|corner| (corner - cast.origin) / *cast.direction);
    let (enters, leaves) = (one.min(other).max_element(), one.max(other).min_element());
    // A sphere that starts in touch with a box may move away from it.
    let approaches = cast.direction.dot(cast.origin.clamp(low, high) - cast.origin) > 0.0;
    (approaches && enters <= leaves && leaves > 0.0).then_some(enters.max(0.0))
}

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, step.in_set(CamswarmSystems::Step));
}

fn step(mut engine: ResMut<Camswarm>, time: Res<Time>, walls: Walls) -> Result {
    Ok(engine.step_with_casts(time.delta_secs_f64(), |cast| walls.sweep(cast))?)
}
