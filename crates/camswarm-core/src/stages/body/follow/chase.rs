//! The chase camera for vehicles: its offset may swing or stay level, and its lag may be bounded.

use super::axes::{locked, locks_of};
use super::{Follow, FollowAxes, FollowState};
use crate::base::limits::MAX_METRES;
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, PackedSpring, Quat, TINY, Vec3, metres};

/// Up to this share of `max_lag`, a lag is shown as it is.
const FREE_SHARE: f32 = 0.5;

record! {
    pub struct ChaseParams<F> {
        sideways: PackedSpring<F>,
        depth: PackedSpring<F>,
        vertical: PackedSpring<F>,
        locks: Vec3<F>,
        turn: Decay<F>,
        max_lag: F,
        /// A [`FollowAxes`], by its number.
        axes: F,
        /// An `Arm`, by its number.
        arm: F,
    }
}

/// How the offset follows the target's turns.
#[derive(Clone, Copy)]
enum Arm {
    /// As any target point does.
    Mounted,
    /// By the heading alone. The springs damp that move too.
    Level,
    LevelSwinging,
    Swinging,
}

record! {
    pub struct ChaseState<F> {
        travel: FollowState<F>,
        /// The turn from the offset's goal to where it is, as an axis times an angle.
        swing: Vec3<F>,
    }
}

pub struct Chase<'a>(pub &'a Follow);

/// Where a number stands for this choice or a later one.
#[inline(always)]
fn is_at_least<F: Lanes>(number: F, choice: u8) -> F::Mask {
    number.above(f32::from(choice) - 0.5)
}

/// The level rotation that faces where another does.
#[inline(always)]
fn levelled<F: Lanes>(rotation: Quat<F>) -> Quat<F> {
    let one = rotation.w.splat(1.0);
    Quat::facing(rotation.flat_forward(), one, one)
}

impl<F: Lanes> ChaseParams<F> {
    /// The rotation that the offset turns with.
    #[inline(always)]
    fn carrier(self, target: Quat<F>) -> Quat<F> {
        select(is_at_least(self.arm, Arm::Swinging as u8), target, levelled(target))
    }

    /// The rotation whose axes the half-lives are along.
    #[inline(always)]
    fn frame(self, target: Quat<F>) -> Quat<F> {
        let world = Quat { axis: target.axis * self.axes.zero(), w: self.axes.splat(1.0) };
        let own = select(is_at_least(self.axes, FollowAxes::Target as u8), target, levelled(target));
        select(is_at_least(self.axes, FollowAxes::World as u8), world, own)
    }

    /// Only what is shown is bounded and not the lag itself, so damping still does not depend on frame rate.
    #[inline(always)]
    fn shown(self, lag: Vec3<F>) -> Vec3<F> {
        let (length, free, cushion) = (lag.length(), self.max_lag * FREE_SHARE, self.max_lag * (1.0 - FREE_SHARE));
        let over = (length - free).at_least(TINY);
        select(
            free.less_than(length),
            lag * ((free + cushion * (over / (over + cushion))) / length.at_least(TINY)),
            lag,
        )
    }
}

/// The offset along the target's own axes.
#[inline(always)]
fn own_offset<F: Lanes>(cx: &impl Context<F>) -> Vec3<F> {
    cx.target_rotation().inverse().rotate(cx.subject().point - cx.target_position())
}

impl BodyKernel for Chase<'_> {
    const PUBLISHES: bool = Follow::PUBLISHES;
    const FORGETS: bool = Follow::FORGETS;
    type Params<F: Lanes> = ChaseParams<F>;
    type State<F: Lanes> = ChaseState<F>;

    fn params(&self, dt: f64) -> ChaseParams<f32> {
        let Follow { halflife, turn_halflife, level, max_lag, axes, .. } = *self.0;
        let [sideways, depth, vertical] = self.0.halflives().map(|own| PackedSpring::new(own.unwrap_or(halflife), dt));
        let arm = match (turn_halflife, level) {
            (None, false) => Arm::Mounted,
            (None, true) => Arm::Level,
            (Some(_), true) => Arm::LevelSwinging,
            (Some(_), false) => Arm::Swinging,
        };
        ChaseParams {
            sideways,
            depth,
            vertical,
            locks: locks_of(self.0),
            turn: Decay::new(turn_halflife.unwrap_or(0.0), dt),
            max_lag: max_lag.map_or(1e3 * MAX_METRES, metres),
            axes: f32::from(axes as u8),
            arm: f32::from(arm as u8),
        }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut ChaseState<F>, params: ChaseParams<F>, cx: &impl Context<F>) {
        let (target, offset, dt) = (cx.target_rotations(), own_offset(cx), cx.dt());
        let (now, before) = (params.carrier(target.rotation), params.carrier(target.previous));
        state.swing = params.turn.step_turn(state.swing, (now * before.inverse()).to_vector());

        let travelled = cx.subject().moved - (target.rotation.rotate(offset) - target.previous.rotate(offset));
        let swings = is_at_least(params.arm, Arm::LevelSwinging as u8);
        let moved = select(swings, travelled, travelled + (now.rotate(offset) - before.rotate(offset)));
        let moved = select(is_at_least(params.arm, Arm::Level as u8), moved, cx.subject().moved);

        let frame = params.frame(target.rotation);
        let (lag, velocity) = (frame.inverse().rotate(state.travel.lag), frame.inverse().rotate(state.travel.velocity));
        let moved = frame.inverse().rotate(moved);
        let sideways = params.sideways.unpacked(dt).step(lag.x, velocity.x, moved.x);
        let depth = params.depth.unpacked(dt).step(lag.y, velocity.y, moved.y);
        let vertical = params.vertical.unpacked(dt).step(lag.z, velocity.z, moved.z);
        state.travel = FollowState {
            lag: frame.rotate(Vec3::new(sideways.0, depth.0, vertical.0)),
            velocity: frame.rotate(Vec3::new(sideways.1, depth.1, vertical.1)),
        };
    }

    #[inline(always)]
    fn place<F: Lanes>(state: ChaseState<F>, params: ChaseParams<F>, cx: &impl Context<F>) -> Placement<F> {
        let arm = (Quat::from_vector(state.swing) * params.carrier(cx.target_rotation())).rotate(own_offset(cx));
        let point = select(is_at_least(params.arm, Arm::Level as u8), cx.target_position() + arm, cx.subject().point);
        Placement {
            position: locked(point + params.shown(state.travel.lag), params.locks),
            pivot: cx.target_position(),
        }
    }
}
