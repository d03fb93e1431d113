//! `--audience`, `--heatmap` and `--boxes`.

use super::*;

/// Three views stand at the origin and face +Y, through 90° and a square picture. The hero leaves it at 1 s.
const SQUARE: &str = r#"
run = { duration = 2, rate = 10 }
target = [
    { name = "hero", position = [0.05, 10, 0], velocity = [10, 0, 0] },
    { name = "=board", position = [-5, 10, 0], size = [2, 0, 2], centre = [0, 0, 0] },
]
obstacle = [{ type = "box", centre = [-4.5, 5, 0], size = [4, 0.001, 9] }]
camera = [{ name = "c", body.type = "fixed", aim = { type = "clamped_look", yaw_limit_deg = 0 }, lens.fov_deg = 90 }]
view = [{ name = "fans", count = 3, aspect = 1, target = "hero" }]
heatmap = { min = [-3, -1], max = [3, 3], cell = 2 }
"#;

fn rows(text: &str) -> Vec<Vec<&str>> {
    text.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

#[test]
fn the_audience_has_a_row_for_each_target_at_the_output_rate() {
    let text = Folder::with_scene(SQUARE).succeed("run --audience - --output-rate 1");
    let rows: Vec<_> = rows(&text).iter().map(|row| [row[0], row[3], row[4]].join(" ")).collect();
    assert!(text.starts_with("tick,time,target,following,seeing\n"));
    assert_eq!(rows, ["0 3 3", "0 0 3", "10 3 0", "10 0 3", "20 3 0", "20 0 3"]);
}

#[test]
fn the_heat_map_is_view_seconds_at_any_output_rate_and_its_parts_add_up() {
    let folder =
        Folder::with_scene(&SQUARE.replace("min = [-3, -1]", "min = [-3, -1.5]").replace("[3, 3]", "[3, 2.5]"));
    let seconds = |flags: &str| -> Vec<f64> {
        rows(&folder.succeed(&format!("run --heatmap - {flags}"))).iter().map(|row| row[2].parse().unwrap()).collect()
    };
    let text = folder.succeed("run --heatmap -");
    assert_eq!(rows(&text)[4][..2].iter().map(|cell| cell.parse().unwrap()).collect::<Vec<f64>>(), [0.0, 1.5]);
    let whole = [0.0, 0.0, 0.0, 0.0, 6.0, 0.0];
    assert!(["", "--output-rate 0.7"].iter().all(|flags| seconds(flags) == whole));
    for parts in [["--shard 0/2", "--shard 1/2"], ["--until 0.5 --save s", "--resume s"]] {
        let [first, second] = parts.map(seconds);
        assert!(first[4] > 0.0 && first.iter().zip(second).map(|(a, b)| a + b).eq(whole), "{parts:?}");
    }
}

#[test]
fn the_heat_maps_picture_has_north_at_the_top() {
    let folder = Folder::with_scene(SQUARE);
    folder.succeed("run --heatmap heat.PNG");
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.bytes("heat.PNG"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let size = reader.next_frame(&mut pixels).unwrap();
    let at = |share: f32| {
        &pixels[size.line_size * (size.height as f32 * share) as usize + 3 * (size.width as usize / 2)..][..3]
    };
    assert_eq!([at(0.3), at(0.7)], [1.0, 0.0].map(|share| colorous::VIRIDIS.eval_continuous(share).as_array()));
}

#[test]
fn the_default_grid_takes_in_the_targets_in_their_own_coordinates() {
    let folder = Folder::with_scene("camera = [{ name = 'c', body.type = 'orbit' }]");
    folder.write("walk.csv", "time,id,x,y,z\n0,a,500003,4000010,450\n0.5,a,500053,4000030,450\n");
    let text = folder.succeed("run --tracks walk.csv --heatmap -");
    let cells: Vec<Vec<f64>> =
        rows(&text).iter().map(|row| row.iter().map(|cell| cell.parse().unwrap()).collect()).collect();
    assert_eq!((cells.len(), &cells[0][..2]), (100 * 40, &[500_003.25, 4_000_010.25][..]));
    // The grid is at the walker's height, so it is the same map as at sea level.
    folder.write("walk.csv", &folder.text("walk.csv").replace(",450", ",0"));
    let seen = |text: &str| rows(text).iter().map(|row| row[2].parse::<f64>().unwrap()).sum::<f64>();
    assert!((seen(&text) / seen(&folder.succeed("run --tracks walk.csv --heatmap -")) - 1.0).abs() < 0.01);
}

#[test]
fn boxes_are_hidden_by_the_scenes_obstacles() {
    let text = Folder::with_scene(SQUARE).succeed("run --boxes - --until 0 --views 1");
    assert!(text.starts_with("tick,time,view,index,target,left,top,right,bottom,depth,visible\n"));
    let [hero, board] = &rows(&text)[..] else { panic!("{text}") };
    assert_eq!((hero[4], hero[5] == hero[7], board[4]), ("hero", true, "'=board"));
    for (cell, wanted) in board[5..].iter().zip([0.2, 0.45, 0.3, 0.55, 10.0, 0.5]) {
        assert!((cell.parse::<f64>().unwrap() - wanted).abs() < 1e-3, "{board:?}");
    }
}

#[test]
fn tracked_heads_get_their_bodies_from_the_scene_or_from_flags() {
    let cameras = SQUARE.lines().filter(|line| line.starts_with("camera")).collect::<String>();
    let folder = Folder::with_scene(&format!(
        "{cameras}\ntracks = {{ file = 'heads.csv', target_size = [1, 0, 2], target_centre = [0, 0, -1] }}"
    ));
    folder.write("heads.csv", "time,id,x,y,z\n0,a,0,10,0\n1,a,0,10,0\n");
    for (flags, bottom) in [("", 0.6), ("--tracks heads.csv", 0.6), ("--target-size 1,0,4 --target-centre 0,0,-2", 0.7)]
    {
        let text = folder.succeed(&format!("run --boxes - --until 0 {flags}"));
        assert!((rows(&text)[0][8].parse::<f64>().unwrap() - bottom).abs() < 1e-3, "{flags}: {text}");
    }
}

#[test]
fn a_bad_size_or_grid_is_refused_with_its_cause() {
    for (from, to, cause) in [
        ("size = [2, 0, 2]", "size = [2, -1, 2]", "the size of `=board` must be finite and 0 or more"),
        ("size = [2, 0, 2], ", "", "`=board` has a centre for its box, but no size"),
        ("cell = 2", "cell = 0.001", "6000 by 4000 cells of 0.001 m: too many cells: the limit is 16777216"),
        ("max = [3, 3]", "max = [3, -1]", "`max` must be beyond `min`"),
    ] {
        let folder = Folder::with_scene(&SQUARE.replace(from, to));
        let done = folder.attempt("run --heatmap heat.png");
        assert!(errors(&done).contains(cause) && folder.names() == ["scene.toml"], "{}", errors(&done));
    }
}

#[test]
fn trackers_that_start_late_get_a_warning_whose_flag_spreads_the_views() {
    let folder = Folder::with_scene("camera = [{ name = 'c', body.type = 'orbit' }]\nview = [{ count = 3 }]");
    let samples =
        |id: u8| (u8::from(id > 0)..30).map(move |tenth| format!("{},{id},{tenth},{id}\n", f64::from(tenth) / 10.0));
    folder.write("late.csv", &format!("time,id,x,y\n{}", (0..3).flat_map(samples).collect::<String>()));
    assert!(errors(&folder.attempt("run --tracks late.csv --audience a.csv")).contains("only 1 of the 3 targets"));
    let text = folder.succeed("run --tracks late.csv --from 1 --audience - --until 0");
    assert_eq!(rows(&text).iter().map(|row| row[3]).collect::<Vec<_>>(), ["1"; 3]);
}

#[test]
fn a_resumed_run_takes_the_sizes_and_the_grid_that_it_is_given() {
    let folder = Folder::with_scene(SQUARE);
    folder.succeed("run --until 0 --save s");
    folder.write("scene.toml", &SQUARE.replace("cell = 2", "cell = 1"));
    let text = folder.succeed("run --resume s --until 0.1 --target-size 2,0,2 --boxes -");
    let hero: Vec<f64> = rows(&text)[0][5..].iter().map(|cell| cell.parse().unwrap()).collect();
    assert!((hero[2] - hero[0] - 0.1).abs() < 1e-3, "{text}");
}

#[test]
fn a_picture_shows_a_peak_that_is_smaller_than_a_pixel_and_only_a_png_is_drawn() {
    let folder = Folder::with_scene(
        "run.duration = 0.1\ntarget = [{ name = 'hero', position = [2.5, 2.5, 0] }]
        camera = [{ name = 'c', body = { type = 'follow', offset = [0, 0, 9] }, lens.fov_deg = 1 }]
        heatmap = { min = [0, 0], max = [4000, 4], cell = 1 }",
    );
    folder.succeed("run --heatmap seen.png");
    folder.write("scene.toml", &folder.text("scene.toml").replace("[2.5,", "[3002.5,"));
    folder.succeed("run --heatmap moved.png");
    assert!(folder.bytes("seen.png") != folder.bytes("moved.png"));
    for flags in ["--heatmap a.jpg", "--boxes a.png"] {
        assert!(errors(&folder.attempt(&format!("run {flags}"))).contains("ends in .png"));
    }
}
