//! A tree of the zones' bounding boxes, so that a target is tested only against those around it.

use super::settings::Volume;
use crate::base::reuse::reusing_clone;
use crate::simd::math::Vec3;

/// A box along the world's axes. Its 64 bits make its own rounding nothing beside the room that a zone is given.
#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    min: [f64; 3],
    max: [f64; 3],
}

impl Extent {
    fn around(volume: &Volume) -> Self {
        let (centre, reach) = volume.bounds();
        let [centre, reach] = [centre, reach].map(wide);
        let side = |sign: f64| std::array::from_fn(|axis| centre[axis] + sign * reach[axis]);
        Self { min: side(-1.0), max: side(1.0) }
    }

    fn joined(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: std::array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// 0 inside.
    fn distance_squared(&self, point: [f64; 3]) -> f64 {
        let beyond = |axis: usize| (self.min[axis] - point[axis]).max(point[axis] - self.max[axis]).max(0.0);
        (0..3).map(beyond).map(|metres| metres * metres).sum()
    }
}

fn wide(Vec3 { x, y, z }: Vec3<f32>) -> [f64; 3] {
    [x, y, z].map(f64::from)
}

#[derive(Clone, Copy, Debug)]
struct Node {
    zone: u32,
    own: Extent,
    /// Of its zone and all below it.
    whole: Extent,
}

reusing_clone! {
    /// The middle node of each stretch is the root of that stretch, and its halves are its branches.
    #[derive(Debug, Default)]
    pub struct ZoneTree {
        nodes: Vec<Node>,
    }
}

impl ZoneTree {
    pub fn rebuild<'a>(&mut self, zones: impl Iterator<Item = (u32, &'a Volume)>) {
        self.nodes.clear();
        self.nodes.extend(zones.map(|(zone, volume)| Node {
            zone,
            own: Extent::around(volume),
            whole: Extent::default(),
        }));
        arrange(&mut self.nodes);
    }

    /// Lists the zones that a point may be in, and returns metres that it can move without entering any other.
    pub fn around(&self, point: Vec3<f32>, zones: &mut Vec<u32>) -> f32 {
        let mut clear_squared = f64::INFINITY;
        search(&self.nodes, wide(point), zones, &mut clear_squared);
        0.99 * clear_squared.sqrt() as f32
    }
}

fn arrange(nodes: &mut [Node]) {
    let Some(whole) = nodes.iter().map(|node| node.own).reduce(Extent::joined) else { return };
    let middle_of = |node: &Node| -> [f64; 3] { std::array::from_fn(|axis| node.own.min[axis] + node.own.max[axis]) };
    // By the spread of their middles, since zones that are all endlessly tall are told apart only sideways.
    let middles = nodes.iter().map(middle_of).map(|middle| Extent { min: middle, max: middle });
    let Extent { min, max } = middles.reduce(Extent::joined).unwrap_or_default();
    let axis = (0..3).max_by(|&a, &b| (max[a] - min[a]).total_cmp(&(max[b] - min[b]))).unwrap_or_default();
    let (lower, root, upper) =
        nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| middle_of(a)[axis].total_cmp(&middle_of(b)[axis]));
    root.whole = whole;
    arrange(lower);
    arrange(upper);
}

fn search(nodes: &[Node], point: [f64; 3], zones: &mut Vec<u32>, clear_squared: &mut f64) {
    let (lower, [root, upper @ ..]) = nodes.split_at(nodes.len() / 2) else { return };
    match root.own.distance_squared(point) {
        0.0 => zones.push(root.zone),
        apart => *clear_squared = clear_squared.min(apart),
    }
    let distance =
        |half: &[Node]| half.get(half.len() / 2).map_or(f64::INFINITY, |it| it.whole.distance_squared(point));
    let mut halves = [lower, upper].map(|half| (distance(half), half));
    if halves[1].0 < halves[0].0 {
        halves.reverse();
    }
    for (distance, half) in halves {
        if distance < *clear_squared {
            search(half, point, zones, clear_squared);
        }
    }
}
