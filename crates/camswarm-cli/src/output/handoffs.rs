//! `--handoffs`: a row for each change of live camera.

use std::io;

use camswarm::{CameraId, Event, Outcome};
use camswarm_scene::Scene;

use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};

pub struct Handoffs {
    table: Table,
    /// The last column is only for scenes with sequences.
    columns: usize,
}

impl Handoffs {
    pub fn new(place: &Place, scene: &Scene) -> io::Result<Self> {
        let cameras = || scene.cameras().iter().map(|camera| &camera.name);
        let mut columns = vec![
            Column::new("tick", Kind::Whole),
            Column::new("time", Kind::Double),
            Column::of_names("view", scene.view_names()),
            Column::new("index", Kind::Whole),
            Column::of_names("from", cameras()).or_empty(),
            Column::of_names("to", cameras()).or_empty(),
            Column::new("matched", Kind::Flag),
            Column::new("inherit", Kind::Flag),
        ];
        let outcome = Column::of_names("outcome", Outcome::ALL.iter().map(|outcome| outcome.name()));
        if scene.sequence_names().len() == 0 {
            columns.push(outcome);
        } else {
            columns
                .extend([outcome.or_empty(), Column::of_names("sequence_finished", scene.sequence_names()).or_empty()]);
        }
        Ok(Self { columns: columns.len(), table: Table::new(place, Text::JsonLines, columns)? })
    }
}

impl Recorder for Handoffs {
    fn record(&mut self, &Tick { runner, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        let camera = |id: Option<CameraId>| id.and_then(|id| runner.camera_number(id)).map_or(Cell::Empty, Cell::Name);
        for events in runner.engine().events().chunk_by(|a, b| a.view() == b.view()) {
            let finished = events.iter().find_map(|event| match event {
                Event::SequenceFinished { sequence, .. } => runner.sequence_number(*sequence),
                _ => None,
            });
            let mut handoffs = events
                .iter()
                .filter_map(|event| if let Event::Handoff(it) = event { Some(it) } else { None })
                .peekable();
            // A sequence can end on the camera that its view goes back to.
            let unchanged = (finished.is_some() && handoffs.peek().is_none()).then_some(None);
            for handoff in handoffs.map(Some).chain(unchanged) {
                let Some(view) = runner.view(events[0].view()) else { continue };
                let live = || runner.engine().status(view.id).ok()?.live;
                let (from, to) = handoff.map_or_else(|| (live(), live()), |handoff| (handoff.from, Some(handoff.to)));
                let row = [
                    Cell::Whole(runner.tick()),
                    Cell::Double(runner.time()),
                    Cell::Name(view.table),
                    Cell::Whole(view.index as u64),
                    camera(from),
                    camera(to),
                    Cell::Flag(handoff.is_some_and(|handoff| handoff.matched)),
                    Cell::Flag(handoff.is_some_and(|handoff| handoff.inherit)),
                    handoff.map_or(Cell::Empty, |handoff| Cell::Name(handoff.outcome as usize)),
                    finished.map_or(Cell::Empty, Cell::Name),
                ];
                self.table.push(&row[..self.columns], out)?;
            }
        }
        Ok(())
    }

    fn end(&mut self, _last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.table.finish(out)
    }
}
