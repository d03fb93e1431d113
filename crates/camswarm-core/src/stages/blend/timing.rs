//! A running blend's timing, and the weights that follow from it.

use super::easing::Easing;
use super::pace::Pace;
use super::settings::{Blend, BlendLens, BlendPivot, BlendShape};
use crate::simd::lanes::record;
use crate::simd::math::smoothstep;

/// What a blend left when it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Origin {
    /// A camera, so it can be reversed.
    Camera,
    /// A camera on another target or of an older definition, or a held pose.
    Gone,
    /// Another blend: the difference from its source camera dies out as an offset.
    Mixture,
}

record! {
    /// What dies out as a blend goes on.
    pub struct Fading<F> {
        /// The share of the starting offset that is left.
        offset: F,
        /// The seconds' worth of the starting velocity that is added.
        drift: F,
        /// In seconds.
        remaining: F,
    }
}

/// What is settled when a blend begins.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub duration: f32,
    /// The seconds that remained at the start: less than `duration` after a reversal.
    span: f32,
    /// The seconds over which a carried velocity dies out.
    horizon: f32,
    /// A reversal's difference from its easing at the start, and that difference's rate.
    lead: f32,
    lead_rate: f32,
    pub easing: Easing,
    pub lens: BlendLens,
    pub shape: BlendShape,
    pub pivot: BlendPivot,
    pub origin: Origin,
    /// Whether every camera that it mixes has the same confiner.
    pub confined: bool,
}

/// What few blends have in place of their easing alone. It is kept apart, so that the others need no room for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OwnPace {
    curve: Option<[f32; 4]>,
    /// The weight that the host last held it at. Its pace covers what is left from there.
    held_at: f32,
    pub is_held: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub plan: Plan,
    pub own: OwnPace,
    /// In seconds. It is 64-bit so that a long blend of short steps ends on time.
    pub remaining: f64,
    /// The destination's share in the last tick, and its rate.
    pub weight: f32,
    pub weight_rate: f32,
}

/// Before easing, 0 to 1.
#[inline(always)]
pub fn progress(remaining: f64, duration: f32) -> f64 {
    (1.0 - remaining / f64::from(duration)).clamp(0.0, 1.0)
}

#[inline(always)]
pub fn has_ended(remaining: f64, duration: f32) -> bool {
    remaining <= slack(duration)
}

/// The seconds by which a blend may end early, which cover a duration's rounding to 32 bits.
#[inline(always)]
fn slack(duration: f32) -> f64 {
    f64::from(duration) * 1e-6 + 1e-9
}

/// The time left of a blend that is held at a weight. It is when a smoothstep has that weight, so that holding a usual
/// blend where it is moves nothing, and it is never so short that the blend has ended.
fn remaining_at(weight: f32, duration: f32) -> f64 {
    let left = 0.5 + libm::sin(libm::asin(1.0 - 2.0 * f64::from(weight)) / 3.0);
    (f64::from(duration) * left).max(2.0 * slack(duration)).min(f64::from(duration))
}

impl Timing {
    #[inline(always)]
    pub fn new(blend: &Blend, origin: Origin) -> Self {
        let Blend { duration, easing, curve, lens, shape, pivot, .. } = *blend;
        let (span, horizon) = (duration, duration);
        let plan = Plan {
            duration,
            span,
            horizon,
            lead: 0.0,
            lead_rate: 0.0,
            easing,
            lens,
            shape,
            pivot,
            origin,
            confined: false,
        };
        Self {
            plan,
            own: OwnPace { curve, ..OwnPace::default() },
            remaining: f64::from(duration),
            weight: 0.0,
            weight_rate: 0.0,
        }
    }

    /// A blend that takes over from this one.
    pub fn interrupted_by(&self, blend: &Blend) -> Self {
        // A quick blend's speed would carry the view far away over the whole of a slow one.
        let carried = self.elapsed() < f64::from(self.plan.horizon);
        let horizon = blend.duration.min(if carried { self.plan.horizon } else { self.plan.duration });
        let fresh = Self::new(blend, Origin::Mixture);
        Self { plan: Plan { horizon, confined: self.plan.confined, ..fresh.plan }, ..fresh }
    }

    /// The way back along the same path, timed by `blend`, for steps of about `dt`.
    pub fn reversed_by(&self, blend: &Blend, dt: f64) -> Self {
        let (duration, start) = (f64::from(blend.duration), 1.0 - self.progress());
        let (remaining, probe) = (duration * self.progress(), dt.max(1e-4));
        let easing_rate = (blend.pace().at(start + probe / duration) - blend.pace().at(start)) / probe;
        let pivot = match self.plan.pivot {
            BlendPivot::Source => BlendPivot::Destination,
            BlendPivot::Destination => BlendPivot::Source,
            BlendPivot::Shared => BlendPivot::Shared,
        };
        let Self { plan: back, own, .. } = self.interrupted_by(blend);
        let plan = Plan {
            span: remaining as f32,
            horizon: back.horizon.min(remaining as f32),
            lead: 1.0 - self.weight - blend.pace().at(start) as f32,
            lead_rate: -self.weight_rate - easing_rate as f32,
            lens: self.plan.lens,
            shape: self.plan.shape,
            pivot,
            origin: Origin::Camera,
            ..back
        };
        Self { plan, own, remaining, weight: 1.0 - self.weight, weight_rate: -self.weight_rate }
    }

    #[inline]
    pub fn is_pure_smoothstep(&self) -> bool {
        let Plan { easing, lead, lead_rate, .. } = self.plan;
        easing == Easing::Smoothstep && lead == 0.0 && lead_rate == 0.0 && self.own == OwnPace::default()
    }

    #[inline]
    fn pace(&self) -> Pace {
        self.own.curve.map_or(Pace::Named(self.plan.easing), Pace::Curve)
    }

    /// Stopped at a weight from 0 to 1.
    pub fn held(self, weight: f32) -> Self {
        let Plan { duration, horizon, .. } = self.plan;
        // A reversal has only part of its duration left, and perhaps none.
        let horizon = if self.plan.origin == Origin::Mixture { horizon } else { duration };
        let plan = Plan { span: duration, horizon, lead: 0.0, lead_rate: 0.0, ..self.plan };
        let own = OwnPace { held_at: weight, is_held: true, ..self.own };
        Self { plan, own, remaining: remaining_at(weight, plan.duration), ..self }
    }

    #[inline]
    pub fn progress(&self) -> f64 {
        progress(self.remaining, self.plan.duration)
    }

    /// The share of what is left that goes in a step of `dt` which has just been taken, if it is to be gone on time.
    #[inline]
    pub fn share_of_rest(&self, dt: f64) -> f32 {
        (dt / (self.until_end() + dt)) as f32
    }

    #[inline]
    fn until_end(&self) -> f64 {
        (self.remaining - slack(self.plan.duration)).max(0.0)
    }

    fn elapsed(&self) -> f64 {
        (f64::from(self.plan.span) - self.remaining).max(0.0)
    }

    /// The destination's share at the time that remains.
    #[inline]
    pub fn next_weight(&self) -> f32 {
        let (Plan { lead, lead_rate, .. }, OwnPace { held_at, is_held, .. }, pace) = (self.plan, self.own, self.pace());
        if is_held {
            return held_at;
        } else if held_at > 0.0 {
            let left = (self.remaining / remaining_at(held_at, self.plan.duration)).min(1.0);
            return held_at + (1.0 - held_at) * pace.at(1.0 - left) as f32;
        }
        let weight = pace.at(self.progress()) as f32;
        if lead == 0.0 && lead_rate == 0.0 {
            return weight;
        }
        let (offset, drift) = self.carried();
        weight + (lead * offset + lead_rate * drift)
    }

    /// The two cubic Hermite curves that start with a value or with a slope, and end with neither.
    fn carried(&self) -> (f32, f32) {
        let elapsed = self.elapsed() as f32;
        let (done, left) = (elapsed / self.plan.span, (1.0 - elapsed / self.plan.horizon).max(0.0));
        (1.0 - smoothstep(done), if self.pace().kicks() { 0.0 } else { elapsed * left * left })
    }

    #[inline]
    pub fn fading(&self) -> Fading<f32> {
        let (offset, drift) = if self.plan.origin == Origin::Mixture { self.carried() } else { (0.0, 0.0) };
        Fading {
            offset: if self.pace().kicks() { 1.0 - self.weight } else { offset },
            drift,
            remaining: self.until_end() as f32,
        }
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{OwnPace, Plan, Timing};
    use crate::base::codec::{Loaded, Reader, Saved, Writer, ensure};
    use crate::stages::blend::pace::is_curve;

    crate::base::codec::fields!(OwnPace { curve, held_at, is_held } if |own| {
        own.curve.is_none_or(is_curve) && (0.0..=1.0).contains(&own.held_at)
    });

    impl Saved for Timing {
        fn save(&self, out: &mut Writer) {
            let Plan { duration, span, horizon, lead, lead_rate, easing, lens, shape, pivot, origin, confined } =
                self.plan;
            out.put(&(self.remaining, [duration, span, horizon, lead, lead_rate, self.weight, self.weight_rate]));
            out.put(&(easing, shape, pivot, origin));
            out.put(&(confined, lens, self.own));
        }

        fn load(input: &mut Reader<'_>) -> Loaded<Self> {
            let (remaining, [duration, span, horizon, lead, lead_rate, weight, weight_rate]): (f64, [f32; 7]) =
                input.get()?;
            let (easing, shape, pivot, origin) = input.get()?;
            let (confined, lens, own) = input.since(2)?;
            let in_time = |&seconds: &f64| seconds > 0.0 && seconds <= f64::from(duration);
            let sound =
                [remaining, span.into(), horizon.into()].iter().all(in_time) && lead.abs().max(weight.abs()) <= 1e12;
            ensure(sound, "a blend's timing is out of range")?;
            let plan = Plan { duration, span, horizon, lead, lead_rate, easing, lens, shape, pivot, origin, confined };
            Ok(Self { plan, own, remaining, weight, weight_rate })
        }
    }
}
