//! `--gltf`: views as animated cameras, and targets as animated markers.

mod container;
mod keys;

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use camswarm::{Convention, Projection};
use camswarm_scene::Runner;
use serde_json::{Value, json};

use super::axes::Axes;
use super::{OutputFile, Recorder, Tick};
use crate::args::{GltfLens, Outputs};
use crate::take::{Appearance, Budget, Plan, Reel, Take};
use crate::terminal::tell;
use container::Container;
use keys::Key;

const AXES: Convention = Convention::Gltf;
pub const BUDGET: Budget = Budget { views: 32, targets: 256, bytes: 48_000_000, view_bytes: 44, target_bytes: 32 };
/// Core glTF cannot animate a lens. The `gltf` crate, and so Bevy, refuses a file that has this extension's channels.
const POINTER: &str = "KHR_animation_pointer";

/// A perspective camera's properties that can change.
type LensPart = (&'static str, fn(&Projection) -> f32);
const LENS: [LensPart; 3] =
    [("yfov", |lens| lens.pose.fov_deg.to_radians()), ("znear", |lens| lens.near), ("zfar", |lens| lens.far)];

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
    fn take(&mut self) -> Option<&mut Take> {
        Some(&mut self.take)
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

    fn add_view(&mut self, reel: &Reel) {
        let Some(first) = reel.frames.first().map(|frame| frame.projection) else { return };
        let (camera, times) = (self.cameras.len(), &self.take.times);
        let mut perspective = json!({ "aspectRatio": first.aspect });
        let mut extras = json!({});
        for (name, part) in LENS {
            perspective[name] = part(&first).into();
            if reel.frames.iter().all(|frame| part(&frame.projection) == part(&first)) {
                continue;
            }
            let keys = reel.frames.iter().zip(times).map(|(frame, time)| Key {
                time: *time as f32,
                value: [part(&frame.projection)],
                cut: frame.cut,
            });
            match self.lens {
                GltfLens::Animated => {
                    let pointer = json!({ "pointer": format!("/cameras/{camera}/perspective/{name}") });
                    self.container.animate(json!({ "path": "pointer", "extensions": { POINTER: pointer } }), keys);
                    self.zooms = true;
                }
                GltfLens::Fixed => extras["lens"][name] = corners(keys),
            }
        }
        self.cameras.push(json!({ "name": reel.name, "type": "perspective", "perspective": perspective }));

        let cameras = self.runner.scene().cameras();
        let shots = reel.switches.iter().map(|it| json!({ "time": it.time, "to": it.to.map(|to| &cameras[to].name) }));
        let cuts = reel.frames.iter().zip(times).filter(|(frame, _)| frame.cut).map(|(_, time)| *time);
        (extras["cuts"], extras["handoffs"]) = (cuts.collect(), shots.collect());
        let placings = reel.frames.iter().enumerate().map(|(frame, shown)| {
            let pose = AXES.pose_from_native(shown.projection.pose);
            Placing { frame, position: pose.position, rotation: pose.rotation, cut: shown.cut }
        });
        self.add_node(json!({ "name": reel.name, "camera": camera, "extras": extras }), placings.collect());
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
            json!({ "name": "run", "children": Vec::from_iter(0..root) })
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
