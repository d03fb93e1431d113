//! Scenes from text to poses, through the public interface.

mod faults;
mod network;
mod obstacles;
mod overrides;
mod plugins;
mod reload;
mod rigs;
mod running;
mod saved;
mod slips;
mod staging;
mod targets;

use camswarm::Pose;
use camswarm_scene::{Overrides, RunOptions, Runner, Scene};

/// Cameras that sit on their target, or ten metres from it, so that a pose shows both target and camera.
const RIGID: &str = r#"
camera = [
    { name = "a", body = { type = "follow", halflife = 0 }, aim = { type = "match", halflife = 0 } },
    { name = "b", body = { type = "follow", halflife = 0, offset = [0, 0, 10] } },
    { name = "c", body = { type = "follow", halflife = 0, offset = [0, 0, 20] } },
]
default_blend = { duration = 0 }
"#;

fn scene(text: &str) -> Scene {
    Scene::parse("test.toml", text, &Overrides::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn rigid(text: &str) -> Scene {
    scene(&format!("{RIGID}{text}"))
}

#[derive(Clone, Debug, PartialEq)]
struct Row {
    tick: u64,
    time: f64,
    view: String,
    index: usize,
    camera: String,
    pose: Pose,
}

fn play_with(scene: &Scene, options: &RunOptions) -> Vec<Row> {
    let mut runner = Runner::new(scene, options).unwrap();
    let mut rows = Vec::new();
    while runner.step().unwrap() {
        rows.extend(runner.views().map(|view| {
            let camera = runner.engine().status(view.id).unwrap().live.and_then(|id| runner.camera_number(id));
            Row {
                tick: runner.tick(),
                time: runner.time(),
                view: view.name.to_owned(),
                index: view.index,
                camera: camera.map_or(String::new(), |camera| scene.cameras()[camera].name.clone()),
                pose: runner.engine().poses()[view.id.slot()],
            }
        }));
    }
    rows
}

fn play(scene: &Scene) -> Vec<Row> {
    play_with(scene, &RunOptions::default())
}

fn xs<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Vec<f32> {
    rows.into_iter().map(|row| (row.pose.position[0] * 1000.0).round() / 1000.0).collect()
}
