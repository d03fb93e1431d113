//! Changes of target, warps, snaps, origin shifts and removals.

use crate::support::*;

/// Each body with a different one after it, in a curved blend on a moving target.
fn pairs_in_mid_blend() -> impl Iterator<Item = [Scene; 2]> {
    (0..7).map(|index| {
        [(); 2].map(|()| {
            let cameras = [0, 1, 2].map(|step| Camera::new(every_body()[(index + step) % 7].clone()));
            let mut scene = Scene::new(cameras).blending(Blend::new().shape(SHAPES[index % 3]));
            scene.velocity = vec3(3.0, 4.0, 0.0);
            scene.run(5, 0.1);
            scene.activate(1);
            scene.run(3, 0.1);
            scene
        })
    })
}

/// Through an interruption and to its end, `moved` shows what `plain` does, `by` further on.
#[track_caller]
fn assert_same_picture(plain: &mut Scene, moved: &mut Scene, by: Vec3) {
    for step in 0..16 {
        if step == 2 {
            plain.activate(2);
            moved.activate(2);
        }
        let (expected, shown) = (plain.step(0.1), moved.step(0.1));
        assert_near(shown.position, expected.at() + by, 5e-3);
        assert_below(turn_deg(shown.quat(), expected.quat()), 0.1);
    }
}

#[test]
fn following_another_target_takes_the_default_blend() {
    let mut scene = Scene::of(Follow::new().offset([0.0, -5.0, 2.0]).halflife(9.0)).blending(linear(1.0));
    scene.engine.set_blend(None, None, Blend::cut()).unwrap();
    let other = scene.engine.add_target([30.0, 0.0, 0.0]).unwrap();
    scene.engine.follow(scene.view, other).unwrap();
    assert_at(scene.step(0.25), [7.5, -5.0, 2.0]);
    assert_eq!((scene.engine.events(), scene.status().target), (&[][..], Some(other)));
    assert_at(scene.step(0.75), [30.0, -5.0, 2.0]);
}

#[test]
fn following_the_same_target_again_does_nothing() {
    let mut scene = Scene::of(Follow::new().halflife(1.0));
    scene.put([8.0, 0.0, 0.0]);
    scene.step(0.0);
    scene.engine.follow(scene.view, scene.hero).unwrap();
    assert_at(scene.step(1.0), [4.0, 0.0, 0.0]);
}

#[test]
fn a_dynamic_orbit_keeps_its_viewers_angles_over_a_change_of_target_and_a_snap() {
    let mut scene = Scene::of(free_orbit().halflife(5.0));
    scene.orbit(90.0, 30.0);
    scene.step(TICK);
    let other = scene.engine.add_target([30.0, 0.0, 0.0]).unwrap();
    scene.engine.follow(scene.view, other).unwrap();
    assert_at(scene.step(1.0), vec3(30.0, 0.0, 0.0) + polar(90.0, 4.732, 1.5));
    scene.engine.set_target_position(other, Vec3::ZERO).unwrap();
    scene.orbit(10.0, 0.0);
    scene.engine.snap(scene.view).unwrap();
    assert_at(scene.step(TICK), polar(100.0, 4.732, 1.5));
}

#[test]
fn a_snap_lands_the_live_camera_and_ends_the_blend() {
    let mut scene = Scene::new([rigid(9.0, 0.0, 0.0), Camera::new(orbit(90.0, 0.0, 5.0).halflife(3.0))]);
    scene.velocity = vec3(10.0, 0.0, 0.0);
    scene.activate(1);
    scene.run(4, 0.1);
    scene.engine.snap(scene.view).unwrap();
    let pose = scene.step(0.1);
    assert_at(pose, [5.0, 5.0, 0.0]);
    assert_below(pose.aim_error_deg([5.0, 0.0, 0.0]), 0.01);
    assert!(matches!(scene.engine.events(), [Event::Cut { .. }]));
    assert_eq!(scene.status().blending_from, None);
}

#[test]
fn a_warp_moves_what_follows_and_keeps_its_lag_and_blend() {
    // The first two pairs go on to cameras that all follow.
    for [mut plain, mut warped] in pairs_in_mid_blend().take(2) {
        let by = vec3(200.0, -50.0, 10.0);
        warped.engine.warp_target(warped.hero, by).unwrap();
        assert_same_picture(&mut plain, &mut warped, by);
    }
}

#[test]
fn a_warp_reports_a_cut_to_its_own_views_and_leaves_paths_and_poles_alone() {
    for (body, x) in [(Body::from(rail().start(0.5)), 6.0), (Fixed::new().position([0.0, -8.0, 2.0]).into(), 0.0)] {
        let mut scene = Scene::of(body);
        scene.engine.add_view(None, &scene.cameras).unwrap();
        scene.step(TICK);
        scene.engine.warp_target(scene.hero, [6.0, 30.0, 0.0]).unwrap();
        let pose = scene.step(TICK);
        assert!(matches!(scene.engine.events(), [Event::Cut { view, .. }] if *view == scene.view));
        assert_below(pose.aim_error_deg([6.0, 30.0, 0.0]), 0.01);
        assert_close(pose.position[1], -8.0, 1e-4);
        assert_at(scene.settle(), [x, -8.0, 2.0]);
    }
}

#[test]
fn a_warp_in_the_tick_of_a_handoff_moves_the_snapshot_too() {
    let mut scene = Scene::new([Camera::new(orbit(40.0, 0.0, 5.0)), Camera::new(free_orbit())]);
    scene.entry(0, 1, Blend::new().inherit_state(true));
    scene.activate(1);
    scene.engine.warp_target(scene.hero, [100.0, 0.0, 0.0]).unwrap();
    assert_at(scene.run(5, 0.1), vec3(100.0, 0.0, 0.0) + polar(40.0, 5.0, 0.0));
}

#[test]
fn shifting_the_origin_changes_no_picture() {
    for [mut plain, mut shifted] in pairs_in_mid_blend() {
        let origin = vec3(300.0, -200.0, 16.0);
        shifted.engine.shift_origin(origin).unwrap();
        assert_at(shifted.pose(), plain.pose().at() - origin);
        assert_same_picture(&mut plain, &mut shifted, -origin);
    }
}

#[test]
fn shifting_the_origin_moves_held_poses_waiting_snapshots_and_hosted_poses() {
    let mut scene = Scene::new([rigid(0.0, -4.0, 0.0), Camera::new(free_orbit()), Camera::new(External::new())]);
    let (view, [free, flying]) = (scene.view, [scene.cameras[1], scene.cameras[2]]);
    scene.engine.adopt(view, free, &Snapshot::new([0.0, 5.0, 0.0], Vec3::NEG_Y).pivot(Vec3::ZERO)).unwrap();
    scene.engine.set_external_pose(view, flying, [1.0, 2.0, 3.0], UNTURNED).unwrap();
    (0..3).for_each(|camera| scene.disable(camera));
    scene.step(TICK);
    scene.engine.shift_origin([100.0, 0.0, 0.0]).unwrap();
    assert_at(scene.step(TICK), [-100.0, -4.0, 0.0]);
    scene.activate(1);
    assert_at(scene.step(0.5), [-100.0, 0.5, 0.0]);
    scene.activate(2);
    assert_at(scene.step(2.0), [-99.0, 2.0, 3.0]);
}

#[test]
fn cameras_settle_on_where_a_removed_target_last_was_though_others_come_and_go() {
    let mut scene = Scene::of(Follow::new().offset([0.0, -5.0, 0.0]).halflife(1.0));
    scene.put([8.0, 0.0, 0.0]);
    scene.step(0.1);
    scene.engine.remove_target(scene.hero).unwrap();
    for _ in 0..400 {
        let passer = scene.engine.add_target([99.0; 3]).unwrap();
        assert!(passer.slot() < 200, "slots are not reused");
        assert_below(scene.step(0.1).position[0], 8.0);
        scene.engine.remove_target(passer).unwrap();
    }
    assert_at(scene.pose(), [8.0, -5.0, 0.0]);
    assert_eq!((scene.status().target, scene.status().subject), (None, None));
}

#[test]
fn losing_a_camera_or_the_target_in_mid_blend_does_not_pop() {
    type Loss = fn(&mut Scene) -> Result<(), Error>;
    let losses: [(Loss, usize); 7] = [
        (|scene| scene.engine.remove_camera(scene.cameras[0]), 1),
        (|scene| scene.engine.remove_camera(scene.cameras[1]), 0),
        (|scene| scene.engine.disable(scene.view, scene.cameras[0]), 1),
        (|scene| scene.engine.disable(scene.view, scene.cameras[1]), 0),
        (|scene| scene.engine.remove_view_camera(scene.view, scene.cameras[1]), 0),
        (|scene| scene.cameras[..2].iter().try_for_each(|&camera| scene.engine.remove_camera(camera)), 2),
        (|scene| scene.engine.remove_target(scene.hero), 1),
    ];
    for (lose, survivor) in losses {
        let mut scene = Scene::new(three_rigid());
        scene.activate(1);
        let mut film = scene.film(50, 0.01);
        lose(&mut scene).unwrap();
        film.extend(&scene.film(110, 0.01)[1..]);
        assert_below(largest(kicks(&film, 0.01)), 4.0);
        assert_below(largest(turns_deg(&film)), 1.5);
        assert_eq!((scene.live(), scene.status().blend_progress), (Some(survivor), 1.0));
        assert_at(scene.pose(), Scene::new([three_rigid()[survivor].clone()]).pose().position);
    }
}

#[test]
fn a_target_that_is_no_longer_set_comes_to_rest() {
    let mut scene = Scene::of(Follow::new());
    let busy = scene.engine.add_target(Vec3::ZERO).unwrap();
    scene.put([8.0, 0.0, 0.0]);
    for _ in 0..30 {
        scene.engine.set_target_position(busy, Vec3::ONE).unwrap();
        scene.step(0.1);
    }
    assert_at(scene.pose(), [8.0, 0.0, 0.0]);
}
