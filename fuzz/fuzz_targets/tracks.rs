//! Any bytes are refused, or give tracks whose poses are finite.
#![no_main]

use camswarm_scene::tracks::{TrackOptions, Tracks, Unit, Up};

/// The file's length picks the options, so that every input is a plain file.
fn options(length: usize) -> TrackOptions {
    let mut options = TrackOptions::default();
    match length % 8 {
        0 => options.fps = Some(25.0),
        1 => (options.unit, options.up) = (Some(Unit::Cm), Some(Up::Y)),
        2 => options.columns = Some(["time", "id", "x", "y"].map(String::from).into()),
        _ => {}
    }
    options
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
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
