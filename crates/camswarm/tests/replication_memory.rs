//! No stream of packets makes a warmed-up engine allocate.
//!
//! The count is of the whole process, so this binary holds a single test.

use std::alloc::System;

use camswarm::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

struct Oldest;

impl Interpolator<[f32; 3]> for Oldest {
    type State = u64;

    fn read(&self, _: &mut u64, reading: &Reading<'_, [f32; 3]>) -> [f32; 3] {
        reading.samples[0].value
    }
}

impl BatchInterpolator<[f32; 3]> for Oldest {
    fn read(
        &self,
        readings: &mut dyn ExactSizeIterator<Item = (TargetId, Reading<'_, [f32; 3]>)>,
        values: &mut [[f32; 3]],
    ) {
        readings.zip(values).for_each(|((_, reading), value)| *value = reading.samples[0].value);
    }
}

/// Sends each target `floods` times a good, a duplicated, an overtaken, an early and a far-future packet at each tick.
fn play(engine: &mut Engine, targets: &[TargetId], ticks: u32, floods: u32) {
    for _ in 0..ticks {
        for flood in 0..floods {
            let stamp = engine.time() + 1e-4 * f64::from(flood);
            let packets = [0.0, 0.0, -0.005, 0.5, 1e6].map(|lead| Packet::new(stamp + lead, [stamp as f32; 3]));
            engine.receive_many(targets.iter().flat_map(|&target| packets.map(|packet| (target, packet)))).unwrap();
        }
        engine.step(1.0 / 60.0).unwrap();
    }
}

/// A sixth of a crowd is due at each tick, until one long step makes them all so.
fn allocations_in_a_hitch() -> Result<usize, Error> {
    let mut engine = Engine::new();
    let link = engine.add_link(Link::new().delay(0.2))?;
    let targets: Vec<_> = (0..600).map(|_| engine.add_target([0.0; 3])).collect::<Result<_, _>>()?;
    targets.iter().try_for_each(|&target| engine.replicate(target, link, &Replication::new()))?;
    for tick in 0..60 {
        let packet = Packet::new(engine.time(), [tick as f32; 3]);
        targets.iter().skip(tick % 6).step_by(6).try_for_each(|&target| engine.receive(target, packet))?;
        engine.step(1.0 / 60.0)?;
    }
    let region = Region::new(ALLOCATOR);
    engine.step(0.1)?;
    Ok(region.change().allocations + region.change().reallocations)
}

#[test]
fn neither_a_hitch_nor_a_flood_of_packets_allocates() -> Result<(), Error> {
    assert_eq!(allocations_in_a_hitch()?, 0);

    let (region, mut engine) = (Region::new(ALLOCATOR), Engine::new());
    engine.register_mode(Mode::new("oldest", "Oldest").position(Oldest))?;
    engine.register_mode(Mode::new("batch", "Batch").batch_position(Oldest))?;
    let (link, mut targets) = (engine.add_link(Link::new())?, Vec::new());
    for mode in ["none", "linear", "hermite", "oldest", "batch"] {
        let target = engine.add_target([0.0; 3])?;
        engine.replicate(target, link, &Replication::new().position_interpolation(mode))?;
        engine.add_delayed_copy(target, DelayedCopy::new().delay(0.5).max_delay(1.0))?;
        targets.push(target);
    }
    play(&mut engine, &targets, 30, 1);
    assert!(region.change().allocations > 0, "the allocator does not count");

    let region = Region::new(ALLOCATOR);
    play(&mut engine, &targets, 200, 20);
    assert_eq!(region.change().allocations + region.change().reallocations, 0);
    Ok(())
}
