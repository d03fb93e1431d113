//! `--metrics`, `--quality` and the size of `--report`. The page and the glTF file are tested in `page/tests`.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::Value;

/// A rigid orbit of radius 5, handing over to one that is authored a quarter of a turn away.
const QUARTER_TURN: &str = r#"
run = { duration = 3 }
target = [{ name = "hero" }]
camera = [
    { name = "side", body = { type = "orbit", yaw_deg = 0, pitch_deg = 0 } },
    { name = "free", body = { type = "dynamic_orbit", pitch_deg = 0 } },
]
blend = [{ shape = "cylindrical", inherit_state = true }]
view = [{ name = "=fans", count = 2 }]
event = [{ at = 1, activate = "free" }]
"#;

fn run(scene: &str, flags: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), scene).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_camswarm"));
    let done =
        command.args(["run", "scene.toml"]).args(flags.split_whitespace()).current_dir(&folder).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

fn metrics(scene: &str, flags: &str) -> Vec<BTreeMap<String, String>> {
    let text = run(scene, &format!("--metrics - {flags}"));
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn quality(scene: &str, flags: &str) -> Value {
    serde_json::from_str::<Value>(&run(scene, &format!("--json {flags}"))).unwrap()["quality"].take()
}

fn report_data(page: &str) -> Value {
    serde_json::from_str(page.split_once(r#"id="data">"#).unwrap().1.split_once('<').unwrap().0).unwrap()
}

#[track_caller]
fn assert_near(cell: &str, wanted: f64) {
    assert!((cell.parse::<f64>().unwrap() - wanted).abs() <= 0.01 + wanted * 0.002, "{cell} is not {wanted}");
}

#[test]
fn inheritance_saves_a_quarter_turn() {
    let (kept, swung) = (metrics(QUARTER_TURN, ""), metrics(QUARTER_TURN, "--no-inheritance"));
    assert_eq!((kept.len(), kept[1]["view"].as_str(), kept[1]["index"].as_str()), (2, "'=fans", "1"));
    assert_near(&kept[1]["blend_distance_m"], 0.0);
    assert_near(&kept[1]["blend_angle_deg"], 0.0);
    let arc = 5.0 * std::f64::consts::FRAC_PI_2;
    // Smoothstep peaks at one and a half times its mean rate.
    let wanted = [("blend_distance_m", arc), ("blend_angle_deg", 90.0), ("peak_speed_m_s", 1.5 * arc)];
    for (column, wanted) in wanted.into_iter().chain([("peak_turn_rate_deg_s", 135.0), ("in_frame_share", 1.0)]) {
        assert_near(&swung[1][column], wanted);
    }
    assert_eq!(swung[1]["pops"], "0");
}

#[test]
fn the_summary_has_totals_only_when_asked() {
    assert_eq!(quality(QUARTER_TURN, ""), Value::Null);
    assert!(!run(QUARTER_TURN, "").contains("pops"));
    assert_near(&quality(QUARTER_TURN, "--quality --no-inheritance")["blend_angle_deg"].to_string(), 180.0);
    assert!(run(QUARTER_TURN, "--quality").contains("0 pops, 0 cuts, the subject in frame 100% of the time"));
}

#[test]
fn a_target_that_jumps_pops_a_rigid_camera_unless_it_is_warped() {
    let camera = r#"camera = [{ name = "on", body = { type = "follow", offset = [0, -5, 2], halflife = 0 } }]"#;
    let jumps = r#"target = [{ name = "hero", keys = [{ at = 0.99, position = [0, 0, 0] }, { at = 1, position = [0, 3, 0] }] }]"#;
    let row = &metrics(&format!("{camera}\n{jumps}"), "")[0];
    assert_eq!([&row["pops"], &row["last_pop_tick"], &row["cuts"]], ["1", "60", "0"]);

    let warps = "target = [{ name = 'hero' }]\nevent = [{ at = 1, warp = { target = 'hero', by = [0, 3, 0] } }]";
    let row = &metrics(&format!("{camera}\n{warps}"), "")[0];
    assert_eq!([&row["pops"], &row["last_pop_tick"], &row["cuts"]], ["0", "", "1"]);
}

#[test]
fn a_subject_that_walks_out_of_a_locked_shot() {
    // Half the picture is tan 30° × 16/9 × 10 m wide there, which takes 5.13 s at 2 m/s.
    let scene = r#"
        target = [{ name = "hero", position = [0, 10, 0], velocity = [2, 0, 0] }]
        camera = [{ name = "locked", body.type = "fixed", aim = { type = "clamped_look", yaw_limit_deg = 0 } }]
    "#;
    assert_near(&metrics(scene, "")[0]["in_frame_share"], 0.513);
}

#[test]
fn a_subject_that_passes_underneath_does_not_pop() {
    let scene = r#"
        target = [{ name = "hero", position = [0.001, -5, 0], velocity = [0, 1, 0] }]
        camera = [{ name = "above", body = { type = "fixed", position = [0, 0, 4] } }]
    "#;
    let row = &metrics(scene, "")[0];
    assert_near(&row["peak_turn_rate_deg_s"], 720.0);
    assert_eq!(row["pops"], "0");
}

#[test]
fn a_reports_totals_cover_every_view_with_inheritance_and_without() {
    let data = report_data(&run(QUARTER_TURN, "--views 50 --report -"));
    assert_eq!(data["sample"], "12 of 50 views");
    assert_eq!(data["runs"][0]["totals"], quality(QUARTER_TURN, "--views 50 --quality"));
    assert_near(&data["runs"][1]["totals"]["blend_angle_deg"].to_string(), 50.0 * 90.0);
    assert_near(&data["runs"][1]["views"][3]["handoffs"][1]["angle_deg"].to_string(), 90.0);
}

#[test]
fn a_long_crowded_report_stays_under_ten_megabytes() {
    let scene = QUARTER_TURN
        .replace("duration = 3", "duration = 150, rate = 10")
        .replace("count = 2 }]", "count = 12, switch_every = [0.5, 1] }]\ncrowd = { count = 300 }");
    let page = run(&scene, "--report -");
    assert!(page.len() < 10_000_000, "{} bytes", page.len());
    let sample = report_data(&page)["sample"].to_string();
    assert!(sample.contains("240 of 301 targets, the first ") && sample.contains("of 150.0 s"), "{sample}");
}

#[test]
fn inheritance_shortens_the_blend_for_every_pair_whose_source_publishes() {
    let scene = include_str!("../../../fixtures/pairs.toml");
    let (kept, swung) = (metrics(scene, ""), metrics(scene, "--no-inheritance"));
    assert_eq!(kept.len(), 6 * 3);
    for (kept, swung) in kept.iter().zip(&swung) {
        let [with, without] = [kept, swung].map(|row| row["blend_distance_m"].parse::<f64>().unwrap());
        assert!(if kept["view"].starts_with("follow") { with == without } else { with < without }, "{kept:?}");
    }
}

#[test]
fn a_camera_that_barely_moves_shows_it_in_its_lag_and_its_time_without_the_subject() {
    // Through 90° and a square picture, the hero is at x / 10. The wall hides him from x = 4 to 6.
    let scene = r#"
        run = { duration = 2, rate = 200 }
        target = [{ name = "hero", velocity = [6, 0, 0] }]
        view = [{ aspect = 1 }]
        obstacle = [
            { type = "box", centre = [2.5, -5, 0], size = [1, 0.001, 2] },
            { type = "sphere", centre = [0, -10, 5], radius = 1 },
        ]
        [[camera]]
        name = "still"
        lens = { fov_deg = 90 }
        body = { type = "fixed", position = [0, -10, 0] }
        aim = { type = "clamped_look", yaw_limit_deg = 0 }
    "#;
    let row = &metrics(scene, "")[0];
    for (column, wanted) in [("mean_lag", 0.6), ("worst_lag", 1.2), ("unseen_s", 4.0 / 6.0), ("in_obstacle_s", 0.0)] {
        let found: f64 = row[column].parse().unwrap();
        assert!((found - wanted).abs() < 0.01, "{column} is {found}, not {wanted}");
    }
    assert_near(&metrics(&scene.replace("[0, -10, 5]", "[0, -10, 0.5]"), "")[0]["in_obstacle_s"], 2.0);
}

#[test]
fn a_clean_change_of_target_has_no_lag_and_a_subject_past_the_far_plane_is_unseen() {
    let scene = r#"
        run = { duration = 2 }
        target = [{ name = "hero" }, { name = "foe", position = [30, 0, 0] }]
        event = [{ at = 0.5, follow = "foe" }]
        camera = [{ name = "a", body = { type = "orbit", radius = 8 }, lens = { far = 1000 } }]
    "#;
    let row = &metrics(scene, "")[0];
    assert!(row["worst_lag"].parse::<f64>().unwrap() < 0.01, "{row:?}");
    assert_near(&row["unseen_s"], 0.0);
    assert_near(&metrics(&scene.replace("1000", "5"), "")[0]["unseen_s"], 2.0);
}

#[test]
fn the_scenes_of_five_everyday_jobs_have_no_pop_and_never_lose_their_subject() {
    for (name, cuts) in [("shooter", 0), ("racer", 3), ("side_scroller", 0), ("planet", 0), ("cut_scene", 2)] {
        let scene = fs::read_to_string(format!("{}/../../fixtures/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let figures = quality(&scene, "--quality");
        let found = ["pops", "unseen_s", "in_obstacle_s", "in_frame_share", "cuts"].map(|key| figures[key].as_f64());
        assert_eq!(found, [0, 0, 0, 1, cuts].map(|wanted| Some(f64::from(wanted))), "{name}");
    }
}

#[test]
fn an_orthographic_subject_is_judged_by_its_slides_place_and_along_parallel_lines() {
    // The subject is 4 m to the right of the camera's axis, and 10 m ahead.
    let behind_a_ball_at = |x: f32| {
        let scene = format!(
            "run.duration = 1\ntarget = [{{ name = 'hero' }}]\nview = [{{ aspect = 1 }}]
            obstacle = [{{ type = 'sphere', centre = [{x}, -5, 0], radius = 0.5 }}]
            [[camera]]\nname = 'side'\nbody = {{ type = 'slide', place = [0.4, 0] }}\naim.type = 'fixed'
            lens.orthographic_height = 20"
        );
        metrics(&scene, "").remove(0)
    };
    assert_near(&behind_a_ball_at(0.0)["unseen_s"], 1.0);
    assert_near(&behind_a_ball_at(-2.0)["unseen_s"], 0.0);
    assert_near(&behind_a_ball_at(-2.0)["worst_lag"], 0.0);
}

#[test]
fn a_subjects_offset_goes_by_the_views_up_and_a_steered_camera_has_no_lag() {
    let row = |body: &str, aim: &str| {
        let camera = format!("{{ name = 'c', body = {{ {body} }}, aim = {{ {aim} }}, lens.fov_deg = 20 }}");
        let scene = format!(
            "run.duration = 1\ntarget = [{{ name = 't' }}]\nview = [{{ up = [1, 0, 0] }}]\ncamera = [{camera}]"
        );
        metrics(&scene, "").remove(0)
    };
    assert_near(&row("type = 'orbit'", "type = 'look_at', offset = [0, 0, 2]")["worst_lag"], 0.0);
    // Its feet are out of the picture, and the point between its shoulders is not.
    let steered = row("type = 'third_person'", "type = 'steered'");
    assert_eq!([&steered["in_frame_share"], &steered["worst_lag"]], ["1.0", ""]);
}
