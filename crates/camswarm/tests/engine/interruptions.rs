//! Switching in mid-blend: interruption and reversal.

use crate::support::*;

const FINE: f64 = 1.0 / 250.0;

/// Makes each switch and films that many fine steps after it.
fn film_switches(scene: &mut Scene, switches: &[(usize, usize)]) -> (Vec<Pose>, Vec<Outcome>) {
    let (mut film, mut outcomes) = (scene.film(1, FINE), Vec::new());
    for &(camera, steps) in switches {
        scene.activate(camera);
        film.push(scene.step(FINE));
        outcomes.push(scene.handoff().outcome);
        film.extend(&scene.film(steps - 1, FINE)[1..]);
    }
    (film, outcomes)
}

#[test]
fn an_interruption_keeps_velocity_and_ends_on_time_on_its_camera() {
    for shape in SHAPES {
        for easing in [Easing::Smoothstep, Easing::EaseInOutSine] {
            let mut scene = Scene::new(three_rigid()).blending(Blend::new().shape(shape).easing(easing));
            scene.velocity = vec3(0.0, 6.0, 0.0);
            let (film, _) = film_switches(&mut scene, &[(1, 100), (2, 249)]);
            assert_below(largest(kicks(&film, FINE)), 0.8);
            assert_below(largest(turns_deg(&film)), 0.6);
            assert!(scene.status().blend_progress < 1.0);
            assert_at(scene.step(FINE), scene.hero_position() + vec3(0.0, -10.0, 8.0));
            assert_eq!(scene.status().blend_progress, 1.0);
        }
    }
}

#[test]
fn an_easing_that_kicks_carries_no_velocity_over() {
    for (easing, weight) in [(Easing::Linear, 0.25), (Easing::EaseOutQuad, 0.4375)] {
        let mut scene = Scene::new(three_rigid());
        scene.entry(1, 2, Blend::new().easing(easing));
        scene.activate(1);
        let shown = scene.run(5, 0.1).at();
        scene.activate(2);
        assert_at(scene.step(0.25), shown.lerp(vec3(0.0, -10.0, 8.0), weight));
    }
}

#[test]
fn interrupting_on_every_frame_stays_near_the_cameras() {
    for (&easing, shape) in Easing::ALL.iter().zip(SHAPES.into_iter().cycle()) {
        let mut scene = Scene::new(three_rigid()).blending(Blend::new().easing(easing).shape(shape));
        scene.engine.activate_with(scene.view, scene.cameras[1], Transition::Blend(Blend::new())).unwrap();
        scene.run(15, 1.0 / 30.0);
        for frame in 0..150 {
            scene.activate((frame + 2) % 3);
            let pose = scene.step(1.0 / 30.0);
            assert!(pose.at().distance(vec3(4.0, -10.0, 3.0)) < 12.0, "{easing:?} has drifted to {pose:?}");
        }
    }
}

#[test]
fn a_reversal_starts_at_the_share_that_was_left_of_its_own_entry() {
    let mut scene = Scene::new(three_rigid());
    scene.entry(0, 1, linear(0.2));
    scene.entry(1, 0, linear(2.0));
    scene.activate(1);
    assert_close(scene.step(0.05).position[0], 2.5, 1e-3);
    scene.activate(0);
    assert_close(scene.step(0.2).position[0], 1.5, 1e-3);
    assert_close(scene.status().blend_progress, 0.85, 1e-5);
    assert_eq!((scene.handoff().outcome, scene.status().blending_from), (Outcome::Reversed, Some(scene.cameras[1])));
    scene.step(0.3);
    assert_eq!(scene.status().blend_progress, 1.0);
}

#[test]
fn a_reversal_can_be_reversed_without_a_kick() {
    for shape in SHAPES {
        for easing in [Easing::Smoothstep, Easing::EaseInOutCubic] {
            let mut scene = Scene::new(three_rigid()).blending(Blend::new().shape(shape).easing(easing));
            let (film, outcomes) = film_switches(&mut scene, &[(1, 140), (0, 40), (1, 30), (0, 250)]);
            assert_eq!(outcomes[1..], [Outcome::Reversed; 3]);
            assert_below(largest(kicks(&film, FINE)), 2.5);
            assert_at(scene.pose(), [0.0, -10.0, 0.0]);
        }
    }
}

#[test]
fn a_reversal_does_not_jump_whatever_the_two_entries_are() {
    for (index, &easing) in Easing::ALL.iter().enumerate() {
        let mut scene = Scene::new(three_rigid());
        scene.entry(
            0,
            1,
            Blend::new().easing(Easing::EaseInQuad).shape(SHAPES[index % 3]).pivot(PIVOTS[index / 3 % 3]),
        );
        scene.entry(1, 0, Blend::new().easing(easing).duration(3.0));
        scene.activate(1);
        let before = scene.run(7, 0.1);
        scene.activate(0);
        let after = scene.step(1e-5);
        assert_at(after, before.position);
        assert_below(turn_deg(before.quat(), after.quat()), 0.02);
    }
}

#[test]
fn going_back_snaps_unless_it_reverses_or_resumes() {
    for (wait, resume, yaw) in [(0.5, false, 90.0), (2.0, false, 0.0), (2.0, true, 90.0)] {
        let mut scene = Scene::new([Camera::new(free_orbit().resume(resume)), rigid(0.0, -9.0, 0.0)]);
        scene.orbit(90.0, 0.0);
        scene.step(1.0);
        scene.activate(1);
        scene.step(wait);
        scene.activate(0);
        assert_at(scene.settle(), polar(yaw, 5.0, 0.0));
    }
}

#[test]
fn going_back_from_a_mixture_is_an_ordinary_interruption() {
    let mut scene = Scene::new(three_rigid());
    let (film, outcomes) = film_switches(&mut scene, &[(1, 100), (2, 60), (1, 60)]);
    assert_eq!(outcomes, [Outcome::NoEntry; 3]);
    assert_below(largest(kicks(&film, FINE)), 0.8);

    let mut scene = Scene::new(three_rigid());
    let other = scene.engine.add_target([3.0, 0.0, 0.0]).unwrap();
    scene.engine.follow(scene.view, other).unwrap();
    let (film, outcomes) = film_switches(&mut scene, &[(1, 60), (0, 60)]);
    assert_eq!(outcomes, [Outcome::NoEntry; 2]);
    assert_below(largest(kicks(&film, FINE)), 0.8);
}

/// A pop keeps its size when the step shrinks, and motion does not. So after each change comes one very short step.
#[test]
fn no_sequence_of_changes_pops() {
    for seed in 0..std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let aims: [Aim; 5] =
            [Aim::default(), Aim::default(), Aim::default(), ClampedLook::new().into(), Match::new().into()];
        let definition = |rng: &mut Rng| {
            let body = if rng.u8(..4) == 0 {
                Fixed::new().position(scatter(rng, 8.0)).into()
            } else {
                pick(rng, &every_body())
            };
            Camera::new(body).aim(pick(rng, &aims)).lens(Lens::new().fov_deg(between(rng, 30.0, 90.0)))
        };
        let mut scene = Scene::new([(); 3].map(|()| definition(rng)));
        let other = scene.engine.add_target(scatter(rng, 8.0)).unwrap();
        let mut history = Vec::new();
        for _ in 0..25 {
            // Penner's exponential and elastic curves themselves start with a step of a thousandth.
            let easings = [Easing::Smoothstep, Easing::Linear, Easing::EaseOutCubic, Easing::EaseInOutBack];
            let blend = Blend::new().duration(between(rng, 0.3, 1.5)).easing(pick(rng, &easings));
            let blend = blend.shape(pick(rng, &SHAPES)).pivot(pick(rng, &PIVOTS));
            let (engine, view, camera) = (&mut scene.engine, scene.view, pick(rng, &scene.cameras));
            engine.set_default_blend(blend).unwrap();
            engine.set_blend(None, None, blend.inherit_state(rng.bool())).unwrap();
            let (change, result) = match rng.u8(..10) {
                0 => ("follow", engine.follow(view, pick(rng, &[scene.hero, other]))),
                1 => ("disable", engine.disable(view, camera)),
                2 => ("edit", engine.edit_camera_with(camera, definition(rng), Transition::Profile)),
                _ => ("activate", engine.activate(view, camera)),
            };
            result.unwrap();
            let (before, after) = (scene.pose(), scene.step(1e-5));
            history.push((change, scene.live(), blend.shape, blend.easing));
            let jumps = [
                before.at().distance(after.at()),
                turn_deg(before.quat(), after.quat()),
                before.fov_deg - after.fov_deg,
            ];
            assert!(
                jumps[0] < 0.01 && jumps[1] < 0.3 && jumps[2].abs() < 0.05,
                "seed {seed}: {jumps:?} after {history:?}"
            );
            scene.velocity = scatter(rng, 3.0);
            scene.run(rng.usize(..12), 0.04);
        }
    }
}

#[test]
fn a_reversal_to_a_camera_that_looks_straight_down_does_not_flip() {
    let mut scene = Scene::new([rigid(0.0, 0.0, 10.0), rigid(0.0, 6.0, 2.0)]).blending(linear(4.0));
    let (film, _) = film_switches(&mut scene, &[(1, 100), (0, 110)]);
    assert_below(largest(turns_deg(&film)), 8.0);
}

#[test]
fn interrupting_early_does_not_take_on_the_rush_of_a_camera_that_has_just_woken() {
    for ticks in 1..5 {
        // The track wakes 20 m from where it is heading.
        let mut scene = Scene::new([rigid(0.0, -10.0, 0.0), Camera::new(rail()), rigid(0.0, -10.0, 3.0)]);
        scene.activate(1);
        let mut film = scene.film(ticks, TICK);
        scene.activate(2);
        film.extend(&scene.film(60, TICK)[1..]);
        assert_below(largest(kicks(&film, TICK)), 2.5);
    }
}

#[test]
fn velocity_is_kept_at_whichever_tick_a_blend_between_moving_cameras_is_interrupted() {
    for ticks in [1, 2, 3, 23, 24, 25, 26, 27, 49] {
        let cameras = [
            Camera::new(rail().start(0.5).speed(-8.0)),
            Camera::new(rail().start(0.5).speed(8.0)),
            rigid(0.0, -9.0, 3.0),
        ];
        let mut scene = Scene::new(cameras);
        scene.step(0.02);
        scene.activate(1);
        let mut film = scene.film(ticks, 0.02);
        film.insert(0, Pose { position: [0.0, -8.0, 2.0], ..film[0] });
        scene.activate(2);
        film.extend(&scene.film(3, 0.02)[1..]);
        assert_below(largest(kicks(&film, 0.02)), 2.5);
    }
}

#[test]
fn a_view_that_never_stops_switching_keeps_up_with_its_cameras() {
    let pole = Camera::new(Fixed::new().position([0.0, -10.0, 0.0]));
    let mut scene = Scene::new([pole].into_iter().chain(three_rigid()));
    scene.velocity = vec3(0.0, 30.0, 0.0);
    for switch in 0..40 {
        scene.activate(1 + switch % 3);
        scene.run(3, 0.05);
    }
    assert_near(scene.pose().position, scene.hero_position() + vec3(3.3, -10.0, 2.7), 4.0);
}

#[test]
fn a_level_blend_stays_level_as_it_is_interrupted_with_its_subject_under_an_end() {
    for ticks in 14..26 {
        let above = Camera::new(Fixed::new().position([0.2, 1.0, 6.0]));
        let mut scene = Scene::new([above, rigid(9.0, 0.0, 2.0), rigid(0.0, -9.0, 2.0)]);
        scene.put([0.0, -0.8, 0.0]);
        scene.settle();
        scene.velocity = vec3(0.0, 5.0, 0.0);
        scene.activate(1);
        assert_below(scene.run(ticks, TICK).tilt(), 1e-3);
        scene.activate(2);
        assert_below(scene.step(TICK).tilt(), 1e-3);
    }
}
