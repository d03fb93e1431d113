//! 24 simulated hours with views and targets coming and going. It fails if memory grows or motion gets rougher.
//!
//! `cargo run --release -p camswarm-benches --bin soak [HOURS]`

use std::alloc::System;
use std::collections::VecDeque;
use std::f64::consts::TAU;

use camswarm::{
    Blend, Camera, CameraId, Engine, Error, Impulse, Link, LinkId, Noise, Orbit, Packet, Replication, TargetId, ViewId,
};
use camswarm_workloads::{Fallible, five_bodies, rail};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const RATE: u64 = 60;
const MINUTE: u64 = 60 * RATE;
const VIEWS: u64 = 12;
const TARGETS: u64 = 6;
/// The last figure may be this many times the first.
const MOST_GROWTH: f64 = 1.1;

/// Every minute makes the same requests, so any difference between two comes from the engine's age.
struct Server {
    engine: Engine,
    link: LinkId,
    cameras: Vec<CameraId>,
    /// Each with its lane, the oldest first. Those in odd lanes are replicated.
    targets: VecDeque<(TargetId, u64)>,
    /// Each with its last two positions, once it has them.
    views: VecDeque<(ViewId, [Option<[f32; 3]>; 2])>,
}

fn position(lane: u64, tick: u64) -> [f32; 3] {
    let angle = TAU * ((tick % MINUTE) as f64 / (20 * RATE) as f64 + lane as f64 / TARGETS as f64);
    [8.0 * angle.cos() as f32, 8.0 * angle.sin() as f32, 0.0]
}

impl Server {
    fn new() -> Result<Self, Error> {
        let mut engine = Engine::new();
        let definitions =
            five_bodies(rail(0.0), 1.0).into_iter().chain([Camera::new(Orbit::new()).noise(Noise::new())]);
        let cameras = definitions.map(|camera| engine.add_camera(camera)).collect::<Result<_, _>>()?;
        engine.set_blend(None, None, Blend::new().inherit_state(true))?;
        let link = engine.add_link(Link::new())?;
        let mut server = Self { engine, link, cameras, targets: VecDeque::new(), views: VecDeque::new() };
        (0..TARGETS).try_for_each(|lane| server.add_target(lane, 0))?;
        (0..VIEWS).try_for_each(|key| server.add_view(key))?;
        Ok(server)
    }

    fn add_target(&mut self, lane: u64, tick: u64) -> Result<(), Error> {
        let target = self.engine.add_target(position(lane, tick))?;
        self.targets.push_back((target, lane));
        if lane % 2 == 1 { self.engine.replicate(target, self.link, &Replication::new()) } else { Ok(()) }
    }

    /// It watches one of the two newest targets that have settled, which outlast it.
    fn add_view(&mut self, key: u64) -> Result<(), Error> {
        let view = self.engine.add_view(self.targets[(TARGETS - 2 - key % 2) as usize].0, &self.cameras)?;
        self.views.push_back((view, [None; 2]));
        self.engine.set_view_key(view, key)
    }

    fn request(&mut self, tick: u64) -> Result<(), Error> {
        let beat = tick % MINUTE;
        if beat.is_multiple_of(5 * RATE)
            && let Some((gone, lane)) = self.targets.pop_front()
        {
            self.engine.remove_target(gone)?;
            self.add_target(lane, tick)?;
            self.engine.add_impulse(Impulse::new().kick([0.0, 0.0, 0.01]))?;
        }
        if beat.is_multiple_of(RATE)
            && let Some((gone, _)) = self.views.pop_front()
        {
            self.engine.remove_view(gone)?;
            self.add_view(beat / RATE)?;
        }
        if beat.is_multiple_of(20) {
            let turn = (beat / 20) as usize;
            self.engine.activate(self.views[turn * 5 % self.views.len()].0, self.cameras[turn % self.cameras.len()])?;
        }
        // The 32-bit stamps wrap after an hour.
        let millis = (tick * 1000 / RATE) as u32;
        for &(target, lane) in &self.targets {
            if lane % 2 == 0 {
                self.engine.set_target_position(target, position(lane, tick))?;
            } else if tick.is_multiple_of(3) {
                self.engine
                    .receive(target, Packet::from_millis(millis.wrapping_sub(3_600_000), position(lane, tick)))?;
            }
        }
        Ok(())
    }

    /// Runs a minute, and returns the root mean square of the views' acceleration, in metres a second squared.
    fn minute(&mut self, minute: u64) -> Result<f64, Error> {
        let (mut sum, mut count) = (0.0, 0.0);
        for tick in minute * MINUTE..(minute + 1) * MINUTE {
            self.request(tick)?;
            self.engine.step(1.0 / RATE as f64)?;
            for (view, last) in &mut self.views {
                let now = self.engine.poses()[view.slot()].position;
                if let [Some(before), Some(earlier)] = std::mem::replace(last, [Some(now), last[0]]) {
                    let bend = |axis: usize| f64::from(now[axis] - 2.0 * before[axis] + earlier[axis]).powi(2);
                    (sum, count) = (sum + bend(0) + bend(1) + bend(2), count + 1.0);
                }
            }
        }
        Ok((sum / count).sqrt() * (RATE * RATE) as f64)
    }
}

fn bytes_in_use() -> f64 {
    let stats = ALLOCATOR.stats();
    (stats.bytes_allocated - stats.bytes_deallocated) as f64
}

fn main() -> Fallible<()> {
    let hours: u64 = std::env::args().nth(1).map_or(Ok(24), |hours| hours.parse())?;
    let mut server = Server::new()?;
    // The first minute that counts is the first with a history like every other's.
    server.minute(0)?;
    let first = server.minute(1)?;
    let (mut last, mut early_bytes) = (first, 0.0);
    for minute in 2..hours.max(1) * 60 {
        last = server.minute(minute)?;
        if minute == 30 {
            early_bytes = bytes_in_use();
        }
    }
    let late_bytes = bytes_in_use();
    server.engine.validate()?;
    println!("after {:.0} hours", server.engine.time() / 3600.0);
    println!("bytes in use: {early_bytes} after half an hour, {late_bytes} at the end");
    println!("acceleration, rms: {first:.4} m/s² in the first minute, {last:.4} in the last");
    let is_flat = late_bytes <= MOST_GROWTH * early_bytes && last <= MOST_GROWTH * first;
    if is_flat { Ok(()) } else { Err("the engine has aged".into()) }
}
