//! Editing definitions while they run, and roles.

use crate::support::*;

fn edit(scene: &mut Scene, camera: usize, body: impl Into<Body>) {
    scene.engine.edit_camera(scene.cameras[camera], Camera::new(body)).unwrap();
}

#[test]
fn new_numbers_apply_in_place_and_keep_state() {
    let mut scene = Scene::of(free_orbit());
    scene.orbit(90.0, 0.0);
    scene.settle();
    edit(&mut scene, 0, free_orbit().shape(OrbitShape::sphere(8.0)));
    assert_at(scene.step(TICK), [0.0, 8.0, 0.0]);
    assert_eq!((scene.engine.events(), scene.status().blending_from), (&[][..], None));
}

#[test]
fn a_new_offset_is_damped_like_a_move_of_the_target() {
    let mut scene = Scene::of(Follow::new().halflife(0.5));
    edit(&mut scene, 0, Follow::new().halflife(0.5).offset([99.0, 0.0, 0.0]));
    edit(&mut scene, 0, Follow::new().halflife(0.5).offset([8.0, 0.0, 0.0]));
    assert_at(scene.step(0.0), Vec3::ZERO);
    assert_at(scene.run(5, 0.1), [4.0, 0.0, 0.0]);
}

#[test]
fn a_new_type_or_path_comes_by_the_default_blend() {
    let moved_rail = rail().points([[-20.0, 4.0, 2.0], [20.0, 4.0, 2.0]]).start(0.5);
    for body in [Body::from(moved_rail), Fixed::new().position([0.0, 4.0, 2.0]).into()] {
        let mut scene = Scene::of(rail().start(0.5)).blending(linear(1.0));
        edit(&mut scene, 0, body);
        assert_at(scene.step(0.25), [0.0, -5.0, 2.0]);
        assert_eq!(scene.engine.events(), []);
        assert_at(scene.step(0.75), [0.0, 4.0, 2.0]);
    }
}

#[test]
fn an_edit_can_bring_its_own_transition() {
    for (transition, x) in [(Transition::Cut, 8.0), (Transition::Blend(linear(4.0)), 1.0), (Transition::Profile, 4.0)] {
        let mut scene = Scene::new([rigid(0.0, -5.0, 0.0)]);
        scene.engine.edit_camera_with(scene.cameras[0], rigid(8.0, -5.0, 0.0), transition).unwrap();
        assert_at(scene.step(0.5), [x, -5.0, 0.0]);
    }
}

#[test]
fn an_edited_priority_counts_unless_the_view_has_its_own() {
    let mut scene = Scene::new(three_rigid());
    let stubborn = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
    scene.engine.set_priority(stubborn, scene.cameras[2], -1).unwrap();
    scene.step(TICK);
    scene.engine.edit_camera(scene.cameras[2], three_rigid()[2].clone().priority(4)).unwrap();
    scene.step(TICK);
    assert_eq!((scene.live(), scene.engine.status(stubborn).unwrap().live), (Some(2), Some(scene.cameras[0])));
}

#[test]
fn a_path_can_be_edited_on_every_tick() {
    let mut scene = Scene::of(rail().start(0.5));
    for tick in 1..=300 {
        let y = -8.0 - 0.01 * tick as f32;
        edit(&mut scene, 0, rail().points([[-20.0, y, 2.0], [20.0 + y + 8.0, y, 2.0]]).start(0.5));
        assert!((-11.01..-7.99).contains(&scene.step(TICK).position[1]));
    }
    assert_at(scene.settle(), [0.0, -11.0, 2.0]);
}

#[test]
fn what_one_type_of_body_was_left_at_means_nothing_to_another() {
    let cameras = [Camera::new(rail().start(0.5).resume(true)), rigid(0.0, -3.0, 0.0)];
    for wait in [0.5, 2.0] {
        let mut scene = Scene::new(cameras.clone());
        scene.activate(1);
        scene.step(wait);
        edit(&mut scene, 0, free_orbit().resume(true));
        scene.step(2.0);
        scene.activate(0);
        assert_at(scene.settle(), [5.0, 0.0, 0.0]);
    }
}

#[test]
fn a_removed_cameras_entries_do_not_pass_to_its_slot() {
    let mut scene = Scene::new([rigid(0.0, -3.0, 0.0)]);
    for _ in 0..300 {
        let camera = scene.engine.add_camera(rigid(1.0, -3.0, 0.0)).unwrap();
        assert!(camera.slot() < 150, "slots are not reused");
        scene.engine.add_view_camera(scene.view, camera).unwrap();
        scene.engine.activate(scene.view, camera).unwrap();
        scene.step(0.6);
        assert_eq!((scene.handoff().to, scene.handoff().matched), (camera, false));
        scene.engine.set_blend(None, camera, Blend::cut()).unwrap();
        scene.engine.set_priority(scene.view, camera, -5).unwrap();
        scene.engine.remove_camera(camera).unwrap();
    }
}

#[test]
fn a_role_is_the_views_own_then_the_shared_one_then_its_target() {
    let mut scene = Scene::new([rigid(0.0, -5.0, 0.0).aim(LookAt::new().target("killer"))]);
    let assert_watches = |scene: &mut Scene, target: TargetId| {
        let pose = scene.settle();
        assert_at(pose, [0.0, -5.0, 0.0]);
        assert_below(pose.aim_error_deg(scene.engine.target(target).unwrap().position), 0.01);
        assert_eq!(scene.status().subject, Some(target));
    };
    let (hero, shared) = (scene.hero, scene.cast("killer", [9.0, 0.0, 0.0]));
    assert_watches(&mut scene, shared);
    let own = scene.engine.add_target([-9.0, 0.0, 4.0]).unwrap();
    scene.engine.bind_role(scene.view, "killer", own).unwrap();
    assert_below(largest(turns_deg(&scene.film(70, TICK))), 6.0);
    assert_watches(&mut scene, own);
    scene.engine.bind_role(scene.view, "killer", None).unwrap();
    assert_watches(&mut scene, shared);
    scene.engine.bind_shared_role("killer", None).unwrap();
    assert_watches(&mut scene, hero);
}

#[test]
fn a_camera_that_names_its_own_target_ignores_a_change_of_the_views() {
    let camera = Camera::new(Follow::new().target("ball").offset(Vec3::Y)).aim(LookAt::new().target("ball"));
    let mut scene = Scene::unstarted([camera]);
    scene.cast("ball", [4.0, 0.0, 0.0]);
    let (before, other) = (scene.step(TICK), scene.engine.add_target([9.0; 3]).unwrap());
    scene.engine.follow(scene.view, other).unwrap();
    assert_eq!((scene.step(TICK).position, scene.status().blending_from), (before.position, None));
}

#[test]
fn a_track_that_loses_its_speed_goes_to_the_nearest_point() {
    let hairpin = rail().points([[0.0, -8.0, 0.0], [9.0, -8.0, 0.0], [9.0, 1.0, 0.0], [-9.0, 1.0, 0.0]]);
    let mut scene = Scene::of(hairpin.clone().speed(1.0));
    scene.step(1.0);
    edit(&mut scene, 0, hairpin);
    assert_at(scene.settle(), [0.0, 1.0, 0.0]);
}
