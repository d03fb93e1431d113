//! A blend that runs undisturbed: its timing, shape and rotation.

use crate::support::*;

fn between_cameras(cameras: [Camera; 2], blend: Blend) -> Scene {
    let mut scene = Scene::new(cameras).blending(blend);
    scene.activate(1);
    scene
}

fn orbits(from: Orbit, to: Orbit, blend: Blend) -> Scene {
    between_cameras([from, to].map(Camera::new), blend)
}

#[test]
fn a_blend_advances_in_its_first_tick_and_ends_on_time() {
    for (duration, steps) in [(1.0, 60), (0.1, 6), (0.3, 18), (0.01, 1)] {
        let mut scene = between_cameras([rigid(0.0, -10.0, 0.0), rigid(6.0, -10.0, 0.0)], linear(duration));
        for step in 1..steps {
            assert_close(scene.step(TICK).position[0], 0.1 * step as f32 / duration, 1e-4);
            assert_close(scene.status().blend_progress, step as f32 / steps as f32, 1e-5);
            assert_eq!(scene.status().blending_from, Some(scene.cameras[0]));
        }
        assert_eq!(scene.step(TICK).position, [6.0, -10.0, 0.0]);
        assert!(
            matches!(scene.engine.events(), [.., Event::BlendFinished { camera, .. }] if *camera == scene.cameras[1])
        );
        assert_eq!((scene.status().blend_progress, scene.status().blending_from), (1.0, None));
    }
}

#[test]
fn both_ends_keep_moving() {
    let cameras = [Camera::new(rail().speed(4.0)), Camera::new(Follow::new().halflife(0.3).offset([0.0, 5.0, 1.0]))];
    let mut alone = cameras.clone().map(|camera| Scene::new([camera]));
    let mut scene = between_cameras(cameras, linear(1.0));
    scene.step(0.0);
    for step in 1..10 {
        let [from, to, shown] = {
            let [from, to] = &mut alone;
            [from, to, &mut scene].map(|scene| {
                scene.velocity = vec3(3.0, 1.0, 0.0);
                scene.step(0.1)
            })
        };
        assert_at(shown, from.at().lerp(to.at(), step as f32 / 10.0));
    }
}

#[test]
fn each_shape_mixes_its_own_coordinates() {
    let (from, to) = (spherical(170.0, 0.0, 4.0), spherical(-110.0, 60.0, 8.0));
    for (shape, expected) in
        SHAPES.into_iter().zip([from.lerp(to, 0.25), polar(190.0, 4.0, to.z / 4.0), spherical(190.0, 15.0, 5.0)])
    {
        let mut scene = orbits(orbit(170.0, 0.0, 4.0), orbit(-110.0, 60.0, 8.0), linear(1.0).shape(shape));
        assert_at(scene.step(0.25), expected);
    }
}

#[test]
fn a_curved_blend_goes_round_the_pivot_that_it_names() {
    // The source is at (6, 0) about the origin, and the destination at (0, 6) about (6, 6).
    let expected = [polar(45.0, 6.0, 0.0), vec3(6.0, 6.0, 0.0) + polar(225.0, 6.0, 0.0)];
    for (pivot, expected) in [BlendPivot::Source, BlendPivot::Destination].into_iter().zip(expected) {
        let blend = linear(1.0).shape(BlendShape::Cylindrical).pivot(pivot);
        assert_at(
            orbits(orbit(0.0, 0.0, 6.0), orbit(180.0, 0.0, 6.0).offset([6.0, 6.0, 0.0]), blend).step(0.5),
            expected,
        );
    }
    let shared = linear(1.0).shape(BlendShape::Cylindrical);
    let mut scene = orbits(orbit(0.0, 0.0, 6.0), orbit(90.0, 0.0, 2.0).offset([10.0, 0.0, 0.0]), shared);
    assert_at(scene.step(0.5), vec3(5.0, 0.0, 0.0) + polar(45.0, 4.0, 0.0));
}

#[test]
fn a_follow_bodys_pivot_is_the_target_itself() {
    let blend = linear(1.0).shape(BlendShape::Spherical);
    assert_at(between_cameras([rigid(6.0, 0.0, 0.0), rigid(0.0, 6.0, 0.0)], blend).step(0.5), polar(45.0, 6.0, 0.0));
}

#[test]
fn the_side_to_pass_on_is_kept_when_the_other_becomes_shorter() {
    let cameras = [Camera::new(orbit(0.0, 0.0, 5.0)), Camera::new(free_orbit().yaw_deg(170.0).halflife(0.0))];
    let mut scene = between_cameras(cameras, linear(1.0).shape(BlendShape::Cylindrical));
    scene.step(0.0);
    scene.engine.set_orbit_rate(scene.view, 100.0, 0.0).unwrap();
    let pose = scene.run(5, 0.1);
    assert_at(pose, polar(110.0, 5.0, 0.0));
    assert_below(pose.aim_error_deg(Vec3::ZERO), 0.01);
}

#[test]
fn a_shared_subject_stays_centred_with_a_level_horizon() {
    for shape in SHAPES {
        for easing in [Easing::Smoothstep, Easing::EaseInOutBack] {
            let mut scene =
                orbits(orbit(0.0, -10.0, 6.0), orbit(140.0, 40.0, 9.0), Blend::new().shape(shape).easing(easing));
            let film = scene.film(60, TICK);
            assert_below(largest(film.iter().map(|pose| pose.aim_error_deg(Vec3::ZERO))), 0.05);
            assert_below(largest(film.iter().map(Pose::tilt)), 1e-3);
        }
    }
}

#[test]
fn overshoot_keeps_the_lens_in_range_and_the_view_on_its_side_of_the_pivot() {
    for (fovs, radii) in [([170.0, 2.0], [20.0, 1.0]), ([2.0, 178.0], [1.0, 20.0])] {
        for easing in [Easing::EaseOutElastic, Easing::EaseInElastic, Easing::EaseInOutBack] {
            for &shape in &SHAPES[1..] {
                let camera = |end: usize| Camera::new(orbit(0.0, 0.0, radii[end])).lens(Lens::new().fov_deg(fovs[end]));
                for pose in
                    between_cameras([0, 1].map(camera), Blend::new().easing(easing).shape(shape)).film(30, 1.0 / 30.0)
                {
                    assert!((1.0..=179.0).contains(&pose.fov_deg) && pose.position[0] > 0.0, "{easing:?}: {pose:?}");
                }
            }
        }
    }
}

#[test]
fn passing_over_or_through_the_subject_does_not_flip() {
    for (height, miss) in [(3.0, 0.0), (3.0, 0.1), (-3.0, 0.0), (0.0, 0.0), (0.0, 0.1), (0.2, 0.0)] {
        let mut scene = between_cameras([rigid(miss, -6.0, height), rigid(miss, 6.0, height)], Blend::new());
        let film = scene.film(70, TICK);
        let turn = largest(turns_deg(&film));
        assert!(turn < 25.0, "{turn} degrees in a frame at height {height}, missing by {miss}");
        if height.abs() > 1.0 {
            assert_below(largest(film.iter().map(|pose| pose.aim_error_deg(Vec3::ZERO))), 0.01);
        }
        assert_below(largest(film[..25].iter().chain(&film[50..]).map(Pose::tilt)), 1e-3);
        assert_below(film[60].aim_error_deg(Vec3::ZERO), 0.01);
    }
}

#[test]
fn blends_between_any_two_aims_are_smooth_from_end_to_end() {
    let aims: [Aim; 4] = [
        LookAt::new().into(),
        ClampedLook::new().heading_deg(120.0).into(),
        Match::new().into(),
        ExternalAim::new().into(),
    ];
    for from in &aims {
        for to in &aims {
            for position in [[5.0, 1.0, 2.0], [0.0, 0.0, 6.0], [0.0; 3]] {
                let cameras = [
                    rigid(0.0, -6.0, 2.0).aim(from.clone()),
                    Camera::new(Fixed::new().position(position)).aim(to.clone()),
                ];
                let mut scene = Scene::unstarted(cameras);
                scene.engine.set_target(scene.hero, Vec3::ZERO, Quat::from_scaled_axis(vec3(0.4, 0.5, 2.0))).unwrap();
                for (camera, turn) in [(0, vec3(0.0, 0.3, -1.0)), (1, vec3(-0.8, -0.3, 1.0))] {
                    let rotation = Quat::from_scaled_axis(turn);
                    scene.engine.set_external_pose(scene.view, scene.cameras[camera], Vec3::ZERO, rotation).unwrap();
                }
                scene.step(TICK);
                scene.activate(1);
                let turns: Vec<f32> = turns_deg(&scene.film(62, TICK)).collect();
                let smooth = largest(turns.iter().copied()) < 17.0 && turns[0] < 1.0 && turns[59] + turns[60] < 2.0;
                assert!(smooth, "{} to {} at {position:?}: {turns:.1?}", from.type_name(), to.type_name());
            }
        }
    }
}

#[test]
fn a_view_turns_in_good_time_for_a_camera_that_looks_straight_down() {
    for yaw in [0.0, 90.0, 135.0, 200.0] {
        for (miss, shape) in [0.0, 0.02, 0.2].into_iter().flat_map(|miss| SHAPES.map(|shape| (miss, shape))) {
            for easing in [Easing::Smoothstep, Easing::Linear] {
                let [x, y, z] = polar(yaw, 6.0, 2.0).into();
                let cameras = [rigid(x, y, z), rigid(0.0, -miss, 10.0)];
                let film = between_cameras(cameras, Blend::new().shape(shape).easing(easing)).film(61, TICK);
                let turn = largest(turns_deg(&film));
                assert!(turn < 15.0, "{turn} degrees in a frame from yaw {yaw}: {miss}, {shape:?}, {easing:?}");
                assert_below(largest(film[..42].iter().map(|pose| pose.aim_error_deg(Vec3::ZERO))), 0.05);
                assert_close(film[61].heading_deg(), 0.0, 0.01);
            }
        }
    }
}

#[test]
fn a_view_turns_in_good_time_for_a_camera_next_to_its_look_point() {
    for offset in [[0.0, 0.02, 0.0], [0.03, 0.0, -0.01], [0.0, 0.0, 0.03]] {
        let film = between_cameras([rigid(1.0, -6.0, 2.0), rigid(offset[0], offset[1], offset[2])], linear(1.0))
            .film(61, TICK);
        assert_below(largest(turns_deg(&film)), 25.0);
        assert_below(film[60].aim_error_deg(Vec3::ZERO), 0.01);
    }
}

#[test]
fn a_blend_to_a_target_that_rolls_or_loops_upside_down_does_not_flip() {
    for axis in [Vec3::Y, Vec3::X, vec3(0.0, 1.0, 0.05).normalize(), vec3(0.0, 1.0, 0.3).normalize()] {
        let mut scene = between_cameras(
            [rigid(0.0, -6.0, 2.0), rigid(0.0, 0.0, 1.0).aim(Match::new().halflife(0.0))],
            Blend::new(),
        );
        let mut film = vec![scene.pose()];
        for step in 0..62 {
            let rotation = Quat::from_axis_angle(axis, (120.5 + 2.0 * step as f32).to_radians());
            scene.engine.set_target(scene.hero, Vec3::ZERO, rotation).unwrap();
            film.push(scene.step(TICK));
        }
        assert_below(largest(turns_deg(&film)), 12.01);
        assert_below(turn_deg(film[60].quat(), Quat::from_axis_angle(axis, 238.5_f32.to_radians())), 0.01);
    }
}
