//! The run of `host.c` through the Rust API, without its rollback and its save. Both print the same line.

use camswarm::{
    Blend, Camera, Collision, DynamicOrbit, Engine, Event, Interpolator, Link, Mode, Orbit, Outcome, Packet, Probe,
    Reading, Replication, heading_rotation,
};

const VIEWS: usize = 12;

struct Settle;

impl Interpolator<[f32; 3]> for Settle {
    type State = f32;

    fn read(&self, reads: &mut f32, reading: &Reading<'_, [f32; 3]>) -> [f32; 3] {
        *reads += 1.0;
        let (from, to) = (reading.previous.value, reading.samples[reading.samples.len() - 1].value);
        let share = 0.25 + 0.75 / *reads;
        [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share, to[2]]
    }
}

fn to_the_wall(probe: &Probe) -> f32 {
    if probe.direction[1] < 0.0 { (probe.origin[1] + 3.0 - probe.radius) / -probe.direction[1] } else { Probe::CLEAR }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::new();
    engine.register_mode(Mode::new("settle", "Settle").position(Settle))?;
    let (link, runner) = (engine.add_link(Link::new().delay(0.1))?, engine.add_target([0.0; 3])?);
    engine.replicate(runner, link, &Replication::new().position_interpolation("settle"))?;
    let wide = engine.add_camera(Camera::new(Orbit::new().radius(8.0)).collision(Collision::new()))?;
    let cameras = [wide, engine.add_camera(Camera::new(DynamicOrbit::new()))?];
    engine.set_blend(None, None, Blend::new().duration(0.25).inherit_state(true))?;
    let views = (0..VIEWS).map(|_| engine.add_view(runner, &cameras)).collect::<Result<Vec<_>, _>>()?;

    let (mut hash, mut inherited) = (0xcbf2_9ce4_8422_2325_u64, 0);
    for tick in 0..60 {
        if tick % 3 == 0 {
            let packet = Packet::new(tick as f64 / 60.0, [tick as f32 / 8.0, 0.0, 0.0]);
            engine.receive(runner, packet.rotation(heading_rotation(tick as f32)))?;
        }
        engine.orbit_many(views.iter().map(|&view| (view, view.slot() as f32, 0.5)))?;
        engine.activate(views[tick % VIEWS], cameras[tick / VIEWS % 2])?;
        engine.step_with_collision(1.0 / 60.0, |_, probe| to_the_wall(probe))?;

        let numbers =
            engine.poses().iter().flat_map(|pose| [&pose.position[..], &[pose.fov_deg], &pose.rotation].concat());
        for byte in numbers.flat_map(f32::to_ne_bytes) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        let is_angular = |event: &&Event| matches!(event, Event::Handoff(it) if it.outcome == Outcome::Angular);
        inherited += engine.events().iter().filter(is_angular).count();
    }
    println!("{inherited} handoffs inherited, poses {hash:016x}");
    Ok(())
}
