//! What goes on entities.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use camswarm::{CameraId, Projection};

use crate::views::Followed;

/// Makes an entity something to watch. Once it is removed or despawned, cameras settle on where the entity last was.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[component(immutable)]
#[require(Transform)]
#[non_exhaustive]
pub enum CameraTarget {
    /// It moves in `Update`, and is read once a frame.
    #[default]
    EveryFrame,
    /// It moves in `FixedUpdate`. Cameras see it one fixed step late, moving evenly at any frame rate. Draw it at
    /// [`Camswarm::target_transform`](crate::Camswarm::target_transform), or it will judder in the picture.
    FixedStep,
}

/// Says that a target's front is its +Z, as a glTF model's is, and not Bevy's forward, which is -Z.
///
/// Without it, a camera that follows behind such a model looks it in the face.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct FacesPlusZ;

/// Insert this on a target as you make it jump: its cameras jump with it and report a cut. The plugin takes it off again.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(storage = "SparseSet")]
pub struct Teleported;

/// Makes an entity a view, whose translation, rotation and [`ViewLens`] the plugin writes in every frame.
///
/// Inserting it again starts a new view, with a cut.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable)]
#[require(Transform, ViewLens)]
pub struct CameraView {
    pub(crate) cameras: Vec<CameraId>,
}

impl CameraView {
    /// A view that lists these cameras, each once. It starts on that of highest priority, the first among equals.
    pub fn new(cameras: impl IntoIterator<Item = CameraId>) -> Self {
        Self { cameras: cameras.into_iter().collect() }
    }
}

/// The entity that a view follows, from when that has a [`CameraTarget`]. A change is shown by the default blend.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Followed)]
pub struct Follows(#[entities] pub Entity);

/// A view's blended lens. It is marked as changed only when it changes.
///
/// `DrivesProjection`, of the `camera` feature, copies it into a `Projection`. To copy it yourself, do so in
/// `PostUpdate`, after [`CamswarmSystems::Write`](crate::CamswarmSystems::Write) and before Bevy's
/// `CameraUpdateSystems`, which makes the frame's projection matrix.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewLens {
    /// The vertical field of view, in radians, between 0 and π.
    pub fov: f32,
    /// The near clipping plane, in metres, above 0.
    pub near: f32,
    /// The far clipping plane, in metres, beyond `near`.
    pub far: f32,
    /// The picture's height in metres, if it is orthographic. `fov` then shows as much at the subject.
    pub orthographic_height: Option<f32>,
}

impl ViewLens {
    pub(crate) fn of(projection: &Projection) -> Self {
        let &Projection { pose, near, far, orthographic_height, .. } = projection;
        Self { fov: pose.fov_deg.to_radians(), near, far, orthographic_height }
    }
}

impl Default for ViewLens {
    fn default() -> Self {
        let lens = camswarm::Lens::new();
        Self { fov: lens.fov_deg.to_radians(), near: lens.near, far: lens.far, orthographic_height: None }
    }
}
