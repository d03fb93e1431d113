//! Runs an engine in real time, and takes up each edit of a scene file's cameras.
//!
//! `cargo run -p camswarm-scene --example reload -- fixtures/orbit.toml`, and then edit the file's `radius`.

use std::error::Error;
use std::time::Duration;
use std::{env, fs, thread};

use camswarm::Engine;
use camswarm_scene::CameraSet;

const STEP: f64 = 0.25;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("give the path of a scene file")?;
    let (mut engine, mut set) = (Engine::new(), CameraSet::new());
    let mut text = fs::read_to_string(&path)?;
    set.load(&mut engine, &path, &text)?;
    let hero = engine.add_target([0.0, 0.0, 0.0])?;
    let view = engine.add_view(hero, set.cameras())?;

    let mut shown = None;
    loop {
        // An editor may have the file away for a moment while it saves.
        if let Some(edited) = fs::read_to_string(&path).ok().filter(|edited| *edited != text) {
            text = edited;
            match set.load(&mut engine, &path, &text) {
                Ok(reloaded) => println!("{reloaded}"),
                Err(mistakes) => eprintln!("{mistakes}"),
            }
            set.cameras().iter().try_for_each(|camera| engine.add_view_camera(view, *camera))?;
        }
        engine.step(STEP)?;
        let position = engine.pose(view)?.position;
        if shown.replace(position) != Some(position) {
            println!("the camera is at {position:.2?}");
        }
        thread::sleep(Duration::from_secs_f64(STEP));
    }
}
