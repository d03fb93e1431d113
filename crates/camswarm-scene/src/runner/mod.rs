//! Plays a scene through an engine, one tick at a time.

mod audience;
mod footprint;
mod options;
mod physics;
mod samples;
mod saved;
mod setup;
mod stances;
mod summary;
mod switcher;
mod targets;
mod timeline;
mod trace;
mod wire;

use std::collections::BTreeMap;
use std::time::Instant;

use camswarm::{CameraId, Engine, Error, Event, Handoff, Outcome, Rejected, SequenceId, TargetId, ViewId};
use serde::{Deserialize, Serialize};

use audience::Audience;
pub use footprint::Footprint;
pub use options::{RunOptions, Shard};
use physics::Physics;
use samples::Samples;
pub use saved::ResumeError;
use stances::Stances;
use summary::StepTimes;
pub use summary::{PoseHash, Summary};
use switcher::Switcher;
use targets::LiveTargets;
use timeline::Timeline;
use trace::Trace;
pub use trace::{Cast, Cued, Deed};
pub use wire::NetworkSummary;
use wire::{Arrival, Wire};

use crate::diagnostic::{Diagnostic, Mistake, SceneError};
use crate::scene::{Action, Scene, ViewAction};

/// One run of a scene. Call [`step`](Self::step) until it returns `false`, and read what you need after each tick.
///
/// The work is spread over the caller's rayon pool.
pub struct Runner<'s> {
    scene: &'s Scene,
    engine: Engine,
    physics: Physics,
    /// By sequence number.
    sequences: Vec<SequenceId>,
    state: State,
    stances: Stances,
    options: RunOptions,
    /// The tick that is not run.
    end: u64,
    step_times: StepTimes,
    /// This tick's requests, prepared before the engine is timed.
    samples: Samples,
    arrivals: Vec<Arrival>,
    switches: Vec<(ViewId, CameraId)>,
    trace: Trace,
}

/// All that the runner carries from tick to tick. With the engine's state and the scene, it determines the rest.
///
/// Saved files hold these fields, and those of their types, in order: a change needs a new format version.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct State {
    next_tick: u64,
    /// By camera number.
    cameras: Vec<CameraId>,
    targets: LiveTargets,
    wire: Wire,
    audience: Audience,
    switcher: Switcher,
    timeline: Timeline,
    outcomes: BTreeMap<Outcome, u64>,
    /// The first switch, by camera numbers, that could have inherited had its entry said so.
    slip: Option<(usize, usize)>,
}

/// A view as the scene knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewLabel<'s> {
    /// Its handle in [`Runner::engine`].
    pub id: ViewId,
    /// The number of its `[[view]]` table, from 0.
    pub table: usize,
    /// That table's name.
    pub name: &'s str,
    /// Its index within that table's `count`, from 0.
    pub index: usize,
}

impl<'s> Runner<'s> {
    /// Sets up the cameras, targets and views. No tick has run yet.
    ///
    /// # Errors
    /// If its [`Footprint`] would not fit in memory, or the processor lacks the instruction set.
    pub fn new(scene: &'s Scene, options: &RunOptions) -> Result<Self, SceneError> {
        footprint::check(scene, options).map_err(|mistake| scene.source.error(vec![mistake]))?;
        Self::set_up(scene, options).map_err(|error| refused(scene, &error))
    }

    fn set_up(scene: &'s Scene, options: &RunOptions) -> Result<Self, Error> {
        let (mut engine, cameras) = setup::define(scene, options)?;
        let sequences = setup::add_sequences(scene, options, &mut engine, &cameras)?;
        let (mut targets, mut samples) = (LiveTargets::new(scene, &mut engine)?, Samples::new(scene));
        samples.take(scene, &targets, 0.0);
        targets.turn_over(scene, &mut engine, &samples)?;
        let audience =
            Audience::new(scene, options.shard.share_of(scene.view_count()), &mut engine, &cameras, &targets)?;
        let stances = Stances::new(scene, &mut engine, &audience)?;
        let state = State {
            next_tick: 0,
            cameras,
            wire: Wire::new(scene, &mut engine, &targets)?,
            targets,
            switcher: Switcher::new(scene, &audience),
            audience,
            timeline: Timeline::new(scene),
            outcomes: Outcome::ALL.iter().map(|outcome| (*outcome, 0)).collect(),
            slip: None,
        };
        let end = options.until.map_or(scene.ticks, |until| scene.clock.ticks_through(until).clamp(1, scene.ticks));
        Ok(Self {
            scene,
            engine,
            physics: Physics::new(scene.obstacles()),
            sequences,
            state,
            stances,
            options: options.clone(),
            end,
            step_times: StepTimes::default(),
            samples,
            arrivals: Vec::new(),
            switches: Vec::new(),
            trace: Trace::default(),
        })
    }

    /// Runs the next tick, and returns `true`. Once the run is over it does nothing, and returns `false`.
    ///
    /// # Errors
    /// If the engine refuses a request. The run is then over.
    pub fn step(&mut self) -> Result<bool, SceneError> {
        let (scene, tick, state) = (self.scene, self.state.next_tick, &mut self.state);
        if tick >= self.end {
            return Ok(false);
        }
        self.samples.take(scene, &state.targets, scene.clock.time(tick));
        state.wire.sample(scene, tick, &self.samples, &mut self.arrivals);
        state.switcher.choose(scene, &state.audience, &state.cameras, tick, &mut self.switches);

        let started = Instant::now();
        if let Err(error) = self.drive_engine(tick) {
            self.end = tick;
            return Err(refused(scene, &error));
        }
        self.step_times.record(started.elapsed());

        self.state.switcher.observe(handoffs_of(&self.engine));
        self.state.wire.observe(&self.engine);
        self.count_outcomes();
        self.state.next_tick += 1;
        Ok(true)
    }

    /// The library's whole step: this tick's requests, then the poses.
    fn drive_engine(&mut self, tick: u64) -> Result<(), Error> {
        let time = self.scene.clock.time(tick);
        self.trace.clear();
        if self.scene.roster.tracks.is_some() {
            self.turn_over(time)?;
        }
        all_applied(self.engine.activate_many(self.switches.iter().copied()))?;
        while let Some((cue, times)) = self.state.timeline.next_due(self.scene, tick) {
            self.trace.cues.push(cue);
            self.apply(self.scene.cues[cue].action, times, time)?;
        }
        let State { targets, wire, audience, .. } = &mut self.state;
        if self.scene.network.simulated.is_none() {
            targets.send(&mut self.engine, &self.samples)?;
        }
        wire.deliver(self.scene, &mut self.engine, targets, (time, &self.samples, &self.arrivals))?;
        self.stances.ride(&mut self.engine, audience)?;
        self.physics.step(&mut self.engine, self.scene.clock.step(tick), &mut self.trace)
    }

    fn turn_over(&mut self, time: f64) -> Result<(), Error> {
        let State { targets, audience, .. } = &mut self.state;
        let turnover = targets.turn_over(self.scene, &mut self.engine, &self.samples)?;
        self.stances.welcome((self.scene, &mut self.engine), (audience, targets), &turnover.arrived)?;
        audience.respond(self.scene, &mut self.engine, targets, &turnover, time)
    }

    fn apply(&mut self, action: Action, times: u64, time: f64) -> Result<(), Error> {
        let State { cameras, targets, audience, .. } = &mut self.state;
        match action {
            Action::Views(view_set, action) => view_set
                .map_or(0..self.scene.view_sets.len(), |view_set| view_set..view_set + 1)
                .try_for_each(|view_set| {
                    let engine = &mut self.engine;
                    match action {
                        ViewAction::Up(up) => self.stances.set_up(engine, audience, view_set, up),
                        ViewAction::Bind(role, target) => {
                            self.stances.bind((self.scene, engine), (audience, targets), (view_set, role), target)
                        }
                        _ => audience.apply(engine, (cameras, &self.sequences, targets), view_set, action, times),
                    }
                }),
            Action::Warp(target, by) => {
                targets.warp(&mut self.engine, target, by * times as f64)?;
                self.samples.retake(self.scene, targets, target, time);
                Ok(())
            }
            Action::Membership(pair, part) => targets.set_member(&mut self.engine, pair, part),
            Action::Impulse(impulse) => self.engine.add_impulse(impulse),
            Action::Score(target, score) => targets.score(&mut self.engine, target, score),
            Action::RemoveTarget(target) => {
                let turnover = targets.remove(&mut self.engine, target)?;
                self.samples.retake(self.scene, targets, target, time);
                audience.respond(self.scene, &mut self.engine, targets, &turnover, time)
            }
        }
    }

    fn count_outcomes(&mut self) {
        let mut counts = [0; Outcome::ALL.len()];
        let mut slip = self.state.slip;
        for handoff in self.handoffs() {
            counts[handoff.outcome as usize] += 1;
            if handoff.outcome == Outcome::NotRequested && slip.is_none() {
                let pair = handoff.from.and_then(|from| self.camera_number(from)).zip(self.camera_number(handoff.to));
                slip = pair.filter(|(from, to)| self.scene.is_undecided(*from, *to));
            }
        }
        self.state.slip = slip;
        self.state.outcomes.iter_mut().for_each(|(outcome, total)| *total += counts[*outcome as usize]);
    }

    /// The scene that is being run.
    pub fn scene(&self) -> &'s Scene {
        self.scene
    }

    /// The engine as the last tick left it. Add [`Scene::origin`] to its positions.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Whether one of the scene's obstacles hides a `subject` from a point. One that the subject is inside does not.
    pub fn is_hidden(&self, subject: [f32; 3], from: [f32; 3]) -> bool {
        self.physics.is_blocked(subject.into(), from.into())
    }

    /// Whether a point is inside one of the scene's obstacles, by more than a millimetre.
    pub fn is_in_obstacle(&self, point: [f32; 3]) -> bool {
        self.physics.is_inside(point.into())
    }

    /// The number of the last tick run; 0 before the first.
    pub fn tick(&self) -> u64 {
        self.state.next_tick.saturating_sub(1)
    }

    /// The time of that tick, in seconds.
    pub fn time(&self) -> f64 {
        self.scene.clock.time(self.tick())
    }

    /// How many ticks are still to run.
    pub fn ticks_left(&self) -> u64 {
        self.end.saturating_sub(self.state.next_tick)
    }

    /// This run's views, by table and then by index.
    pub fn views(&self) -> impl Iterator<Item = ViewLabel<'s>> {
        let sections = self.state.audience.sections.iter().enumerate();
        sections.flat_map(move |(table, section)| section.seats.clone().map(move |seat| self.label(table, seat)))
    }

    /// The label of one of the engine's views.
    pub fn view(&self, id: ViewId) -> Option<ViewLabel<'s>> {
        let seat = place_of(&self.state.audience.handles, id, id.slot())?;
        Some(self.label(self.state.audience.view_set_of(seat), seat))
    }

    fn label(&self, table: usize, seat: usize) -> ViewLabel<'s> {
        let Audience { handles, sections, .. } = &self.state.audience;
        ViewLabel {
            id: handles[seat],
            table,
            name: &self.scene.view_sets[table].name,
            index: sections[table].index(seat),
        }
    }

    /// The place of one of the engine's cameras in [`Scene::cameras`].
    pub fn camera_number(&self, id: CameraId) -> Option<usize> {
        place_of(&self.state.cameras, id, id.slot())
    }

    /// The place of one of the engine's sequences in [`Scene::sequence_names`].
    pub fn sequence_number(&self, id: SequenceId) -> Option<usize> {
        place_of(&self.sequences, id, id.slot())
    }

    /// The targets present, in order: the number of each in the scene, and its handle in the engine.
    pub fn targets(&self) -> impl Iterator<Item = (usize, TargetId)> {
        let targets = &self.state.targets;
        let movers =
            targets.present().iter().filter_map(|target| Some((*target as usize, targets.handle(*target as usize)?)));
        movers.chain(targets.groups())
    }

    /// The last tick's handoffs, in the order of [`Runner::views`].
    pub fn handoffs(&self) -> impl Iterator<Item = &Handoff> {
        handoffs_of(&self.engine)
    }

    /// Advice, if a switch so far could have inherited and its blend entry leaves `inherit_state` out.
    pub fn hint(&self) -> Option<Diagnostic> {
        let (from, to) = self.state.slip?;
        Some(self.scene.source.hint(&self.scene.undecided_inheritance(from, to)?))
    }

    /// The totals so far. It reads every pose, so it is for the end of a run rather than for each tick.
    pub fn summary(&self) -> Summary {
        Summary {
            ticks: self.state.next_tick,
            time: self.time(),
            views: self.state.audience.handles.len(),
            cameras: self.scene.cameras.len(),
            targets: self.scene.target_count(),
            outcomes: self.state.outcomes.clone(),
            hash: PoseHash::default().with(self.engine.poses()).bits(),
            step_ms_median: self.step_times.percentile_ms(0.5),
            step_ms_p99: self.step_times.percentile_ms(0.99),
            threads: rayon::current_num_threads(),
            simd: self.engine.simd().name(),
            network: self.scene.network.is_used().then(|| self.state.wire.summary(&self.engine)),
        }
    }
}

fn handoffs_of(engine: &Engine) -> impl Iterator<Item = &Handoff> {
    engine.events().iter().filter_map(|event| if let Event::Handoff(handoff) = event { Some(handoff) } else { None })
}

/// A fresh engine gives out slots in order, so the slot is the place and the search is only a fallback.
fn place_of<H: PartialEq>(handles: &[H], handle: H, slot: usize) -> Option<usize> {
    if handles.get(slot) == Some(&handle) { Some(slot) } else { handles.iter().position(|other| *other == handle) }
}

/// The first refusal of a bulk call.
fn all_applied(result: Result<(), Rejected>) -> Result<(), Error> {
    result.map_err(|rejected| rejected.items()[0].1.clone())
}

fn refused(scene: &Scene, error: &Error) -> SceneError {
    scene.source.error(vec![Mistake::new("", None, format!("cannot be run: {error}"))])
}
