//! A running blend's clock, and the weights that it gives the kernel.

use super::{Blend, BlendPivot, BlendShape, Easing};
use crate::lanes::record;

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
        /// How far its rotation may still trail the subject, in radians.
        slack: F,
        }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Timing {
    /// In seconds. It is 64-bit so that a long blend of short steps ends on time.
    remaining: f64,
    duration: f32,
    /// The seconds that remained at the start: less than `duration` after a reversal.
    span: f32,
    /// The seconds over which a carried velocity dies out.
    horizon: f32,
    /// A reversal's difference from its easing at the start, and that difference's rate.
    lead: f32,
    lead_rate: f32,
    weight: f32,
    weight_rate: f32,
    pub easing: Easing,
    pub shape: BlendShape,
    pub pivot: BlendPivot,
    pub origin: Origin,
}

impl Timing {
    pub fn new(blend: &Blend, origin: Origin) -> Self {
        let Blend { duration, easing, shape, pivot, .. } = *blend;
        let (lead, lead_rate, weight, weight_rate) = (0.0, 0.0, 0.0, 0.0);
        let (remaining, span, horizon) = (f64::from(duration), duration, duration);
        Self { remaining, duration, span, horizon, lead, lead_rate, weight, weight_rate, easing, shape, pivot, origin }
    }

    /// A blend that takes over from this one.
    pub fn interrupted_by(&self, blend: &Blend) -> Self {
        // A quick blend's speed would carry the view far away over the whole of a slow one.
        let carried = self.elapsed() < f64::from(self.horizon);
        let horizon = blend.duration.min(if carried { self.horizon } else { self.duration });
        Self { horizon, ..Self::new(blend, Origin::Mixture) }
    }

    /// The way back along the same path, timed by `blend`, for steps of about `dt`.
    pub fn reversed_by(&self, blend: &Blend, dt: f64) -> Self {
        let (duration, start) = (f64::from(blend.duration), 1.0 - self.progress());
        let (remaining, probe) = (duration * self.progress(), dt.max(1e-4));
        let easing_rate = (blend.easing.at(start + probe / duration) - blend.easing.at(start)) / probe;
        let pivot = match self.pivot {
            BlendPivot::Source => BlendPivot::Destination,
            BlendPivot::Destination => BlendPivot::Source,
            BlendPivot::Shared => BlendPivot::Shared,
        };
        let back = self.interrupted_by(blend);
        Self {
            remaining,
            span: remaining as f32,
            horizon: back.horizon.min(remaining as f32),
            lead: 1.0 - self.weight - blend.easing.at(start) as f32,
            lead_rate: -self.weight_rate - easing_rate as f32,
            weight: 1.0 - self.weight,
            weight_rate: -self.weight_rate,
            shape: self.shape,
            pivot,
            origin: Origin::Camera,
            ..back
        }
    }

    /// Before easing, 0 to 1.
    #[inline]
    pub fn progress(&self) -> f64 {
        (1.0 - self.remaining / f64::from(self.duration)).clamp(0.0, 1.0)
    }

    /// The destination's share in the last tick.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    fn elapsed(&self) -> f64 {
        (f64::from(self.span) - self.remaining).max(0.0)
    }

    /// Returns whether the blend has ended.
    #[inline]
    pub fn advance(&mut self, dt: f64) -> bool {
        self.remaining -= dt;
        // The slack covers a duration's rounding to 32 bits.
        self.remaining <= f64::from(self.duration) * 1e-6 + 1e-9
    }

    /// Works out the destination's share in this tick.
    #[inline(always)]
    pub fn weigh(&mut self, per_second: f32) -> f32 {
        let mut weight = self.easing.at(self.progress()) as f32;
        if self.lead != 0.0 || self.lead_rate != 0.0 {
            let (offset, drift) = self.carried();
            weight += self.lead * offset + self.lead_rate * drift;
        }
        if per_second > 0.0 {
            self.weight_rate = (weight - self.weight) * per_second;
        }
        self.weight = weight;
        weight
    }

    /// The two cubic Hermite curves that start with a value or with a slope, and end with neither.
    fn carried(&self) -> (f32, f32) {
        let elapsed = self.elapsed() as f32;
        let (done, left) = (elapsed / self.span, (1.0 - elapsed / self.horizon).max(0.0));
        (1.0 - done * done * (3.0 - 2.0 * done), if self.easing.kicks() { 0.0 } else { elapsed * left * left })
    }

    /// Only good after [`Timing::weigh`].
    #[inline]
    pub fn fading(&self) -> Fading<f32> {
        let (offset, drift) = if self.origin == Origin::Mixture { self.carried() } else { (0.0, 0.0) };
        // The slack runs out a few ticks early, since a camera that looks straight down keeps the heading it is left.
        let early = (self.span * 0.25).min(0.05);
        Fading {
            offset: if self.easing.kicks() { 1.0 - self.weight } else { offset },
            drift,
            slack: 4.0 * std::f32::consts::PI * ((self.remaining as f32 - early) / self.span).max(0.0),
        }
    }
}

#[cfg(feature = "save")]
crate::saved::fields!(Timing {
    remaining, duration, span, horizon, lead, lead_rate, weight, weight_rate, easing, shape, pivot, origin,
} if |timing| {
    let seconds = [timing.remaining, timing.span.into(), timing.horizon.into()];
    seconds.iter().all(|&seconds| seconds > 0.0 && seconds <= f64::from(timing.duration))
        && [timing.lead, timing.weight].iter().all(|share| share.abs() <= 1e12)
});
