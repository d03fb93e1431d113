//! The views of a page that have effects, and running those on their blended poses.
//!
//! The output is also each camera's last rotation and what a held view shows. So cameras are given the *raw* poses
//! in its place, and no effect ever reaches them.

mod alike;
mod amounts;
pub mod apply;
pub mod bounds;
pub mod fade;
mod frame;
mod gentle;
mod probes;
mod raw;
#[cfg(feature = "save")]
mod saved;
pub mod shake;
mod shoulders;
mod table;

use self::bounds::Confined;
use self::fade::Fade;
use self::gentle::Gentle;
use self::table::{CollisionRow, Effect, EffectTable, GuardRow, Has, RollRow, ShoulderRow};
use super::blends::Blends;
use super::views::Views;
use crate::base::error::verify;
use crate::base::reuse::reusing_clone;
use crate::model::pose::{Output, Pose};
use crate::simd::columns::SparseSet;
use crate::simd::lanes::{Quad, set_bits};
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
        /// By view, its `Guarded` subject. The list ends with the last view that has had a guard.
        guarded: Vec<Quad>,
        confined: SparseSet<Confined>,
        /// Each of these has collision.
        gentle: SparseSet<Gentle>,
        /// The confined views that collision has pulled out of bounds in this step, in order.
        strays: Vec<u16>,
        waiting: Waiting,
    }
}

/// Which of the host's hits the step waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Waiting {
    #[default]
    No,
    ForShoulders,
    ForWalls,
    ForWayBack,
}

impl Effects {
    #[inline]
    pub fn remove(&mut self, view: u16) {
        if !self.is_empty() && self.table.remove(view) {
            self.fades.remove(view);
            self.confined.remove(view);
            self.gentle.remove(view);
        }
    }

    fn take_collision(&mut self, view: u16) {
        self.table.take(view, Effect::Collision);
        self.table.take(view, Effect::Shoulder);
        self.gentle.remove(view);
    }

    /// After a cut, nothing eases in from where the view was.
    pub fn start_afresh(&mut self, view: u16) {
        if let Some(row) = self.table.row(view, Effect::Collision) {
            let own: CollisionRow<f32> = self.table.columns[Effect::Collision as usize].get(row, 0);
            self.table.set(row, Effect::Collision, CollisionRow { pull_in: Default::default(), ..own });
        }
        if let Some(row) = self.table.row(view, Effect::Guard) {
            let own: GuardRow<f32> = self.table.columns[Effect::Guard as usize].get(row, 0);
            self.table.set(row, Effect::Guard, GuardRow { correction: Default::default(), ..own });
        }
        self.forget_ways(view);
    }

    /// Starts afresh what a view has besides its own pull: its shoulder, its patience and its way back into bounds.
    fn forget_ways(&mut self, view: u16) {
        self.set_shoulder(view, ShoulderRow { offset: self.shoulder_of(view).offset, ..ShoulderRow::default() });
        self.confined.get_mut(view).into_iter().for_each(Confined::start_afresh);
        self.gentle.get_mut(view).into_iter().for_each(Gentle::start_afresh);
    }

    /// Starts afresh each view whose collision casts from a target that `has_leapt`, and tells of it.
    pub fn restart_casts(&mut self, has_leapt: impl Fn(u32) -> bool, mut tell: impl FnMut(u16)) {
        for row in 0..self.table.rows() {
            let view = self.table.members.views()[row];
            if self.cast_target(view).is_some_and(&has_leapt) {
                self.start_afresh(view);
                tell(view);
            }
        }
    }

    /// Whether any view's guard may still be turning back, though its camera has no effect that needs one.
    #[inline]
    pub fn any_guard_lingers(&self) -> bool {
        let lingering = |has: &Has| has[Effect::Guard] & !has[Effect::Collision] & !has[Effect::Roll];
        // A fade that ends in this step takes its effects off only after the cameras have run.
        !self.fades.is_empty() || self.table.chunks.iter().any(|chunk| lingering(&chunk.has) != 0)
    }

    /// Where cameras leave the subjects that guards keep.
    #[inline]
    pub fn subjects_to_keep(&mut self) -> &mut [Quad] {
        if self.is_empty() { &mut [] } else { &mut self.guarded }
    }

    /// A view's pose after collision and its guard.
    fn placed(&self, view: u16) -> Pose {
        let Output(raw) = self.table.raw[usize::from(view)];
        let GuardRow { correction, fov_deg, .. } = self.table.get(view, Effect::Guard).unwrap_or_default();
        let turned =
            (correction.turn != Vec3::default()).then(|| Quat::from(raw.rotation) * Quat::from_vector(correction.turn));
        Pose {
            position: (Vec3::from(raw.position) + self.moved(view)).into(),
            fov_deg: raw.fov_deg.max(fov_deg),
            rotation: turned.map_or(raw.rotation, |turned| turned.normalized().into()),
        }
    }

    /// A view without a camera stays where collision left it, and keeps its other amounts.
    pub fn hold(&mut self, view: u16) {
        if self.table.members.row(view).is_some() {
            let moved = self.moved(view);
            self.confined.get_mut(view).into_iter().for_each(|confined| confined.hold_at(moved));
            self.table.raw[usize::from(view)] = Output(self.placed(view));
            self.take_collision(view);
            self.table.take(view, Effect::Guard);
            self.fades.remove(view);
        }
    }

    /// What a view with this `shown` pose would show without shake.
    pub fn unshaken(&self, view: u16, shown: Pose) -> Pose {
        let Some(placed) = self.table.row(view, Effect::Shake).map(|_| self.placed(view)) else {
            return shown;
        };
        let (rotation, roll) = (Quat::from(placed.rotation), self.table.get::<RollRow<f32>>(view, Effect::Roll));
        let rotation =
            roll.map_or(rotation, |RollRow { roll, .. }| rolled(rotation, roll)).aligned(shown.rotation.into());
        Pose { rotation: rotation.into(), ..placed }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.members.is_empty()
    }

    /// The targets that collision casts from.
    pub fn subjects(&self) -> impl Iterator<Item = u32> {
        self.table.chunks.iter().flat_map(|chunk| set_bits(chunk.has[Effect::Collision]).map(|at| chunk.subjects[at]))
    }

    /// Lists the raw poses and the subjects, if most views' cameras write theirs there.
    pub fn footprint(&self, views: usize, prefetcher: &mut Prefetcher) {
        if self.covers_most_of(views) {
            prefetcher.add(&self.table.raw);
            prefetcher.add(&self.guarded);
        }
    }

    #[inline]
    fn covers_most_of(&self, views: usize) -> bool {
        2 * self.table.rows() > views
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        self.gentle.rows.iter_mut().for_each(|gentle| gentle.shift(by));
        for Output(pose) in &mut self.table.raw {
            pose.position = (Vec3::from(pose.position) + by).bounded().into();
        }
    }

    #[inline]
    fn acts_on(&self, view: u16) -> bool {
        Effect::ALL.into_iter().any(|effect| self.table.row(view, effect).is_some())
    }

    pub fn validate(&self, views: &Views, blends: &Blends) -> Result<(), String> {
        let Self { table, fades, confined, .. } = self;
        let has_a_camera = |view| table.row(view, Effect::Collision).is_none() || views[view].row.is_some();
        let sound = table.is_sound(|view| views.has(view) && has_a_camera(view))
            && confined.is_sound(|view| table.members.row(view).is_some())
            && table.chunks.iter().all(|chunk| chunk.has[Effect::Shoulder] & !chunk.has[Effect::Collision] == 0)
            && self.gentle.is_sound(|view| table.row(view, Effect::Collision).is_some())
            && fades.is_sound(|view| table.members.row(view).is_some() && blends.has(view));
        verify(sound, "the effects' tables disagree with the views, or are not finite")
    }
}
