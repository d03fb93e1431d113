//! Targets that keep moving.

use camswarm::heading_rotation;
use fastrand::Rng;

/// They stay within this many metres of the origin on each axis.
const HALF_SIZE: f32 = 30.0;

struct Walker {
    heading_deg: f32,
    turn_deg: f32,
    speed: f32,
}

/// People who walk in arcs and turn round at the edge of a square.
pub struct Walkers {
    walkers: Vec<Walker>,
    /// Each one's position and rotation.
    pub poses: Vec<([f32; 3], [f32; 4])>,
}

impl Walkers {
    /// The same people for the same count.
    pub fn new(count: usize) -> Self {
        let mut random = Rng::with_seed(1);
        let mut spread = |half: f32| (random.f32() * 2.0 - 1.0) * half;
        let walkers =
            (0..count).map(|_| Walker { heading_deg: spread(180.0), turn_deg: spread(20.0), speed: 1.4 + spread(0.4) });
        let walkers = walkers.collect();
        let poses = (0..count).map(|_| ([spread(HALF_SIZE), spread(HALF_SIZE), 0.0], heading_rotation(0.0))).collect();
        Self { walkers, poses }
    }

    /// Moves them on by `dt` seconds.
    pub fn walk(&mut self, dt: f32) {
        for (walker, (position, rotation)) in self.walkers.iter_mut().zip(&mut self.poses) {
            *rotation = heading_rotation(walker.heading_deg);
            let [.., sin, cos] = *rotation;
            let forward = [-2.0 * sin * cos, cos * cos - sin * sin];
            let leaving = (0..2).any(|axis| position[axis].abs() > HALF_SIZE && position[axis] * forward[axis] > 0.0);
            walker.heading_deg = (walker.heading_deg + if leaving { 180.0 } else { walker.turn_deg } * dt) % 360.0;
            position[0] += forward[0] * walker.speed * dt;
            position[1] += forward[1] * walker.speed * dt;
        }
    }
}
