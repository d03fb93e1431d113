//! The stages that give a camera its rotation.

use crate::support::*;

fn standing(position: [f32; 3], aim: impl Into<Aim>) -> Camera {
    Camera::new(Fixed::new().position(position)).aim(aim)
}

#[test]
fn look_at_faces_its_point_from_anywhere_with_a_level_horizon() {
    let rng = &mut Rng::with_seed(1);
    let axes = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    for position in axes.into_iter().chain((0..40).map(|_| scatter(rng, 30.0))) {
        let pose = Scene::new([standing((position + Vec3::Z).into(), LookAt::new().offset(Vec3::Z))]).pose();
        assert_below(pose.aim_error_deg(Vec3::Z), 0.01);
        assert_below(pose.tilt(), 1e-4);
        assert!(pose.up()[2] > -1e-4, "{pose:?} is upside down");
    }
}

#[test]
fn look_at_damps_its_point_and_uses_this_ticks_position() {
    let body = Follow::new().offset([0.0, -10.0, 0.0]).halflife(0.0);
    let mut scene = Scene::new([Camera::new(body).aim(LookAt::new().halflife(0.5))]);
    scene.put([4.0, 0.0, 0.0]);
    assert_below(scene.step(0.0).aim_error_deg(Vec3::ZERO), 0.01);
    assert_below(scene.run(5, 0.1).aim_error_deg([2.0, 0.0, 0.0]), 0.01);
}

#[test]
fn an_aim_starts_fresh_on_every_activation() {
    let slow = |position| standing(position, LookAt::new().halflife(5.0));
    let mut scene = Scene::new([slow([0.0, -9.0, 0.0]), slow([0.0, 9.0, 3.0])]).blending(Blend::cut());
    scene.velocity = vec3(5.0, 0.0, 0.0);
    for camera in [1, 0, 1] {
        assert!(scene.run(5, 0.1).aim_error_deg(scene.hero_position()) > 5.0);
        scene.activate(camera);
        assert_below(scene.step(0.1).aim_error_deg(scene.hero_position()), 0.01);
    }
}

#[test]
fn with_the_look_point_at_the_camera_the_last_rotation_stays() {
    let clamped = ClampedLook::new().halflife(0.0).yaw_limit_deg(170.0);
    for aim in [Aim::from(LookAt::new().halflife(0.0)), clamped.into()] {
        let mut scene = Scene::new([standing([3.0, 4.0, 2.0], aim)]);
        let before = scene.pose();
        scene.put([3.0, 4.0, 2.0]);
        assert_below(turn_deg(scene.run(5, TICK).quat(), before.quat()), 0.01);
    }
}

#[test]
fn passing_the_vertical_turns_at_a_bounded_rate_and_catches_up() {
    let unlimited = ClampedLook::new().halflife(0.0).yaw_limit_deg(180.0).pitch_limit_deg(90.0);
    for aim in [Aim::from(LookAt::new().halflife(0.0)), unlimited.into()] {
        for (height, miss) in [(10.0, 0.0), (-10.0, 0.0), (10.0, 0.05), (10.0, -0.3)] {
            let mut scene = Scene::new([standing([miss, 5.0, height], aim.clone())]);
            scene.velocity = vec3(0.0, 5.0, 0.0);
            let film = scene.film(120, TICK);
            assert_close(largest(turns_deg(&film)), 720.0 / 60.0, 0.1);
            assert_below(film[120].aim_error_deg(scene.hero_position()), 0.01);
            let errors = (0..).zip(&film).map(|(tick, pose)| pose.aim_error_deg([0.0, tick as f32 / 12.0, 0.0]));
            assert_below(largest(errors), 0.01);
            // It is level again a quarter of a second after it has left the 10° about the vertical.
            assert_below(largest(film[..38].iter().chain(&film[97..]).map(Pose::tilt)), 1e-3);
        }
    }
}

#[test]
fn a_fast_orbit_never_loses_its_subject() {
    for pitch in [0.0, 40.0, 75.0] {
        let mut scene = Scene::of(free_orbit().pitch_deg(pitch).halflife(0.0).shape(OrbitShape::sphere(5.0)));
        scene.engine.set_orbit_rate(scene.view, 3000.0, 0.0).unwrap();
        assert_below(largest(scene.film(30, TICK).iter().map(|pose| pose.aim_error_deg(Vec3::ZERO))), 0.01);
    }
}

#[test]
fn clamped_look_stops_at_its_limits_about_its_heading() {
    for (heading, wanted, shown) in [
        (0.0, [84.0, 45.0], [30.0, 10.0]),
        (0.0, [-20.0, -5.0], [-20.0, -5.0]),
        (170.0, [-170.0, -60.0], [-170.0, -10.0]),
        (170.0, [-120.0, 0.0], [-160.0, 0.0]),
    ] {
        let aim = ClampedLook::new().heading_deg(heading).yaw_limit_deg(30.0).pitch_limit_deg(10.0);
        let mut scene = Scene::unstarted([standing([0.0; 3], aim)]);
        scene.put(spherical(wanted[0] + 90.0, wanted[1], 10.0));
        let pose = scene.step(TICK);
        assert_close(pose.heading_deg(), shown[0], 0.01);
        assert_close(pose.forward()[2].asin().to_degrees(), shown[1], 0.01);
        assert_below(pose.tilt(), 1e-4);
    }
}

#[test]
fn clamped_look_does_not_flip_when_its_subject_passes_behind() {
    let mut scene = Scene::new([standing([-2.0, 5.0, 0.0], ClampedLook::new().yaw_limit_deg(80.0))]);
    scene.velocity = vec3(-4.0, 0.0, 0.0);
    let film = scene.film(90, TICK);
    assert_below(largest(turns_deg(&film)), 12.01);
    assert_below(largest(film.iter().map(|pose| pose.heading_deg().abs())), 80.01);
    assert_close(film[90].heading_deg(), 80.0, 0.01);
}

#[test]
fn match_takes_the_targets_rotation_damped_the_short_way() {
    let mut scene = Scene::unstarted([Camera::new(Follow::new()).aim(Match::new().halflife(0.5))]);
    scene.turn_to(170.0);
    assert_close(scene.step(TICK).heading_deg(), 170.0, 0.01);
    scene.turn_to(-150.0);
    scene.step(0.0);
    assert_close(scene.run(5, 0.1).heading_deg(), -170.0, 0.01);
    let tumbled = Quat::from_scaled_axis(vec3(1.0, -2.0, 0.5));
    scene.engine.set_target(scene.hero, Vec3::ZERO, -tumbled).unwrap();
    assert_below(turn_deg(scene.settle().quat(), tumbled), 0.01);
}

#[test]
fn match_lags_a_steady_turn_equally_at_any_frame_rate() {
    for rate in [10, 90] {
        let mut scene = Scene::new([Camera::new(Follow::new()).aim(Match::new().halflife(0.1))]);
        for step in 1..=2 * rate {
            scene.turn_to(200.0 * step as f32 / rate as f32);
            scene.step(1.0 / f64::from(rate));
        }
        assert_close(scene.pose().heading_deg(), 40.0 - 200.0 * 0.1 / std::f32::consts::LN_2, 0.02);
    }
}
