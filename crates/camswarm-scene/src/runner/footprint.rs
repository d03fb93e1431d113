//! The memory that a run will take, worked out before it starts. `tests/footprint.rs` holds it against the allocator.

use std::collections::{BTreeSet, HashMap};
use std::mem::discriminant;

use camswarm::{Aim, Body, Camera};

use super::RunOptions;
use crate::diagnostic::Mistake;
use crate::memory;
use crate::scene::{Action, Scene, ViewAction, ViewSet};

/// In bytes, as are those below: the engine's scratch space, and its tables' first chunks.
const FIXED: u64 = 1 << 20;
/// A view without its cameras' rows.
const VIEW: u64 = 290;
/// The row of an awake camera, and what each optional part adds to it.
const ROW: u64 = 110;
const ROW_PART: u64 = 40;
const ROW_PLUGIN: u64 = 100;
/// A blend with its handoff, its request and its events.
const SWITCH: u64 = 350;
/// One thing that a view remembers about one camera, with the slack of the buffer that holds it.
const OVERRIDE: u64 = 64;
/// A view with more overrides than this has an index of them, which takes as much again.
const UNINDEXED_OVERRIDES: usize = 24;
/// A view keeps the order of this many cameras without overrides.
const SHORT_LIST: usize = 16;
const COLLISION: u64 = 280;
const SHAKE: u64 = 80;
const DIRECTOR: u64 = 100;
const INPUT: u64 = 60;
/// A view's up, its shake limits, and its place in a sequence.
const HORIZON: u64 = 30;
const SHAKE_LIMITS: u64 = 30;
const PLAYING: u64 = 60;
const TARGET: u64 = 280;
const MEMBER: u64 = 150;

/// The most memory that a run is expected to take, beside its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// The number of views in the run's shard.
    pub views: usize,
    /// The bytes of a [`Runner`](super::Runner) at its busiest tick.
    pub running: u64,
    /// The further bytes that [`Runner::save`](super::Runner::save) takes.
    pub saving: u64,
    /// The further bytes that [`Runner::resume`](super::Runner::resume) takes, with the saved state's own.
    pub resuming: u64,
    of_views: u64,
}

impl Footprint {
    /// Counts what the scene's views can come to do, such as all blending at once.
    pub fn of(scene: &Scene, options: &RunOptions) -> Self {
        let share = options.shard.share_of(scene.view_count());
        let demands = Demands::of_each_view_set(scene);
        let filmed = scene.sequences.iter().flat_map(|sequence| &sequence.shots).map(|shot| shot.camera).collect();
        let (mut before, mut of_views) = (0, 0);
        for (view_set, demands) in scene.view_sets.iter().zip(demands) {
            let views = share.end.min(before + view_set.count).saturating_sub(share.start.max(before));
            of_views += views as u64 * bytes_a_view(scene, view_set, demands, &filmed);
            before += view_set.count;
        }
        let of_targets = scene.roster.len() as u64 * (TARGET + scene.network.bytes_a_target() as u64);
        let running = FIXED + of_views + of_targets + scene.groups.members.len() as u64 * MEMBER;
        // A state is smaller than its engine, but grows in a buffer that doubles. Loading builds a second engine, and
        // tries out a copy of that.
        Self { views: share.len(), running, saving: running * 5 / 4, resuming: running * 2, of_views }
    }
}

/// What events ask of a view set.
#[derive(Clone, Copy, Default)]
struct Demands {
    switches: bool,
    overrides: usize,
    input: bool,
    shake: bool,
    /// Own numbers and bound roles.
    own: usize,
    up: bool,
    plays: bool,
}

impl Demands {
    fn of_each_view_set(scene: &Scene) -> Vec<Self> {
        let boosts = scene.zones.iter().any(|zone| !zone.boosts.is_empty());
        let mut of_all = Self { switches: boosts || scene.roster.tracks.is_some(), ..Self::default() };
        for cue in &scene.cues {
            match cue.action {
                Action::Views(None, action) => of_all.add(action),
                Action::RemoveTarget(_) => of_all.switches = true,
                Action::Impulse(_) => of_all.shake = true,
                _ => {}
            }
        }
        let mut of_each = vec![of_all; scene.view_sets.len()];
        for cue in &scene.cues {
            if let Action::Views(Some(view_set), action) = cue.action {
                of_each[view_set].add(action);
            }
        }
        of_each
    }

    fn add(&mut self, action: ViewAction) {
        match action {
            ViewAction::Activate(_) | ViewAction::Follow(_) | ViewAction::RemoveCamera(_) => self.switches = true,
            ViewAction::Enable(_) | ViewAction::Disable(_) | ViewAction::Priority(..) => {
                self.switches = true;
                self.overrides += 1;
            }
            ViewAction::Orbit(_) | ViewAction::OrbitRate(_) | ViewAction::Zoom(_) | ViewAction::ShakeGain(_) => {
                self.input = true;
            }
            ViewAction::Reset | ViewAction::HoldBlend(_) => self.switches = true,
            ViewAction::Play(_) => (self.switches, self.plays) = (true, true),
            ViewAction::Up(_) => self.up = true,
            ViewAction::Own(_, values) => self.own += values.iter().flatten().count(),
            ViewAction::Bind(_, target) => {
                self.switches = true;
                self.own += usize::from(target.is_some());
            }
            ViewAction::Snap | ViewAction::Stop | ViewAction::ClearOwn(_) => {}
        }
    }
}

fn bytes_a_view(scene: &Scene, view_set: &ViewSet, demands: Demands, filmed: &BTreeSet<usize>) -> u64 {
    let unlisted = || filmed.iter().filter(|camera| demands.plays && !view_set.cameras.contains(camera));
    let cameras = || view_set.cameras.iter().chain(unlisted()).map(|camera| &scene.cameras[*camera]);
    let count = cameras().count();
    let all_at_once = demands.switches || view_set.director.is_some();
    let blending_share = if all_at_once { 1.0 } else { randomly_blending_share(scene, view_set) };

    // Each layout has its own table, which keeps its size after the views have moved on.
    let rows: HashMap<_, _> = cameras().map(|camera| (layout(camera), row_bytes(camera))).collect();
    let widest = rows.values().copied().max().unwrap_or(0);
    let other_rows = if rows.len() < count || rows.len() == 1 { widest } else { 0 };
    let switching = SWITCH + rows.values().sum::<u64>() - widest + other_rows;

    let resumable =
        cameras().filter(|camera| matches!(camera.body, Body::DynamicOrbit(_) | Body::ThirdPerson(_))).count();
    let ordered = if count > SHORT_LIST { count } else { 0 };
    let remembered = if blending_share > 0.0 { resumable + ordered } else { 0 };
    let overrides = remembered + demands.overrides.min(2 * count) + demands.own.min(3 * count + scene.parts.len());
    let overrides = if overrides > UNINDEXED_OVERRIDES { 2 * overrides } else { overrides };

    let features = [
        (cameras().any(|camera| camera.collision.is_some()), COLLISION),
        (demands.shake || cameras().any(|camera| camera.noise.is_some()), SHAKE),
        (view_set.director.is_some(), DIRECTOR),
        (demands.input || view_set.aspect.is_some() || view_set.shake_gain.is_some(), INPUT),
        (demands.up || view_set.up.is_some(), HORIZON),
        (view_set.shake_limits.is_some(), SHAKE_LIMITS),
        (demands.plays, PLAYING + OVERRIDE),
    ];
    let of_features: u64 = features.iter().filter(|(used, _)| *used).map(|(_, bytes)| bytes).sum();
    VIEW + widest + (blending_share * switching as f64) as u64 + overrides as u64 * OVERRIDE + of_features
}

/// The most of its views that `switch_every` has in a blend at one time, with room for the tables that they move to.
fn randomly_blending_share(scene: &Scene, view_set: &ViewSet) -> f64 {
    let Some([least, most]) = view_set.switch_every else { return 0.0 };
    let blends = scene.profile.0.values().map(|entry| &entry.blend).chain([&scene.default_blend]);
    let longest = blends.map(|blend| f64::from(blend.duration)).fold(scene.clock.time(1), f64::max);
    (0.25 + 2.0 * longest / (most - least)).min(1.0)
}

/// What sets a camera's table apart.
fn layout(camera: &Camera) -> impl Eq + std::hash::Hash {
    let is_orthographic = camera.lens.orthographic_height.is_some();
    let parts =
        [camera.framing.is_some(), camera.confiner.is_some(), camera.tuggable, is_orthographic, is_assisted(camera)];
    (discriminant(&camera.body), discriminant(&camera.aim), parts, plugins(camera).collect::<Vec<_>>())
}

fn is_assisted(camera: &Camera) -> bool {
    match &camera.body {
        Body::ThirdPerson(third) => third.recenter_after.is_some() || third.lock_on.is_some(),
        Body::DynamicOrbit(orbit) => orbit.recenter_after.is_some(),
        _ => false,
    }
}

fn plugins(camera: &Camera) -> impl Iterator<Item = &str> {
    let body = if let Body::Plugin(body) = &camera.body { Some(body.name.as_str()) } else { None };
    let aim = if let Aim::Plugin(aim) = &camera.aim { Some(aim.name.as_str()) } else { None };
    body.into_iter().chain(aim).chain(camera.stages.iter().map(|stage| stage.name.as_str()))
}

fn row_bytes(camera: &Camera) -> u64 {
    let composes = matches!(camera.aim, Aim::Composer(_)) || matches!(camera.body, Body::Slide(_));
    let parts = u64::from(composes) + u64::from(camera.framing.is_some());
    ROW + parts * ROW_PART + plugins(camera).count() as u64 * ROW_PLUGIN
}

/// Refuses a run that cannot fit, which would otherwise abort or be killed half way.
pub(super) fn check(scene: &Scene, options: &RunOptions) -> Result<(), Mistake> {
    let Footprint { views, running, of_views, .. } = Footprint::of(scene, options);
    let bytes = running.saturating_add(options.extra_memory);
    if memory::has_room_for(bytes) {
        return Ok(());
    }
    let largest = scene.view_sets.iter().enumerate().max_by_key(|(_, view_set)| view_set.count);
    let (key, span) = largest
        .filter(|(_, view_set)| view_set.count_span.is_some() && of_views >= running / 2)
        .map_or((String::new(), None), |(number, view_set)| {
            (format!("view[{number}].count"), view_set.count_span.clone())
        });
    let (targets, needed) = (scene.roster.len(), memory::in_words(bytes));
    let message = format!("{views} views of {targets} targets need about {needed}, more memory than there is");
    let mut help = "lower the `count`, or spread the views over runs with --shard".to_owned();
    if options.extra_memory > running / 10 {
        help += &format!("; outputs, saving and resuming take {} of it", memory::in_words(options.extra_memory));
    }
    Err(Mistake::new(key, span, message).help(help))
}
