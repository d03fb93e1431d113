//! How a camera starts: on the move, from an eased edit, or after a reset.

use crate::support::*;
use crate::walls::wall_behind;

fn travellers() -> Vec<Camera> {
    let behind = Follow::new().offset([0.0, -8.0, 2.0]).halflife(0.2);
    let road = Track::new().points([[4.0, -50.0, 2.0], [4.0, 900.0, 2.0]]).curve(Curve::Straight);
    vec![
        Camera::new(behind.clone()),
        Camera::new(behind.clone().depth_halflife(0.4)).aim(ClampedLook::new()),
        Camera::new(behind.relative(true).turn_halflife(0.3).max_lag(2.0)),
        Camera::new(Orbit::new()),
        Camera::new(DynamicOrbit::new().recenter_after(100.0)),
        Camera::new(LeadingFollow::new().offset([0.0, 0.0, 2.0])),
        Camera::new(road),
        over_shoulder(ThirdPerson::new()),
        Camera::new(Slide::new().look_ahead(0.2)).aim(FixedAim::new().heading_deg(90.0)),
    ]
}

#[test]
fn a_camera_that_wakes_moving_is_where_it_would_have_been() {
    for (camera, dt) in travellers().into_iter().flat_map(|camera| [0.002, TICK, 1.0].map(|dt| (camera.clone(), dt))) {
        let mut scene = Scene::new([camera.clone(), camera.clone().wake(Wake::Moving)]).blending(Blend::cut());
        let stayed = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
        scene.velocity = 20.0 * Vec3::Y;
        scene.run(20, 0.25);
        scene.activate(1);
        for _ in 0..3 {
            let (woken, other) = (scene.step(dt), scene.engine.pose(stayed).unwrap());
            let is_alike = woken.at().distance(other.at()) < 0.02 && turn_deg(woken.quat(), other.quat()) < 0.2;
            assert!(is_alike, "{woken:?} is not {other:?}, at {dt} s with {:?}", camera.body);
        }
    }
}

#[test]
fn a_snap_after_a_teleport_still_starts_at_rest() {
    let mut scene = Scene::new([Camera::new(orbit(-90.0, 0.0, 5.0)).wake(Wake::Moving)]);
    scene.put([500.0, 0.0, 0.0]);
    scene.engine.snap(scene.view).unwrap();
    assert_at(scene.step(TICK), [500.0, -5.0, 0.0]);
}

#[test]
fn an_eased_edit_keeps_the_lag_and_the_angles_and_takes_input_meanwhile() {
    let rig = |radius: f32| Camera::new(free_orbit().halflife(0.5).shape(OrbitShape::sphere(radius)));
    for edited in [rig(9.0), rig(9.0).confiner(Confiner::new())] {
        let [mut scene, mut old, mut new] = [rig(5.0), rig(5.0), edited.clone()].map(|camera| Scene::new([camera]));
        for tick in 0..70 {
            if tick == 30 {
                scene.engine.edit_camera_with(scene.cameras[0], edited.clone(), Transition::Ease(0.5)).unwrap();
            }
            let [pose, old, new] = [&mut scene, &mut old, &mut new].map(|scene| {
                scene.velocity = 3.0 * Vec3::X;
                scene.orbit(2.0, 0.5);
                scene.step(TICK).at()
            });
            assert_near(pose, old.lerp(new, Easing::Smoothstep.weight((tick - 29) as f32 / 30.0)), 1e-3);
        }
    }
}

#[test]
fn a_view_that_is_reset_goes_on_as_a_new_one_does() {
    let steered = Camera::new(free_orbit().yaw_deg(-90.0).resume(true)).collision(Collision::new()).noise(Noise::new());
    let mut scene = Scene::new([steered, Camera::new(Orbit::new()).lens(Lens::new().dutch_deg(20.0))]);
    let sequence = scene.engine.add_sequence(Sequence::new([Shot::new(scene.cameras[1], 9.0)])).unwrap();
    scene.velocity = Vec3::X;
    scene.orbit(10.0, 10.0);
    scene.step_among(0.1, &wall_behind(1.0));
    scene.engine.play(scene.view, sequence).unwrap();
    scene.step_among(0.1, &wall_behind(1.0));
    scene.engine.reset(scene.view).unwrap();
    scene.engine.validate().unwrap();
    let new = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
    scene.engine.reset(new).unwrap();
    for tick in 0..30 {
        let (pose, other) = (scene.step(TICK), scene.engine.pose(new).unwrap());
        assert!(pose.position == other.position && turn_deg(pose.quat(), other.quat()) < 1e-3, "at tick {tick}");
        assert_eq!(scene.was_cut(), tick == 0);
    }
}

#[test]
fn a_composer_that_wakes_moving_beside_a_road_has_its_subject_where_it_would_have() {
    let camera = Camera::new(Fixed::new().position([-200.0, 100.0, 0.0])).aim(Composer::new().dead_zone([0.1; 2]));
    let mut scene = Scene::new([camera.clone(), camera.wake(Wake::Moving)]).blending(Blend::cut());
    let stayed = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
    scene.velocity = 20.0 * Vec3::Y;
    scene.run(300, TICK);
    scene.activate(1);
    for _ in 0..60 {
        assert_below(turn_deg(scene.step(TICK).quat(), scene.engine.pose(stayed).unwrap().quat()), 0.05);
    }
}

#[test]
fn an_eased_edit_neither_hurries_a_blend_nor_ends_its_hold() {
    for hold in [None, Some(0.3)] {
        let mut scene =
            Scene::new([rigid(0.0, -5.0, 0.0), rigid(100.0, -5.0, 0.0)]).blending(Blend::new().duration(5.0));
        scene.activate(1);
        scene.engine.hold_blend(scene.view, hold).unwrap();
        scene.run(30, TICK);
        scene.engine.edit_camera_with(scene.cameras[1], rigid(101.0, -5.0, 0.0), Transition::Ease(0.5)).unwrap();
        // A smoothstep's top speed is one and a half times its mean.
        assert_below(largest(moves(&scene.film(200, TICK))), 1.5 * 101.0 / 4.5 * TICK as f32 * 1.1);
        hold.inspect(|_| assert_at(scene.pose(), [30.0, -5.0, 0.0]));
        scene.engine.validate().unwrap();
        scene.engine.hold_blend(scene.view, None).unwrap();
        assert_at(scene.run(300, TICK), [101.0, -5.0, 0.0]);
    }
}

#[test]
fn a_dolly_rides_on_through_an_edit_after_a_shift_and_an_eased_one_of_its_path() {
    let dolly = |x: f32| Camera::new(rail().points([[1000.3, -8.0, 2.0], [x, -8.0, 2.0]]).speed(10.0).halflife(0.0));
    let mut scene = Scene::new([dolly(1100.7)]);
    scene.step(2.0);
    scene.engine.shift_origin([-7000.1, 0.0, 0.0]).unwrap();
    let shifted = scene.engine.camera(scene.cameras[0]).unwrap().clone();
    scene.engine.edit_camera(scene.cameras[0], shifted.lens(Lens::new().fov_deg(30.0))).unwrap();
    assert_close(scene.run(4, 0.5).position[0], 8040.4, 0.01);

    let mut scene = Scene::new([dolly(1100.7)]);
    scene.step(2.0);
    scene.engine.edit_camera_with(scene.cameras[0], dolly(1200.0), Transition::Ease(0.5)).unwrap();
    assert_close(scene.run(120, TICK).position[0], 1040.3, 0.2);
}

#[test]
fn every_episode_after_a_reset_has_the_bits_of_the_first() {
    let shaky = Camera::new(free_orbit()).collision(Collision::new()).noise(Noise::new());
    let mut scene = Scene::unstarted([shaky, Camera::new(Orbit::new()).aim(Composer::new())]);
    scene.engine.set_view_key(scene.view, 7).unwrap();
    scene.engine.set_director(scene.view, Director::new().min_shot(0.71)).unwrap();
    let episode = |scene: &mut Scene| {
        scene.put([0.0; 3]);
        scene.activate(0);
        scene.velocity = Vec3::new(1.0, 2.0, 0.0);
        // More than half a turn leaves the rotation with the other sign.
        let tick = |_| {
            scene.orbit(7.0, 0.0);
            scene.step_among(TICK, &wall_behind(2.0))
        };
        let film: Vec<Pose> = (0..101).map(tick).collect();
        scene.engine.reset(scene.view).unwrap();
        film
    };
    let first = episode(&mut scene);
    for _ in 0..3 {
        assert!(bits(&episode(&mut scene)) == bits(&first));
    }
}
