//! The place on a path that is nearest to a point.

use super::{Path, Piece, Spot};
use crate::lanes::{Lanes, set_bits};
use crate::math::{TINY, Vec3};

/// A place elsewhere must be nearer by this factor to win, so that rounding never flips between equals.
const CLEARLY_NEARER: f32 = 1.0 - 1e-4;

/// Branches of a node of the search tree. They are all tested in one loop, which compiles to vector code.
const FAN: usize = 8;

/// A line segment with a radius, around a run of pieces.
#[derive(Clone, Copy, Debug, Default)]
struct Capsule {
    from: Vec3<f32>,
    axis: Vec3<f32>,
    inverse_square: f32,
    radius: f32,
}

#[derive(Clone, Copy, Debug)]
enum Branch {
    Node(u32),
    Piece(u32),
}

/// A capsule for each branch, field by field. The root is stored last.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    capsules: [[f32; FAN]; 8],
    branches: [Branch; FAN],
}

impl Node {
    #[inline]
    fn distances(&self, point: Vec3<f32>) -> [f32; FAN] {
        let [x, y, z, dx, dy, dz, inverse_square, radius] = &self.capsules;
        std::array::from_fn(|at| {
            let (from, axis) = (Vec3::new(x[at], y[at], z[at]), Vec3::new(dx[at], dy[at], dz[at]));
            Capsule { from, axis, inverse_square: inverse_square[at], radius: radius[at] }.distance(point)
        })
    }
}

impl Capsule {
    fn around(pieces: &[Piece<f32>]) -> Self {
        let (from, last) = (pieces[0].from, pieces[pieces.len() - 1]);
        let axis = last.point(last.length) - from;
        let line = Self { from, axis, inverse_square: 1.0 / axis.dot(axis).at_least(TINY), radius: 0.0 };
        // A cubic lies within the hull of its Bézier points.
        let hull = pieces.iter().flat_map(|piece| {
            let (third, length) = (piece.linear * (piece.length / 3.0), piece.length);
            let second = piece.from + third;
            [piece.from, second, second + third + piece.quadratic * (length * length / 3.0), piece.point(length)]
        });
        Self { radius: hull.map(|point| line.distance(point)).fold(0.0, Lanes::greater), ..line }
    }

    /// No point inside is nearer than this.
    #[inline]
    fn distance(&self, point: Vec3<f32>) -> f32 {
        let away = point - self.from;
        (away - self.axis * (away.dot(self.axis) * self.inverse_square).between(0.0, 1.0)).length() - self.radius
    }
}

pub fn tree(pieces: &[Piece<f32>]) -> Vec<Node> {
    fn add(tree: &mut Vec<Node>, pieces: &[Piece<f32>], first: usize) -> Branch {
        // An unused branch is infinitely far away.
        let mut node = Node { capsules: [[0.0; FAN]; 8], branches: [Branch::Piece(0); FAN] };
        node.capsules[7] = [f32::NEG_INFINITY; FAN];
        let size = pieces.len().div_ceil(FAN).max(if pieces.len() > FAN { FAN } else { 1 });
        for (at, run) in pieces.chunks(size).enumerate() {
            let (Capsule { from, axis, inverse_square, radius }, first) = (Capsule::around(run), first + at * size);
            let fields = [from.x, from.y, from.z, axis.x, axis.y, axis.z, inverse_square, radius];
            node.capsules.iter_mut().zip(fields).for_each(|(field, value)| field[at] = value);
            node.branches[at] = if run.len() == 1 { Branch::Piece(first as u32) } else { add(tree, run, first) };
        }
        tree.push(node);
        Branch::Node(tree.len() as u32 - 1)
    }
    let mut tree = Vec::new();
    add(&mut tree, pieces, 0);
    tree
}

impl Piece<f32> {
    /// The nearest place on this piece, by Newton steps from `within`.
    #[inline]
    fn settle(self, mut within: f32, point: Vec3<f32>) -> f32 {
        let (mut low, mut high) = (f32::MIN, f32::MAX);
        for _ in 0..12 {
            let step = self.step_towards(within, point);
            (low, high) = if step > 0.0 { (within, high) } else { (low, within) };
            let next = (within + step).between(0.0, self.length);
            if (next - within).abs() <= 1e-3 * self.length {
                return next;
            }
            // A step past a place that was already tried is an oscillation.
            within = if low < next && next < high { next } else { (low + high) / 2.0 };
        }
        within
    }
}

struct Search {
    point: Vec3<f32>,
    /// A piece that has been searched already.
    settled: Option<u32>,
    best: Spot<f32>,
    least: f32,
}

impl Path {
    /// Slides from `from` to the nearest place that can be reached without ever getting further away.
    pub fn descend(&self, point: Vec3<f32>, from: Spot<f32>) -> Spot<f32> {
        let (last, mut index) = (self.pieces.len() - 1, (from.piece as usize).min(self.pieces.len() - 1));
        let mut piece = self.unpacked(index);
        let mut within = piece.settle((from.along - piece.start).between(0.0, piece.length), point);
        let forwards = within > 0.0;
        for _ in 0..last {
            if forwards && within >= piece.length && (index < last || self.shape.closed) {
                index = if index == last { 0 } else { index + 1 };
            } else if !forwards && within <= 0.0 && (index > 0 || self.shape.closed) {
                index = if index == 0 { last } else { index - 1 };
            } else {
                break;
            }
            piece = self.unpacked(index);
            within = piece.settle(if forwards { 0.0 } else { piece.length }, point);
        }
        Spot { along: piece.start + within, piece: index as f32 }
    }

    /// Searches the whole path. A `known` place stands unless another is clearly nearer.
    pub fn nearest(&self, point: Vec3<f32>, known: Option<Spot<f32>>) -> Spot<f32> {
        let least = known.map_or(f32::MAX, |spot| {
            let piece = self.unpacked(spot.piece as usize);
            (point - piece.point(spot.along - piece.start)).length() * CLEARLY_NEARER
        });
        let mut search =
            Search { point, settled: known.map(|spot| spot.piece as u32), best: known.unwrap_or_default(), least };
        self.search(&self.tree[self.tree.len() - 1], &mut search);
        search.best
    }

    /// Visits the branches that could hold something nearer, the most promising first.
    fn search(&self, node: &Node, search: &mut Search) {
        let (point, distances) = (search.point, node.distances(search.point));
        let mut open = (0..FAN).fold(0, |open, at| open | u64::from(distances[at] < search.least) << at);
        while let Some(at) = set_bits(open).reduce(|a, b| if distances[b] < distances[a] { b } else { a }) {
            if distances[at] >= search.least {
                return;
            }
            open &= !(1 << at);
            match node.branches[at] {
                Branch::Node(below) => self.search(&self.tree[below as usize], search),
                Branch::Piece(index) if Some(index) == search.settled => {}
                Branch::Piece(index) => {
                    let piece = self.unpacked(index as usize);
                    let within = piece.settle((point - piece.from).dot(piece.linear).between(0.0, piece.length), point);
                    let distance = (point - piece.point(within)).length();
                    if distance < search.least {
                        (search.best, search.least) =
                            (Spot { along: piece.start + within, piece: index as f32 }, distance);
                    }
                }
            }
        }
    }
}
