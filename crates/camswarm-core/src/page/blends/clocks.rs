//! What changes in every tick of a blend's timing, as columns.

use bytemuck::Zeroable;

use crate::simd::columns::{Bits, CHUNK, Column, SparseSet, batches, bit_range, rows_where};
use crate::simd::lanes::{SimdLanes, WIDEST, set_bits};
use crate::stages::blend::anchor::{Anchor, BARELY_BEGUN};
use crate::stages::blend::context::BlendFlag;
use crate::stages::blend::easing::smoothstep_f64;
use crate::stages::blend::settings::{BlendLens, BlendPivot, BlendShape};
use crate::stages::blend::timing::{Origin, OwnPace, Plan, Timing, has_ended, progress};

pub type BlendFlags = Bits<BlendFlag, 16>;

/// The rest of a blend, which most ticks do not read.
#[derive(Clone, Copy, Debug)]
pub struct BlendEntry {
    pub plan: Plan,
    pub times_kept: u8,
}

/// The clocks of one chunk of blends. Rows count from the table's first.
#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    remaining: [f64; CHUNK],
    durations: [f32; CHUNK],
    pub weights: [Column; 1],
    weight_rates: [f32; CHUNK],
    pub views: [u16; CHUNK],
    /// All are off past the last row.
    pub flags: BlendFlags,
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
            flags: BlendFlags::default(),
        }
    }
}

impl Clocks {
    #[inline]
    pub fn timing(&self, row: usize, entry: &BlendEntry, paces: &SparseSet<OwnPace>) -> Timing {
        let at = row % CHUNK;
        Timing {
            plan: entry.plan,
            own: paces.get(self.views[at]).copied().unwrap_or_default(),
            remaining: self.remaining[at],
            weight: self.weights[0].0[at],
            weight_rate: self.weight_rates[at],
        }
    }

    #[inline]
    pub fn anchor(&self, row: usize, entry: &BlendEntry) -> Anchor {
        let [gap_from_source, rate_from_source] =
            [BlendFlag::AtSource, BlendFlag::WasAtSource].map(|flag| self.flags.has(row, flag));
        Anchor { gap_from_source, rate_from_source, times_kept: entry.times_kept }
    }

    /// Gives rows that have no flags yet one timing, and returns the part that is not kept in columns.
    #[inline(always)]
    pub fn fill(&mut self, first: usize, count: usize, timing: Timing, anchor: Anchor) -> BlendEntry {
        let (places, rows, plan) = (first % CHUNK..first % CHUNK + count, bit_range(first, count), timing.plan);
        self.remaining[places.clone()].fill(timing.remaining);
        self.durations[places.clone()].fill(plan.duration);
        self.weights[0].0[places.clone()].fill(timing.weight);
        self.weight_rates[places].fill(timing.weight_rate);
        let mut raise = |flag: BlendFlag, is: bool| {
            if is {
                self.flags[flag] |= rows;
            }
        };
        raise(BlendFlag::Curved, plan.shape != BlendShape::Linear);
        raise(BlendFlag::Spherical, plan.shape == BlendShape::Spherical);
        raise(BlendFlag::AboutSource, plan.pivot == BlendPivot::Source);
        raise(BlendFlag::AboutDestination, plan.pivot == BlendPivot::Destination);
        raise(BlendFlag::BySize, plan.lens == BlendLens::Size);
        raise(BlendFlag::Mixture, plan.origin == Origin::Mixture);
        raise(BlendFlag::Confined, plan.confined);
        raise(BlendFlag::OwnCurve, !timing.is_pure_smoothstep());
        raise(BlendFlag::MayKeepSource, anchor.may_keep_source());
        raise(BlendFlag::MayKeepSourceAtFirst, anchor.may_keep_source_at_first());
        raise(BlendFlag::AtSource, anchor.gap_from_source);
        raise(BlendFlag::WasAtSource, anchor.rate_from_source);
        BlendEntry { plan, times_kept: anchor.times_kept }
    }

    /// Gives a row another timing, whose weight is its own affair.
    pub fn retime(&mut self, row: usize, entry: &mut BlendEntry, timing: Timing) {
        (self.remaining[row % CHUNK], entry.plan) = (timing.remaining, timing.plan);
        self.flags.set(row, BlendFlag::OwnCurve, true);
    }

    /// Takes `dt` off every clock, and returns the places that have run out. Some may be past the last row.
    #[inline(always)]
    pub fn advance(&mut self, dt: f64) -> u64 {
        self.remaining.iter_mut().for_each(|remaining| *remaining -= dt);
        rows_where(|at| has_ended(self.remaining[at], self.durations[at]))
    }

    /// Works out this tick's weights, and moves the anchors on.
    #[inline(always)]
    pub fn weigh<F: SimdLanes>(
        &mut self,
        lanes: F,
        entries: &[BlendEntry],
        paces: &SparseSet<OwnPace>,
        per_second: f32,
    ) {
        let before = self.weights[0].0;
        for batch in 0..entries.len().div_ceil(WIDEST).min(CHUNK / WIDEST) {
            for at in batch * WIDEST..(batch + 1) * WIDEST {
                self.weights[0].0[at] = smoothstep_f64(progress(self.remaining[at], self.durations[at])) as f32;
            }
        }
        for at in set_bits(self.flags[BlendFlag::OwnCurve]) {
            self.weights[0].0[at] = self.timing(at, &entries[at], paces).next_weight();
        }
        if per_second > 0.0 {
            for (at, rate) in self.weight_rates.iter_mut().enumerate() {
                *rate = (self.weights[0].0[at] - before[at]) * per_second;
            }
        } else {
            self.flags[BlendFlag::Jumped] = u64::MAX;
        }
        let mut mostly_source = 0;
        for batch in batches(lanes, entries.len()) {
            mostly_source |= batch.rows(batch.load::<F>(&self.weights).below(0.5));
        }
        self.flags[BlendFlag::WasAtSource] = self.flags[BlendFlag::AtSource];
        self.flags[BlendFlag::AtSource] = mostly_source & self.flags[BlendFlag::MayKeepSource];
        for at in
            set_bits(mostly_source & self.flags[BlendFlag::MayKeepSourceAtFirst] & !self.flags[BlendFlag::AtSource])
        {
            self.flags.set(at, BlendFlag::AtSource, self.weights[0].0[at] < BARELY_BEGUN);
        }
    }

    pub fn end_tick(&mut self) {
        for flag in [BlendFlag::Begun, BlendFlag::TookOver, BlendFlag::Jumped] {
            self.flags[flag] = 0;
        }
    }
}
