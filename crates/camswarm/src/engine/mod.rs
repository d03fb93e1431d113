//! The engine. Each file here holds its calls on one topic, and checks their arguments for the core.

mod cameras;
mod director;
mod groups;
mod input;
mod output;
mod plugins;
mod replication;
mod rollback;
#[cfg(feature = "save")]
mod saved;
mod sequences;
mod shake;
mod step;
mod switching;
mod targets;
mod views;
mod zones;

use std::fmt;

use camswarm_core::base::instruction_set::Level;
use camswarm_core::world::{Workers, World};
pub use output::ViewStatus;
pub use rollback::Checkpoint;
pub use step::Step;
pub use targets::TargetPose;

use crate::{CameraId, Error, Simd, TargetId, ViewId, checked};

/// Targets, cameras and views, and the step that turns them into poses.
///
/// Calls between steps are requests: the next [`step`](Self::step) acts on their net result. A call that returns an
/// [`Error`] has changed nothing. Any call can refuse a stale handle or a number that is not finite; other reasons
/// are listed with the call.
#[derive(Default)]
pub struct Engine {
    world: World,
    workers: Workers,
    /// Room for a round's answers, kept so that steps allocate nothing.
    hits: Vec<f32>,
}

/// Stepping.
impl Engine {
    /// An empty engine that uses the best instruction set of this processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Advances every view by `dt` seconds, 0 or more, and replaces the [`poses`](Self::poses) and
    /// [`events`](Self::events). It takes the world to be free of obstacles: see
    /// [`step_with_collision`](Self::step_with_collision).
    ///
    /// With the `rayon` feature it runs on the current rayon pool once there have been 16,384 views at one time, or
    /// while 8,192 targets are replicated: call it inside `ThreadPool::install` to choose one. A forked child, in
    /// which the global pool has no threads, gets a pool of its own.
    pub fn step(&mut self, dt: f64) -> Result<(), Error> {
        self.world.step(checked::step(dt)?, &mut self.workers);
        Ok(())
    }

    /// The sum of all steps so far, in seconds.
    pub fn time(&self) -> f64 {
        self.world.time
    }

    /// Moves the origin to `new_origin`, in metres: that much is taken off every stored position, and no picture changes.
    pub fn shift_origin(&mut self, new_origin: impl Into<[f32; 3]>) -> Result<(), Error> {
        self.world.shift(-checked::point("new_origin", new_origin.into())?);
        Ok(())
    }

    /// Chooses the instruction set. It changes the speed and no result.
    ///
    /// # Errors
    /// [`Error::UnsupportedSimd`] if this processor lacks it.
    pub fn set_simd(&mut self, simd: Simd) -> Result<(), Error> {
        self.workers.execution.level = Level::new(simd).ok_or(Error::UnsupportedSimd(simd))?;
        Ok(())
    }

    /// The instruction set in use; never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.workers.execution.level.simd()
    }

    /// Whether steps may use other threads, as they do by default. It changes the speed and no result.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.workers.execution.single_threaded = !parallel;
    }

    /// Turns every fast path off, or on again. It changes the speed and no result. For the project's tests, and not
    /// part of the API.
    #[doc(hidden)]
    pub fn set_shortcuts(&mut self, shortcuts: bool) {
        self.workers.execution.shortcuts = shortcuts;
    }

    /// Checks the engine's own bookkeeping. For the project's tests, and not part of the API.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        self.world.validate()
    }

    #[inline]
    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    #[inline]
    fn view_slot(&self, view: ViewId) -> Result<u32, Error> {
        self.world.views.resolve(view).ok_or_else(|| rare(Error::NoSuchView(view)))
    }

    #[inline]
    fn target_slot(&self, target: TargetId) -> Result<u32, Error> {
        self.world.targets.slots.resolve(target).ok_or_else(|| rare(Error::NoSuchTarget(target)))
    }

    #[inline]
    fn camera_slot(&self, camera: CameraId) -> Result<u32, Error> {
        self.world.catalog.cameras.resolve(camera).ok_or_else(|| rare(Error::NoSuchCamera(camera)))
    }

    /// The slots of a view and of one of its cameras.
    fn listed(&self, view: ViewId, camera: CameraId) -> Result<(u32, u32), Error> {
        let (view_slot, camera_slot) = (self.view_slot(view)?, self.camera_slot(camera)?);
        let (page, local) = self.world.page(view_slot);
        let listed = page.cameras.views.lists(local, camera_slot, &self.world.catalog);
        listed.then_some((view_slot, camera_slot)).ok_or(Error::NotListed { view, camera })
    }
}

/// Keeps the making of an error out of the loops of bulk calls.
#[cold]
#[inline(always)]
fn rare(error: Error) -> Error {
    error
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("time", &self.time())
            .field("views", &self.view_count())
            .field("cameras", &self.camera_count())
            .field("targets", &self.target_count())
            .field("simd", &self.simd())
            .finish_non_exhaustive()
    }
}
