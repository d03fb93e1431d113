//! `--heatmap`: for each cell of a level grid, the seconds for which views saw it, summed over the views.

mod picture;

use std::io::{self, Write};

use camswarm_scene::{HeatmapGrid, Runner};

use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};
use crate::heat::{Heat, seconds};

pub struct Heatmap {
    grid: HeatmapGrid,
    place: Place,
    heat: Heat,
}

impl Heatmap {
    pub fn new(place: &Place, runner: &Runner<'_>) -> io::Result<Self> {
        let grid = runner.scene().heatmap();
        Ok(Self { grid, place: place.clone(), heat: Heat::new(grid.local, runner).map_err(io::Error::other)? })
    }

    fn add(&mut self, runner: &Runner<'_>) -> io::Result<()> {
        self.heat.add(runner).map_err(io::Error::other)
    }
}

impl Recorder for Heatmap {
    fn record(&mut self, tick: &Tick<'_>, _out: &mut OutputFile) -> io::Result<()> {
        if tick.is_due { self.add(tick.runner) } else { Ok(()) }
    }

    fn end(&mut self, last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.add(last.runner)?;
        match &self.place {
            Place::Memory(shelf) => shelf.lock().heat = std::mem::take(&mut self.heat.sums),
            Place::Path(path) if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png")) => {
                write_picture(&self.grid, &self.heat.sums, out)?;
            }
            place => write_table(&self.grid, &self.heat.sums, place, out)?,
        }
        Ok(())
    }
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
