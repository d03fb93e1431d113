//! Modes that take all their targets in one call.

use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use camswarm::{BatchInterpolator, Interpolator, Mode, Reading, ReplicationEvent, TargetPose, heading_rotation};

use super::*;

/// Each call's thread and targets.
type Calls = Arc<Mutex<Vec<(ThreadId, Vec<TargetId>)>>>;

/// Depends on every part of a reading. In a batch, it leaves out a target whose newest x is 13.
#[derive(Clone, Default)]
struct Mixed(Calls);

fn mixed<const N: usize>(reading: &Reading<'_, [f32; N]>) -> [f32; N] {
    let (oldest, newest) = (reading.samples[0], reading.samples[reading.samples.len() - 1]);
    let odd = (reading.now - reading.previous.stamp + oldest.stamp) as f32 + f32::from(reading.restarted);
    std::array::from_fn(|part| (reading.previous.value[part] + newest.value[part]) / 2.0 + odd + reading.shifted[0])
}

impl<const N: usize> Interpolator<[f32; N]> for Mixed {
    type State = ();

    fn read(&self, _: &mut (), reading: &Reading<'_, [f32; N]>) -> [f32; N] {
        mixed(reading)
    }
}

impl<const N: usize> BatchInterpolator<[f32; N]> for Mixed {
    fn read(
        &self,
        readings: &mut dyn ExactSizeIterator<Item = (TargetId, Reading<'_, [f32; N]>)>,
        values: &mut [[f32; N]],
    ) {
        assert_eq!(readings.len(), values.len());
        let mut targets = Vec::new();
        for ((target, reading), value) in readings.zip(values) {
            targets.push(target);
            if reading.samples[reading.samples.len() - 1].value[0] != 13.0 {
                *value = mixed(&reading);
            }
        }
        self.0.lock().unwrap().push((thread::current().id(), targets));
    }
}

fn batch_engine() -> (Engine, Calls) {
    let (mut engine, code) = (Engine::new(), Mixed::default());
    engine.register_mode(Mode::new("mixed", "").batch_position(code.clone()).batch_rotation(code.clone())).unwrap();
    (engine, code.0)
}

/// The poses of targets that pair the mode with each other one, through teleports, warps and a jump of the delay.
fn play_pairs(mut engine: Engine) -> Vec<TargetPose> {
    let (link, mut roll, mut poses) = (engine.add_link(Link::new()).unwrap(), dice(3), Vec::new());
    let pairs = ["none", "linear", "hermite", "mixed"].map(|other| [["mixed", other], [other, "mixed"]]);
    let targets = Vec::from_iter(pairs.as_flattened().iter().cycle().take(600).map(|&[position, rotation]| {
        let target = engine.add_target([0.0; 3]).unwrap();
        let replication = Replication::new().position_interpolation(position).rotation_interpolation(rotation);
        engine.replicate(target, link, &replication).map(|()| target).unwrap()
    }));
    let mut jumps = 0;
    for tick in 0..40 {
        for &target in &targets {
            let stamp = engine.time() + 0.05 * roll() + if tick < 10 { 0.0 } else { 50.0 };
            let packet = at(stamp, roll()).rotation(heading_rotation(360.0 * roll() as f32));
            engine.receive(target, packet.teleport(roll() < 0.1)).unwrap();
        }
        engine.warp_target(targets[tick], [1.0, 0.0, 0.0]).unwrap();
        engine.step(0.1).unwrap();
        jumps += engine.replication_events().len();
        poses.extend(targets.iter().map(|&target| engine.target(target).unwrap()));
    }
    assert!(jumps > 0);
    poses
}

#[test]
fn a_batch_gives_what_the_same_formula_gives_a_target_at_a_time() {
    let mut single = Engine::new();
    single.register_mode(Mode::new("mixed", "").position(Mixed::default()).rotation(Mixed::default())).unwrap();
    assert!(play_pairs(batch_engine().0) == play_pairs(single));
}

#[test]
fn it_is_called_once_on_the_stepping_thread_with_the_started_targets_by_slot() {
    let (mut engine, calls) = batch_engine();
    let link = engine.add_link(Link::new().delay(0.0)).unwrap();
    // Enough to go parallel, in several pages and tables.
    let targets = Vec::from_iter((0..8300).map(|_| engine.add_target([0.0; 3]).unwrap()));
    for (number, &target) in targets.iter().enumerate().rev() {
        let replication = Replication::new().position_interpolation("mixed").buffer(8 << (number % 2));
        engine.replicate(target, link, &replication).unwrap();
    }
    engine.step(0.1).unwrap();
    engine.receive_many(targets[1..].iter().map(|&target| (target, at(0.0, 1.0)))).unwrap();
    engine.step(0.1).unwrap();
    assert!(*calls.lock().unwrap() == [(thread::current().id(), targets[1..].to_vec())]);
}

#[test]
fn a_value_that_is_left_out_is_a_fault() {
    let mut rig = Rig::with(batch_engine().0, &Replication::new().position_interpolation("mixed"), 0.0);
    rig.send(0.0, 2.0);
    // A restarted read is the packet plus 1.
    assert_eq!(rig.step(0.0), 3.0);
    rig.send(0.5, 13.0);
    assert_eq!(rig.step(0.5), 3.0);
    assert!(matches!(rig.engine.replication_events(), [ReplicationEvent::Fault { .. }]));
    rig.send(1.0, 6.0);
    assert_eq!((rig.step(0.5), rig.engine.replication_events().len()), (7.0, 0));
}
