//! Trajectory files are read for what they mean, or questioned, or refused.

mod facing;
mod formats;
mod frames;
mod options;
mod questioned;
mod refused;
mod text;

use std::path::{Path, PathBuf};

use camswarm_scene::tracks::{Track, TrackOptions, TrackPose, Tracks};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/tracks").join(name)
}

fn read(name: &str) -> Tracks {
    Tracks::read(fixture(name), &TrackOptions::default()).unwrap()
}

fn parse_with(text: &str, set: impl FnOnce(&mut TrackOptions)) -> Tracks {
    let mut options = TrackOptions::default();
    set(&mut options);
    Tracks::from_bytes("test.csv", text.as_bytes(), &options).unwrap()
}

fn parse(text: &str) -> Tracks {
    parse_with(text, |_| {})
}

fn columns(list: &str) -> Option<Vec<String>> {
    Some(list.split(',').map(str::to_owned).collect())
}

fn names(tracks: &Tracks) -> Vec<&str> {
    tracks.tracks().iter().map(Track::name).collect()
}

/// Degrees counter-clockwise from +Y, within half a turn.
fn heading(track: &Track, time: f64) -> f32 {
    let [_, _, z, w] = track.pose_at(time).unwrap().rotation;
    (2.0 * z * w).atan2(w * w - z * z).to_degrees()
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], within: f32) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within), "{found:?} is not {expected:?}");
}

fn given(text: &str, options: TrackOptions) -> Tracks {
    Tracks::from_bytes("test.csv", text.as_bytes(), &options).unwrap()
}

fn refused(text: &str, options: TrackOptions) -> String {
    Tracks::from_bytes("test.csv", text.as_bytes(), &options).unwrap_err().to_string()
}

/// A header, and a row for each of 30 steps.
fn table(header: &str, row: impl Fn(f64) -> String) -> String {
    (0..30).fold(format!("{header}\n"), |text, step| text + &row(f64::from(step)) + "\n")
}

/// Every target's pose at eighths of a second, from before `clean.csv` starts to after it ends.
fn poses(tracks: &Tracks) -> Vec<Option<TrackPose>> {
    let times = (-1..10).map(|step| f64::from(step) / 8.0);
    times.flat_map(|time| tracks.tracks().iter().map(move |track| track.pose_at(time))).collect()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in: {text}");
}
