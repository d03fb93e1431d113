//! The views of a page that have effects, and running those on their blended poses.
//!
//! The output is also each camera's last rotation and what a held view shows. So cameras are given the *raw* poses
//! in its place, and no effect ever reaches them.

mod amounts;
pub mod apply;
pub mod fade;
mod frame;
mod probes;
mod raw;
#[cfg(feature = "save")]
mod saved;
pub mod shake;
mod table;

use self::fade::Fade;
use self::table::{Effect, EffectTable, RollRow};
use super::blends::Blends;
use super::views::Views;
use crate::base::error::verify;
use crate::base::reuse::reusing_clone;
use crate::model::pose::{Output, Pose};
use crate::simd::columns::SparseSet;
use crate::simd::lanes::set_bits;
use crate::simd::math::{Quat, Vec3};
use crate::simd::prefetch::Prefetcher;
use crate::stages::effects::dutch::rolled;

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Effects {
        /// Every view that has an effect, or had one since its last blend or step began.
        table: EffectTable,
        fades: SparseSet<Fade>,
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
        if self.table.members.row(view).is_some() {
            let (moved, Output(raw)) = (self.moved(view), &mut self.table.raw[usize::from(view)]);
            raw.position = (Vec3::from(raw.position) + moved).into();
            self.table.take(view, Effect::Collision);
            self.fades.remove(view);
        }
    }

    /// What a view with this `shown` pose would show without shake.
    pub fn unshaken(&self, view: u16, shown: Pose) -> Pose {
        let Some(Output(raw)) = self.table.row(view, Effect::Shake).map(|_| self.table.raw[usize::from(view)]) else {
            return shown;
        };
        let (rotation, roll) = (Quat::from(raw.rotation), self.table.get::<RollRow<f32>>(view, Effect::Roll));
        let rotation =
            roll.map_or(rotation, |RollRow { roll, .. }| rolled(rotation, roll)).aligned(shown.rotation.into());
        Pose { position: (Vec3::from(raw.position) + self.moved(view)).into(), rotation: rotation.into(), ..raw }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.members.is_empty()
    }

    /// The targets that collision casts from.
    pub fn subjects(&self) -> impl Iterator<Item = u32> {
        self.table.chunks.iter().flat_map(|chunk| set_bits(chunk.has[Effect::Collision]).map(|at| chunk.subjects[at]))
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

    pub fn validate(&self, views: &Views, blends: &Blends) -> Result<(), String> {
        let Self { table, fades, .. } = self;
        let has_a_camera = |view| table.row(view, Effect::Collision).is_none() || views[view].row.is_some();
        let sound = table.is_sound(|view| views.has(view) && has_a_camera(view))
            && fades.is_sound(|view| table.members.row(view).is_some() && blends.has(view));
        verify(sound, "the effects' tables disagree with the views, or are not finite")
    }
}
