//! Plug-ins take part in a step as built-in kernels do.

use camswarm::plugin::Point;

use super::kernels::*;
use super::{started, unstarted};
use crate::support::*;

fn still(body: impl Into<Body>) -> Camera {
    Camera::new(body).aim(LookAt::new().halflife(0.0))
}

#[test]
fn copies_of_follow_and_look_at_give_the_built_in_bits_on_every_instruction_set() {
    let film = |chase: Camera, simd| {
        let mut scene =
            unstarted([chase, Camera::new(free_orbit())]).blending(Blend::new().shape(BlendShape::Spherical));
        scene.engine.set_simd(simd).unwrap();
        let views: Vec<_> = (0..20).map(|_| scene.engine.add_view(scene.hero, &scene.cameras).unwrap()).collect();
        let frames = (0..80).flat_map(|tick| {
            scene
                .engine
                .set_target(scene.hero, polar(7.0 * tick as f32, 4.0, 0.0), heading_rotation(tick as f32))
                .unwrap();
            scene.engine.activate(views[tick % 20], scene.cameras[tick / 30 % 2]).unwrap();
            scene.step(TICK);
            bits(scene.engine.poses()).to_vec()
        });
        frames.collect::<Vec<_>>()
    };
    for (simd, relative) in Simd::available().zip([false, true].into_iter().cycle()) {
        let built_in = Camera::new(Follow::new().offset([1.0, -5.0, 2.0]).relative(relative).halflife(0.3));
        let copy = Camera::new(FollowCopy::new().offset([1.0, -5.0, 2.0]).relative(relative).halflife(0.3));
        let expected = film(built_in, Simd::Scalar);
        assert!(film(copy.clone(), simd) == expected && film(copy.aim(LookAtCopy::new()), simd) == expected, "{simd}");
    }
}

#[test]
fn two_plugins_of_one_size_keep_their_own_tables() {
    let mut scene = started([still(Tether::new().halflife(0.0)), still(Fixed::new().position([9.0, 0.0, 0.0]))]);
    // `external` has three floats of state too.
    let cameras = [still(External::new()), still(Tether::new().arm([5.0, 0.0, 0.0]))]
        .map(|one| scene.engine.add_camera(one).unwrap());
    let views = cameras.map(|camera| scene.engine.add_view(scene.hero, &[camera]).unwrap());
    scene.engine.set_external_pose(views[0], cameras[0], [7.0, 7.0, 7.0], UNTURNED).unwrap();
    assert_at(scene.step(TICK), [0.0, -4.0, 0.0]);
    assert_at(scene.engine.pose(views[0]).unwrap(), [7.0; 3]);
    assert_at(scene.engine.pose(views[1]).unwrap(), [5.0, 0.0, 0.0]);
}

#[test]
fn a_body_that_adopts_passes_the_gate_and_one_that_refuses_snaps() {
    for (within, outcome, expected) in
        [(20.0, Outcome::Position, [4.0, -2.0, 0.0]), (5.0, Outcome::TooFar, [0.0, -4.0, 0.0])]
    {
        let mut scene = started([still(orbit(0.0, 0.0, 8.0)), still(Tether::new().within(within).halflife(1.0))]);
        scene.entry(0, 1, Blend::cut().inherit_state(true));
        scene.activate(1);
        // One half-life takes it half way from (8, 0, 0) to where it rests.
        assert_at(scene.step(1.0), expected);
        assert_eq!(scene.handoff().outcome, outcome);
    }
}

#[test]
fn a_body_publishes_to_built_in_ones_and_to_the_host() {
    let yaw = 30.0_f32.to_radians();
    let mut scene = started([still(Tether::new().yaw_squared(yaw * yaw)), still(free_orbit())]);
    let snapshot = scene.publish(0).unwrap();
    assert_near(snapshot.position, [0.0, -4.0, 0.0], 1e-6);
    assert_near(snapshot.forward, Vec3::Y, 1e-6);
    assert_eq!((snapshot.pivot, snapshot.pivot_target), (Some([0.0; 3]), Some(scene.hero)));
    scene.entry(0, 1, Blend::cut().inherit_state(true));
    scene.activate(1);
    assert_at(scene.step(0.0), [0.0, -4.0, 0.0]);
    assert_eq!(scene.handoff().outcome, Outcome::Angular);
    assert_at(scene.settle(), polar(30.0, 5.0, 0.0));
}

#[test]
fn a_body_that_neither_publishes_nor_adopts_says_so() {
    let mut scene = started([still(FollowCopy::new()), still(free_orbit())]);
    scene.engine.set_blend(None, None, Blend::cut().inherit_state(true)).unwrap();
    for (camera, outcome) in [(1, Outcome::NoSnapshot), (0, Outcome::NotAdoptable)] {
        scene.activate(camera);
        scene.step(TICK);
        assert_eq!(scene.handoff().outcome, outcome);
    }
}

#[test]
fn kernels_are_told_of_input_zoom_aspect_and_groups() {
    let mut scene = started([still(Tether::new().halflife(0.0)).stage(Lift::new().by_aspect(1.0).by_radius(10.0))]);
    scene.engine.set_zoom(scene.view, 2.0).unwrap();
    scene.engine.set_aspect(scene.view, 3.0).unwrap();
    scene.orbit(1.0_f32.to_degrees(), 0.0);
    scene.engine.set_orbit_rate(scene.view, 0.0, 1.0_f32.to_degrees()).unwrap();
    assert_at(scene.step(0.5), [1.0, -8.0, 3.5]);

    let group = scene.engine.add_group(Vec3::ZERO, Group::new()).unwrap();
    scene.engine.set_member(group, scene.hero, Member::new().radius(2.0)).unwrap();
    scene.engine.follow_with(scene.view, group, Transition::Cut).unwrap();
    assert_at(scene.step(0.0), [0.0, -8.0, 23.0]);
}

#[test]
fn a_point_setting_moves_with_the_origin_and_a_vector_does_not() {
    let posted = plugin::Custom::new("tether").set("is_posted", true);
    for (body, after) in [
        (Body::from(posted), [-9.0, 2.0, 3.0]),
        (Tether::new().is_posted(true).post(Point([5.0; 3])).into(), [-5.0, 5.0, 5.0]),
        (Tether::new().into(), [-10.0, -4.0, 0.0]),
    ] {
        let mut scene = started([still(body)]);
        scene.engine.shift_origin([10.0, 0.0, 0.0]).unwrap();
        assert_at(scene.step(TICK), after);
    }
}

#[test]
fn an_edit_keeps_the_state_unless_the_stages_change() {
    let camera = |lift: Lift| rigid(0.0, -10.0, 0.0).stage(lift.metres_a_second(1.0));
    let mut scene = started([camera(Lift::new())]).blending(Blend::cut());
    scene.step(2.0);
    scene.engine.edit_camera(scene.cameras[0], camera(Lift::new().metres(10.0))).unwrap();
    assert_at(scene.step(1.0), [0.0, -10.0, 13.0]);
    scene.engine.edit_camera(scene.cameras[0], camera(Lift::new()).stage(Lift::new())).unwrap();
    assert_at(scene.step(1.0), [0.0, -10.0, 1.0]);
}

#[test]
fn a_stage_before_the_aim_is_confined_and_aimed_from_and_leaves_the_snapshot_alone() {
    let camera = still(orbit(-90.0, 0.0, 10.0)).stage(Lift::new().metres(30.0).lens_factor(0.5));
    let scene = started([camera.confiner(Confiner::new().max([10.0; 3]))]);
    assert_at(scene.pose(), [0.0, -10.0, 10.0]);
    assert_below(scene.pose().aim_error_deg(Vec3::ZERO), 0.01);
    assert_eq!(scene.pose().fov_deg, 30.0);
    assert_near(scene.publish(0).unwrap().position, [0.0, -10.0, 0.0], 1e-4);
}

#[test]
fn the_composer_and_framing_see_the_lens_that_a_stage_gave() {
    let camera = |fov_deg| {
        let aim = Composer::new().place([0.5, 0.0]).offset([0.0, 0.0, 1.0]);
        Camera::new(Orbit::new()).aim(aim).framing(Framing::new()).lens(Lens::new().fov_deg(fov_deg))
    };
    let (staged, authored) = (started([camera(80.0).stage(Lift::new().lens_factor(0.5))]), started([camera(40.0)]));
    assert_eq!(staged.pose(), authored.pose());
}

#[test]
fn a_lens_from_a_stage_is_held_in_range_and_does_not_build_up() {
    for (factor, expected) in [(0.5, 30.0), (100.0, 179.0), (-1.0, 1.0)] {
        let mut scene = started([rigid(0.0, -5.0, 0.0).stage(Lift::new().lens_factor(factor))]);
        (0..100).for_each(|_| _ = scene.engine.add_view(scene.hero, &scene.cameras).unwrap());
        scene.run(3, TICK);
        assert!(scene.engine.poses().iter().all(|pose| pose.fov_deg == expected));
    }
}

#[test]
fn stages_after_the_aim_run_in_their_order_whatever_is_listed_between() {
    let (turn, advance) = (Bank::new().radians([0.0, 0.0, 90.0_f32.to_radians()]), Bank::new().metres([0.0, 1.0, 0.0]));
    let camera = |first: &Bank, second: &Bank| {
        rigid(0.0, -5.0, 0.0).stage(first.clone()).stage(Lift::new()).stage(second.clone())
    };
    assert_at(started([camera(&turn, &advance)]).pose(), [-1.0, -5.0, 0.0]);
    assert_at(started([camera(&advance, &turn)]).pose(), [0.0, -4.0, 0.0]);
}

#[test]
fn what_a_stage_does_to_the_rotation_never_reaches_the_aim() {
    let turn = Bank::new().radians([0.0, 0.0, 0.5]);
    // Straight down an aim keeps its last heading, and the spinner goes on from its last rotation.
    for (camera, heading) in [(rigid(0.0, 0.0, 10.0), 0.0), (rigid(0.0, -5.0, 0.0).aim(Spinner::new()), 1.0)] {
        let (bare, turned) =
            (started([camera.clone()]).run(60, TICK), started([camera.stage(turn.clone())]).run(60, TICK));
        assert_close(bare.heading_deg().to_radians(), heading, 1e-3);
        assert_below(turn_deg(bare.quat() * Quat::from_rotation_z(0.5), turned.quat()), 0.01);
    }
}

#[test]
fn a_blend_to_and_from_a_rolled_camera_has_no_jump() {
    let rolled = rigid(6.0, -8.0, 2.0).stage(Bank::new().radians([0.0, 0.6, 0.0]));
    let mut scene = started([rigid(0.0, -10.0, 0.0), rolled]);
    for camera in [1, 0] {
        scene.activate(camera);
        // About 50° in all, at the 1.5 times its mean rate that a smoothstep reaches.
        assert_below(largest(turns_deg(&scene.film(70, TICK))), 1.5);
    }
}

#[test]
fn a_rotation_of_any_length_is_normalised() {
    let pose = started([rigid(0.0, -5.0, 0.0).aim(Spinner::new().length(7.0))]).run(30, TICK);
    assert!(pose.quat().is_normalized());
    assert_close(pose.heading_deg().to_radians(), 0.5, 1e-3);
}

#[test]
fn a_director_judges_a_sleeping_plugin_by_where_it_would_stand() {
    let mut scene = started([still(orbit(0.0, 0.0, 80.0)), still(Tether::new().arm([0.0, -10.0, 0.0]))]);
    scene.engine.set_director(scene.view, Director::new().min_shot(0.0).ideal_distance(10.0)).unwrap();
    scene.run(2, TICK);
    assert_eq!(scene.live(), Some(1));
}
