//! What the replay page shows: a sample of a run with the reasons for what happened, and that run without inheritance.

mod data;
pub mod page;
mod recording;
mod scenery;
mod story;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use camswarm::{Error, Grid};
use camswarm_scene::{Runner, Scene};

use crate::heat::Heat;
use crate::quality::Quality;
use crate::take::{Budget, Plan};
use recording::Recording;

/// Longer names are cut, so that they cannot swell the page.
const NAME_LENGTH: usize = 80;
/// The most cells along a side of the page's heat map.
const HEAT_CELLS: usize = 128;
/// The heat map takes far longer than a step, so it counts about this many of a run's ticks.
const HEAT_SAMPLES: u64 = 120;

pub struct Replay<'s> {
    scene: &'s Scene,
    recording: Recording<'s>,
    heat: Heat,
    heat_stride: u64,
    /// Started once a handoff asks to inherit: until then, both runs are the same.
    twin: Option<Twin<'s>>,
    /// The ticks before a resumed run, which the twin plays without recording them.
    skipped: u64,
    interrupted: &'s AtomicBool,
}

/// The whole run again, without inheritance.
struct Twin<'s> {
    runner: Runner<'s>,
    quality: Quality,
    recording: Recording<'s>,
}

/// Frames take up to 7.5 MB, which leaves the page under 10 MB.
fn budget(scene: &Scene) -> Budget {
    let (view_bytes, target_bytes) = data::frame_bytes(scene);
    Budget { views: 12, targets: 240, bytes: 7_500_000, view_bytes, target_bytes, spare_share: 0.2 }
}

/// What recording takes, beside the second run's engine and meters.
pub fn memory(scene: &Scene, views: u64) -> u64 {
    budget(scene).memory(views, scene.target_count() as u64, scene.ticks())
}

/// Has a run keep the probes of the views that its [`Replay`] records.
pub fn trace(runner: &mut Runner<'_>) {
    let views = Plan::new(runner, &budget(runner.scene()), None).views(runner);
    runner.trace(views.iter().map(|view| view.id).collect());
}

impl<'s> Replay<'s> {
    pub fn new(runner: &Runner<'s>, interrupted: &'s AtomicBool) -> Result<Self, Error> {
        let fine = runner.scene().heatmap().local;
        let merged = fine.counts[0].max(fine.counts[1]).div_ceil(HEAT_CELLS).max(1);
        let coarse = Grid::new(fine.min, fine.cell * merged as f32, fine.counts.map(|count| count.div_ceil(merged)));
        Ok(Self {
            scene: runner.scene(),
            recording: Recording::new(runner, Plan::new(runner, &budget(runner.scene()), None)),
            heat: Heat::new(coarse.height(fine.height), runner)?,
            heat_stride: runner.ticks_left().div_ceil(HEAT_SAMPLES).max(1),
            twin: None,
            skipped: runner.summary().ticks,
            interrupted,
        })
    }

    /// Takes in the tick that has just run, which `quality` has already seen.
    pub fn observe(&mut self, runner: &Runner<'_>, quality: &Quality) -> io::Result<()> {
        self.recording.observe(runner, quality).map_err(io::Error::other)?;
        if runner.ticks_left().is_multiple_of(self.heat_stride) {
            self.heat.add(runner).map_err(io::Error::other)?;
        }
        if self.twin.is_none() && runner.handoffs().any(|handoff| handoff.inherit && handoff.from.is_some()) {
            self.twin = Some(self.start_twin(runner)?);
        }
        let Some(twin) = &mut self.twin else { return Ok(()) };
        while twin.runner.ticks_left() > runner.ticks_left() {
            // Catching up can take as long as the run so far, which an interrupt does not wait for.
            if self.interrupted.load(Ordering::Relaxed) && twin.runner.ticks_left() > runner.ticks_left() + 1 {
                self.twin = None;
                break;
            }
            twin.runner.step().map_err(io::Error::other)?;
            twin.quality.observe(&twin.runner);
            twin.recording.observe(&twin.runner, &twin.quality).map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn start_twin(&self, first: &Runner<'_>) -> io::Result<Twin<'s>> {
        let options = first.options().clone().inheritance(false).extra_memory(0);
        let mut runner = Runner::new(self.scene, &options).map_err(io::Error::other)?;
        (0..self.skipped)
            .take_while(|_| !self.interrupted.load(Ordering::Relaxed))
            .try_for_each(|_| runner.step().map(drop))
            .map_err(io::Error::other)?;
        let recording = Recording::new(&runner, Plan { targets: 0, ..self.recording.take.plan.clone() });
        Ok(Twin { quality: Quality::new(&runner), recording, runner })
    }

    /// The page's data, once the run is over.
    pub fn json(&self, runner: &Runner<'_>, quality: &Quality) -> io::Result<String> {
        Ok(serde_json::to_string(&data::replay(self, runner, quality))?)
    }
}

fn shortened(name: &str) -> String {
    name.char_indices().nth(NAME_LENGTH).map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}
