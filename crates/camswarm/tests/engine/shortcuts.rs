//! With every fast path turned off, the bits stay the same. `random_calls` checks that too, with wilder numbers.

use proptest::prelude::{ProptestConfig, any, prop_assert, proptest};
use proptest::test_runner::RngSeed;

use crate::busy::*;
use crate::player::populated;
use crate::support::*;

/// A crowd large enough for runs of like switches and for whole chunks, on random cameras.
fn film(seed: u64, shortcuts: bool) -> (Vec<u32>, Vec<Event>) {
    let (mut engine, mut player) = populated(seed, u32::MAX);
    engine.set_shortcuts(shortcuts);
    // Without a lens, a tug or an effect of its own, a camera takes the fastest path of all.
    player.cameras.extend(every_body().map(|body| engine.add_camera(Camera::new(body)).unwrap()));
    let gazing = [over_shoulder(ThirdPerson::new()), side_on(Slide::new().place([0.3, 0.1]).look_ahead(0.2))];
    player.cameras.extend(gazing.map(|camera| engine.add_camera(camera).unwrap()));
    let views: Vec<_> =
        (0..90).map(|view| engine.add_view(player.targets[view % 4], &player.cameras).unwrap()).collect();
    let (mut poses, mut events) = (Vec::new(), Vec::new());
    for _ in 0..24 {
        let (target, position) = (pick(&mut player.rng, &player.targets), player.point());
        engine.set_target(target, position, heading_rotation(player.signed(180.0))).unwrap();
        let (camera, first) = (pick(&mut player.rng, &player.cameras), player.rng.usize(..views.len()));
        match player.rng.u32(..8) {
            0..4 => engine.activate_many(views[first..].iter().map(|&view| (view, camera))).unwrap(),
            4 => _ = engine.edit_camera(camera, player.definition()),
            5 => _ = engine.add_zone(player.volume()),
            6 => engine.set_zoom(views[first], 2.0).and(engine.orbit(views[first], 20.0, 5.0)).unwrap(),
            _ => engine.set_blend(None, None, player.blend()).unwrap(),
        }
        engine.step_with_collision(player.rng.f64() * 0.3, |_, probe| probe.length * 0.7).unwrap();
        poses.extend(bits(engine.poses()));
        events.extend(engine.events());
    }
    (poses, events)
}

/// Every probe and pose of a crowd whose directors look together. A few views differ from their neighbours.
fn directed_film(seed: u64, shortcuts: bool) -> (Vec<Probe>, Vec<u32>) {
    let (mut engine, mut player) = populated(seed, u32::MAX);
    engine.set_shortcuts(shortcuts);
    let guarded = every_body().map(|body| Camera::new(body).collision(Collision::new()).noise(Noise::new()));
    let blind = side_on(Slide::new().place([0.3, 0.1]));
    let others = [blind, over_shoulder(ThirdPerson::new().resume(true)), player.definition(), player.definition()];
    let cameras =
        Vec::from_iter(guarded.into_iter().chain(others).flat_map(|camera| engine.add_camera(camera.priority(0))));
    let views = Vec::from_iter((0..150).map(|view| engine.add_view(player.targets[view % 4], &cameras).unwrap()));
    for (&view, key) in views.iter().zip(0..) {
        engine.set_view_key(view, key).unwrap();
        engine.set_director(view, Director::new().min_shot(0.3).ideal_distance(1.0 + key as f32 * 0.1)).unwrap();
    }
    let (mut probes, mut poses) = (Vec::new(), Vec::new());
    for _ in 0..16 {
        let (target, position) = (pick(&mut player.rng, &player.targets), player.point());
        engine.set_target(target, position, heading_rotation(player.signed(180.0))).unwrap();
        let (view, camera) = (pick(&mut player.rng, &views), pick(&mut player.rng, &cameras));
        match player.rng.u32(..5) {
            0 => engine.set_priority(view, camera, -1).unwrap(),
            1 => engine.set_up(view, [0.0, 0.6, 0.8]).unwrap(),
            2 => engine.set_target_score(target, player.rng.f32()).unwrap(),
            3 => _ = engine.edit_camera(camera, player.definition().priority(0)),
            _ => engine.activate(view, camera).unwrap(),
        }
        let mut step = engine.begin_step(player.rng.f64() * 0.3).unwrap();
        while step.round().is_some() {
            probes.extend(step.probes());
            step.answer(&Vec::from_iter(step.probes().iter().map(|probe| probe.length.min(4.0)))).unwrap();
        }
        drop(step);
        poses.extend(bits(engine.poses()));
    }
    (probes, poses)
}

#[test]
fn directors_that_look_together_choose_as_each_would_alone() {
    for seed in 0..6 {
        assert!(directed_film(seed, true) == directed_film(seed, false), "seed {seed}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_crowd_on_random_cameras_gets_the_same_bits(seed in proptest::strategy::Strategy::no_shrink(any::<u64>())) {
        prop_assert!(film(seed, true) == film(seed, false));
    }
}

#[test]
fn the_busy_run_gets_the_same_bits() {
    let [with, without] = [true, false].map(|shortcuts| {
        let (mut engine, busy) = busy_at(0);
        engine.set_shortcuts(shortcuts);
        the_rest(&mut engine, busy, TICKS)
    });
    assert!(with == without);
}
