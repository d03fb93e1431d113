//! `--targets`: a row for each target present at each tick, as the cameras saw it.

use std::io;

use camswarm_scene::Scene;

use super::axes::Axes;
use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};
use crate::args::Outputs;

pub struct Targets {
    axes: Axes,
    table: Table,
}

impl Targets {
    pub fn new(place: &Place, args: &Outputs, scene: &Scene) -> io::Result<Self> {
        let axes = Axes::new(args.convention, args, scene);
        let mut columns =
            vec![Column::new("tick", Kind::Whole), Column::new("time", Kind::Double), Column::of_targets(scene)];
        columns.extend(axes.position_columns().chain(Column::of_floats(&["qx", "qy", "qz", "qw", "sx", "sy", "sz"])));
        Ok(Self { axes, table: Table::new(place, Text::Csv, columns)? })
    }
}

impl Recorder for Targets {
    fn record(&mut self, &Tick { runner, signs, is_due, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        if !is_due {
            return Ok(());
        }
        let (engine, tick, time) = (runner.engine(), Cell::Whole(runner.tick()), Cell::Double(runner.time()));
        for (number, id) in runner.targets() {
            let scale = engine.newest_packet(id).map_err(io::Error::other)?.map_or([1.0; 3], |packet| packet.scale);
            let [x, y, z] = self.axes.position(engine.target(id).map_err(io::Error::other)?.position);
            let [qx, qy, qz, qw] = self.axes.target_rotation(signs.of_target(number)).map(Cell::Float);
            let [sx, sy, sz] = self.axes.target_scale(scale).map(Cell::Float);
            self.table.push(&[tick, time, Cell::Name(number), x, y, z, qx, qy, qz, qw, sx, sy, sz], out)?;
        }
        Ok(())
    }

    fn end(&mut self, _last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.table.finish(out)
    }
}
