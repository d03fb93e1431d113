//! The views of a page that have effects, and a table for each effect whose rows line up with theirs.

use crate::lanes::Record;
use crate::page::Roster;
use crate::plain::plain_state;
use crate::pose::Output;
use crate::prefetch::hint_all;
use crate::table::{Bits, CHUNK, Column, Columns, grow, grow_by_one};
use crate::targets::NO_TARGET;

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Collision,
    Roll,
    /// Noise or impulses, without columns of its own.
    Shake,
    /// Only with `Shake`.
    Noise,
}

impl Effect {
    pub const ALL: [Self; 4] = [Self::Collision, Self::Roll, Self::Shake, Self::Noise];
}

impl From<Effect> for usize {
    #[inline(always)]
    fn from(effect: Effect) -> Self {
        effect as Self
    }
}

/// What a chunk's rows have besides their columns.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// All are off past the last row.
    pub has: Bits<Effect, 4>,
    /// The target that each row's collision casts from.
    pub subjects: [u32; CHUNK],
}

plain_state! {
    #[derive(Debug, Default)]
    pub struct EffectTable {
        pub roster: Roster<()>,
        /// By view, as far as the last that has had a row: its pose before any effect.
        pub raw: Vec<Output>,
        /// Whether the cameras have `raw` for their output at present.
        pub lent: bool,
        pub heads: Vec<Head>,
        /// By [`Effect`]. Each is only as long as the last row that has had it, and only those chunks are read that do.
        pub columns: Vec<Columns>,
    }
}

impl EffectTable {
    #[inline]
    pub fn rows(&self) -> usize {
        self.roster.rows.len()
    }

    /// The view's row, with no effect yet if it is new. `shows` is its pose without any.
    #[inline]
    pub fn ensure(&mut self, view: u16, shows: &Output) -> usize {
        if !self.lent && self.roster.row(view).is_none() {
            self.cover(usize::from(view) + 1);
            self.raw[usize::from(view)] = *shows;
        }
        let row = self.roster.ensure(view, ());
        if row / CHUNK == self.heads.len() {
            grow_by_one(&mut self.heads, Head { has: Bits::default(), subjects: [NO_TARGET; CHUNK] });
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
        self.roster.row(view).filter(|&row| self.heads[row / CHUNK].has.has(row, effect))
    }

    /// Gives a row an effect, with zeros in its columns if that is new.
    pub fn give(&mut self, row: usize, effect: Effect) {
        if self.columns.is_empty() {
            let fields = [super::collision::FIELDS, super::dutch::FIELDS, 0, super::shake::FIELDS];
            self.columns.extend(fields.map(Columns::new));
        }
        let (has, columns) = (&mut self.heads[row / CHUNK].has, &mut self.columns[effect as usize]);
        if !has.has(row, effect) {
            has.set(row, effect, true);
            while columns.rows() <= row {
                columns.push();
            }
            columns.zero(row);
        }
    }

    #[inline]
    pub fn take(&mut self, view: u16, effect: Effect) {
        if let Some(row) = self.roster.row(view) {
            self.heads[row / CHUNK].has.set(row, effect, false);
        }
    }

    /// The record that starts at `field` of a view's effect.
    #[inline]
    pub fn get<R: Record<Lanes = f32>>(&self, view: u16, effect: Effect, field: usize) -> Option<R> {
        self.row(view, effect).map(|row| self.columns[effect as usize].get(row, field))
    }

    #[inline]
    pub fn set(&mut self, row: usize, effect: Effect, field: usize, record: impl Record<Lanes = f32>) {
        self.columns[effect as usize].set(row, field, record);
    }

    /// Removes the view's row by moving the last one into its place. Returns whether it had one.
    pub fn remove(&mut self, view: u16) -> bool {
        let Some(row) = self.roster.remove(view) else { return false };
        let last = self.rows();
        let (has, subject) = (self.heads[last / CHUNK].has, self.heads[last / CHUNK].subjects[last % CHUNK]);
        for effect in Effect::ALL.into_iter().filter(|&effect| has.has(last, effect)) {
            self.columns[effect as usize].copy(row, last);
        }
        self.heads[row / CHUNK].has.copy(row, (has, last));
        self.heads[row / CHUNK].subjects[row % CHUNK] = subject;

        self.heads[last / CHUNK].has.clear(last);
        self.heads.truncate(last.div_ceil(CHUNK));
        true
    }

    /// How many views have an effect.
    pub fn count(&self, effect: Effect) -> usize {
        self.heads.iter().map(|head| head.has[effect].count_ones() as usize).sum()
    }

    /// A chunk's views, with view 0 past its last row, and how many rows it has.
    #[inline(always)]
    pub fn views(&self, chunk: usize) -> ([u16; CHUNK], usize) {
        let views = &self.roster.views()[chunk * CHUNK..];
        if let Some(&full) = views.first_chunk() {
            return (full, CHUNK);
        }
        let mut padded = [0; CHUNK];
        padded[..views.len()].copy_from_slice(views);
        (padded, views.len())
    }

    /// Asks for a chunk's views and its head, if there is one.
    #[inline(always)]
    pub fn prefetch(&self, chunk: usize) {
        hint_all(self.heads.as_ptr().wrapping_add(chunk));
        hint_all(self.roster.views().as_ptr().cast::<[u16; CHUNK]>().wrapping_add(chunk));
    }

    pub fn is_sound(&self, allowed: impl Fn(u16) -> bool) -> bool {
        let is_finite = |effect: Effect, row: usize| {
            let finite = |Column(values): &Column| values[row % CHUNK].is_finite();
            !self.heads[row / CHUNK].has.has(row, effect)
                || self.columns[effect as usize].chunk(row / CHUNK).iter().all(finite)
        };
        self.roster.is_sound(allowed)
            && self
                .roster
                .views()
                .iter()
                .all(|&view| self.raw[usize::from(view)].quads().as_flattened().iter().all(|value| value.is_finite()))
            && self.heads.len() == self.rows().div_ceil(CHUNK)
            && (0..self.rows()).all(|row| Effect::ALL.into_iter().all(|effect| is_finite(effect, row)))
    }
}
