//! The pop rule: a step is a pop if neither the motion before it nor the motion after it accounts for it.
//!
//! Speed alone says nothing, and neither does a sudden change of speed: a `linear` easing starts with one. But at
//! such a kink a step's velocity still lies between those of its neighbours, and at a jump it does not.

use glam::Vec3;

/// Smaller jumps are not seen, in metres.
const LEAST_JUMP: f32 = 0.05;
/// The same in radians.
const LEAST_TWIST: f32 = 2.0_f32.to_radians();
/// A bend in a fast path stays below this share of its speed. A jump out and straight back comes to 1.
const SHARE_OF_SPEED: f32 = 0.75;
/// An aim whose subject passes the vertical turns about it at up to this rate by design, even for a single tick.
const OVERHEAD_TURN_RATE: f32 = 720.0_f32.to_radians();

/// How a view moved from one tick to the next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub seconds: f32,
    /// In metres a second.
    pub velocity: Vec3,
    /// The axis of its turn, times radians a second.
    pub spin: Vec3,
    /// The view's up, if it looked within 45° of straight up or down.
    pub steep: Option<Vec3>,
}

pub fn is_pop(before: &Step, step: &Step, after: &Step) -> bool {
    let stands_out = |excess: Vec3, before: Vec3, after: Vec3, least: f32| {
        excess.length() > (least / step.seconds).max(SHARE_OF_SPEED * before.length().max(after.length()))
    };
    let jump = beyond(before.velocity, after.velocity, step.velocity);
    let mut twist = beyond(before.spin, after.spin, step.spin);
    if let Some(up) = step.steep {
        twist -= up * twist.dot(up).clamp(-OVERHEAD_TURN_RATE, OVERHEAD_TURN_RATE);
    }
    stands_out(jump, before.velocity, after.velocity, LEAST_JUMP)
        || stands_out(twist, before.spin, after.spin, LEAST_TWIST)
}

/// True of every pop, and known a step sooner: no mix of its neighbours is further from a step than the one before is.
pub fn may_be_pop(before: &Step, step: &Step) -> bool {
    step.velocity.distance(before.velocity) * step.seconds > LEAST_JUMP
        || step.spin.distance(before.spin) * step.seconds > LEAST_TWIST
}

/// What is left of `rate` once the nearest mix of `before` and `after` is taken off.
fn beyond(before: Vec3, after: Vec3, rate: Vec3) -> Vec3 {
    let change = after - before;
    let mix = (rate - before).dot(change) / change.length_squared().max(f32::MIN_POSITIVE);
    rate - before - change * mix.clamp(0.0, 1.0)
}
