//! Every format becomes the same table.

use camswarm_scene::tracks::{TrackError, TrackOptions, Tracks};

use crate::{assert_near, assert_says, fixture, heading};

fn open(name: &str, options: TrackOptions) -> Result<Tracks, TrackError> {
    Tracks::read(fixture(name), &options)
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
#[track_caller]
fn assert_clean(name: &str, options: TrackOptions) {
    let (tracks, clean) = (open(name, options).unwrap(), crate::read("clean.csv"));
    assert_eq!((crate::names(&tracks), crate::poses(&tracks)), (crate::names(&clean), crate::poses(&clean)), "{name}");
    assert_eq!((tracks.sample_count(), tracks.warnings()), (6, &[][..]), "{name}");
}

#[test]
fn kitti_poses_are_a_camera_in_opencv_axes() {
    let tracks = open("kitti.txt", TrackOptions::new().fps(10.0)).unwrap();
    let car = &tracks.tracks()[0];
    assert_eq!(car.pose_at(0.2).unwrap().position, [1.0, 1.5, 0.25]);
    assert_near([heading(car, 0.0), heading(car, 0.2)], [0.0, -90.0], 1e-3);
    assert_says(&open("kitti.txt", TrackOptions::new()).unwrap_err().to_string(), "--fps");
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_reads_like_text() {
    for name in ["snappy.parquet", "zstd_nested.parquet", "gzip_int96.parquet", "timedelta.parquet"] {
        assert_clean(name, TrackOptions::new());
    }
    assert_eq!(open("snappy.parquet", TrackOptions::new().only("id", "2")).unwrap().sample_count(), 3);
}

#[cfg(feature = "xlsx")]
#[test]
fn a_workbook_reads_like_text() {
    assert_clean("match.xlsx", TrackOptions::new());
    assert_clean("merged_index.xlsx", TrackOptions::new());
    assert_clean("halves.xlsx", TrackOptions::new().sheet("first"));
    assert_says(&open("halves.xlsx", TrackOptions::new()).unwrap_err().to_string(), "--sheet");
    assert_says(&open("halves.xlsx", TrackOptions::new().sheet("Second")).unwrap_err().to_string(), "#DIV/0!");
}

#[cfg(feature = "xml")]
#[test]
fn each_gpx_track_is_a_target() {
    let tracks = open("two_walks.gpx", TrackOptions::new()).unwrap();
    assert_eq!((crate::names(&tracks), tracks.duration()), (vec!["Up & down", "track 2"], 10.0));
    assert_near(tracks.max().map(|it| it as f32), [7.8847, 11.1132, 302.0], 1e-3);
}

#[cfg(feature = "xml")]
#[test]
fn gpx_tracks_of_one_name_stay_apart_and_a_planned_one_is_left_out() {
    let track =
        |time: &str| format!(r#"<trk><name>Run</name><trkseg><trkpt lat="45" lon="7">{time}</trkpt></trkseg></trk>"#);
    let [planned, run] = ["", "<time>2024-03-01T10:00:00Z</time>"].map(track);
    let tracks = crate::parse(&format!("<!-- three --><gpx>{planned}{run}{run}</gpx>"));
    assert_eq!(crate::names(&tracks), ["Run (2)", "Run (3)"]);
    assert_says(&tracks.warnings().join("\n"), "without a time are left out: 1");
    assert_eq!(crate::given(&format!("<gpx>{planned}</gpx>"), TrackOptions::new().fps(1.0)).sample_count(), 1);
}

#[cfg(feature = "xml")]
#[test]
fn sumo_gives_vehicles_and_people_with_their_bearings() {
    let tracks = open("junction.xml", TrackOptions::new()).unwrap();
    assert_eq!((crate::names(&tracks), tracks.max()), (vec!["0", "person 0"], [18.0, 6.0, 0.0]));
    assert_near([0, 1].map(|index| heading(&tracks.tracks()[index], 0.5)), [-90.0, 0.0], 1e-3);
    assert_eq!(open("junction.xml", TrackOptions::new().only("element", "person")).unwrap().sample_count(), 2);
}

#[test]
fn a_file_cut_short_is_refused() {
    for name in ["snappy.parquet", "match.xlsx", "two_walks.gpx", "junction.xml"] {
        let bytes = std::fs::read(fixture(name)).unwrap();
        for tenths in 1..10 {
            let cut = &bytes[..bytes.len() * tenths / 10];
            assert_says(&Tracks::from_bytes(name, cut, &TrackOptions::new()).unwrap_err().to_string(), name);
        }
    }
}
