//! What is done to a view's pose after its blend: collision, then the Dutch angle, then shake.
//!
//! The output is also each camera's last rotation and what a held view shows. So the raw pose is kept and put back
//! before the next step, and no effect ever reaches a camera.

mod collision;
mod dutch;
mod fade;
mod impulse;
mod noise;
#[cfg(feature = "save")]
mod saved;
mod shake;
mod table;

pub use collision::Collision;
pub use fade::Amounts;
pub use impulse::{Impulse, Impulses};
pub use noise::{Noise, NoisePreset};
#[cfg(all(test, feature = "save"))]
pub use {collision::Clearance, collision::State as PullState, noise::Loudness};

use self::collision::Collisions;
use self::dutch::Rolls;
use self::fade::Fade;
use self::shake::Shakes;
use crate::lanes::Quad;
use crate::math::{Quat, Vec3};
use crate::page::{Page, Roster, Tick};
use crate::plain::plain_state;
use crate::pose::{Output, Pose};
use crate::prefetch::Prefetcher;
use crate::probe::Hits;

#[derive(Clone, Copy, Debug)]
struct Kept {
    /// The pose before any effect.
    raw: Pose,
    /// The rotation that was on screen before this step, for its sign.
    shown: Quad,
}

plain_state! {
    #[derive(Debug, Default)]
    pub struct Effects {
        /// Every view that has a row below, or had one since its last blend or step began.
        kept: Roster<Kept>,
        fades: Roster<Fade>,
        pub collisions: Collisions,
        rolls: Rolls,
        shakes: Shakes,
    }
}

impl Effects {
    /// Makes ready for effects on a view that `shows` a pose. Its cameras must not have run yet in this step.
    #[inline]
    fn keep(&mut self, view: u16, shows: &Output) {
        self.kept.ensure(view, Kept { raw: shows.0, shown: shows.0.rotation });
    }

    #[inline]
    pub fn remove(&mut self, view: u16) {
        if self.kept.remove(view).is_some() {
            self.fades.remove(view);
            self.collisions.remove(view);
            self.rolls.remove(view);
            self.shakes.remove(view);
        }
    }

    /// A view without a camera stays where collision left it, and keeps its other amounts.
    pub fn hold(&mut self, view: u16) {
        if let Some(kept) = self.kept.get_mut(view) {
            kept.raw.position = (Vec3::from(kept.raw.position) + self.collisions.moved(view)).into();
            self.collisions.remove(view);
            self.fades.remove(view);
        }
    }

    /// What a view that `shows` a pose would show without shake.
    pub fn unshaken(&self, view: u16, shows: Pose) -> Pose {
        self.shakes.steady(view).map_or(shows, |steady| Pose {
            rotation: Quat::from(steady.rotation).aligned(shows.rotation.into()).into(),
            ..steady
        })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// Lists what a step reads.
    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        prefetcher.add(&self.kept.rows);
        self.shakes.footprint(prefetcher);
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for pose in self.kept.rows.iter_mut().map(|kept| &mut kept.raw).chain(self.shakes.steady_poses()) {
            pose.position = (Vec3::from(pose.position) + by).bounded().into();
        }
    }

    #[inline]
    fn acts_on(&self, view: u16) -> bool {
        self.rolls.has(view) || self.collisions.has(view) || self.shakes.has(view)
    }
}

impl Page {
    /// Puts the raw poses back.
    #[inline]
    pub(crate) fn undo_effects(&mut self, tick: Tick<'_>, output: &mut [Output]) {
        self.find_jolted_views(tick, output);
        for (view, kept) in self.effects.kept.iter_mut() {
            kept.shown = std::mem::replace(&mut output[usize::from(view)].0, kept.raw).rotation;
        }
    }

    /// Keeps the raw poses and applies the effects, unless they have to wait for the host's hits.
    #[inline]
    pub(crate) fn begin_effects(&mut self, tick: Tick<'_>, output: &mut [Output]) {
        if self.effects.kept.is_empty() {
            return;
        }
        self.advance_fades(tick.inputs.catalog);
        for (view, kept) in self.effects.kept.iter_mut() {
            kept.raw = output[usize::from(view)].0;
        }
        if tick.sight_lines.is_none() || self.effects.collisions.is_empty() {
            self.apply_effects(tick, Hits::default(), output);
        }
    }

    pub(crate) fn apply_effects(&mut self, tick: Tick<'_>, hits: Hits<'_>, output: &mut [Output]) {
        let Effects { collisions, rolls, shakes, .. } = &mut self.effects;
        collisions.pull_in(tick, hits, output);
        rolls.apply(tick.level, output);
        shakes.apply(tick, &self.controls, collisions, output);
        self.keep_signs(output);
    }

    /// Gives each rotation the sign of the last one shown, and lets go of the views that no effect has.
    fn keep_signs(&mut self, output: &mut [Output]) {
        let effects = &mut self.effects;
        let all_acted_on = [effects.rolls.count(), effects.collisions.count(), effects.shakes.count()]
            .contains(&effects.kept.rows.len());
        for row in (0..effects.kept.rows.len()).rev() {
            let view = effects.kept.views()[row];
            let rotation = &mut output[usize::from(view)].0.rotation;
            if Quat::from(*rotation).dot(effects.kept.rows[row].shown.into()) < 0.0 {
                *rotation = rotation.map(|part| -part);
            }
            // A blend has a sign of its own, which may differ from the one on screen until it ends.
            if !all_acted_on && !effects.acts_on(view) && !self.blends.has(view) {
                effects.kept.remove(view);
            }
        }
    }

    pub(crate) fn validate_effects(&self) -> Result<(), String> {
        let Effects { kept, fades, collisions, rolls, shakes } = &self.effects;
        let is_kept = |view| kept.row(view).is_some();
        let sound = kept.is_sound(|view| self.has_view(view))
            && kept.rows.iter().all(|kept| kept.raw.position.iter().chain(&kept.raw.rotation).all(|x| x.is_finite()))
            && fades.is_sound(|view| is_kept(view) && self.blends.has(view))
            && collisions.is_sound(|view| is_kept(view) && self.view(view).row.is_some())
            && rolls.is_sound(is_kept)
            && shakes.is_sound(is_kept);
        if sound { Ok(()) } else { Err("the effects' tables disagree with the views, or are not finite".into()) }
    }
}
