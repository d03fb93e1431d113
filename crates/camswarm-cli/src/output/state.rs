//! `--save`: the state after the last tick.

use std::io::{self, Write};

use super::{OutputFile, Recorder, Tick};

pub struct State;

impl Recorder for State {
    fn end(&mut self, last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        out.write_all(&last.runner.save_with(&last.signs.attachment().map_err(io::Error::other)?))
    }
}
