//! A take: a sample of a run, held in bounded memory until the replay page or the glTF file is written.

mod extras;
mod plan;

use std::collections::BTreeSet;

use camswarm::{Error, Event, Outcome, Projection, TargetId, ViewId};
use camswarm_scene::Runner;
use serde::Serialize;

pub use extras::Appearance;
use extras::Extras;
pub use plan::{Budget, Plan};

use crate::quality::{Meter, Quality};
use crate::summary::count;

/// A take ends once its views have had this many handoffs.
const MOST_SWITCHES: usize = 3000;

pub struct Take {
    pub plan: Plan,
    /// Each frame's time, in seconds.
    pub times: Vec<f64>,
    pub reels: Vec<Reel>,
    extras: Extras,
    /// Whether it ended before the run did.
    pub cut_short: bool,
}

/// One view's part of a take.
pub struct Reel {
    pub view: ViewId,
    /// The view's table and, if that has several, its index.
    pub name: String,
    pub frames: Vec<Frame>,
    pub switches: Vec<Switch>,
    /// The highest rates since the last frame, so that no spike falls between two.
    peak_rates: [f32; 2],
    /// The meter as the last tick left it.
    metered: Meter,
    /// Whether the blend of the last switch goes on.
    switching: bool,
}

pub struct Frame {
    pub projection: Projection,
    pub cut: bool,
    /// The live camera's number.
    pub camera: Option<usize>,
    pub blend_progress: f32,
    /// Speed and turn rate, in metres and degrees a second. Zeros unless the run is metered.
    pub rates: [f32; 2],
}

/// A handoff, with what its blend took.
#[derive(Serialize)]
pub struct Switch {
    pub time: f64,
    /// When the blend ended or was interrupted.
    pub end: f64,
    /// Camera numbers.
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub matched: bool,
    pub inherit: bool,
    pub outcome: Outcome,
    pub distance_m: f64,
    pub angle_deg: f64,
}

impl Take {
    pub fn new(runner: &Runner<'_>, plan: Plan) -> Self {
        let crowded: BTreeSet<usize> = runner.views().filter(|view| view.index > 0).map(|view| view.table).collect();
        let reels = plan.views(runner).into_iter().map(|view| Reel {
            view: view.id,
            name: if crowded.contains(&view.table) {
                format!("{} {}", view.name, view.index)
            } else {
                view.name.into()
            },
            frames: Vec::new(),
            switches: Vec::new(),
            peak_rates: [0.0; 2],
            metered: Meter::default(),
            switching: false,
        });
        Self { reels: reels.collect(), plan, times: Vec::new(), extras: Extras::default(), cut_short: false }
    }

    /// Takes in the tick that has just run.
    pub fn record(&mut self, runner: &Runner<'_>) -> Result<(), Error> {
        if self.follow(runner, None)? && self.is_frame_due(runner) { self.add_frame(runner) } else { Ok(()) }
    }

    /// Notes the latest tick's handoffs and rates, which `quality` has already seen. It is `false` once the take is full.
    pub fn follow(&mut self, runner: &Runner<'_>, quality: Option<&Quality>) -> Result<bool, Error> {
        let switches: usize = self.reels.iter().map(|reel| reel.switches.len()).sum();
        self.cut_short |= self.times.len() > self.plan.most_frames || switches > MOST_SWITCHES;
        if !self.cut_short {
            self.reels.iter_mut().try_for_each(|reel| reel.follow(runner, quality))?;
        }
        Ok(!self.cut_short)
    }

    pub fn is_frame_due(&self, runner: &Runner<'_>) -> bool {
        let is_end = self.times.is_empty() || runner.ticks_left() == 0;
        is_end || runner.tick().is_multiple_of(self.plan.stride) || self.reels.iter().any(|reel| reel.cuts(runner))
    }

    pub fn add_frame(&mut self, runner: &Runner<'_>) -> Result<(), Error> {
        let (engine, frame) = (runner.engine(), self.times.len());
        let statuses: Vec<_> = self.reels.iter().map(|reel| engine.status(reel.view)).collect::<Result<_, _>>()?;
        if self.plan.targets > 0 {
            let watched = statuses.iter().flat_map(|status| [status.subject, status.target]);
            self.extras.record(runner, frame, &watched.flatten().collect::<Vec<TargetId>>(), self.plan.targets);
        }
        for (reel, status) in self.reels.iter_mut().zip(statuses) {
            let subject = status.subject.or(status.target).and_then(|subject| self.extras.appearance_of(subject));
            let cut = frame > 0 && reel.cuts(runner);
            if let Some(subject) = subject.filter(|_| cut) {
                self.extras.appearances[subject].cuts.push(frame);
            }
            reel.frames.push(Frame {
                projection: engine.projection(reel.view)?,
                cut,
                camera: status.live.and_then(|live| runner.camera_number(live)),
                blend_progress: status.blend_progress,
                rates: std::mem::take(&mut reel.peak_rates),
            });
        }
        self.times.push(runner.time());
        Ok(())
    }

    pub fn appearances(&self) -> &[Appearance] {
        &self.extras.appearances
    }

    /// What was left out, such as `12 of 10,000 views, one tick in 2`. `None` if nothing was.
    pub fn sample(&self, runner: &Runner<'_>) -> Option<String> {
        let (views, targets) = (runner.engine().view_count(), runner.scene().target_count());
        let shown = self.appearances().iter().map(|seen| seen.target).collect::<BTreeSet<_>>().len();
        let last_time = self.times.last().copied().unwrap_or_default();
        let parts = [
            (self.reels.len() < views).then(|| format!("{} of {}", self.reels.len(), count(views, "view"))),
            (shown < targets).then(|| format!("{shown} of {}", count(targets, "target"))),
            (self.plan.stride > 1).then(|| format!("one tick in {}", self.plan.stride)),
            self.cut_short.then(|| format!("the first {last_time:.1} of {:.1} s", runner.time())),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|parts| !parts.is_empty())
    }
}

impl Reel {
    /// The view's, in the latest tick.
    pub fn events<'r>(&self, runner: &'r Runner<'_>) -> &'r [Event] {
        let (events, slot) = (runner.engine().events(), self.view.slot());
        let rest = &events[events.partition_point(|event| event.view().slot() < slot)..];
        &rest[..rest.partition_point(|event| event.view().slot() == slot)]
    }

    fn cuts(&self, runner: &Runner<'_>) -> bool {
        self.events(runner).iter().any(|event| matches!(event, Event::Cut { .. }))
    }

    /// Notes what must not be lost between frames.
    fn follow(&mut self, runner: &Runner<'_>, quality: Option<&Quality>) -> Result<(), Error> {
        for event in self.events(runner) {
            let Event::Handoff(handoff) = event else { continue };
            self.switching = true;
            self.switches.push(Switch {
                time: runner.time(),
                end: runner.time(),
                from: handoff.from.and_then(|from| runner.camera_number(from)),
                to: runner.camera_number(handoff.to),
                matched: handoff.matched,
                inherit: handoff.inherit,
                outcome: handoff.outcome,
                distance_m: 0.0,
                angle_deg: 0.0,
            });
        }
        let meter = quality.map(|quality| quality.meter(self.view).clone()).unwrap_or_default();
        if let Some(switch) = self.switches.last_mut().filter(|_| self.switching) {
            switch.end = runner.time();
            switch.distance_m += meter.tally.blend_distance - self.metered.tally.blend_distance;
            switch.angle_deg += meter.tally.blend_angle - self.metered.tally.blend_angle;
        }
        self.switching &= runner.engine().status(self.view)?.blend_progress < 1.0;
        self.peak_rates = [0, 1].map(|rate| self.peak_rates[rate].max(meter.rates()[rate]));
        self.metered = meter;
        Ok(())
    }
}
