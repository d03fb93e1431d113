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
    for tick in 0..30 {
        let (pose, other) = (scene.step(TICK), scene.engine.pose(new).unwrap());
        assert!(pose.position == other.position && turn_deg(pose.quat(), other.quat()) < 1e-3, "at tick {tick}");
        assert_eq!(scene.was_cut(), tick == 0);
    }
}
