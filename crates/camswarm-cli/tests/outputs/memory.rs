//! Under a limit on its address space, the command finishes or refuses. It never aborts.

use crate::{Folder, SCENE, errors};

/// The address space that the program's own code takes, in tens of megabytes. Unoptimised, that is a lot.
fn tens_to_load(folder: &Folder) -> u32 {
    (1..).find(|tens| folder.attempt(&format!("ulimit -v {tens}0000; \"$C\" --version")).status.success()).unwrap()
}

#[test]
fn a_run_that_is_let_start_finishes() {
    let storm = SCENE.replace("duration = 4", "duration = 0.2").replace("at = 3, activate", "at = 0.1, activate");
    let storm = storm.replace("default_blend.duration = 0", "blend = [{ inherit_state = true }]");
    let folder = Folder::with_scene(&storm.replace("count = 2", "count = 70000"));
    let least = tens_to_load(&folder) + 2;
    for flags in ["", "--quality", "--save run.state", "--resume run.state", "--report replay.html"] {
        // The first limit that is not refused is the tightest.
        let attempts = (least..).map(|tens| folder.attempt(&format!("ulimit -v {tens}0000; run --threads 1 {flags}")));
        let (refusals, done) = attempts.enumerate().find(|(_, done)| !errors(done).contains("more memory")).unwrap();
        assert!(done.status.success() && refusals > 0, "{flags}, after {refusals} refusals: {}", errors(&done));
    }
}

#[test]
fn a_large_scene_is_refused_in_little_memory() {
    let folder = Folder::with_scene("");
    let tens = tens_to_load(&folder) + 12;
    for (text, cause) in [
        (format!("{{\"camera\":[{}]}}", "{},".repeat(1_048_577)), "limit of 1048576"),
        (format!("[[camera]]\nbody.points = [{}]", "[0,0,0],".repeat(2_000_000)), "limit of 100000"),
        (format!("[[target]]\nkeys = [{}]", "{at=0},".repeat(500_000)), "more memory than there is"),
        (format!("a = {}", "[".repeat(4_000_000)), "nest"),
    ] {
        folder.write("scene.toml", &text);
        let done = folder.attempt(&format!("ulimit -v {tens}0000; RAYON_NUM_THREADS=1 \"$C\" check scene.toml"));
        assert!(done.status.code() == Some(1) && errors(&done).contains(cause), "{cause}: {:.300}", errors(&done));
    }
}
