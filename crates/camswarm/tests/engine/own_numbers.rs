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
