//! How much of each effect a view has: its camera's amounts, or on the way to them in a blend.

use super::Effects;
use super::amounts::ClearanceFade;
use super::table::Effect;
use crate::model::input::Controls;
use crate::model::pose::Output;
use crate::page::blends::Blends;
use crate::page::cameras::Cameras;
use crate::shared::tick::Tick;
use crate::simd::lanes::Lanes;
use crate::simd::math::{mix, unwrap, wrap};
use crate::stages::effects::Amounts;

/// A view's amounts when its blend began.
#[derive(Clone, Copy, Debug)]
pub struct Fade {
    from: Amounts,
    /// The weight that the blend had still to gain: less than 1 after a reversal.
    span: f32,
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Fade { from, span } if |fade| fade.span >= 1e-6);

/// What fades read.
#[derive(Clone, Copy)]
pub struct Fader<'a> {
    pub cameras: &'a Cameras,
    pub blends: &'a Blends,
    pub controls: &'a Controls,
    pub tick: &'a Tick<'a>,
}

/// Gives the views whose camera `changed`, or was edited, its effects.
#[inline]
pub fn start_fades(effects: &mut Effects, fader: Fader<'_>, changed: impl Iterator<Item = u16>, output: &[Output]) {
    let Tick { catalog, impulses, .. } = fader.tick;
    if !catalog.has_effects && impulses.is_empty() {
        return;
    }
    for view in changed {
        if !fader.blends.has(view) {
            // After a cut, collision starts fresh.
            effects.table.take(view, Effect::Collision);
        }
        effects.fades.remove(view);
        fader.start(effects, view, output);
        // It may land within an impulse's reach.
        if !impulses.is_empty() {
            effects.jolt(view, &output[usize::from(view)]);
        }
    }
    if catalog.effects_edited {
        for (view, _) in (0..).zip(fader.cameras.views.iter()).filter(|(_, record)| record.row.is_some()) {
            fader.start(effects, view, output);
        }
    }
}

/// Runs after the blends, whose weights it reads.
#[inline]
pub fn advance_fades(effects: &mut Effects, fader: Fader<'_>) {
    for row in (0..effects.fades.rows.len()).rev() {
        let (view, fade) = (effects.fades.views()[row], effects.fades.rows[row]);
        if let Some(timing) = fader.blends.timing(view) {
            let weight = ((1.0 - timing.weight) / fade.span).between(0.0, 1.0).one_minus();
            effects.fades.rows[row].from = fader.set_amounts(effects, view, fade.from, weight);
        } else {
            effects.fades.remove(view);
            fader.settle(effects, view);
        }
    }
}

impl Fader<'_> {
    /// A fade that runs goes on. Without a blend, the amounts are set at once.
    fn start(&self, effects: &mut Effects, view: u16, output: &[Output]) {
        if !effects.acts_on(view) && self.live_amounts(view).is_none() {
            return;
        }
        effects.table.ensure(view, &output[usize::from(view)]);
        let Some(timing) = self.blends.timing(view) else { return self.settle(effects, view) };
        effects.fades.ensure(view, Fade { from: effects.amounts(view), span: (1.0 - timing.weight).at_least(1e-6) });
    }

    #[inline]
    fn live_amounts(&self, view: u16) -> Option<Amounts> {
        self.cameras.definition_of(self.cameras.views[view].row?, self.tick.catalog).camera.effects()
    }

    fn settle(&self, effects: &mut Effects, view: u16) {
        self.set_amounts(effects, view, self.live_amounts(view).unwrap_or_default(), 1.0);
    }

    /// Gives a view the mix of `from` and its live camera's amounts. Returns what to go on from.
    fn set_amounts(&self, effects: &mut Effects, view: u16, mut from: Amounts, weight: f32) -> Amounts {
        let Some(row) = self.cameras.views[view].row else { return from };
        let to = self.live_amounts(view).unwrap_or_default();
        effects.set_roll(view, wrap(mix(from.roll, unwrap(to.roll, from.roll), weight)));
        effects.set_loudness(view, mix(from.noise, to.noise, weight), self.controls.key(view));
        if from.clearance.is_some() || to.clearance.is_some() {
            let subject = self.cameras.tables.header(row).body_target;
            let [near, _] = self.cameras.clipping(view, self.blends, self.tick.catalog);
            effects.set_clearance(
                view,
                ClearanceFade { from: &mut from.clearance, to: to.clearance, weight, subject, near },
            );
        } else {
            effects.table.take(view, Effect::Collision);
        }
        from
    }
}
