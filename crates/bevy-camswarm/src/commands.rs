//! The engine's calls for one view, as commands on its entity.

use bevy_ecs::prelude::*;
use bevy_math::Quat;
use camswarm::{CameraId, Engine, Error, OwnNumber, SequenceId, Transition, ViewId};

use crate::axes::engine_rotation;
use crate::{Camswarm, Refused, ViewNames, Which};

/// Adds [`view`](Self::view) to `Commands`.
pub trait CommandsViewExt {
    /// The commands of an entity that has a [`CameraView`](crate::CameraView), or will have when they are applied.
    fn view(&mut self, entity: Entity) -> ViewCommands<'_>;
}

impl CommandsViewExt for Commands<'_, '_> {
    fn view(&mut self, entity: Entity) -> ViewCommands<'_> {
        ViewCommands { entity, commands: self.reborrow() }
    }
}

/// Queues calls of the [`Engine`] for one view. Each that fails is a [`Refused`] message.
///
/// Those queued before [`CamswarmSystems::Step`](crate::CamswarmSystems::Step) show in the same frame.
pub struct ViewCommands<'a> {
    entity: Entity,
    commands: Commands<'a, 'a>,
}

impl ViewCommands<'_> {
    /// Makes a camera the latest of its priority: [`Engine::activate`].
    pub fn activate(&mut self, camera: impl Into<Which<CameraId>>) -> &mut Self {
        self.activate_with(camera, Transition::Profile)
    }

    /// The same by a transition of its own: [`Engine::activate_with`].
    pub fn activate_with(&mut self, camera: impl Into<Which<CameraId>>, transition: Transition) -> &mut Self {
        self.for_camera(camera.into(), move |engine, view, camera| engine.activate_with(view, camera, transition))
    }

    /// Turns the live camera by this many degrees, as a mouse does: [`Engine::orbit`].
    ///
    /// A third person then looks further left and further up.
    pub fn orbit(&mut self, yaw_deg: f32, pitch_deg: f32) -> &mut Self {
        self.call(move |engine, view| engine.orbit(view, yaw_deg, pitch_deg))
    }

    /// Multiplies the distance, or the orthographic height, of all its cameras: [`Engine::set_zoom`].
    pub fn set_zoom(&mut self, factor: f32) -> &mut Self {
        self.call(move |engine, view| engine.set_zoom(view, factor))
    }

    /// Gives it a number of its own for one camera, or takes that back: [`Engine::set_own`].
    pub fn set_own(
        &mut self,
        camera: impl Into<Which<CameraId>>,
        number: OwnNumber,
        value: impl Into<Option<f32>>,
    ) -> &mut Self {
        let value = value.into();
        self.for_camera(camera.into(), move |engine, view, camera| engine.set_own(view, camera, number, value))
    }

    /// Turns its up from +Y, and its heading of 0 from -Z, by a rotation in Bevy's axes: [`Engine::set_horizon`].
    pub fn set_horizon(&mut self, rotation: Quat) -> &mut Self {
        self.call(move |engine, view| engine.set_horizon(view, engine_rotation(rotation)))
    }

    /// Shows a sequence from its start: [`Engine::play`]. Its end is a [`SequenceFinished`](crate::SequenceFinished).
    pub fn play(&mut self, sequence: impl Into<Which<SequenceId>>) -> &mut Self {
        let sequence = sequence.into();
        self.queue(move |engine, view, names| engine.play(view, sequence.among("sequence", &names.sequences)?))
    }

    /// Ends its sequence early: [`Engine::stop`].
    pub fn stop(&mut self) -> &mut Self {
        self.call(Engine::stop)
    }

    /// Holds its blend at a weight from 0 to 1, or with `None` lets it go on: [`Engine::hold_blend`].
    pub fn hold_blend(&mut self, weight: impl Into<Option<f32>>) -> &mut Self {
        let weight = weight.into();
        self.call(move |engine, view| engine.hold_blend(view, weight))
    }

    /// Starts it afresh, as for a respawn: [`Engine::reset`].
    pub fn reset(&mut self) -> &mut Self {
        self.call(Engine::reset)
    }

    /// Any other call, in the engine's axes.
    pub fn call(&mut self, call: impl FnOnce(&mut Engine, ViewId) -> Result<(), Error> + Send + 'static) -> &mut Self {
        self.queue(move |engine, view, _| call(engine, view))
    }

    fn for_camera(
        &mut self,
        camera: Which<CameraId>,
        call: impl FnOnce(&mut Engine, ViewId, CameraId) -> Result<(), Error> + Send + 'static,
    ) -> &mut Self {
        self.queue(move |engine, view, names| call(engine, view, camera.among("camera", &names.cameras)?))
    }

    fn queue(
        &mut self,
        call: impl FnOnce(&mut Engine, ViewId, &ViewNames) -> Result<(), Error> + Send + 'static,
    ) -> &mut Self {
        let entity = self.entity;
        self.commands.queue(move |world: &mut World| -> Result {
            let names = world.get::<ViewNames>(entity).cloned().unwrap_or_default();
            let mut swarm = world.get_resource_mut::<Camswarm>().ok_or("a view's commands need `CamswarmPlugin`")?;
            let no_view = || Error::invalid("entity", "has no view: it lacks a `CameraView`, or that was refused");
            let view = swarm.view_of(entity).ok_or_else(no_view);
            if let Err(error) = view.and_then(|view| call(&mut swarm, view, &names)) {
                world.write_message(Refused { entity, error });
            }
            Ok(())
        });
        self
    }
}
