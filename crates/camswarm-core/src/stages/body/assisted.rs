//! A steered body that also swings round by itself: behind its target when it is left alone, or behind the line to a foe.

use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::model::event::Outcome;
use crate::model::input::{Angles, Steering};
use crate::model::snapshot::SnapshotLanes;
use crate::model::subject::Foe;
use crate::simd::lanes::{Both, Lanes, Record, record, select};
use crate::simd::math::{PackedSpring, Quat, Vec3, wrap};

/// A foe that is nearer than this, in level metres, is in no direction to stay behind.
const ON_TOP: f32 = 0.3;

/// What assistance needs of a body. Its angles here are a heading, and a pitch that looks up.
pub trait Steerable: BodyKernel {
    /// The angles that input has sent it to.
    fn goal<F: Lanes>(state: Self::State<F>) -> Angles<F>;

    /// Adds to those, and so to what it shows.
    fn turn<F: Lanes>(state: &mut Self::State<F>, by: Angles<F>, params: Self::Params<F>);

    /// The pitch at which it faces a foe along a line with this one.
    #[inline(always)]
    fn pitch_for<F: Lanes>(pitch: F, _params: Self::Params<F>) -> F {
        pitch
    }
}

pub struct Assisted<Body> {
    pub body: Body,
    pub recenter_after: Option<f32>,
    pub halflife: f32,
}

record! {
    pub struct Assistance<F> { recenter_after: F, spring: PackedSpring<F> }
}

record! {
    pub struct Swing<F> {
        /// Seconds since the last input.
        idle: F,
        /// In radians a second.
        rate: Angles<F>,
    }
}

/// The cameras that are locked on, and the angles that this asks for now and did a step ago.
#[inline(always)]
fn lock<Body: Steerable, F: Lanes>(params: Body::Params<F>, cx: &impl Context<F>) -> (F::Mask, [Angles<F>; 2]) {
    let (has_foe, Foe { line, before }) = cx.foe();
    let mut angles = [cx.zero(); 2];
    if Body::GAZES && cx.any(has_foe) {
        for (angles, line) in angles.iter_mut().zip([line, before]) {
            *angles = Angles { yaw: line.heading(), pitch: Body::pitch_for(line.pitch(), params) };
        }
    }
    (has_foe & line.flat_length().above(ON_TOP), angles)
}

impl<Body: Steerable> BodyKernel for Assisted<Body> {
    const ADOPTS: bool = Body::ADOPTS;
    const STEERED: bool = true;
    const GAZES: bool = Body::GAZES;
    const LOCKS_ON: bool = Body::GAZES;
    const FORGETS: bool = Body::FORGETS;

    type Params<F: Lanes> = Both<Body::Params<F>, Assistance<F>>;
    type State<F: Lanes> = Both<Body::State<F>, Swing<F>>;

    fn params(&self, dt: f64) -> Self::Params<f32> {
        let (recenter_after, spring) = (self.recenter_after.unwrap_or(f32::MAX), PackedSpring::new(self.halflife, dt));
        Both { inner: self.body.params(dt), own: Assistance { recenter_after, spring } }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut Self::State<F>, params: Self::Params<F>, cx: &impl Context<F>) {
        Body::snap(&mut state.inner, params.inner, cx);
        let ((is_locked, [wanted, _]), goal) = (lock::<Body, F>(params.inner, cx), Body::goal(state.inner));
        let mut locked = state.inner;
        Body::turn(&mut locked, Angles { yaw: wanted.yaw - goal.yaw, pitch: wanted.pitch - goal.pitch }, params.inner);
        state.inner = select(is_locked, locked, state.inner);
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut Self::State<F>, params: Self::Params<F>, cx: &impl Context<F>) {
        Body::wake_moving(&mut state.inner, params.inner, cx);
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut Self::State<F>, params: Self::Params<F>, cx: &impl Context<F>) {
        Body::evaluate(&mut state.inner, params.inner, cx);
        let (Steering { by, rate }, swing) = (cx.steering(), state.own);
        let has_input = (by.yaw.abs() + by.pitch.abs() + rate.yaw.abs() + rate.pitch.abs()).above(0.0);
        let idle = select(has_input, cx.zero(), swing.idle + cx.dt());
        let ((is_locked, locked), recentring) =
            (lock::<Body, F>(params.inner, cx), params.own.recenter_after.less_than(idle));
        let is_led = is_locked | recentring;
        let swings = is_led | (swing.rate.yaw.abs() + swing.rate.pitch.abs()).above(0.0);
        state.own.idle = idle;
        if !cx.any(swings) {
            return;
        }
        let (goal, target) = (Body::goal(state.inner), cx.target_rotations());
        let behind = Angles { yaw: target.rotation.flat_forward().heading(), ..goal };
        let was_behind = Angles { yaw: target.previous.flat_forward().heading(), ..goal };
        // With nothing to lead it, the swing coasts to a stop.
        let wanted = select(is_locked, locked[0], select(recentring, behind, goal));
        let before = select(is_locked, locked[1], select(recentring, was_behind, goal));
        let (lag, moved) = (difference(goal, before), difference(wanted, before));
        let (left, rate) = params.own.spring.unpacked(cx.dt()).step(lag, swing.rate, moved);
        let by = Angles { yaw: moved.yaw + left.yaw - lag.yaw, pitch: moved.pitch + left.pitch - lag.pitch };
        let mut turned = state.inner;
        Body::turn(&mut turned, by, params.inner);
        state.inner = select(swings, turned, state.inner);
        let goes_on = swings & (is_led | (rate.yaw.abs() + rate.pitch.abs()).above(1e-4));
        state.own.rate = select(goes_on, rate, cx.zero());
    }

    #[inline(always)]
    fn place<F: Lanes>(state: Self::State<F>, params: Self::Params<F>, cx: &impl Context<F>) -> Placement<F> {
        Body::place(state.inner, params.inner, cx)
    }

    #[inline(always)]
    fn publish<F: Lanes>(
        snapshot: SnapshotLanes<F>,
        state: Self::State<F>,
        params: Self::Params<F>,
        pivot: Vec3<F>,
    ) -> SnapshotLanes<F> {
        Body::publish(snapshot, state.inner, params.inner, pivot)
    }

    #[inline(always)]
    fn adopt<F: Lanes>(
        state: &mut Self::State<F>,
        snapshot: SnapshotLanes<F>,
        params: Self::Params<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        Body::adopt(&mut state.inner, snapshot, params.inner, cx)
    }

    fn outcome(has_angles: bool) -> Outcome {
        Body::outcome(has_angles)
    }

    #[inline(always)]
    fn top_down_heading<F: Lanes>(state: Self::State<F>, lanes: F) -> F {
        Body::top_down_heading(state.inner, lanes)
    }

    #[inline(always)]
    fn gaze<F: Lanes>(state: Self::State<F>, lanes: F) -> Quat<F> {
        Body::gaze(state.inner, lanes)
    }

    #[inline(always)]
    fn unturned<F: Lanes>(state: Self::State<F>, before: Self::State<F>) -> Self::State<F> {
        Both { inner: Body::unturned(state.inner, before.inner), ..state }
    }

    fn keep(state: Self::State<f32>) -> [f32; 2] {
        Body::keep(state.inner)
    }

    fn resume(kept: [f32; 2]) -> Self::State<f32> {
        Both { inner: Body::resume(kept), own: Swing::zeroed(0.0) }
    }
}

/// With the yaw the short way round.
#[inline(always)]
fn difference<F: Lanes>(angles: Angles<F>, from: Angles<F>) -> Angles<F> {
    Angles { yaw: wrap(angles.yaw - from.yaw), pitch: angles.pitch - from.pitch }
}
