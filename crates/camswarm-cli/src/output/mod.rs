//! The files that a run writes. Each is streamed, and takes its name only when the whole run has succeeded.

mod cells;
mod file;
mod gltf;
mod handoffs;
mod metrics;
mod poses;
mod report;
mod state;
mod targets;

use std::io;
use std::path::{Path, PathBuf};

use camswarm_scene::{RunOptions, Runner};

use crate::args::Outputs;
use crate::failure::Failure;
use crate::quality::{Figures, Quality};
use crate::take::Take;
use file::{Destination, OutputFile};

/// Turns ticks into one file's bytes. A new kind of output is one of these, and one row in [`Recorders::open`].
trait Recorder {
    /// Before the first tick.
    fn begin(&mut self, _out: &mut OutputFile) -> io::Result<()> {
        Ok(())
    }

    /// After each tick.
    fn record(&mut self, _runner: &Runner<'_>, _out: &mut OutputFile) -> io::Result<()> {
        Ok(())
    }

    /// The take that it writes from at the end, if it has one. It is given every tick.
    fn take(&mut self) -> Option<&mut Take> {
        None
    }

    /// After the last tick.
    fn end(&mut self, _runner: &Runner<'_>, _quality: Option<&Quality>, _out: &mut OutputFile) -> io::Result<()> {
        Ok(())
    }
}

/// A flag, its value, and how to make its recorder.
type Kind<'a, 's> = (&'static str, &'a Option<PathBuf>, &'a dyn Fn() -> Box<dyn Recorder + 's>);

pub struct Recorders<'s> {
    files: Vec<(Box<dyn Recorder + 's>, OutputFile)>,
    /// Measured only if a flag needs it.
    quality: Option<Quality>,
}

impl<'s> Recorders<'s> {
    /// Opens every file that `args` ask for. None may be one of `inputs`, or the same as another.
    /// Only the saved state may replace the one that was `resumed`.
    pub fn open(
        args: &Outputs,
        (inputs, resumed): (&[&Path], Option<&Path>),
        runner: &Runner<'s>,
        options: &RunOptions,
    ) -> Result<Self, Failure> {
        let kinds: &[Kind<'_, 's>] = &[
            ("--poses", &args.poses, &|| Box::new(poses::Poses::new(args, runner))),
            ("--targets", &args.targets, &|| Box::new(targets::Targets::new(args, runner))),
            ("--handoffs", &args.handoffs, &|| Box::new(handoffs::Handoffs)),
            ("--metrics", &args.metrics, &|| Box::new(metrics::Metrics)),
            ("--report", &args.report, &|| Box::new(report::Report::new(runner, options))),
            ("--gltf", &args.gltf, &|| Box::new(gltf::Gltf::new(runner, args.output_rate))),
            // Last, so that the state never gets ahead of the other files.
            ("--save", &args.save, &|| Box::new(state::State)),
        ];
        let mut taken: Vec<(&str, Destination)> =
            inputs.iter().filter_map(|path| Some(("an input", Destination::of(path).ok()?))).collect();
        taken.extend(resumed.and_then(|path| Some(("--resume", Destination::of(path).ok()?))));
        let mut recorders = Vec::new();
        for (flag, path, make) in kinds {
            let Some(path) = path else { continue };
            let failed = |error: io::Error| Failure::writing(path.display(), &error);
            let destination = Destination::of(path).map_err(failed)?;
            let mut others = taken.iter().filter(|(other, _)| (*flag, *other) != ("--save", "--resume"));
            if let Some((other, _)) = others.find(|(_, other)| other.clashes_with(&destination)) {
                return Err(Failure::Usage(format!("{flag} and {other} are both {}", destination.name(path))));
            }
            let (mut recorder, mut out) = (make(), OutputFile::create(path, &destination).map_err(failed)?);
            recorder.begin(&mut out).map_err(failed)?;
            recorders.push((recorder, out));
            taken.push((flag, destination));
        }
        let measures = args.quality || args.metrics.is_some() || args.report.is_some();
        Ok(Self { files: recorders, quality: measures.then(|| Quality::new(runner)) })
    }

    pub fn quality(&self) -> Option<Figures> {
        self.quality.as_ref().map(Quality::total)
    }

    pub fn use_standard_output(&self) -> bool {
        self.files.iter().any(|(_, out)| out.is_standard_output())
    }

    pub fn record(&mut self, runner: &Runner<'_>) -> Result<(), Failure> {
        if let Some(quality) = &mut self.quality {
            quality.observe(runner);
        }
        for (recorder, out) in &mut self.files {
            if let Some(take) = recorder.take() {
                take.record(runner, self.quality.as_ref()).map_err(Failure::input)?;
            }
            recorder.record(runner, out).map_err(|error| out.failed(&error))?;
        }
        Ok(())
    }

    /// Puts the files in place, once every one of them is safely on disk, and returns their names.
    pub fn finish(mut self, runner: &Runner<'_>) -> Result<Vec<String>, Failure> {
        for (recorder, out) in &mut self.files {
            recorder
                .end(runner, self.quality.as_ref(), out)
                .and_then(|()| out.complete())
                .map_err(|error| out.failed(&error))?;
        }
        self.files.into_iter().map(|(_, out)| out.commit()).collect()
    }
}
