//! Between a view's lens and Bevy's camera.

use bevy_app::prelude::*;
use bevy_camera::{
    Camera, CameraUpdateSystems, OrthographicProjection, PerspectiveProjection, Projection, ScalingMode,
};
use bevy_ecs::prelude::*;

use crate::messages::report;
use crate::{Camswarm, CamswarmSystems, Refused, ViewLens, views};

/// Has a view's `Projection` follow its lens, perspective or orthographic, and tells the engine its viewport's aspect.
///
/// A custom projection is left alone.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct DrivesProjection;

pub(crate) fn add_systems(app: &mut App) {
    let write = write.in_set(CamswarmSystems::Write).after(views::write).before(CameraUpdateSystems);
    app.add_systems(PostUpdate, (read_aspect.in_set(CamswarmSystems::Read), write));
}

fn read_aspect(
    cameras: Query<(Entity, &Camera), With<DrivesProjection>>,
    mut swarm: ResMut<Camswarm>,
    mut refused: MessageWriter<Refused>,
) {
    for (entity, camera) in &cameras {
        // A sub-view is one tile of the picture that the engine composes.
        let size = camera.sub_camera_view.map(|tile| tile.full_size).or_else(|| camera.physical_viewport_size());
        // A minimised window has no size, and a window may be dragged thinner than the engine takes.
        let aspect = size.filter(|size| size.min_element() > 0).map(|size| size.x as f32 / size.y as f32);
        if let Some((view, aspect)) = swarm.view_of(entity).zip(aspect) {
            report(&mut refused, entity, swarm.set_aspect(view, aspect.clamp(0.01, 100.0)));
        }
    }
}

fn write(swarm: Res<Camswarm>, mut views: Query<(Entity, &ViewLens, &mut Projection), With<DrivesProjection>>) {
    for (entity, lens, mut projection) in &mut views {
        if swarm.view_of(entity).is_some() && is_behind(&projection, lens) {
            *projection = following(&projection, lens);
        }
    }
}

/// Bevy makes its matrices and frustum again at every write, so there is one only for a change.
fn is_behind(projection: &Projection, lens: &ViewLens) -> bool {
    match (projection, lens.orthographic_height) {
        (Projection::Custom(_), _) => false,
        (Projection::Perspective(old), None) => (old.fov, old.near, old.far) != (lens.fov, lens.near, lens.far),
        (Projection::Orthographic(old), Some(height)) => {
            !matches!(old.scaling_mode, ScalingMode::FixedVertical { viewport_height } if viewport_height == height)
                || (old.scale, old.near, old.far) != (1.0, lens.near, lens.far)
        }
        _ => true,
    }
}

/// What a lens does not say, such as a mirror's clipping plane, is kept while the kind stays the same.
fn following(projection: &Projection, &ViewLens { fov, near, far, orthographic_height }: &ViewLens) -> Projection {
    match orthographic_height {
        Some(viewport_height) => {
            let rest = match projection {
                Projection::Orthographic(old) => old.clone(),
                _ => OrthographicProjection::default_3d(),
            };
            let scaling_mode = ScalingMode::FixedVertical { viewport_height };
            OrthographicProjection { scaling_mode, scale: 1.0, near, far, ..rest }.into()
        }
        None => {
            let rest = match projection {
                Projection::Perspective(old) => old.clone(),
                _ => PerspectiveProjection::default(),
            };
            PerspectiveProjection { fov, near, far, ..rest }.into()
        }
    }
}
