//! Where the systems run.

use bevy_app::AnimationSystems;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::TransformSystems;

use crate::settings::pass_on;
use crate::{Camswarm, Refused, SequenceFinished, ViewEvent, ViewShakeLimits, ViewUp, roles, targets, views};

/// Adds the [`Camswarm`] resource and steps it once a frame by virtual time. It needs Bevy's `TimePlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CamswarmPlugin {
    host_steps: bool,
}

impl CamswarmPlugin {
    /// A plugin that steps the engine itself, in a world without obstacles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves [`CamswarmSystems::Step`] to a system of yours, which calls
    /// [`step_with_casts`](Camswarm::step_with_casts) with `Time::delta_secs_f64`.
    #[must_use]
    pub fn without_step(self) -> Self {
        Self { host_steps: true }
    }
}

/// The plugin's work, in order. It runs in `PostUpdate`, after animation and before transforms are propagated, so no
/// view lags by a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CamswarmSystems {
    /// Gives the engine the targets' poses, and each view's settings, roles and what it follows. Move targets before this.
    Read,
    /// Steps the engine.
    Step,
    /// Writes the views' `Transform`s and [`ViewLens`](crate::ViewLens)es, and the [`ViewEvent`]s. Copy a lens after
    /// this and before Bevy's `CameraUpdateSystems`, or it shows a frame late.
    Write,
}

impl Plugin for CamswarmPlugin {
    fn build(&self, app: &mut App) {
        use CamswarmSystems::{Read, Step, Write};

        let read = (targets::read, views::follow, roles::bind, pass_on::<ViewUp>, pass_on::<ViewShakeLimits>);
        app.init_resource::<Camswarm>()
            .add_message::<ViewEvent>()
            .add_message::<SequenceFinished>()
            .add_message::<Refused>()
            .add_observer(targets::add)
            .add_observer(targets::remove)
            .add_observer(views::add)
            .add_observer(views::remove)
            .configure_sets(
                PostUpdate,
                (Read, Step, Write).chain().after(AnimationSystems).before(TransformSystems::Propagate),
            )
            .add_systems(FixedLast, targets::read_fixed)
            .add_systems(PostUpdate, read.chain().in_set(Read))
            .add_systems(PostUpdate, (views::write, views::announce).in_set(Write));
        #[cfg(feature = "camera")]
        crate::projection::add_systems(app);
        if !self.host_steps {
            app.add_systems(PostUpdate, step.in_set(Step));
        }
    }
}

fn step(mut engine: ResMut<Camswarm>, time: Res<Time>) -> Result {
    Ok(engine.step(time.delta_secs_f64())?)
}
