//! Boxes as one view sees them. Here x is right, y is down and z is ahead, and a picture runs from -1 to 1 both ways.

use super::PictureBox;
use crate::model::pose::Pose;
use crate::sight::cone::Optics;
use crate::sight::placed::Placed;
use crate::simd::lanes::{Lanes, Record};
use crate::simd::math::{Quat, Vec3, half_height};

/// A box is taken to be at least this thick, as a share of its distance, so that even a point has a silhouette.
const LEAST_SIZE: f32 = 1e-5;
/// The twelve edges, by their corners, whose three bits say which way they lie along each axis.
const EDGES: [[usize; 2]; 12] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];

pub type Place = [f32; 2];

pub struct Eye {
    position: Vec3<f32>,
    axes: [Vec3<f32>; 3],
    /// Half the picture's width and height, a metre ahead.
    pub slopes: [f32; 2],
    /// Its picture is then as large at any depth, and its rays start all over the plane of the eye.
    pub is_orthographic: bool,
    pub near: f32,
    pub far: f32,
    /// The world's up, and how far the eye is above the ground, if there is one that rays may start above.
    pub ground: Option<(Vec3<f32>, f32)>,
}

/// A box or a ball, in a view's axes.
#[derive(Clone, Copy)]
pub struct Shape {
    pub id: u32,
    pub centre: Vec3<f32>,
    pub axes: [Vec3<f32>; 3],
    pub half_size: [f32; 3],
    pub is_ball: bool,
    pub is_point: bool,
    /// Of its nearest and its furthest corner.
    pub depths: [f32; 2],
    /// The rectangle round what is beyond the near plane, not yet clipped. With nothing there, `low` is above `high`.
    pub low: Place,
    pub high: Place,
}

impl Eye {
    pub fn new(pose: &Pose, optics: Optics<f32>, orthographic_height: Option<f32>, ground: Option<f32>) -> Self {
        let ([right, forward, up], is_orthographic) = (Quat::from(pose.rotation).axes(), orthographic_height.is_some());
        let slope = orthographic_height.map_or_else(|| half_height(pose.fov_deg), |height| height / 2.0);
        let height = ground.map(|ground| pose.position[2] - ground).filter(|&height| height > 0.0 || is_orthographic);
        Self {
            position: pose.position.into(),
            axes: [right, -up, forward],
            slopes: [slope * optics.aspect, slope],
            is_orthographic,
            near: optics.near,
            far: optics.far,
            ground: height.map(|height| (Vec3::new(right.z, -up.z, forward.z), height)),
        }
    }

    fn turned(&self, vector: Vec3<f32>) -> Vec3<f32> {
        self.axes.map(|axis| axis.dot(vector)).into()
    }

    fn place(&self, point: Vec3<f32>) -> Place {
        let depth = if self.is_orthographic { 1.0 } else { point.z };
        // The bound keeps what is just ahead of a tiny near plane finite.
        [
            (point.x / (depth * self.slopes[0])).between(-1e9, 1e9),
            (point.y / (depth * self.slopes[1])).between(-1e9, 1e9),
        ]
    }

    pub fn shape(&self, id: u32, placed: &Placed) -> Shape {
        let centre = self.turned(placed.centre - self.position);
        let least = LEAST_SIZE * (centre.x.abs() + centre.y.abs() + centre.z.abs());
        let (axes, half_size) =
            (placed.rotation.axes().map(|axis| self.turned(axis)), <[f32; 3]>::from(placed.half_size));
        let (is_point, half_size) = (half_size == [0.0; 3], half_size.map(|half| half.greater(least)));
        let reach: f32 = axes.iter().zip(half_size).map(|(axis, half)| axis.z.abs() * half).sum();
        let depths = [centre.z - reach, centre.z + reach];
        let mut shape = Shape {
            id,
            centre,
            axes,
            half_size,
            is_ball: placed.is_ball,
            is_point,
            depths,
            low: [f32::MAX; 2],
            high: [f32::MIN; 2],
        };
        let (corners, (mut low, mut high)) = (shape.corners(), (shape.low, shape.high));
        let mut include = |place: Place| {
            (low, high) =
                ([0, 1].map(|axis| low[axis].lesser(place[axis])), [0, 1].map(|axis| high[axis].greater(place[axis])));
        };
        if depths[0] > self.near {
            corners.into_iter().for_each(|corner| include(self.place(corner)));
        } else {
            self.edges(&shape, |edge| edge.into_iter().for_each(&mut include));
        }
        (shape.low, shape.high) = (low, high);
        shape
    }

    /// Lines in the picture that all lie within a shape's silhouette, and include its outline.
    pub fn edges(&self, shape: &Shape, mut visit: impl FnMut([Place; 2])) {
        let corners = shape.corners();
        if shape.depths[0] > self.near {
            let places = corners.map(|corner| self.place(corner));
            return EDGES.into_iter().for_each(|ends| visit(ends.map(|corner| places[corner])));
        }
        let (mut cuts, mut count) = ([[0.0; 2]; EDGES.len()], 0);
        for ends in EDGES {
            let [a, b] = ends.map(|corner| corners[corner]);
            let (behind, ahead) = if a.z < b.z { (a, b) } else { (b, a) };
            if behind.z >= self.near {
                visit([self.place(behind), self.place(ahead)]);
            } else if ahead.z >= self.near {
                let share = (self.near - behind.z) / (ahead.z - behind.z);
                let cut = self.place(behind.zip(ahead, |from, to| from + (to - from) * share).with_z(self.near));
                visit([cut, self.place(ahead)]);
                // The face that the near plane cuts has these corners.
                cuts[..count].iter().for_each(|&other| visit([other, cut]));
                (cuts[count], count) = (cut, count + 1);
            }
        }
    }
}

impl Shape {
    fn corners(&self) -> [Vec3<f32>; 8] {
        let [x, y, z] = [0, 1, 2].map(|axis| self.axes[axis] * self.half_size[axis]);
        let [a, b, c, d] = [-x - y, x - y, y - x, x + y].map(|face| self.centre + face);
        [a - z, b - z, c - z, d - z, a + z, b + z, c + z, d + z]
    }

    pub fn holds_eye(&self) -> bool {
        self.axes.iter().zip(self.half_size).all(|(axis, half)| axis.dot(self.centre).abs() < half)
    }

    /// Whether its rectangle reaches into the picture.
    pub fn is_in_picture(&self) -> bool {
        (0..2).all(|axis| self.low[axis] <= 1.0 && self.high[axis] >= -1.0)
    }

    pub fn in_picture(&self, visible: f32) -> PictureBox {
        let middle = [0, 1].map(|axis| (self.low[axis] + self.high[axis]) / 2.0);
        let corners = if self.low[0] > self.high[0] {
            [[-1.0; 2]; 2]
        } else if self.is_point {
            [middle; 2]
        } else {
            [self.low, self.high]
        };
        let [[left, top], [right, bottom]] =
            corners.map(|corner| corner.map(|place| (place.between(-1.0, 1.0) + 1.0) / 2.0));
        PictureBox { target: self.id, left, top, right, bottom, depth: self.centre.z, visible }
    }
}
