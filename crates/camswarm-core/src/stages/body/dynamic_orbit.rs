//! The orbit that the viewer steers.

use std::f32::consts::FRAC_PI_2;

use super::BodyVariant;
use super::assisted::{Assisted, Steerable};
use super::orbit::Pivot;
use super::orbit_shape::{OrbitProfile, OrbitShape, Ring};
use super::steering::PitchRange;
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::marks::Mark;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::event::Outcome;
use crate::model::input::Angles;
use crate::model::path::Path;
use crate::model::snapshot::SnapshotLanes;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, Vec3, add_scaled, wrap};

tracker_settings! {
    /// Damps around the pivot, never through it, towards the yaw and pitch that input sets.
    pub struct DynamicOrbit {
        /// The first yaw, in degrees from +X. -90 is behind a target of heading 0.
        yaw_deg: f32 = -90.0,
        /// The first pitch, in degrees along the shape, taken within `pitch_range_deg`.
        pitch_deg: f32 = 20.0,
        /// The half-life of the angles, in seconds, 0 or more. The default is `halflife`.
        orbit_halflife: Option<f32> as f32 = None,
        /// The lowest and highest pitch, within ±90 degrees.
        pitch_range_deg: [f32; 2] = [-90.0, 90.0],
        /// Whether it wakes up at the angles that it was left at.
        resume: bool = false,
        /// The surface that it moves on.
        shape: OrbitShape = OrbitShape::new(),
        /// Swings behind the target after this many seconds without input, 0 or more. The default is never.
        recenter_after: Option<f32> as f32 = None,
        /// Seconds to swing half of the way there, 0 or more.
        recenter_halflife: f32 = 0.5,
    }
}

impl DynamicOrbit {
    fn assisted(&self) -> Option<Assisted<Self>> {
        // The role is no number, and is left out so that the copy allocates nothing.
        let body = Self { target: None, ..*self };
        self.recenter_after.map(|after| Assisted {
            body,
            recenter_after: Some(after),
            halflife: self.recenter_halflife,
        })
    }
}

impl BodyVariant for DynamicOrbit {
    fn code(&self) -> BodyCode {
        if self.recenter_after.is_some() { BodyCode::of::<Assisted<Self>>() } else { BodyCode::of::<Self>() }
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        self.assisted().map_or_else(|| pack(self.params(dt)), |assisted| pack(assisted.params(dt)))
    }

    fn is_upright(&self) -> bool {
        true
    }

    fn check(&self, check: &mut Checker) {
        check.finite("yaw_deg", &[self.yaw_deg]);
        check.finite("pitch_deg", &[self.pitch_deg]);
        check.not_negative("orbit_halflife", self.orbit_halflife.unwrap_or(0.0));
        check.interval("pitch_range_deg", self.pitch_range_deg, -90.0..=90.0);
        check.not_negative("recenter_after", self.recenter_after.unwrap_or(0.0));
        check.not_negative("recenter_halflife", self.recenter_halflife);
        check.under("shape", |check| self.shape.check(check));
    }

    fn resumes(&self) -> bool {
        self.resume
    }
}

record! {
    pub struct DynamicOrbitParams<F> {
        decay: Decay<F>,
        angle_decay: Decay<F>,
        profile: OrbitProfile<F>,
        range: PitchRange<F>,
        authored: Angles<F>,
    }
}

record! {
    pub struct DynamicOrbitState<F> {
        pivot: Pivot<F>,
        /// Where input has sent it.
        goal: Angles<F>,
        lag: Angles<F>,
        /// How far an adopted position still is from the shape, in metres.
        off_shape: Ring<F>,
    }
}

impl Steerable for DynamicOrbit {
    #[inline(always)]
    fn goal<F: Lanes>(state: DynamicOrbitState<F>) -> Angles<F> {
        Angles { yaw: state.goal.yaw + FRAC_PI_2, pitch: -state.goal.pitch }
    }

    #[inline(always)]
    fn turn<F: Lanes>(state: &mut DynamicOrbitState<F>, by: Angles<F>, params: DynamicOrbitParams<F>) {
        state.goal = params.range.allowed(Angles { yaw: state.goal.yaw + by.yaw, pitch: state.goal.pitch - by.pitch });
    }
}

#[doc(hidden)]
impl BodyKernel for DynamicOrbit {
    const ADOPTS: bool = true;
    const STEERED: bool = true;
    const FORGETS: bool = true;
    type Params<F: Lanes> = DynamicOrbitParams<F>;
    type State<F: Lanes> = DynamicOrbitState<F>;

    fn params(&self, dt: f64) -> DynamicOrbitParams<f32> {
        DynamicOrbitParams {
            decay: Decay::new(self.halflife, dt),
            angle_decay: Decay::new(self.orbit_halflife.unwrap_or(self.halflife), dt),
            profile: self.shape.profile(),
            range: PitchRange::from_deg(self.pitch_range_deg),
            authored: Angles { yaw: self.yaw_deg.to_radians(), pitch: self.pitch_deg.to_radians() },
        }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut DynamicOrbitState<F>, params: DynamicOrbitParams<F>, cx: &impl Context<F>) {
        let goal = params.range.snapped(select(cx.marked(Mark::Resuming), state.goal, params.authored), cx);
        *state = DynamicOrbitState { pivot: Pivot::at_rest(cx), goal, ..cx.zero() };
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut DynamicOrbitState<F>, params: DynamicOrbitParams<F>, cx: &impl Context<F>) {
        state.pivot.lag = params.decay.steady(cx.subject().moved);
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut DynamicOrbitState<F>, params: DynamicOrbitParams<F>, cx: &impl Context<F>) {
        let (goal, lag) = params.range.steered(state.goal, state.lag, params.angle_decay, cx);
        *state = DynamicOrbitState {
            pivot: state.pivot.damped(params.decay, cx),
            goal,
            lag,
            off_shape: params.decay.fade(state.off_shape),
        };
    }

    #[inline(always)]
    fn place<F: Lanes>(
        state: DynamicOrbitState<F>,
        params: DynamicOrbitParams<F>,
        cx: &impl Context<F>,
    ) -> Placement<F> {
        let pivot = cx.subject().point + state.pivot.lag;
        let ring = add_scaled(state.off_shape, params.profile.at(state.goal.pitch + state.lag.pitch), state.pivot.zoom);
        let arm = Vec3::cylindrical(state.goal.yaw + state.lag.yaw, ring.radius.at_least(0.0), ring.height);
        Placement { position: pivot + arm, pivot }
    }

    #[inline(always)]
    fn publish<F: Lanes>(
        snapshot: SnapshotLanes<F>,
        state: DynamicOrbitState<F>,
        _: DynamicOrbitParams<F>,
        pivot: Vec3<F>,
    ) -> SnapshotLanes<F> {
        snapshot.with_pivot(pivot).with_angles(state.goal.yaw, state.goal.pitch)
    }

    #[inline(always)]
    fn adopt<F: Lanes>(
        state: &mut DynamicOrbitState<F>,
        snapshot: SnapshotLanes<F>,
        params: DynamicOrbitParams<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        let (zoom, angular) = (cx.zoom(), snapshot.has_angles.is_set());
        let pivot = select(snapshot.has_pivot.is_set(), snapshot.pivot, cx.previous_point());
        let arm = snapshot.position - pivot;
        let seen = Ring { height: arm.z, radius: arm.flat_length() };
        // Straight above the pivot a position has no yaw of its own, and noise must not choose one.
        let stand_in = select(angular, snapshot.yaw, params.authored.yaw);
        let seen_yaw = select(seen.radius.below(1e-3), stand_in, arm.yaw());
        let mut goal = Angles { yaw: snapshot.yaw, pitch: snapshot.pitch };
        if cx.any(!angular & cx.marked(Mark::Adopting)) {
            let pitch = params.profile.pitch_nearest(add_scaled(cx.zero(), seen, zoom.inverse()));
            goal = select(angular, goal, Angles { yaw: seen_yaw, pitch });
        }
        let goal = params.range.allowed(goal);
        *state = DynamicOrbitState {
            pivot: Pivot { lag: pivot - cx.previous_point(), zoom },
            goal,
            lag: Angles { yaw: wrap(seen_yaw - goal.yaw), pitch: cx.zero() },
            off_shape: add_scaled(seen, params.profile.at(goal.pitch), -zoom),
        };
        cx.all()
    }

    fn outcome(has_angles: bool) -> Outcome {
        if has_angles { Outcome::Angular } else { Outcome::Position }
    }

    #[inline(always)]
    fn top_down_heading<F: Lanes>(state: DynamicOrbitState<F>, _: F) -> F {
        state.goal.yaw + state.lag.yaw + FRAC_PI_2
    }

    #[inline(always)]
    fn unturned<F: Lanes>(state: DynamicOrbitState<F>, before: DynamicOrbitState<F>) -> DynamicOrbitState<F> {
        DynamicOrbitState { goal: before.goal, lag: before.lag, ..state }
    }

    fn keep(state: DynamicOrbitState<f32>) -> [f32; 2] {
        [state.goal.yaw, state.goal.pitch]
    }

    fn resume([yaw, pitch]: [f32; 2]) -> DynamicOrbitState<f32> {
        DynamicOrbitState { goal: Angles { yaw, pitch }, ..DynamicOrbitState::default() }
    }
}
