//! The numbers that one view has in place of a camera's.

use crate::support::*;

#[test]
fn a_views_own_lens_and_zoom_are_for_one_camera_of_that_view() {
    let mut scene = Scene::new([(); 2].map(|()| Camera::new(orbit(0.0, 0.0, 5.0)))).blending(linear(1.0));
    let (other, first) = (scene.engine.add_view(scene.hero, &scene.cameras).unwrap(), scene.cameras[0]);
    scene.engine.set_own(scene.view, first, OwnNumber::FovDeg, 90.0).unwrap();
    scene.engine.set_own_many(first, OwnNumber::Zoom, [(scene.view, Some(2.0)), (other, None)]).unwrap();
    scene.engine.set_zoom(scene.view, 3.0).unwrap();
    scene.engine.set_fov_offset_deg(scene.view, 5.0).unwrap();
    let pose = scene.settle();
    assert_eq!((pose.position[0], pose.fov_deg), (30.0, 95.0));
    assert_eq!(scene.engine.pose(other).map(|pose| (pose.position[0], pose.fov_deg)), Ok((5.0, 60.0)));
    scene.activate(1);
    let pose = scene.step(0.5);
    assert_eq!((pose.position[0], pose.fov_deg), (22.5, 80.0));
    assert_eq!(scene.engine.own(scene.view, first, OwnNumber::FovDeg), Ok(Some(90.0)));
    scene.engine.set_own(scene.view, first, OwnNumber::FovDeg, None).unwrap();
    assert_eq!(scene.step(0.0).fov_deg, 65.0);
}

#[test]
fn a_new_view_in_the_slot_has_none_and_bad_ones_are_refused() {
    let mut scene = Scene::of(Orbit::new());
    let (engine, camera) = (&mut scene.engine, scene.cameras[0]);
    engine.set_own(scene.view, camera, OwnNumber::FovDeg, 20.0).unwrap();
    assert_eq!(invalid_key(engine.set_own(scene.view, camera, OwnNumber::FovDeg, f32::NAN)), "value");
    assert_eq!(invalid_key(engine.set_own(scene.view, camera, OwnNumber::TrackProgress, 0.5)), "camera");
    engine.remove_view(scene.view).unwrap();
    scene.view = engine.add_view(scene.hero, &[camera]).unwrap();
    assert_eq!(scene.step(TICK).fov_deg, 60.0);
}

#[test]
fn any_track_damps_to_the_progress_that_its_view_sets_and_then_goes_on_as_it_would() {
    for (body, x) in [(rail(), 0.0), (rail().speed(100.0), 20.0), (rail().keys([TrackKey::new(0.0, 0.125)]), -15.0)] {
        let mut scene = Scene::unstarted([Camera::new(body.halflife(0.5))]);
        let progress = |scene: &mut Scene, share: Option<f32>| {
            scene.engine.set_own(scene.view, scene.cameras[0], OwnNumber::TrackProgress, share).unwrap();
            scene.step(0.0).position[0]
        };
        assert_close(progress(&mut scene, Some(0.25)), -10.0, 1e-3);
        assert_close(progress(&mut scene, Some(0.75)), -10.0, 1e-3);
        assert_close(scene.step(0.5).position[0], 0.0, 1e-3);
        progress(&mut scene, None);
        assert_close(scene.settle().position[0], x, 1e-3);
    }
}

#[test]
fn views_with_definitions_of_their_own_have_the_bits_of_views_with_cameras_of_their_own() {
    let rig = |seed: usize| {
        let body = orbit(seed as f32, 20.0, 5.0).halflife(0.1 + (seed % 7) as f32 * 0.1);
        // Some have another kernel than the camera that they stand in for.
        if seed.is_multiple_of(5) { Camera::new(body).aim(Composer::new()) } else { Camera::new(body) }
    };
    let [mut own, mut apart] = [0, 1].map(|_| Scene::new([rig(1), Camera::new(free_orbit())]).blending(linear(0.3)));
    let (mut views, mut cameras) = (Vec::new(), Vec::new());
    for seed in 0..100 {
        views.push(own.engine.add_view(own.hero, &own.cameras).unwrap());
        own.engine.set_own_camera(views[seed], own.cameras[0], rig(seed), 0.0).unwrap();
        cameras.push(apart.engine.add_camera(rig(seed)).unwrap());
        apart.engine.add_view(apart.hero, &[cameras[seed], apart.cameras[1]]).unwrap();
    }
    // Enough of them for sweeps to free the old ones.
    for tick in 0..600 {
        let seed = tick * 37 % 100;
        own.engine.set_own_camera(views[seed], own.cameras[0], rig(tick), 0.2).unwrap();
        apart.engine.edit_camera_with(cameras[seed], rig(tick), Transition::Ease(0.2)).unwrap();
        for (scene, first) in [(&mut own, None), (&mut apart, Some(cameras[tick % 100]))] {
            let camera = if tick % 200 < 100 { scene.cameras[1] } else { first.unwrap_or(scene.cameras[0]) };
            scene.engine.activate(views[tick % 100], camera).unwrap();
            scene.velocity = Vec3::X;
            scene.step(TICK);
        }
        assert!(bits(own.engine.poses()) == bits(apart.engine.poses()), "at tick {tick}");
    }
    own.engine.validate().unwrap();
    assert_eq!(own.engine.view_camera(views[63], own.cameras[0]), Ok(&rig(599)));
    own.engine.set_own_camera(views[63], own.cameras[0], None, 0.0).unwrap();
    assert_eq!(own.engine.view_camera(views[63], own.cameras[0]), Ok(&rig(1)));
    assert_eq!(
        invalid_key(own.engine.set_own_camera(views[0], own.cameras[0], Camera::new(orbit(0.0, 0.0, -1.0)), 0.0)),
        "body.radius"
    );
}
