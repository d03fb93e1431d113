//! The orbit that the viewer steers.

use std::f32::consts::FRAC_PI_2;

use super::BodyVariant;
use super::orbit::Pivot;
use super::orbit_shape::{OrbitProfile, OrbitShape, Ring};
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
    }
}

impl BodyVariant for DynamicOrbit {
    fn code(&self) -> BodyCode {
        BodyCode::of::<Self>()
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        pack(self.params(dt))
    }

    fn check(&self, check: &mut Checker) {
        check.finite("yaw_deg", &[self.yaw_deg]);
        check.finite("pitch_deg", &[self.pitch_deg]);
        check.not_negative("orbit_halflife", self.orbit_halflife.unwrap_or(0.0));
        check.interval("pitch_range_deg", self.pitch_range_deg, -90.0..=90.0);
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
        lowest: F,
        highest: F,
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

impl<F: Lanes> DynamicOrbitParams<F> {
    #[inline(always)]
    fn allowed(self, angles: Angles<F>) -> Angles<F> {
        Angles { yaw: wrap(angles.yaw), pitch: angles.pitch.within(self.lowest, self.highest) }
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
            lowest: self.pitch_range_deg[0].to_radians(),
            highest: self.pitch_range_deg[1].to_radians(),
            authored: Angles { yaw: self.yaw_deg.to_radians(), pitch: self.pitch_deg.to_radians() },
        }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut DynamicOrbitState<F>, params: DynamicOrbitParams<F>, cx: &impl Context<F>) {
        let (start, turn) = (params.allowed(select(cx.marked(Mark::Resuming), state.goal, params.authored)), cx.turn());
        let goal = params.allowed(Angles { yaw: start.yaw + turn.yaw, pitch: start.pitch + turn.pitch });
        *state = DynamicOrbitState { pivot: Pivot::at_rest(cx), goal, ..cx.zero() };
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut DynamicOrbitState<F>, params: DynamicOrbitParams<F>, cx: &impl Context<F>) {
        let (mut goal, mut flick, mut turned): (_, F, F) = (state.goal, cx.zero(), cx.zero());
        if cx.any_steering() {
            let (input, dt) = (cx.steering(), cx.dt());
            let turn = add_scaled(input.by, input.rate, dt);
            goal = Angles { yaw: goal.yaw + turn.yaw, pitch: goal.pitch + turn.pitch };
            // A flick goes the short way round. A rate does not, or a slow camera would turn against the stick.
            flick = select(input.by.yaw.abs().above(0.0), state.lag.yaw - wrap(state.lag.yaw - input.by.yaw), flick);
            turned = input.rate.yaw * dt;
        }
        // Adding a zero leaves no negative zero, so a page without input gives the bits that one with it does.
        let goal = params.allowed(Angles { yaw: goal.yaw + 0.0, pitch: goal.pitch + 0.0 });
        let moved = Angles { yaw: flick + turned, pitch: goal.pitch - state.goal.pitch };
        *state = DynamicOrbitState {
            pivot: state.pivot.damped(params.decay, cx),
            goal,
            lag: params.angle_decay.step(state.lag, moved),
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
        let goal = params.allowed(goal);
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
