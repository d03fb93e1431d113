//! What a body computes.

use super::context::Context;
use crate::model::event::Outcome;
use crate::model::snapshot::SnapshotLanes;
use crate::simd::lanes::{Lanes, Record};
use crate::simd::math::{Quat, Vec3};

/// Where a body puts its camera.
#[derive(Clone, Copy, Debug)]
pub struct Placement<F> {
    /// Its position, in metres.
    pub position: Vec3<F>,
    /// What a curved blend goes round, and what its snapshot faces: usually the target point.
    pub pivot: Vec3<F>,
}

/// A body's formulas. Mark each method that takes lanes `#[inline(always)]`, or it runs several times slower.
///
/// A camera that wakes is given [`adopt`](Self::adopt) and then [`evaluate`](Self::evaluate) if it inherits, and else
/// only [`snap`](Self::snap). Each later step calls `evaluate`. After any of them, [`place`](Self::place) says where
/// it stands.
pub trait BodyKernel {
    /// Whether other bodies can start from its pose.
    const PUBLISHES: bool = true;
    /// Whether it can start from another's pose, by [`adopt`](Self::adopt).
    const ADOPTS: bool = false;
    /// Whether its viewer steers it, so that what it keeps also outlasts a snap and a change of target.
    #[doc(hidden)]
    const STEERED: bool = false;
    /// Whether its state is a position that the host writes.
    #[doc(hidden)]
    const HOSTED: bool = false;

    /// Whether where it comes to rest follows from its target and what it keeps, whichever way they got there.
    #[doc(hidden)]
    const FORGETS: bool = false;

    /// Whether it has angles for its aim to face along.
    #[doc(hidden)]
    const GAZES: bool = false;

    /// Whether it asks for a foe.
    #[doc(hidden)]
    const LOCKS_ON: bool = false;

    /// Whether it keeps its subject in the picture itself, and so has to [rein in](Self::reined_in) a zone's tug.
    #[doc(hidden)]
    const COMPOSES: bool = false;

    /// The numbers that all cameras of a definition share: at most 20 floats.
    type Params<F: Lanes>: Record<Lanes = F>;
    /// What each camera remembers: at most 20 floats, which start as zeros.
    ///
    /// Keep positions relative to the target point, since warps and origin shifts do not touch the state.
    type State<F: Lanes>: Record<Lanes = F>;

    /// Its numbers for a step of `dt` seconds. It is called when the definition or the step's length changes.
    fn params(&self, dt: f64) -> Self::Params<f32>;

    /// Lands on the authored pose, at rest. By default the state stays zeros.
    #[inline(always)]
    fn snap<F: Lanes>(_state: &mut Self::State<F>, _params: Self::Params<F>, _cx: &impl Context<F>) {}

    /// For a camera with `wake = "moving"` that has just snapped: takes on the lag that it would have had if its subject
    /// had always moved as in this step. By default it stays at rest.
    #[inline(always)]
    fn wake_moving<F: Lanes>(_state: &mut Self::State<F>, _params: Self::Params<F>, _cx: &impl Context<F>) {}

    /// One damping step. By default nothing changes.
    #[inline(always)]
    fn evaluate<F: Lanes>(_state: &mut Self::State<F>, _params: Self::Params<F>, _cx: &impl Context<F>) {}

    /// Where a state puts the camera.
    fn place<F: Lanes>(state: Self::State<F>, params: Self::Params<F>, cx: &impl Context<F>) -> Placement<F>;

    /// Adds a pivot or angles to a snapshot that has its position and forward. `pivot` is what `place` gave.
    #[inline(always)]
    fn publish<F: Lanes>(
        snapshot: SnapshotLanes<F>,
        _state: Self::State<F>,
        _params: Self::Params<F>,
        _pivot: Vec3<F>,
    ) -> SnapshotLanes<F> {
        snapshot
    }

    /// Starts a state of zeros from a snapshot, which was taken at [`Context::previous_point`].
    ///
    /// Returns the cameras that accept theirs, such as [`Context::all`]. The others snap.
    #[inline(always)]
    fn adopt<F: Lanes>(
        _state: &mut Self::State<F>,
        _snapshot: SnapshotLanes<F>,
        _params: Self::Params<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        !cx.all()
    }

    /// What a handoff reports when `adopt` accepted a snapshot, with angles or without. A refusal is `TooFar`.
    fn outcome(_has_angles: bool) -> Outcome {
        Outcome::Position
    }

    /// For a steered body: the heading that it gives its camera when it stands straight above or below its pivot.
    #[doc(hidden)]
    #[inline(always)]
    fn top_down_heading<F: Lanes>(_state: Self::State<F>, lanes: F) -> F {
        lanes.zero()
    }

    /// For a body that gazes: the rotation that its angles give.
    #[doc(hidden)]
    #[inline(always)]
    fn gaze<F: Lanes>(_state: Self::State<F>, lanes: F) -> Quat<F> {
        Quat::zeroed(lanes)
    }

    /// For a body that composes: the nearest place to a tugged `position` from which its subject is within its limits.
    #[doc(hidden)]
    #[inline(always)]
    fn reined_in<F: Lanes>(
        position: Vec3<F>,
        _state: Self::State<F>,
        _params: Self::Params<F>,
        _cx: &impl Context<F>,
    ) -> Vec3<F> {
        position
    }

    /// For a steered body: its state with the angles that it had `before` the step.
    #[doc(hidden)]
    #[inline(always)]
    fn unturned<F: Lanes>(state: Self::State<F>, _before: Self::State<F>) -> Self::State<F> {
        state
    }

    /// Where a snapped state comes to rest if its target stands still.
    #[doc(hidden)]
    #[inline(always)]
    fn settled<F: Lanes>(state: Self::State<F>) -> Self::State<F> {
        state
    }

    /// The little that it remembers while it sleeps.
    #[doc(hidden)]
    fn keep(_state: Self::State<f32>) -> [f32; 2] {
        [0.0; 2]
    }

    /// The state that `snap` starts from in a row marked as resuming.
    #[doc(hidden)]
    fn resume(_kept: [f32; 2]) -> Self::State<f32> {
        Record::zeroed(0.0)
    }
}
