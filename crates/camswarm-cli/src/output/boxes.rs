//! `--boxes`: a row for each target in each view's picture at each tick.

use std::io;

use camswarm::limits::MAX_BOXES;
use camswarm::{Occluder, PictureBox};
use camswarm_scene::Scene;

use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};

/// A query holds each box twice, in buffers that double.
const BYTES_A_BOX: u64 = 3 * size_of::<PictureBox>() as u64;
/// A target's place in the world and in the tree, and its shapes in a few pictures at once.
const BYTES_A_TARGET: u64 = 500;
/// Nobody knows what views will see until they run. Memory is reckoned for this many each.
const USUALLY_SEEN: u64 = 1000;

pub fn memory(views: u64, targets: u64) -> u64 {
    (views * targets.min(USUALLY_SEEN)).min(MAX_BOXES as u64) * BYTES_A_BOX + targets * BYTES_A_TARGET
}

pub struct Boxes {
    table: Table,
    occluders: Vec<Occluder>,
    boxes: camswarm::Boxes,
    /// Each target's number in the scene, by its slot.
    numbers: Vec<u32>,
    /// One view's boxes, with those numbers.
    numbered: Vec<PictureBox>,
}

impl Boxes {
    pub fn new(place: &Place, scene: &Scene) -> io::Result<Self> {
        let mut columns = vec![
            Column::new("tick", Kind::Whole),
            Column::new("time", Kind::Double),
            Column::of_names("view", scene.view_names()),
            Column::new("index", Kind::Whole),
            Column::of_targets(scene),
        ];
        columns.extend(Column::of_floats(&["left", "top", "right", "bottom", "depth", "visible"]));
        let (table, occluders) =
            (Table::new(place, Text::Csv, columns)?, scene.obstacles().iter().map(|&it| it.into()).collect());
        Ok(Self { table, occluders, boxes: camswarm::Boxes::new(), numbers: Vec::new(), numbered: Vec::new() })
    }
}

impl Recorder for Boxes {
    fn record(&mut self, &Tick { runner, is_due, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        if !is_due {
            return Ok(());
        }
        let (engine, tick, time) = (runner.engine(), Cell::Whole(runner.tick()), Cell::Double(runner.time()));
        let found = engine.sight().boxes(&self.occluders, &mut self.boxes);
        found.map_err(|error| io::Error::other(format!("{error} in a tick; use fewer --views, or --shard")))?;
        self.numbers.resize(engine.target_slots(), 0);
        runner.targets().for_each(|(number, id)| self.numbers[id.slot()] = number as u32);
        for view in runner.views() {
            // Slots are reused as targets come and go, so their order is not the scene's.
            let numbered = |it: &PictureBox| PictureBox { target: self.numbers[it.target as usize], ..*it };
            self.numbered.clear();
            self.numbered.extend(self.boxes.of(view.id).iter().map(numbered));
            self.numbered.sort_unstable_by_key(|it| it.target);
            let (name, index) = (Cell::Name(view.table), Cell::Whole(view.index as u64));
            for &PictureBox { target, left, top, right, bottom, depth, visible } in &self.numbered {
                let [left, top, right, bottom, depth, visible] =
                    [left, top, right, bottom, depth, visible].map(Cell::Float);
                self.table.push(
                    &[tick, time, name, index, Cell::Name(target as usize), left, top, right, bottom, depth, visible],
                    out,
                )?;
            }
        }
        Ok(())
    }

    fn end(&mut self, _last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        self.table.finish(out)
    }
}
