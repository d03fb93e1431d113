//! A body, an aim and a stage of your own. The view goes from an orbit to a crane and back, and inherits both ways.

mod aim;
mod body;
mod stage;

use aim::LeadRoom;
use body::Crane;
use camswarm::plugin::{Plugin, Point};
use camswarm::{Blend, Camera, DynamicOrbit, Engine, Error, Event, heading_rotation};
use stage::SteadySize;

const RATE: u16 = 60;
const EYES: [f32; 3] = [0.0, 0.0, 1.6];

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.register_plugin(Plugin::body::<Crane>())?;
    engine.register_plugin(Plugin::aim::<LeadRoom>())?;
    engine.register_plugin(Plugin::stage::<SteadySize>())?;

    let orbit = engine.add_camera(Camera::new(DynamicOrbit::new().offset(EYES)).name("orbit"))?;
    let crane = Camera::new(Crane::new().base(Point([6.0, -14.0, 0.0])).reach(10.0).offset(EYES).halflife(0.6))
        .aim(LeadRoom::new().offset(EYES).halflife(0.4))
        .stage(SteadySize::new().height(5.0));
    let crane = engine.add_camera(crane.name("crane"))?;
    engine.set_blend(None, None, Blend::new().duration(1.0).inherit_state(true))?;

    let runner = engine.add_target([0.0; 3])?;
    let view = engine.add_view(runner, &[orbit, crane])?;
    for tick in 0..=7 * RATE {
        let time = f32::from(tick) / f32::from(RATE);
        engine.set_target(runner, [2.0 * time, 0.0, 0.0], heading_rotation(-90.0))?;
        if tick == RATE || tick == 5 * RATE {
            engine.activate(view, if tick == RATE { crane } else { orbit })?;
        }
        engine.step(1.0 / f64::from(RATE))?;

        for event in engine.events() {
            if let Event::Handoff(handoff) = event {
                println!("{time:4.1} s  to the {}: {}", engine.camera(handoff.to)?.name, handoff.outcome);
            }
        }
        if tick % (RATE / 2) == 0 {
            let pose = engine.pose(view)?;
            println!("{time:4.1} s  at {:6.2?}, through {:4.1}°", pose.position, pose.fov_deg);
        }
    }
    Ok(())
}
