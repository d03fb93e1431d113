//! The files that a run writes. Each is streamed, and takes its name only when the whole run has succeeded.

mod audience;
mod axes;
mod boxes;
mod destination;
mod file;
mod gltf;
mod handoffs;
pub mod heatmap;
mod memory;
mod metrics;
mod place;
mod poses;
mod report;
mod signs;
mod state;
mod stream;
mod table;
mod targets;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use camswarm_scene::Runner;

use crate::args::Outputs;
use crate::failure::Failure;
use crate::quality::Quality;
use crate::replay;
use crate::terminal::{shown, warn};
use destination::Destination;
use file::OutputFile;
pub use memory::extra_memory;
pub use place::{Place, Shelf};
pub use signs::Signs;
pub use table::{KeptColumn, KeptValues};

/// Turns ticks into one file's bytes. A new kind of output is one of these, one row in [`Recorders::open`], and its
/// share of [`extra_memory`].
trait Recorder {
    /// After each tick.
    fn record(&mut self, _tick: &Tick<'_>, _out: &mut OutputFile) -> io::Result<()> {
        Ok(())
    }

    /// After the last tick.
    fn end(&mut self, last: &Tick<'_>, out: &mut OutputFile) -> io::Result<()>;
}

/// The run as its latest tick left it.
struct Tick<'a> {
    runner: &'a Runner<'a>,
    quality: Option<&'a Quality>,
    signs: &'a Signs,
    /// Whether `--output-rate` has it written.
    is_due: bool,
}

/// A flag, its value, and how to make its recorder.
type Kind<'a, 's> = (&'static str, &'a Option<Place>, &'a dyn Fn(&Place) -> io::Result<Box<dyn Recorder + 's>>);
type Open<'s> = (Box<dyn Recorder + 's>, OutputFile);

/// The files that a run reads, which no output may replace.
#[derive(Default)]
pub struct Inputs<'a> {
    pub files: Vec<&'a Path>,
    /// Only the saved state may replace this one.
    pub resumed: Option<&'a Path>,
}

pub struct Recorders<'s> {
    files: Vec<Open<'s>>,
    /// Measured only if a flag needs it.
    quality: Option<Quality>,
    signs: Signs,
    output_rate: Option<f64>,
    uses_standard_output: bool,
    /// Whether the summary is reason enough to finish the run.
    wants_summary: bool,
}

impl<'s> Recorders<'s> {
    /// Opens every file that `args` ask for. None may be one of `inputs`, or the same as another.
    pub fn open(
        args: &Outputs,
        inputs: &Inputs<'_>,
        runner: &mut Runner<'s>,
        signs: Signs,
        interrupted: &'s AtomicBool,
    ) -> Result<Self, Failure> {
        if args.report.is_some() {
            replay::trace(runner);
        }
        let (runner, scene) = (&*runner, runner.scene());
        let kinds: &[Kind<'_, 's>] = &[
            ("--poses", &args.poses, &|place| Ok(Box::new(poses::Poses::new(place, args, scene)?))),
            ("--targets", &args.targets, &|place| Ok(Box::new(targets::Targets::new(place, args, scene)?))),
            ("--handoffs", &args.handoffs, &|place| Ok(Box::new(handoffs::Handoffs::new(place, scene)?))),
            ("--audience", &args.audience, &|place| Ok(Box::new(audience::Audience::new(place, scene)?))),
            ("--heatmap", &args.heatmap, &|place| Ok(Box::new(heatmap::Heatmap::new(place, runner)?))),
            ("--boxes", &args.boxes, &|place| Ok(Box::new(boxes::Boxes::new(place, scene)?))),
            ("--metrics", &args.metrics, &|place| Ok(Box::new(metrics::Metrics::new(place, scene)?))),
            ("--report", &args.report, &|_| {
                Ok(Box::new(replay::Replay::new(runner, interrupted).map_err(io::Error::other)?))
            }),
            ("--gltf", &args.gltf, &|_| Ok(Box::new(gltf::Gltf::new(args, runner)))),
            // Last, so that the state never gets ahead of the other files.
            ("--save", &args.save, &|_| Ok(Box::new(state::State))),
        ];
        let wanted: Vec<_> =
            kinds.iter().filter_map(|(flag, place, make)| Some((*flag, place.as_ref()?, make))).collect();
        let destinations = resolve(wanted.iter().filter_map(|(flag, place, _)| Some((*flag, place.path()?))), inputs)?;
        let (mut files, mut unopened) = (Vec::new(), destinations.iter());
        for (flag, place, make) in wanted {
            let name = flag.trim_start_matches('-');
            let failed = |error| Failure::writing(shown(place.path().unwrap_or(name.as_ref()).display()), &error);
            let recorder = make(place).map_err(failed)?;
            let out = match place.path().and_then(|path| Some((path, unopened.next()?))) {
                Some((path, destination)) => OutputFile::create(path, destination).map_err(failed)?,
                None => OutputFile::nowhere(name),
            };
            files.push((recorder, out));
        }
        let uses_standard_output = destinations.iter().any(Destination::is_standard_output);
        Ok(Self {
            files,
            quality: args.measures_quality().then(|| Quality::new(runner)),
            signs,
            output_rate: args.output_rate,
            uses_standard_output,
            wants_summary: args.json || args.quality || !uses_standard_output,
        })
    }

    pub fn quality(&self) -> Option<&Quality> {
        self.quality.as_ref()
    }

    pub fn use_standard_output(&self) -> bool {
        self.uses_standard_output
    }

    pub fn record(&mut self, runner: &Runner<'_>) -> Result<(), Failure> {
        if let Some(quality) = &mut self.quality {
            quality.observe(runner);
        }
        if is_due(self.output_rate, runner) {
            self.signs.observe(runner);
        }
        self.each(runner, |recorder, tick, out| recorder.record(tick, out))
    }

    /// Puts the files in place, once every one of them is safely on disk, and returns their names.
    pub fn finish(mut self, runner: &Runner<'_>) -> Result<Vec<String>, Failure> {
        self.each(runner, |recorder, last, out| recorder.end(last, out).and_then(|()| out.complete()))?;
        self.files.into_iter().map(|(_, out)| out.commit()).collect()
    }

    /// Calls `write` for each output. One whose reader has gone is dropped, and the others go on.
    fn each(
        &mut self,
        runner: &Runner<'_>,
        write: impl Fn(&mut dyn Recorder, &Tick<'_>, &mut OutputFile) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let (quality, is_due) = (self.quality.as_ref(), is_due(self.output_rate, runner));
        let (tick, mut next) = (Tick { runner, quality, signs: &self.signs, is_due }, 0);
        while let Some((recorder, out)) = self.files.get_mut(next) {
            match write(recorder.as_mut(), &tick, out) {
                Ok(()) => next += 1,
                Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                    let (_, closed) = self.files.remove(next);
                    if self.files.is_empty() && !self.wants_summary {
                        return Err(Failure::writing(closed.name(), &error));
                    }
                    warn(format_args!("{} is no longer read, and is cut short; other outputs go on", closed.name()));
                }
                Err(error) => return Err(Failure::writing(out.name(), &error)),
            }
        }
        Ok(())
    }
}

/// Where each flag's path leads. All are settled before any is opened.
fn resolve<'a>(
    wanted: impl Iterator<Item = (&'a str, &'a Path)>,
    inputs: &Inputs<'_>,
) -> Result<Vec<Destination>, Failure> {
    let read = inputs.files.iter().map(|path| ("an input", *path)).chain(inputs.resumed.map(|path| ("--resume", path)));
    let mut taken: Vec<_> = read.filter_map(|(what, path)| Some((what, Destination::of(path).ok()?))).collect();
    let mut destinations = Vec::new();
    for (flag, path) in wanted {
        let destination = Destination::of(path).map_err(|error| Failure::writing(shown(path.display()), &error))?;
        let mut others = taken.iter().filter(|(other, _)| (flag, *other) != ("--save", "--resume"));
        if let Some((other, _)) = others.find(|(_, other)| other.clashes_with(&destination)) {
            return Err(Failure::Usage(format!("{flag} and {other} are both {}", destination.name(path))));
        }
        taken.push((flag, destination.clone()));
        destinations.push(destination);
    }
    Ok(destinations)
}

/// With a rate, only the first tick at or after each multiple of its period is written.
fn is_due(output_rate: Option<f64>, runner: &Runner<'_>) -> bool {
    let (Some(rate), Some(previous)) = (output_rate, runner.tick().checked_sub(1)) else { return true };
    let period = |time: f64| ((time + 1e-9) * rate).floor();
    period(runner.time()) > period(runner.scene().time_of(previous))
}
