//! The motion of a `[[target]]`: a steady velocity, or straight lines between keys.

use camswarm::heading_rotation;
use glam::DVec3;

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
    heading_deg: f64,
}

impl Script {
    pub fn new(table: &TargetTable) -> Self {
        let start = Key { at: 0.0, position: table.position.into(), heading_deg: table.heading_deg };
        let keys = table.keys.iter().scan(start, |last, key| {
            let position = key.position.map_or(last.position, DVec3::from);
            *last = Key { at: key.at, position, heading_deg: key.heading_deg.unwrap_or(last.heading_deg) };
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
        let heading_deg = short_way(from.heading_deg + share * short_way(to.heading_deg - from.heading_deg));
        Placement {
            position: from.position + share * (to.position - from.position) + time * self.velocity,
            rotation: heading_rotation(heading_deg as f32),
        }
    }
}

fn short_way(turn_deg: f64) -> f64 {
    libm::remainder(turn_deg, 360.0)
}
