//! `camswarm watch`: serves the replay page, and runs the scene again whenever one of its files is saved.

mod board;
mod files;
mod server;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use camswarm_scene::tracks::Tracks;
use camswarm_scene::{Footprint, RunOptions, Runner, Scene, Shard};

use crate::args::{Outputs, Watch};
use crate::failure::{Failure, without_panics};
use crate::output::{Place, Shelf, extra_memory};
use crate::quality::Quality;
use crate::replay::{self, Replay};
use crate::terminal::{print, shown, tell};
use board::{Board, Played};
use files::{Files, Stamps};

/// How often the files are looked at. One that has not changed between two looks is taken to be whole.
const LOOK_EVERY: Duration = Duration::from_millis(40);

pub fn watch(args: &Watch) -> Result<(), Failure> {
    // A file that is missing later is being saved, but one that is missing now was mistyped.
    for path in args.source.scene.iter().chain(&args.source.tracks) {
        path.metadata().map_err(|error| Failure::input(format!("cannot read {}: {error}", shown(path.display()))))?;
    }
    let options = RunOptions::default().shard(args.shard.unwrap_or(Shard::WHOLE));
    let board = Arc::new(Board::new(args.until.map_or(options.clone(), |seconds| options.until(seconds))));
    let address = server::start(args.port, board.clone())?;
    print(format_args!("Open http://{address}/ and edit the scene. Ctrl-C ends it."))?;

    let mut files = Files::new(&args.source);
    loop {
        let (stamps, is_stale) = (files.settled(), AtomicBool::new(false));
        board.start();
        thread::scope(|scope| {
            scope.spawn(|| update(&mut files, &stamps, &board, &is_stale));
            while stamps.still_hold() {
                thread::sleep(LOOK_EVERY);
            }
            is_stale.store(true, Ordering::Relaxed);
        });
    }
}

/// Runs the files as they are now, and posts the run or what is wrong with them. A run that goes stale posts nothing.
fn update(files: &mut Files<'_>, stamps: &Stamps, board: &Board, is_stale: &AtomicBool) {
    let started = Instant::now();
    let played = without_panics(AssertUnwindSafe(|| {
        let scene = files.load(stamps)?;
        let doubts = scene.tracks().map_or(&[][..], Tracks::warnings).iter().map(|doubt| format!("warning: {doubt}"));
        let warnings = doubts.chain(scene.warnings().iter().map(ToString::to_string)).collect();
        Ok(Played { json: play(&scene, &board.options, is_stale)?, scene, warnings })
    }));
    match played {
        _ if is_stale.load(Ordering::Relaxed) => {}
        Ok(played) => {
            tell(format_args!("ran {} in {:.2} s", shown(played.scene.title()), started.elapsed().as_secs_f64()));
            board.post(played);
        }
        Err(failure) => {
            tell(&failure);
            board.refuse(failure.to_string());
        }
    }
}

/// The page's data for one run.
fn play(scene: &Scene, options: &RunOptions, stop: &AtomicBool) -> Result<String, Failure> {
    let outputs = Outputs { report: Some(Place::Memory(Shelf::default())), ..Outputs::default() };
    let extra = extra_memory(&outputs, false, scene, &Footprint::of(scene, options));
    let mut runner = Runner::new(scene, &options.clone().extra_memory(extra))?;
    replay::trace(&mut runner);
    let (mut quality, mut replay) = (Quality::new(&runner), Replay::new(&runner, stop).map_err(Failure::input)?);
    while runner.step()? {
        quality.observe(&runner);
        replay.observe(&runner, &quality).map_err(Failure::input)?;
        if stop.load(Ordering::Relaxed) {
            return Err(Failure::Interrupted);
        }
    }
    replay.json(&runner, &quality).map_err(Failure::input)
}
