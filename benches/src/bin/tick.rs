//! The Rust side of `crates/camswarm-py/benches/tick.py`, which has the same world and makes the same calls.
//!
//! For each line of standard input it runs that many ticks, and prints their times and a sum of the positions' bits.

use std::io::stdin;
use std::time::Instant;

use camswarm::{Blend, Camera, DynamicOrbit, Engine, Follow, heading_rotation};
use camswarm_workloads::Fallible;

const TARGETS: usize = 4096;

fn main() -> Fallible<()> {
    let count: usize = std::env::args().nth(1).ok_or("usage: tick VIEWS")?.parse()?;
    let mut engine = Engine::new();
    let targets = (0..TARGETS).map(|_| engine.add_target([0.0; 3])).collect::<Result<Vec<_>, _>>()?;
    let chase = engine.add_camera(Camera::new(Follow::new().offset([0.0, -5.0, 2.0]).halflife(0.2)))?;
    let cameras = [chase, engine.add_camera(Camera::new(DynamicOrbit::new()))?];
    engine.set_blend(None, None, Blend::new().duration(0.1).inherit_state(true))?;
    let views = (0..count).map(|row| engine.add_view(targets[row * 7919 % TARGETS], &cameras));
    let views = views.collect::<Result<Vec<_>, _>>()?;

    let (mut positions, mut ticks) = (vec![[0.0_f32; 3]; count], 0_usize..);
    for line in stdin().lines() {
        for tick in ticks.by_ref().take(line?.trim().parse()?) {
            let place = |row: usize| [(row % 64) as f32 + tick as f32 / 64.0, (row / 64) as f32, 0.0];
            let walkers: Vec<_> = (0..TARGETS).map(|row| (place(row), (row + tick) as f32)).collect();
            let switching: Vec<_> =
                (0..count / 100).map(|row| views[100 * row + (37 * tick + row * row) % 100]).collect();

            let start = Instant::now();
            engine.set_targets(
                targets.iter().zip(&walkers).map(|(&id, &(at, heading))| (id, at, heading_rotation(heading))),
            )?;
            engine.activate_many(switching.iter().map(|&view| (view, cameras[(tick / 100 + 1) % 2])))?;
            engine.step(1.0 / 60.0)?;
            positions.iter_mut().zip(engine.poses()).for_each(|(position, pose)| *position = pose.position);
            print!("{} ", start.elapsed().as_secs_f64());
        }
        println!("{}", positions.as_flattened().iter().map(|part| u64::from(part.to_bits())).sum::<u64>());
    }
    Ok(())
}
