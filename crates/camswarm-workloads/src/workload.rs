//! An engine full of views, and the requests that each tick brings.

use std::collections::HashSet;
use std::error::Error;
use std::time::Duration;

use camswarm::{Blend, BlendShape, Camera, CameraId, Engine, TargetId, ViewId};
use fastrand::Rng;

use crate::cameras::{FREE, LEAD, chase, fine_rail, five_bodies, rail};
use crate::{Walkers, time};

/// A tick's length, in seconds.
pub const DT: f64 = 1.0 / 60.0;
const TARGETS: usize = 4096;
/// A view switches every 1 to 9 seconds.
const SWITCH_TICKS: std::ops::Range<usize> = 60..540;
/// A storm comes a little after the last one's blends have ended.
const STORM_TICKS: usize = 33;

/// A result with any of the engine's errors.
pub type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// What the views do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One damped follow camera with a damped look-at.
    Steady,
    /// Five bodies, and a tenth of the views blending.
    Mixed,
    /// Every view switches, with inheritance, in the same tick.
    Storm,
    /// Mixed, with 262,144 targets.
    ManyTargets,
    /// Mixed, with 10,000 definitions on 16 paths.
    ManyDefinitions,
    /// Mixed, with a path of 1,000 points.
    LongPath,
    /// Mixed, with 1% of the views leaving and joining, and orbit input for all, in every tick.
    Churn,
    /// Churn, with one call for all who leave and one for the newcomers' cameras.
    BulkChurn,
}

impl Kind {
    /// Every workload.
    pub const ALL: [Self; 8] = [
        Self::Steady,
        Self::Mixed,
        Self::Storm,
        Self::ManyTargets,
        Self::ManyDefinitions,
        Self::LongPath,
        Self::Churn,
        Self::BulkChurn,
    ];

    /// What commands and tables call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Steady => "steady",
            Self::Mixed => "mixed",
            Self::Storm => "storm",
            Self::ManyTargets => "many-targets",
            Self::ManyDefinitions => "many-definitions",
            Self::LongPath => "long-path",
            Self::Churn => "churn",
            Self::BulkChurn => "bulk-churn",
        }
    }
}

impl std::str::FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|kind| kind.name() == name);
        known.ok_or_else(|| format!("the workloads are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// A running workload. Each view follows a target drawn at random.
pub struct Workload {
    /// The engine that it drives.
    pub engine: Engine,
    /// Its views.
    pub views: Vec<ViewId>,
    /// Its targets.
    pub targets: Vec<TargetId>,
    kind: Kind,
    walkers: Walkers,
    random: Rng,
    lists: Vec<Vec<CameraId>>,
    /// Each view's live camera, as a place in its list.
    live: Vec<u8>,
    /// The views that switch in each coming tick.
    due: Vec<Vec<u32>>,
    tick: usize,
    switches: Vec<(ViewId, CameraId)>,
    /// The views that are replaced in this tick, with their successors' targets.
    leaving: Vec<(usize, TargetId)>,
}

impl Workload {
    /// Sets a workload up and runs it until it is even: 15 simulated seconds for those that switch at random.
    pub fn new(kind: Kind, views: usize) -> Fallible<Self> {
        let lists = match kind {
            Kind::Steady => vec![vec![chase()]],
            Kind::LongPath => vec![five_bodies(fine_rail(1000), 1.0).into()],
            Kind::ManyDefinitions => {
                (0..2000).map(|list| five_bodies(rail((list % 16) as f32), 1.0 + list as f32 * 1e-4).into()).collect()
            }
            _ => vec![five_bodies(rail(0.0), 1.0).into()],
        };
        let mut workload = Self::build(Engine::new(), kind, lists, views, usual_targets(kind, views))?;
        workload.warm_up()?;
        Ok(workload)
    }

    /// The steady workload with another camera, not yet stepped.
    pub fn steady_with(camera: Camera, views: usize) -> Fallible<Self> {
        Self::steady_in(Engine::new(), camera, views)
    }

    /// The steady workload with another camera, not yet stepped, in an engine that is empty but for its plug-ins.
    pub fn steady_in(engine: Engine, camera: Camera, views: usize) -> Fallible<Self> {
        Self::build(engine, Kind::Steady, vec![vec![camera]], views, usual_targets(Kind::Steady, views))
    }

    /// The steady workload with this many targets, not yet stepped.
    pub fn steady_among(views: usize, targets: usize) -> Fallible<Self> {
        Self::build(Engine::new(), Kind::Steady, vec![vec![chase()]], views, targets)
    }

    fn build(mut engine: Engine, kind: Kind, lists: Vec<Vec<Camera>>, count: usize, targets: usize) -> Fallible<Self> {
        let mut random = Rng::with_seed(2);
        let walkers = Walkers::new(targets);
        let targets: Vec<TargetId> =
            walkers.poses.iter().map(|pose| engine.add_target(pose.0)).collect::<Result<_, _>>()?;
        let lists = lists.into_iter().map(|list| list.into_iter().map(|camera| engine.add_camera(camera)).collect());
        let lists: Vec<Vec<CameraId>> = lists.collect::<Result<_, _>>()?;
        engine.set_blend(None, None, Blend::new().duration(0.5).shape(BlendShape::Cylindrical).inherit_state(true))?;
        let views =
            (0..count).map(|view| engine.add_view(targets[random.usize(..targets.len())], &lists[view % lists.len()]));
        let views = views.collect::<Result<_, _>>()?;
        let mut due = vec![Vec::new(); SWITCH_TICKS.end];
        if !matches!(kind, Kind::Steady | Kind::Storm) {
            (0..count as u32).for_each(|view| due[random.usize(SWITCH_TICKS)].push(view));
        }
        let (live, switches, leaving) = (vec![0; count], Vec::new(), Vec::new());
        Ok(Self { engine, views, targets, kind, walkers, random, lists, live, due, tick: 0, switches, leaving })
    }

    /// Runs it until it is even.
    pub fn warm_up(&mut self) -> Fallible<()> {
        let ticks = match self.kind {
            Kind::Steady => 10,
            Kind::Storm => 2 * STORM_TICKS + 1,
            _ => 900,
        };
        (0..ticks).try_for_each(|_| self.tick().map(drop))
    }

    /// Runs on to the next tick that counts, which for the storm is one with a storm, and returns how long it took.
    pub fn measure(&mut self) -> Fallible<Duration> {
        while self.kind == Kind::Storm && !(self.tick + 1).is_multiple_of(STORM_TICKS) {
            self.tick()?;
        }
        self.tick()
    }

    fn tick(&mut self) -> Fallible<Duration> {
        self.prepare();
        let mut outcome = Ok(());
        let took = time(|| outcome = self.step());
        outcome.map(|()| took)
    }

    /// Works out the next tick's requests. This is the host's own work, and is not timed.
    pub fn prepare(&mut self) {
        self.tick += 1;
        self.walkers.walk(DT as f32);
        self.switches.clear();
        let slots = self.due.len();
        let mut due = std::mem::take(&mut self.due[self.tick % slots]);
        for view in due.drain(..).map(|view| view as usize) {
            self.live[view] = (self.live[view] + self.random.u8(1..5)) % 5;
            self.switches.push((self.views[view], self.lists[view % self.lists.len()][usize::from(self.live[view])]));
            self.due[(self.tick + self.random.usize(SWITCH_TICKS)) % slots].push(view as u32);
        }
        self.due[self.tick % slots] = due;
        if self.kind == Kind::Storm && self.tick.is_multiple_of(STORM_TICKS) {
            let camera = self.lists[0][if (self.tick / STORM_TICKS).is_multiple_of(2) { LEAD } else { FREE }];
            self.switches.extend(self.views.iter().map(|&view| (view, camera)));
        }
        self.leaving.clear();
        let mut drawn = HashSet::new();
        while self.churns() && self.leaving.len() < self.views.len() / 100 {
            let view = self.random.usize(..self.views.len());
            // One call cannot remove a view and then its successor.
            if self.kind == Kind::Churn || drawn.insert(view) {
                self.leaving.push((view, self.targets[self.random.usize(..self.targets.len())]));
            }
        }
    }

    /// The whole public step: from the prepared requests to finished poses.
    pub fn step(&mut self) -> Fallible<()> {
        self.request()?;
        Ok(self.engine.step(DT)?)
    }

    /// Hands the prepared requests to the engine.
    pub fn request(&mut self) -> Fallible<()> {
        let engine = &mut self.engine;
        engine.set_targets(
            self.targets
                .iter()
                .zip(&self.walkers.poses)
                .map(|(&target, &(position, rotation))| (target, position, rotation)),
        )?;
        engine.activate_many(self.switches.iter().copied())?;
        match self.kind {
            Kind::Churn => self.replace_one_by_one()?,
            Kind::BulkChurn => self.replace_in_bulk()?,
            _ => return Ok(()),
        }
        Ok(self.engine.orbit_many(self.views.iter().map(|&view| (view, 0.5, 0.01)))?)
    }

    fn churns(&self) -> bool {
        matches!(self.kind, Kind::Churn | Kind::BulkChurn)
    }

    /// Each newcomer takes the slot and the camera of the one who left, which keeps the mix even.
    fn replace_one_by_one(&mut self) -> Fallible<()> {
        let (engine, list) = (&mut self.engine, &self.lists[0]);
        for &(view, target) in &self.leaving {
            engine.remove_view(self.views[view])?;
            self.views[view] = engine.add_view(target, list)?;
            engine.activate(self.views[view], list[usize::from(self.live[view])])?;
        }
        Ok(())
    }

    fn replace_in_bulk(&mut self) -> Fallible<()> {
        let (engine, list) = (&mut self.engine, &self.lists[0]);
        engine.remove_views(self.leaving.iter().rev().map(|&(view, _)| self.views[view]))?;
        for &(view, target) in &self.leaving {
            self.views[view] = engine.add_view(target, list)?;
        }
        let cameras = self.leaving.iter().map(|&(view, _)| (self.views[view], list[usize::from(self.live[view])]));
        Ok(engine.activate_many(cameras)?)
    }
}

fn usual_targets(kind: Kind, views: usize) -> usize {
    if kind == Kind::ManyTargets { 262_144 } else { TARGETS.min(views.max(1)) }
}
