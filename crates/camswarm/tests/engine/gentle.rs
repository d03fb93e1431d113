//! Collision by way of a shoulder, and what keeps collision and shake gentle.

use crate::support::*;
use crate::walls::{Solid, wall_behind};

/// The radius of a probe through the default lens, with the default margin.
const RADIUS: f32 = 0.2545;

fn behind(collision: Collision) -> Scene {
    Scene::new([rigid(0.0, -8.0, 0.0).collision(collision)])
}

#[test]
fn a_wall_beside_the_shoulder_moves_the_view_aside_and_not_in() {
    let mut scene =
        Scene::new([over_shoulder(ThirdPerson::new().shoulder([1.0, 0.0, 1.5])).collision(Collision::new())]);
    let pose = scene.step_among(TICK, &[Solid::Beyond(Vec3::X, 0.6), Solid::Beyond(Vec3::NEG_Z, 0.0)]);
    assert_near(pose.position, [0.6 - RADIUS, -4.0, 1.5], 0.01);
    assert_near(pose.forward(), Vec3::Y, 1e-6);
    let film = scene.film(200, TICK);
    assert_below(largest(moves(&film)), 0.04);
    assert_at(film[200], [1.0, -4.0, 1.5]);
}

#[test]
fn a_shoulder_that_returns_has_forgotten_the_wall_that_tucked_it_in() {
    for collision in [Collision::new(), Collision::new().min_distance(0.5), Collision::new().ignore_for(0.2)] {
        let way_back = |walls: &[Solid]| {
            let cameras = [over_shoulder(ThirdPerson::new().shoulder([1.0, 0.0, 1.5])), rigid(0.0, -4.0, 1.5)];
            let mut scene = Scene::new(cameras.map(|camera| camera.collision(collision))).blending(linear(0.04));
            scene.step_among(TICK, walls);
            scene.activate(1);
            scene.run(300, TICK);
            scene.activate(0);
            scene.film(10, TICK)
        };
        for (pose, expected) in way_back(&[Solid::Beyond(Vec3::X, 0.3)]).into_iter().zip(way_back(&[])) {
            assert_at(pose, expected.position);
        }
    }
}

#[test]
fn a_wall_behind_pulls_the_view_along_its_line_of_sight() {
    let mut scene = Scene::new([over_shoulder(ThirdPerson::new()).collision(Collision::new())]);
    assert_at(scene.step_among(TICK, &wall_behind(2.0)), [0.5, RADIUS - 2.0, 1.5]);
}

#[test]
fn it_is_pulled_no_nearer_than_its_least_distance() {
    for (wall, y) in [(0.5, -1.5), (3.0, RADIUS - 3.0)] {
        assert_at(behind(Collision::new().min_distance(1.5)).step_among(TICK, &wall_behind(wall)), [0.0, y, 0.0]);
    }
}

#[test]
fn what_is_in_the_way_is_ignored_for_a_while_each_time() {
    let (mut scene, pole) = (behind(Collision::new().ignore_for(0.25)), [Solid::Ball(vec3(0.0, -4.0, 0.0), 0.2)]);
    for _ in 0..3 {
        scene.step_among(0.1, &[]);
        (0..2).for_each(|_| assert_at(scene.step_among(0.1, &pole), [0.0, -8.0, 0.0]));
    }
    assert_at(scene.step_among(0.1, &pole), [0.0, RADIUS - 3.8, 0.0]);
}

#[test]
fn what_would_touch_the_camera_is_never_ignored() {
    let mut scene = behind(Collision::new().ignore_for(5.0));
    assert_at(scene.step_among(TICK, &[Solid::Ball(vec3(0.0, -8.0, 0.0), 1.0)]), [0.0, RADIUS - 7.0, 0.0]);
    // Nor is a thin wall that it would pass right through in one step, or one that it is cut to behind.
    let (mut scene, thin) = (behind(Collision::new().ignore_for(5.0)), [Solid::Ball(vec3(0.0, -9.0, 0.0), 0.05)]);
    scene.put([0.0, -3.0, 0.0]);
    assert_at(scene.step_among(TICK, &thin), [0.0, RADIUS - 8.95, 0.0]);
    scene.engine.snap(scene.view).unwrap();
    assert_at(scene.step_among(TICK, &thin), [0.0, RADIUS - 8.95, 0.0]);
}

/// How far some impulses move and turn a view at most.
fn shaken(impulses: usize, fov_deg: f32, limits: ShakeLimits) -> (f32, Vec3) {
    let mut scene = Scene::new([rigid(0.0, -8.0, 0.0).lens(Lens::new().fov_deg(fov_deg))]);
    scene.engine.set_shake_limits(scene.view, limits).unwrap();
    (0..impulses).for_each(|_| scene.engine.add_impulse(Impulse::new().position([0.0, -8.0, 0.0])).unwrap());
    let film = scene.film(20, TICK);
    let turns = film.iter().map(|pose| pose.quat().to_scaled_axis().abs() * 1.0_f32.to_degrees());
    (largest(film.iter().map(|pose| pose.at().distance(film[0].at()))), turns.reduce(Vec3::max).unwrap())
}

#[test]
fn a_cap_leaves_one_impulse_alone_and_holds_a_hundred() {
    let cap = ShakeLimits::new().position(0.3).rotation_deg(4.0);
    assert_eq!(shaken(1, 60.0, cap), shaken(1, 60.0, ShakeLimits::new()));
    let (moved, turned) = shaken(100, 60.0, cap);
    assert!((0.28..=0.3).contains(&moved) && (2.0..=4.0).contains(&turned.max_element()), "{moved} m, {turned}°");
    assert_eq!(
        invalid_key(Scene::of(Orbit::new()).engine.set_shake_limits(ViewId::from_bits(1 << 32), cap.position(-1.0))),
        "position"
    );
}

#[test]
fn shake_that_fits_the_lens_moves_the_picture_as_far_through_any() {
    let (usual, long) = (shaken(1, 60.0, ShakeLimits::new()).1, shaken(1, 6.0, ShakeLimits::new().for_fov_deg(60.0)).1);
    let ratio = 3.0_f32.to_radians().tan() / 30.0_f32.to_radians().tan();
    assert_near(long, usual * vec3(ratio, 1.0, ratio), 1e-3);
}
