//! Running a page's blends, a chunk at a time.

use bytemuck::Zeroable;

use super::kernel::{self, Ends, Kinds};
use super::timing::Fading;
use super::{BlendPivot, BlendShape, Blends, Entry, Origin};
use crate::lanes::{Level, Record, set_bits, with_lanes};
use crate::pose::Output;
use crate::prefetch::Prefetcher;
use crate::table::{Batch, CHUNK, Column};

impl Blends {
    pub fn evaluate(&mut self, level: Level, dt: f32, prefetcher: &mut Prefetcher, output: &mut [Output]) {
        if self.entries.is_empty() {
            return;
        }
        let per_second = if dt > 1e-6 { 1.0 / dt } else { 0.0 };
        let (mut weights, mut views) = ([Column::zeroed()], [0; CHUNK]);
        let mut fading = [Column::zeroed(); Fading::<f32>::FIELDS];
        for (chunk, (entries, shots)) in self.entries.chunks_mut(CHUNK).zip(self.shots.as_chunks().0).enumerate() {
            let kinds = weigh(entries, per_second, &mut weights[0], &mut views);
            let ends = Ends { rows: entries.len(), views: &views, shots, weights: &weights, kinds, dt, per_second };
            let next = self.columns.ahead((chunk + 1).min(self.columns.chunks() - 1));
            let (ahead, running) =
                ([next, prefetcher.take(CHUNK * kernel::AHEAD_A_ROW)], self.columns.chunk_mut(chunk));
            let left = with_lanes!(level, |lanes| kernel::mix_plain(lanes, &ends, running, ahead, output));
            if left != 0 {
                set_bits(left).for_each(|row| Batch::single(row).store(&mut fading, entries[row].timing.fading()));
                let offsets = if kinds.mixtures == 0 { &[] } else { self.offsets.chunk(chunk) };
                with_lanes!(level, |lanes| kernel::mix_by_angles(
                    lanes,
                    &ends,
                    left,
                    (&fading, offsets),
                    running,
                    output
                ));
            }
        }
    }
}

/// Moves each row on to this tick, and fills in its weight and its view.
fn weigh(entries: &mut [Entry], per_second: f32, weights: &mut Column, views: &mut [u16; CHUNK]) -> Kinds {
    let mut kinds = Kinds { jumped: if per_second == 0.0 { u64::MAX } else { 0 }, ..Kinds::default() };
    for (row, entry) in entries.iter_mut().enumerate().rev() {
        let weight = entry.timing.weigh(per_second);
        (weights.0[row % CHUNK], views[row % CHUNK]) = (weight, entry.view);
        let (before, now) = entry.anchor.advance(weight);
        let Kinds { curved, was_at_source, at_source, .. } = &mut kinds;
        for (rows, is) in
            [(curved, entry.timing.shape != BlendShape::Linear), (was_at_source, before), (at_source, now)]
        {
            *rows = *rows * 2 + u64::from(is);
        }
        let (timing, bit) = (&entry.timing, 1 << (row % CHUNK));
        let uncommon = [
            (&mut kinds.spherical, timing.shape == BlendShape::Spherical),
            (&mut kinds.about_source, timing.pivot == BlendPivot::Source),
            (&mut kinds.about_destination, timing.pivot == BlendPivot::Destination),
            (&mut kinds.mixtures, timing.origin == Origin::Mixture),
            (&mut kinds.begun, entry.begun),
            (&mut kinds.jumped, entry.jumped),
        ];
        if uncommon.iter().any(|(_, is)| *is) {
            std::hint::cold_path();
            uncommon.into_iter().for_each(|(rows, is)| *rows |= if is { bit } else { 0 });
            (entry.begun, entry.jumped) = (false, false);
        }
    }
    kinds
}
