//! The views that list a file's cameras.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::sets::Loaded;
use super::{CameraFile, CameraSets, CamerasLoaded};
use crate::messages::report;
use crate::{CameraView, Camswarm, Refused, ViewNames};

/// Makes an entity a view that lists all of a file's cameras, and those that later edits add.
///
/// It gets its [`CameraView`] and [`ViewNames`] once the file has loaded, or at once if it has. Inserting this again
/// starts a new view, with a cut.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable)]
#[require(Transform)]
pub struct CamerasFrom(pub Handle<CameraFile>);

fn new_view(loaded: &Loaded) -> (ViewNames, CameraView) {
    (loaded.names.clone(), CameraView::new(loaded.set.cameras().iter().copied()))
}

pub(super) fn add(
    inserted: On<Insert<CamerasFrom>>,
    views: Query<&CamerasFrom>,
    sets: Res<CameraSets>,
    mut commands: Commands,
) {
    if let Some(loaded) = views.get(inserted.entity).ok().and_then(|from| sets.loaded(from.0.id())) {
        commands.entity(inserted.entity).try_insert(new_view(loaded));
    }
}

pub(super) fn remove(gone: On<Discard<CamerasFrom>>, mut commands: Commands) {
    commands.entity(gone.entity).try_remove::<(ViewNames, CameraView)>();
}

pub(super) fn refresh(
    mut loads: MessageReader<CamerasLoaded>,
    views: Query<(Entity, &CamerasFrom, Has<ViewNames>)>,
    sets: Res<CameraSets>,
    mut swarm: ResMut<Camswarm>,
    mut refused: MessageWriter<Refused>,
    mut commands: Commands,
) {
    for load in loads.read() {
        let (Ok(reloaded), Some(loaded)) = (&load.result, sets.loaded(load.file)) else { continue };
        for (entity, _, has_names) in views.iter().filter(|(_, from, _)| from.0.id() == load.file) {
            let Some(view) = swarm.view_of(entity).filter(|_| has_names) else {
                commands.entity(entity).try_insert(new_view(loaded));
                continue;
            };
            // Only the new ones, so that a camera which the game took off this view stays off.
            for camera in reloaded.cameras.added.iter().filter_map(|name| loaded.set.camera(name)) {
                report(&mut refused, entity, swarm.add_view_camera(view, camera));
            }
            commands.entity(entity).try_insert(loaded.names.clone());
        }
    }
}
