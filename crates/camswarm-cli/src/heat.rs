//! For each cell of a level grid, the time for which views saw it, summed over the views.

use camswarm::{Error, Grid};
use camswarm_scene::Runner;

/// Time is summed in whole parts of a second, so that the order of sums does not show. Every usual rate divides this.
const PARTS_A_SECOND: f64 = 705_600_000.0;

/// The bytes of each cell's count, sum and seconds, and of its count on each thread.
pub fn memory(cells: u64, threads: u64) -> u64 {
    cells * (28 + 4 * threads)
}

pub struct Heat {
    pub grid: Grid,
    /// In parts of a second.
    pub sums: Vec<u128>,
    seeing: Vec<u32>,
    /// The time up to which it has summed, in parts.
    summed_to: u128,
}

impl Heat {
    pub fn new(grid: Grid, runner: &Runner<'_>) -> Result<Self, Error> {
        let cells = grid.cells()?;
        Ok(Self { grid, sums: vec![0; cells], seeing: vec![0; cells], summed_to: parts(runner.time()) })
    }

    /// Counts the latest tick for all the time since the last that was counted.
    pub fn add(&mut self, runner: &Runner<'_>) -> Result<(), Error> {
        let weight = parts(runner.time()).saturating_sub(self.summed_to);
        if weight > 0 {
            runner.engine().sight().coverage(&self.grid, &mut self.seeing)?;
            for (sum, &count) in self.sums.iter_mut().zip(&self.seeing) {
                *sum = sum.saturating_add(weight.saturating_mul(count.into()));
            }
            self.summed_to += weight;
        }
        Ok(())
    }
}

fn parts(seconds: f64) -> u128 {
    (seconds * PARTS_A_SECOND).round() as u128
}

pub fn seconds(sum: &u128) -> f64 {
    *sum as f64 / PARTS_A_SECOND
}
