//! The motion of a `[[target]]`: a steady velocity, or straight lines between keys.

use camswarm::heading_rotation;
use glam::{DQuat, DVec3};

use super::Placement;
use crate::format::TargetTable;

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub name: String,
    /// At least one, in order of time.
    keys: Vec<Key>,
    velocity: DVec3,
}

#[derive(Clone, Copy, Debug)]
struct Key {
    at: f64,
    position: DVec3,
    /// Heading, pitch and roll.
    angles_deg: [f64; 3],
}

impl Script {
    pub fn new(table: &TargetTable) -> Self {
        let angles_deg = [table.heading_deg, table.pitch_deg, table.roll_deg];
        let start = Key { at: 0.0, position: table.position.into(), angles_deg };
        let keys = table.keys.iter().scan(start, |last, key| {
            let position = key.position.map_or(last.position, DVec3::from);
            let given = [key.heading_deg, key.pitch_deg, key.roll_deg];
            let angles_deg = std::array::from_fn(|angle| given[angle].unwrap_or(last.angles_deg[angle]));
            *last = Key { at: key.at, position, angles_deg };
            Some(*last)
        });
        let keys = if table.keys.is_empty() { vec![start] } else { keys.collect() };
        Self { name: table.name.clone(), keys, velocity: table.velocity.into() }
    }

    pub fn key_positions(&self) -> impl Iterator<Item = DVec3> {
        self.keys.iter().map(|key| key.position)
    }

    pub fn placement(&self, time: f64) -> Placement {
        let next = self.keys.partition_point(|key| key.at <= time);
        let (from, to) = (self.keys[next.saturating_sub(1)], self.keys[next.min(self.keys.len() - 1)]);
        let share = if to.at > from.at { (time - from.at) / (to.at - from.at) } else { 0.0 };
        let between =
            |angle: usize| from.angles_deg[angle] + share * short_way(to.angles_deg[angle] - from.angles_deg[angle]);
        Placement {
            position: from.position + share * (to.position - from.position) + time * self.velocity,
            rotation: rotation_of(std::array::from_fn(between)),
        }
    }
}

/// The quaternion of a heading, then a pitch and then a roll, in degrees.
pub(crate) fn rotation_of(angles_deg: [f64; 3]) -> [f32; 4] {
    let [heading, pitch, roll] = angles_deg.map(short_way);
    let level = heading_rotation(heading as f32);
    if pitch == 0.0 && roll == 0.0 {
        return level;
    }
    // The platform's sine would not give the same bits everywhere.
    let about = |axis: DVec3, degrees: f64| {
        let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
        DQuat::from_vec4((axis * sin).extend(cos))
    };
    let turned = DQuat::from_array(level.map(f64::from)) * about(DVec3::X, pitch) * about(DVec3::Y, roll);
    turned.to_array().map(|part| part as f32)
}

fn short_way(turn_deg: f64) -> f64 {
    libm::remainder(turn_deg, 360.0)
}
