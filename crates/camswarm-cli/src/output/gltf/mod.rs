//! `--gltf`: views as animated cameras, and targets as animated markers.

mod container;

use std::io;

use camswarm::{Convention, Projection};
use camswarm_scene::Runner;
use serde_json::{Value, json};

use super::{OutputFile, Recorder, cells};
use crate::quality::Quality;
use crate::take::{Appearance, Budget, Plan, Reel, Take};
use container::{Container, Key};

const AXES: Convention = Convention::Gltf;
const BUDGET: Budget = Budget { views: 32, targets: 256, bytes: 48_000_000, view_bytes: 44, target_bytes: 32 };
/// Core glTF cannot animate a lens. A reader without this extension keeps the first one.
const POINTER: &str = "KHR_animation_pointer";

/// A perspective camera's properties that can change.
type LensPart = (&'static str, fn(&Projection) -> f32);
const LENS: [LensPart; 3] =
    [("yfov", |lens| lens.pose.fov_deg.to_radians()), ("znear", |lens| lens.near), ("zfar", |lens| lens.far)];

pub struct Gltf(Take);

impl Gltf {
    pub fn new(runner: &Runner<'_>, output_rate: Option<f64>) -> Self {
        Self(Take::new(runner, Plan::new(runner, &BUDGET, output_rate)))
    }
}

impl Recorder for Gltf {
    fn take(&mut self) -> Option<&mut Take> {
        Some(&mut self.0)
    }

    fn end(&mut self, runner: &Runner<'_>, _quality: Option<&Quality>, out: &mut OutputFile) -> io::Result<()> {
        let take = &self.0;
        let mut file =
            Builder { runner, take, container: Container::default(), nodes: vec![], cameras: vec![], zooms: false };
        take.reels.iter().for_each(|reel| file.add_view(reel));
        take.appearances().iter().for_each(|appearance| file.add_target(appearance));
        let marker = file.container.vertices(&marker());
        let mut scene = json!({
            "name": runner.scene().name(),
            "extras": { "sample": take.sample(runner), "origin": cells::origin_in(AXES, runner.scene()) },
        });
        if !file.nodes.is_empty() {
            scene["nodes"] = (0..file.nodes.len()).collect();
        }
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
    container: Container,
    nodes: Vec<Value>,
    cameras: Vec<Value>,
    zooms: bool,
}

/// A node's pose at one frame, in the engine's axes.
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
        for (name, part) in LENS {
            perspective[name] = part(&first).into();
            if reel.frames.iter().any(|frame| part(&frame.projection) != part(&first)) {
                let pointer = json!({ "pointer": format!("/cameras/{camera}/perspective/{name}") });
                let keys = reel.frames.iter().zip(times).map(|(frame, time)| Key {
                    time: *time as f32,
                    value: [part(&frame.projection)],
                    cut: frame.cut,
                });
                self.container.animate(json!({ "path": "pointer", "extensions": { POINTER: pointer } }), keys);
                self.zooms = true;
            }
        }
        self.cameras.push(json!({ "name": reel.name, "type": "perspective", "perspective": perspective }));

        let cameras = self.runner.scene().cameras();
        let shots = reel.switches.iter().map(|it| json!({ "time": it.time, "to": it.to.map(|to| &cameras[to].name) }));
        let cuts = reel.frames.iter().zip(times).filter(|(frame, _)| frame.cut).map(|(_, time)| *time);
        let extras = json!({ "cuts": cuts.collect::<Value>(), "handoffs": shots.collect::<Value>() });
        let placings = reel.frames.iter().enumerate().map(|(frame, shown)| {
            let pose = shown.projection.pose;
            Placing { frame, position: pose.position, rotation: pose.rotation, cut: shown.cut }
        });
        self.add_node(json!({ "name": reel.name, "camera": camera, "extras": extras }), placings.collect());
    }

    fn add_target(&mut self, appearance: &Appearance) {
        let (first, end) = (appearance.first_frame, appearance.first_frame + appearance.poses.len());
        let mut node = json!({ "name": self.runner.scene().target_name(appearance.target) });
        // A group is a place to look at, and no figure.
        if appearance.radii.is_empty() {
            node["mesh"] = json!(0);
        }
        // glTF has no visibility, so an absent target is scaled to nothing.
        let comes = (first > 0).then_some((0, 0.0));
        let goes = (end < self.take.times.len()).then_some((end, 0.0));
        if comes.or(goes).is_some() {
            let sizes = [comes, Some((first, 1.0)), goes].into_iter().flatten();
            let keys: Vec<_> =
                sizes.map(|(at, size)| Key { time: self.time(at), value: [size; 3], cut: true }).collect();
            node["scale"] = json!(keys[0].value);
            self.container.animate(json!({ "node": self.nodes.len(), "path": "scale" }), keys.into_iter());
        }
        let placings = (first..).zip(&appearance.poses).map(|(frame, pose)| Placing {
            frame,
            position: pose.position,
            rotation: pose.rotation,
            cut: appearance.cuts.binary_search(&frame).is_ok(),
        });
        self.add_node(node, placings.collect());
    }

    fn add_node(&mut self, mut node: Value, placings: Vec<Placing>) {
        let mut last = glam::Quat::IDENTITY;
        let (mut translations, mut rotations) = (Vec::new(), Vec::new());
        for Placing { frame, position, rotation, cut } in placings {
            // Not every reader takes the short arc by itself.
            let rotation = glam::Quat::from_array(AXES.rotation_from_native(rotation)).normalize();
            last = if rotation.dot(last) < 0.0 { -rotation } else { rotation };
            let time = self.time(frame);
            translations.push(Key { time, value: AXES.position_from_native(position), cut });
            rotations.push(Key { time, value: last.to_array().map(|part| part.clamp(-1.0, 1.0)), cut });
        }
        let (Some(translation), Some(rotation)) = (translations.first(), rotations.first()) else { return };
        (node["translation"], node["rotation"]) = (json!(translation.value), json!(rotation.value));
        self.container.animate(json!({ "node": self.nodes.len(), "path": "translation" }), translations.into_iter());
        self.container.animate(json!({ "node": self.nodes.len(), "path": "rotation" }), rotations.into_iter());
        self.nodes.push(node);
    }
}

/// The triangles of a dart, half a metre long, that points the way its target faces.
fn marker() -> Vec<[f32; 3]> {
    let (tip, tail) = ([0.0, 0.0, -0.35], [0.0, 0.0, 0.15]);
    let waist = [[0.2, 0.0, 0.0], [0.0, 0.2, 0.0], [-0.2, 0.0, 0.0], [0.0, -0.2, 0.0]];
    let sides = waist.iter().zip(waist.iter().cycle().skip(1));
    sides.flat_map(|(&one, &next)| [one, next, tail, next, one, tip]).collect()
}
