//! The three built-in modes.

use camswarm::heading_rotation;

use super::*;

#[test]
fn a_first_packet_is_taken_as_it_is_and_takes_the_cameras_along() {
    for mode in MODES {
        for (stamp, delay) in [(0.0, Some(0.0)), (0.5, Some(0.0)), (-7.0, Some(0.2)), (1e9, Some(0.0)), (1.7e9, None)] {
            let mut rig = Rig::new(mode, delay);
            rig.step(TICK);
            rig.send(stamp, 50.0);
            assert_eq!(rig.step(TICK), 50.0, "{mode} at {stamp}");
            near(rig.camera_x(), 50.0, 1e-4);
        }
    }
}

#[test]
fn none_shows_the_newest_packet_at_once() {
    let mut rig = Rig::new("none", 0.5);
    for (stamp, x, want) in [(0.0, 1.0, 1.0), (0.4, 3.0, 3.0), (0.2, 2.0, 3.0), (0.6, 4.0, 4.0)] {
        rig.send(stamp, x);
        assert_eq!(rig.step(TICK), want);
    }
}

#[test]
fn linear_follows_its_rule_read_by_read() {
    let (mut rig, mut roll) = (Rig::new("linear", 0.1), dice(1));
    rig.send(0.0, 0.0);
    rig.step(0.0);
    let (mut output, mut last_read, mut newest) = (0.0, -0.1, (0.0, 0.0));
    for _ in 0..2000 {
        if roll() < 0.3 {
            let packet = (rig.engine.time() + 0.4 * roll() - 0.2, 10.0 * roll());
            rig.send(packet.0, packet.1);
            newest = if packet.0 > newest.0 { packet } else { newest };
        }
        let got = rig.step(if roll() < 0.1 { 0.0 } else { 0.03 * roll() });
        let now = rig.engine.time() - 0.1;
        output += (newest.1 - output) * if newest.0 <= now { 1.0 } else { (now - last_read) / (newest.0 - last_read) };
        last_read = now;
        near(got, output, 1e-4);
    }
}

#[test]
fn rotations_take_the_short_arc_at_a_steady_rate_whatever_the_position_does() {
    for mode in ["linear", "hermite"] {
        let replication = Replication::new().position_interpolation("none").rotation_interpolation(mode);
        let mut rig = Rig::with(Engine::new(), &replication, 0.0);
        rig.receive(at(0.0, 0.0).rotation(heading_rotation(130.0)));
        rig.receive(at(1.0, 10.0).rotation(heading_rotation(-110.0)));
        rig.step(0.0);
        for tenth in 1..=12 {
            assert_eq!(rig.step(0.1), 10.0);
            near(rig.heading_deg(), 130.0 + 12.0 * f64::from(tenth.min(10)), 1e-3);
        }
    }
}

#[test]
fn hermite_is_exact_for_steady_motion_at_any_spacing_and_rests_at_the_end() {
    let (mut roll, mut stamp, mut packets) = (dice(2), 0.0, vec![(0.0, at(0.0, 0.0))]);
    while stamp < 4.0 {
        stamp += 0.01 + 0.15 * roll();
        packets.push((stamp + 0.2 * roll(), at(stamp, 8.0 * stamp)));
    }
    for (time, x) in Rig::new("hermite", 0.4).play(packets, ticks(0.007, 5.0)) {
        near(x, 8.0 * (time - 0.4).clamp(0.0, stamp), 1e-4);
    }
}

#[test]
fn hermite_passes_through_a_late_packet_with_no_kink() {
    // The fifth packet comes when the curve is already half way to it, and heading for the sixth.
    let arrival = |number: i32| f64::from(number) / 10.0 + if number == 4 { 0.25 } else { 0.0 };
    let wave = |number: i32| (0.5 * f64::from(number)).sin();
    let packets = (0..=10).map(|number| (arrival(number), at(f64::from(number) / 10.0, wave(number)))).collect();
    let shown = Rig::new("hermite", 0.3).play(packets, ticks(0.001, 1.4));
    (0..=10).for_each(|number| near(shown[300 + 100 * number as usize].1, wave(number), 1e-5));
    // The wave's own acceleration is at most 25 m/s², and a polyline would have kinks of 2.5 m/s.
    speeds(&shown[301..1299]).windows(2).for_each(|pair| near(pair[1], pair[0], 0.1));
}

#[test]
fn hermite_stops_without_overshoot_and_sets_off_again_without_a_jump() {
    let walk = |stamp: f64| 5.0 * (stamp.min(1.0) + (stamp - 3.0).max(0.0));
    let stamps = (0..=80).map(|number| f64::from(number) / 20.0).filter(|stamp| !(1.3..3.0).contains(stamp));
    let packets = stamps.map(|stamp| (stamp, at(stamp, walk(stamp)))).collect();
    let shown = Rig::new("hermite", 0.15).play(packets, ticks(0.005, 4.0));
    assert!(speeds(&shown).iter().all(|speed| (0.0..7.6).contains(speed)));
    assert_eq!(shown[400].1, 5.0);
}

#[test]
fn nothing_glides_across_a_teleport_and_the_cameras_keep_their_lag() {
    for (mode, when) in [("none", 0.6), ("linear", 0.9), ("hermite", 0.9)] {
        let mut rig = Rig::new(mode, 0.3);
        let packets = [at(0.0, 0.0), at(0.5, 1.0), at(0.6, 100.0).teleport(true), at(0.65, 100.1)];
        let mut cuts = Vec::new();
        for tick in 0..150 {
            let arriving = [0, 50, 60, 60].into_iter().zip(packets).filter(|(arrival, _)| *arrival == tick);
            arriving.for_each(|(_, packet)| rig.receive(packet));
            let x = rig.step(if tick == 0 { 0.0 } else { 0.01 });
            assert!(!(1.001..99.999).contains(&x), "{mode} is at {x}");
            near(rig.camera_x(), x, 1.01);
            cuts.extend((tick > 0 && rig.has_cut()).then(|| rig.engine.time()));
        }
        assert_eq!(cuts.len(), 1, "{mode}");
        near(cuts[0], when, 1e-6);
        near(rig.x(), 100.1, 1e-4);
    }
}

#[test]
fn fifty_hertz_physics_is_even_at_any_display_rate() {
    let mut roll = dice(3);
    let irregular: Vec<f64> = ticks(1.0, 300.0).map(|unit| unit * (0.002 + 0.04 * roll())).collect();
    for steps in [ticks(1.0 / 60.0, 4.0).collect(), ticks(1.0 / 144.0, 4.0).collect(), irregular] {
        for (mode, delay) in [("hermite", 0.02), ("hermite", 0.04), ("linear", 0.02)] {
            let shown = Rig::new(mode, delay).play(steady(50.0, 8.0, || Some(0.0)), steps.iter().copied());
            // Showing the newest pose would give speeds from 0 to three times the true one.
            speeds(&shown[20..]).into_iter().for_each(|speed| near(speed, 5.0, 0.005));
        }
    }
}

#[test]
fn a_full_buffer_is_thinned_and_not_overrun() {
    let mut rig = Rig::with(Engine::new(), &Replication::new().buffer(8), 0.5);
    let wave = |stamp: f64| (2.0 * stamp).sin();
    let packets = (0..600).map(|number| f64::from(number) / 200.0).map(|stamp| (stamp, at(stamp, wave(stamp))));
    for (time, x) in rig.play(packets.collect(), ticks(TICK, 3.0)) {
        near(x, wave((time - 0.5).max(0.0)), 0.01);
    }
    assert!(rig.status().dropped > 400);
}

#[test]
fn the_newest_packet_carries_its_scale_whole() {
    let mut rig = Rig::new("hermite", 0.5);
    assert_eq!(rig.engine.newest_packet(rig.target), Ok(None));
    let newest = at(0.2, 2.0).scale([3.0, 1.0, 2.0]);
    [at(0.0, 0.0), newest, at(0.1, 1.0).scale([9.0; 3])].into_iter().for_each(|packet| rig.receive(packet));
    rig.step(0.6);
    assert_eq!(rig.engine.newest_packet(rig.target), Ok(Some(newest)));
}
