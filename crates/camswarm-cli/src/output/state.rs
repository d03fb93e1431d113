//! `--save`: the state after the last tick.

use std::io::{self, Write};

use camswarm_scene::Runner;

use super::{OutputFile, Recorder};
use crate::quality::Quality;

pub struct State;

impl Recorder for State {
    fn end(&mut self, runner: &Runner<'_>, _quality: Option<&Quality>, out: &mut OutputFile) -> io::Result<()> {
        out.write_all(&runner.save())
    }
}
