//! Facing along a line of sight without flipping when it passes the vertical.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use crate::kernel::context::Context;
use crate::kernel::marks::Mark;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{Quat, TINY, Vec3, wrap};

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
pub fn turn_by<F: Lanes>(last: F, turn: F, bounded: F::Mask, dt: F) -> (F, F::Mask) {
    let most = dt * MAX_TURN_RATE;
    let short = bounded & most.less_than(turn.abs());
    (last + select(short, turn.within(-most, most), turn), short)
}

/// The lanes where [`Quat::facing`] will not do for a sight of this flat and full length.
#[inline(always)]
pub fn is_awkward<F: Lanes>(flat: F, distance: F) -> F::Mask {
    flat.less_than(distance * NEAR_VERTICAL) | distance.below(NO_SIGHT) | distance.above(1e8)
}

#[inline(always)]
pub fn is_steep<F: Lanes>(sight: Vec3<F>, flat: F) -> F::Mask {
    flat.less_than(sight.z.abs())
}

/// A quicker test that takes in every sight that is awkward or steep.
#[inline(always)]
pub fn is_doubtful<F: Lanes>(sight: Vec3<F>, flat: F, distance: F) -> F::Mask {
    flat.less_than(sight.z.abs().at_least(NO_SIGHT)) | distance.above(1e8)
}

/// A steep sight that crossed the cone unseen has turned by 20° or more, and 0.985 is the cosine of half that.
#[inline(always)]
pub fn is_whipped<F: Lanes>(rotation: Quat<F>, last: Quat<F>) -> F::Mask {
    rotation.dot(last).abs().below(0.985)
}

/// What decides how fast a camera may turn.
pub struct Turner<F: Lanes> {
    last_rotation: Quat<F>,
    /// The cameras that woke in this step, and so may turn at any rate.
    fresh: F::Mask,
    /// The cameras that are catching up after passing the vertical.
    turning: F::Mask,
}

/// A camera turned along a sight.
pub struct Faced<F: Lanes> {
    pub rotation: Quat<F>,
    /// The distance to the look point, in metres.
    pub focus: F,
    /// The cameras that still have to catch up.
    pub turning: F::Mask,
}

impl<F: Lanes> Turner<F> {
    #[inline(always)]
    pub fn new(last_rotation: Quat<F>, cx: &impl Context<F>) -> Self {
        Self { last_rotation, fresh: cx.is_fresh(), turning: cx.marked(Mark::Turning) }
    }

    /// The heading that a line of sight asks for, and where the rate of turn is bounded.
    #[inline(always)]
    pub fn wanted(&self, sight: Vec3<F>) -> (F, F::Mask) {
        let (now, before) = (sight * sight.length().at_least(TINY).inverse(), self.last_rotation.forward());
        // A fast subject can cross the whole cone within a step, so the path between two steep directions counts too.
        let steep =
            before.z.abs().above(FRAC_1_SQRT_2) & now.z.abs().above(FRAC_1_SQRT_2) & (before.z * now.z).above(0.0);
        let way = (now - before).flat();
        let closest = before.flat() + way * (-before.dot(way) / way.dot(way).at_least(TINY)).between(0.0, 1.0);
        let near_vertical =
            now.flat_length().below(NEAR_VERTICAL) | (steep & closest.flat_length().below(NEAR_VERTICAL));
        let bounded = (near_vertical | self.turning) & !self.fresh;
        let held = select(self.fresh, now.x.zero(), self.last_rotation.heading());
        (select(now.flat_length().below(NO_HEADING), held, sight.heading()), bounded)
    }

    /// The level rotation that faces along `sight`, as far as the bound on the rate of turn allows.
    #[inline(always)]
    pub fn face(&self, sight: Vec3<F>, cx: &impl Context<F>) -> Faced<F> {
        let (flat, distance) = (sight.flat_length(), sight.length());
        let direct = Quat::facing(sight, flat, distance);
        let whipped = is_steep(sight, flat) & is_whipped(direct, self.last_rotation);
        let awkward = is_awkward(flat, distance) | whipped | self.turning;
        if !cx.any(awkward) {
            return Faced { rotation: direct, focus: distance, turning: !cx.all() };
        }
        let ((wanted, bounded), last) = (self.wanted(sight), self.last_rotation.heading());
        let (heading, short) = turn_by(last, wrap(wanted - last), bounded, cx.dt());
        let turned = select(distance.below(NO_SIGHT), self.last_rotation, Quat::level(heading, sight.pitch()));
        Faced {
            rotation: select(awkward, turned, direct),
            focus: distance.at_least(NO_SIGHT),
            turning: awkward & short,
        }
    }
}
