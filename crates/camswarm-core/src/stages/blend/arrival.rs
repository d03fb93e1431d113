//! Arriving without a flip at a camera that looks straight down or up, or at something very close.
//!
//! The line of sight only comes round to such a camera's in the last centimetres, so the view turns ahead of it.

use std::f32::consts::PI;

use super::picture::Picture;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{unwrap, wrap};
use crate::stages::aim::turning::NEAR_VERTICAL;

/// A shorter line of sight is judged against this length, in metres. Within a sixth of it, a look point is very close.
const SHORT_SIGHT: f32 = 1.5;

/// Where arriving at a camera needs no help.
#[inline(always)]
pub fn is_easy<F: Lanes>(destination: Picture<F>) -> F::Mask {
    let sight = destination.look_point - destination.position;
    let scale = sight.dot(sight).at_least(SHORT_SIGHT * SHORT_SIGHT);
    (scale * (2.0 * NEAR_VERTICAL * NEAR_VERTICAL)).less_than(sight.flat().dot(sight))
}

/// A heading and a pitch, held within `slack` of an awkward destination's. For any other they stay as they are.
#[inline(always)]
pub fn arriving<F: Lanes>(heading: F, pitch: F, last_heading: F, destination: Picture<F>, slack: F) -> (F, F) {
    let (sight, goal) = (destination.look_point - destination.position, destination.attitude);
    let (square, flat_square) = (sight.dot(sight), sight.flat().dot(sight));
    // It reaches half a turn, and so allows anything, 10° from the vertical.
    let freedom = square.at_least(SHORT_SIGHT * SHORT_SIGHT).inverse() * (PI / (NEAR_VERTICAL * NEAR_VERTICAL));
    let aside = unwrap(heading - goal.heading, wrap(last_heading - goal.heading));
    (
        held(heading, goal.heading, aside, slack + flat_square * freedom),
        held(pitch, goal.pitch, pitch - goal.pitch, slack + square * freedom),
    )
}

#[inline(always)]
fn held<F: Lanes>(angle: F, goal: F, away: F, allowed: F) -> F {
    select(allowed.less_than(away.abs()), goal + away.within(-allowed, allowed), angle)
}
