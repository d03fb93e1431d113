//! Damping, and every body but the track.

use crate::support::*;

fn damped(halflife: f32) -> [Body; 3] {
    [
        Follow::new().halflife(halflife).into(),
        Orbit::new().halflife(halflife).into(),
        DynamicOrbit::new().halflife(halflife).into(),
    ]
}

#[test]
fn half_of_a_step_is_covered_in_one_halflife_and_nothing_overshoots() {
    for body in damped(0.5) {
        let mut scene = Scene::of(body);
        scene.put([10.0, 0.0, 0.0]);
        assert_close(scene.step(0.0).position[0], 0.0, 1e-4);
        assert_close(scene.run(5, 0.1).position[0], 5.0, 1e-3);
        let film = scene.film(100, 0.1);
        assert!(film.windows(2).all(|pair| pair[0].position[0] <= pair[1].position[0]));
        assert_close(film[100].position[0], 10.0, 1e-4);
    }
}

#[test]
fn a_halflife_of_zero_is_rigid_and_a_long_step_settles() {
    for (halflife, dt) in [(0.0, 1e-3), (2.0, 3e7)] {
        for body in damped(halflife) {
            let mut scene = Scene::of(body);
            let start = scene.pose().at();
            scene.put([10.0, 20.0, 30.0]);
            assert_at(scene.step(dt), start + vec3(10.0, 20.0, 30.0));
        }
    }
}

#[test]
fn lag_does_not_depend_on_frame_rate() {
    let along_x = Track::new().points([[0.0, -8.0, 2.0], [500.0, -8.0, 2.0]]).halflife(0.2);
    for body in damped(0.2).into_iter().chain([LeadingFollow::new().halflife(0.2).into(), along_x.into()]) {
        let lags = [&[1.0 / 30.0][..], &[1.0 / 144.0], &[1.0 / 30.0, 1.0 / 144.0, 0.0, 0.05]].map(|steps| {
            let mut scene = Scene::of(body.clone());
            scene.velocity = vec3(20.0, 0.0, 0.0);
            for &dt in steps.iter().cycle() {
                scene.step(dt);
                if scene.engine.time() > 4.0 {
                    break;
                }
            }
            scene.hero_position().x - scene.pose().position[0]
        });
        assert!(lags[0] > 1.0, "{body:?} does not lag");
        assert!(lags.iter().all(|lag| (lag - lags[0]).abs() < 0.002 * lags[0]), "{body:?} lags by {lags:?}");
    }
}

#[test]
fn a_step_of_zero_moves_nothing() {
    for body in every_body() {
        let mut scene = Scene::new([rigid(3.0, -9.0, 1.0), Camera::new(body)]);
        scene.velocity = vec3(3.0, 4.0, 1.0);
        scene.engine.set_orbit_rate(scene.view, 40.0, 10.0).unwrap();
        scene.activate(1);
        for _ in 0..4 {
            let (before, after) = (scene.run(4, 0.1), scene.run(3, 0.0));
            assert_near(after.position, before.position, 1e-5);
            assert_below(turn_deg(before.quat(), after.quat()), 1e-3);
        }
    }
}

#[test]
fn a_camera_snaps_at_rest_on_a_moving_target_and_damps_from_the_next_tick() {
    for body in damped(0.5) {
        let authored = Scene::of(body.clone()).pose().at();
        let mut scene = Scene::new([rigid(1.0, 1.0, 1.0), Camera::new(body)]).blending(Blend::cut());
        scene.velocity = vec3(10.0, 0.0, 0.0);
        scene.run(5, 0.1);
        scene.activate(1);
        let snapped = scene.step(0.1);
        assert_at(snapped, authored + scene.hero_position());
        let first_move = scene.step(0.01).at().distance(snapped.at());
        assert!(first_move > 0.0 && first_move < 0.002, "{first_move}");
    }
}

#[test]
fn an_offset_turns_with_the_target_only_if_it_is_relative() {
    for (relative, expected) in [(true, [6.0, 2.0, 5.0]), (false, [1.0, -3.0, 5.0])] {
        let mut scene = Scene::of(Follow::new().offset([0.0, -5.0, 2.0]).relative(relative));
        scene.put([1.0, 2.0, 3.0]);
        scene.turn_to(90.0);
        assert_at(scene.settle(), expected);
    }
}

#[test]
fn an_orbit_sits_at_its_angles_with_pitch_clamped() {
    for (pitch, taken) in [(30.0, 30.0), (-45.0, -45.0), (90.0, 89.0), (-200.0, -89.0)] {
        let pose = Scene::of(orbit(400.0, pitch, 8.0).offset([0.0, 0.0, 1.0])).pose();
        assert_at(pose, Vec3::Z + spherical(40.0, taken, 8.0));
    }
}

#[test]
fn a_dynamic_orbit_follows_its_shape() {
    for (pitch, roundness, radius, height) in [
        (0.0, 1.0, 5.0, 0.0),
        (90.0, 1.0, 3.0, 3.0),
        (120.0, 1.0, 3.0, 3.0),
        (-90.0, 1.0, 4.0, -2.0),
        (30.0, 1.0, 4.732, 1.5),
        (45.0, 0.0, 4.0, 1.5),
        (-30.0, 0.5, 4.7663, -0.8333),
    ] {
        let body = DynamicOrbit::new().yaw_deg(10.0).pitch_deg(pitch).shape(OrbitShape::new().roundness(roundness));
        assert_at(Scene::of(body).pose(), polar(10.0, radius, height));
    }
    assert_at(
        Scene::of(free_orbit().pitch_deg(-50.0).shape(OrbitShape::sphere(7.0))).pose(),
        spherical(0.0, -50.0, 7.0),
    );
}

#[test]
fn a_flick_goes_round_the_pivot_the_short_way_at_its_own_halflife() {
    for (flick, halfway) in [(170.0, 85.0), (190.0, -85.0), (-710.0, 5.0)] {
        let mut scene = Scene::of(free_orbit().halflife(9.0).orbit_halflife(0.2));
        scene.orbit(flick / 2.0, 0.0);
        scene.orbit(flick / 2.0, 0.0);
        scene.step(0.0);
        let film = scene.film(40, 0.1);
        assert_at(film[2], polar(halfway, 5.0, 0.0));
        assert_below(largest(film.iter().map(|pose| (pose.at().length() - 5.0).abs())), 1e-3);
        assert_at(film[40], polar(flick, 5.0, 0.0));
    }
}

#[test]
fn a_stick_is_a_rate_at_any_frame_rate() {
    for rate in [10, 120] {
        let mut scene = Scene::of(free_orbit());
        scene.engine.set_orbit_rate(scene.view, 45.0, 15.0).unwrap();
        let turning = scene.run(2 * rate, 1.0 / rate as f64);
        let lag = 45.0 * 0.1 / std::f32::consts::LN_2;
        assert_close(turning.position[1].atan2(turning.position[0]).to_degrees(), 90.0 - lag, 0.01);
        scene.engine.set_orbit_rate(scene.view, 0.0, 0.0).unwrap();
        assert_at(scene.settle(), polar(90.0, 4.732, 1.5));
    }
}

#[test]
fn pitch_stays_within_its_range_and_does_not_wind_up() {
    let mut scene = Scene::of(free_orbit().pitch_range_deg([-10.0, 30.0]).shape(OrbitShape::sphere(5.0)));
    for (by, pitch) in [(80.0, 30.0), (-5.0, 25.0), (-500.0, -10.0)] {
        scene.orbit(0.0, by);
        assert_at(scene.settle(), spherical(0.0, pitch, 5.0));
    }
}

#[test]
fn input_goes_to_the_live_camera_alone() {
    let mut scene = Scene::new([Camera::new(free_orbit()), rigid(0.0, -5.0, 0.0), Camera::new(free_orbit())]);
    scene.activate(1);
    scene.step(0.1);
    scene.orbit(90.0, 0.0);
    scene.step(0.1);
    assert_eq!(scene.publish(0).unwrap().angles_deg, Some([0.0, 0.0]));
    scene.activate(2);
    assert_at(scene.settle(), [5.0, 0.0, 0.0]);
}

#[test]
fn a_leading_follow_holds_inside_its_band_and_damps_to_the_nearer_edge() {
    let mut scene = Scene::of(LeadingFollow::new().offset([0.0, 0.0, 1.6]).halflife(0.5));
    for (y, heading) in [(0.0, 0.0), (1.0, 0.0), (-1.0, 170.0)] {
        scene.put([0.0, y, 0.0]);
        scene.turn_to(heading);
        assert_at(scene.run(3, 1.0), [0.0, -3.8, 1.6]);
    }
    scene.put([0.0, 11.2, 4.0]);
    scene.step(0.0);
    assert_at(scene.run(5, 0.1), [0.0, 1.2, 3.6]);
    assert_at(scene.settle(), [0.0, 6.2, 5.6]);
    scene.put([1.0, 6.2, 4.0]);
    scene.step(0.0);
    assert_at(scene.settle(), [-1.0, 6.2, 5.6]);
}

#[test]
fn a_leading_follow_snaps_behind_the_heading_at_its_standoff() {
    let mut scene = Scene::unstarted([Camera::new(LeadingFollow::new().inner_radius(1.0).outer_radius(11.0))]);
    scene.turn_to(30.0);
    assert_at(scene.step(TICK), polar(-60.0, 7.0, 0.0));
}

#[test]
fn a_leading_follow_recenters_only_after_its_target_has_been_still() {
    let mut scene = Scene::of(LeadingFollow::new().recenter_after(1.0));
    scene.turn_to(90.0);
    scene.run(8, 0.1);
    scene.put([0.0, 0.5, 0.0]);
    assert_at(scene.run(10, 0.1), [0.0, -3.8, 0.0]);
    let film = scene.film(120, TICK);
    assert_below(largest(film.iter().map(|pose| (pose.at().distance(vec3(0.0, 0.5, 0.0)) - 4.3).abs())), 1e-3);
    assert_below(largest(moves(&film)), 0.8);
    assert_at(film[120], [4.3, 0.5, 0.0]);
}

#[test]
fn a_fixed_camera_stands_still_and_watches() {
    let mut scene = Scene::of(Fixed::new().position([3.0, 4.0, 5.0]));
    scene.put([30.0, 0.0, 0.0]);
    let pose = scene.settle();
    assert_eq!(pose.position, [3.0, 4.0, 5.0]);
    assert_below(pose.aim_error_deg([30.0, 0.0, 0.0]), 0.01);
}

#[test]
fn an_external_camera_is_where_the_host_puts_it_asleep_or_awake() {
    let flying = Camera::new(External::new()).aim(ExternalAim::new());
    let mut scene = Scene::new([rigid(2.0, -5.0, 1.0), flying]).blending(Blend::cut());
    let before = scene.pose();
    scene.activate(1);
    assert_eq!(scene.step(TICK), before, "it starts where its view was");
    let rolled = Quat::from_rotation_y(0.7);
    for (asleep, position) in [(false, [1.0, 2.0, 3.0]), (true, [7.0, 8.0, 9.0])] {
        scene.activate(usize::from(!asleep));
        scene.step(TICK);
        scene.engine.set_external_pose(scene.view, scene.cameras[1], position, rolled * 3.0).unwrap();
        scene.activate(1);
        let pose = scene.step(TICK);
        assert_eq!(pose.position, position);
        assert_below(turn_deg(pose.quat(), rolled), 1e-3);
    }
}

#[test]
fn an_external_body_can_have_an_ordinary_aim() {
    let mut scene = Scene::of(External::new());
    scene.engine.set_external_pose(scene.view, scene.cameras[0], [4.0, 4.0, 4.0], UNTURNED).unwrap();
    assert_below(scene.step(1.0).aim_error_deg(Vec3::ZERO), 0.01);
}

#[test]
fn zoom_scales_one_views_orbits_at_their_halflife() {
    for body in [Body::from(orbit(0.0, 0.0, 5.0).halflife(0.5)), free_orbit().halflife(0.5).into()] {
        let mut scene = Scene::of(body);
        let other = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
        scene.engine.set_zoom(scene.view, 3.0).unwrap();
        assert_at(scene.run(5, 0.1), [10.0, 0.0, 0.0]);
        assert_at(scene.settle(), [15.0, 0.0, 0.0]);
        assert_at(scene.engine.pose(other).unwrap(), [5.0, 0.0, 0.0]);
    }
}

#[test]
fn a_camera_lists_the_roles_of_its_body_and_aim() {
    let camera = Camera::new(Follow::new().target("mount"));
    assert_eq!(camera.roles().collect::<Vec<_>>(), ["mount"]);
    assert_eq!(camera.aim(LookAt::new().target("rival")).roles().collect::<Vec<_>>(), ["mount", "rival"]);
}
