//! The shape of what a view sees.

use bevy_math::{Vec2, Vec3};
use camswarm::Projection;

/// The edges of a frustum or a box from its near plane to `depth`, in the axes of a camera that faces -Z.
///
/// The last two make a peak on its top, which shows how it is rolled.
pub(super) fn edges(projection: &Projection, depth: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let at = |depth: f32, place: Vec2| {
        let spread = depth * (projection.pose.fov_deg.to_radians() / 2.0).tan();
        let half_height = projection.orthographic_height.map_or(spread, |height| height / 2.0);
        (place * Vec2::new(projection.aspect, 1.0) * half_height).extend(-depth)
    };
    let depth = depth.max(projection.near).min(projection.far);
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    let [near, far] = [projection.near, depth].map(|depth| corners.map(|corner| at(depth, corner)));
    let peak = [-0.1, 0.1].map(|across| [at(depth, Vec2::new(across, 1.0)), at(depth, Vec2::new(0.0, 1.15))]);
    let sides = (0..4).flat_map(move |one| {
        let next = (one + 1) % 4;
        [[near[one], near[next]], [far[one], far[next]], [near[one], far[one]]]
    });
    sides.chain(peak)
}
