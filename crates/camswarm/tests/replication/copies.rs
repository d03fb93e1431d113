//! Delayed copies.

use camswarm::DelayedCopy;

use super::*;

/// A rig whose target is a copy, and the source.
fn copy_of_a_new_target(settings: DelayedCopy) -> (Rig, TargetId) {
    let mut rig = Rig::new("none", 0.0);
    let source = rig.engine.add_target([0.0; 3]).unwrap();
    rig.target = rig.engine.add_delayed_copy(source, settings).unwrap();
    rig.engine.follow(rig.view, rig.target).unwrap();
    (rig, source)
}

fn move_to(rig: &mut Rig, source: TargetId, x: f64, dt: f64) -> f64 {
    rig.engine.set_target(source, [x as f32, 0.0, 0.0], camswarm::heading_rotation(x as f32)).unwrap();
    rig.step(dt)
}

#[test]
fn a_copy_trails_by_its_whole_history_at_any_tick_rate() {
    for dt in [1.0 / 30.0, 1.0 / 120.0, 1.0 / 144.0, 1.0 / 1000.0] {
        let (mut rig, source) = copy_of_a_new_target(DelayedCopy::new().delay(1.01).max_delay(1.01));
        let second = rig.engine.add_delayed_copy(rig.target, DelayedCopy::new().delay(0.5)).unwrap();
        while rig.engine.time() < 3.0 {
            let time = rig.engine.time() + dt;
            near(move_to(&mut rig, source, 5.0 * time, dt), 5.0 * (time - 1.01).max(0.0), 1e-4);
            near(rig.heading_deg(), rig.x(), 1e-3);
        }
        near(rig.engine.target(second).unwrap().position[0].into(), rig.x() - 2.5, 1e-4);
    }
}

#[test]
fn a_copy_repeats_a_warp_as_a_warp_and_cuts_to_a_new_delay() {
    let (mut rig, source) = copy_of_a_new_target(DelayedCopy::new().delay(0.255));
    rig.step(0.01);
    rig.engine.warp_target(source, [100.0, 0.0, 0.0]).unwrap();
    for tick in 0..50 {
        assert_eq!((rig.step(0.01), rig.has_cut()), (if tick < 26 { 0.0 } else { 100.0 }, tick == 26), "tick {tick}");
    }
    rig.engine.shift_origin([1.0, 0.0, 0.0]).unwrap();
    rig.engine.set_copy_delay(rig.target, 5.0).unwrap();
    assert_eq!((rig.step(0.01), rig.has_cut()), (-1.0, true));
    assert!(rig.engine.set_copy_delay(rig.target, 10.1).is_err());
}

#[test]
fn a_copy_outlives_its_source_and_ignores_whatever_takes_the_slot() {
    let (mut rig, source) = copy_of_a_new_target(DelayedCopy::new().delay(0.5));
    move_to(&mut rig, source, 3.0, 0.25);
    rig.engine.remove_target(source).unwrap();
    let mut reused = false;
    for _ in 0..200 {
        let other = rig.engine.add_target([50.0; 3]).unwrap();
        let other_copy = rig.engine.add_delayed_copy(other, DelayedCopy::new().max_delay(0.1)).unwrap();
        reused |= [other.slot(), other_copy.slot()].contains(&source.slot());
        rig.step(0.01);
        [other, other_copy].into_iter().for_each(|target| rig.engine.remove_target(target).unwrap());
    }
    assert_eq!((rig.x(), reused), (3.0, true));
}

#[test]
fn a_copy_keeps_only_the_detail_that_its_sample_rate_allows() {
    let highest = |sample_rate: f32| {
        let (mut rig, source) = copy_of_a_new_target(DelayedCopy::new().delay(2.0).sample_rate(sample_rate));
        // The source is away for one step of the 400, between two samples at one a second.
        (0..400).map(|tick| move_to(&mut rig, source, f64::from(tick == 45), 0.01)).fold(0.0, f64::max)
    };
    near(highest(200.0), 1.0, 1e-3);
    assert_eq!(highest(1.0), 0.0);
}

#[test]
fn a_copy_tells_its_settings_and_other_targets_have_none() {
    let mut engine = Engine::new();
    let (source, settings) =
        (engine.add_target([0.0; 3]).unwrap(), DelayedCopy::new().max_delay(5.0).sample_rate(77.0));
    let copy = engine.add_delayed_copy(source, settings).unwrap();
    engine.set_copy_delay(copy, 2.0).unwrap();
    assert_eq!([source, copy].map(|it| engine.delayed_copy(it).unwrap()), [None, Some(settings.delay(2.0))]);
}
