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
