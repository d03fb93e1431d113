//! Tables in memory, and tracks that are sent as bytes.

use camswarm_scene::tracks::{FrameColumn, FrameValues, TrackOptions, Tracks};

use super::{names, parse, read};

fn column<'a>(name: &'a str, values: FrameValues<'a>) -> FrameColumn<'a> {
    FrameColumn { name, values, present: None }
}

#[test]
fn a_frame_is_read_as_its_text_is() {
    let (ids, nanoseconds) = (["ball".to_owned()], [0, 500_000_001, 700_000_000]);
    let text = parse("time_ns,id,x,y\n0,ball,0.1,0\n500000001,ball,0.3,1\n700000000,ball,,\n");
    for times in [FrameValues::Moments(&nanoseconds), FrameValues::Durations(&nanoseconds)] {
        let columns = [
            column("time", times),
            column("id", FrameValues::Texts(&[0; 3], &ids)),
            column("x", FrameValues::Numbers(&[0.1, 0.3, f64::NAN])),
            FrameColumn { present: Some(&[true, true, false]), ..column("y", FrameValues::Wholes(&[0, 1, 9])) },
        ];
        let frame = Tracks::from_frame("frame", &columns, &TrackOptions::new()).unwrap();
        assert_eq!((names(&frame), frame.duration()), (vec!["ball"], text.duration()));
        assert_eq!(format!("{:?}", frame.tracks()), format!("{:?}", text.tracks()));
    }
}

#[test]
fn columns_must_be_of_one_length() {
    let columns = [column("t", FrameValues::Wholes(&[0, 1])), column("x", FrameValues::Wholes(&[0]))];
    let refusal = Tracks::from_frame("frame", &columns, &TrackOptions::new()).unwrap_err();
    assert_eq!(refusal.to_string(), r#"frame: "t" has 2 rows, and "x" has 1"#);
}

#[test]
fn packing_loses_nothing_and_a_part_is_refused() {
    for name in ["gaps.csv", "map_coordinates.csv", "quaternion_wxyz.csv"] {
        let (tracks, packed) = (read(name), read(name).pack());
        assert_eq!(format!("{:?}", Tracks::unpack(&packed).unwrap()), format!("{tracks:?}"));
        assert!(Tracks::unpack(&packed[..packed.len() - 1]).is_err());
    }
}
