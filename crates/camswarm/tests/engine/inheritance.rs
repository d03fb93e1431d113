//! What each body publishes and adopts, the gate, and the outcomes.

use crate::support::*;

/// Cuts from one body to the other with inheritance, which shows the incoming camera's own pose.
fn inheriting(source: impl Into<Body>, destination: impl Into<Body>) -> Scene {
    let mut scene = Scene::new([Camera::new(source), Camera::new(destination)]);
    scene.entry(0, 1, Blend::cut().inherit_state(true));
    scene
}

fn hand_off(scene: &mut Scene, dt: f64) -> (Outcome, Pose) {
    scene.activate(1);
    let pose = scene.step(dt);
    (scene.handoff().outcome, pose)
}

fn standing(position: impl Into<[f32; 3]>) -> Fixed {
    Fixed::new().position(position)
}

#[test]
fn every_pair_of_bodies_has_its_outcome() {
    for source in every_body() {
        for destination in every_body() {
            let names = (source.type_name(), destination.type_name());
            let expected = match names {
                ("follow", _) => Outcome::NoSnapshot,
                ("orbit" | "dynamic_orbit", "dynamic_orbit") => Outcome::Angular,
                (_, "dynamic_orbit") => Outcome::Position,
                (_, "leading_follow") => Outcome::Facing,
                (_, "track") => Outcome::Path,
                _ => Outcome::NotAdoptable,
            };
            assert_eq!(source.publishes() && destination.adopts(), expected.adopted(), "{names:?}");
            let authored = Scene::of(destination.clone()).pose();
            let mut scene = inheriting(source.clone(), destination);
            scene.engine.set_external_pose(scene.view, scene.cameras[0], [1.0, -6.0, 2.0], UNTURNED).unwrap();
            scene.step(TICK);
            let (outcome, pose) = hand_off(&mut scene, TICK);
            assert_eq!(outcome, expected, "{names:?}");
            if !expected.adopted() && names.1 != "external" {
                assert_at(pose, authored.position);
            }
        }
    }
}

#[test]
fn each_body_publishes_its_row_of_the_table_whatever_its_aim_does() {
    for body in every_body() {
        let name = body.type_name();
        let mut scene = Scene::new([Camera::new(body).aim(Match::new())]);
        scene.put([1.0, 2.0, 0.0]);
        let pose = scene.settle();
        let Some(snapshot) = scene.publish(0) else {
            assert_eq!(name, "follow");
            continue;
        };
        assert_at(pose, snapshot.position);
        assert_near(snapshot.forward, (scene.hero_position() - pose.at()).normalize(), 1e-4);
        let has_pivot = matches!(name, "orbit" | "dynamic_orbit" | "leading_follow");
        assert_eq!((snapshot.pivot, snapshot.pivot_target), has_pivot.then_some(([1.0, 2.0, 0.0], scene.hero)).unzip());
        let angles = snapshot.angles_deg.map(|angles| angles.map(f32::round));
        let expected = match name {
            "orbit" => Some([-70.0, 20.0]),
            "dynamic_orbit" => Some([-90.0, 20.0]),
            _ => None,
        };
        assert_eq!(angles, expected, "{name}");
    }
}

#[test]
fn a_dynamic_orbit_publishes_its_undamped_angles_and_its_damped_pivot() {
    let mut scene = Scene::of(free_orbit().halflife(1.0));
    scene.orbit(60.0, 30.0);
    scene.put([8.0, 0.0, 0.0]);
    scene.step(0.0);
    let pose = scene.step(1.0);
    let snapshot = scene.publish(0).unwrap();
    assert_eq!(snapshot.angles_deg.unwrap().map(f32::round), [60.0, 30.0]);
    assert_near(snapshot.pivot.unwrap(), [4.0, 0.0, 0.0], 1e-4);
    assert_at(pose, snapshot.position);
}

#[test]
fn a_snapshot_is_of_the_last_tick_and_of_an_awake_camera() {
    let mut scene = Scene::unstarted([Camera::new(Orbit::new().offset(Vec3::X).relative(true)), Camera::new(rail())]);
    assert_eq!(scene.publish(0), None);
    scene.step(TICK);
    let committed = scene.publish(0).unwrap();
    scene.put([50.0, 0.0, 0.0]);
    scene.turn_to(90.0);
    assert_eq!((scene.publish(0), scene.publish(1)), (Some(committed), None));
}

#[test]
fn angular_adoption_keeps_the_angles_across_shapes_with_pitch_clamped() {
    let mut scene = inheriting(orbit(40.0, 30.0, 8.0), DynamicOrbit::new());
    assert_at(hand_off(&mut scene, 0.0).1, spherical(40.0, 30.0, 8.0));
    assert_at(scene.settle(), polar(40.0, 4.732, 1.5));

    let mut scene = inheriting(orbit(40.0, 70.0, 8.0), DynamicOrbit::new().pitch_range_deg([0.0, 30.0]));
    assert_at(hand_off(&mut scene, 0.0).1, spherical(40.0, 70.0, 8.0));
    assert_at(scene.settle(), polar(40.0, 4.732, 1.5));
}

#[test]
fn the_gate_lets_a_dynamic_orbit_take_one_damping_step_from_its_seed() {
    let mut scene = inheriting(orbit(40.0, 0.0, 9.0), DynamicOrbit::new().halflife(0.5));
    let (_, pose) = hand_off(&mut scene, 0.5);
    assert_at(pose, polar(40.0, 7.0, 0.0));
    assert_below(pose.aim_error_deg(Vec3::ZERO), 0.01);
}

#[test]
fn the_gate_lets_a_track_take_one_damping_step_from_its_seed() {
    let mut scene = inheriting(standing([8.0, -4.0, 2.0]), rail().halflife(0.5));
    assert_at(hand_off(&mut scene, 0.5).1, [4.0, -6.0, 2.0]);
    assert_at(scene.settle(), [0.0, -8.0, 2.0]);
}

#[test]
fn the_gate_tells_neighbouring_rows_apart() {
    let mut scene = inheriting(orbit(40.0, 0.0, 5.0), free_orbit());
    let views: Vec<_> = (0..150).map(|_| scene.engine.add_view(scene.hero, &scene.cameras).unwrap()).collect();
    scene.step(TICK);
    let plain = Transition::Blend(Blend::cut());
    for (index, &view) in views.iter().enumerate() {
        let transition = if index % 3 == 0 { plain } else { Transition::Profile };
        scene.engine.activate_with(view, scene.cameras[1], transition).unwrap();
    }
    scene.step(TICK);
    for (index, &view) in views.iter().enumerate() {
        assert_at(scene.engine.pose(view).unwrap(), polar(if index % 3 == 0 { 0.0 } else { 40.0 }, 5.0, 0.0));
    }
}

#[test]
fn a_twin_that_adopts_on_a_moving_target_goes_on_as_its_source_would() {
    let body = free_orbit().halflife(0.3);
    let [mut switched, mut stayed] = [(); 2].map(|()| inheriting(body.clone(), body.clone()));
    for scene in [&mut switched, &mut stayed] {
        scene.velocity = vec3(6.0, 2.0, 1.0);
        scene.orbit(100.0, 0.0);
        scene.run(10, TICK);
    }
    switched.activate(1);
    for _ in 0..20 {
        assert_at(switched.step(TICK), stayed.step(TICK).position);
    }
}

#[test]
fn position_adoption_measures_from_the_sources_pivot_or_else_its_own() {
    let leading = Body::from(LeadingFollow::new());
    for (source, yaw) in [(leading, -90.0), (standing([0.0, -3.8, 0.0]).into(), -135.0)] {
        let mut scene = inheriting(source, free_orbit().target("other"));
        scene.cast("other", [3.8, 0.0, 0.0]);
        let (outcome, pose) = hand_off(&mut scene, 0.0);
        assert_eq!(outcome, Outcome::Position);
        assert_at(pose, [0.0, -3.8, 0.0]);
        let arm = scene.settle().at() - vec3(3.8, 0.0, 0.0);
        assert_close(arm.y.atan2(arm.x).to_degrees(), yaw, 0.01);
    }
}

#[test]
fn position_adoption_lands_on_the_nearest_point_of_the_shape() {
    let rng = &mut Rng::with_seed(4);
    for case in 0..150 {
        let mut band = |low, high| Band::new(between(rng, low, high), between(rng, 0.0, 8.0));
        let shape = OrbitShape::new().low(band(-6.0, -1.0)).mid(band(-0.5, 0.5)).high(band(1.0, 6.0));
        let (shape, source) = (shape.roundness(pick(rng, &[0.0, 0.5, 1.0])), scatter(rng, 7.0));
        let mut scene = inheriting(standing(source), free_orbit().shape(shape));
        assert_at(hand_off(&mut scene, 0.0).1, source);
        let gaps = (-360..=360).map(|quarter| {
            let (height, radius) = crate::model::profile(shape, f64::from(quarter) / 4.0);
            (height as f32 - source.z).hypot(radius as f32 - source.truncate().length())
        });
        let (found, least) = (scene.settle().at().distance(source), gaps.fold(f32::MAX, f32::min));
        assert!((found - least).abs() < 0.02, "case {case}: {found} m from {source}, not {least}, on {shape:?}");
    }
}

#[test]
fn a_leading_follow_takes_the_facing_and_not_the_position() {
    let mut scene = inheriting(orbit(0.0, -40.0, 30.0), LeadingFollow::new().offset([0.0, 0.0, 1.6]));
    assert_at(hand_off(&mut scene, TICK).1, [3.8, 0.0, 1.6]);
    assert_at(scene.settle(), [3.8, 0.0, 1.6]);
}

#[test]
fn the_targets_heading_stands_in_for_a_vertical_facing() {
    for (x, expected) in [(0.005, polar(-60.0, 3.8, 0.0)), (0.02, polar(0.0, 3.8, 0.0))] {
        let mut scene = inheriting(standing([x, 0.0, 10.0]), LeadingFollow::new());
        scene.turn_to(30.0);
        assert_at(hand_off(&mut scene, TICK).1, expected);
    }
}

#[test]
fn adopting_resets_the_idle_timer() {
    let mut scene = inheriting(orbit(0.0, 0.0, 5.0), LeadingFollow::new().recenter_after(1.0));
    scene.step(10.0);
    scene.activate(1);
    assert_at(scene.run(9, 0.1), [3.8, 0.0, 0.0]);
    assert_at(scene.run(30, 0.1), [0.0, -3.8, 0.0]);
}

#[test]
fn a_track_adopts_only_near_its_path_and_else_snaps_in_the_same_tick() {
    for (track, y, outcome) in [
        (rail(), -3.1, Outcome::Path),
        (rail(), -2.9, Outcome::TooFar),
        (rail().adopt_within(1.0), -6.9, Outcome::TooFar),
    ] {
        let (reported, pose) = hand_off(&mut inheriting(standing([7.0, y, 2.0]), track), 0.0);
        assert_eq!(reported, outcome);
        assert_at(pose, if outcome.adopted() { [7.0, y, 2.0] } else { [-20.0, -8.0, 2.0] });
    }
}

#[test]
fn a_track_with_a_speed_rides_on_from_where_it_adopted() {
    let mut scene = inheriting(standing([7.0, -6.0, 2.0]), rail().speed(1.0));
    assert_at(hand_off(&mut scene, 5.0).1, [12.0, -8.0, 2.0]);
}

#[test]
fn without_inheritance_the_outcome_says_why_and_the_camera_snaps() {
    for (entry, outcome) in [(None, Outcome::NoEntry), (Some(Blend::cut()), Outcome::NotRequested)] {
        let mut scene =
            Scene::new([Camera::new(orbit(40.0, 30.0, 8.0)), Camera::new(free_orbit())]).blending(Blend::cut());
        let first = scene.handoff();
        assert_eq!((first.from, first.to, first.outcome), (None, scene.cameras[0], Outcome::First));
        entry.into_iter().for_each(|blend| scene.entry(0, 1, blend));
        assert_at(hand_off(&mut scene, TICK).1, [5.0, 0.0, 0.0]);
        let handoff = scene.handoff();
        assert_eq!((handoff.view, handoff.from, handoff.to), (scene.view, Some(scene.cameras[0]), scene.cameras[1]));
        assert_eq!((handoff.matched, handoff.inherit, handoff.outcome), (entry.is_some(), false, outcome));
    }
}

#[test]
fn the_default_blend_cannot_inherit() {
    assert_eq!(invalid_key(Engine::new().set_default_blend(Blend::new().inherit_state(true))), "inherit_state");
}

#[test]
fn a_reversal_overrides_inheritance() {
    let mut scene = Scene::new([Camera::new(free_orbit()), Camera::new(orbit(120.0, 0.0, 5.0))]);
    scene.engine.set_blend(None, None, Blend::new().inherit_state(true)).unwrap();
    assert_eq!(hand_off(&mut scene, 0.4).0, Outcome::NotAdoptable);
    scene.activate(0);
    scene.step(TICK);
    assert_eq!(scene.handoff().outcome, Outcome::Reversed);
    assert_at(scene.settle(), [5.0, 0.0, 0.0]);
}

#[test]
fn inheriting_turns_a_swing_into_a_drift() {
    let [drift, swing] = [true, false].map(|inherit| {
        let mut scene = inheriting(orbit(70.0, 0.0, 6.0), DynamicOrbit::new().pitch_deg(0.0));
        scene.entry(0, 1, Blend::new().shape(BlendShape::Cylindrical).inherit_state(inherit));
        scene.activate(1);
        moves(&scene.film(60, 0.05)).sum()
    });
    assert_close(drift, 1.0, 0.01);
    assert!(swing > 14.0);
}
