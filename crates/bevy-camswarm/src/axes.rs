//! Between Bevy's axes and the engine's.

use bevy_math::{Quat, Vec3};
use bevy_transform::components::{GlobalTransform, Transform};
use camswarm::Convention;

const BEVY: Convention = Convention::Gltf;

/// A position, offset or direction of Bevy's, in the engine's axes.
pub fn to_engine(vector: Vec3) -> [f32; 3] {
    BEVY.position_to_native(vector)
}

/// A position, offset or direction of the engine's, in Bevy's axes.
pub fn from_engine(vector: [f32; 3]) -> Vec3 {
    BEVY.position_from_native(vector).into()
}

pub(crate) fn engine_pose(transform: GlobalTransform) -> ([f32; 3], [f32; 4]) {
    // Something scaled to nothing has no rotation left, and can still be watched.
    let rotation = Some(transform.rotation()).filter(|rotation| rotation.is_finite()).unwrap_or_default();
    (to_engine(transform.translation()), engine_rotation(rotation))
}

pub(crate) fn engine_rotation(rotation: Quat) -> [f32; 4] {
    BEVY.rotation_to_native(rotation)
}

pub(crate) fn bevy_transform(position: [f32; 3], rotation: [f32; 4]) -> Transform {
    Transform::from_translation(from_engine(position))
        .with_rotation(Quat::from_array(BEVY.rotation_from_native(rotation)))
}

/// An engine's rotation after a half turn about its own up axis.
pub(crate) fn turned_round([x, y, z, w]: [f32; 4]) -> [f32; 4] {
    [y, -x, w, -z]
}
