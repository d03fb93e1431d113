//! `--handoffs`: a row for each change of live camera.

use std::io;
use std::path::Path;

use camswarm::{CameraId, Outcome};
use camswarm_scene::Scene;

use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Recorder, Tick};

pub struct Handoffs(Table);

impl Handoffs {
    pub fn new(path: &Path, scene: &Scene) -> io::Result<Self> {
        let cameras = || scene.cameras().iter().map(|camera| &camera.name);
        let columns = vec![
            Column::new("tick", Kind::Whole),
            Column::new("time", Kind::Double),
            Column::of_names("view", scene.view_names()),
            Column::new("index", Kind::Whole),
            Column::of_names("from", cameras()).or_empty(),
            Column::of_names("to", cameras()).or_empty(),
            Column::new("matched", Kind::Flag),
            Column::new("inherit", Kind::Flag),
            Column::of_names("outcome", Outcome::ALL.iter().map(|outcome| outcome.name())),
        ];
        Table::new(path, Text::JsonLines, columns).map(Self)
    }
}

impl Recorder for Handoffs {
    fn record(&mut self, &Tick { runner, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        let camera = |id: Option<CameraId>| id.and_then(|id| runner.camera_number(id)).map_or(Cell::Empty, Cell::Name);
        for handoff in runner.handoffs() {
            let Some(view) = runner.view(handoff.view) else { continue };
            let row = [
                Cell::Whole(runner.tick()),
                Cell::Double(runner.time()),
                Cell::Name(view.table),
                Cell::Whole(view.index as u64),
                camera(handoff.from),
                camera(Some(handoff.to)),
                Cell::Flag(handoff.matched),
                Cell::Flag(handoff.inherit),
                Cell::Name(handoff.outcome as usize),
            ];
            self.0.push(&row, out)?;
        }
        Ok(())
    }

    fn end(&mut self, _last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.0.finish(out)
    }
}
