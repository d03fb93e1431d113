//! What an aim computes.

use super::context::Context;
use crate::model::lag::lagging_sight;
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, Record, select};
use crate::simd::math::{Quat, Vec3};

/// Which way an aim turns its camera.
#[derive(Clone, Copy)]
pub struct Facing<F: Lanes>(pub(crate) Direction<F>);

#[derive(Clone, Copy)]
pub enum Direction<F: Lanes> {
    Along(Vec3<F>),
    /// Along a sight that must keep the subject in the picture.
    Lagging(Vec3<F>),
    Rotation {
        rotation: Quat<F>,
        /// The distance to the point that it looks at, in metres; 0 if it has none.
        focus: F,
        /// The lanes that are still catching up after this tick.
        turning: F::Mask,
        /// Those of them that have lost their subject.
        swinging: F::Mask,
    },
}

impl<F: Lanes> Facing<F> {
    /// Along the line from the camera to its look point, with a level horizon.
    ///
    /// The engine keeps it from flipping at the vertical, and blends keep the look point in the middle of the picture.
    #[inline(always)]
    pub fn along(sight: Vec3<F>) -> Self {
        Self(Direction::Along(sight))
    }

    /// Towards a look point that is `lag` metres from the target point, as `look_at` does.
    ///
    /// However long the lag and a zone's tug, the subject stays in the picture.
    #[inline(always)]
    pub fn lagging(lag: Vec3<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Self {
        Self(Direction::Lagging(sight_within_picture(lag, pose, cx)))
    }

    /// Any rotation, with no look point. Blends mix it by its angles.
    #[inline(always)]
    pub fn rotation(rotation: Quat<F>) -> Self {
        let zero = rotation.w.zero();
        Self(Direction::Rotation { rotation, focus: zero, turning: zero.above(0.0), swinging: zero.above(0.0) })
    }
}

/// The line that [`Facing::lagging`] faces along.
#[inline(always)]
pub fn sight_within_picture<F: Lanes>(mut lag: Vec3<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Vec3<F> {
    let (mut line, (tugged, tug)) = (cx.subject().point - pose.position, cx.tug());
    if cx.any(tugged) {
        (line, lag) = (select(tugged, line - tug, line), select(tugged, lag + tug, lag));
    }
    lagging_sight(
        line,
        lag,
        pose.fov_deg,
        cx.aspect(),
        #[inline(always)]
        |mask| cx.any(mask),
    )
}

/// An aim's formula. Mark `evaluate` `#[inline(always)]`, or it runs several times slower.
pub trait AimKernel {
    /// Whether its state is a rotation that the host writes.
    #[doc(hidden)]
    const HOSTED: bool = false;

    /// The numbers that all cameras of a definition share: at most 20 floats.
    type Params<F: Lanes>: Record<Lanes = F>;
    /// What each camera remembers: at most 20 floats, which are zeros when it wakes.
    type State<F: Lanes>: Record<Lanes = F>;

    /// Its numbers for a step of `dt` seconds. It is called when the definition or the step's length changes.
    fn params(&self, dt: f64) -> Self::Params<f32>;

    /// For a camera with `wake = "moving"` that has just woken: takes on the lag that it would have had if its subject
    /// had always moved as in this step. By default it stays zeros.
    #[inline(always)]
    fn wake_moving<F: Lanes>(_state: &mut Self::State<F>, _params: Self::Params<F>, _cx: &impl Context<F>) {}

    /// One step. `pose` has this step's position and lens, and the last step's rotation.
    ///
    /// An aim never inherits, so a camera that has just woken is told that its subject did not move, unless it wakes
    /// moving.
    fn evaluate<F: Lanes>(
        state: &mut Self::State<F>,
        params: Self::Params<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> Facing<F>;
}
