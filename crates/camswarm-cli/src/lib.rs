//! The `camswarm` command, for its binary and for the Python package. Nothing here is a promised API.

#![doc(hidden)]

mod args;
mod bench;
mod failure;
mod heat;
pub mod hosted;
mod output;
mod progress;
mod quality;
mod reading;
mod replay;
mod run;
mod signals;
mod summary;
mod take;
mod terminal;
mod watch;

use std::ffi::OsString;

use camswarm_scene::tracks::Tracks;
use camswarm_scene::{Overrides, Scene};
use clap::{CommandFactory, Parser};

use args::{Check, Cli, Command, Inspect};
use failure::Failure;
use terminal::{print, shown, tell, warn};

/// Runs the command, and returns its exit code. It takes over the process's signals and its panic hook.
pub fn command(arguments: &[OsString]) -> u8 {
    failure::without_panics(|| perform(parse(arguments).command)).map_or_else(Failure::report, |()| 0)
}

fn perform(command: Command) -> Result<(), Failure> {
    match command {
        Command::Run(args) => run::run(&args),
        Command::Watch(args) => watch::watch(&args),
        Command::Check(args) => check(&args),
        Command::Inspect(args) => inspect(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Schema => print(camswarm_scene::schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "camswarm", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

/// Clap repeats an argument as it was given, so its messages are made from harmless copies.
fn parse(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        let harmless = arguments.iter().map(|argument| shown(argument.display()));
        Cli::try_parse_from(harmless).err().unwrap_or(error).exit()
    })
}

fn check(args: &Check) -> Result<(), Failure> {
    let scene = Scene::read(&args.scene, &Overrides::default())?;
    let doubts = scene.tracks().map_or(&[][..], Tracks::warnings);
    doubts.iter().for_each(warn);
    scene.warnings().iter().for_each(|warning| tell(format_args!("{warning}\n")));
    let warnings = doubts.len() + scene.warnings().len();
    if args.strict && warnings > 0 {
        return Err(Failure::input(format!(
            "{}: {}, and --strict",
            shown(scene.name()),
            summary::count(warnings, "warning")
        )));
    }
    print(summary::of_check(&scene, warnings))
}

fn inspect(args: &Inspect) -> Result<(), Failure> {
    let tracks = Tracks::read(&args.tracks, &args.reading.options())?;
    tracks.warnings().iter().for_each(warn);
    if args.json { print(terminal::json(tracks.report())?) } else { print(tracks.report()) }
}
