//! Resolves `[[obstacle]]`.

use camswarm::limits::MAX_METRES;
use camswarm::{Occluder, heading_rotation};
use glam::DVec3;

use crate::format::ObstacleTable;

/// Something solid, in metres, with [`Scene::origin`](crate::Scene::origin) taken off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// An upright box.
    #[non_exhaustive]
    Box {
        /// Its middle.
        centre: [f32; 3],
        /// The whole length of each side.
        size: [f32; 3],
        /// A unit quaternion, `[x, y, z, w]`, that turns about +Z.
        rotation: [f32; 4],
    },
    /// A ball.
    #[non_exhaustive]
    Sphere {
        /// Its middle.
        centre: [f32; 3],
        /// 0 or more.
        radius: f32,
    },
    /// Everything below a level plane.
    #[non_exhaustive]
    Ground {
        /// The plane's z.
        height: f32,
    },
}

impl From<Obstacle> for Occluder {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Box { centre, size, rotation } => Self::Box { centre, size, rotation },
            Obstacle::Sphere { centre, radius } => Self::Sphere { centre, radius },
            Obstacle::Ground { height } => Self::Ground { height },
        }
    }
}

pub(super) fn resolve(tables: &[ObstacleTable], origin: DVec3) -> Vec<Obstacle> {
    let metres = |length: f64| (length as f32).clamp(-MAX_METRES, MAX_METRES);
    let local = |point: [f64; 3]| (DVec3::from(point) - origin).to_array().map(metres);
    let resolve_one = |table: &ObstacleTable| match *table {
        ObstacleTable::Box { centre, size, heading_deg } => {
            Obstacle::Box { centre: local(centre), size: size.map(metres), rotation: heading_rotation(heading_deg) }
        }
        ObstacleTable::Sphere { centre, radius } => Obstacle::Sphere { centre: local(centre), radius: metres(radius) },
        ObstacleTable::Ground { height } => Obstacle::Ground { height: metres(height - origin.z) },
    };
    tables.iter().map(resolve_one).collect()
}
