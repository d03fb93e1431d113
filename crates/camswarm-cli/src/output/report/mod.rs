//! `--report`: a page that replays the run, beside the same run without inheritance.

mod data;
mod page;
mod scenery;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use camswarm_scene::{RunOptions, Runner};

use super::{OutputFile, Recorder, Tick};
use crate::quality::Quality;
use crate::take::{Budget, Plan, Take};

/// Frames take up to 8.3 MB, which leaves the page under 10 MB. Base64 makes four bytes of three, and a view is
/// recorded twice.
pub const BUDGET: Budget = Budget {
    views: 12,
    targets: 240,
    bytes: 8_300_000,
    view_bytes: 2 * data::VIEW_FLOATS * 4 * 4 / 3 + 4,
    target_bytes: data::TARGET_FLOATS * 4 * 4 / 3,
};

pub struct Report<'s> {
    take: Take,
    options: RunOptions,
    /// Started once a handoff asks to inherit: until then, both runs are the same.
    twin: Option<Twin<'s>>,
    scene: &'s camswarm_scene::Scene,
    /// The ticks before a resumed run, which the twin plays without recording them.
    skipped: u64,
    interrupted: &'s AtomicBool,
}

/// The whole run again, without inheritance.
struct Twin<'s> {
    runner: Runner<'s>,
    quality: Quality,
    take: Take,
}

impl<'s> Report<'s> {
    pub fn new(runner: &Runner<'s>, options: &RunOptions, interrupted: &'s AtomicBool) -> Self {
        // With another up a target has its rotation too, which is as many floats again.
        let target_bytes = if runner.scene().sets_up() { 2 * BUDGET.target_bytes } else { BUDGET.target_bytes };
        let take = Take::new(runner, Plan::new(runner, &Budget { target_bytes, ..BUDGET }, None));
        Self {
            take,
            options: options.clone().inheritance(false),
            twin: None,
            scene: runner.scene(),
            skipped: runner.summary().ticks,
            interrupted,
        }
    }

    fn start_twin(&self) -> io::Result<Twin<'s>> {
        let mut runner = Runner::new(self.scene, &self.options).map_err(io::Error::other)?;
        (0..self.skipped)
            .take_while(|_| !self.interrupted.load(Ordering::Relaxed))
            .try_for_each(|_| runner.step().map(drop))
            .map_err(io::Error::other)?;
        let take = Take::new(&runner, Plan { targets: 0, ..self.take.plan.clone() });
        Ok(Twin { quality: Quality::new(&runner), take, runner })
    }
}

impl Recorder for Report<'_> {
    fn record(&mut self, &Tick { runner, .. }: &Tick<'_>, _out: &mut OutputFile) -> io::Result<()> {
        if self.twin.is_none() && runner.handoffs().any(|handoff| handoff.inherit) {
            self.twin = Some(self.start_twin()?);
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
            twin.take.record(&twin.runner, Some(&twin.quality)).map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn take(&mut self) -> Option<&mut Take> {
        Some(&mut self.take)
    }

    fn end(&mut self, &Tick { runner, quality, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        let Some(quality) = quality else { return Ok(()) };
        let mut runs = vec![(&self.take, quality)];
        runs.extend(self.twin.as_ref().map(|twin| (&twin.take, &twin.quality)));
        page::write(&serde_json::to_string(&data::replay(runner, &runs))?, out)
    }
}
