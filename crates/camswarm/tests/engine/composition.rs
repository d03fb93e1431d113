//! The composer, follow's axes, the confiner and the physical lens.

use std::f32::consts::LN_2;

use crate::support::*;

const BACK: Vec3 = vec3(0.0, -10.0, 0.0);

/// A camera on a pole with a square picture of 90°, in which a place is the tangent of an angle.
fn pole(aim: Composer) -> Scene {
    let camera = Camera::new(Fixed::new().position(BACK)).aim(aim).lens(Lens::new().fov_deg(90.0));
    let mut scene = Scene::unstarted([camera]);
    scene.engine.set_aspect(scene.view, 1.0).unwrap();
    scene.step(0.0);
    scene
}

fn place(scene: &Scene) -> [f32; 2] {
    scene.engine.projection(scene.view).unwrap().screen_position(scene.hero_position()).expect("it is ahead")
}

/// Puts the hero 10 m from the pole, this many radians to the right.
fn bear(scene: &mut Scene, angle: f32) {
    scene.put(BACK + 10.0 * vec3(angle.sin(), angle.cos(), 0.0));
}

#[test]
fn the_subject_starts_on_its_place_with_a_level_horizon() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let wanted = [(); 2].map(|()| between(&mut rng, -0.6, 0.6));
        let body = orbit(between(&mut rng, -180.0, 180.0), between(&mut rng, -40.0, 40.0), 7.0);
        let lens = Lens::new().fov_deg(between(&mut rng, 10.0, 70.0));
        let mut scene = Scene::unstarted([Camera::new(body).aim(Composer::new().place(wanted)).lens(lens)]);
        scene.engine.set_aspect(scene.view, between(&mut rng, 0.5, 2.0)).unwrap();
        assert_below(scene.step(TICK).tilt(), 1e-6);
        (0..2).for_each(|axis| assert_close(place(&scene)[axis], wanted[axis], 1e-4));
    }
}

#[test]
fn the_camera_is_still_in_the_dead_zone_and_settles_on_its_edge() {
    let mut scene = pole(Composer::new().dead_zone([0.2, 0.1]));
    let start = scene.pose();
    scene.put([1.9, 0.0, -0.9]);
    assert_below(turn_deg(start.quat(), scene.settle().quat()), 1e-4);
    scene.put([5.0, 0.0, 0.0]);
    assert_close(scene.settle().heading_deg(), (0.2_f32.atan() - 0.5_f32.atan()).to_degrees(), 1e-3);
}

#[test]
fn what_is_outside_the_dead_zone_halves_in_a_halflife_at_any_rate() {
    for steps in [1, 7, 120] {
        let mut scene = pole(Composer::new().halflife(0.5));
        scene.put([5.0, 0.0, 0.0]);
        scene.step(0.0);
        scene.run(steps, 0.5 / steps as f64);
        assert_close(place(&scene)[0], 0.1 + 0.4 / 2.0, 1e-4);
    }
}

#[test]
fn a_steady_pan_trails_by_the_same_at_any_rate() {
    // The excess e over the dead zone settles where ln 2 / halflife · e = ω (1 + x²), with x = 0.1 + e.
    let (turn_rate, halflife) = (0.3, 0.2);
    let expected = (0..20).fold(0.0, |x: f32, _| 0.1 + turn_rate * (1.0 + x * x) * halflife / LN_2);
    for rate in [20, 60, 240] {
        let mut scene = pole(Composer::new().halflife(halflife));
        for tick in 1..=4 * rate {
            bear(&mut scene, turn_rate * tick as f32 / rate as f32);
            scene.step(1.0 / f64::from(rate));
        }
        assert_close(place(&scene)[0], expected, 5e-4);
    }
}

#[test]
fn look_ahead_leaves_room_in_front_of_a_runner() {
    for rate in [15, 120] {
        let aim = Composer::new().dead_zone([0.0; 2]).halflife(0.0).look_ahead(0.5).look_ahead_halflife(0.25);
        let mut scene = Scene::new([rigid(0.0, -10.0, 0.0).aim(aim)]);
        scene.velocity = vec3(4.0, 0.0, 0.0);
        // After two half-lives the smoothed velocity is three quarters of the real one.
        let pose = scene.run(rate, 0.5 / rate as f64);
        assert_below(pose.aim_error_deg(scene.hero_position() + 0.75 * 0.5 * scene.velocity), 0.01);
    }
}

#[test]
fn the_subject_never_crosses_the_hard_limit() {
    let (mut rng, mut reached) = (Rng::with_seed(2), 0);
    for case in 0..60 {
        let limit = [(); 2].map(|()| between(&mut rng, 0.05, 1.0));
        let aim = Composer::new()
            .hard_limit(limit)
            .place(limit.map(|limit| between(&mut rng, -limit, limit)))
            .dead_zone([(); 2].map(|()| between(&mut rng, 0.0, 0.6)))
            .halflife(between(&mut rng, 0.0, 3.0))
            .look_ahead(pick(&mut rng, &[0.0, 0.5, 4.0]));
        let lens = Lens::new().fov_deg(between(&mut rng, 5.0, 120.0));
        let mut scene = Scene::new([Camera::new(every_body()[case % 6].clone()).aim(aim).lens(lens)]);
        // Every level gives the same bits, and for one view without optimisation this one is the quickest.
        scene.engine.set_simd(Simd::Scalar).unwrap();
        let mut calm_since = 0.0;
        for tick in 0..100 {
            if tick % 10 == 0 {
                scene.velocity = scatter(&mut rng, 15.0) * vec3(1.0, 1.0, 0.1);
                scene.engine.set_aspect(scene.view, between(&mut rng, 0.4, 2.5)).unwrap();
            }
            match rng.u8(..30) {
                0 => scene.put(scatter(&mut rng, 30.0) * vec3(1.0, 1.0, 0.1)),
                1 => scene.engine.warp_target(scene.hero, scatter(&mut rng, 10.0).with_z(0.0)).unwrap(),
                2 => scene.orbit(between(&mut rng, -180.0, 180.0), 0.0),
                _ => {}
            }
            let before = scene.pose();
            let pose = scene.step(rng.f64() * 0.05);
            // Near the vertical the rate of turn is bounded, and half a turn then takes a quarter of a second.
            if [before, pose].iter().all(|pose| pose.forward()[2].abs() > 0.7) || pose.forward()[2].abs() > 0.98 {
                calm_since = scene.engine.time() + 0.3;
            }
            if scene.engine.time() >= calm_since {
                let beyond = largest((0..2).map(|axis| place(&scene)[axis].abs() - limit[axis]));
                assert!(beyond < 2e-3, "case {case}, tick {tick}: {:?} is beyond {limit:?}", place(&scene));
                reached += usize::from(beyond > -2e-3);
            }
        }
    }
    assert!(reached > 500, "the limit was reached only {reached} times");
}

#[test]
fn a_subject_that_passes_underneath_is_followed_without_a_flip() {
    let aim = Composer::new().place([0.4, 0.3]);
    let mut scene = Scene::new([Camera::new(Fixed::new().position([0.0, 6.0, 4.0])).aim(aim)]);
    scene.velocity = vec3(0.0, 3.0, 0.0);
    assert_below(largest(turns_deg(&scene.film(300, TICK))), 13.0);
    assert!(place(&scene).iter().all(|part| part.abs() < 0.8));
}

#[test]
fn follow_damps_each_axis_of_the_targets_frame_by_its_own_halflife() {
    let body = Follow::new().sideways_halflife(0.5).depth_halflife(0.0).halflife(0.25);
    for steps in [1, 50] {
        let mut scene = Scene::of(body.clone());
        scene.turn_to(30.0);
        let (right, ahead) = (polar(30.0, 1.0, 0.0), polar(120.0, 1.0, 0.0));
        scene.put(4.0 * right + 3.0 * ahead + Vec3::Z);
        scene.step(0.0);
        // A critically damped spring has (1 + z)·exp(-z) left, which is a half at z = 1.678.
        let left = (1.0 + 2.0 * 1.678_347_f32) * (-2.0 * 1.678_347_f32).exp();
        assert_at(scene.run(steps, 0.5 / steps as f64), 2.0 * right + 3.0 * ahead + (1.0 - left) * Vec3::Z);
    }
}

#[test]
fn a_vertical_halflife_damps_height_alone() {
    let mut scene = Scene::of(Follow::new().halflife(0.0).vertical_halflife(0.5));
    scene.put([1.0, 2.0, 4.0]);
    scene.step(0.0);
    assert_at(scene.step(0.5), [1.0, 2.0, 2.0]);
}

#[test]
fn a_locked_axis_holds_through_motion_and_an_origin_shift() {
    let mut scene = Scene::of(Follow::new().offset(BACK).lock_z(3.0).lock_x(-1.0));
    scene.put([5.0, 6.0, 7.0]);
    assert_at(scene.settle(), vec3(-1.0, -4.0, 3.0));
    scene.engine.shift_origin([10.0, 20.0, 30.0]).unwrap();
    assert_at(scene.step(TICK), vec3(-11.0, -24.0, -27.0));
}

#[test]
fn a_confined_camera_stays_in_its_box_and_publishes_its_ideal_position() {
    let confiner = Confiner::new().min([-2.0, -4.0, 1.0]).max([2.0, 4.0, 3.0]);
    let mut scene = Scene::new([Camera::new(orbit(-90.0, 0.0, 10.0)).confiner(confiner)]);
    assert_at(scene.pose(), vec3(0.0, -4.0, 1.0));
    assert_below(scene.pose().aim_error_deg(Vec3::ZERO), 1e-3);
    assert_near(scene.publish(0).unwrap().position, BACK, 1e-4);
    scene.engine.shift_origin([1.0, 1.0, 1.0]).unwrap();
    assert_at(scene.step(TICK), vec3(-1.0, -5.0, 0.0));
}

#[test]
fn a_soft_wall_brakes_evenly() {
    let mut scene = Scene::new([rigid(0.0, -10.0, 0.0).confiner(Confiner::new().max([5.0, 9.0, 9.0]).softness(1.0))]);
    scene.velocity = vec3(2.0, 0.0, 0.0);
    let film = scene.film(240, TICK);
    assert_at(film[120], vec3(4.0, -10.0, 0.0));
    assert_at(film[240], vec3(5.0, -10.0, 0.0));
    // Stopping from 2 m/s within 1 m takes 2 m/s².
    assert_close(largest(kicks(&film, TICK)), 2.0 * TICK as f32, 1e-3);
}

#[test]
fn a_focal_length_gives_the_field_of_view() {
    let lens = Lens::new().focal_length_mm(50.0);
    assert_close(Scene::new([Camera::default().lens(lens)]).pose().fov_deg, 26.9915, 1e-3);
    assert_close(lens.sensor_height_mm(100.0).vertical_fov_deg(), 90.0, 1e-4);
}

#[test]
fn bad_settings_are_refused_by_key() {
    let camera = Camera::default;
    for (camera, key) in [
        (camera().aim(Composer::new().place([0.9, 0.0])), "aim.place"),
        (camera().aim(Composer::new().hard_limit([1.5, 0.5])), "aim.hard_limit"),
        (camera().aim(Composer::new().look_ahead_halflife(0.0)), "aim.look_ahead_halflife"),
        (Camera::new(Follow::new().depth_halflife(-1.0)), "body.depth_halflife"),
        (Camera::new(Follow::new().lock_y(f32::NAN)), "body.lock_y"),
        (camera().confiner(Confiner::new().min([1.0; 3]).max([2.0, 0.0, 2.0])), "confiner.max"),
        (camera().framing(Framing::new().distance_range([5.0, 4.0])), "framing.distance_range"),
        (camera().lens(Lens::new().focal_length_mm(0.0)), "lens.focal_length_mm"),
    ] {
        assert_eq!(invalid_key(Engine::new().add_camera(camera)), key);
    }
}
