//! `--report`: the replay page, with its run in it.

use std::io;

use super::{OutputFile, Recorder, Tick};
use crate::replay::{Replay, page};

impl Recorder for Replay<'_> {
    fn record(&mut self, &Tick { runner, quality, .. }: &Tick<'_>, _out: &mut OutputFile) -> io::Result<()> {
        quality.map_or(Ok(()), |quality| self.observe(runner, quality))
    }

    fn end(&mut self, &Tick { runner, quality, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        quality.map_or(Ok(()), |quality| page::write(Some(&self.json(runner, quality)?), out))
    }
}
