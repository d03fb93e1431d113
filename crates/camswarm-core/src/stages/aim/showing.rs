//! Rotations that show a direction at a *spot*: a unit direction in the camera's own axes.
//!
//! Any change of rotation is a *swing*, which moves the subject in the picture, and a *twist* about the line to it,
//! which does not. A level camera must twist without bound as its subject passes the vertical, and any camera must
//! swing so as its subject passes through it. Aims, blends and collision bound the two apart, with these functions,
//! so that a slow twist never costs the subject its place.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use crate::simd::lanes::{Lanes, apart, select};
use crate::simd::math::{Quat, TINY, Vec3, atan2, wrap};

/// The bounded rate of turn, 720° a second.
pub const MAX_TURN_RATE: f32 = 4.0 * PI;
/// The sine of 10°. Within that of the vertical, the bound on the twist starts.
pub const NEAR_VERTICAL: f32 = 0.173_648_18;
/// Closer to the vertical than this sine, a heading would be rounding noise.
pub const NO_HEADING: f32 = 5e-4;
/// Within this many metres of the camera, the bound on the swing starts.
pub const CLOSE: f32 = 0.5;

/// A spot with less depth than this is well out of any usual picture.
pub const WELL_AHEAD: f32 = 0.3;

/// The spot in the middle of the picture.
#[inline(always)]
pub fn middle<F: Lanes>(lanes: F) -> Vec3<F> {
    Vec3::new(lanes.zero(), lanes.splat(1.0), lanes.zero())
}

/// The spot at which a rotation shows a unit direction.
#[inline(always)]
pub fn spot_of<F: Lanes>(rotation: Quat<F>, direction: Vec3<F>) -> Vec3<F> {
    rotation.inverse().rotate(direction)
}

/// The shortest turn from one spot to another. Half a turn goes sideways.
#[inline(always)]
pub fn arc<F: Lanes>(from: Vec3<F>, to: Vec3<F>) -> Quat<F> {
    let (zero, one) = (from.x.zero(), from.x.splat(1.0));
    let aside = Vec3::new(from.y, -from.x, zero).direction_or(1e-3, Vec3::new(one, zero, zero));
    let half_way = (from + to).direction_or(1e-3, aside);
    Quat { axis: from.cross(half_way), w: from.dot(half_way) }
}

/// `base`, after the least turn that shows a unit direction at a spot.
#[inline(always)]
pub fn showing<F: Lanes>(base: Quat<F>, direction: Vec3<F>, spot: Vec3<F>) -> Quat<F> {
    apart!(base.w, (base * arc(spot, spot_of(base, direction))).normalized())
}

/// How far a direction is from those that no level camera can show at a spot, as a sine.
#[inline(always)]
pub fn clear_of_vertical<F: Lanes>(direction: Vec3<F>, spot: Vec3<F>) -> F {
    direction.flat_length() - spot.x.abs()
}

/// Where one level rotation alone shows a direction at a spot, and changes little with either.
#[inline(always)]
fn is_plain<F: Lanes>(direction: Vec3<F>, spot: Vec3<F>) -> F::Mask {
    let off_middle = (spot.x * spot.x + spot.z * spot.z).sqrt();
    (off_middle + NEAR_VERTICAL).less_than(direction.flat_length()) & spot.y.above(WELL_AHEAD)
}

/// `base`, turned to show a unit direction at a spot. It stays level where it was and plainly can, and those lanes are
/// returned too. In the others, the twist may jump.
#[inline(always)]
pub fn corrected<F: Lanes>(base: Quat<F>, direction: Vec3<F>, spot: Vec3<F>) -> (Quat<F>, F::Mask) {
    let is_level = base.tilt().below(1e-4) & is_plain(direction, spot) & !is_upside_down(base);
    (select(is_level, level_showing(direction, spot), showing(base, direction, spot)), is_level)
}

/// Where the top of the picture points below the horizon, or along it, so that rounding does not decide for straight down.
#[inline(always)]
pub fn is_upside_down<F: Lanes>(Quat { axis, .. }: Quat<F>) -> F::Mask {
    (axis.x * axis.x + axis.y * axis.y).above(0.4999)
}

/// The level rotation that shows a unit direction at a spot, or near the vertical one that is nearly level.
#[inline(always)]
pub fn level_showing<F: Lanes>(direction: Vec3<F>, spot: Vec3<F>) -> Quat<F> {
    apart!(spot.x, {
        let flat = direction.flat_length();
        let right = spot.x.within(-flat, flat);
        let ahead = (flat * flat - right * right).at_least(0.0).sqrt();
        let heading = select(flat.below(NO_HEADING), flat.zero(), direction.heading() + atan2(right, ahead));
        showing(Quat::level(heading, atan2(direction.z, ahead) - atan2(spot.z, spot.y)), direction, spot)
    })
}

/// The rotation that looks straight down or up with a heading, turned to show a unit direction at a spot.
#[inline(always)]
pub fn top_down_showing<F: Lanes>(heading: F, direction: Vec3<F>, spot: Vec3<F>) -> Quat<F> {
    let pitch = select(direction.z.above(0.0), heading.splat(FRAC_PI_2), heading.splat(-FRAC_PI_2));
    let base = Quat::level(heading, pitch);
    // It is the middle of the picture that should not turn, so each round tips straight to where that last was.
    let mut rotation = showing(base, direction, spot);
    for _ in 0..3 {
        rotation = showing(showing(base, rotation.forward(), middle(heading)), direction, spot);
    }
    rotation
}

/// Where a direction to be shown at a spot is near the vertical, or has crossed that cone since it was `before`.
#[inline(always)]
pub fn passes_vertical<F: Lanes>(before: Vec3<F>, now: Vec3<F>, spot: Vec3<F>) -> F::Mask {
    // A fast subject can cross the whole cone within a step, so the path between two steep directions counts too.
    let steep = before.z.abs().above(FRAC_1_SQRT_2) & now.z.abs().above(FRAC_1_SQRT_2) & (before.z * now.z).above(0.0);
    let way = (now - before).flat();
    let closest = before.flat() + way * (-before.dot(way) / way.dot(way).at_least(TINY)).between(0.0, 1.0);
    !is_plain(select(steep, closest, now), spot)
}

/// A spot moved towards another by no more than `most` gives for the angle between them, and the lanes that fall short.
#[inline(always)]
pub fn swung<F: Lanes>(from: Vec3<F>, to: Vec3<F>, bounded: F::Mask, most: impl Fn(F) -> F) -> (Vec3<F>, F::Mask) {
    apart!(to.x, {
        let turn = arc(from, to).to_vector();
        let (angle, most) = (turn.length(), most(turn.length()));
        let short = bounded & (most + ROUNDING).less_than(angle);
        (select(short, Quat::from_vector(turn * (most / angle.at_least(TINY))).rotate(from), to), short)
    })
}

/// `wanted`, which shows a direction at a spot, but where `bounded` twisted only as far from `last` as `most` gives
/// for the angle between them. Returns the lanes that fall short too.
#[inline(always)]
pub fn twisted<F: Lanes>(
    last: Quat<F>,
    wanted: Quat<F>,
    (direction, spot): (Vec3<F>, Vec3<F>),
    bounded: F::Mask,
    most: impl Fn(F) -> F,
) -> (Quat<F>, F::Mask) {
    apart!(last.w, {
        let carried = showing(last, direction, spot);
        let left = carried.inverse() * wanted;
        let angle = wrap(atan2(left.axis.dot(spot), left.w) * 2.0);
        let most = most(angle.abs());
        let short = bounded & (most + ROUNDING).less_than(angle.abs());
        (select(short, carried * Quat::from_vector(spot * angle.within(-most, most)), wanted), short)
    })
}

/// An angle this small, in radians, is no turn.
const ROUNDING: f32 = 1e-5;
