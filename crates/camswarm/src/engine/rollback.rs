//! Checkpoints in memory.

use std::fmt;

use camswarm_core::world::World;

use crate::Engine;

/// A copy of all of an engine's state. Keep and reuse it: taking another into it allocates only if the state has grown.
///
/// ```
/// use camswarm::{Camera, Checkpoint, Engine, Follow};
///
/// let mut engine = Engine::new();
/// let hero = engine.add_target([0.0, 0.0, 0.0])?;
/// let chase = engine.add_camera(Camera::new(Follow::new().offset([0.0, -5.0, 2.0])))?;
/// let view = engine.add_view(hero, &[chase])?;
/// engine.step(0.1)?;
///
/// let (mut confirmed, pose) = (Checkpoint::new(), engine.pose(view)?);
/// engine.checkpoint(&mut confirmed);
/// engine.set_target_position(hero, [3.0, 0.0, 0.0])?;
/// engine.step(0.1)?;
/// engine.restore(&confirmed);
/// assert_eq!(engine.pose(view)?, pose);
/// # Ok::<(), camswarm::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Checkpoint {
    world: World,
}

impl Checkpoint {
    /// The state of an empty engine.
    pub fn new() -> Self {
        Self::default()
    }

    /// The engine's [`time`](Engine::time) when it was taken, in seconds.
    pub fn time(&self) -> f64 {
        self.world.time
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("time", &self.time()).finish_non_exhaustive()
    }
}

/// Rollback.
impl Engine {
    /// Copies all state into `checkpoint`, in place of what it held: the requests since the last step too.
    pub fn checkpoint(&self, checkpoint: &mut Checkpoint) {
        checkpoint.world.clone_from(&self.world);
    }

    /// Goes back to a checkpoint. The same calls then give the same poses, events and handles, bit for bit.
    ///
    /// Forget the handles made since: they will be given out again. The instruction set, the choice of threads and the
    /// registered [`Modes`](crate::Modes) are not state, and stay. Any engine with the same modes can take the
    /// checkpoint; a target whose mode is missing holds its pose and reports a fault. Cameras bring their plug-ins' code
    /// along.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.world.clone_from(&checkpoint.world);
    }
}
