//! Modes that users register.

use camswarm::{Interpolator, Mode, Modes, RawInterpolator, Reading, ReplicationEvent, heading_rotation};

use super::*;

/// Goes half way to the newest packet at each read, from a position that it keeps itself.
struct Halfway;

impl Interpolator<[f32; 3]> for Halfway {
    type State = [f32; 3];

    fn read(&self, kept: &mut [f32; 3], reading: &Reading<'_, [f32; 3]>) -> [f32; 3] {
        let goal = reading.samples.last().unwrap().value;
        let from =
            if reading.restarted { reading.previous.value } else { [0, 1, 2].map(|i| kept[i] + reading.shifted[i]) };
        *kept = [0, 1, 2].map(|i| if goal[i] == 13.0 { f32::NAN } else { (from[i] + goal[i]) / 2.0 });
        *kept
    }
}

/// Turns by ten degrees at each read, which it counts in the last of 21 bytes.
struct Spin;

impl RawInterpolator<[f32; 4]> for Spin {
    fn state_size(&self) -> usize {
        21
    }

    fn read(&self, state: &mut [u8], _: &Reading<'_, [f32; 4]>) -> [f32; 4] {
        assert_eq!((state.len(), state.as_ptr() as usize % 16), (21, 0));
        state[20] += 1;
        heading_rotation(10.0 * f32::from(state[20])).map(|part| 3.0 * part)
    }
}

fn rig(position: &str, rotation: &str) -> Rig {
    let mut modes = Modes::new();
    modes.register(Mode::new("halfway", "Half way").position(Halfway)).unwrap();
    modes.register(Mode::new("spin", "Spin").raw_rotation(Spin)).unwrap();
    let replication = Replication::new().position_interpolation(position).rotation_interpolation(rotation);
    Rig::with(Engine::with_modes(modes), &replication, 0.0)
}

#[test]
fn a_mode_is_listed_and_offered_only_for_what_it_does() {
    let Rig { mut engine, link, target, .. } = rig("halfway", "spin");
    let labels: Vec<&str> = engine.modes().iter().map(Mode::label).collect();
    assert_eq!(labels, ["None", "Linear", "Hermite", "Half way", "Spin"]);
    let error = engine.replicate(target, link, &Replication::new().interpolation("spin")).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"`position_interpolation` must be one of none, linear, hermite, halfway, not "spin""#
    );
    for name in ["linear", "halfway", "", "two words"] {
        assert!(engine.register_mode(Mode::new(name, "").position(Halfway)).is_err(), "{name}");
    }
    assert!(engine.register_mode(Mode::new("idle", "")).is_err());
}

#[test]
fn state_lasts_through_shifts_and_starts_again_at_a_teleport() {
    let mut rig = rig("halfway", "spin");
    rig.send(0.0, 0.0);
    rig.send(0.1, 8.0);
    rig.receive(at(0.4, 100.0).teleport(true));
    assert_eq!([rig.step(0.05), rig.step(0.1)], [4.0, 6.0]);
    rig.engine.shift_origin([10.0, 0.0, 0.0]).unwrap();
    assert_eq!(rig.step(0.1), -3.0);
    near(rig.heading_deg(), 30.0, 1e-3);
    assert_eq!((rig.step(0.2), rig.has_cut()), (90.0, true));
    near(rig.heading_deg(), 10.0, 1e-3);
}

#[test]
fn a_fault_holds_that_target_alone_until_the_mode_recovers() {
    let mut rig = rig("halfway", "none");
    let other = rig.engine.add_target([0.0; 3]).unwrap();
    let alike = Replication::new().position_interpolation("halfway").rotation_interpolation("none");
    rig.engine.replicate(other, rig.link, &alike).unwrap();
    rig.engine.receive_many([(rig.target, at(0.0, 2.0)), (other, at(0.0, 0.0))]).unwrap();
    rig.step(0.1);

    let poison = at(0.1, 13.0).rotation(heading_rotation(90.0));
    rig.engine.receive_many([(rig.target, poison), (other, at(0.1, 8.0))]).unwrap();
    assert_eq!((rig.step(0.1), rig.heading_deg()), (2.0, 0.0));
    assert!(
        matches!(rig.engine.replication_events(), [ReplicationEvent::Fault { target, .. }] if *target == rig.target)
    );
    assert_eq!(rig.engine.target(other).unwrap().position[0], 4.0);

    rig.send(0.2, 3.0);
    assert_eq!((rig.step(0.1), rig.engine.replication_events().len()), (3.0, 0));
}

/// Stands as many metres east as it has been read.
struct Pacing;

impl RawInterpolator<[f32; 3]> for Pacing {
    fn state_size(&self) -> usize {
        1
    }

    fn read(&self, state: &mut [u8], _: &Reading<'_, [f32; 3]>) -> [f32; 3] {
        state[0] += 1;
        [state[0].into(), 0.0, 0.0]
    }
}

#[test]
fn a_position_mode_may_keep_bare_bytes() {
    let (mut engine, mode) = (Engine::new(), Mode::new("pacing", "Pacing"));
    assert!(!mode.has_position());
    let mode = mode.raw_position(Pacing);
    assert!(mode.has_position() && !mode.has_rotation());
    engine.register_mode(mode).unwrap();
    let mut rig = Rig::with(engine, &Replication::new().position_interpolation("pacing"), 0.0);
    rig.send(0.0, 50.0);
    assert_eq!([rig.step(0.1), rig.step(0.1)], [1.0, 2.0]);
}
