//! What is done to a view's pose after its blend: collision, then the Dutch angle, then shake.
//!
//! The output is also each camera's last rotation and what a held view shows. So cameras are given the raw poses
//! in its place, and no effect ever reaches them.

mod apply;
mod collision;
mod dutch;
mod fade;
mod impulse;
mod noise;
mod probes;
mod raw;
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

use self::fade::Fade;
use self::table::{Effect, EffectTable};
use crate::lanes::set_bits;
use crate::math::{Quat, Vec3};
use crate::page::{Page, Roster};
use crate::plain::plain_state;
use crate::pose::{Output, Pose};
use crate::prefetch::Prefetcher;

plain_state! {
    #[derive(Debug, Default)]
    pub struct Effects {
        /// Every view that has an effect, or had one since its last blend or step began.
        table: EffectTable,
        fades: Roster<Fade>,
        /// For each row, the place of its probe among the page's. It is empty if that is the row itself.
        places: Vec<u16>,
        /// Whether the step waits for the host's hits.
        waiting: bool,
    }
}

impl Effects {
    #[inline]
    pub fn remove(&mut self, view: u16) {
        if !self.is_empty() && self.table.remove(view) {
            self.fades.remove(view);
        }
    }

    /// A view without a camera stays where collision left it, and keeps its other amounts.
    pub fn hold(&mut self, view: u16) {
        if self.table.roster.row(view).is_some() {
            let (moved, Output(raw)) = (self.moved(view), &mut self.table.raw[usize::from(view)]);
            raw.position = (Vec3::from(raw.position) + moved).into();
            self.table.take(view, Effect::Collision);
            self.fades.remove(view);
        }
    }

    /// What a view that `shows` a pose would show without shake.
    pub fn unshaken(&self, view: u16, shows: Pose) -> Pose {
        let Some(Output(raw)) = self.table.row(view, Effect::Shake).map(|_| self.table.raw[usize::from(view)]) else {
            return shows;
        };
        let (rotation, roll) = (Quat::from(raw.rotation), self.table.get(view, Effect::Roll, dutch::ROLL));
        let rotation = roll.map_or(rotation, |roll| dutch::rolled(rotation, roll)).aligned(shows.rotation.into());
        Pose { position: (Vec3::from(raw.position) + self.moved(view)).into(), rotation: rotation.into(), ..raw }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.roster.is_empty()
    }

    /// The targets that collision casts from.
    pub fn subjects(&self) -> impl Iterator<Item = u32> {
        self.table.heads.iter().flat_map(|head| set_bits(head.has[Effect::Collision]).map(|at| head.subjects[at]))
    }

    /// Lists the raw poses, if most views' cameras write theirs there.
    pub fn footprint(&self, views: usize, prefetcher: &mut Prefetcher) {
        if self.covers_most_of(views) {
            prefetcher.add(&self.table.raw);
        }
    }

    #[inline]
    fn covers_most_of(&self, views: usize) -> bool {
        2 * self.table.rows() > views
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for Output(pose) in &mut self.table.raw {
            pose.position = (Vec3::from(pose.position) + by).bounded().into();
        }
    }

    #[inline]
    fn acts_on(&self, view: u16) -> bool {
        Effect::ALL.into_iter().any(|effect| self.table.row(view, effect).is_some())
    }
}

impl Page {
    pub(crate) fn validate_effects(&self) -> Result<(), String> {
        let Effects { table, fades, .. } = &self.effects;
        let has_a_camera = |view| table.row(view, Effect::Collision).is_none() || self.view(view).row.is_some();
        let sound = table.is_sound(|view| self.has_view(view) && has_a_camera(view))
            && fades.is_sound(|view| table.roster.row(view).is_some() && self.blends.has(view));
        if sound { Ok(()) } else { Err("the effects' tables disagree with the views, or are not finite".into()) }
    }
}
