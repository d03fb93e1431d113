//! Replicated targets and delayed copies, through the public interface.

mod batch_modes;
mod copies;
mod crowds;
mod hostile;
mod links;
mod modes;
mod own_modes;
mod world;

use camswarm::{Camera, Engine, Event, Follow, Link, LinkId, LinkStatus, Packet, Replication, TargetId, ViewId};

const MODES: [&str; 3] = ["none", "linear", "hermite"];
const TICK: f64 = 1.0 / 60.0;

/// One replicated target, and a damped camera on it.
struct Rig {
    engine: Engine,
    link: LinkId,
    target: TargetId,
    view: ViewId,
}

impl Rig {
    fn new(mode: &str, delay: impl Into<Option<f64>>) -> Self {
        Self::with(Engine::new(), &Replication::new().interpolation(mode), delay)
    }

    fn with(mut engine: Engine, replication: &Replication, delay: impl Into<Option<f64>>) -> Self {
        let link = engine.add_link(Link::new().delay(delay)).unwrap();
        let target = engine.add_target([0.0; 3]).unwrap();
        engine.replicate(target, link, replication).unwrap();
        let camera = engine.add_camera(Camera::new(Follow::new().halflife(0.2))).unwrap();
        let view = engine.add_view(target, &[camera]).unwrap();
        Self { engine, link, target, view }
    }

    fn receive(&mut self, packet: Packet) {
        self.engine.receive(self.target, packet).unwrap();
    }

    fn send(&mut self, stamp: f64, x: f64) {
        self.receive(at(stamp, x));
    }

    /// Steps, and returns the target's x.
    fn step(&mut self, dt: f64) -> f64 {
        self.engine.step(dt).unwrap();
        self.engine.validate().unwrap();
        self.x()
    }

    /// Delivers each packet before the first step that ends at or after its time, and returns each step's time and x.
    fn play(&mut self, mut packets: Vec<(f64, Packet)>, steps: impl IntoIterator<Item = f64>) -> Vec<(f64, f64)> {
        packets.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut packets = packets.into_iter().peekable();
        let mut shown = Vec::new();
        for dt in steps {
            let time = self.engine.time() + dt;
            while let Some((_, packet)) = packets.next_if(|(arrival, _)| *arrival <= time + 1e-9) {
                self.receive(packet);
            }
            shown.push((time, self.step(dt)));
        }
        shown
    }

    fn x(&self) -> f64 {
        self.engine.target(self.target).unwrap().position[0].into()
    }

    fn heading_deg(&self) -> f64 {
        let [_, _, z, w] = self.engine.target(self.target).unwrap().rotation;
        (2.0 * f64::from(z).atan2(w.into()).to_degrees()).rem_euclid(360.0)
    }

    fn camera_x(&self) -> f64 {
        self.engine.pose(self.view).unwrap().position[0].into()
    }

    fn status(&self) -> LinkStatus {
        self.engine.link_status(self.link).unwrap()
    }

    fn has_cut(&self) -> bool {
        self.engine.events().iter().any(|event| matches!(event, Event::Cut { .. }))
    }
}

fn at(stamp: f64, x: f64) -> Packet {
    Packet::new(stamp, [x as f32, 0.0, 0.0])
}

/// A step of 0, then `seconds` of steps of `dt`.
fn ticks(dt: f64, seconds: f64) -> impl Iterator<Item = f64> {
    std::iter::once(0.0).chain(std::iter::repeat_n(dt, (seconds / dt).round() as usize))
}

/// Packets of a target at 5 m/s, each with its time of arrival.
fn steady(rate: f64, seconds: f64, mut latency: impl FnMut() -> Option<f64>) -> Vec<(f64, Packet)> {
    let stamps = (0..=(seconds * rate) as u32).map(|number| f64::from(number) / rate);
    stamps.filter_map(|stamp| Some((stamp + latency()?, at(stamp, 5.0 * stamp)))).collect()
}

fn speeds(shown: &[(f64, f64)]) -> Vec<f64> {
    shown.windows(2).map(|pair| (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0)).collect()
}

/// Numbers from 0 to 1, by Knuth's linear congruential generator.
fn dice(mut state: u64) -> impl FnMut() -> f64 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1u64 << 53) as f64
    }
}

#[track_caller]
fn near(got: f64, want: f64, within: f64) {
    assert!((got - want).abs() <= within, "{got} is not {want} within {within}");
}
