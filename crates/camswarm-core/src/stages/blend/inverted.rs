//! Blending while one end rolls or loops through upside down.
//!
//! There the short way between the ends changes sides, so their mix jumps. The view follows it at a bounded rate.

use super::picture::Attitude;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{Quat, TINY};
use crate::stages::aim::turning::MAX_TURN_RATE;

/// The tilt from which an end counts as upside down, in radians: about 115°.
const INVERTED_FROM: f32 = 2.0;

#[inline(always)]
pub fn is_inverted<F: Lanes>(attitude: Attitude<F>) -> F::Mask {
    (attitude.pitch * attitude.pitch + attitude.roll * attitude.roll).above(INVERTED_FROM * INVERTED_FROM)
}

/// `wanted`, but where `bounded` only as far from `last` as a step allows. Returns the lanes that fall short too.
#[inline(always)]
pub fn catch_up<F: Lanes>(last: Quat<F>, wanted: Quat<F>, bounded: F::Mask, slack: F, dt: F) -> (Quat<F>, F::Mask) {
    let back = (last * wanted.inverse()).to_vector();
    let angle = back.length();
    let left = (angle - dt * MAX_TURN_RATE).lesser(slack);
    let short = bounded & left.above(0.0);
    (select(short, Quat::from_vector(back * (left / angle.at_least(TINY))) * wanted, wanted), short)
}
