//! Groups, and framing them.

use crate::support::*;

const BACK: Vec3 = vec3(0.0, -10.0, 0.0);

/// A view of a group whose members stand at these places. It has not been stepped.
fn watching(camera: Camera, members: &[(Vec3, Member)]) -> (Scene, TargetId, Vec<TargetId>) {
    let mut scene = Scene::unstarted([camera]);
    let group = scene.engine.add_group(Vec3::ZERO, Group::new().halflife(0.5)).unwrap();
    scene.engine.follow(scene.view, group).unwrap();
    let targets = members.iter().map(|&(position, member)| join(&mut scene.engine, group, position, member)).collect();
    (scene, group, targets)
}

fn join(engine: &mut Engine, group: TargetId, position: Vec3, member: Member) -> TargetId {
    let target = engine.add_target(position).unwrap();
    engine.set_member(group, target, member).unwrap();
    target
}

fn at_x(x: f32) -> (Vec3, Member) {
    (x * Vec3::X, Member::new().radius(1.0))
}

#[track_caller]
fn assert_sphere(engine: &Engine, group: TargetId, x: f32, radius: f32) {
    assert_near(engine.target(group).unwrap().position, x * Vec3::X, 1e-3);
    assert_close(engine.group_radius(group).unwrap(), radius, 1e-3);
}

#[test]
fn a_group_starts_at_the_weighted_mean_and_keeps_up_with_its_members() {
    let heavy = (10.0 * Vec3::X, Member::new().weight(3.0).radius(0.0));
    let (mut scene, group, members) = watching(Camera::new(Follow::new().offset(BACK)), &[at_x(2.0), heavy]);
    assert_at(scene.step(TICK), BACK + 8.0 * Vec3::X);
    assert_at(scene.step(TICK), BACK + 8.0 * Vec3::X);
    assert_sphere(&scene.engine, group, 8.0, 7.0);
    scene.engine.set_target_position(members[0], [6.0, 0.0, 0.0]).unwrap();
    scene.step(TICK);
    assert_sphere(&scene.engine, group, 9.0, 4.0);
}

#[test]
fn joining_leaving_and_removal_come_half_way_in_a_halflife() {
    for steps in [1, 60] {
        let (mut scene, group, members) = watching(rigid(0.0, -10.0, 0.0), &[at_x(0.0)]);
        scene.step(0.0);
        let mut goes = |change: &dyn Fn(&mut Engine), half_way: [f32; 2]| {
            change(&mut scene.engine);
            let film = scene.film(steps, 0.5 / steps as f64);
            assert_sphere(&scene.engine, group, half_way[0], half_way[1]);
            assert!(steps == 1 || largest(moves(&film[..2])) < 0.01, "it starts from rest");
            scene.settle();
        };
        goes(&|engine| _ = join(engine, group, at_x(8.0).0, at_x(8.0).1), [2.0, 3.0]);
        goes(&|engine| engine.remove_member(group, members[0]).unwrap(), [6.0, 3.0]);
        goes(&|engine| engine.set_member(group, members[0], at_x(0.0).1).unwrap(), [6.0, 3.0]);
        goes(&|engine| engine.remove_target(members[0]).unwrap(), [6.0, 3.0]);
        assert_eq!(scene.engine.members(group).unwrap().count(), 1);
    }
}

#[test]
fn an_empty_group_holds_and_eases_to_its_next_member() {
    let (mut scene, group, members) = watching(rigid(0.0, -10.0, 0.0), &[at_x(2.0), at_x(6.0)]);
    scene.step(TICK);
    members.iter().for_each(|&member| scene.engine.remove_target(member).unwrap());
    // Enough newcomers to take over the members' slots.
    for _ in 0..200 {
        let passing = scene.engine.add_target([50.0; 3]).unwrap();
        scene.step(TICK);
        scene.engine.remove_target(passing).unwrap();
    }
    assert_sphere(&scene.engine, group, 4.0, 3.0);
    join(&mut scene.engine, group, at_x(20.0).0, at_x(20.0).1);
    scene.step(0.5);
    assert_sphere(&scene.engine, group, 12.0, 2.0);
}

#[test]
fn one_warped_member_is_eased_and_all_of_them_are_a_cut() {
    let (mut scene, group, members) = watching(Camera::new(Follow::new().offset(BACK)), &[at_x(0.0), at_x(2.0)]);
    scene.step(TICK);
    members.iter().for_each(|&member| scene.engine.warp_target(member, [100.0, 0.0, 0.0]).unwrap());
    assert_at(scene.step(TICK), BACK + 101.0 * Vec3::X);
    assert!(scene.was_cut());
    scene.engine.warp_target(members[1], [8.0, 0.0, 0.0]).unwrap();
    scene.step(0.5);
    assert_sphere(&scene.engine, group, 103.0, 4.0);
    assert!(!scene.was_cut());
}

#[test]
fn groups_nest_in_any_order_of_creation_but_never_in_a_circle() {
    let mut engine = Engine::new();
    let [middle, outer, inner] = [(); 3].map(|()| engine.add_group(Vec3::ZERO, Group::new()).unwrap());
    engine.set_member(outer, middle, Member::new().radius(0.0)).unwrap();
    engine.set_member(middle, inner, Member::new().radius(0.0)).unwrap();
    let [walker, _] = [at_x(0.0), at_x(2.0)].map(|(position, member)| join(&mut engine, inner, position, member));
    engine.step(TICK).unwrap();
    engine.set_target_position(walker, [10.0, 0.0, 0.0]).unwrap();
    engine.step(TICK).unwrap();
    assert_sphere(&engine, outer, 6.0, 5.0);

    for member in [inner, middle, outer] {
        assert_eq!(invalid_key(engine.set_member(inner, member, Member::new())), "member");
    }
    assert_eq!(invalid_key(engine.set_member(walker, inner, Member::new())), "group");
    assert_eq!(invalid_key(engine.set_member(outer, walker, Member::new().weight(0.0))), "weight");
}

#[test]
fn framing_takes_the_distance_first_and_the_lens_after() {
    let framed = |mode, radius: f32| {
        let framing = Framing::new().mode(mode).fill(1.0).distance_range([4.0, 12.0]).fov_range_deg([20.0, 100.0]);
        let member = (Vec3::ZERO, Member::new().radius(radius));
        let pose = watching(rigid(0.0, -10.0, 0.0).framing(framing), &[member]).0.step(0.0);
        (pose.at().length(), pose.fov_deg)
    };
    let subtended = |radius: f32, distance: f32| 2.0 * (radius / distance).asin().to_degrees();
    for (mode, radius, distance, fov_deg) in [
        (FramingMode::Distance, 3.0, 6.0, 60.0),
        (FramingMode::Distance, 9.0, 12.0, 60.0),
        (FramingMode::Fov, 3.0, 10.0, subtended(3.0, 10.0)),
        (FramingMode::Fov, 0.1, 10.0, 20.0),
        (FramingMode::Both, 3.0, 6.0, 60.0),
        (FramingMode::Both, 1.0, 4.0, subtended(1.0, 4.0)),
        (FramingMode::Both, 9.0, 12.0, subtended(9.0, 12.0)),
        (FramingMode::Both, 30.0, 12.0, 100.0),
    ] {
        let actual = framed(mode, radius);
        assert_close(actual.0, distance, 1e-3);
        assert_close(actual.1, fov_deg, 1e-2);
    }
}

#[test]
fn framing_comes_half_way_in_its_halflife_and_leaves_the_body_alone() {
    for steps in [1, 40] {
        let camera = Camera::new(orbit(-90.0, 0.0, 10.0)).framing(Framing::new().fill(1.0).halflife(0.4));
        let (mut scene, _, members) = watching(camera, &[at_x(-1.0), at_x(1.0)]);
        assert_at(scene.step(0.0), 0.4 * BACK);
        scene.engine.set_targets([0, 1].map(|index| (members[index], at_x([-5.0, 5.0][index]).0, UNTURNED))).unwrap();
        scene.step(0.0);
        assert_at(scene.run(steps, 0.4 / steps as f64), 0.8 * BACK);
        assert_near(scene.publish(0).unwrap().position, BACK, 1e-4);
    }
}

#[test]
fn a_long_dolly_does_not_magnify_the_groups_jolts() {
    let film = |camera: Camera| {
        let (mut scene, _, members) = watching(camera, &[(Vec3::ZERO, Member::new().radius(12.0))]);
        scene.step(0.0);
        (scene.hero, scene.velocity) = (members[0], vec3(3.0, 0.0, 0.0));
        scene.film(60, TICK)
    };
    let camera = Camera::new(orbit(-90.0, 0.0, 4.0).halflife(0.3));
    for (framed, plain) in film(camera.clone().framing(Framing::new().fill(1.0))).into_iter().zip(film(camera)) {
        assert_at(framed, plain.at() + 2.0 * BACK);
    }
}

#[test]
fn a_framed_lens_does_not_leak_into_other_views() {
    let framing = Framing::new().mode(FramingMode::Both).fill(1.0).distance_range([4.0, 12.0]);
    let (mut scene, wide, _) = watching(rigid(0.0, -10.0, 0.0).framing(framing), &[at_x(-8.0), at_x(8.0)]);
    let narrow = scene.engine.add_group(Vec3::ZERO, Group::new()).unwrap();
    join(&mut scene.engine, narrow, Vec3::ZERO, Member::new().radius(3.0));
    let views: Vec<_> =
        (0..200).map(|index| scene.engine.add_view([narrow, wide][index / 100], &scene.cameras)).collect();
    scene.step(TICK);
    views[..100].iter().for_each(|view| assert_at(scene.engine.pose(view.clone().unwrap()).unwrap(), 0.6 * BACK));
}

#[test]
fn every_member_is_in_frame_once_settled() {
    let mut rng = Rng::with_seed(3);
    for case in 0..240 {
        let mode = [FramingMode::Distance, FramingMode::Fov, FramingMode::Both][case % 3];
        let framing = Framing::new().mode(mode).fill(pick(&mut rng, &[0.7, 1.0])).fov_range_deg([5.0, 100.0]);
        // Limits that allow it: either any distance, or one from which the widest lens sees everything.
        let furthest = if mode == FramingMode::Distance { 1e4 } else { 150.0 };
        let composer = Composer::new().place([(); 2].map(|()| between(&mut rng, -0.4, 0.4))).into();
        let look_at = LookAt::new().offset(scatter(&mut rng, 1.0)).into();
        let camera = Camera::new(orbit(between(&mut rng, -180.0, 180.0), between(&mut rng, -30.0, 30.0), 150.0))
            .aim(pick::<Aim>(&mut rng, &[composer, look_at]))
            .lens(Lens::new().fov_deg(between(&mut rng, 20.0, 80.0)).far(1e5))
            .framing(framing.distance_range([0.0, furthest]));
        let (mut scene, group, _) = watching(camera, &[]);
        scene.engine.set_aspect(scene.view, between(&mut rng, 0.5, 2.4)).unwrap();
        for _ in 0..4 {
            for (target, _) in scene.engine.members(group).unwrap().collect::<Vec<_>>() {
                match rng.u8(..4) {
                    0 => scene.engine.remove_member(group, target).unwrap(),
                    _ => scene.engine.set_target_position(target, scatter(&mut rng, 6.0)).unwrap(),
                }
            }
            let member = Member::new().weight(between(&mut rng, 0.1, 5.0)).radius(between(&mut rng, 0.5, 2.0));
            join(&mut scene.engine, group, scatter(&mut rng, 6.0), member);
            scene.settle();
            scene.settle();
            let frustum = scene.engine.projection(scene.view).unwrap().frustum();
            for (target, member) in scene.engine.members(group).unwrap() {
                let position = scene.engine.target(target).unwrap().position;
                assert!(frustum.overlaps(position, 2e-3 - member.radius), "case {case}: {position:?} is cut off");
            }
        }
    }
}
