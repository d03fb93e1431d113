//! Four split screens in a Y-up game, with physics at 50 Hz, a display at 144 Hz, and the game's own collision.

use camswarm::{Camera, Collision, Convention, DynamicOrbit, Engine, Error, Link, Packet, Probe, Replication};
use glam::Vec3;

const GAME: Convention = Convention::Gltf;
const PHYSICS_STEP: f64 = 1.0 / 50.0;
const FRAME: f64 = 1.0 / 144.0;
const ARENA_RADIUS: f32 = 8.0;

/// The game's physics: four players walk out from the middle of a dome.
fn position(player: usize, time: f64) -> Vec3 {
    [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z][player] * 2.0 * time as f32
}

/// The game's sphere cast: how far a probe gets before it touches the dome.
fn cast(probe: &Probe) -> f32 {
    let [origin, direction] = [probe.origin, probe.direction].map(|it| Vec3::from(GAME.position_from_native(it)));
    let (along, room) = (origin.dot(direction), ARENA_RADIUS - probe.radius);
    (along * along + room * room - origin.length_squared()).sqrt() - along
}

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let head = GAME.position_to_native([0.0, 1.6, 0.0]);
    let camera = engine.add_camera(Camera::new(DynamicOrbit::new().offset(head)).collision(Collision::new()))?;

    // Poses stamped by the physics clock, and shown one step late, move evenly at any frame rate.
    let physics = engine.add_link(Link::new().delay(PHYSICS_STEP))?;
    let mut screens = Vec::new();
    for _ in 0..4 {
        let player = engine.add_target([0.0; 3])?;
        engine.replicate(player, physics, &Replication::new())?;
        let view = engine.add_view(player, &[camera])?;
        engine.set_aspect(view, 960.0 / 540.0)?;
        screens.push((player, view));
    }
    engine.set_orbit_rate(screens[0].1, 30.0, 0.0)?; // The first player holds the stick over.

    let mut physics_time = 0.0;
    while engine.time() < 3.0 {
        while physics_time <= engine.time() + FRAME {
            for (index, &(player, _)) in screens.iter().enumerate() {
                let position = GAME.position_to_native(position(index, physics_time));
                engine.receive(player, Packet::new(physics_time, position))?;
            }
            physics_time += PHYSICS_STEP;
        }
        engine.step_with_collision(FRAME, |_, probe| cast(probe))?;
    }

    for (index, &(player, view)) in screens.iter().enumerate() {
        // Draw a player where the engine has it, so that it holds still in its own picture.
        let player = Vec3::from(GAME.position_from_native(engine.target(player)?.position));
        let eye = Vec3::from(GAME.pose_from_native(engine.pose(view)?).position);
        let (arm, to_dome) = (eye.distance(player), ARENA_RADIUS - eye.length());
        println!("screen {index}: camera at {eye:.2}, {arm:.2} m from its player and {to_dome:.2} m from the dome");
        assert!(to_dome > 0.0);
    }
    Ok(())
}
