//! `--poses`: a CSV row for each view at each tick.

use std::io::{self, Write};

use camswarm::Convention;
use camswarm_scene::Runner;

use super::cells::{self, Row};
use super::{OutputFile, Recorder};
use crate::args::Outputs;

pub struct Poses {
    convention: Convention,
    origin: [f64; 3],
    output_rate: Option<f64>,
    /// Names as cells, by number.
    views: Vec<String>,
    cameras: Vec<String>,
    /// Each view's last written rotation, by slot. The engine keeps signs from tick to tick, but not across the
    /// ticks that an output rate leaves out, so this is empty without one.
    written: Vec<[f32; 4]>,
    row: Row,
}

impl Poses {
    pub fn new(args: &Outputs, runner: &Runner<'_>) -> Self {
        let scene = runner.scene();
        Self {
            convention: args.convention,
            origin: cells::origin_in(args.convention, scene),
            output_rate: args.output_rate,
            views: scene.view_names().map(cells::text).collect(),
            cameras: scene.cameras().iter().map(|camera| cells::text(&camera.name)).collect(),
            written: vec![[0.0; 4]; args.output_rate.map_or(0, |_| runner.engine().poses().len())],
            row: Row::default(),
        }
    }
}

impl Recorder for Poses {
    fn begin(&mut self, out: &mut OutputFile) -> io::Result<()> {
        out.write_all(b"tick,time,view,index,camera,blend,x,y,z,qx,qy,qz,qw,fov_deg\n")
    }

    fn record(&mut self, runner: &Runner<'_>, out: &mut OutputFile) -> io::Result<()> {
        if !cells::is_due(self.output_rate, runner) {
            return Ok(());
        }
        let (engine, stamp) = (runner.engine(), self.row.start(runner));
        let poses = engine.poses();
        for view in runner.views() {
            let status = engine.status(view.id).map_err(io::Error::other)?;
            let camera = status.live.and_then(|id| runner.camera_number(id));
            let mut pose = self.convention.pose_from_native(poses[view.id.slot()]);
            if let Some(last) = self.written.get_mut(view.id.slot()) {
                pose.rotation = cells::with_sign_of(*last, pose.rotation);
                *last = pose.rotation;
            }
            let row = self.row.restart(stamp).cell(&self.views[view.table]).whole(view.index);
            row.cell(camera.map_or("", |camera| &self.cameras[camera])).number(status.blend_progress);
            row.position(pose.position, self.origin).numbers(&pose.rotation).number(pose.fov_deg);
            out.write_all(row.line())?;
        }
        Ok(())
    }
}
