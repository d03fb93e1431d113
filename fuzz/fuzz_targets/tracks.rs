//! Any bytes are refused, or give tracks whose poses are finite.
#![no_main]

use camswarm_scene::tracks::{Axes, TrackOptions, Tracks, Unit, Up};

/// The file's length picks the options, so that every input is a plain file.
fn options(length: usize) -> TrackOptions {
    let mut options = TrackOptions::default();
    match length % 16 {
        0 => options.fps = Some(25.0),
        1 => (options.unit, options.up) = (Some(Unit::Cm), Some(Up::Y)),
        2 => options.columns = Some(["time", "id", "x", "y"].map(String::from).into()),
        3 => options = options.axes(Axes::Ned).from(0.5),
        4 => options = options.only("id", "1").column("1", "time_ms"),
        5 => options = options.encoding("shift_jis").sheet("First"),
        _ => {}
    }
    options
}

/// libFuzzer aborts on any panic, even one in another crate's reader that is caught and becomes an error.
/// Without its hook, it aborts on those that reach it.
fn let_panics_unwind() {
    drop(std::panic::take_hook());
}

libfuzzer_sys::fuzz_target!(init: let_panics_unwind(), |bytes: &[u8]| {
    match Tracks::from_bytes("fuzz.csv", bytes, &options(bytes.len())) {
        Err(error) => assert!(error.to_string().contains("fuzz.csv"), "{error}"),
        Ok(tracks) => {
            assert!(tracks.duration().is_finite() && !tracks.report().to_string().is_empty());
            let times = [0.0, 0.37, 1.0].map(|share| share * tracks.duration());
            for pose in tracks.tracks().iter().flat_map(|track| times.map(|time| track.pose_at(time))).flatten() {
                assert!(pose.position.iter().chain(&pose.rotation).all(|part| part.is_finite()), "{pose:?}");
            }
        }
    }
});
