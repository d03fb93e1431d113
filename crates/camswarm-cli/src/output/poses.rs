//! `--poses`: a row for each view at each tick.

use std::io;

use camswarm_scene::Scene;

use super::axes::Axes;
use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};
use crate::args::Outputs;

pub struct Poses {
    axes: Axes,
    table: Table,
    /// Whether there is a column for the orthographic height.
    has_heights: bool,
}

impl Poses {
    pub fn new(place: &Place, args: &Outputs, scene: &Scene) -> io::Result<Self> {
        let axes = Axes::new(args.convention, args, scene);
        let mut columns = vec![
            Column::new("tick", Kind::Whole),
            Column::new("time", Kind::Double),
            Column::of_names("view", scene.view_names()),
            Column::new("index", Kind::Whole),
            Column::of_names("camera", scene.cameras().iter().map(|camera| &camera.name)).or_empty(),
            Column::new("blend", Kind::Float),
        ];
        columns.extend(axes.position_columns().chain(Column::of_floats(&["qx", "qy", "qz", "qw", "fov_deg"])));
        let has_heights = scene.cameras().iter().any(|camera| camera.lens.orthographic_height.is_some());
        columns.extend(has_heights.then(|| Column::new("orthographic_height", Kind::Float).or_empty()));
        Ok(Self { axes, table: Table::new(place, Text::Csv, columns)?, has_heights })
    }
}

impl Recorder for Poses {
    fn record(&mut self, &Tick { runner, signs, is_due, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        if !is_due {
            return Ok(());
        }
        let (engine, tick, time) = (runner.engine(), Cell::Whole(runner.tick()), Cell::Double(runner.time()));
        let poses = engine.poses();
        for view in runner.views() {
            let (pose, status) = (poses[view.id.slot()], engine.status(view.id).map_err(io::Error::other)?);
            let (name, index) = (Cell::Name(view.table), Cell::Whole(view.index as u64));
            let camera = status.live.and_then(|id| runner.camera_number(id)).map_or(Cell::Empty, Cell::Name);
            let [blend, fov] = [status.blend_progress, pose.fov_deg].map(Cell::Float);
            let [x, y, z] = self.axes.position(pose.position);
            let rotation = signs.of_view(view.id.slot()).unwrap_or(pose.rotation);
            let [qx, qy, qz, qw] = self.axes.convention.rotation_from_native(rotation).map(Cell::Float);
            let projection =
                self.has_heights.then(|| engine.projection(view.id)).transpose().map_err(io::Error::other)?;
            let height = projection.and_then(|it| it.orthographic_height).map_or(Cell::Empty, Cell::Float);
            let row = [tick, time, name, index, camera, blend, x, y, z, qx, qy, qz, qw, fov, height];
            self.table.push(&row[..row.len() - usize::from(!self.has_heights)], out)?;
        }
        Ok(())
    }

    fn end(&mut self, _last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.table.finish(out)
    }
}
