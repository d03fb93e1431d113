//! The orbit that the viewer steers.

use super::orbit::Pivot;
use super::orbit_shape::{OrbitShape, Profile, Ring};
use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::Outcome;
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, record, select};
use crate::math::{Decay, Vec3, add_scaled, wrap};
use crate::page::Steering;
use crate::path::Path;
use crate::settings::{Checker, stage_settings};
use crate::snapshot::Seed;
use crate::table::Mark;

stage_settings! {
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
    fn passes(&self) -> &'static BodyPasses {
        const { &BodyPasses::of::<Self>() }
    }

    fn params(&self, dt: f64, _: Option<&Path>) -> Params {
        pack(Rig {
            decay: Decay::new(self.halflife, dt),
            angle_decay: Decay::new(self.orbit_halflife.unwrap_or(self.halflife), dt),
            profile: self.shape.profile(),
            lowest: self.pitch_range_deg[0].to_radians(),
            highest: self.pitch_range_deg[1].to_radians(),
            authored: Angles { yaw: self.yaw_deg.to_radians(), pitch: self.pitch_deg.to_radians() },
        })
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
    /// In radians.
    pub struct Angles<F> { yaw: F, pitch: F }
}

record! {
    pub struct Rig<F> {
        decay: Decay<F>,
        angle_decay: Decay<F>,
        profile: Profile<F>,
        lowest: F,
        highest: F,
        authored: Angles<F>,
    }
}

record! {
    pub struct State<F> {
        pivot: Pivot<F>,
        /// Where input has sent it.
        goal: Angles<F>,
        lag: Angles<F>,
        /// How far an adopted position still is from the shape, in metres.
        off_shape: Ring<F>,
    }
}

impl<F: Lanes> Rig<F> {
    #[inline(always)]
    fn allowed(self, angles: Angles<F>) -> Angles<F> {
        Angles { yaw: wrap(angles.yaw), pitch: angles.pitch.within(self.lowest, self.highest) }
    }
}

/// The viewer's input, which only the live camera gets.
#[inline(always)]
fn steering<F: Lanes>(cx: &Context<'_, F>) -> Steering<F> {
    let steering = cx.chunk.controls.steering.gather(cx.batch, cx.chunk.views);
    select(cx.batch.mask(cx.chunk.marks[Mark::Source]), cx.zero(), steering)
}

impl Kernel for DynamicOrbit {
    const TYPE_NAME: &'static str = "dynamic_orbit";
    const ADOPTS: bool = true;
    const STEERED: bool = true;
    const SPARE_BYTES: usize = 48;
    type Params<F: Lanes> = Rig<F>;
    type State<F: Lanes> = State<F>;

    #[inline(always)]
    fn snap<F: Lanes>(left: State<F>, resuming: F::Mask, rig: Rig<F>, cx: &Context<'_, F>) -> State<F> {
        let (start, input) = (rig.allowed(select(resuming, left.goal, rig.authored)), steering(cx));
        let turn = add_scaled(input.by, input.rate, cx.batch.lanes.splat(cx.chunk.inputs.dt));
        let goal = rig.allowed(Angles { yaw: start.yaw + turn.yaw, pitch: start.pitch + turn.pitch });
        State { pivot: Pivot::at_rest(cx), goal, ..cx.zero() }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: State<F>, rig: Rig<F>, cx: &Context<'_, F>) -> State<F> {
        let (mut goal, mut flick, mut turned): (_, F, F) = (state.goal, cx.zero(), cx.zero());
        if cx.chunk.controls.steering.any() {
            let (input, dt) = (steering(cx), cx.batch.lanes.splat(cx.chunk.inputs.dt));
            let turn = add_scaled(input.by, input.rate, dt);
            goal = Angles { yaw: goal.yaw + turn.yaw, pitch: goal.pitch + turn.pitch };
            // A flick goes the short way round. A rate does not, or a slow camera would turn against the stick.
            flick = select(input.by.yaw.abs().above(0.0), state.lag.yaw - wrap(state.lag.yaw - input.by.yaw), flick);
            turned = input.rate.yaw * dt;
        }
        // Adding a zero leaves no negative zero, so a page without input gives the bits that one with it does.
        let goal = rig.allowed(Angles { yaw: goal.yaw + 0.0, pitch: goal.pitch + 0.0 });
        let moved = Angles { yaw: flick + turned, pitch: goal.pitch - state.goal.pitch };
        State {
            pivot: state.pivot.damped(rig.decay, cx),
            goal,
            lag: rig.angle_decay.step(state.lag, moved),
            off_shape: rig.decay.fade(state.off_shape),
        }
    }

    #[inline(always)]
    fn place<F: Lanes>(state: State<F>, rig: Rig<F>, cx: &Context<'_, F>) -> Placement<F> {
        let pivot = cx.subject.point + state.pivot.lag;
        let ring = add_scaled(state.off_shape, rig.profile.at(state.goal.pitch + state.lag.pitch), state.pivot.zoom);
        let arm = Vec3::cylindrical(state.goal.yaw + state.lag.yaw, ring.radius.at_least(0.0), ring.height);
        Placement { position: pivot + arm, pivot }
    }

    #[inline(always)]
    fn publish<F: Lanes>(seed: Seed<F>, state: State<F>, _: Rig<F>, pivot: Vec3<F>) -> Seed<F> {
        seed.with_pivot(pivot).with_angles(state.goal.yaw, state.goal.pitch)
    }

    #[inline(always)]
    fn consume<F: Lanes>(seed: Seed<F>, rig: Rig<F>, cx: &Context<'_, F>) -> (State<F>, F::Mask) {
        let (zoom, angular) = (cx.zoom(), seed.has_angles.is_set());
        let pivot = select(seed.has_pivot.is_set(), seed.pivot, cx.previous_point());
        let arm = seed.position - pivot;
        let seen = Ring { height: arm.z, radius: arm.flat_length() };
        // Straight above the pivot a position has no yaw of its own, and noise must not choose one.
        let stand_in = select(angular, seed.yaw, rig.authored.yaw);
        let seen_yaw = select(seen.radius.below(1e-3), stand_in, arm.yaw());
        let mut goal = Angles { yaw: seed.yaw, pitch: seed.pitch };
        if cx.batch.any(!angular & cx.batch.mask(cx.chunk.marks[Mark::Adopting])) {
            let pitch = rig.profile.pitch_nearest(add_scaled(cx.zero(), seen, zoom.inverse()));
            goal = select(angular, goal, Angles { yaw: seen_yaw, pitch });
        }
        let goal = rig.allowed(goal);
        let state = State {
            pivot: Pivot { lag: pivot - cx.previous_point(), zoom },
            goal,
            lag: Angles { yaw: wrap(seen_yaw - goal.yaw), pitch: cx.zero() },
            off_shape: add_scaled(seen, rig.profile.at(goal.pitch), -zoom),
        };
        (state, cx.batch.mask(u64::MAX))
    }

    fn outcome(has_angles: bool, _: bool) -> Outcome {
        if has_angles { Outcome::Angular } else { Outcome::Position }
    }

    fn keep(state: State<f32>) -> [f32; 2] {
        [state.goal.yaw, state.goal.pitch]
    }

    fn resume([yaw, pitch]: [f32; 2]) -> State<f32> {
        State { goal: Angles { yaw, pitch }, ..State::default() }
    }
}
