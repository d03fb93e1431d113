//! Components that each stand for one of a view's settings.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use camswarm::{Engine, Error, ShakeLimits, ViewId};

use crate::messages::report;
use crate::{CameraView, Camswarm, Refused, to_engine};

/// Which way is up for a view, in the world and at any length above 0. Without it, +Y is.
///
/// It may change in every frame. Each change tips the view by the least turn, so a walk round a planet never spins it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct ViewUp(pub Vec3);

impl Default for ViewUp {
    fn default() -> Self {
        Self(Vec3::Y)
    }
}

/// Caps the impulses that a view feels, and scales its shake to its lens.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct ViewShakeLimits(pub ShakeLimits);

/// Its default is what a view has without it.
pub(crate) trait Setting: Component + Default {
    fn give(&self, engine: &mut Engine, view: ViewId) -> Result<(), Error>;
}

impl Setting for ViewUp {
    fn give(&self, engine: &mut Engine, view: ViewId) -> Result<(), Error> {
        // The engine's words would show the vector in its own axes.
        let unusable = || Error::invalid("ViewUp", format!("must be finite and not zero, not {}", self.0));
        engine.set_up(view, to_engine(self.0)).map_err(|error| match error {
            Error::Invalid(_) => unusable(),
            other => other,
        })
    }
}

impl Setting for ViewShakeLimits {
    fn give(&self, engine: &mut Engine, view: ViewId) -> Result<(), Error> {
        engine.set_shake_limits(view, self.0)
    }
}

/// Only changes are passed on, so that a call of the engine is not overruled in every frame.
pub(crate) fn pass_on<S: Setting>(
    settings: Query<(Entity, Ref<S>, Ref<CameraView>)>,
    mut removed: RemovedComponents<S>,
    mut swarm: ResMut<Camswarm>,
    mut refused: MessageWriter<Refused>,
) {
    let default = S::default();
    let removed = removed.read().filter(|&entity| !settings.contains(entity)).map(|entity| (entity, &default));
    let changed = settings.iter().filter(|(_, setting, view)| setting.is_changed() || view.is_changed());
    for (entity, setting) in removed.chain(changed.map(|(entity, setting, _)| (entity, setting.into_inner()))) {
        if let Some(view) = swarm.view_of(entity) {
            report(&mut refused, entity, setting.give(&mut swarm, view));
        }
    }
}
