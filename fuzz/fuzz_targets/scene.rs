//! Any text is refused, or is a scene whose first ticks give finite poses.
#![no_main]

use camswarm_scene::tracks::{TrackOptions, Tracks};
use camswarm_scene::{Overrides, RunOptions, Runner, Scene};

/// A scene that might name a file gets tracks from memory in its place, so that nothing on the disk is opened.
fn overrides(text: &str) -> Overrides {
    if !text.contains("file") && !text.contains('\\') {
        return Overrides::default();
    }
    let file = b"time,id,x,y\n0,1,0,0\n1,1,1,0\n";
    Overrides::default().tracks(Tracks::from_bytes("walk.csv", file, &TrackOptions::default()).expect("a clean file"))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Scene::parse("fuzz.toml", text, &overrides(text)) {
        Err(error) => assert!(error.to_string().contains("fuzz.toml"), "{error}"),
        Ok(scene) if scene.view_count() + scene.target_count() <= 64 => {
            let mut runner = Runner::new(&scene, &RunOptions::default()).expect("a checked scene starts");
            for _ in 0..3 {
                runner.step().expect("a checked scene runs");
                let mut numbers =
                    runner.engine().poses().iter().flat_map(|pose| pose.position.iter().chain(&pose.rotation));
                assert!(numbers.all(|number| number.is_finite()));
            }
        }
        Ok(_) => {}
    }
});
