//! The views of a page that have effects, and a table for each effect whose rows line up with theirs.

use super::alike::Alike;
use crate::base::reuse::reusing_clone;
use crate::model::pose::Output;
use crate::shared::targets::NO_TARGET;
use crate::simd::columns::{Bits, CHUNK, Column, Columns, SparseSet, columns, grow, grow_by_one};
use crate::simd::lanes::{Record, record};
use crate::simd::math::Vec3;
use crate::simd::prefetch::hint_all;
use crate::stages::effects::collision::{Clearance, PullIn};
use crate::stages::effects::dutch::Roll;
use crate::stages::effects::gentle::{Detour, Tuck};
use crate::stages::effects::guard::{Correction, Promise};
use crate::stages::effects::noise::{Loudness, Phases};

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Collision,
    Roll,
    /// Noise or impulses, without columns of its own.
    Shake,
    /// A row that has this has `Shake` too.
    Noise,
    /// Every row that has `Collision` or `Roll` has this, but for those that hold their pose. It outlasts them until
    /// its correction is gone.
    Guard,
    /// A row that has this has `Collision` too.
    Shoulder,
}

impl Effect {
    pub const ALL: [Self; 6] = [Self::Collision, Self::Roll, Self::Shake, Self::Noise, Self::Guard, Self::Shoulder];
}

impl From<Effect> for usize {
    #[inline(always)]
    fn from(effect: Effect) -> Self {
        effect as Self
    }
}

record! {
    pub struct CollisionRow<F> {
        clearance: Clearance<F>,
        /// The view's near plane, in metres.
        near: F,
        pull_in: PullIn<F>,
    }
}

record! {
    pub struct RollRow<F> {
        /// In radians.
        angle: F,
        roll: Roll<F>,
    }
}

record! {
    pub struct NoiseRow<F> { loudness: Loudness<F>, phases: Phases<F> }
}

columns! {
    pub struct GuardRow<F> in GuardColumns {
        promise: Promise<F>,
        correction: Correction<F>,
        /// The field of view that it shows, in degrees, if it has widened that; else 0.
        fov_deg: F,
    }
}

record! {
    pub struct ShoulderRow<F> {
        /// From the point that collision casts from, in metres: to the view's right, its level forward and its up.
        offset: Vec3<F>,
        tuck: Tuck<F>,
        /// Of this step, once the shoulders are tucked in.
        detour: Detour<F>,
    }
}

/// The rows of a chunk that have each effect.
pub type Has = Bits<Effect, { Effect::ALL.len() }>;

/// What a chunk's rows have besides their columns.
#[derive(Clone, Copy, Debug)]
pub struct EffectChunk {
    /// All are off past the last row.
    pub has: Has,
    pub alike: Alike,
    /// The target that each row's collision casts from.
    pub subjects: [u32; CHUNK],
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct EffectTable {
        pub members: SparseSet<()>,
        /// Each view's pose before any effect. The list ends with the last view that has had a row.
        pub raw: Vec<Output>,
        /// Whether the cameras have `raw` for their output at present.
        pub lent: bool,
        pub chunks: Vec<EffectChunk>,
        /// By [`Effect`]. Each ends with the last row that has had it, and a chunk is only read if a row of it has it.
        pub columns: Vec<Columns>,
    }
}

impl EffectTable {
    #[inline]
    pub fn rows(&self) -> usize {
        self.members.rows.len()
    }

    /// The view's row, with no effect yet if it is new. `shown` is its pose without any.
    #[inline]
    pub fn ensure(&mut self, view: u16, shown: &Output) -> usize {
        if !self.lent && self.members.row(view).is_none() {
            self.cover(usize::from(view) + 1);
            self.raw[usize::from(view)] = *shown;
        }
        let row = self.members.ensure(view, ());
        if row / CHUNK == self.chunks.len() {
            grow_by_one(
                &mut self.chunks,
                EffectChunk { has: Bits::default(), alike: Alike::default(), subjects: [NO_TARGET; CHUNK] },
            );
        }
        row
    }

    /// Gives this many views a place in `raw`.
    #[inline]
    pub fn cover(&mut self, views: usize) {
        let missing = views.saturating_sub(self.raw.len());
        grow(&mut self.raw, missing, Output::default());
    }

    /// The view's row, if it has this effect.
    #[inline]
    pub fn row(&self, view: u16, effect: Effect) -> Option<usize> {
        self.members.row(view).filter(|&row| self.chunks[row / CHUNK].has.has(row, effect))
    }

    /// Gives a row an effect, with zeros in its columns if that is new.
    pub fn give(&mut self, row: usize, effect: Effect) {
        if self.columns.is_empty() {
            let fields = [
                CollisionRow::<f32>::FIELDS,
                RollRow::<f32>::FIELDS,
                0,
                NoiseRow::<f32>::FIELDS,
                GuardRow::<f32>::FIELDS,
                ShoulderRow::<f32>::FIELDS,
            ];
            self.columns.extend(fields.map(Columns::new));
        }
        let (EffectChunk { has, alike, .. }, columns) =
            (&mut self.chunks[row / CHUNK], &mut self.columns[effect as usize]);
        if !has.has(row, effect) {
            alike.is_known &= matches!(effect, Effect::Shake);
            has.set(row, effect, true);
            while columns.rows() <= row {
                columns.push();
            }
            columns.zero(row);
        }
    }

    #[inline]
    pub fn take(&mut self, view: u16, effect: Effect) {
        if let Some(row) = self.members.row(view) {
            self.chunks[row / CHUNK].has.set(row, effect, false);
        }
    }

    /// The view's columns of an effect, if it has that.
    #[inline(always)]
    pub fn get<R: Record<Lanes = f32>>(&self, view: u16, effect: Effect) -> Option<R> {
        self.row(view, effect).map(|row| self.columns[effect as usize].get(row, 0))
    }

    #[inline]
    pub fn set(&mut self, row: usize, effect: Effect, record: impl Record<Lanes = f32>) {
        self.columns[effect as usize].set(row, 0, record);
        self.chunks[row / CHUNK].alike.is_known = false;
    }

    /// Removes the view's row by moving the last one into its place. Returns whether it had one.
    pub fn remove(&mut self, view: u16) -> bool {
        let Some(row) = self.members.remove(view) else { return false };
        let last = self.rows();
        let (has, subject) = (self.chunks[last / CHUNK].has, self.chunks[last / CHUNK].subjects[last % CHUNK]);
        for effect in Effect::ALL.into_iter().filter(|&effect| has.has(last, effect)) {
            self.columns[effect as usize].copy(row, last);
        }
        self.chunks[row / CHUNK].has.copy(row, (has, last));
        self.chunks[row / CHUNK].subjects[row % CHUNK] = subject;
        self.chunks[row / CHUNK].alike.is_known = false;

        self.chunks[last / CHUNK].has.clear(last);
        self.chunks.truncate(last.div_ceil(CHUNK));
        true
    }

    /// How many views have an effect.
    pub fn count(&self, effect: Effect) -> usize {
        self.chunks.iter().map(|head| head.has[effect].count_ones() as usize).sum()
    }

    /// A chunk's views, with view 0 past its last row, and how many rows it has.
    #[inline(always)]
    pub fn views(&self, chunk: usize) -> ([u16; CHUNK], usize) {
        let views = &self.members.views()[chunk * CHUNK..];
        if let Some(&full) = views.first_chunk() {
            return (full, CHUNK);
        }
        let mut padded = [0; CHUNK];
        padded[..views.len()].copy_from_slice(views);
        (padded, views.len())
    }

    /// A chunk's columns of an effect, or none if no row of it has that.
    #[inline(always)]
    pub fn columns_of(&self, chunk: usize, effect: Effect) -> &[Column] {
        if self.chunks[chunk].has[effect] == 0 { &[] } else { self.columns[effect as usize].chunk(chunk) }
    }

    /// Asks for the views and the [`EffectChunk`] two chunks on, since those of the next chunk would come too late.
    #[inline(always)]
    pub fn prefetch_after(&self, chunk: usize) {
        let chunk = chunk + 2;
        hint_all(self.chunks.as_ptr().wrapping_add(chunk));
        hint_all(self.members.views().as_ptr().cast::<[u16; CHUNK]>().wrapping_add(chunk));
    }

    pub fn is_sound(&self, allowed: impl Fn(u16) -> bool) -> bool {
        let is_finite = |effect: Effect, row: usize| {
            let finite = |Column(values): &Column| values[row % CHUNK].is_finite();
            !self.chunks[row / CHUNK].has.has(row, effect)
                || self.columns[effect as usize].chunk(row / CHUNK).iter().all(finite)
        };
        self.members.is_sound(allowed)
            && self
                .members
                .views()
                .iter()
                .all(|&view| self.raw[usize::from(view)].quads().as_flattened().iter().all(|value| value.is_finite()))
            && self.chunks.len() == self.rows().div_ceil(CHUNK)
            && (0..self.rows()).all(|row| Effect::ALL.into_iter().all(|effect| is_finite(effect, row)))
    }
}
