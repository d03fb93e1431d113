//! Each kind of text table is read for what it means.

use std::fs;

use camswarm_scene::tracks::{Track, TrackOptions, Tracks, Unit, Up};

use crate::{assert_near, columns, fixture, heading, names, parse, parse_with, poses, read};

#[test]
fn the_clean_file_reads_as_written() {
    let clean = read("clean.csv");
    assert_eq!((names(&clean), clean.sample_count(), clean.duration()), (vec!["1", "2"], 6, 1.0));
    assert_eq!((clean.min(), clean.max(), clean.origin()), ([-3.25, 0.25, 1.5], [2.5, 2.5, 1.75], [0.0; 3]));
    assert_eq!(clean.tracks()[0].pose_at(0.25).unwrap().position, [1.75, 2.125, 1.75]);
    assert!(!clean.has_rotation());
}

#[test]
fn every_quirk_gives_the_poses_of_the_clean_file() {
    let clean = read("clean.csv");
    let paths: Vec<_> = fs::read_dir(fixture("twins")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > 30);
    let faults = paths.iter().filter_map(|path| match Tracks::read(path, &TrackOptions::default()) {
        Err(error) => Some(error.to_string()),
        Ok(twin) => {
            let summary = (names(&twin), twin.sample_count(), twin.duration());
            let same = summary == (names(&clean), 6, 1.0) && poses(&twin) == poses(&clean);
            (!same || !twin.warnings().is_empty())
                .then(|| format!("{}\n{}\n{:?}", path.display(), twin.report(), twin.warnings()))
        }
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_report_shows_each_decision() {
    let tracks = read("twins/comments.txt");
    let text = tracks.report().to_string();
    for decision in ["separator  spaces", "frames at 10 a second, from line 1", "cm, from line 2", "\"id\" (column 1)"]
    {
        assert!(text.contains(decision), "{decision} is not in\n{text}");
    }
    let json = serde_json::to_value(tracks.report()).unwrap();
    let expected = serde_json::json!({
        "targets": 2, "samples": 6, "duration": 1.0, "min": [-3.25, 0.25, 1.5], "max": [2.5, 2.5, 1.75],
        "has_rotation": false,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&json[key], value, "{key}");
    }
}

#[test]
fn a_name_spans_the_unnamed_columns_after_it() {
    let tracks = read("wide_spans.csv");
    assert_eq!(names(&tracks), ["P1", "P2"]);
    assert_eq!(tracks.tracks()[1].pose_at(1.0).unwrap().position, [-3.25, 1.5, 1.5]);
}

#[test]
fn rows_above_the_names_say_whose_position_or_rotation_a_column_is() {
    let tracks = parse(
        ",Type,Body,Body,Body,Body,Body,Body,Body,Marker,Marker,Marker\n\
         ,Name,wand,wand,wand,wand,wand,wand,wand,tip,tip,tip\n\
         ,ID,1,1,1,1,1,1,1,2,2,2\n\
         ,,Rotation,Rotation,Rotation,Rotation,Position,Position,Position,Position,Position,Position\n\
         Frame,Time (Seconds),X,Y,Z,W,X,Y,Z,X,Y,Z\n\
         0,0,0,0,1,0,1,2,3,4,5,6\n",
    );
    assert_eq!(names(&tracks), ["tip", "wand"]);
    let wand = tracks.tracks()[1].pose_at(0.0).unwrap();
    assert_eq!((wand.position, wand.rotation), ([1.0, 2.0, 3.0], [0.0, 0.0, 1.0, 0.0]));
}

#[test]
fn other_vectors_are_not_taken_for_the_position() {
    for text in [
        "#timestamp [ns],v_R_x [m s^-1],v_R_y [m s^-1],p_R_x [m],p_R_y [m]\n0,9,9,1,2\n",
        "t,id,vx,vy,goal_x,goal_y,x,y\n0,a,9,9,9,9,1,2\n",
        "%time,field.header.frame_id,field.pose.position.x,field.pose.position.y\n0,map,1,2\n",
        "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_speed\n0;car;1;2;9\n",
    ] {
        let tracks = parse(text);
        assert_eq!((tracks.min(), tracks.max()), ([1.0, 2.0, 0.0], [1.0, 2.0, 0.0]), "{text}");
    }
}

#[test]
fn a_second_is_a_second_however_it_is_written() {
    for text in [
        "time (hh:mm:ss),x,y\n00:00:01,1,2\n00:00:02,1,2\n",
        "time,x,y\n2:05:09\u{202f}PM,1,2\n2:05:10\u{202f}PM,1,2\n",
        "time,x,y\n1\u{a0}Mar\u{a0}2024 23:59:59,1,2\n2\u{a0}Mar\u{a0}2024 00:00:00,1,2\n",
        "time,x,y\n0 days 23:59:59.5,1,2\n1 days 00:00:00.5,1,2\n",
        "time,x,y\n01/02/2024 10:00:00,1,2\n01/02/2024 10:00:01,1,2\n",
        "TIMEMS,POSX,POSY\n0,1,2\n1000,1,2\n",
        "frame (25 fps),UTM_E,UTM_N\n0,1,2\n25,1,2\n",
        "# time step: 40 ms\nframe,x,y\n0,1,2\n25,1,2\n",
        "# timestamps are in microseconds\nt,x,y\n0,1,2\n1000000,1,2\n",
        "simTime startX-PID1 startY-PID1\n0 1 2\n1 1 2\n",
        "Time,Player,Name,Date\n10:00,7,Final,2024-01-01\n\ntime,x,y\n0,1,2\n1,1,2\n",
    ] {
        let tracks = parse(text);
        assert_eq!((tracks.sample_count(), tracks.duration(), tracks.max()), (2, 1.0, [1.0, 2.0, 0.0]), "{text}");
    }
}

#[test]
fn options_say_what_the_file_does_not() {
    let tracks = parse_with(&fs::read_to_string(fixture("no_header.txt")).unwrap(), |options| {
        (options.columns, options.fps, options.unit) = (columns("frame,id,x,y"), Some(20.0), Some(Unit::Ft));
    });
    assert_eq!((names(&tracks), tracks.duration(), tracks.max()[0]), (vec!["7"], 0.5, 0.1524));

    let scaled = parse_with("t,x,y\n0,0.5,0.25\n", |options| options.scale = Some([100.0, 60.0, 1.0]));
    assert_eq!((names(&scaled), scaled.max()), (vec!["target"], [50.0, 15.0, 0.0]));

    let renamed = parse_with("a,b,c [cm],d [cm]\n0,9,100,200\n", |options| options.columns = columns("time,_,x,y"));
    assert_eq!(renamed.max(), [1.0, 2.0, 0.0]);
}

#[test]
fn x_and_z_alone_are_the_ground_of_a_y_up_world() {
    assert_eq!(parse("t,x,z\n0,1,2\n").max(), [1.0, -2.0, 0.0]);
}

#[test]
fn ids_are_ordered_by_number_and_joined_across_spellings() {
    let tracks = parse("t,id,x,y\n0,b,0,0\n0,10,0,0\n0,9.0,0,0\n1, 9,0,0\n0,caf\u{e9},0,0\n1,cafe\u{301},0,0\n");
    assert_eq!(names(&tracks), ["9", "10", "b", "caf\u{e9}"]);
    assert_eq!(names(&parse("id,t,x,y\n#1,0,0,0\n#2,0,1,1\n")), ["#1", "#2"]);
}

#[test]
fn rotations_turn_the_short_way_whatever_their_form() {
    let yaw = parse("t,x,y,yaw [rad]\n0,0,0,1.5707963\n1,1,0,3.1415927\n");
    let bearing = parse("t,x,y,bearing\n0,0,0,0\n1,1,0,270\n");
    let y_up = parse_with("t,x,y,z,qx,qy,qz,qw\n0,0,0,0,0,0,0,1\n1,1,0,0,0,0.7071,0,0.7071\n", |options| {
        options.up = Some(Up::Y);
    });
    let files = ["quaternion_xyzw.txt", "quaternion_wxyz.csv", "heading.csv"].map(read);
    let (sin, cos) = 22.5_f32.to_radians().sin_cos();
    for tracks in files.into_iter().chain([yaw, bearing, y_up]) {
        assert!(tracks.has_rotation());
        assert_near(tracks.tracks()[0].pose_at(0.5).unwrap().rotation, [0.0, 0.0, sin, cos], 1e-5);
    }
}

#[test]
fn a_missing_rotation_is_held_and_a_target_with_none_faces_its_motion() {
    let tracks = parse("t,id,x,y,heading_deg\n0,a,0,0,30\n1,a,0,0,\n0,ball,0,0,NA\n1,ball,1,0,NA\n");
    assert_near([heading(&tracks.tracks()[0], 1.0), heading(&tracks.tracks()[1], 1.0)], [30.0, -90.0], 1e-3);
}

#[test]
fn map_coordinates_keep_millimetres() {
    let tracks = read("map_coordinates.csv");
    assert_eq!(tracks.origin(), [691_000.0, 5_335_000.0, 0.0]);
    assert_eq!(tracks.min(), [691_234.567, 5_334_567.891, 0.0]);
    assert_near(tracks.tracks()[0].pose_at(1.0).unwrap().position, [234.568, -432.107, 0.0], 5e-5);
}

#[test]
fn repeated_stamps_are_counted_and_averaged() {
    let tracks = read("repeated_stamps.csv");
    assert_eq!((tracks.sample_count(), tracks.tracks()[0].pose_at(1.0).unwrap().position[0]), (4, 1.03125));
}

#[test]
fn a_target_is_absent_outside_its_samples_and_in_long_gaps() {
    let present = |track: &Track, times: [f64; 4]| times.map(|time| track.pose_at(time).is_some());
    let tracks = read("gaps.csv");
    assert_eq!(present(&tracks.tracks()[0], [0.5, 1.0, 3.0, 5.0]), [true, true, false, true]);
    assert_eq!(present(&tracks.tracks()[1], [0.1, 0.2, 0.1 + 0.2, 0.4]), [false, true, true, false]);
    assert_eq!(present(&tracks.tracks()[0], [f64::NAN, f64::INFINITY, -1.0, 5.2]), [false; 4]);

    let bridged = parse_with(&fs::read_to_string(fixture("gaps.csv")).unwrap(), |options| options.max_gap = Some(4.0));
    assert_near(bridged.tracks()[0].pose_at(3.0).unwrap().position, [3.0, 0.0, 0.0], 1e-6);
}

#[test]
fn a_slow_tracker_among_quick_ones_stays_present() {
    let quick = (0..200).map(|step| format!("{},quick,0,0\n", f64::from(step) / 10.0));
    let slow = (0..10).map(|step| format!("{},slow,0,0\n", 2 * step));
    let tracks = parse(&format!("t,id,x,y\n{}", quick.chain(slow).collect::<String>()));
    assert!(tracks.tracks()[1].pose_at(5.0).is_some());
}

#[test]
fn unevenly_spaced_samples_are_found() {
    let knots = |step: i32| [f64::from(step * step) / 100.0, f64::from(step)];
    let rows: String = (0..300).map(knots).map(|[time, x]| format!("{time},{x},0\n")).collect();
    let tracks = parse(&format!("t,x,y\n{rows}"));
    for step in 0..299 {
        let middle = (knots(step)[0] + knots(step + 1)[0]) / 2.0;
        assert_near(tracks.tracks()[0].pose_at(middle).unwrap().position, [step as f32 + 0.5, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn a_walker_turns_smoothly_and_holds_its_heading_while_it_stands() {
    // East for 4 s, standing with 2 cm of noise for 4 s, then back west.
    let rows = (0..=300).map(|step| {
        let (time, noise) = (f64::from(step) / 25.0, if step % 2 == 0 { 0.0 } else { 0.02 });
        let (x, y) = if (4.0..8.0).contains(&time) { (4.0, noise) } else { (time.min(12.0 - time), 0.0) };
        format!("{time},{x},{y}\n")
    });
    let tracks = parse(&format!("t,x,y\n{}", rows.collect::<String>()));
    let walker = &tracks.tracks()[0];
    assert_near([0.0, 3.0, 5.0, 7.5, 11.0].map(|time| heading(walker, time)), [-90.0, -90.0, -90.0, -90.0, 90.0], 5.0);
    for tick in 0..720 {
        let [now, next] = [tick, tick + 1].map(|tick| walker.pose_at(f64::from(tick) / 60.0).unwrap().rotation);
        assert_near(next, now, 0.1);
    }
}

#[test]
fn laps_never_flip_the_sign_of_the_rotation() {
    let rows =
        (0..=400).map(|step| f64::from(step) / 10.0).map(|t| format!("{t},{},{}\n", 3.0 * t.cos(), 3.0 * t.sin()));
    let tracks = parse(&format!("t,x,y\n{}", rows.collect::<String>()));
    for tick in 0..1200 {
        let [now, next] = [tick, tick + 1].map(|tick| tracks.tracks()[0].pose_at(f64::from(tick) / 30.0).unwrap());
        assert_near(next.rotation, now.rotation, 0.05);
    }
}

#[test]
fn the_order_of_rows_changes_nothing() {
    let text = fs::read_to_string(fixture("walkers.csv")).unwrap() + "1.0,3,0,0\n1.0,3,0.1,0.7\n";
    let mut lines: Vec<&str> = text.lines().collect();
    fastrand::Rng::with_seed(1).shuffle(&mut lines[1..]);
    let (ordered, shuffled) = (parse(&text), parse(&lines.join("\n")));
    assert_eq!((ordered.tracks().len(), ordered.duration()), (12, 20.0));
    assert_eq!(format!("{ordered:?}"), format!("{shuffled:?}"));
}

#[test]
fn doubts_are_warned_of_with_their_remedy() {
    for (text, words) in [
        ("t,x,y\n0,0,0\n1,130,0\n", "--unit"),
        ("t,x,y\n0,0,0\n1,1,0\n2,2,0\n3,500,0\n", "\"target\" moves at an implausible speed of 498 m/s at 2 s"),
        ("t,x,y\n0,0,0\n40,0.05,0\n", "time_ms"),
        ("t,x,y\n45352.5,0,0\n45352.50001,1,0\n", "time_days"),
        ("t,x,y,z\n0,0,1.7,0\n5,0,1.7,6\n", "--up"),
        ("t,x,y,heading\n0,0,0,1\n1,1,0,2\n", "radians"),
        ("t,x,y,z (cm)\n0,0,0,170\n1,1,0,170\n", "--unit"),
        ("t,id,x,y\n0,a,0,0\n0,a,5,5\n1,a,3,3\n", "two places at once"),
        ("t,id,x,y\n0,Ball,0,0\n1,ball,1,0\n", "two targets"),
        ("t,id,x,y\n0,<b>Ball</b>&nbsp;,0,0\n1,Ball,1,0\n", "two targets"),
        ("t,id,x,y\n0,**Ball**,0,0\n1,\x1B[32mBall\x1B[0m,1,0\n", "two targets"),
        ("t,id,x,y\n0,,0,0\n1,,1,0\n", "empty id"),
        ("t,id,x,y,z\n0,a,0,0,0\n1,a,1,0\n", "line 3 has too few cells"),
        ("id,t,x,y\nball,0,0,0\n#7,0,1,1\n", "line 3 looks like a row"),
        ("t,a_x,a_y,b_x\n0,0,0,0\n", "\"b_x\""),
        ("t;x;y\n0;1,234;2\n", "decimals or thousands"),
        ("t,x,y\n23:59:59,0,0\n00:00:01,1,0\n", "midnight"),
    ] {
        let warnings = parse(text).warnings().join("\n");
        assert!(warnings.contains(words), "{text} gave {warnings:?}");
    }
    assert_eq!(parse("t,x,y\n23:59:59,0,0\n00:00:01,1,0\n").duration(), 2.0);
    assert_eq!(read("walkers.csv").warnings(), [""; 0]);

    let overruled = parse_with("# fps: 10\nframe,x,y\n0,0,0\n20,1,0\n", |options| options.fps = Some(20.0));
    assert_eq!(overruled.duration(), 1.0);
    assert!(overruled.warnings()[0].contains("the file says 10"));
}
