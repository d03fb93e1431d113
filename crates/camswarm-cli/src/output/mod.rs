//! The files that a run writes. Each is streamed, and takes its name only when the whole run has succeeded.

mod cells;
mod file;
mod handoffs;
mod poses;

use std::io;
use std::path::{Path, PathBuf};

use camswarm_scene::Runner;

use crate::args::Outputs;
use crate::failure::Failure;
use file::{Destination, OutputFile};

/// Turns ticks into one file's bytes. A new kind of output is one of these, and one row in [`Recorders::open`].
trait Recorder {
    /// Before the first tick.
    fn begin(&mut self, _out: &mut OutputFile) -> io::Result<()> {
        Ok(())
    }

    /// After each tick.
    fn record(&mut self, runner: &Runner<'_>, out: &mut OutputFile) -> io::Result<()>;

    /// After the last tick.
    fn end(&mut self, _runner: &Runner<'_>, _out: &mut OutputFile) -> io::Result<()> {
        Ok(())
    }
}

/// A flag, its value, and how to make its recorder.
type Kind<'a> = (&'static str, &'a Option<PathBuf>, &'a dyn Fn() -> Box<dyn Recorder>);

pub struct Recorders(Vec<(Box<dyn Recorder>, OutputFile)>);

impl Recorders {
    /// Opens every file that `args` ask for. None may be one of `inputs`, or the same as another.
    pub fn open(args: &Outputs, inputs: &[&Path], runner: &Runner<'_>) -> Result<Self, Failure> {
        let kinds: &[Kind<'_>] = &[
            ("--poses", &args.poses, &|| Box::new(poses::Poses::new(args, runner))),
            ("--handoffs", &args.handoffs, &|| Box::new(handoffs::Handoffs)),
        ];
        let mut taken: Vec<(&str, Destination)> =
            inputs.iter().filter_map(|path| Some(("an input", Destination::of(path).ok()?))).collect();
        let mut recorders = Vec::new();
        for (flag, path, make) in kinds {
            let Some(path) = path else { continue };
            let failed = |error: io::Error| Failure::writing(path.display(), &error);
            let destination = Destination::of(path).map_err(failed)?;
            if let Some((other, _)) = taken.iter().find(|(_, other)| other.clashes_with(&destination)) {
                return Err(Failure::Usage(format!("{flag} and {other} are both {}", destination.name(path))));
            }
            let (mut recorder, mut out) = (make(), OutputFile::create(path, &destination).map_err(failed)?);
            recorder.begin(&mut out).map_err(failed)?;
            recorders.push((recorder, out));
            taken.push((flag, destination));
        }
        Ok(Self(recorders))
    }

    pub fn use_standard_output(&self) -> bool {
        self.0.iter().any(|(_, out)| out.is_standard_output())
    }

    pub fn record(&mut self, runner: &Runner<'_>) -> Result<(), Failure> {
        self.0
            .iter_mut()
            .try_for_each(|(recorder, out)| recorder.record(runner, out).map_err(|error| out.failed(&error)))
    }

    /// Puts the files in place, once every one of them is safely on disk, and returns their names.
    pub fn finish(mut self, runner: &Runner<'_>) -> Result<Vec<String>, Failure> {
        for (recorder, out) in &mut self.0 {
            recorder.end(runner, out).and_then(|()| out.complete()).map_err(|error| out.failed(&error))?;
        }
        self.0.into_iter().map(|(_, out)| out.commit()).collect()
    }
}
