//! What a file itself shows is used, or pointed out with the option that settles it.

use camswarm_scene::tracks::TrackOptions;

use crate::{assert_near, assert_says, given, parse, table};

#[test]
fn a_doubtful_file_is_told_its_option() {
    for (text, option) in [
        (table("t,x,y,z", |t| format!("{t},{t},1.7,{t}")), "--up"),
        (table("t,x,y,z", |t| format!("{t},{t},{t},{}", -t)), "--axes"),
        (
            table("game,t,x,y", |t| format!("{},{},{t},0", (t / 15.0).floor(), t + (t / 15.0).floor() * 2e6)),
            "--where game=0",
        ),
        (table("t,x,y", |t| format!("{t},{},52.5", 13.4 + t * 1e-5)), "x=longitude"),
        (table("t,x,y", |t| format!("{t},{},52.5", 133.4 + t * 1e-7)), "x=longitude"),
        (table("t,x,y,z", |t| format!("{t},{},47,{}", 8.0 + t * 1e-5, 400.0 + t)), "x=longitude"),
        (table("t,x,y,z", |t| format!("{t},{t},0,-3")), "--axes"),
        (table("id,t,x,y", |t| format!("{},{t},{t},0", if t < 15.0 { "#1" } else { "ball" })), "looks like a row"),
        (table("id,t,x,y", |t| format!("{t},{t},{t},0")), "--column id=_"),
        (table("time,frame,id,x,y", |t| format!("{},{t},a,{},0", (t / 10.0).floor(), t / 10.0)), "--fps"),
        (table("t,nflId,x,y", |t| format!("{t},7,{t},0")), "--unit"),
    ] {
        assert_says(&parse(&text).warnings().join("\n"), option);
    }
}

#[test]
fn a_unit_a_rate_and_an_up_axis_stand_anywhere_above_the_table() {
    for above in
        ["Take 7\nFrame rate,50\n\nUnits,cm\nY-up\nRecorded indoors", "Name,Rate (Hz),Units,Up axis\nwalk,50,cm,Y\n"]
    {
        let tracks = parse(&format!("{above}\nframe,x,y,z\n0,100,200,300\n25,100,200,300\n"));
        assert_eq!((tracks.duration(), tracks.max()), (0.5, [1.0, -3.0, 2.0]), "{above}");
    }
}

#[test]
fn a_row_of_totals_is_no_sample() {
    let rows = "t,id,x,y\n10,a,1,2\n11,a,2,2\n12,a,3,2\n";
    for totals in ["Total,,6,6", ",Sum,6,6", "33,Total,6,6", "33,a,6,6"] {
        let tracks = parse(&format!("{rows}{totals}\n"));
        assert_eq!((tracks.sample_count(), tracks.duration(), tracks.max()), (3, 2.0, [3.0, 2.0, 0.0]), "{totals}");
    }
    for subtotal in ["33,a Total,6,6", ",a Total,6,6"] {
        assert_eq!(parse(&format!("{rows}{subtotal}\n10,b,0,0\n")).sample_count(), 4, "{subtotal}");
    }
    assert_eq!(parse("t,x,y\n0,0,0\n1,1,0\n2,2,0\n3,3,0\n").sample_count(), 4);
}

#[test]
fn degrees_become_metres_and_the_origin_is_kept() {
    // On WGS 84, a degree at 45° is 111,132 m to the north and 78,847 m to the east.
    let text = "t,lat,lon,alt\n0,45,7,300\n10,45.0001,7.0001,302\n";
    let named = TrackOptions::new().column("a", "latitude").column("b", "longitude");
    for tracks in [parse(text), given(&text.replace("lat,lon", "a,b"), named)] {
        assert_eq!(tracks.geographic_origin(), Some([45.0, 7.0]));
        assert_near(tracks.max().map(|it| it as f32), [7.8847, 11.1132, 302.0], 1e-3);
    }
    let [north, east, step] = [45.0_f64, 7.0, 0.0001].map(f64::to_radians);
    let in_radians = parse(&format!("t,lat_rad,lon_rad\n0,{north},{east}\n10,{},{east}\n", north + step));
    assert_near([in_radians.max()[1] as f32], [11.1132], 1e-3);
    let across_the_date_line = parse("t,lat,lon\n0,0.0001,179.9999\n10,0.0001,-179.9999\n");
    assert_near([across_the_date_line.max()[0] as f32], [22.264], 1e-2);
}

#[test]
fn a_weak_name_with_a_vast_value_does_not_stand_in_the_way_of_frames() {
    let text = "timestep,x,y,start_timestamp\n0,0,0,3.15e17\n1,1,0,3.15e17\n";
    assert_says(&crate::refused(text, TrackOptions::new()), "--fps");
}
