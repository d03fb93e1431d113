//! `--metrics`: a CSV row of picture quality for each view.

use std::io::{self, Write};

use camswarm_scene::Runner;

use super::cells::{self, Row};
use super::{OutputFile, Recorder};
use crate::quality::{Figures, Quality};

const HEADER: &[u8] = b"view,index,blend_distance_m,blend_angle_deg,peak_speed_m_s,peak_turn_rate_deg_s,\
    rms_jerk_m_s3,in_frame_share,cuts,pops,last_pop_tick\n";

pub struct Metrics;

impl Recorder for Metrics {
    fn end(&mut self, runner: &Runner<'_>, quality: Option<&Quality>, out: &mut OutputFile) -> io::Result<()> {
        let Some(quality) = quality else { return Ok(()) };
        let names: Vec<String> = runner.scene().view_names().map(cells::text).collect();
        let mut row = Row::default();
        out.write_all(HEADER)?;
        for view in runner.views() {
            let meter = quality.meter(view.id);
            let figures = Figures::from(meter.tally);
            row.restart(0).cell(&names[view.table]).whole(view.index);
            row.numbers(&[figures.blend_distance_m as f32, figures.blend_angle_deg as f32]);
            row.numbers(&[figures.peak_speed_m_s, figures.peak_turn_rate_deg_s, figures.rms_jerk_m_s3 as f32]);
            match figures.in_frame_share {
                Some(share) => row.number(share as f32),
                None => row.cell(""),
            };
            row.whole(figures.cuts).whole(figures.pops);
            match meter.last_pop_tick {
                Some(tick) => row.whole(tick),
                None => row.cell(""),
            };
            out.write_all(row.line())?;
        }
        Ok(())
    }
}
