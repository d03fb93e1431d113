//! How much of each effect a view has: its camera's amounts, or on the way to them in a blend.

use super::collision::Clearance;
use super::noise::Loudness;
use super::table::Effect;
use crate::Camera;
use crate::catalog::Catalog;
use crate::handoff::HandoffQueue;
use crate::lanes::Lanes;
use crate::math::{mix, unwrap, wrap};
use crate::page::{Page, Tick};
use crate::pose::Output;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amounts {
    /// In radians.
    roll: f32,
    noise: Loudness<f32>,
    clearance: Option<Clearance<f32>>,
}

impl Amounts {
    /// `None` for a camera without effects.
    #[inline]
    pub fn of(camera: &Camera) -> Option<Self> {
        (camera.lens.dutch_deg != 0.0 || camera.noise.is_some() || camera.collision.is_some()).then(|| Self {
            roll: camera.lens.dutch_deg.to_radians(),
            noise: camera.noise.map_or_else(Loudness::default, |noise| noise.loudness()),
            clearance: camera.collision.map(|collision| collision.clearance(camera)),
        })
    }

    fn none() -> Self {
        Self { roll: 0.0, noise: Loudness::default(), clearance: None }
    }
}

/// A view's amounts when its blend began.
#[derive(Clone, Copy, Debug)]
pub struct Fade {
    from: Amounts,
    /// The weight that the blend had still to gain: less than 1 after a reversal.
    span: f32,
}

impl Page {
    /// Gives the views whose camera changed, or was edited, its effects.
    #[inline]
    pub(crate) fn start_fades(&mut self, tick: Tick<'_>, queue: &HandoffQueue, output: &[Output]) {
        let catalog = tick.inputs.catalog;
        if !catalog.has_effects && tick.impulses.is_empty() {
            return;
        }
        for view in queue.changed_views() {
            if !self.blends.has(view) {
                // After a cut, collision starts fresh.
                self.effects.table.take(view, Effect::Collision);
            }
            self.effects.fades.remove(view);
            self.start_fade(view, catalog, output);
            // It may land within an impulse's reach.
            if !tick.impulses.is_empty() {
                self.effects.jolt(view, &output[usize::from(view)]);
            }
        }
        if catalog.effects_edited {
            for view in 0..self.views.len() as u16 {
                if self.view(view).row.is_some() {
                    self.start_fade(view, catalog, output);
                }
            }
        }
    }

    /// A fade that runs goes on. Without a blend, the amounts are set at once.
    fn start_fade(&mut self, view: u16, catalog: &Catalog, output: &[Output]) {
        if !self.effects.acts_on(view) && self.live_amounts(view, catalog).is_none() {
            return;
        }
        let effects = &mut self.effects;
        effects.table.ensure(view, &output[usize::from(view)]);
        let Some(timing) = self.blends.timing(view) else { return self.settle(view, catalog) };
        let from =
            Amounts { roll: effects.roll(view), noise: effects.loudness(view), clearance: effects.clearance(view) };
        effects.fades.ensure(view, Fade { from, span: (1.0 - timing.weight).at_least(1e-6) });
    }

    #[inline]
    fn live_amounts(&self, view: u16, catalog: &Catalog) -> Option<Amounts> {
        Amounts::of(&catalog.definition(self.header(self.view(view).row?).definition).camera)
    }

    /// Runs after the blends, whose weights it reads.
    pub(super) fn advance_fades(&mut self, catalog: &Catalog) {
        for row in (0..self.effects.fades.rows.len()).rev() {
            let (view, fade) = (self.effects.fades.views()[row], self.effects.fades.rows[row]);
            if let Some(timing) = self.blends.timing(view) {
                let weight = ((1.0 - timing.weight) / fade.span).between(0.0, 1.0).one_minus();
                self.effects.fades.rows[row].from = self.set_amounts(view, fade.from, weight, catalog);
            } else {
                self.effects.fades.remove(view);
                self.settle(view, catalog);
            }
        }
    }

    fn settle(&mut self, view: u16, catalog: &Catalog) {
        self.set_amounts(view, self.live_amounts(view, catalog).unwrap_or_else(Amounts::none), 1.0, catalog);
    }

    /// Gives a view the mix of `from` and its live camera's amounts. Returns what to go on from.
    fn set_amounts(&mut self, view: u16, mut from: Amounts, weight: f32, catalog: &Catalog) -> Amounts {
        let Some(row) = self.view(view).row else { return from };
        let to = self.live_amounts(view, catalog).unwrap_or_else(Amounts::none);
        self.effects.set_roll(view, wrap(mix(from.roll, unwrap(to.roll, from.roll), weight)));
        self.effects.set_loudness(view, mix(from.noise, to.noise, weight), self.controls.key(view));
        if from.clearance.is_some() || to.clearance.is_some() {
            let (subject, [near, _]) = (self.header(row).body_target, self.clipping(view, catalog));
            self.effects.set_clearance(view, (&mut from.clearance, to.clearance, weight), subject, near);
        } else {
            self.effects.table.take(view, Effect::Collision);
        }
        from
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{Amounts, Fade};
    use crate::saved::fields;

    fields!(Amounts { roll, noise, clearance } if |amounts| amounts.roll.abs() <= 4.0);
    fields!(Fade { from, span } if |fade| fade.span >= 1e-6);
}
