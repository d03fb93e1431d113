//! Running a page's blends, a chunk at a time.

use bytemuck::Zeroable;

use super::Blends;
use super::clocks::Kind;
use super::kernel::{self, Ends};
use super::timing::Fading;
use crate::lanes::{Level, Record, set_bits, with_lanes};
use crate::pose::Output;
use crate::prefetch::Prefetcher;
use crate::seats::Seats;
use crate::table::{Batch, CHUNK, Column, bit_range};

impl Blends {
    /// Advances every clock, and lists the views whose blend has ended.
    pub fn advance(&mut self, level: Level, dt: f64, ended: &mut Vec<u16>) {
        ended.clear();
        for (chunk, clocks) in self.clocks.iter_mut().enumerate() {
            let rows = with_lanes!(level, |_lanes| clocks.advance(dt)) & bit_range(0, self.columns.rows_in(chunk));
            ended.extend(set_bits(rows).map(|row| clocks.views[row]));
        }
    }

    /// Drops the spent rows of a chunk, and returns whether any rows are left in it.
    fn drop_spent(&mut self, chunk: usize) -> bool {
        while let Some(clocks) = self.clocks.get(chunk) {
            let Some(at) = set_bits(clocks.kinds[Kind::Spent]).next() else { return true };
            self.swap_remove(chunk * CHUNK + at);
        }
        false
    }

    pub fn evaluate(&mut self, level: Level, dt: f32, prefetcher: &mut Prefetcher, output: &mut [Output]) {
        if self.entries.is_empty() {
            return;
        }
        let mut seats = Seats::new(output);
        let per_second = if dt > 1e-6 { 1.0 / dt } else { 0.0 };
        for chunk in 0.. {
            if !self.drop_spent(chunk) {
                break;
            }
            let (clocks, rows) = (&mut self.clocks[chunk], self.columns.rows_in(chunk));
            let (entries, shots) = (&self.entries[chunk * CHUNK..][..rows], &self.shots.as_chunks().0[chunk]);
            with_lanes!(level, |lanes| {
                clocks.weigh(lanes, entries, per_second);
                seats.assign(&clocks.views, rows);
            });

            seats.prefetch();
            let ends = Ends { rows, clocks, shots, dt, per_second };
            let next = self.columns.ahead((chunk + 1).min(self.columns.chunks() - 1));
            let (ahead, running) =
                ([next, prefetcher.take(CHUNK * kernel::AHEAD_A_ROW)], self.columns.chunk_mut(chunk));
            let left = with_lanes!(level, |lanes| kernel::mix_plain(lanes, &ends, running, ahead, &seats));
            if left != 0 {
                let mut fading = [Column::zeroed(); Fading::<f32>::FIELDS];
                for row in set_bits(left) {
                    Batch::single(row).store(&mut fading, clocks.timing(row, &entries[row]).fading());
                }
                let offsets = if clocks.kinds[Kind::Mixture] == 0 { &[] } else { self.offsets.chunk(chunk) };
                with_lanes!(level, |lanes| kernel::mix_by_angles(
                    lanes,
                    &ends,
                    left,
                    (&fading, offsets),
                    running,
                    &seats
                ));
            }
            clocks.end_tick();
        }
    }
}
