//! What the page is given. `page/src/format.d.ts` describes the same shape from the other side.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use camswarm_scene::Runner;
use glam::{Quat, Vec3};
use serde::Serialize;

use super::scenery::{self, Guides, Scenery};
use crate::quality::{Figures, Quality};
use crate::take::{Appearance, Frame, Reel, Switch, Take};

pub const VIEW_FLOATS: usize = 14;
pub const TARGET_FLOATS: usize = 4;
/// Longer names are cut, so that they cannot swell the page.
const NAME_LENGTH: usize = 80;
/// Only this many cameras have their path drawn.
const MOST_PATHS: usize = 16;

#[derive(Serialize)]
pub struct Replay<'a> {
    scene: &'a str,
    seed: String,
    view_count: usize,
    target_count: usize,
    duration: f64,
    sample: Option<String>,
    sets_up: bool,
    outcomes: BTreeMap<camswarm::Outcome, u64>,
    /// Those that the recorded views show, by number.
    cameras: BTreeMap<usize, Camera>,
    targets: Vec<Target>,
    #[serde(flatten)]
    scenery: Scenery,
    /// As written, then without inheritance if that differs.
    runs: Vec<Run<'a>>,
}

#[derive(Serialize)]
struct Camera {
    name: String,
    body: &'static str,
    path: Vec<[f32; 3]>,
    guides: Option<Guides>,
}

#[derive(Serialize)]
struct Target {
    name: String,
    first_frame: usize,
    frames: String,
    radii: String,
    rotations: String,
}

#[derive(Serialize)]
struct Run<'a> {
    times: String,
    totals: Figures,
    views: Vec<View<'a>>,
}

#[derive(Serialize)]
struct View<'a> {
    name: String,
    aspect: f32,
    frames: String,
    cuts: Vec<usize>,
    pops: &'a [f64],
    handoffs: &'a [Switch],
    totals: Figures,
}

pub fn replay<'a>(runner: &Runner<'a>, runs: &[(&'a Take, &Quality)]) -> Replay<'a> {
    let (scene, (take, _)) = (runner.scene(), runs[0]);
    Replay {
        scene: scene.name(),
        seed: scene.seed().to_string(),
        view_count: runner.engine().view_count(),
        target_count: scene.target_count(),
        duration: runner.time(),
        sample: take.sample(runner),
        sets_up: scene.sets_up(),
        outcomes: runner.summary().outcomes,
        cameras: cameras(runner, take),
        targets: take.appearances().iter().map(|appearance| target(runner, appearance)).collect(),
        scenery: Scenery { obstacles: scenery::obstacles_of(scene), zones: scenery::zones_of(scene) },
        runs: runs.iter().map(|(take, quality)| run(take, quality)).collect(),
    }
}

fn cameras(runner: &Runner<'_>, take: &Take) -> BTreeMap<usize, Camera> {
    let switches = take.reels.iter().flat_map(|reel| &reel.switches);
    let shown: BTreeSet<usize> = switches.flat_map(|switch| [switch.from, switch.to]).flatten().collect();
    let mut paths = 0;
    let describe = |number: usize| {
        let camera = &runner.scene().cameras()[number];
        let path = if paths < MOST_PATHS { scenery::path_of(&camera.body) } else { Vec::new() };
        paths += usize::from(!path.is_empty());
        let guides = scenery::guides_of(camera);
        (number, Camera { name: shortened(&camera.name), body: camera.body.type_name(), path, guides })
    };
    shown.into_iter().map(describe).collect()
}

fn target(runner: &Runner<'_>, appearance: &Appearance) -> Target {
    let floats = appearance.poses.iter().flat_map(|pose| -> [f32; TARGET_FLOATS] {
        let ([x, y, z], facing) = (pose.position, Quat::from_array(pose.rotation) * Vec3::Y);
        [x, y, z, (-facing.x).atan2(facing.y)]
    });
    let tilted = appearance.poses.iter().take(if runner.scene().sets_up() { usize::MAX } else { 0 });
    let name = runner.scene().target_name(appearance.target).unwrap_or_default();
    Target {
        name: shortened(&name),
        first_frame: appearance.first_frame,
        frames: packed(floats),
        radii: packed(appearance.radii.iter().copied()),
        rotations: packed(tilted.flat_map(|pose| pose.rotation)),
    }
}

fn run<'a>(take: &'a Take, quality: &Quality) -> Run<'a> {
    let view = |reel: &'a Reel| View {
        name: shortened(&reel.name),
        aspect: reel.frames.first().map_or(1.0, |frame| frame.projection.aspect),
        frames: packed(reel.frames.iter().flat_map(view_floats)),
        cuts: reel.frames.iter().enumerate().filter(|(_, frame)| frame.cut).map(|(index, _)| index).collect(),
        pops: &reel.pops,
        handoffs: &reel.switches,
        totals: quality.meter(reel.view).tally.into(),
    };
    let times = packed(take.times.iter().map(|time| *time as f32));
    Run { times, totals: quality.total(), views: take.reels.iter().map(view).collect() }
}

fn view_floats(frame: &Frame) -> [f32; VIEW_FLOATS] {
    let (pose, [speed, turn_rate]) = (frame.projection.pose, frame.rates);
    let ([x, y, z], [qx, qy, qz, qw]) = (pose.position, pose.rotation);
    let [camera, subject] = [frame.camera, frame.subject].map(|index| index.map_or(-1.0, |index| index as f32));
    let height = frame.projection.orthographic_height.unwrap_or_default();
    [x, y, z, qx, qy, qz, qw, pose.fov_deg, speed, turn_rate, frame.blend_progress, camera, subject, height]
}

/// Little-endian floats in base64, whose size is known beforehand as that of decimal text is not.
fn packed(floats: impl Iterator<Item = f32>) -> String {
    BASE64_STANDARD.encode(floats.flat_map(f32::to_le_bytes).collect::<Vec<u8>>())
}

pub(super) fn shortened(name: &str) -> String {
    name.char_indices().nth(NAME_LENGTH).map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}
