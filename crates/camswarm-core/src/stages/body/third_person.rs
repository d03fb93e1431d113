//! The camera over a shoulder, which its viewer aims.

use std::f32::consts::FRAC_PI_2;

use super::BodyVariant;
use super::assisted::{Assisted, Steerable};
use super::orbit::Pivot;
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
use crate::simd::math::{Decay, FREE_SHARE, Quat, Vec3, half_sin_cos, metres, point, softly_within, wrap};

tracker_settings! {
    /// Stands behind a shoulder, along a heading and a pitch that input sets. The `steered` aim faces along them.
    pub struct ThirdPerson {
        /// From the shoulder back along the line of sight, in metres, 0 or more.
        distance: f32 = 4.0,
        /// From the target point to the shoulder: metres to the right, forwards and up, turned by the heading.
        shoulder: [f32; 3] as impl Into<[f32; 3]> = [0.5, 0.0, 1.5],
        /// The first heading, in degrees counter-clockwise from +Y.
        heading_deg: f32 = 0.0,
        /// The first pitch, in degrees, taken within `pitch_range_deg`. Positive looks up.
        pitch_deg: f32 = 0.0,
        /// The lowest and highest pitch, within ±89 degrees.
        pitch_range_deg: [f32; 2] = [-80.0, 80.0],
        /// The half-life of the angles, in seconds, 0 or more. At 0 the crosshair answers at once.
        turn_halflife: f32 = 0.0,
        /// The metres that it may trail the target point by, 0 or more. The default is a quarter of `distance`.
        max_lag: Option<f32> as f32 = None,
        /// Whether it wakes up at the angles that it was left at.
        resume: bool = false,
        /// Swings behind the target after this many seconds without input, 0 or more. The default is never.
        recenter_after: Option<f32> as f32 = None,
        /// Seconds to swing half of the way behind the target, or behind the line to a foe, 0 or more.
        recenter_halflife: f32 = 0.25,
    }
    /// The role of a foe; in a scene, a target's name. While that is bound, it stays behind the line to the foe.
    role lock_on
}

impl ThirdPerson {
    fn is_assisted(&self) -> bool {
        self.recenter_after.is_some() || self.lock_on.is_some()
    }
}

impl BodyVariant for ThirdPerson {
    fn code(&self) -> BodyCode {
        if self.is_assisted() { BodyCode::of::<Assisted<Self>>() } else { BodyCode::of::<Self>() }
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        if !self.is_assisted() {
            return pack(self.params(dt));
        }
        // The roles are no numbers, and are left out so that the copy allocates nothing.
        let body = Self { target: None, lock_on: None, ..*self };
        pack(Assisted { body, recenter_after: self.recenter_after, halflife: self.recenter_halflife }.params(dt))
    }

    fn is_upright(&self) -> bool {
        true
    }

    fn check(&self, check: &mut Checker) {
        check.not_negative("distance", self.distance);
        check.finite("shoulder", &self.shoulder);
        check.finite("heading_deg", &[self.heading_deg]);
        check.finite("pitch_deg", &[self.pitch_deg]);
        check.interval("pitch_range_deg", self.pitch_range_deg, -89.0..=89.0);
        check.not_negative("turn_halflife", self.turn_halflife);
        check.not_negative("max_lag", self.max_lag.unwrap_or(0.0));
        check.not_negative("recenter_after", self.recenter_after.unwrap_or(0.0));
        check.not_negative("recenter_halflife", self.recenter_halflife);
    }

    fn resumes(&self) -> bool {
        self.resume
    }
}

record! {
    pub struct Boom<F> {
        decay: Decay<F>,
        turn_decay: Decay<F>,
        shoulder: Vec3<F>,
        distance: F,
        max_lag: F,
        range: PitchRange<F>,
        authored: Angles<F>,
    }
}

record! {
    /// Its angles' yaw is a heading.
    pub struct BoomState<F> {
        pivot: Pivot<F>,
        /// Where input has sent it.
        goal: Angles<F>,
        lag: Angles<F>,
    }
}

impl<F: Lanes> BoomState<F> {
    #[inline(always)]
    fn shown(self) -> Angles<F> {
        Angles { yaw: self.goal.yaw + self.lag.yaw, pitch: self.goal.pitch + self.lag.pitch }
    }
}

/// An orbit's angles are those of the line from its pivot to the camera, which is the other way round.
#[inline(always)]
fn as_orbit<F: Lanes>(Angles { yaw, pitch }: Angles<F>) -> Angles<F> {
    Angles { yaw: wrap(yaw - FRAC_PI_2), pitch: -pitch }
}

#[inline(always)]
fn from_orbit<F: Lanes>(Angles { yaw, pitch }: Angles<F>) -> Angles<F> {
    Angles { yaw: yaw + FRAC_PI_2, pitch: -pitch }
}

impl Steerable for ThirdPerson {
    #[inline(always)]
    fn goal<F: Lanes>(state: BoomState<F>) -> Angles<F> {
        state.goal
    }

    #[inline(always)]
    fn turn<F: Lanes>(state: &mut BoomState<F>, by: Angles<F>, boom: Boom<F>) {
        state.goal = boom.range.allowed(Angles { yaw: state.goal.yaw + by.yaw, pitch: state.goal.pitch + by.pitch });
    }

    #[inline(always)]
    fn pitch_for<F: Lanes>(pitch: F, boom: Boom<F>) -> F {
        (boom.authored.pitch + pitch).within(boom.range.lowest, boom.range.highest)
    }
}

#[doc(hidden)]
impl BodyKernel for ThirdPerson {
    const ADOPTS: bool = true;
    const STEERED: bool = true;
    const GAZES: bool = true;
    const FORGETS: bool = true;

    type Params<F: Lanes> = Boom<F>;
    type State<F: Lanes> = BoomState<F>;

    fn params(&self, dt: f64) -> Boom<f32> {
        Boom {
            decay: Decay::new(self.halflife, dt),
            turn_decay: Decay::new(self.turn_halflife, dt),
            shoulder: point(self.shoulder),
            distance: metres(self.distance),
            max_lag: metres(self.max_lag.unwrap_or(self.distance / 4.0)),
            range: PitchRange::from_deg(self.pitch_range_deg),
            authored: Angles { yaw: self.heading_deg.to_radians(), pitch: self.pitch_deg.to_radians() },
        }
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut BoomState<F>, boom: Boom<F>, cx: &impl Context<F>) {
        let goal = boom.range.snapped(select(cx.marked(Mark::Resuming), state.goal, boom.authored), cx);
        *state = BoomState { pivot: Pivot::at_rest(cx), goal, lag: cx.zero() };
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut BoomState<F>, boom: Boom<F>, cx: &impl Context<F>) {
        state.pivot.lag = boom.decay.steady(cx.subject().moved);
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut BoomState<F>, boom: Boom<F>, cx: &impl Context<F>) {
        let (goal, lag) = boom.range.steered(state.goal, state.lag, boom.turn_decay, cx);
        *state = BoomState { pivot: state.pivot.damped(boom.decay, cx), goal, lag };
    }

    #[inline(always)]
    fn place<F: Lanes>(state: BoomState<F>, boom: Boom<F>, cx: &impl Context<F>) -> Placement<F> {
        let (mut lag, most) = (state.pivot.lag, boom.max_lag * state.pivot.zoom.at_most(1.0));
        let is_long = (most * most * (FREE_SHARE * FREE_SHARE)).less_than(lag.dot(lag));
        if cx.any(is_long) {
            lag = select(is_long, softly_within(lag, most), lag);
        }
        // The half angles are those that `gaze` needs too.
        let [(turn_sin, turn_cos), (tilt_sin, tilt_cos)] =
            [half_sin_cos(state.shown().yaw), half_sin_cos(state.shown().pitch)];
        let (sin, cos) = (turn_sin * turn_cos * 2.0, (turn_cos - turn_sin) * (turn_cos + turn_sin));
        let (Vec3 { x: right, y, z }, distance) = (boom.shoulder, boom.distance * state.pivot.zoom);
        let ahead = y - (tilt_cos - tilt_sin) * (tilt_cos + tilt_sin) * distance;
        let arm =
            Vec3::new(right * cos - ahead * sin, right * sin + ahead * cos, z - tilt_sin * tilt_cos * 2.0 * distance);
        let pivot = cx.subject().point + lag;
        Placement { position: pivot + arm, pivot }
    }

    #[inline(always)]
    fn gaze<F: Lanes>(state: BoomState<F>, _: F) -> Quat<F> {
        Quat::level(state.shown().yaw, state.shown().pitch)
    }

    /// Its forward is its line of sight, which passes the pivot by.
    #[inline(always)]
    fn publish<F: Lanes>(
        snapshot: SnapshotLanes<F>,
        state: BoomState<F>,
        _: Boom<F>,
        pivot: Vec3<F>,
    ) -> SnapshotLanes<F> {
        let (Angles { yaw, pitch }, forward) = (as_orbit(state.goal), Self::gaze(state, pivot.x).forward());
        SnapshotLanes { forward, ..snapshot }.with_pivot(pivot).with_angles(yaw, pitch)
    }

    /// It takes the angles or the facing, and the pivot's lag. The blend does the rest.
    #[inline(always)]
    fn adopt<F: Lanes>(
        state: &mut BoomState<F>,
        snapshot: SnapshotLanes<F>,
        boom: Boom<F>,
        cx: &impl Context<F>,
    ) -> F::Mask {
        let (mut goal, has_angles) =
            (from_orbit(Angles { yaw: snapshot.yaw, pitch: snapshot.pitch }), snapshot.has_angles.is_set());
        if cx.any(!has_angles & cx.marked(Mark::Adopting)) {
            let heading = snapshot.forward.flat().direction_or(1e-3, cx.target_rotation().flat_forward()).heading();
            goal = select(has_angles, goal, Angles { yaw: heading, pitch: snapshot.forward.pitch() });
        }
        // A pivot that is further off than it could trail is another offset's, or another target's.
        let lag = snapshot.pivot - cx.previous_point();
        let is_own = snapshot.has_pivot.is_set() & lag.length().less_than(boom.max_lag);
        let pivot = Pivot { lag: select(is_own, lag, cx.zero()), zoom: cx.zoom() };
        *state = BoomState { pivot, goal: boom.range.allowed(goal), lag: cx.zero() };
        cx.all()
    }

    fn outcome(has_angles: bool) -> Outcome {
        if has_angles { Outcome::Angular } else { Outcome::Facing }
    }

    #[inline(always)]
    fn unturned<F: Lanes>(state: BoomState<F>, before: BoomState<F>) -> BoomState<F> {
        BoomState { goal: before.goal, lag: before.lag, ..state }
    }

    // As an orbit's, since an edit may make it one.
    fn keep(state: BoomState<f32>) -> [f32; 2] {
        let Angles { yaw, pitch } = as_orbit(state.goal);
        [yaw, pitch]
    }

    fn resume([yaw, pitch]: [f32; 2]) -> BoomState<f32> {
        BoomState { goal: from_orbit(Angles { yaw, pitch }), ..BoomState::default() }
    }
}
