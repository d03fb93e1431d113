//! Taking a viewer's input, for the bodies that are steered.

use crate::kernel::context::Context;
use crate::model::input::Angles;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, add_scaled, wrap};

record! {
    pub struct PitchRange<F> { lowest: F, highest: F }
}

impl PitchRange<f32> {
    pub fn from_deg([lowest, highest]: [f32; 2]) -> Self {
        Self { lowest: lowest.to_radians(), highest: highest.to_radians() }
    }
}

impl<F: Lanes> PitchRange<F> {
    #[inline(always)]
    pub fn allowed(self, angles: Angles<F>) -> Angles<F> {
        Angles { yaw: wrap(angles.yaw), pitch: angles.pitch.within(self.lowest, self.highest) }
    }

    /// Where a camera snaps to that starts from these angles, and takes this step's input at once.
    #[inline(always)]
    pub fn snapped(self, start: Angles<F>, cx: &impl Context<F>) -> Angles<F> {
        let (start, turn) = (self.allowed(start), cx.turn());
        self.allowed(Angles { yaw: start.yaw + turn.yaw, pitch: start.pitch + turn.pitch })
    }

    /// Where this step's input sends a `goal`, and the `lag` behind that.
    #[inline(always)]
    pub fn steered(
        self,
        before: Angles<F>,
        lag: Angles<F>,
        decay: Decay<F>,
        cx: &impl Context<F>,
    ) -> (Angles<F>, Angles<F>) {
        let (mut goal, mut flick, mut turned): (_, F, F) = (before, cx.zero(), cx.zero());
        if cx.any_steering() {
            let (input, dt) = (cx.steering(), cx.dt());
            let turn = add_scaled(input.by, input.rate, dt);
            goal = Angles { yaw: goal.yaw + turn.yaw, pitch: goal.pitch + turn.pitch };
            // A flick goes the short way round. A rate does not, or a slow camera would turn against the stick.
            flick = select(input.by.yaw.abs().above(0.0), lag.yaw - wrap(lag.yaw - input.by.yaw), flick);
            turned = input.rate.yaw * dt;
        }
        // Adding a zero leaves no negative zero, so a page without input gives the bits that one with it does.
        let goal = self.allowed(Angles { yaw: goal.yaw + 0.0, pitch: goal.pitch + 0.0 });
        (goal, decay.step(lag, Angles { yaw: flick + turned, pitch: goal.pitch - before.pitch }))
    }
}
