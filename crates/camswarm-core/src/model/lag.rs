//! How far a damped look point may trail its subject: by an angle that keeps the subject in the picture.

use std::f32::consts::PI;

use super::screen::Sight;
use crate::simd::lanes::{Lanes, select};
use crate::simd::math::{TINY, Vec3, half_height, smoothstep};

/// Up to this share of the way to the picture's edge, a lag is shown as it is.
const FREE_LAG: f32 = 0.6;
/// The share that the longest lag comes close to.
pub const MOST_LAG: f32 = 0.9;

/// A lag of less than this share of the sight's length is shown as it is, whichever way it points.
#[inline(always)]
pub fn free_lag<F: Lanes>(fov_deg: F, aspect: F) -> F {
    (fov_deg * (aspect.at_most(1.0) * (PI / 720.0))).at_most(0.45)
}

/// Where a lag is more than the [`free_lag`] of the sight that includes it.
#[inline(always)]
pub fn is_long<F: Lanes>(lag: Vec3<F>, sight: Vec3<F>, free: F) -> F::Mask {
    (sight.dot(sight) * (free * free)).less_than(lag.dot(lag))
}

/// The line from the camera to a look point that is `lag` from the subject, which is at `line`.
///
/// Only what is shown is bounded and not the lag itself, so damping still does not depend on frame rate. It counts on a
/// level horizon unless the sight is steep. `any` is a guard like `Context::any`.
#[inline(always)]
pub fn lagging_sight<F: Lanes>(
    line: Vec3<F>,
    lag: Vec3<F>,
    fov_deg: F,
    aspect: F,
    any: impl Fn(F::Mask) -> bool,
) -> Vec3<F> {
    let sight = line + lag;
    let is_long = is_long(lag, sight, free_lag(fov_deg, aspect));
    if !any(is_long) {
        return sight;
    }
    std::hint::cold_path();
    select(is_long, reined_in(Sight::towards(line), lag, half_height(fov_deg), aspect), sight)
}

#[inline(always)]
fn reined_in<F: Lanes>(Sight { direction, distance }: Sight<F>, lag: Vec3<F>, height: F, aspect: F) -> Vec3<F> {
    let along = lag.dot(direction);
    // The look point stays on the subject's side of the camera, and comes close when the subject does.
    let (across, depth) = (lag - direction * along, (distance + along).within(distance * 0.3, distance * 3.0));

    // A steep camera turns about its sight as it pans, so it can count only on the shorter side.
    let (flat, square) = (direction.flat_length(), across.dot(across));
    let level = smoothstep((flat - 0.6) * (1.0 / 0.3));
    let wide = (aspect.between(1.0, 1.8) - 1.0) * level + 1.0;
    // Through a wide lens, a pan that is tilted at all turns some of a tall picture's room into its narrow side.
    let leak = direction.z * direction.z * height * height * 3.0 + 1.0;
    let tall = (aspect.inverse().between(1.0, 1.8) - 1.0) * level / leak + 1.0;
    let sideways = (across.x * direction.y - across.y * direction.x) / flat.at_least(0.5);
    let sideways = (sideways * sideways).lesser(square);
    let off = (sideways / (wide * wide) + (square - sideways) / (tall * tall)).sqrt();

    let room = (depth * height * aspect.at_most(1.0)).at_least(TINY);
    let over = (off - room * FREE_LAG).at_least(0.0);
    let cushion = room * (MOST_LAG - FREE_LAG);
    let shown = off.lesser(room * FREE_LAG) + cushion * (over / (over + cushion));
    // A look point that only the lag has brought close is moved out along its line, or it would pass for a close subject.
    let further = ((distance * 0.68).at_most(1.0) / depth.at_least(TINY)).at_least(1.0);
    (direction * depth + across * (shown / off.at_least(TINY))) * further
}
