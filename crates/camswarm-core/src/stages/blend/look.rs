//! The rotation that a blend wants: its mixed attitude, turned to its look point.

use super::picture::{Attitude, Picture};
use crate::model::pose::{Shot, Stance};
use crate::model::screen::Sight;
use crate::simd::lanes::{Lanes, apart, select};
use crate::simd::math::{Quat, TINY, Vec3, add_scaled, atan2, mix, unwrap, wrap};
use crate::stages::aim::showing::{CLOSE, NO_HEADING, arc, middle, showing, spot_of};

/// The tilt from which an end counts as upside down, in radians: about 115°.
const INVERTED_FROM: f32 = 2.0;

/// There the short way between the ends changes sides, so their mix jumps.
#[inline(always)]
pub fn is_inverted<F: Lanes>(attitude: Attitude<F>) -> F::Mask {
    (attitude.pitch * attitude.pitch + attitude.roll * attitude.roll).above(INVERTED_FROM * INVERTED_FROM)
}

/// An end's attitude. One that looks at a point is taken to be level, unless the blend `is_eased`.
#[inline(always)]
pub fn attitude_of<F: Lanes>(shot: Shot<F>, is_eased: F::Mask) -> Attitude<F> {
    let attitude = Attitude::of(shot.pose.rotation);
    Attitude {
        roll: select(shot.is_at_least(Stance::Turning) & !is_eased, shot.focus.zero(), attitude.roll),
        ..attitude
    }
}

/// How many metres of the mixed attitude's forward are added to the line of sight.
///
/// The line to an end's look point turns late and fast if that is close to the end, so the attitude leads the way.
/// A long `line` needs no lead, and would only wobble as that end passed its subject.
#[inline(always)]
pub fn lead_for<F: Lanes>(shot: Shot<F>, line: Vec3<F>) -> F {
    let shortness = (-line.length() + 6.0 * CLOSE).at_least(0.0) * (1.0 / CLOSE);
    select(shot.focus.above(0.0), (-shot.focus + CLOSE).at_least(0.0) * shortness.at_most(3.0), shot.focus.zero())
}

/// With a level horizon. `correction` is from the attitude's heading to the sight's, without wrapping.
#[inline(always)]
pub fn level<F: Lanes>(picture: Picture<F>, sight: Sight<F>, correction: &mut F) -> Quat<F> {
    let (free, line, looking) = (picture.attitude, sight.direction, picture.looking.between(0.0, 1.0));
    let heading = select(sight.is_blind() | line.flat_length().below(2.0 * NO_HEADING), free.heading, line.heading());
    let pitch = select(sight.is_blind(), free.pitch, line.pitch());
    let turn = unwrap(heading - free.heading, *correction);
    // Whole turns make no difference at either extreme, so that is where they are dropped.
    *correction = select(looking.above(0.9999) | looking.below(0.0001), wrap(turn), turn);
    Attitude { heading: free.heading + *correction * looking, pitch: mix(free.pitch, pitch, looking), roll: free.roll }
        .rotation()
}

/// By the least turn, which leaves the turn about the line of sight to the easing. Returns too where the sight is so
/// far from the attitude that the least turn may change sides.
#[inline(always)]
pub fn eased<F: Lanes>(free: Quat<F>, sight: Sight<F>, looking: F) -> (Quat<F>, F::Mask) {
    let spot = select(sight.is_blind(), middle(looking), spot_of(free, sight.direction));
    let turn = arc(middle(looking), spot).to_vector() * looking.between(0.0, 1.0);
    (free * Quat::from_vector(turn), spot.y.below(-0.5))
}

/// The roll from one rotation to another that faces about the same way.
#[inline(always)]
pub fn lean_between<F: Lanes>(from: Quat<F>, to: Quat<F>) -> F {
    let roll = from.inverse() * showing(to, from.forward(), middle(from.w));
    wrap(atan2(roll.axis.y, roll.w) * 2.0)
}

/// `wanted`, but where `bounded` only as far from `last` as `most` gives for the angle between them. Returns the
/// lanes that fall short too.
#[inline(always)]
pub fn catch_up<F: Lanes>(
    last: Quat<F>,
    wanted: Quat<F>,
    bounded: F::Mask,
    most: impl Fn(F) -> F,
) -> (Quat<F>, F::Mask) {
    apart!(last.w, {
        let back = (last * wanted.inverse()).to_vector();
        let angle = back.length();
        let left = angle - most(angle);
        let short = bounded & left.above(1e-5);
        (select(short, (Quat::from_vector(back * (left / angle.at_least(TINY))) * wanted).normalized(), wanted), short)
    })
}

/// [`catch_up`] by heading and tilt, which keeps a level view level. Neither rotation may be [far over](is_far_over).
#[inline(always)]
pub fn catch_up_level<F: Lanes>(
    last: Quat<F>,
    wanted: Quat<F>,
    bounded: F::Mask,
    most: impl Fn(F) -> F,
) -> (Quat<F>, F::Mask) {
    apart!(last.w, {
        let (from, to) = (Attitude::of(last), Attitude::of(wanted));
        let way = Attitude { heading: wrap(to.heading - from.heading), ..add_scaled(to, from, last.w.splat(-1.0)) };
        let angle = Vec3::new(way.heading, way.pitch, way.roll).length();
        let short = bounded & (most(angle) + 1e-5).less_than(angle);
        (select(short, add_scaled(from, way, most(angle) / angle.at_least(TINY)).rotation(), wanted), short)
    })
}

/// Where a rotation is tilted by more than a little over a right angle.
#[inline(always)]
pub fn is_far_over<F: Lanes>(Quat { axis, .. }: Quat<F>) -> F::Mask {
    (axis.x * axis.x + axis.y * axis.y).above(0.7)
}
