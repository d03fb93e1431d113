//! One option says one thing about a file.

use camswarm_scene::tracks::{Axes, TrackOptions, Tracks, Unit};

use crate::{assert_near, assert_says, given, heading, names, refused};

const GAMES: &str = "game,half,t,id,x,y\nA,1,0,a,0,0\nA,2,1,a,1,0\nB,1,9,b,2,0\nB,2,11,b,3,0\nC,1,20,c,4,0\n";

#[test]
fn one_column_is_named_and_the_others_are_found() {
    let text = "stamp,id,x,y\n0,a,0,0\n500000,a,1,0\n";
    for name in ["stamp", "STAMP", "1"] {
        let tracks = given(text, TrackOptions::new().column(name, "time_us"));
        assert_eq!((names(&tracks), tracks.duration(), tracks.max()[0]), (vec!["a"], 0.5, 1.0), "{name}");
    }
    assert_says(&refused(text, TrackOptions::new().column("stmp", "time_us")), "\"stamp\"");
    assert_says(&refused(text, TrackOptions::new().column("stamp", "tme")), "\"tme\"");
}

#[test]
fn columns_that_contradict_the_header_are_named() {
    let tracks = given("id,time,x,y\n1,5,0,0\n2,5,1,0\n", TrackOptions::new().columns(["time", "id", "x", "y"]));
    assert_eq!(names(&tracks), ["5"]);
    assert_says(&tracks.warnings().join("\n"), "\"id\"");
}

#[test]
fn values_of_one_column_are_alternatives_and_columns_must_all_match() {
    let chosen = |options: TrackOptions| {
        let tracks = given(GAMES, options);
        (names(&tracks).join(" "), tracks.sample_count(), tracks.duration())
    };
    assert_eq!(chosen(TrackOptions::new().only("game", "b")), ("b".into(), 2, 2.0));
    assert_eq!(chosen(TrackOptions::new().only("game", "A").only("game", "C")), ("a c".into(), 3, 20.0));
    assert_eq!(chosen(TrackOptions::new().only("game", "A").only("half", "2.0")), ("a".into(), 1, 0.0));
    assert_eq!(chosen(TrackOptions::new().from(5.0)), ("b c".into(), 3, 11.0));
    assert_eq!(chosen(TrackOptions::new().only("game", "B").from(2.0)), ("b".into(), 1, 0.0));
}

#[test]
fn a_choice_that_leaves_nothing_says_what_there_is() {
    assert_says(&refused(GAMES, TrackOptions::new().only("game", "D")), r#""A", "B""#);
    assert_says(&refused(GAMES, TrackOptions::new().only("game", "C").only("half", "2")), "no row has all");
    assert_says(&refused(GAMES, TrackOptions::new().from(21.0)), "20 s after the first");
}

#[test]
fn axes_turn_positions_and_rotations() {
    // Each file is at (1, 2, 3), and has turned a quarter about its vertical axis, by its own handedness.
    for (axes, quaternion, position, heading_deg) in [
        (Axes::Enu, "0,0,1,1", [1.0, 2.0, 3.0], 0.0),
        (Axes::Ned, "0,0,1,1", [2.0, 1.0, -3.0], -90.0),
        (Axes::Unity, "0,1,0,1", [1.0, 3.0, 2.0], -90.0),
        (Axes::Unreal, "0,0,1,1", [2.0, 1.0, 3.0], -90.0),
        (Axes::Opencv, "0,1,0,1", [1.0, 3.0, -2.0], -90.0),
    ] {
        let text = format!("t,x,y,z,qx,qy,qz,qw\n0,1,2,3,{}\n", quaternion.replace('1', "0.70710678"));
        let tracks = given(&text, TrackOptions::new().axes(axes));
        let pose = tracks.tracks()[0].pose_at(0.0).unwrap();
        assert_eq!(pose.position, position, "{axes:?}");
        assert_near(
            [pose.rotation[0], pose.rotation[1], heading(&tracks.tracks()[0], 0.0)],
            [0.0, 0.0, heading_deg],
            1e-3,
        );
    }
}

#[test]
fn an_inch_is_25_4_millimetres() {
    assert_eq!(given("t,x,y\n0,100,0\n", TrackOptions::new().unit(Unit::In)).max()[0], 2.54);
    assert_eq!(given("t,x [in],y [in]\n0,100,0\n", TrackOptions::new()).max()[0], 2.54);
}

#[test]
fn the_encoding_can_be_named() {
    let read = |label: &str| {
        Tracks::from_bytes("a.csv", b"t,id,x,y\n0,\xCC\xFF\xF7,0,0\n", &TrackOptions::new().encoding(label))
    };
    assert_eq!(names(&read("windows-1251").unwrap()), ["Мяч"]);
    assert_says(&read("utf-8").unwrap_err().to_string(), "line 2: is not UTF-8");
    assert_says(&read("runes").unwrap_err().to_string(), "\"runes\"");
}
