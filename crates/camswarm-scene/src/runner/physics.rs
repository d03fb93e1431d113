//! The runner as a host: it answers the engine's probes from the scene's obstacles.
//!
//! A sphere against a solid is a ray against that solid grown by the sphere's radius. Those casts have closed forms
//! that need only arithmetic and square roots, so they give the same bits everywhere.

use camswarm::{Engine, Error, Probe, Step};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{Ball, Cuboid, HalfSpace};
use rayon::prelude::*;

use super::trace::{Cast, Trace};
use crate::scene::Obstacle;

/// Fewer probes than this are answered faster on one thread.
const PARALLEL_FROM: usize = 1024;
/// How far a grown solid stays from a probe's start, in metres.
const SKIN: f32 = 1e-3;

pub(super) struct Physics {
    obstacles: Vec<Obstacle>,
    /// The numbers of the boxes and spheres, in the tree's order.
    bounded: Vec<usize>,
    tree: Bvh,
    /// The number of the highest ground.
    ground: Option<usize>,
    hits: Vec<f32>,
}

impl Physics {
    pub fn new(obstacles: &[Obstacle]) -> Self {
        let numbered = || obstacles.iter().copied().enumerate();
        let (bounded, bounds): (Vec<_>, Vec<_>) =
            numbered().filter_map(|(number, obstacle)| Some((number, bounds(obstacle)?))).unzip();
        let heights = numbered().filter_map(|(number, obstacle)| match obstacle {
            Obstacle::Ground { height } => Some((number, height)),
            _ => None,
        });
        let ground = heights.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number);
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        Self { obstacles: obstacles.to_vec(), bounded, tree, ground, hits: Vec::new() }
    }

    pub fn step(&mut self, engine: &mut Engine, dt: f64, trace: &mut Trace) -> Result<(), Error> {
        if self.obstacles.is_empty() && trace.views.is_empty() {
            return engine.step(dt);
        }
        let (mut step, mut hits) = (engine.begin_step(dt)?, std::mem::take(&mut self.hits));
        while step.round().is_some() {
            let probes = step.probes();
            if probes.len() < 2 * PARALLEL_FROM {
                hits.clear();
                hits.extend(probes.iter().map(|probe| self.cast(probe)));
            } else {
                probes.par_iter().with_min_len(PARALLEL_FROM).map(|probe| self.cast(probe)).collect_into_vec(&mut hits);
            }
            if !trace.views.is_empty() {
                self.trace_round(&step, trace);
            }
            step.answer(&hits)?;
        }
        self.hits = hits;
        Ok(())
    }

    fn trace_round(&self, step: &Step<&mut Engine>, trace: &mut Trace) {
        let mut candidates = step.candidates();
        for &probe in step.probes() {
            let candidate = candidates.next();
            if trace.views.contains(&probe.view()) {
                let first = self.touches(&probe).min_by(|a, b| a.1.total_cmp(&b.1));
                let (obstacle, hit) = first.filter(|(_, metres)| *metres < probe.length).unzip();
                trace.casts.push(Cast { probe, free: hit.unwrap_or(probe.length), obstacle, candidate });
            }
        }
    }

    /// Whether an obstacle is between two points. As for a probe, one that `from` is inside does not count.
    pub fn is_blocked(&self, from: Vector, to: Vector) -> bool {
        let (mut ray, (direction, length)) =
            (<Probe as bytemuck::Zeroable>::zeroed(), (to - from).normalize_and_length());
        (ray.origin, ray.direction, ray.length) = (from.into(), direction.into(), length);
        self.cast(&ray) < length
    }

    pub fn is_inside(&self, point: Vector) -> bool {
        let place = Aabb::new(point, point);
        let near = self.tree.intersect_aabb(&place).map(|leaf| self.bounded[leaf as usize]);
        near.chain(self.ground).any(|number| match self.obstacles[number] {
            Obstacle::Box { centre, size, rotation } => {
                (unturned(point - Vector::from(centre), rotation).abs() - Vector::from(size) / 2.0).max_element()
                    < -SKIN
            }
            Obstacle::Sphere { centre, radius } => point.distance(centre.into()) < radius - SKIN,
            Obstacle::Ground { height } => point.z < height - SKIN,
        })
    }

    fn cast(&self, probe: &Probe) -> f32 {
        self.touches(probe).map(|(_, metres)| metres).fold(Probe::CLEAR, f32::min)
    }

    /// The number of each obstacle in a probe's way, and how far the probe goes until it touches that one.
    fn touches(&self, probe: &Probe) -> impl Iterator<Item = (usize, f32)> {
        let start = Vector::from(probe.origin);
        let end = start + Vector::from(probe.direction) * probe.length;
        // A grown box has sharp corners, which reach further than the radius.
        let reach = Vector::splat(probe.radius * 1.5 + SKIN);
        let swept = BvhNode::leaf(Aabb::new(start.min(end) - reach, start.max(end) + reach), 0);
        let near = self.tree.leaves(move |node| node.intersects(&swept)).map(|leaf| self.bounded[leaf as usize]);
        near.chain(self.ground).filter_map(|number| Some((number, cast(self.obstacles[number], probe)?)))
    }
}

fn bounds(obstacle: Obstacle) -> Option<Aabb> {
    let (centre, reach) = match obstacle {
        Obstacle::Box { centre, size: [x, y, z], rotation } => {
            let across = unturned(Vector::X * x, rotation).abs() + unturned(Vector::Y * y, rotation).abs();
            (centre, across.with_z(z) / 2.0)
        }
        Obstacle::Sphere { centre, radius } => (centre, Vector::splat(radius)),
        Obstacle::Ground { .. } => return None,
    };
    Some(Aabb::from_half_extents(centre.into(), reach))
}

/// A vector along the axes of something that is turned about +Z.
fn unturned(vector: Vector, [_, _, z, w]: [f32; 4]) -> Vector {
    let (sin, cos) = (2.0 * z * w, w * w - z * z);
    Vector::new(vector.x * cos + vector.y * sin, vector.y * cos - vector.x * sin, vector.z)
}

fn cast(obstacle: Obstacle, probe: &Probe) -> Option<f32> {
    let (start, direction) = (Vector::from(probe.origin), Vector::from(probe.direction));
    // A camera may come as close to a solid as its subject is. One that the subject is inside cannot be escaped.
    let growth = |room: f32| (room > -SKIN / 2.0).then(|| probe.radius.min(room - SKIN));
    let hit = match obstacle {
        Obstacle::Box { centre, size, rotation } => {
            let ray = Ray::new(unturned(start - Vector::from(centre), rotation), unturned(direction, rotation));
            let half = Vector::from(size) / 2.0;
            let grown = half + growth((ray.origin.abs() - half).max_element())?;
            Cuboid::new(grown.max(Vector::ZERO)).cast_local_ray(&ray, probe.length, true)
        }
        Obstacle::Sphere { centre, radius } => {
            let ray = Ray::new(start - Vector::from(centre), direction);
            Ball::new(radius + growth(ray.origin.length() - radius)?).cast_local_ray(&ray, probe.length, true)
        }
        Obstacle::Ground { height } => {
            let room = start.z - height;
            let ray = Ray::new(Vector::Z * (room - growth(room)?), direction);
            HalfSpace::new(Vector::Z).cast_local_ray(&ray, probe.length, true)
        }
    };
    hit.filter(|metres| *metres >= 0.0)
}
