//! The position on a cylindrical or spherical blend.

use super::context::{BlendContext, BlendFlag};
use crate::model::pose::Shot;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{TINY, Vec3, mix, sin_cos, smoothstep, unwrap};

/// The destination's share of an angle between two arms of these lengths.
///
/// An arm that is next to nothing has a wild angle, so the other's takes over.
#[inline(always)]
fn angle_weight<F: Lanes>(from: F, to: F, weight: F) -> F {
    let trust = smoothstep(from.lesser(to) / (from.greater(to) * 0.1).between(TINY, 1.0));
    // An easing that overshoots such an arm must not stay with its angle either.
    let (from_share, to_share) = (from * weight.one_minus().abs(), to * weight.abs());
    let by_length = to_share / (from_share + to_share).at_least(TINY);
    mix(weight, by_length, trust.one_minus())
}

/// An overshooting easing must not carry the view through the pivot.
#[inline(always)]
fn distance<F: Lanes>(from: F, to: F, weight: F) -> F {
    mix(from, to, weight).greater(from.lesser(to) * 0.05)
}

/// `swing` is the yaw from source to destination. Carrying it from tick to tick keeps the side that was chosen.
#[inline(always)]
pub fn curved_position<F: Lanes>(
    source: Shot<F>,
    destination: Shot<F>,
    swing: &mut F,
    cx: &impl BlendContext<F>,
) -> Vec3<F> {
    let weight = cx.weight();
    let (mut from_pivot, mut to_pivot) = (source.pivot, destination.pivot);
    if cx.any_is(BlendFlag::AboutSource) || cx.any_is(BlendFlag::AboutDestination) {
        from_pivot = select(cx.is(BlendFlag::AboutDestination), destination.pivot, source.pivot);
        to_pivot = select(cx.is(BlendFlag::AboutSource), source.pivot, destination.pivot);
    }
    let (from, to) = (source.pose.position - from_pivot, destination.pose.position - to_pivot);
    let (from_radius, to_radius, from_yaw) = (from.flat_length(), to.flat_length(), from.yaw());
    *swing = unwrap(to.yaw() - from_yaw, *swing);
    let yaw = from_yaw + *swing * angle_weight(from_radius, to_radius, weight);
    let (mut radius, mut height) = (distance(from_radius, to_radius, weight), mix(from.z, to.z, weight));
    if cx.any_is(BlendFlag::Spherical) {
        let (from_length, to_length, spherical) = (from.length(), to.length(), cx.is(BlendFlag::Spherical));
        let (sin, cos) = sin_cos(mix(from.pitch(), to.pitch(), angle_weight(from_length, to_length, weight)));
        let length = distance(from_length, to_length, weight);
        (radius, height) = (select(spherical, length * cos, radius), select(spherical, length * sin, height));
    }
    mix(from_pivot, to_pivot, weight) + Vec3::cylindrical(yaw, radius, height)
}
