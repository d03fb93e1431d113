//! An interpolation mode of your own, which predicts a target's position in place of waiting for its packets.

use std::error::Error;

use camswarm::{Engine, Interpolator, Link, Mode, Modes, Packet, Reading, Replication};
use camswarm_scene::{Overrides, RunOptions, Runner, Scene};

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

fn main() -> Result<(), Box<dyn Error>> {
    let mut modes = Modes::new();
    modes.register(Mode::new("dead_reckoning", "Dead reckoning").position(DeadReckoning { horizon: 0.25 }))?;
    for mode in modes.iter() {
        println!("{:<16}{}", mode.name(), mode.label());
    }
    through_an_engine(modes.clone())?;
    through_a_scene(modes)
}

fn through_an_engine(modes: Modes) -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::with_modes(modes);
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
    println!(
        "\nengine: shown at {:.3} m, and truly at {:.3} m",
        engine.target(runner)?.position[0],
        5.0 * engine.time()
    );
    Ok(())
}

fn through_a_scene(modes: Modes) -> Result<(), Box<dyn Error>> {
    let text = r#"
        target = [{ name = "runner", velocity = [5, 0, 0] }]
        network = { latency = 0.1, loss = 0.05, position_interpolation = "dead_reckoning", delay = 0 }
        camera = [{ name = "eyes", body = { type = "follow", halflife = 0 } }]
    "#;
    let scene = Scene::parse("runner.toml", text, &Overrides::default().modes(modes))?;
    let mut runner = Runner::new(&scene, &RunOptions::default())?;
    while runner.step()? {}
    println!(
        "scene:  shown at {:.3} m, and truly at {:.3} m",
        runner.engine().poses()[0].position[0],
        5.0 * runner.time()
    );
    Ok(())
}
