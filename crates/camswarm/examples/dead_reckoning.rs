//! An interpolation mode of your own, which predicts a target's position in place of waiting for its packets.

use camswarm::{Engine, Error, Interpolator, Link, Mode, Packet, Reading, Replication};

/// Carries on at the velocity between the last two packets, for at most this many seconds.
struct DeadReckoning {
    horizon: f64,
}

impl Interpolator<[f32; 3]> for DeadReckoning {
    type State = ();

    fn read(&self, (): &mut (), reading: &Reading<'_, [f32; 3]>) -> [f32; 3] {
        let [.., before, last] = reading.samples else { return reading.samples[0].value };
        let ahead = (reading.now - last.stamp).min(self.horizon) / (last.stamp - before.stamp);
        [0, 1, 2].map(|axis| last.value[axis] + (last.value[axis] - before.value[axis]) * ahead as f32)
    }
}

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.register_mode(Mode::new("dead_reckoning", "Dead reckoning").position(DeadReckoning { horizon: 0.25 }))?;
    for mode in engine.modes().iter() {
        println!("{:<16}{}", mode.name(), mode.label());
    }

    let link = engine.add_link(Link::new().delay(0.0))?;
    let runner = engine.add_target([0.0; 3])?;
    engine.replicate(runner, link, &Replication::new().position_interpolation("dead_reckoning"))?;

    // A runner at 5 m/s, reported at every sixth tick by a packet that is 100 ms old.
    for tick in 0..30 {
        if tick % 6 == 0 {
            let stamp = engine.time() - 0.1;
            engine.receive(runner, Packet::new(stamp, [5.0 * stamp as f32, 0.0, 0.0]))?;
        }
        engine.step(1.0 / 60.0)?;
    }
    println!("\nshown at {:.3} m, and truly at {:.3} m", engine.target(runner)?.position[0], 5.0 * engine.time());
    Ok(())
}
