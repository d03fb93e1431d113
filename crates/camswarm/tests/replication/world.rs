//! Replicated targets while the world changes, and on every instruction set.

use camswarm::{Error, Simd, TargetPose, heading_rotation};

use super::*;

#[test]
fn a_warp_and_an_origin_shift_take_the_buffered_packets_along() {
    for mode in MODES {
        let run = |change: &dyn Fn(&mut Rig)| {
            let mut rig = Rig::new(mode, 0.5);
            rig.play(steady(20.0, 1.0, || Some(0.0)), ticks(TICK, 1.02));
            change(&mut rig);
            Vec::from_iter((0..40).map(|_| (rig.step(TICK), rig.camera_x())))
        };
        let plain = run(&|_| {});
        let warped = run(&|rig| rig.engine.warp_target(rig.target, [64.0, 0.0, 0.0]).unwrap());
        let shifted = run(&|rig| rig.engine.shift_origin([-64.0, 0.0, 0.0]).unwrap());
        for (plain, moved) in plain.iter().cycle().zip(warped.into_iter().chain(shifted)) {
            near(moved.0, plain.0 + 64.0, 1e-4);
            near(moved.1, plain.1 + 64.0, 1e-3);
        }
    }
}

#[test]
fn replication_is_switched_off_and_on_for_one_target() {
    let mut rig = Rig::new("none", 0.0);
    let last = rig.engine.add_target([0.0; 3]).unwrap();
    rig.engine.replicate(last, rig.link, &Replication::new().interpolation("none")).unwrap();
    rig.engine.receive_many([(rig.target, at(0.0, 1.0)), (last, at(0.0, 5.0)), (last, at(1e6, 0.0))]).unwrap();
    rig.engine.set_target_position(rig.target, [9.0; 3]).unwrap();
    assert_eq!(rig.step(TICK), 1.0);

    rig.engine.stop_replicating(rig.target).unwrap();
    assert_eq!(rig.engine.receive(rig.target, at(1.0, 1.0)), Err(Error::NotReplicated(rig.target)));
    rig.engine.set_target_position(rig.target, [2.0; 3]).unwrap();
    rig.engine.receive(last, at(0.1, 6.0)).unwrap();
    assert_eq!((rig.step(TICK), rig.engine.target(last).unwrap().position[0]), (2.0, 6.0));

    rig.engine.replicate(rig.target, rig.link, &Replication::new()).unwrap();
    assert_eq!(rig.step(TICK), 2.0);
    rig.send(-1.0, 3.0);
    assert_eq!((rig.step(TICK), rig.engine.target_link(last)), (3.0, Ok(Some(rig.link))));

    rig.engine.remove_link(rig.link).unwrap();
    assert_eq!((rig.step(TICK), rig.engine.target_link(last)), (3.0, Ok(None)));
    assert_eq!(rig.engine.link_status(rig.link), Err(Error::NoSuchLink(rig.link)));
}

#[test]
fn a_slot_that_is_used_again_starts_clean() {
    let (mut rig, mut highest) = (Rig::new("none", 0.0), 0);
    for _ in 0..300 {
        let target = rig.engine.add_target([1.0; 3]).unwrap();
        rig.step(TICK);
        assert_eq!((rig.engine.target(target).unwrap().position, rig.engine.target_link(target)), ([1.0; 3], Ok(None)));
        rig.engine.replicate(target, rig.link, &Replication::new()).unwrap();
        rig.engine.receive_many([(target, at(0.0, 5.0)), (target, at(1e6, 5.0))]).unwrap();
        rig.step(TICK);
        rig.engine.remove_target(target).unwrap();
        highest = highest.max(target.slot());
    }
    assert!(highest < 150);
}

fn crowd(count: usize, simd: Simd, parallel: bool) -> Vec<TargetPose> {
    let (mut engine, mut roll) = (Engine::new(), dice(6));
    engine.set_simd(simd).unwrap();
    engine.set_parallel(parallel);
    let links = [None, Some(0.05)].map(|delay| engine.add_link(Link::new().delay(delay)).unwrap());
    let targets: Vec<TargetId> = (0..count).map(|_| engine.add_target([0.0; 3]).unwrap()).collect();
    for (number, &target) in targets.iter().enumerate() {
        let replication = Replication::new().position_interpolation(MODES[number % 3]).buffer(8);
        engine.replicate(target, links[number % 2], &replication).unwrap();
    }
    for _ in 0..4 {
        for &target in &targets {
            let packet = at(engine.time() + 0.1 * roll(), roll()).rotation(heading_rotation(360.0 * roll() as f32));
            engine.receive(target, packet.teleport(roll() < 0.05)).unwrap();
        }
        engine.step(0.06).unwrap();
    }
    engine.validate().unwrap();
    targets.iter().map(|target| engine.target(*target).unwrap()).collect()
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_same_bits() {
    let bits = |poses: Vec<TargetPose>| {
        Vec::from_iter(poses.iter().flat_map(|pose| pose.position.into_iter().chain(pose.rotation)).map(f32::to_bits))
    };
    let scalar = bits(crowd(301, Simd::Scalar, false));
    Simd::available().for_each(|simd| assert!(bits(crowd(301, simd, false)) == scalar, "{simd}"));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert!(bits(pool.install(|| crowd(8300, Simd::Scalar, true))) == bits(crowd(8300, Simd::Scalar, false)));
}
