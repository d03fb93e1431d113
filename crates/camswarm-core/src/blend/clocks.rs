//! What changes in every tick of a blend's timing, as columns.

use bytemuck::Zeroable;

use super::anchor::Anchor;
use super::easing::smoothstep;
use super::timing::{Plan, Timing, has_ended, progress};
use super::{BlendPivot, BlendShape, Origin};
use crate::lanes::{Lanes, set_bits};
use crate::table::{Bits, CHUNK, Column, batches, bit_range};

/// A yes or no about a blend.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Curved,
    Spherical,
    /// Goes round one end's pivot, and not both.
    AboutSource,
    AboutDestination,
    /// Has an offset.
    Mixture,
    /// Its weight is not simply the smoothstep of its progress.
    OwnCurve,
    /// These three are its [`Anchor`].
    MayKeepSource,
    AtSource,
    WasAtSource,
    /// Starts from a camera in this tick, with no gaze of its own yet.
    Begun,
    /// Its move in this tick is a jump and not a velocity.
    Jumped,
    /// Has ended. It is dropped when its chunk comes up.
    Spent,
}

impl From<Kind> for usize {
    #[inline(always)]
    fn from(kind: Kind) -> Self {
        kind as Self
    }
}

pub type Kinds = Bits<Kind, 12>;

/// The rest of a blend, which most ticks do not read.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub plan: Plan,
    pub times_kept: u8,
}

/// Those of one chunk. Rows count from the table's first.
#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    remaining: [f64; CHUNK],
    durations: [f32; CHUNK],
    pub weights: [Column; 1],
    weight_rates: [f32; CHUNK],
    pub views: [u16; CHUNK],
    /// All are off past the last row.
    pub kinds: Kinds,
}

impl Default for Clocks {
    fn default() -> Self {
        let (remaining, durations, weight_rates) = ([1.0; CHUNK], [1.0; CHUNK], [0.0; CHUNK]);
        Self {
            remaining,
            durations,
            weights: [Column::zeroed()],
            weight_rates,
            views: [0; CHUNK],
            kinds: Kinds::default(),
        }
    }
}

impl Clocks {
    #[inline]
    pub fn timing(&self, row: usize, entry: &Entry) -> Timing {
        let at = row % CHUNK;
        Timing {
            plan: entry.plan,
            remaining: self.remaining[at],
            weight: self.weights[0].0[at],
            weight_rate: self.weight_rates[at],
        }
    }

    #[inline]
    pub fn anchor(&self, row: usize, entry: &Entry) -> Anchor {
        let [gap_from_source, rate_from_source] =
            [Kind::AtSource, Kind::WasAtSource].map(|kind| self.kinds.has(row, kind));
        Anchor { gap_from_source, rate_from_source, times_kept: entry.times_kept }
    }

    /// Gives rows that are of no kind yet one timing, and returns the rest of it.
    #[inline(always)]
    pub fn fill(&mut self, first: usize, count: usize, timing: Timing, anchor: Anchor) -> Entry {
        let (places, rows, plan) = (first % CHUNK..first % CHUNK + count, bit_range(first, count), timing.plan);
        self.remaining[places.clone()].fill(timing.remaining);
        self.durations[places.clone()].fill(plan.duration);
        self.weights[0].0[places.clone()].fill(timing.weight);
        self.weight_rates[places].fill(timing.weight_rate);
        let mut note = |kind: Kind, is: bool| {
            if is {
                self.kinds[kind] |= rows;
            }
        };
        note(Kind::Curved, plan.shape != BlendShape::Linear);
        note(Kind::Spherical, plan.shape == BlendShape::Spherical);
        note(Kind::AboutSource, plan.pivot == BlendPivot::Source);
        note(Kind::AboutDestination, plan.pivot == BlendPivot::Destination);
        note(Kind::Mixture, plan.origin == Origin::Mixture);
        note(Kind::OwnCurve, !plan.is_plain_smoothstep());
        note(Kind::MayKeepSource, anchor.may_keep_source());
        note(Kind::AtSource, anchor.gap_from_source);
        note(Kind::WasAtSource, anchor.rate_from_source);
        Entry { plan, times_kept: anchor.times_kept }
    }

    /// Takes `dt` off every clock, and returns the places that have run out. Some may be past the last row.
    #[inline(always)]
    pub fn advance(&mut self, dt: f64) -> u64 {
        self.remaining.iter_mut().for_each(|remaining| *remaining -= dt);
        (0..CHUNK).fold(0, |places, at| places | u64::from(has_ended(self.remaining[at], self.durations[at])) << at)
    }

    /// Works out this tick's weights, and moves the anchors on.
    #[inline(always)]
    pub fn weigh<F: Lanes>(&mut self, lanes: F, entries: &[Entry], per_second: f32) {
        let before = self.weights[0].0;
        for batch in 0..entries.len().div_ceil(8).min(CHUNK / 8) {
            for at in batch * 8..batch * 8 + 8 {
                self.weights[0].0[at] = smoothstep(progress(self.remaining[at], self.durations[at])) as f32;
            }
        }
        for at in set_bits(self.kinds[Kind::OwnCurve]) {
            self.weights[0].0[at] = self.timing(at, &entries[at]).next_weight();
        }
        if per_second > 0.0 {
            for (at, rate) in self.weight_rates.iter_mut().enumerate() {
                *rate = (self.weights[0].0[at] - before[at]) * per_second;
            }
        } else {
            self.kinds[Kind::Jumped] = u64::MAX;
        }
        let mut mostly_source = 0;
        for batch in batches(lanes, entries.len()) {
            mostly_source |= batch.rows(batch.load::<F>(&self.weights).below(0.5));
        }
        self.kinds[Kind::WasAtSource] = self.kinds[Kind::AtSource];
        self.kinds[Kind::AtSource] = mostly_source & self.kinds[Kind::MayKeepSource];
    }

    pub fn end_tick(&mut self) {
        (self.kinds[Kind::Begun], self.kinds[Kind::Jumped]) = (0, 0);
    }
}
