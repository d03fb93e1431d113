//! `--audience`: a row for each target present at each tick, with how many views follow it and see it.

use std::io;

use camswarm_scene::Scene;

use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};

/// About the most bytes that a query takes: the tree and the answer, and each thread's counts.
pub fn memory(targets: u64, threads: u64) -> u64 {
    targets * (100 + 12 * threads)
}

pub struct Audience {
    table: Table,
    /// By target slot.
    counts: Vec<camswarm::Audience>,
}

impl Audience {
    pub fn new(place: &Place, scene: &Scene) -> io::Result<Self> {
        let columns = vec![
            Column::new("tick", Kind::Whole),
            Column::new("time", Kind::Double),
            Column::of_targets(scene),
            Column::new("following", Kind::Whole),
            Column::new("seeing", Kind::Whole),
        ];
        Ok(Self { table: Table::new(place, Text::Csv, columns)?, counts: Vec::new() })
    }
}

impl Recorder for Audience {
    fn record(&mut self, &Tick { runner, is_due, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        if !is_due {
            return Ok(());
        }
        let (engine, tick, time) = (runner.engine(), Cell::Whole(runner.tick()), Cell::Double(runner.time()));
        self.counts.resize(engine.target_slots(), camswarm::Audience::default());
        engine.sight().audience(&mut self.counts).map_err(io::Error::other)?;
        for (number, id) in runner.targets() {
            let camswarm::Audience { following, seeing } = self.counts[id.slot()];
            let [following, seeing] = [following, seeing].map(|count| Cell::Whole(count.into()));
            self.table.push(&[tick, time, Cell::Name(number), following, seeing], out)?;
        }
        Ok(())
    }

    fn end(&mut self, _last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.table.finish(out)
    }
}
