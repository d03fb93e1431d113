//! Packets and calls that are wrong.

use camswarm::{DelayedCopy, Error};

use super::*;

#[test]
fn duplicated_reordered_and_far_future_packets_never_take_a_target_back() {
    for mode in MODES {
        for delay in [None, Some(0.0), Some(0.2)] {
            let mut roll = dice(5);
            let mut packets = steady(20.0, 10.0, || (roll() > 0.2).then(|| 0.3 * roll()));
            packets.extend(packets.clone().into_iter().map(|(arrival, packet)| (arrival + 3.0 * roll(), packet)));
            packets.extend((5..100).map(|tenth| (f64::from(tenth) / 10.0, at(1e2 + 1e7 * roll(), -1e3))));
            let shown = Rig::new(mode, delay).play(packets, ticks(TICK, 10.0));
            assert!(speeds(&shown).iter().all(|speed| *speed > -1e-3), "{mode} with {delay:?}");
            shown[60..].iter().for_each(|(time, x)| near(*x, 5.0 * (time - 0.3), 2.0));
        }
    }
}

#[test]
fn a_far_future_first_packet_does_not_stall_a_target() {
    for mode in MODES {
        for delay in [None, Some(0.1)] {
            let mut rig = Rig::new(mode, delay);
            rig.send(1e300, -1.0);
            rig.play(steady(20.0, 3.0, || Some(0.01)), ticks(TICK, 3.0));
            near(rig.x(), 14.5, 0.4);
        }
    }
}

#[test]
fn a_duplicate_is_dropped_however_large_its_stamp() {
    // Among these are Unix time in seconds, and in milliseconds that are mistaken for seconds.
    for newest in [2.0, 1.8e9, 1.8e12, 1e15] {
        let mut rig = Rig::new("hermite", None);
        [-2.0, -1.0, 0.0, 0.0, -1.0].into_iter().for_each(|before| rig.send(newest + before, before));
        rig.step(TICK);
        assert_eq!(rig.status().dropped, 2, "at {newest}");
    }
}

#[test]
fn bad_packets_are_refused_by_index_and_the_rest_are_taken() {
    let mut rig = Rig::new("none", 0.0);
    let direct = rig.engine.add_target([0.0; 3]).unwrap();
    let bad =
        [at(f64::NAN, 1.0), at(1.0, f64::INFINITY), at(1.0, 1.0).rotation([0.0; 4]), at(1.0, 1.0).scale([f32::NAN; 3])];
    let packets = bad.map(|packet| (rig.target, packet)).into_iter();
    let rejected =
        rig.engine.receive_many(packets.chain([(rig.target, at(0.0, 7.0)), (direct, at(0.0, 7.0))])).unwrap_err();
    let [invalid @ .., last] = rejected.items() else { panic!() };
    for ((index, error), want) in invalid.iter().zip(["stamp", "position", "rotation", "scale"].into_iter().enumerate())
    {
        assert!(matches!(error, Error::Invalid(problem) if (*index, problem.key.as_str()) == want));
    }
    assert_eq!((invalid.len(), last), (4, &(5, Error::NotReplicated(direct))));
    assert_eq!((rig.step(TICK), rig.status().received), (7.0, 1));
}

#[test]
fn refused_settings_change_nothing() {
    let mut rig = Rig::new("none", 0.0);
    rig.send(0.0, 7.0);
    let error = rig.engine.replicate(rig.target, rig.link, &Replication::new().rotation_interpolation("cubic"));
    assert_eq!(
        error.unwrap_err().to_string(),
        r#"`rotation_interpolation` must be one of none, linear, hermite, not "cubic""#
    );
    assert!(rig.engine.replicate(rig.target, rig.link, &Replication::new().buffer(usize::MAX)).is_err());
    assert!(rig.engine.add_link(Link::new().delay(f64::NAN)).is_err());
    assert!(rig.engine.add_delayed_copy(rig.target, DelayedCopy::new().delay(3.0).max_delay(2.0)).is_err());
    assert!(rig.engine.set_copy_delay(rig.target, 1.0).is_err());
    assert_eq!((rig.step(TICK), rig.engine.target_count()), (7.0, 1));
}

#[test]
fn extreme_numbers_and_any_order_of_calls_leave_poses_finite() {
    for seed in 0..60 {
        let mut roll = dice(seed);
        let mut pick = move |choices: &[f64]| choices[(roll() * choices.len() as f64) as usize];
        let replication = Replication::new().position_interpolation(MODES[seed as usize % 3]).buffer(8);
        let replication = replication.rotation_interpolation(MODES[seed as usize / 3 % 3]);
        let mut rig = Rig::with(Engine::new(), &replication, [None, Some(0.3)][seed as usize % 2]);
        let copy = rig.engine.add_delayed_copy(rig.target, DelayedCopy::new().delay(0.1).max_delay(0.1)).unwrap();
        for _ in 0..400 {
            let (x, lead) =
                (pick(&[0.0, 1.0, 1e-30, 1e30, -1e30]), pick(&[0.0, 2e-5, 1e-9, 0.1, -0.1, 0.7, 5.0, 1e300, -1e300]));
            match pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 3.0]) {
                0.0 => {
                    let packet = at(rig.engine.time() + lead * pick(&[1.0, 0.9, 0.5]), x);
                    rig.receive(packet.rotation([pick(&[0.0, 1.0]) as f32, 0.0, 0.0, -0.01]).teleport(x == 1.0));
                }
                1.0 => assert!(rig.step(pick(&[0.0, 1e-12, 0.01, 0.01, 0.01, 0.3, 3e7])).abs() <= 1.001e12),
                2.0 => rig.engine.warp_target(rig.target, [x as f32; 3]).unwrap(),
                _ => rig.engine.shift_origin([x as f32; 3]).unwrap(),
            }
            for pose in [rig.target, copy].map(|target| rig.engine.target(target).unwrap()) {
                assert!(pose.position.iter().all(|part| part.is_finite()));
                near(pose.rotation.iter().map(|part| f64::from(part * part)).sum(), 1.0, 1e-5);
            }
        }
    }
}

#[test]
fn scattered_packets_in_one_call_do_what_they_do_in_many() {
    let mut random = fastrand::Rng::with_seed(1);
    let [(mut bulk, targets), (mut single, _)] = [(); 2].map(|()| {
        let mut engine = Engine::new();
        let link = engine.add_link(Link::new()).unwrap();
        let targets = Vec::from_iter((0..50).map(|_| engine.add_target([0.0; 3]).unwrap()));
        targets[1..].iter().for_each(|&target| engine.replicate(target, link, &Replication::new()).unwrap());
        (engine, targets)
    });
    // The lengths pass every stage of the call's look-ahead.
    for count in 0..140 {
        let packet = |_| (targets[random.usize(..50)], at(bulk.time() - random.f64() * 0.1, random.f64()));
        let packets = Vec::from_iter((0..count).map(packet));
        let each = packets.iter().map(|&(target, packet)| single.receive(target, packet));
        let refused = Vec::from_iter(each.enumerate().filter_map(|(index, outcome)| Some((index, outcome.err()?))));
        assert_eq!(bulk.receive_many(packets).err().map_or(Vec::new(), |rejected| rejected.items().to_vec()), refused);
        [&mut bulk, &mut single].into_iter().for_each(|engine| engine.step(TICK).unwrap());
        assert!(bulk.save(&[]) == single.save(&[]), "after {count} packets");
    }
}
