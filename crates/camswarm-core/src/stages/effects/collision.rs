//! Collision: pulling a view towards its subject until nothing is between them.

use super::gentle::Gentleness;
use crate::base::settings::{Checker, settings};
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{HALF_WAY, TINY, Vec3, half_sin_cos, metres, mix};

settings! {
    /// Pulls the camera towards its body's target at once when something comes between them, and eases it back out.
    ///
    /// The host answers its probes, in a split step.
    #[derive(Copy)]
    pub struct Collision {
        /// How far above the target the camera is pulled to, in metres. The default is the height of the aim's
        /// `offset`. For a `third_person` it is that of its own, or of its shoulder if `offset` does not raise it.
        height: Option<f32> as f32 = None,
        /// The room kept around the near plane, in metres, 0 or more. Shake moves the camera by at most this much.
        margin: f32 = 0.1,
        /// Seconds that it stays in once the way is clear, 0 or more, so that it does not flicker at an edge.
        hold: f32 = 0.2,
        /// Seconds after that to get half way out, 0 or more.
        halflife: f32 = 0.25,
        /// The nearest that it is pulled to the point that it casts from, in metres, 0 or more. That may be in a wall.
        min_distance: f32 = 0.0,
        /// Seconds for which something may be in the way before it pulls in, 0 or more, unless it would touch the camera.
        ignore_for: f32 = 0.0,
    }
}

impl Collision {
    pub(crate) fn check(&self, check: &mut Checker) {
        check.finite("height", self.height.as_slice());
        check.not_negative("margin", self.margin);
        check.not_negative("hold", self.hold);
        check.not_negative("min_distance", self.min_distance);
        check.not_negative("ignore_for", self.ignore_for);
        check.not_negative("halflife", self.halflife);
    }

    pub(crate) fn gentleness(&self, shoulder: Vec3<f32>) -> Gentleness<f32> {
        Gentleness { shoulder, min_distance: metres(self.min_distance), ignore_for: self.ignore_for.at_most(1e9) }
    }

    pub(crate) fn clearance(&self, subject_height: f32) -> Clearance<f32> {
        // Only the height, since a point beside the shoulder may be inside the wall that the target leans on.
        let height = metres(self.height.unwrap_or(subject_height));
        let [hold, halflife] = [self.hold, self.halflife].map(|seconds| seconds.at_most(1e9));
        Clearance { strength: 1.0, margin: metres(self.margin), loyalty: 1.0, height, hold, halflife }
    }
}

record! {
    /// A [`Collision`] as a view has it.
    pub struct Clearance<F> {
        /// The share of the pull that is shown, 0 to 1.
        strength: F,
        margin: F,
        /// 1, or less in a blend to another subject. Below a half, the other subject takes over.
        loyalty: F,
        height: F,
        hold: F,
        halflife: F,
    }
}

record! {
    pub struct PullIn<F> {
        /// The share of the way to the subject that it is pulled, 0 to 1.
        pull: F,
        /// How fast that changes, in units of the spring's time.
        speed: F,
        /// Seconds until it eases out.
        wait: F,
        /// From the raw position to the one shown.
        moved: Vec3<F>,
        /// The length of the way to the subject, or 0 at first.
        length: F,
        /// From the raw position to the end of the probe: what was left of the pull towards another subject.
        carried: Vec3<F>,
    }
}

impl<F: Lanes> Clearance<F> {
    /// The point that it casts from, for a target at this position.
    #[inline(always)]
    pub fn origin(self, target: Vec3<F>) -> Vec3<F> {
        target.with_z(target.z + self.height)
    }

    /// Shortens shake's move, since collision has cleared only its margin around the near plane.
    #[inline(always)]
    pub fn limit_shake(self, offset: Vec3<F>) -> Vec3<F> {
        let within_margin = (self.margin / offset.length().at_least(TINY)).at_most(1.0);
        offset * mix(self.margin.splat(1.0), within_margin, self.strength)
    }
}

/// The radius of the sphere through the near plane's corners, for each metre of `near`. That sphere holds the plane
/// whichever way the view turns.
#[inline(always)]
pub fn corner_reach<F: Lanes>(fov_deg: F, aspect: F) -> F {
    let (sin, cos) = half_sin_cos(fov_deg * 1.0_f32.to_radians());
    (cos * cos + sin * sin * (aspect * aspect + 1.0)).sqrt() / cos
}

record! {
    /// What a probe's answer asks of a view.
    pub struct Obstruction<F> {
        /// From the probe's end to the point that it casts from.
        way_in: Vec3<F>,
        length: F,
        /// The share of that way which it must go, 0 to 1.
        needed: F,
    }
}

impl<F: Lanes> Obstruction<F> {
    /// `free` is how far the probe went.
    #[inline(always)]
    pub fn new(way_in: Vec3<F>, free: F) -> Self {
        let length = way_in.length();
        Self { way_in, length, needed: (length - free.lesser(length)) / length.at_least(TINY) }
    }
}

impl<F: Lanes> PullIn<F> {
    /// Where a pull is more than is needed.
    #[inline(always)]
    pub fn is_easing(self, obstruction: Obstruction<F>) -> F::Mask {
        (self.in_metres(obstruction).pull - obstruction.needed).above(0.0)
    }

    /// With its pull measured along this step's way.
    ///
    /// A wall holds the view at a distance, whatever the arm does behind it. Once the view is easing out of a way that
    /// is clear, it grows with the arm again.
    #[inline(always)]
    fn in_metres(self, Obstruction { length, needed, .. }: Obstruction<F>) -> Self {
        let is_held = needed.above(0.0) | self.wait.above(0.0) | length.less_than(self.length);
        let pull = (self.pull.one_minus() * self.length / length.at_least(TINY)).one_minus().at_least(0.0);
        Self { pull: select(is_held & self.pull.above(0.0) & self.length.above(0.0), pull, self.pull), ..self }
    }

    /// One step. `any_easing` may only be false if no lane [is easing](Self::is_easing).
    #[inline(always)]
    pub fn step(self, obstruction: Obstruction<F>, clearance: Clearance<F>, dt: F, any_easing: bool) -> Self {
        let Obstruction { way_in, length, needed } = obstruction;
        let state = if any_easing {
            eased(self.in_metres(obstruction), needed, clearance, dt)
        } else {
            Self { pull: needed + 0.0, speed: needed.zero(), wait: clearance.hold, ..self }
        };
        Self { moved: way_in * (state.pull * clearance.strength) + self.carried * clearance.strength, length, ..state }
    }
}

/// In at once; out after the hold, on a critically damped spring that is exact for any step.
#[inline(always)]
fn eased<F: Lanes>(state: PullIn<F>, needed: F, clearance: Clearance<F>, dt: F) -> PullIn<F> {
    /// Nothing is left after this much of the spring's time.
    const SETTLED: f32 = 20.0;
    let (zero, excess) = (needed.zero(), state.pull - needed);
    let z = ((-state.wait + dt).at_least(0.0) * HALF_WAY as f32 / clearance.halflife.at_least(1e-6)).at_most(SETTLED);
    let (decay, swing) = (exp_minus(z), (state.speed + excess) * z);
    let (left, speed) = ((excess + swing) * decay, (state.speed - swing) * decay);
    let (easing, moving) = (excess.above(0.0), excess.above(0.0) & left.above(1e-6));
    PullIn {
        pull: needed + select(moving, left, zero),
        speed: select(moving, speed, zero),
        wait: select(easing, (state.wait - dt).at_least(0.0), clearance.hold),
        ..state
    }
}

/// `exp(-z)` for `z` from 0 to 20, good to about 3e-6.
#[inline(always)]
fn exp_minus<F: Lanes>(z: F) -> F {
    let x = z * (1.0 / 16.0);
    let mut growth = z.splat(1.0);
    for term in [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0_f32] {
        growth = growth * x * (1.0 / term) + 1.0;
    }
    for _ in 0..4 {
        growth = growth * growth;
    }
    growth.inverse()
}
