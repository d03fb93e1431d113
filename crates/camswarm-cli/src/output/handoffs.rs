//! `--handoffs`: a line of JSON for each change of live camera.

use std::io::{self, Write};

use camswarm::{CameraId, Outcome};
use camswarm_scene::Runner;
use serde::Serialize;

use super::{OutputFile, Recorder};

pub struct Handoffs;

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    time: f64,
    view: &'a str,
    index: usize,
    from: Option<&'a str>,
    to: Option<&'a str>,
    matched: bool,
    inherit: bool,
    outcome: Outcome,
}

impl Recorder for Handoffs {
    fn record(&mut self, runner: &Runner<'_>, out: &mut OutputFile) -> io::Result<()> {
        let name = |id: CameraId| Some(runner.scene().cameras()[runner.camera_number(id)?].name.as_str());
        for handoff in runner.handoffs() {
            let Some(view) = runner.view(handoff.view) else { continue };
            let line = Line {
                tick: runner.tick(),
                time: runner.time(),
                view: view.name,
                index: view.index,
                from: handoff.from.and_then(name),
                to: name(handoff.to),
                matched: handoff.matched,
                inherit: handoff.inherit,
                outcome: handoff.outcome,
            };
            serde_json::to_writer(&mut *out, &line)?;
            out.write_all(b"\n")?;
        }
        Ok(())
    }
}
