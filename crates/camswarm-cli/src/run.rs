//! `camswarm run`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use camswarm::{Engine, LoadError};
use camswarm_scene::tracks::Tracks;
use camswarm_scene::{Overrides, RunOptions, Runner, Scene, Shard};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::args::Run;
use crate::failure::Failure;
use crate::output::Recorders;
use crate::progress::Progress;
use crate::summary;
use crate::terminal::{json, print, tell, warn};

pub fn run(args: &Run) -> Result<(), Failure> {
    let scene = load(args)?;
    let threads = args.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    // The whole run stays inside the pool, so that no tick pays for crossing into it.
    pool.map_err(|error| Failure::input(format!("cannot start threads: {error}")))?.install(|| play(args, &scene))
}

fn load(args: &Run) -> Result<Scene, Failure> {
    let mut overrides = Overrides::default();
    if let Some(path) = &args.tracks {
        overrides = overrides.tracks(Tracks::read(path, &args.reading.options())?);
    }
    if let Some(count) = args.views {
        overrides = overrides.views(count);
    }
    let scene = match &args.scene {
        Some(path) => Scene::read(path, &overrides).map_err(|error| unreadable(path, error.into()))?,
        None => Scene::built_in(&overrides)?,
    };
    scene.tracks().into_iter().flat_map(Tracks::warnings).for_each(warn);
    Ok(scene)
}

/// A trajectory file given as the scene is an easy mistake, and its syntax error would not explain it.
fn unreadable(path: &Path, failure: Failure) -> Failure {
    let is_table = path.extension().is_some_and(|end| ["csv", "tsv", "txt", "gz"].iter().any(|table| end == *table));
    match failure {
        Failure::Error(message) if is_table => {
            Failure::Error(format!("{message}\n\nhint: a trajectory file goes after --tracks"))
        }
        failure => failure,
    }
}

fn run_options(args: &Run) -> RunOptions {
    let options = RunOptions::default().simd(args.simd).shard(args.shard.unwrap_or(Shard::WHOLE));
    let options = options.inheritance(!args.no_inheritance);
    if let Some(seconds) = args.until { options.until(seconds) } else { options }
}

fn play(args: &Run, scene: &Scene) -> Result<(), Failure> {
    let started = Instant::now();
    let options = run_options(args);
    let mut runner = Runner::new(scene, &options)?;
    args.resume.iter().try_for_each(|path| resume(&mut runner, path))?;
    let interrupted = watch_for_signals();
    let inputs: Vec<&Path> =
        [args.scene.as_deref(), args.tracks.as_deref(), scene.tracks_file()].into_iter().flatten().collect();
    let mut recorders = Recorders::open(&args.outputs, (&inputs, args.resume.as_deref()), &runner, &options)?;
    let rows_on_stdout = recorders.use_standard_output();

    let mut progress = Progress::new(runner.ticks_left(), !rows_on_stdout);
    while runner.step()? {
        recorders.record(&runner)?;
        progress.advance();
        if interrupted.load(Ordering::Relaxed) {
            if args.outputs.save.is_none() {
                return Err(Failure::Interrupted);
            }
            // The other files end at the same tick, so that a resumed run's rows follow on.
            recorders.finish(&runner)?;
            return Err(Failure::Suspended(runner.time()));
        }
    }
    drop(progress);
    let quality = recorders.quality();
    let written = recorders.finish(&runner)?;

    let totals = summary::Totals { run: runner.summary(), quality };
    let text =
        if args.outputs.json { json(&totals)? } else { summary::of_run(scene, &totals, started.elapsed(), &written) };
    if rows_on_stdout {
        tell(text);
    } else {
        print(text)?;
    }
    if let Some(hint) = runner.hint() {
        tell(format_args!("\n{hint}"));
    }
    Ok(())
}

fn resume(runner: &mut Runner<'_>, path: &Path) -> Result<(), Failure> {
    let bytes = read_state(path).map_err(|error| Failure::input(format!("cannot read {}: {error}", path.display())))?;
    runner.resume(&bytes).map_err(|error| Failure::input(format!("cannot resume {}: {error}", path.display())))
}

/// Only the start of a file that is something else, which may be huge or endless.
fn read_state(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(64).read_to_end(&mut bytes)?;
    if Engine::new().load(&bytes) != Err(LoadError::NotSavedState) {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// A flag that Ctrl-C and SIGTERM raise, so that the run can save or clear its unfinished files away. A second signal
/// ends it at once, in case a write is stuck.
fn watch_for_signals() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal simply ends the process, which is no reason to refuse the run.
        let _ = flag::register_conditional_shutdown(signal, 130, interrupted.clone())
            .and_then(|_| flag::register(signal, interrupted.clone()));
    }
    interrupted
}
