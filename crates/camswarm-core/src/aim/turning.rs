//! Facing along a line of sight without flipping when it passes the vertical.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use super::{Context, Facing};
use crate::lanes::{Lanes, select};
use crate::math::{Quat, TINY, Vec3, wrap};
use crate::table::Mark;

/// The bounded rate of turn, 720° a second.
pub const MAX_TURN_RATE: f32 = 4.0 * PI;
/// The sine of 10°. Within that of the vertical, the bound starts.
pub const NEAR_VERTICAL: f32 = 0.173_648_18;
/// Closer to the vertical than this sine, a heading would be rounding noise.
pub const NO_HEADING: f32 = 5e-4;
/// A look point closer than this, in metres, is at the camera.
pub const NO_SIGHT: f32 = 1e-4;

/// `last` plus as much of `turn` as a step allows where `bounded`, and the lanes that fall short.
#[inline(always)]
pub fn turn_by<F: Lanes>(last: F, turn: F, bounded: F::Mask, dt: f32) -> (F, F::Mask) {
    let most = MAX_TURN_RATE * dt;
    let short = bounded & turn.abs().above(most);
    (last + select(short, turn.between(-most, most), turn), short)
}

/// The heading that a line of sight asks for, and where the rate of turn is bounded.
#[inline(always)]
pub fn wanted_heading<F: Lanes>(sight: Vec3<F>, cx: &Context<'_, F>) -> (F, F::Mask) {
    let now = sight * sight.length().at_least(TINY).inverse();
    let before = cx.last_rotation.forward();
    // A fast subject can cross the whole cone within a step, so the path between two steep directions counts too.
    let steep = before.z.abs().above(FRAC_1_SQRT_2) & now.z.abs().above(FRAC_1_SQRT_2) & (before.z * now.z).above(0.0);
    let way = (now - before).flat();
    let closest = before.flat() + way * (-before.dot(way) / way.dot(way).at_least(TINY)).between(0.0, 1.0);
    let near_vertical = now.flat_length().below(NEAR_VERTICAL) | (steep & closest.flat_length().below(NEAR_VERTICAL));
    let bounded = (near_vertical | cx.batch.mask(cx.chunk.marks[Mark::Turning])) & !cx.fresh();
    let held = select(cx.fresh(), now.x.zero(), cx.last_rotation.heading());
    (select(now.flat_length().below(NO_HEADING), held, sight.heading()), bounded)
}

/// Faces along `sight`, horizon level.
#[inline(always)]
pub fn face<F: Lanes>(sight: Vec3<F>, cx: &mut Context<'_, F>) -> Facing<F> {
    let (flat, distance, dt) = (sight.flat_length(), sight.length(), cx.chunk.inputs.dt);
    let mut rotation = Quat::facing(sight);
    // Crossing the cone unseen takes a turn of 20° or more, and 0.985 is the cosine of half that.
    let whipped = rotation.dot(cx.last_rotation).abs().below(0.985) & flat.less_than(distance * FRAC_1_SQRT_2);
    let awkward = flat.less_than(distance * NEAR_VERTICAL) | whipped | distance.below(NO_SIGHT) | distance.above(1e8);
    let turning = cx.chunk.marks[Mark::Turning];
    if cx.batch.any(awkward) || cx.batch.any_of(turning) {
        let awkward = awkward | cx.batch.mask(turning);
        let ((wanted, bounded), last) = (wanted_heading(sight, cx), cx.last_rotation.heading());
        let (heading, short) = turn_by(last, wrap(wanted - last), bounded, dt);
        let turned = select(distance.below(NO_SIGHT), cx.last_rotation, Quat::level(heading, sight.pitch()));
        rotation = select(awkward, turned, rotation);
        cx.turning = cx.batch.rows(awkward & short);
    }
    Facing { rotation, focus: distance.at_least(NO_SIGHT) }
}
