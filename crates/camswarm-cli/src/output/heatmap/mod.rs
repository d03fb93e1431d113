//! `--heatmap`: for each cell of a level grid, the seconds for which views saw it, summed over the views.

mod picture;

use std::io::{self, Write};

use camswarm_scene::{HeatmapGrid, Runner};

use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};

/// Time is summed in whole parts of a second, so that the order of sums does not show. Every usual rate divides this.
const PARTS_A_SECOND: f64 = 705_600_000.0;

/// The bytes of each cell's count, sum and seconds, and of its count on each thread.
pub fn memory(cells: u64, threads: u64) -> u64 {
    cells * (28 + 4 * threads)
}

pub struct Heatmap {
    grid: HeatmapGrid,
    place: Place,
    seeing: Vec<u32>,
    sums: Vec<u128>,
    /// The time up to which it has summed, in parts.
    summed_to: u128,
}

fn parts(seconds: f64) -> u128 {
    (seconds * PARTS_A_SECOND).round() as u128
}

impl Heatmap {
    pub fn new(place: &Place, runner: &Runner<'_>) -> io::Result<Self> {
        let grid = runner.scene().heatmap();
        let cells = grid.local.cells().map_err(io::Error::other)?;
        Ok(Self {
            grid,
            place: place.clone(),
            seeing: vec![0; cells],
            sums: vec![0; cells],
            summed_to: parts(runner.time()),
        })
    }

    /// Counts the latest tick for all the time since the last that was counted.
    fn add(&mut self, runner: &Runner<'_>) -> io::Result<()> {
        let weight = parts(runner.time()).saturating_sub(self.summed_to);
        if weight > 0 {
            runner.engine().sight().coverage(&self.grid.local, &mut self.seeing).map_err(io::Error::other)?;
            for (sum, &count) in self.sums.iter_mut().zip(&self.seeing) {
                *sum = sum.saturating_add(weight.saturating_mul(count.into()));
            }
            self.summed_to += weight;
        }
        Ok(())
    }
}

impl Recorder for Heatmap {
    fn record(&mut self, tick: &Tick<'_>, _out: &mut OutputFile) -> io::Result<()> {
        if tick.is_due { self.add(tick.runner) } else { Ok(()) }
    }

    fn end(&mut self, last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.add(last.runner)?;
        match &self.place {
            Place::Memory(shelf) => shelf.lock().heat = std::mem::take(&mut self.sums),
            Place::Path(path) if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png")) => {
                write_picture(&self.grid, &self.sums, out)?;
            }
            place => write_table(&self.grid, &self.sums, place, out)?,
        }
        Ok(())
    }
}

fn seconds(sum: &u128) -> f64 {
    *sum as f64 / PARTS_A_SECOND
}

pub fn write_picture(grid: &HeatmapGrid, sums: &[u128], out: &mut impl Write) -> io::Result<()> {
    picture::write(grid, &sums.iter().map(seconds).collect::<Vec<_>>(), out)
}

pub fn write_table(grid: &HeatmapGrid, sums: &[u128], place: &Place, out: &mut impl Write) -> io::Result<()> {
    let columns = ["x", "y", "view_seconds"].map(|name| Column::new(name, Kind::Double));
    let mut table = Table::new(place, Text::Csv, columns.into())?;
    let (HeatmapGrid { min, cell, .. }, columns) = (*grid, grid.local.counts[0]);
    // Rounding to a micrometre drops the noise of binary fractions.
    let centre = |axis: usize, index: usize| ((min[axis] + (index as f64 + 0.5) * cell) * 1e6).round() / 1e6 + 0.0;
    for (at, sum) in sums.iter().enumerate() {
        table.push(&[centre(0, at % columns), centre(1, at / columns), seconds(sum)].map(Cell::Double), out)?;
    }
    table.finish(out)
}
