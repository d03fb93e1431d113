//! `camswarm run`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Instant;

use camswarm::{Engine, LoadError, TargetBox};
use camswarm_scene::tracks::Tracks;
use camswarm_scene::{Footprint, Overrides, RunOptions, Runner, Scene, Shard};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::args::{Outputs, Run, Source};
use crate::failure::Failure;
use crate::output::{Inputs, Recorders, Signs, extra_memory};
use crate::progress::Progress;
use crate::quality::Quality;
use crate::terminal::{json, print, shown, tell, warn};
use crate::{signals, summary};

pub fn run(args: &Run) -> Result<(), Failure> {
    let scene = load(&args.source, given_tracks(&args.source)?)?;
    scene.tracks().into_iter().flat_map(Tracks::warnings).for_each(warn);
    doubts(&args.outputs, &scene).for_each(warn);
    // The whole run stays inside the pool, so that no tick pays for crossing into it.
    start_pool(args.threads.map_or(0, usize::from))?.install(|| play(args, &scene))
}

/// With 0, it has a thread for each core.
pub fn start_pool(threads: usize) -> Result<ThreadPool, Failure> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Failure::input(format!("cannot start threads: {error}")))?;
    // A thread takes address space as it starts, which must be behind it when the run's memory is checked.
    pool.broadcast(|_| ());
    Ok(pool)
}

/// The file of `--tracks`, as the overrides that [`load`] starts from.
pub fn given_tracks(args: &Source) -> Result<Overrides, Failure> {
    let Some(path) = &args.tracks else { return Ok(Overrides::default()) };
    Ok(Overrides::default().tracks(Tracks::read(path, &args.reading.options())?))
}

pub fn load(args: &Source, mut overrides: Overrides) -> Result<Scene, Failure> {
    if let Some(count) = args.views {
        overrides = overrides.views(count);
    }
    if let Some(standing) = args.target_size.map(TargetBox::new) {
        overrides = overrides.target_box(args.target_centre.map_or(standing, |centre| standing.centre(centre)));
    }
    match &args.scene {
        Some(path) => Scene::read(path, &overrides).map_err(|error| unreadable(path, error.into())),
        None => Ok(Scene::built_in(&overrides)?),
    }
}

/// A trajectory file given as the scene is an easy mistake, and its syntax error would not explain it.
fn unreadable(path: &Path, failure: Failure) -> Failure {
    const TABLES: [&str; 8] = ["csv", "tsv", "txt", "gz", "parquet", "xlsx", "gpx", "xml"];
    let is_table = path.extension().is_some_and(|end| TABLES.iter().any(|table| end.eq_ignore_ascii_case(table)));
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
    let extra = extra_memory(&args.outputs, args.resume.is_some(), scene, &Footprint::of(scene, &options));
    let mut runner = Runner::new(scene, &options.extra_memory(extra))?;
    let attachment = args.resume.as_deref().map_or(Ok(Vec::new()), |path| resume(&mut runner, path))?;
    let signs = Signs::new(&args.outputs, &runner, &attachment);
    let watch = signals::Watch::start();
    let files = [args.source.scene.as_deref(), args.source.tracks.as_deref(), scene.tracks_file()];
    let inputs = Inputs { files: files.into_iter().flatten().collect(), resumed: args.resume.as_deref() };
    let mut recorders = Recorders::open(&args.outputs, &inputs, &mut runner, signs, signals::raised())?;
    let rows_on_stdout = recorders.use_standard_output();

    let mut progress = Progress::new(runner.ticks_left(), !rows_on_stdout);
    while runner.step()? {
        recorders.record(&runner)?;
        progress.advance();
        if signals::interrupted() {
            if args.outputs.save.is_none() {
                return Err(Failure::Interrupted);
            }
            // The other files end at the same tick, so that a resumed run's rows follow on.
            recorders.finish(&runner)?;
            return Err(Failure::Suspended(runner.time()));
        }
    }
    drop(progress);
    let quality = recorders.quality().map(Quality::total);
    let written = recorders.finish(&runner)?;
    drop(watch);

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

/// Returns what `--save` attached to the state.
fn resume(runner: &mut Runner<'_>, path: &Path) -> Result<Vec<u8>, Failure> {
    let name = shown(path.display());
    let bytes = read_state(path).map_err(|error| Failure::input(format!("cannot read {name}: {error}")))?;
    let attachment = runner.resume_with(&bytes).map(<[u8]>::to_vec);
    attachment.map_err(|error| Failure::input(format!("cannot resume {name}: {error}")))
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

/// Why the outputs that are asked for may not show what was meant.
pub fn doubts(outputs: &Outputs, scene: &Scene) -> impl Iterator<Item = String> {
    let counts_views = outputs.audience.is_some() || outputs.heatmap.is_some();
    let has_points = outputs.boxes.is_some() && (0..scene.target_count()).all(|it| scene.target_box(it).is_none());
    let points = "no target has a size, so every box is a point; give one with `size`, `target_size` or --target-size";
    counts_views.then(|| late_starters(scene)).flatten().into_iter().chain(has_points.then(|| points.to_owned()))
}

/// Views are dealt out over the targets that are there at first, and trackers often start a few samples apart.
fn late_starters(scene: &Scene) -> Option<String> {
    let present = |time| scene.tracks().map_or(0, |all| all.tracks().iter().filter_map(|it| it.pose_at(time)).count());
    let (first, soon) = (present(0.0), present(1.0));
    (2 * first < soon && scene.view_count() > first).then(|| {
        format!(
            "only {first} of the {soon} targets of the first second are there at its start, and views are dealt out over those; --from 1 deals them over all"
        )
    })
}
