//! The track whose progress is keyed by the time since it woke.

use super::kernel::{Rail, TrackKernel, TrackState, advance};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::marks::Mark;
use crate::model::event::Outcome;
use crate::model::snapshot::SnapshotLanes;
use crate::simd::lanes::{Both, Lanes, select};

/// It has the parameters of a track that rides at no speed.
pub struct Keyed<'a>(pub TrackKernel<'a>);

/// A view's own progress outranks the keys.
#[inline(always)]
fn progress<F: Lanes>(seconds: F, cx: &impl Context<F>) -> F {
    let (has_own, own) = cx.own_progress();
    select(has_own, own, cx.keyed_progress(seconds))
}

impl BodyKernel for Keyed<'_> {
    const ADOPTS: bool = true;

    type Params<F: Lanes> = Rail<F>;
    /// With the seconds since it woke.
    type State<F: Lanes> = Both<TrackState<F>, F>;

    fn params(&self, dt: f64) -> Rail<f32> {
        self.0.params(dt)
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut Self::State<F>, rail: Rail<F>, cx: &impl Context<F>) {
        // A row that snaps takes no step, but time has passed since what it goes on from.
        state.own = state.own + select(cx.marked(Mark::Resuming), cx.dt(), cx.zero());
        state.inner.goal.along = progress(state.own, cx) * rail.length;
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut Self::State<F>, rail: Rail<F>, cx: &impl Context<F>) {
        state.own = state.own + cx.dt();
        advance(&mut state.inner, rail, (cx.all(), progress(state.own, cx)), cx.zero(), cx);
    }

    #[inline(always)]
    fn place<F: Lanes>(state: Self::State<F>, rail: Rail<F>, cx: &impl Context<F>) -> Placement<F> {
        TrackKernel::place(state.inner, rail, cx)
    }

    #[inline(always)]
    fn adopt<F: Lanes>(
        state: &mut Self::State<F>,
        snapshot: SnapshotLanes<F>,
        rail: Rail<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        TrackKernel::adopt(&mut state.inner, snapshot, rail, cx)
    }

    fn outcome(_: bool) -> Outcome {
        Outcome::Path
    }

    // Its first is what any track keeps, since an edit may take its keys away.
    fn keep(state: Self::State<f32>) -> [f32; 2] {
        [TrackKernel::keep(state.inner)[0], state.own]
    }

    fn resume([_, seconds]: [f32; 2]) -> Self::State<f32> {
        Both { inner: TrackState::default(), own: seconds }
    }
}
