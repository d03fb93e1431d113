//! The camera over a shoulder, with its recentring and its lock-on.

use crate::support::*;

fn facing(heading_deg: f32, pitch_deg: f32) -> Vec3 {
    spherical(heading_deg + 90.0, pitch_deg, 1.0)
}

fn inheriting(cameras: impl IntoIterator<Item = Camera>, blend: Blend) -> Scene {
    let mut scene = Scene::new(cameras);
    scene.engine.set_blend(None, None, blend.inherit_state(true)).unwrap();
    scene
}

#[test]
fn it_stands_back_from_the_shoulder_along_the_angles_that_input_sets() {
    let mut scene = Scene::new([over_shoulder(ThirdPerson::new().shoulder([0.6, 0.2, 1.5]).distance(3.0))]);
    assert_at(scene.pose(), [0.6, -2.8, 1.5]);
    scene.orbit(90.0, 30.0);
    let pose = scene.step(TICK);
    assert_near(pose.forward(), facing(90.0, 30.0), 1e-5);
    assert_at(pose, vec3(-0.2, 0.6, 1.5) - 3.0 * facing(90.0, 30.0));
    scene.orbit(0.0, 500.0);
    scene.engine.set_zoom(scene.view, 2.0).unwrap();
    assert_at(scene.settle(), vec3(-0.2, 0.6, 1.5) - 6.0 * facing(90.0, 80.0));
}

#[test]
fn the_crosshair_holds_and_answers_at_once_through_any_inheriting_switches() {
    for shape in SHAPES {
        let rig = |side: f32, distance: f32, fov_deg: f32| {
            over_shoulder(ThirdPerson::new().shoulder([side, 0.0, 1.5]).distance(distance))
                .lens(Lens::new().fov_deg(fov_deg))
        };
        let cameras = [rig(0.6, 4.0, 70.0), rig(0.6, 1.0, 25.0), rig(-0.6, 4.0, 70.0), rig(0.0, 0.0, 90.0)];
        let (mut scene, mut rng) = (inheriting(cameras, Blend::new().duration(0.3).shape(shape)), Rng::with_seed(1));
        let (mut heading, mut pitch) = (0.0, 0.0_f32);
        scene.velocity = vec3(3.0, 5.0, 0.0);
        for tick in 0..400 {
            if rng.u8(..12) == 0 {
                scene.activate(rng.usize(..4));
            }
            let [yaw_by, pitch_by] = [6.0, 3.0].map(|most| between(&mut rng, -most, most));
            scene.orbit(yaw_by, pitch_by);
            (heading, pitch) = (heading + yaw_by, (pitch + pitch_by).clamp(-80.0, 80.0));
            let pose = scene.step(TICK);
            let off = pose.aim_error_deg(pose.at() + 10.0 * facing(heading, pitch));
            assert!(off < 0.02, "{off}° at tick {tick} of {shape:?}");
        }
    }
}

#[test]
fn its_angles_pass_to_and_from_the_orbits() {
    let sphere = DynamicOrbit::new().shape(OrbitShape::sphere(5.0));
    let cameras = [Camera::new(orbit(30.0, 25.0, 6.0)), over_shoulder(ThirdPerson::new()), Camera::new(sphere)];
    let mut scene = inheriting(cameras, Blend::new());
    let shown = scene.pose().forward();
    for camera in [1, 2] {
        scene.activate(camera);
        scene.step(TICK);
        assert_eq!(scene.handoff().outcome, Outcome::Angular);
        assert_near(scene.settle().forward(), shown, 1e-4);
    }
}

#[test]
fn it_takes_the_facing_of_a_camera_without_angles() {
    let cameras = [Camera::new(Fixed::new().position([6.0, 0.0, 6.0])), over_shoulder(ThirdPerson::new())];
    let mut scene = inheriting(cameras, Blend::cut());
    scene.activate(1);
    assert_near(scene.step(TICK).forward(), facing(90.0, -45.0), 1e-5);
    assert_eq!(scene.handoff().outcome, Outcome::Facing);
}

#[test]
fn it_never_trails_by_more_than_a_quarter_of_its_distance() {
    let mut scene = Scene::new([over_shoulder(ThirdPerson::new().halflife(0.5))]);
    scene.velocity = 200.0 * Vec3::X;
    let lag = 0.5 - (scene.run(60, TICK).at() - scene.hero_position()).x;
    assert!((0.99..=1.0).contains(&lag), "{lag}");
}

#[test]
fn a_body_that_is_left_alone_swings_behind_its_target() {
    let bodies: [Body; 2] = [
        ThirdPerson::new().shoulder([0.0; 3]).recenter_after(1.0).recenter_halflife(0.5).into(),
        free_orbit().yaw_deg(-90.0).halflife(0.0).recenter_after(1.0).recenter_halflife(0.5).into(),
    ];
    for body in bodies {
        let mut scene = Scene::of(body);
        scene.turn_to(100.0);
        scene.run(90, 0.01);
        scene.orbit(20.0, 0.0);
        assert_close(scene.run(100, 0.01).heading_deg(), 20.0, 0.01);
        assert_close(scene.run(51, 0.01).heading_deg(), 60.0, 1.1);
        assert_close(scene.settle().heading_deg(), 100.0, 0.01);
    }
}

#[test]
fn locked_on_it_stays_behind_the_line_to_the_foe_and_unlocking_keeps_the_angles() {
    let mut scene = Scene::new([over_shoulder(ThirdPerson::new().pitch_deg(-10.0).lock_on("foe"))]);
    let foe = scene.cast("foe", spherical(150.0, 15.0, 8.0));
    let film = scene.film(180, TICK);
    assert!(scene.engine.events().is_empty() && scene.status().blend_progress == 1.0);
    assert_below(largest(turns_deg(&film)), 3.0);
    assert_near(film[180].forward(), facing(60.0, 5.0), 1e-3);
    scene.engine.bind_shared_role("foe", None).unwrap();
    scene.engine.set_target_position(foe, [9.0, 0.0, 0.0]).unwrap();
    assert_near(scene.settle().forward(), facing(60.0, 5.0), 1e-3);
    scene.engine.bind_role(scene.view, "foe", foe).unwrap();
    assert_near(scene.settle().forward(), facing(-90.0, -10.0), 1e-3);
    scene.engine.remove_target(foe).unwrap();
    scene.orbit(45.0, 0.0);
    assert_near(scene.settle().forward(), facing(-45.0, -10.0), 1e-3);
}

#[test]
fn a_camera_that_wakes_locked_on_starts_behind_the_line_and_trails_a_circling_foe_alike_at_any_rate() {
    let headings = [30, 600].map(|steps| {
        let mut scene = Scene::unstarted([over_shoulder(ThirdPerson::new().lock_on("foe"))]);
        let foe = scene.cast("foe", polar(180.0, 5.0, 0.0));
        assert_close(scene.step(0.0).heading_deg(), 90.0, 1e-3);
        for step in 1..=steps {
            scene.engine.set_target_position(foe, polar(180.0 + 200.0 * step as f32 / steps as f32, 5.0, 0.0)).unwrap();
            scene.step(2.0 / f64::from(steps));
        }
        scene.pose().heading_deg()
    });
    // A critically damped spring trails by twice its speed over its rate.
    let expected = 290.0 - 2.0 * 100.0 * 0.25 / 1.678_347 - 360.0;
    headings.into_iter().for_each(|heading| assert_close(heading, expected, 0.05));
}

#[test]
fn parts_that_need_each_other_say_so() {
    let picture = Confiner::new().picture(true);
    for (camera, key) in [
        (Camera::new(Orbit::new()).aim(Steered::new()), "aim.type"),
        (Camera::new(Slide::new()), "aim.type"),
        (Camera::new(Orbit::new()).confiner(picture), "confiner.picture"),
        (side_on(Slide::new()).framing(Framing::new().mode(FramingMode::Fov)), "framing.mode"),
        (side_on(Slide::new().place([0.9, 0.0])), "body.place"),
        (side_on(Slide::new()).lens(Lens::new().orthographic_height(0.0)), "lens.orthographic_height"),
        (side_on(Slide::new()).lens(Lens::new().orthographic_height(5.0)).collision(Collision::new()), "collision"),
        (over_shoulder(ThirdPerson::new().pitch_range_deg([0.0, 90.0])), "body.pitch_range_deg"),
    ] {
        assert_eq!(invalid_key(Engine::new().add_camera(camera)), key);
    }
}

#[test]
fn the_crosshair_answers_in_full_through_interruptions_and_a_new_target() {
    let rig =
        |side: f32, distance: f32| over_shoulder(ThirdPerson::new().shoulder([side, 0.0, 1.5]).distance(distance));
    let mut scene = Scene::new([rig(0.6, 4.0), rig(0.6, 1.5), rig(-0.6, 4.0)]);
    scene.engine.set_blend(None, None, Blend::new().duration(0.3).inherit_state(true)).unwrap();
    let other = scene.engine.add_target([3.0, 0.0, 0.0]).unwrap();
    scene.velocity = 5.0 * Vec3::X;
    for tick in 1..=200 {
        scene.orbit(6.0, 0.0);
        match tick {
            30 | 36 | 42 | 45 | 50 => {
                scene.activate([1, 2, 0, 1, 2][[30, 36, 42, 45, 50].binary_search(&tick).unwrap()])
            }
            120 => scene.engine.follow(scene.view, other).unwrap(),
            _ => {}
        }
        assert_near(scene.step(TICK).forward(), polar(90.0 + 6.0 * tick as f32, 1.0, 0.0), 1e-3);
    }
}

#[test]
fn framing_backs_along_the_line_of_sight_and_shows_the_whole_group() {
    for mode in [FramingMode::Distance, FramingMode::Fov] {
        let body =
            ThirdPerson::new().shoulder([3.0, 0.0, 1.5]).distance(if mode == FramingMode::Fov { 20.0 } else { 2.0 });
        let mut scene = Scene::unstarted([over_shoulder(body).framing(Framing::new().mode(mode).fill(1.0))]);
        let ends = [-5.0, 5.0].map(|x| [x, 0.0, 0.0]);
        let group = scene.engine.add_group([0.0; 3], Group::new()).unwrap();
        for end in ends {
            let member = scene.engine.add_target(end).unwrap();
            scene.engine.set_member(group, member, Member::new()).unwrap();
        }
        scene.engine.follow(scene.view, group).unwrap();
        scene.engine.set_aspect(scene.view, 1.0).unwrap();
        let [x, _, z] = scene.step(0.0).position;
        assert_near([x, 0.0, z], [3.0, 0.0, 1.5], 1e-4);
        let across = ends.map(|end| scene.projection().screen_position(end).unwrap()[0]);
        assert!((-1.0..-0.7).contains(&across[0]) && across[1] < 1.0, "{across:?}");
    }
}

#[test]
fn collision_casts_from_a_raised_target_point_and_else_from_the_shoulders_height() {
    for (offset, from) in [(0.6, 0.6), (0.0, 0.9)] {
        let body = ThirdPerson::new().offset([0.0, 0.0, offset]).shoulder([0.5, 0.0, 0.9]);
        let mut scene = Scene::new([over_shoulder(body).collision(Collision::new())]);
        let step = scene.engine.begin_step(TICK).unwrap();
        let probe = step.probes()[0];
        assert_near(probe.origin, [0.0, 0.0, from], 1e-6);
        assert_near(
            Vec3::from(probe.origin) + Vec3::from(probe.direction) * probe.length,
            [0.5, 0.0, offset + 0.9],
            1e-5,
        );
    }
}
