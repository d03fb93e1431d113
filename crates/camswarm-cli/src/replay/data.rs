//! What the page is given. `page/src/format.d.ts` describes the same shape from the other side.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use camswarm_scene::{Cast, Runner, Scene};
use glam::{Quat, Vec3};
use serde::Serialize;

use super::recording::{CASTS_A_FRAME, Log, Reading, Recording};
use super::scenery::{self, Confiner, Guides, Scenery};
use super::story::{Entry, What};
use super::{Replay, shortened};
use crate::heat::{self, Heat};
use crate::quality::{Figures, Quality};
use crate::take::{Appearance, Frame, Reel, Switch, Take};

const VIEW_FLOATS: usize = 18;
const TARGET_FLOATS: usize = 4;
const CAST_FLOATS: usize = 10;
/// Only this many cameras have their path drawn.
const MOST_PATHS: usize = 16;

#[derive(Serialize)]
pub struct Data<'a> {
    scene: String,
    seed: String,
    scene_views: usize,
    view_count: usize,
    target_count: usize,
    duration: f64,
    sample: Option<String>,
    sets_up: bool,
    inherits: bool,
    outcomes: BTreeMap<camswarm::Outcome, u64>,
    /// Those that the recorded views show, by number.
    cameras: BTreeMap<usize, Camera>,
    targets: Vec<Target<'a>>,
    #[serde(flatten)]
    scenery: Scenery,
    heat: HeatMap,
    /// As written, then without inheritance if that differs.
    runs: Vec<Run<'a>>,
}

#[derive(Serialize)]
struct Camera {
    name: String,
    body: &'static str,
    path: Vec<[f32; 3]>,
    guides: Option<Guides>,
    confiner: Option<Confiner>,
}

#[derive(Serialize)]
struct Target<'a> {
    name: String,
    number: usize,
    /// Its box's middle and size.
    bulk: Option<[[f32; 3]; 2]>,
    first_frame: usize,
    frames: String,
    radii: String,
    members: &'a [(usize, Vec<usize>)],
    rotations: String,
}

#[derive(Serialize)]
struct HeatMap {
    min: [f32; 2],
    cell: f32,
    counts: [usize; 2],
    height: f32,
    peak: f64,
    shares: String,
}

#[derive(Serialize)]
struct Run<'a> {
    times: String,
    ticks: String,
    totals: Figures,
    views: Vec<View<'a>>,
}

#[derive(Serialize)]
struct View<'a> {
    name: String,
    number: usize,
    table: &'a str,
    index: usize,
    aspect: f32,
    frames: String,
    horizons: String,
    casts: String,
    events: Vec<&'a Entry>,
    handoffs: &'a [Switch],
    totals: Figures,
}

/// What a frame of a view, and of a target, adds to the page. Base64 makes four bytes of three.
pub fn frame_bytes(scene: &Scene) -> (usize, usize) {
    /// A frame's time and tick are 64 bits each. They are reckoned for each view, which is exact for one.
    const CLOCK_FLOATS: usize = 4;
    let rotation = if scene.sets_up() { 4 } else { 0 };
    let casts = if scene.has_probes() { CASTS_A_FRAME * CAST_FLOATS } else { 0 };
    // A view is recorded in both runs, and its probes only in the first.
    let view = 2 * (VIEW_FLOATS + rotation + CLOCK_FLOATS) + casts;
    (view * 16 / 3, (TARGET_FLOATS + rotation) * 16 / 3)
}

pub fn replay<'a>(replay: &'a Replay<'_>, runner: &Runner<'_>, quality: &Quality) -> Data<'a> {
    let (scene, take) = (runner.scene(), &replay.recording.take);
    let mut runs = vec![run(&replay.recording, runner, quality)];
    if let Some(twin) = &replay.twin {
        let mut second = run(&twin.recording, &twin.runner, &twin.quality);
        // The page tells the first run's story, and needs of the second only where its picture jumps.
        let is_jump = |entry: &&Entry| matches!(entry.what, What::Cut { .. } | What::Pop { .. });
        second.views.iter_mut().for_each(|view| view.events.retain(is_jump));
        runs.push(second);
    }
    let takes = [take].into_iter().chain(replay.twin.as_ref().map(|twin| &twin.recording.take));
    Data {
        scene: scene.title(),
        seed: scene.seed().to_string(),
        scene_views: scene.view_count(),
        view_count: runner.engine().view_count(),
        target_count: scene.target_count(),
        duration: runner.time(),
        sample: take.sample(runner),
        sets_up: scene.sets_up(),
        inherits: runner.inherits(),
        outcomes: runner.summary().outcomes,
        cameras: cameras(scene, takes),
        targets: take.appearances().iter().map(|appearance| target(scene, appearance)).collect(),
        scenery: Scenery { obstacles: scenery::obstacles_of(scene), zones: scenery::zones_of(scene) },
        heat: heat_map(&replay.heat),
        runs,
    }
}

fn cameras<'a>(scene: &Scene, takes: impl Iterator<Item = &'a Take>) -> BTreeMap<usize, Camera> {
    let mut shown = BTreeSet::new();
    for reel in takes.flat_map(|take| &take.reels) {
        // A resumed run starts on a camera that none of its switches led to.
        shown.extend(reel.frames.first().and_then(|first| first.camera));
        shown.extend(reel.switches.iter().flat_map(|switch| [switch.from, switch.to]).flatten());
    }
    let mut paths = 0;
    let describe = |number: usize| {
        let camera = &scene.cameras()[number];
        let path = if paths < MOST_PATHS { scenery::path_of(&camera.body) } else { Vec::new() };
        paths += usize::from(!path.is_empty());
        let (guides, confiner) = (scenery::guides_of(camera), scenery::confiner_of(camera));
        (number, Camera { name: shortened(&camera.name), body: camera.body.type_name(), path, guides, confiner })
    };
    shown.into_iter().map(describe).collect()
}

fn target<'a>(scene: &Scene, appearance: &'a Appearance) -> Target<'a> {
    let floats = appearance.poses.iter().flat_map(|pose| -> [f32; TARGET_FLOATS] {
        let ([x, y, z], facing) = (pose.position, Quat::from_array(pose.rotation) * Vec3::Y);
        [x, y, z, (-facing.x).atan2(facing.y)]
    });
    let tilted = appearance.poses.iter().filter(|_| scene.sets_up());
    Target {
        name: shortened(&scene.target_name(appearance.target).unwrap_or_default()),
        number: appearance.target,
        bulk: scene.target_box(appearance.target).map(|bulk| [bulk.centre, bulk.size]),
        first_frame: appearance.first_frame,
        frames: packed(floats),
        radii: packed(appearance.radii.iter().copied()),
        members: &appearance.members,
        rotations: packed(tilted.flat_map(|pose| pose.rotation)),
    }
}

fn heat_map(Heat { grid, sums, .. }: &Heat) -> HeatMap {
    let peak = sums.iter().max().map_or(0.0, heat::seconds);
    // Rounding up keeps a cell that was seen at all apart from one that never was.
    let shares: Vec<u8> = sums.iter().map(|sum| (255.0 * heat::seconds(sum) / peak).ceil() as u8).collect();
    let shares = BASE64_STANDARD.encode(shares);
    HeatMap { min: grid.min, cell: grid.cell, counts: grid.counts, height: grid.height, peak, shares }
}

fn run<'a>(recording: &'a Recording<'_>, runner: &Runner<'_>, quality: &Quality) -> Run<'a> {
    let Recording { take, ticks, logs } = recording;
    let view = |((reel, log), seat): ((&'a Reel, &'a Log<'_>), &usize)| {
        let mut events: Vec<&Entry> = log.story.entries.iter().collect();
        events.sort_by_key(|entry| entry.tick);
        let tilted = log.readings.iter().filter(|_| runner.scene().sets_up());
        View {
            name: shortened(&reel.name),
            number: runner.first_view() + seat,
            table: log.story.view.name,
            index: log.story.view.index,
            aspect: reel.frames.first().map_or(1.0, |frame| frame.projection.aspect),
            frames: packed(reel.frames.iter().zip(&log.readings).flat_map(view_floats)),
            horizons: packed(tilted.flat_map(|reading| reading.horizon)),
            casts: packed(log.casts.iter().flat_map(cast_floats)),
            events,
            handoffs: &reel.switches,
            totals: quality.meter(reel.view).tally.into(),
        }
    };
    Run {
        times: packed_doubles(take.times.iter().copied()),
        ticks: packed_doubles(ticks.iter().map(|tick| *tick as f64)),
        totals: quality.total(),
        views: take.reels.iter().zip(logs).zip(&take.plan.seats).map(view).collect(),
    }
}

fn view_floats((frame, reading): (&Frame, &Reading)) -> [f32; VIEW_FLOATS] {
    let (lens, [speed, turn_rate], blend) = (frame.projection, frame.rates, frame.blend_progress);
    let ([x, y, z], [qx, qy, qz, qw], fov) = (lens.pose.position, lens.pose.rotation, lens.pose.fov_deg);
    let [camera, subject] = [frame.camera, reading.subject].map(|number| number.map_or(-1.0, |number| number as f32));
    let (height, lag) = (lens.orthographic_height.unwrap_or_default(), reading.lag.unwrap_or(-1.0));
    [
        x,
        y,
        z,
        qx,
        qy,
        qz,
        qw,
        fov,
        height,
        lens.near,
        lens.far,
        blend,
        camera,
        subject,
        speed,
        turn_rate,
        lag,
        reading.pull,
    ]
}

fn cast_floats(&(frame, Cast { probe, free, candidate, .. }): &(usize, Cast)) -> [f32; CAST_FLOATS] {
    let ([x, y, z], [dx, dy, dz]) = (probe.origin, probe.direction);
    [frame as f32, x, y, z, dx, dy, dz, probe.length, free, candidate.map_or(probe.radius, |_| -1.0)]
}

/// Little-endian floats in base64, whose size is known beforehand as that of decimal text is not.
fn packed(floats: impl Iterator<Item = f32>) -> String {
    BASE64_STANDARD.encode(floats.flat_map(f32::to_le_bytes).collect::<Vec<u8>>())
}

fn packed_doubles(doubles: impl Iterator<Item = f64>) -> String {
    BASE64_STANDARD.encode(doubles.flat_map(f64::to_le_bytes).collect::<Vec<u8>>())
}
