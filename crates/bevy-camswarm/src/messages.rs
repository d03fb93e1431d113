//! What the plugin reports.

use bevy_ecs::prelude::*;

/// A handoff, a cut or the end of a blend, written in the frame of its step.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewEvent {
    /// The view's entity.
    pub entity: Entity,
    /// What happened to it.
    pub event: camswarm::Event,
}

/// A view's sequence ran to its end, and the view goes back to its own cameras. One that is stopped does not.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SequenceFinished {
    /// The view's entity.
    pub entity: Entity,
    /// Which it was. [`ViewNames::sequence`](crate::ViewNames::sequence) gives the handle for a name.
    pub sequence: camswarm::SequenceId,
}

/// The engine refused something of an entity's, such as a stale camera, a `Transform` that is not finite or a command.
///
/// A target stays where it was, a view is not made, and no other entity is touched.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// The target's or the view's entity.
    pub entity: Entity,
    /// Why.
    pub error: camswarm::Error,
}

pub(crate) fn report(refused: &mut MessageWriter<Refused>, entity: Entity, result: Result<(), camswarm::Error>) {
    if let Err(error) = result {
        refused.write(Refused { entity, error });
    }
}
