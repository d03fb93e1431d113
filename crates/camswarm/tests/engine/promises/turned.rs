//! Turning the world and a view's horizon together turns its poses by as much.

use super::{cameras, for_each_seed, require};
use crate::support::*;
use crate::walls::Solid;

/// A camera whose places in the world are turned. It has no box or lock, which lie along the world's axes.
fn camera(rng: &mut Rng, turn: Quat) -> Camera {
    let mut camera = cameras::any_rig(rng).noise(rng.bool().then(Noise::new));
    match &mut camera.body {
        Body::Fixed(fixed) => fixed.position = (turn * Vec3::from(fixed.position)).into(),
        Body::Track(track) => track.points.iter_mut().for_each(|point| *point = (turn * Vec3::from(*point)).into()),
        Body::Follow(follow) => follow.lock_z = None,
        _ => {}
    }
    camera.lens.dutch_deg = pick(rng, &[0.0, 0.0, 20.0]);
    let collides = camera.lens.orthographic_height.is_none() && rng.bool();
    camera.collision(collides.then(|| cameras::collision(rng)))
}

fn film(seed: u64, turn: Quat) -> Vec<(Pose, String)> {
    let rng = &mut Rng::with_seed(seed);
    let mut scene = Scene::unstarted([(); 3].map(|()| camera(rng, turn)));
    let (foe, velocity, spin) =
        (scene.cast("foe", turn * vec3(9.0, 11.0, 1.0)), scatter(rng, 2.0).with_z(0.1), scatter(rng, 1.0));
    scene.engine.set_horizon(scene.view, turn).unwrap();
    // The targets have always been turned, or a camera that wakes moving would see them spin.
    [scene.hero, foe].into_iter().for_each(|target| scene.engine.set_target(target, Vec3::ZERO, turn).unwrap());
    scene.step(0.0);
    scene.engine.reset(scene.view).unwrap();
    for &camera in &scene.cameras {
        scene.engine.set_external_pose(scene.view, camera, turn * vec3(3.0, -9.0, 4.0), turn).unwrap();
    }
    let tug = Tug::new().point(turn * vec3(2.0, -8.0, 5.0)).strength(0.2);
    scene.engine.add_zone(Zone::new().radius(2.0).aim_tug(tug).position_tug(tug)).unwrap();
    let solids = [Solid::Beyond(turn * Vec3::NEG_Z, 2.0), Solid::Beyond(turn * Vec3::NEG_Y, 7.0)];
    let mut tick = |tick: u16| {
        let time = f32::from(tick) / 30.0;
        scene
            .engine
            .set_target(
                scene.hero,
                turn * (velocity * time),
                turn * Quat::from_scaled_axis(spin * time * vec3(0.2, 0.2, 1.0)),
            )
            .unwrap();
        scene.engine.set_target(foe, turn * vec3(9.0 - time, 11.0, 1.0), turn).unwrap();
        scene.engine.set_blend(None, None, cameras::blend(rng)).unwrap();
        match rng.u8(..20) {
            0 => scene.activate(rng.usize(..3)),
            1 => scene.orbit(between(rng, -40.0, 40.0), between(rng, -10.0, 10.0)),
            _ => {}
        }
        (scene.step_among(1.0 / 30.0, &solids), scene.describe())
    };
    (0..60).map(&mut tick).collect()
}

fn compare(seed: u64, turn: Quat) -> Result<(), String> {
    let mut pairs = film(seed, Quat::IDENTITY).into_iter().zip(film(seed, turn)).zip(0..);
    pairs.try_for_each(|(((plain, live), (turned, _)), tick)| {
        let (metres, degrees) =
            ((turn * plain.at()).distance(turned.at()), turn_deg(turn * plain.quat(), turned.quat()));
        require(metres < 0.02 && degrees < 0.2, || {
            format!("it is off by {metres} m and {degrees}° at tick {tick}, {live}")
        })
    })
}

#[test]
fn turning_the_world_and_the_horizon_turns_the_poses() {
    for_each_seed(|seed| {
        // Rounding may tip a close decision the other way in one turned world, but a fault shows in all.
        let rng = &mut Rng::with_seed(!seed);
        let mut attempt = || compare(seed, Quat::from_scaled_axis(scatter(rng, 2.0)));
        attempt().or_else(|_| attempt()).or_else(|_| attempt())
    });
}
