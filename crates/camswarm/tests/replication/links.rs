//! Clocks, the automatic delay and the counts.

use camswarm::ReplicationEvent;

use super::*;

#[test]
fn the_delay_starts_at_the_first_age_and_slews_to_what_the_link_needs() {
    let (mut rig, mut roll) = (Rig::new("hermite", None), dice(4));
    assert_eq!(rig.status().delay, None);
    rig.send(-0.03, -0.15);
    rig.step(0.0);
    near(rig.status().delay.unwrap(), 0.13, 1e-9);

    let packets = steady(20.0, 30.0, || (roll() > 0.03).then(|| 0.08 + 0.04 * roll()));
    let speeds = speeds(&rig.play(packets, ticks(TICK, 30.0).skip(1))[180..]);
    // Two intervals, the latency and the jitter; a packet also waits up to a tick.
    near(rig.status().delay.unwrap(), 0.22 + TICK, 0.03);
    let share = |within: f64| speeds.iter().filter(|speed| (*speed - 5.0).abs() < within).count() * 100 / speeds.len();
    assert!(share(0.25) >= 99 && share(0.01) >= 90, "{} and {}", share(0.25), share(0.01));
}

/// Each tick's x and delay over `seconds`, of a link whose latency depends on the stamp. It cuts nothing.
fn over_changing_link(seconds: f64, latency: impl Fn(f64) -> Option<f64>) -> Vec<(f64, f64)> {
    let (mut rig, mut stamps) = (Rig::new("hermite", None), (0..).map(|number| f64::from(number) / 20.0));
    let packets = steady(20.0, seconds, || latency(stamps.next().unwrap()));
    let tick = |number: u32| {
        let time = rig.engine.time();
        let coming = packets.iter().copied().filter(|packet| packet.0 > time + 1e-9).take(40);
        rig.play(coming.collect(), [TICK]);
        assert!(number < 60 || !rig.has_cut(), "tick {number}");
        (rig.x(), rig.status().delay.unwrap_or(0.0))
    };
    (0..(seconds / TICK) as u32).map(tick).collect()
}

#[test]
fn the_delay_meets_a_rise_of_latency_at_once_and_nothing_goes_back() {
    for risen in [0.3, 0.8] {
        let shown = over_changing_link(12.0, |stamp| Some(if stamp < 5.0 { 0.02 } else { risen }));
        assert!(shown.windows(2).all(|pair| pair[1].0 >= pair[0].0 - 1e-4), "to {risen}");
        // Two seconds later it is two intervals past the latency, and the target keeps its pace again.
        for pair in shown[420..].windows(2) {
            near(pair[1].1, risen + 0.1, 0.04);
            near((pair[1].0 - pair[0].0) / TICK, 5.0, 0.26);
        }
    }
}

#[test]
fn a_fall_of_latency_is_slewed() {
    let shown = over_changing_link(30.0, |stamp| Some(if stamp < 5.0 { 0.5 } else { 0.02 }));
    assert!(shown[120..].windows(2).all(|pair| (pair[1].1 - pair[0].1).abs() <= 0.05 * TICK));
    near(shown.last().unwrap().1, 0.12, 0.04);
}

#[test]
fn an_outage_alone_does_not_raise_the_delay() {
    let shown = over_changing_link(10.0, |stamp| (!(5.0..5.7).contains(&stamp)).then_some(0.02));
    let before = shown[295].1;
    shown[295..].iter().for_each(|&(_, delay)| near(delay, before, 0.02));
}

#[test]
fn the_delay_is_never_under_two_ticks() {
    let mut rig = Rig::new("hermite", None);
    rig.play(steady(500.0, 6.0, || Some(0.0)), ticks(1.0 / 15.0, 6.0));
    assert!((2.0 / 15.0..4.0 / 15.0).contains(&rig.status().delay.unwrap()), "{:?}", rig.status());
    assert_eq!(rig.status().dry_reads, 0);
}

#[test]
fn a_sender_whose_clock_leaps_is_followed_with_one_cut() {
    for mode in MODES {
        for leap in [5.0, 3600.0, -5.0, -3600.0] {
            let (mut rig, mut jumps) = (Rig::new(mode, None), 0);
            for tick in 0..360 {
                let (time, leapt) = (f64::from(tick) * TICK, tick >= 120);
                if tick % 3 == 0 {
                    rig.send(time + if leapt { leap } else { 0.0 }, 5.0 * time + if leapt { 100.0 } else { 0.0 });
                }
                let x = rig.step(TICK);
                assert!(!(11.0..100.0).contains(&x), "{mode} glides through {x} after {leap}");
                if let [ReplicationEvent::DelayJumped { link, .. }] = rig.engine.replication_events() {
                    assert!(*link == rig.link && rig.has_cut());
                    jumps += 1;
                }
            }
            assert_eq!(jumps, 1, "{mode} after {leap}");
            near(rig.x(), 130.0, 0.8);
        }
    }
}

#[test]
fn one_long_step_leaves_the_delay_alone() {
    let mut rig = Rig::new("hermite", None);
    let shown = rig.play(steady(20.0, 9.0, || Some(0.0)), ticks(TICK, 3.0).chain([4.0]).chain([TICK; 60]));
    near(rig.status().delay.unwrap(), 0.1, 0.02);
    shown[170..].iter().for_each(|(time, x)| near(*x, 5.0 * (time - 0.1), 0.1));
}

#[test]
fn a_slow_sender_gets_its_delay_without_going_backwards() {
    let mut rig = Rig::new("hermite", None);
    let speeds = speeds(&rig.play(steady(1.0, 12.0, || Some(0.0)), ticks(TICK, 12.0)));
    near(rig.status().delay.unwrap(), 2.0, 0.1);
    assert!(speeds.iter().all(|speed| *speed >= 0.0));
    speeds[360..].iter().for_each(|speed| near(*speed, 5.0, 0.25));
}

#[test]
fn targets_on_one_link_are_shown_at_one_instant() {
    let mut rig = Rig::new("hermite", None);
    let victim = rig.engine.add_target([0.0; 3]).unwrap();
    rig.engine.replicate(victim, rig.link, &Replication::new()).unwrap();
    for tick in 0..600 {
        let time = f64::from(tick) * TICK;
        let (target, stamp) = if tick % 2 == 0 { (rig.target, time) } else { (victim, time - 0.03) };
        rig.engine.receive(target, at(stamp, 5.0 * stamp)).unwrap();
        let x = rig.step(TICK);
        if tick > 30 {
            near(rig.engine.target(victim).unwrap().position[0].into(), x, 1e-4);
        }
    }
}

#[test]
fn millisecond_stamps_wrap_unseen() {
    let packets = |start: u32| {
        let packet =
            move |millis: u32| Packet::from_millis(start.wrapping_add(millis), [millis as f32 / 200.0, 0.0, 0.0]);
        // Every fourth is overtaken, one of them across the wrap.
        (0..60)
            .map(|number| (f64::from(number) / 20.0 + 0.06 * f64::from(number % 4 / 3), packet(50 * number)))
            .collect()
    };
    let plain = Rig::new("hermite", None).play(packets(0), ticks(TICK, 3.0));
    let mut rig = Rig::new("hermite", None);
    let wrapped = rig.play(packets(u32::MAX - 970), ticks(TICK, 3.0));
    plain.iter().zip(wrapped).for_each(|(plain, wrapped)| near(wrapped.1, plain.1, 1e-4));
    near(rig.x(), 14.3, 0.4);
    near(rig.engine.newest_packet(rig.target).unwrap().unwrap().stamp, 4_294_966.325 + 2.9, 1e-6);
}

#[test]
fn the_counts_tell_late_dropped_and_dry() {
    let mut rig = Rig::new("hermite", 0.0);
    [0.0, 0.2, 0.2, 0.1].into_iter().for_each(|stamp| rig.send(stamp, 0.0));
    rig.step(0.15);
    rig.step(0.15);
    [0.15, 0.25, 1e6, 0.5].into_iter().for_each(|stamp| rig.send(stamp, 0.0));
    rig.step(0.15);
    let LinkStatus { received, late, dropped, reads, dry_reads, .. } = rig.status();
    assert_eq!((received, late, dropped, reads, dry_reads), (8, 2, 3, 3, 1));
    assert_eq!(rig.status().dry_share(), 1.0 / 3.0);
}

#[test]
fn a_first_packet_that_was_quicker_than_the_rest_causes_no_stutter() {
    for latency in [0.16, 0.2, 0.5] {
        let shown = over_changing_link(3.0, |stamp| Some(if stamp == 0.0 { 0.0 } else { latency }));
        let speeds: Vec<f64> = shown.windows(2).map(|pair| (pair[1].0 - pair[0].0) / TICK).collect();
        speeds[60..].iter().for_each(|&speed| near(speed, 5.0, 0.26));
    }
}
