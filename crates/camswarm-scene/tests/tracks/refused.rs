//! A bad or ambiguous trajectory file gets an error that names the cause, and no file gets a panic.

use std::fs;
use std::path::Path;

use camswarm_scene::tracks::{TrackError, TrackOptions, Tracks};

fn refusal(bytes: impl AsRef<[u8]>, set: impl FnOnce(&mut TrackOptions)) -> TrackError {
    let mut options = TrackOptions::default();
    set(&mut options);
    match Tracks::from_bytes("walk.csv", bytes.as_ref(), &options) {
        Ok(tracks) => panic!("{} was read as\n{}", bytes.as_ref().escape_ascii(), tracks.report()),
        Err(error) => error,
    }
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let message = refusal(bytes, |_| {}).to_string();
    assert!(message.starts_with("walk.csv") && message.contains(words), "{words:?} is not in: {message}");
}

#[test]
fn a_bad_cell_is_named_by_file_line_column_and_text() {
    for end in ["\n", "\r\n", "\r"] {
        for separator in [",", " "] {
            let text = "# walk\ntime,id,x,y\n0,a,1,2\n\n1,a,3o,4\n".replace('\n', end).replace(',', separator);
            let error = refusal(text, |_| {});
            assert_eq!(error.to_string(), r#"walk.csv, line 5, column 3: "3o" under "x" is not a number"#);
            assert_eq!((error.line(), error.column()), (Some(5), Some(3)));
        }
    }
}

#[test]
fn a_faulty_row_is_never_skipped_or_shifted() {
    assert_refused("time,x,y\n#DIV/0!,1,2\n1,1,2\n", "line 2, column 1");
    assert_refused("time,x,y\nsoon,1,?\n1,1,2\n", "line 2, column 1");
    assert_refused("time,x,y\n0,1,2\n,1,2\n", "line 3, column 1");
    assert_refused("time,x,y\n0,inf,2\n", "\"inf\"");
    assert_refused("time,x,y\n0,1,2\n1,1,5,2,5\n", "line 3: the row has 5 cells");
    assert_refused("time,id,x,y\n0,a,1,2\n1,a,1", "line 3: the row has 3 cells");
    assert_refused("time id x y v\n0 1 1 2 0\n1 1 2 0\n", "line 3: the row has 4 cells");
    assert_refused("time;x;y\n0;1,5;2\n1;1.5;2\n", "decimal mark");
    assert_refused("time,x,y,note\n0,1,2,\"oops\n1,1,2,fine\n", "line 2, column 4: a quote");
    assert_refused("t,x,y,qx,qy,qz,qw\n0,0,0,10,20,30,40\n", "quaternion");
    assert_refused("t,x,y\n0,\u{1b}[31m1,2\n", r#""\u{1b}[31m1""#);
}

#[test]
fn an_ambiguous_file_is_told_what_settles_it() {
    assert_refused("0 1 2.5 3.5\n1 1 2.5 3.5\n", "--columns (`columns` under [tracks])");
    assert_refused("frame,id,x,y\n0,1,0,0\n", "--fps (`fps` under [tracks])");
    assert_refused("# 25 fps\n# 50 fps\nframe,x,y\n0,0,0\n", "line 2: this says 50, but line 1 says 25");
    assert_refused("# unit: cm\n# unit: m\nt,x,y\n0,0,0\n", "--unit");
    assert_refused("t,x [px],y [px]\n0,0,0\n", "`scale`");
    assert_refused("t,id,local_x,local_y,global_x,global_y\n0,1,0,0,0,0\n", "several positions");
    assert_refused("t,x,y,x,y\n0,0,0,1,1\n", "the same coordinate");
    assert_refused("t,x,y,q1,q2,q3,q4\n0,0,0,0,0,0,1\n", "q1 or q4");
    assert_refused("t,nummer,x,y\n0,1,0,0\n0,2,5,5\n", "no column is named id");
    assert_refused("id,x,y\n1,0,0\n", "no column is a time");
    assert_refused(",Ball,,Keeper,time\n1,2,3,4,0\n", "--columns");
    assert_refused("t,x,y\n01/02/2024 23:59:59,0,0\n02/02/2024 00:00:00,1,0\n", "year-month-day");
}

#[test]
fn bad_options_are_named() {
    let message = |set: fn(&mut TrackOptions)| refusal("0,1,2\n", set).to_string();
    assert!(message(|options| options.fps = Some(0.0)).contains("--fps"));
    assert!(message(|options| options.max_gap = Some(f64::NAN)).contains("max_gap"));
    assert!(message(|options| options.scale = Some([1.0, f64::INFINITY, 1.0])).contains("scale"));
    assert!(message(|options| options.columns = Some(vec!["tme".into()])).contains("\"tme\""));
    assert!(message(|options| options.columns = Some(vec!["x".into(); 4])).contains("the table has 3"));
}

#[test]
fn other_formats_are_recognised() {
    assert_refused("", "is empty");
    assert_refused("time,x,y\n", "no rows");
    assert_refused("time,x,y\n0,NaN,NaN\n", "no row has a position");
    assert_refused(b"PK\x03\x04", "workbook");
    assert_refused("{\"t\": 0}", "JSON");
    assert_refused(b"\x1F\x8B\x08\0", "gzip");
    let missing = Tracks::read("no such file.csv", &TrackOptions::default()).unwrap_err();
    assert!(missing.to_string().starts_with("no such file.csv: cannot be read"));
}

#[test]
fn limits_are_enforced() {
    assert_refused(format!("t,x,y\n0,0,{}\n", "0".repeat(1 << 20)), "line 2: the line is longer than the limit");
    assert_refused(format!("0{}\n", ",0".repeat(20_000)), "limit of 20000 columns");
    assert_refused("t,x,y\n0,1e30,0\n", "limit of 1e12 m");
    assert_refused("t,x,y\n1e30,0,0\n", "too large");
}

#[test]
fn damaged_files_give_an_error_or_finite_poses() {
    const SPLINTERS: [&str; 16] =
        [",", ";", "\t", " ", "\n", "\r", "\"", "#", "-", ":", "e308", "NaN", "9999999999", "é", "_x", "["];
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/tracks");
    let entries = fs::read_dir(&folder).unwrap().chain(fs::read_dir(folder.join("twins")).unwrap());
    let mut files: Vec<Vec<u8>> = entries.filter_map(|entry| fs::read(entry.unwrap().path()).ok()).collect();
    files.retain(|file| file.len() < 1000);
    files.sort();

    let mut random = fastrand::Rng::with_seed(7);
    let (mut read, mut refused) = (0, 0);
    for _ in 0..600 {
        let mut bytes = random.choice(&files).unwrap().clone();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..=bytes.len());
            let end = (start + random.usize(..4)).min(bytes.len());
            bytes.splice(start..end, random.choice(SPLINTERS).unwrap().bytes());
        }
        let Ok(tracks) = Tracks::from_bytes("damaged.csv", &bytes, &TrackOptions::default()) else {
            refused += 1;
            continue;
        };
        read += 1;
        for track in tracks.tracks() {
            for pose in (0..=8).filter_map(|step| track.pose_at(tracks.duration() * f64::from(step) / 8.0)) {
                let length: f32 = pose.rotation.iter().map(|part| part * part).sum();
                let is_sound = pose.position.iter().all(|part| part.is_finite()) && (length - 1.0).abs() < 1e-5;
                assert!(is_sound, "{pose:?} from {}", bytes.escape_ascii());
            }
        }
    }
    assert!(read > 30 && refused > 30, "{read} read and {refused} refused");
}
