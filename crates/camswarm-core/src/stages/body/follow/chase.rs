//! The chase camera for vehicles: its offset may swing or stay level, and its lag may be bounded.

use super::axes::{locked, locks_of};
use super::{Follow, FollowAxes, FollowState};
use crate::base::limits::MAX_METRES;
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, PackedSpring, Quat, Spring, Vec3, metres, softly_within};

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

    /// The move that the springs damp in this step, and the turn that the swing does.
    #[inline(always)]
    fn motion(self, cx: &impl Context<F>) -> (Vec3<F>, Vec3<F>) {
        let (target, offset) = (cx.target_rotations(), own_offset(cx));
        let (now, before) = (self.carrier(target.rotation), self.carrier(target.previous));
        let travelled = cx.subject().moved - (target.rotation.rotate(offset) - target.previous.rotate(offset));
        let swings = is_at_least(self.arm, Arm::LevelSwinging as u8);
        let moved = select(swings, travelled, travelled + (now.rotate(offset) - before.rotate(offset)));
        (
            select(is_at_least(self.arm, Arm::Level as u8), moved, cx.subject().moved),
            (now * before.inverse()).to_vector(),
        )
    }

    #[inline(always)]
    fn springs(self, dt: F) -> [Spring<F>; 3] {
        [self.sideways.unpacked(dt), self.depth.unpacked(dt), self.vertical.unpacked(dt)]
    }

    /// The rotation whose axes the half-lives are along.
    #[inline(always)]
    fn frame(self, target: Quat<F>) -> Quat<F> {
        let world = Quat { axis: target.axis * self.axes.zero(), w: self.axes.splat(1.0) };
        let own = select(is_at_least(self.axes, FollowAxes::Target as u8), target, levelled(target));
        select(is_at_least(self.axes, FollowAxes::World as u8), world, own)
    }
}

#[inline(always)]
fn rotated<F: Lanes>(state: FollowState<F>, by: Quat<F>) -> FollowState<F> {
    FollowState { lag: by.rotate(state.lag), velocity: by.rotate(state.velocity) }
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
    fn wake_moving<F: Lanes>(state: &mut ChaseState<F>, params: ChaseParams<F>, cx: &impl Context<F>) {
        let ((moved, turned), frame) = (params.motion(cx), params.frame(cx.target_rotation()));
        let own = FollowState::steady(params.springs(cx.dt()), frame.inverse().rotate(moved), cx.dt());
        *state = ChaseState { travel: rotated(own, frame), swing: params.turn.steady(turned) };
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut ChaseState<F>, params: ChaseParams<F>, cx: &impl Context<F>) {
        let ((moved, turned), frame) = (params.motion(cx), params.frame(cx.target_rotation()));
        let own = rotated(state.travel, frame.inverse()).step(params.springs(cx.dt()), frame.inverse().rotate(moved));
        *state = ChaseState { travel: rotated(own, frame), swing: params.turn.step_turn(state.swing, turned) };
    }

    #[inline(always)]
    fn place<F: Lanes>(state: ChaseState<F>, params: ChaseParams<F>, cx: &impl Context<F>) -> Placement<F> {
        let arm = (Quat::from_vector(state.swing) * params.carrier(cx.target_rotation())).rotate(own_offset(cx));
        let point = select(is_at_least(params.arm, Arm::Level as u8), cx.target_position() + arm, cx.subject().point);
        // Only what is shown is bounded and not the lag itself, so damping still does not depend on frame rate.
        Placement {
            position: locked(point + softly_within(state.travel.lag, params.max_lag), params.locks),
            pivot: cx.target_position(),
        }
    }
}
