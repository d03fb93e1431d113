//! `--gltf`: views as animated cameras, and targets as animated markers.

mod container;
mod keys;
mod lens;

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use camswarm::Convention;
use camswarm_scene::Runner;
use serde_json::{Value, json};

use super::axes::Axes;
use super::{OutputFile, Recorder, Tick};
use crate::args::{GltfLens, Outputs};
use crate::take::{Appearance, Budget, Frame, Plan, Reel, Take};
use crate::terminal::tell;
use container::Container;
use keys::Key;
use lens::{ASPECT, Kind, ORTHOGRAPHIC, PERSPECTIVE};

const AXES: Convention = Convention::Gltf;
pub const BUDGET: Budget =
    Budget { views: 32, targets: 256, bytes: 48_000_000, view_bytes: 44, target_bytes: 32, spare_share: 0.0 };
/// Core glTF cannot animate a lens. The `gltf` crate, and so Bevy, refuses a file that has this extension's channels.
const POINTER: &str = "KHR_animation_pointer";

pub struct Gltf {
    take: Take,
    axes: Axes,
    lens: GltfLens,
}

impl Gltf {
    pub fn new(args: &Outputs, runner: &Runner<'_>) -> Self {
        let take = Take::new(runner, Plan::new(runner, &BUDGET, args.output_rate));
        Self { take, axes: Axes::new(AXES, args, runner.scene()), lens: args.gltf_lens }
    }
}

impl Recorder for Gltf {
    fn record(&mut self, &Tick { runner, .. }: &Tick<'_>, _out: &mut OutputFile) -> io::Result<()> {
        self.take.record(runner).map_err(io::Error::other)
    }

    fn end(&mut self, &Tick { runner, .. }: &Tick<'_>, out: &mut OutputFile) -> io::Result<()> {
        let Self { take, axes, lens } = &*self;
        let mut file = Builder {
            runner,
            take,
            axes: *axes,
            lens: *lens,
            container: Container::default(),
            nodes: vec![],
            carried: BTreeSet::new(),
            cameras: vec![],
            zooms: false,
        };
        take.reels.iter().for_each(|reel| file.add_view(reel));
        let mut by_target = BTreeMap::<usize, Vec<&Appearance>>::new();
        take.appearances().iter().for_each(|seen| by_target.entry(seen.target).or_default().push(seen));
        by_target.into_iter().for_each(|(target, appearances)| file.add_target(target, &appearances));
        let root = file.add_root();
        let marker = file.container.vertices(&marker(axes.turns_targets));
        if file.zooms {
            tell(format_args!(
                "note: a lens changes, so the glTF file uses {POINTER}; for Bevy, add --gltf-lens fixed"
            ));
        }
        let scene = json!({
            "nodes": [root],
            "name": runner.scene().name(),
            "extras": { "sample": take.sample(runner), "origin": axes.origin },
        });
        let document = json!({
            "asset": { "version": "2.0", "generator": concat!("camswarm ", env!("CARGO_PKG_VERSION")) },
            "extensionsUsed": if file.zooms { vec![POINTER] } else { vec![] },
            "scene": 0,
            "scenes": [scene],
            "nodes": file.nodes,
            "cameras": file.cameras,
            "meshes": [{ "name": "target", "primitives": [{ "attributes": { "POSITION": marker }, "material": 0 }] }],
            "materials": [{ "name": "target", "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        });
        file.container.write(document, out)
    }
}

struct Builder<'a> {
    runner: &'a Runner<'a>,
    take: &'a Take,
    axes: Axes,
    lens: GltfLens,
    container: Container,
    nodes: Vec<Value>,
    /// The nodes that are another's child, and so not the root's.
    carried: BTreeSet<usize>,
    cameras: Vec<Value>,
    zooms: bool,
}

/// A node's pose at one frame, in glTF's axes.
struct Placing {
    frame: usize,
    position: [f32; 3],
    rotation: [f32; 4],
    cut: bool,
}

impl Builder<'_> {
    fn time(&self, frame: usize) -> f32 {
        self.take.times[frame] as f32
    }

    /// Adds a camera of one kind for a view, and notes in `extras` what a fixed lens leaves out.
    fn add_camera(&mut self, reel: &Reel, kind: &Kind, extras: &mut Value) -> usize {
        let (camera, mut lens) = (self.cameras.len(), json!({}));
        for &(name, part) in kind.parts {
            let frames = reel.frames.iter().zip(&self.take.times);
            let keys = frames.filter_map(|(frame, time)| {
                Some(Key { time: *time as f32, value: [part(&frame.projection)?], cut: frame.cut })
            });
            let Some(first) = keys.clone().next() else { continue };
            lens[name] = first.value[0].into();
            if name == ASPECT || keys.clone().all(|key| key.value == first.value) {
                continue;
            }
            match self.lens {
                GltfLens::Animated => {
                    let pointer = json!({ "pointer": format!("/cameras/{camera}/{}/{name}", kind.name) });
                    self.container.animate(json!({ "path": "pointer", "extensions": { POINTER: pointer } }), keys);
                    self.zooms = true;
                }
                GltfLens::Fixed => extras["lens"][name] = corners(keys),
            }
        }
        self.cameras.push(json!({ "name": reel.name, "type": kind.name, kind.name: lens }));
        camera
    }

    fn add_view(&mut self, reel: &Reel) {
        if reel.frames.is_empty() {
            return;
        }
        let (times, is_flat) = (&self.take.times, |frame: &Frame| frame.projection.orthographic_height.is_some());
        let (mut node, mut extras) = (json!({ "name": reel.name }), json!({}));
        let is_always_flat = reel.frames.iter().all(is_flat);
        node["camera"] =
            self.add_camera(reel, if is_always_flat { &ORTHOGRAPHIC } else { &PERSPECTIVE }, &mut extras).into();
        // A glTF camera cannot change its kind, so a view that does carries a second one.
        if !is_always_flat && reel.frames.iter().any(is_flat) {
            let mut last = None;
            let changes =
                reel.frames.iter().map(is_flat).zip(times).filter(|(flat, _)| last.replace(*flat) != Some(*flat));
            extras["orthographic"] = changes.map(|(flat, time)| json!([time, flat])).collect();
            let mut own = json!({});
            let camera = self.add_camera(reel, &ORTHOGRAPHIC, &mut own);
            node["children"] = json!([self.nodes.len()]);
            self.carried.insert(self.nodes.len());
            self.nodes.push(json!({ "name": format!("{} orthographic", reel.name), "camera": camera, "extras": own }));
        }

        let cameras = self.runner.scene().cameras();
        let shots = reel.switches.iter().map(|it| json!({ "time": it.time, "to": it.to.map(|to| &cameras[to].name) }));
        let cuts = reel.frames.iter().zip(times).filter(|(frame, _)| frame.cut).map(|(_, time)| *time);
        (extras["cuts"], extras["handoffs"]) = (cuts.collect(), shots.collect());
        let placings = reel.frames.iter().enumerate().map(|(frame, shown)| {
            let pose = AXES.pose_from_native(shown.projection.pose);
            Placing { frame, position: pose.position, rotation: pose.rotation, cut: shown.cut }
        });
        node["extras"] = extras;
        self.add_node(node, placings.collect());
    }

    /// One node for all of a target's appearances, which are in order of time.
    fn add_target(&mut self, target: usize, appearances: &[&Appearance]) {
        let mut node = json!({ "name": self.runner.scene().target_name(target) });
        // A group is a place to look at, and no figure.
        if appearances.iter().all(|appearance| appearance.radii.is_empty()) {
            node["mesh"] = json!(0);
        }
        // glTF has no visibility, so an absent target is scaled to nothing.
        let mut sizes = BTreeMap::from([(0, 0.0)]);
        for Appearance { first_frame, poses, .. } in appearances {
            sizes.extend([(*first_frame, 1.0), (first_frame + poses.len(), 0.0)]);
        }
        sizes.remove(&self.take.times.len());
        if sizes.len() > 1 {
            node["scale"] = vec![sizes[&0]; 3].into();
            let keys = sizes.iter().map(|(at, size)| Key { time: self.time(*at), value: [*size; 3], cut: true });
            let keys: Vec<_> = keys.collect();
            self.container.animate(json!({ "node": self.nodes.len(), "path": "scale" }), keys.into_iter());
        }
        let axes = self.axes;
        let placings = appearances.iter().flat_map(|appearance| {
            (appearance.first_frame..).zip(&appearance.poses).map(move |(frame, pose)| Placing {
                frame,
                position: AXES.position_from_native(pose.position),
                rotation: axes.target_rotation(pose.rotation),
                cut: frame == appearance.first_frame || appearance.cuts.binary_search(&frame).is_ok(),
            })
        });
        self.add_node(node, placings.collect());
    }

    /// Bevy gives each root a player of its own, and finds a node's curves by its name. So there is one root, and no
    /// two nodes have one name.
    fn add_root(&mut self) -> usize {
        let root = self.nodes.len();
        self.nodes.push(if root == 0 {
            json!({ "name": "run" })
        } else {
            json!({ "name": "run", "children": Vec::from_iter((0..root).filter(|node| !self.carried.contains(node))) })
        });
        let name_of = |node: &Value| node["name"].as_str().unwrap_or_default().to_owned();
        let (mut taken, mut seen): (BTreeSet<_>, _) = (self.nodes.iter().map(name_of).collect(), BTreeSet::new());
        for node in self.nodes.iter_mut().filter(|node| !seen.insert(name_of(node))) {
            let name = name_of(node);
            node["name"] = json!((2..).map(|count| format!("{name} ({count})")).find(|new| taken.insert(new.clone())));
        }
        root
    }

    fn add_node(&mut self, mut node: Value, placings: Vec<Placing>) {
        let mut last = glam::Quat::IDENTITY;
        let (mut translations, mut rotations) = (Vec::new(), Vec::new());
        for Placing { frame, position, rotation, cut } in placings {
            // Not every reader takes the short arc by itself.
            let rotation = glam::Quat::from_array(rotation).normalize();
            last = if rotation.dot(last) < 0.0 { -rotation } else { rotation };
            let time = self.time(frame);
            translations.push(Key { time, value: position, cut });
            rotations.push(Key { time, value: last.to_array().map(|part| part.clamp(-1.0, 1.0)), cut });
        }
        let (Some(translation), Some(rotation)) = (translations.first(), rotations.first()) else { return };
        (node["translation"], node["rotation"]) = (json!(translation.value), json!(rotation.value));
        self.container.animate(json!({ "node": self.nodes.len(), "path": "translation" }), translations.into_iter());
        self.container.animate(json!({ "node": self.nodes.len(), "path": "rotation" }), rotations.into_iter());
        self.nodes.push(node);
    }
}

/// A lens's `[time, value]` pairs, without those inside a stretch where it stays the same.
fn corners(keys: impl Iterator<Item = Key<1>>) -> Value {
    let (times, values) = keys::spaced(keys);
    let is_corner =
        |key: &usize| *key == 0 || values.get(key - 1..=key + 1).is_none_or(|near| near != [values[*key]; 3]);
    (0..times.len()).filter(is_corner).map(|key| json!([times[key][0], values[key][0]])).collect()
}

/// The triangles of a dart, half a metre long, that points the way its target faces.
fn marker(turned: bool) -> Vec<[f32; 3]> {
    let (tip, tail) = ([0.0, 0.0, -0.35], [0.0, 0.0, 0.15]);
    let waist = [[0.2, 0.0, 0.0], [0.0, 0.2, 0.0], [-0.2, 0.0, 0.0], [0.0, -0.2, 0.0]];
    let sides = waist.iter().zip(waist.iter().cycle().skip(1));
    sides
        .flat_map(|(&one, &next)| [one, next, tail, next, one, tip])
        .map(|[x, y, z]| if turned { [-x, y, -z] } else { [x, y, z] })
        .collect()
}
