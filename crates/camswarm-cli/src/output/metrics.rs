//! `--metrics`: a row of picture quality for each view.

use std::io;

use camswarm_scene::Scene;

use super::table::{Cell, Column, Kind, Table, Text};
use super::{OutputFile, Place, Recorder, Tick};
use crate::quality::Figures;

pub struct Metrics(Table);

impl Metrics {
    pub fn new(place: &Place, scene: &Scene) -> io::Result<Self> {
        let columns = vec![
            Column::of_names("view", scene.view_names()),
            Column::new("index", Kind::Whole),
            Column::new("blend_distance_m", Kind::Float),
            Column::new("blend_angle_deg", Kind::Float),
            Column::new("peak_speed_m_s", Kind::Float),
            Column::new("peak_turn_rate_deg_s", Kind::Float),
            Column::new("rms_jerk_m_s3", Kind::Float),
            Column::new("in_frame_share", Kind::Float).or_empty(),
            Column::new("cuts", Kind::Whole),
            Column::new("pops", Kind::Whole),
            Column::new("last_pop_tick", Kind::Whole).or_empty(),
            Column::new("mean_lag", Kind::Float).or_empty(),
            Column::new("worst_lag", Kind::Float).or_empty(),
            Column::new("unseen_s", Kind::Float),
            Column::new("in_obstacle_s", Kind::Float),
        ];
        Table::new(place, Text::Csv, columns).map(Self)
    }
}

impl Recorder for Metrics {
    fn end(&mut self, &Tick { runner, quality, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        let Some(quality) = quality else { return Ok(()) };
        for view in runner.views() {
            let meter = quality.meter(view.id);
            let figures = Figures::from(meter.tally);
            let row = [
                Cell::Name(view.table),
                Cell::Whole(view.index as u64),
                Cell::Float(figures.blend_distance_m as f32),
                Cell::Float(figures.blend_angle_deg as f32),
                Cell::Float(figures.peak_speed_m_s),
                Cell::Float(figures.peak_turn_rate_deg_s),
                Cell::Float(figures.rms_jerk_m_s3 as f32),
                figures.in_frame_share.map_or(Cell::Empty, |share| Cell::Float(share as f32)),
                Cell::Whole(figures.cuts),
                Cell::Whole(figures.pops),
                meter.last_pop_tick.map_or(Cell::Empty, Cell::Whole),
                figures.mean_lag.map_or(Cell::Empty, |lag| Cell::Float(lag as f32)),
                figures.worst_lag.map_or(Cell::Empty, Cell::Float),
                Cell::Float(figures.unseen_s as f32),
                Cell::Float(figures.in_obstacle_s as f32),
            ];
            self.0.push(&row, out)?;
        }
        self.0.finish(out)
    }
}
