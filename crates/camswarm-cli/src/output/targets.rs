//! `--targets`: a CSV row for each target present at each tick, as the cameras saw it.

use std::io::{self, Write};

use camswarm::Convention;
use camswarm_scene::Runner;

use super::cells::{self, Row};
use super::{OutputFile, Recorder};
use crate::args::Outputs;

pub struct Targets {
    convention: Convention,
    origin: [f64; 3],
    output_rate: Option<f64>,
    /// By target number: its name as a cell, and its last written rotation, whose sign the next one keeps.
    targets: Vec<(String, [f32; 4])>,
    row: Row,
}

impl Targets {
    pub fn new(args: &Outputs, runner: &Runner<'_>) -> Self {
        let scene = runner.scene();
        let names = (0..scene.target_count()).filter_map(|target| scene.target_name(target));
        Self {
            convention: args.convention,
            origin: cells::origin_in(args.convention, scene),
            output_rate: args.output_rate,
            targets: names.map(|name| (cells::text(&name), [0.0; 4])).collect(),
            row: Row::default(),
        }
    }
}

impl Recorder for Targets {
    fn begin(&mut self, out: &mut OutputFile) -> io::Result<()> {
        out.write_all(b"tick,time,target,x,y,z,qx,qy,qz,qw,sx,sy,sz\n")
    }

    fn record(&mut self, runner: &Runner<'_>, out: &mut OutputFile) -> io::Result<()> {
        if !cells::is_due(self.output_rate, runner) {
            return Ok(());
        }
        let (engine, stamp) = (runner.engine(), self.row.start(runner));
        for (number, id) in runner.targets() {
            let pose = engine.target(id).map_err(io::Error::other)?;
            let scale = engine.newest_packet(id).map_err(io::Error::other)?.map_or([1.0; 3], |packet| packet.scale);
            let (name, rotation) = &mut self.targets[number];
            *rotation = cells::with_sign_of(*rotation, self.convention.rotation_from_native(pose.rotation));
            // Scale is along the target's own axes, and every other convention swaps its Y and Z.
            let scale = if self.convention == Convention::Native { scale } else { [scale[0], scale[2], scale[1]] };
            let row = self.row.restart(stamp).cell(name);
            row.position(self.convention.position_from_native(pose.position), self.origin);
            out.write_all(row.numbers(rotation).numbers(&scale).line())?;
        }
        Ok(())
    }
}
