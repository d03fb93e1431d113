//! What a view sees: its matrices and its frustum.

use bytemuck::{Pod, Zeroable};
use camswarm_core::simd::math::{Vec3, half_sin_cos};

use crate::Pose;

/// A view's pose with its blended lens, in the engine's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// Where it is, which way it faces, and its vertical field of view.
    pub pose: Pose,
    /// Width over height, 0.01 to 100.
    pub aspect: f32,
    /// The near clipping plane, in metres, above 0.
    pub near: f32,
    /// The far clipping plane, in metres, beyond `near`.
    pub far: f32,
    /// The picture's height in metres, if it is orthographic. The pose's field of view then shows as much at the subject.
    pub orthographic_height: Option<f32>,
}

/// Six planes that face inwards: left, right, bottom, top, near and far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Frustum {
    /// Each is a unit normal and an offset in metres: a point `p` is inside where `normal · p + offset >= 0`.
    pub planes: [[f32; 4]; 6],
}

impl Frustum {
    /// What a slot without a view has: nothing is inside.
    pub const EMPTY: Self = Self { planes: [[0.0, 0.0, 0.0, f32::MIN]; 6] };

    /// Whether a sphere, in metres, reaches inside every plane. With radius 0, whether a point is in the picture.
    pub fn overlaps(&self, centre: impl Into<[f32; 3]>, radius: f32) -> bool {
        let [x, y, z] = centre.into();
        self.planes.iter().all(|plane| plane[0] * x + plane[1] * y + plane[2] * z + plane[3] >= -radius)
    }
}

impl Projection {
    /// Half the picture's width and height at a distance of one metre, or at any if it is orthographic.
    fn half_size(&self) -> (f32, f32) {
        if let Some(height) = self.orthographic_height {
            return (height / 2.0 * self.aspect, height / 2.0);
        }
        let (sin, cos) = half_sin_cos(self.pose.fov_deg.to_radians());
        (sin / cos * self.aspect, sin / cos)
    }

    fn axes(&self) -> [Vec3<f32>; 3] {
        [self.pose.right(), self.pose.up(), self.pose.forward()].map(Vec3::from)
    }

    /// From the world to a camera space with +X right, +Y up and -Z ahead. Column-major.
    pub fn view_matrix(&self) -> [[f32; 4]; 4] {
        let ([right, up, forward], eye) = (self.axes(), Vec3::from(self.pose.position));
        [
            [right.x, up.x, -forward.x, 0.0],
            [right.y, up.y, -forward.y, 0.0],
            [right.z, up.z, -forward.z, 0.0],
            [-right.dot(eye), -up.dot(eye), forward.dot(eye), 1.0],
        ]
    }

    /// From that camera space to clip space, with depth from 0 at `near` to 1 at `far`. Column-major.
    pub fn projection_matrix(&self) -> [[f32; 4]; 4] {
        let ((width, height), depth) = (self.half_size(), self.far / (self.near - self.far));
        if self.orthographic_height.is_some() {
            let per_metre = 1.0 / (self.near - self.far);
            return [
                [1.0 / width, 0.0, 0.0, 0.0],
                [0.0, 1.0 / height, 0.0, 0.0],
                [0.0, 0.0, per_metre, 0.0],
                [0.0, 0.0, per_metre * self.near, 1.0],
            ];
        }
        [
            [1.0 / width, 0.0, 0.0, 0.0],
            [0.0, 1.0 / height, 0.0, 0.0],
            [0.0, 0.0, depth, -1.0],
            [0.0, 0.0, depth * self.near, 0.0],
        ]
    }

    /// Where a point of the world, in metres, is in the picture: -1 to 1 from left to right and from bottom to top, and
    /// beyond that outside it. `None` if it is not ahead.
    pub fn screen_position(&self, point: impl Into<[f32; 3]>) -> Option<[f32; 2]> {
        let ([right, up, forward], (width, height)) = (self.axes(), self.half_size());
        let sight = Vec3::from(point.into()) - Vec3::from(self.pose.position);
        let depth = sight.dot(forward);
        let scale = if self.orthographic_height.is_some() { 1.0 } else { depth };
        let place = [sight.dot(right) / (scale * width), sight.dot(up) / (scale * height)];
        (depth > 0.0 && place.iter().all(|part| part.is_finite())).then_some(place)
    }

    /// The volume that it sees.
    pub fn frustum(&self) -> Frustum {
        let ([right, up, forward], (width, height)) = (self.axes(), self.half_size());
        let plane = |normal: Vec3<f32>, beyond: f32| {
            let normal = normal * (1.0 / normal.length());
            [normal.x, normal.y, normal.z, -normal.dot(self.pose.position.into()) - beyond]
        };
        let (wide, tall) = (forward * width, forward * height);
        let [left, right, bottom, top] = match self.orthographic_height {
            Some(_) => [plane(right, -width), plane(-right, -width), plane(up, -height), plane(-up, -height)],
            None => [wide + right, wide - right, tall + up, tall - up].map(|normal| plane(normal, 0.0)),
        };
        Frustum { planes: [left, right, bottom, top, plane(forward, self.near), plane(-forward, -self.far)] }
    }
}
