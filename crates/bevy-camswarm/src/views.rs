//! From the engine's views to entities.

use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_transform::helper::TransformHelper;
use camswarm::{Event, ViewId};

use crate::axes::bevy_transform;
use crate::messages::report;
use crate::{CameraView, Camswarm, Follows, Refused, SequenceFinished, ViewEvent, ViewLens};

pub(crate) fn add(
    inserted: On<Insert<CameraView>>,
    views: Query<&CameraView>,
    mut swarm: ResMut<Camswarm>,
    mut refused: MessageWriter<Refused>,
) {
    let entity = inserted.entity;
    if let Ok(view) = views.get(entity) {
        let result = swarm.add_view(None, &view.cameras).map(|view| swarm.views.insert(entity, view));
        report(&mut refused, entity, result);
    }
}

pub(crate) fn remove(gone: On<Discard<CameraView>>, mut swarm: ResMut<Camswarm>, mut refused: MessageWriter<Refused>) {
    if let Some(view) = swarm.views.remove(gone.entity) {
        report(&mut refused, gone.entity, swarm.remove_view(view));
    }
}

/// The view and the target that a [`Follows`] last came to. Only a change of either is passed on, so that a director
/// or a call of `follow` is not overruled in every frame.
#[derive(Component, Default)]
pub(crate) struct Followed(Option<(ViewId, camswarm::TargetId)>);

pub(crate) fn follow(
    mut views: Query<(Entity, Ref<Follows>, &mut Followed)>,
    mut swarm: ResMut<Camswarm>,
    mut refused: MessageWriter<Refused>,
) {
    for (entity, follows, mut followed) in &mut views {
        let Some((view, target)) = swarm.view_of(entity).zip(swarm.target_of(follows.0)) else { continue };
        if follows.is_changed() || followed.0 != Some((view, target)) {
            followed.0 = Some((view, target));
            report(&mut refused, entity, swarm.follow(view, target));
        }
    }
}

type Outputs<'w, 's> = Query<'w, 's, (&'static mut Transform, &'static mut ViewLens), With<CameraView>>;

pub(crate) fn write(
    swarm: Res<Camswarm>,
    views: Query<(Entity, Option<&ChildOf>), With<CameraView>>,
    mut transforms: ParamSet<(TransformHelper, Outputs)>,
) {
    for (entity, child_of) in &views {
        let Some(projection) = swarm.view_of(entity).and_then(|view| swarm.projection(view).ok()) else { continue };
        let world = bevy_transform(projection.pose.position, projection.pose.rotation);
        let parent = child_of.and_then(|child_of| transforms.p0().compute_global_transform(child_of.parent()).ok());
        let local = parent.map_or(world, |parent| GlobalTransform::from(world).reparented_to(&parent));
        if let Ok((mut transform, mut lens)) = transforms.p1().get_mut(entity) {
            // No local pose gives the world's under a parent that is scaled to nothing.
            if local.is_finite() {
                transform.set_if_neq(local.with_scale(transform.scale));
            }
            lens.set_if_neq(ViewLens::of(&projection));
        }
    }
}

pub(crate) fn announce(
    swarm: Res<Camswarm>,
    mut messages: MessageWriter<ViewEvent>,
    mut finished: MessageWriter<SequenceFinished>,
) {
    for &event in swarm.events() {
        let Some(entity) = swarm.view_entity(event.view()) else { continue };
        messages.write(ViewEvent { entity, event });
        if let Event::SequenceFinished { sequence, .. } = event {
            finished.write(SequenceFinished { entity, sequence });
        }
    }
}
