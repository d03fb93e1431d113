//! Publishing and adopting as public calls.

use crate::support::*;

fn at_yaw(yaw_deg: f32) -> Snapshot {
    Snapshot::new(polar(yaw_deg, 5.0, 0.0), -polar(yaw_deg, 1.0, 0.0)).angles_deg(yaw_deg, 0.0)
}

#[test]
fn a_snapshot_waits_for_its_camera_and_the_last_given_wins_once() {
    let mut scene = Scene::new([Camera::new(orbit(40.0, 0.0, 5.0)), Camera::new(free_orbit())]);
    scene.engine.set_blend(None, None, Blend::cut().inherit_state(true)).unwrap();
    for yaw in [100.0, 150.0] {
        scene.engine.adopt(scene.view, scene.cameras[1], &at_yaw(yaw)).unwrap();
        assert_at(scene.step(TICK), polar(40.0, 5.0, 0.0));
    }
    for (camera, yaw) in [(1, 150.0), (0, 40.0), (1, 40.0)] {
        scene.activate(camera);
        assert_at(scene.step(TICK), polar(yaw, 5.0, 0.0));
    }
}

#[test]
fn a_live_camera_adopts_in_the_next_step_and_reports_it() {
    for (body, expected, position) in [
        (Body::from(free_orbit()), Outcome::Angular, polar(90.0, 5.0, 0.0)),
        (LeadingFollow::new().into(), Outcome::Facing, polar(90.0, 3.8, 0.0)),
        (rail().start(0.5).into(), Outcome::TooFar, vec3(0.0, -8.0, 2.0)),
        (orbit(0.0, 0.0, 5.0).into(), Outcome::NotAdoptable, polar(0.0, 5.0, 0.0)),
    ] {
        let mut scene = Scene::of(body);
        scene.engine.adopt(scene.view, scene.cameras[0], &at_yaw(90.0)).unwrap();
        assert_at(scene.step(TICK), position);
        assert!(matches!(scene.engine.events()[0], Event::Adoption { outcome, .. } if outcome == expected));
        assert_eq!(scene.was_cut(), expected.adopted());
    }
}

#[test]
fn a_new_view_can_start_from_anothers_snapshot() {
    let mut scene = Scene::of(free_orbit());
    scene.orbit(70.0, 25.0);
    let (shown, snapshot) = (scene.settle(), scene.publish(0).unwrap());
    let friend = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
    scene.engine.adopt(friend, scene.cameras[0], &snapshot).unwrap();
    scene.step(TICK);
    assert_at(scene.engine.pose(friend).unwrap(), shown.position);
}

#[test]
fn a_bad_snapshot_does_not_replace_a_good_one() {
    let mut scene = Scene::of(free_orbit());
    scene.engine.adopt(scene.view, scene.cameras[0], &at_yaw(90.0)).unwrap();
    assert_eq!(
        invalid_key(scene.engine.adopt(scene.view, scene.cameras[0], &at_yaw(0.0).pivot([f32::NAN; 3]))),
        "pivot"
    );
    assert_at(scene.step(TICK), [0.0, 5.0, 0.0]);
}

#[test]
fn going_back_to_a_camera_that_was_given_a_snapshot_adopts_it() {
    let mut scene = Scene::new([Camera::new(free_orbit()), rigid(0.0, -5.0, 0.0)]);
    scene.activate(1);
    scene.step(0.5);
    scene.engine.adopt(scene.view, scene.cameras[0], &at_yaw(90.0)).unwrap();
    scene.activate(0);
    let (before, after) = (scene.pose(), scene.step(1e-5));
    assert_at(after, before.position);
    assert_eq!(scene.handoff().outcome, Outcome::Angular);
    assert_at(scene.settle(), [0.0, 5.0, 0.0]);
}

#[test]
fn a_first_camera_that_refuses_its_snapshot_says_so() {
    let mut scene = Scene::unstarted([rigid(0.0, -5.0, 0.0)]);
    scene.engine.adopt(scene.view, scene.cameras[0], &at_yaw(90.0)).unwrap();
    scene.step(TICK);
    assert!(matches!(scene.engine.events()[1], Event::Adoption { outcome: Outcome::NotAdoptable, .. }));
}
