//! How much of each effect a view has: its camera's amounts, or on the way to them in a blend.

use super::Effects;
use super::amounts::ClearanceFade;
use super::table::Effect;
use crate::model::input::Controls;
use crate::model::pose::Output;
use crate::page::blends::Blends;
use crate::page::cameras::Cameras;
use crate::page::table::RowId;
use crate::page::views::view::View;
use crate::shared::tick::Tick;
use crate::simd::columns::CHUNK;
use crate::simd::lanes::Lanes;
use crate::simd::math::{Vec3, mix, point, unwrap, wrap};
use crate::stages::effects::Amounts;
use crate::stages::effects::collision::Clearance;

/// A view's amounts when its blend began.
#[derive(Clone, Copy, Debug)]
pub struct Fade {
    from: Amounts,
    /// The weight that the blend had still to gain: less than 1 if an edit began the fade in mid-blend.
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

/// Gives the views whose camera `changed`, or was edited, its effects. Each comes with whether its blend is reversed.
#[inline]
pub fn start_fades(
    effects: &mut Effects,
    fader: Fader<'_>,
    changed: impl Iterator<Item = (u16, bool)>,
    output: &[Output],
) {
    let Tick { catalog, impulses, .. } = fader.tick;
    if !catalog.has_effects && impulses.is_empty() {
        return;
    }
    for (view, is_reversed) in changed {
        if !fader.blends.has(view) {
            // After a cut, collision starts fresh.
            effects.take_collision(view);
            effects.start_afresh(view);
        }
        effects.fades.remove(view);
        if is_reversed {
            fader.reverse(effects, view);
        }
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
            effects.fades.rows[row].from =
                fader.set_amounts(effects, view, fade.from, weight, timing.share_of_rest(fader.tick.dt));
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
        // A blend that ends in this very step gets its guard only after its camera has run.
        if self.live_amounts(view).is_some_and(|amounts| amounts.roll != 0.0 || amounts.clearance.is_some()) {
            effects.make_room_for_subject(view);
        }
    }

    /// A reversed blend mixes its two cameras' own amounts, as it did before, whichever way its weight is going.
    fn reverse(&self, effects: &mut Effects, view: u16) {
        let View { row: Some(row), source: Some(source), .. } = self.cameras.views[view] else { return };
        let Some(member) = effects.table.members.row(view) else { return };
        let mut from = self.cameras.definition_of(source, self.tick.catalog).camera.effects().unwrap_or_default();
        let [subject, left] = [row, source].map(|id| self.cameras.tables.header(id).body_target);
        if subject != left && effects.table.chunks[member / CHUNK].subjects[member % CHUNK] == subject {
            // It never came to cast from the other subject, or at that height.
            let height = effects.amounts(view).clearance.map(|clearance| clearance.height);
            from.clearance = from.clearance.map(|own| Clearance { height: height.unwrap_or(own.height), ..own });
        }
        effects.fades.ensure(view, Fade { from, span: 1.0 });
    }

    /// Gives a view's guard the promise of its live camera, or a `share` of the way there, and in a blend its subject.
    fn set_guard(&self, effects: &mut Effects, view: u16, row: RowId, share: f32) {
        let Self { cameras, blends, tick, .. } = *self;
        let (camera, source) = (&cameras.definition_of(row, tick.catalog).camera, cameras.views[view].source);
        let is_new = effects.table.row(view, Effect::Guard).is_none();
        effects.set_guard(
            view,
            || cameras.definition_of(source.unwrap_or(row), tick.catalog).camera.promise(),
            camera.promise(),
            share,
        );
        if let Some(guarded) = effects.guarded.get_mut(usize::from(view)).filter(|_| blends.has(view)) {
            let offset = point(camera.aim_tracking().offset);
            let (Vec3 { x, y, z }, reach) =
                (blends.subject(view), tick.targets.radius(cameras.tables.header(row).aim_target) + offset.length());
            *guarded = [x, y, z, if is_new { reach } else { mix(guarded[3], reach, share) }];
        }
    }

    #[inline]
    fn live_amounts(&self, view: u16) -> Option<Amounts> {
        self.cameras.definition_of(self.cameras.views[view].row?, self.tick.catalog).camera.effects()
    }

    fn settle(&self, effects: &mut Effects, view: u16) {
        self.set_amounts(effects, view, self.live_amounts(view).unwrap_or_default(), 1.0, 1.0);
    }

    /// Gives a view the mix of `from` and its live camera's amounts, in a step that takes this `share` of what is
    /// left of its blend. Returns what to go on from.
    fn set_amounts(&self, effects: &mut Effects, view: u16, mut from: Amounts, weight: f32, share: f32) -> Amounts {
        let Some(row) = self.cameras.views[view].row else { return from };
        let to = self.live_amounts(view).unwrap_or_default();
        effects.set_roll(view, wrap(mix(from.roll, unwrap(to.roll, from.roll), weight)));
        effects.set_loudness(view, mix(from.noise, to.noise, weight), self.controls.key(view));
        if from.clearance.is_some() || to.clearance.is_some() {
            let subject = self.cameras.tables.header(row).body_target;
            let [near, _] = self.cameras.clipping(view, self.blends, self.tick.catalog);
            effects.set_clearance(
                view,
                ClearanceFade { from: &mut from.clearance, to: to.clearance, weight, subject, near, share },
            );
        } else {
            effects.table.take(view, Effect::Collision);
        }
        effects.set_gentleness(view, mix(from.gentleness, to.gentleness, weight));
        self.set_guard(effects, view, row, share);
        from
    }
}
