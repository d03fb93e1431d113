//! Rotations are held against the way that targets move.

use camswarm_scene::tracks::{BodyAxes, TrackOptions, Tracks};

use crate::{assert_near, assert_says, given, heading, parse, table};

/// A walk round a circle, whose heading is 10° for each second. `columns` gives the rotation for a heading.
fn circle(header: &str, columns: impl Fn(f64) -> String) -> String {
    table(&format!("t,x,y,{header}"), |time| {
        let (sin, cos) = (10.0 * time).to_radians().sin_cos();
        format!("{time},{},{},{}", 8.0 * cos, 8.0 * sin, columns(10.0 * time))
    })
}

fn about_z(degrees: f64) -> String {
    let (sin, cos) = (degrees / 2.0).to_radians().sin_cos();
    format!("0,0,{sin},{cos}")
}

#[track_caller]
fn assert_faces(tracks: &Tracks, degrees: f32) {
    assert_near([heading(&tracks.tracks()[0], 6.0)], [degrees], 0.01);
}

#[test]
fn an_angle_is_read_in_the_sense_that_agrees_with_the_motion() {
    let senses: [fn(f64) -> f64; 4] = [|it| it, |it| it + 90.0, |it| -it, |it| -it - 90.0];
    for (index, sense) in senses.into_iter().enumerate() {
        let tracks = parse(&circle("heading_deg", |heading| sense(heading).to_string()));
        assert_faces(&tracks, 60.0);
        assert_eq!(tracks.warnings().len(), usize::from(index > 0), "{:?}", tracks.warnings());
    }
}

#[test]
fn a_named_sense_is_kept_and_questioned() {
    let text = circle("angle_deg", |heading| (-heading).to_string());
    let tracks = given(&text, TrackOptions::new().column("angle_deg", "heading_deg"));
    assert_faces(&tracks, -60.0);
    assert_says(&tracks.warnings()[0], "bearing");
}

#[test]
fn an_angle_that_agrees_in_no_sense_is_no_heading() {
    let tracks = parse(&table("t,x,y,heading_deg", |time| format!("{time},{time},0,{}", time * 137.0 % 360.0)));
    assert_faces(&tracks, -90.0);
    assert_says(&tracks.warnings()[0], "is not read");
}

#[test]
fn a_body_that_faces_along_x_is_told_by_its_motion() {
    let text = circle("qx,qy,qz,qw", |heading| about_z(heading + 90.0));
    let (found, told) = (parse(&text), given(&text, TrackOptions::new().body_axes(BodyAxes::ROS)));
    assert_faces(&found, 60.0);
    assert_says(&found.warnings()[0], "--body-axes");
    assert_faces(&told, 60.0);
    assert_eq!(told.warnings(), [""; 0]);
    assert_faces(&given(&text, TrackOptions::new().body_axes("y,z".parse().unwrap())), 150.0);
}

#[test]
fn an_optical_frame_is_told_by_how_it_stands() {
    // A quarter turn back about x points z forward and y down.
    let tracks = parse(&table("t,x,y,z,qx,qy,qz,qw", |time| format!("{time},{time},0,1,-0.70710678,0,0,0.70710678")));
    assert_near(tracks.tracks()[0].pose_at(3.0).unwrap().rotation.map(f32::abs), [0.0, 0.0, 0.0, 1.0], 1e-5);
    assert_says(&tracks.warnings()[0], "--body-axes");
}
