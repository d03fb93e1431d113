use camswarm_scene::{Overrides, RunOptions, Runner, Scene};

use crate::{RIGID, play, rigid, scene, xs};

const TRIO: &str = r#"
run = { duration = 4, rate = 1 }
target = [{ name = "p" }, { name = "q", position = [6, 0, 0] }, { name = "r", position = [30, 0, 0] }]
"#;

#[test]
fn events_change_a_groups_members() {
    let scene = rigid(&format!(
        r#"{TRIO}
        group = [{{ name = "g", halflife = 0, members = [{{ target = "p" }}, {{ target = "q", weight = 2 }}] }}]
        view = [{{ target = "g" }}]
        event = [
            {{ tick = 1, join = {{ group = "g", target = "r", weight = 3 }} }},
            {{ tick = 2, leave = {{ group = "g", target = "q" }} }},
            {{ tick = 3, remove_target = "p" }},
            {{ tick = 4, remove_target = "r" }},
        ]"#
    ));
    assert_eq!(xs(&play(&scene)), [4.0, 17.0, 22.5, 30.0, 30.0]);
    assert_eq!(scene.target_name(3).unwrap(), "g");
}

#[test]
fn a_camera_can_name_a_group_of_groups() {
    let scene = scene(&format!(
        r#"{TRIO}
        group = [
            {{ name = "all", members = [{{ target = "*" }}] }},
            {{ name = "outer", members = [{{ target = "all" }}, {{ target = "p" }}] }},
        ]
        camera = [{{ name = "a", body = {{ type = "follow", target = "outer" }} }}]"#
    ));
    assert_eq!(xs(&play(&scene)), [6.0; 5]);
}

#[test]
fn zones_locks_and_confiners_keep_millimetres_in_map_coordinates() {
    let scene = scene(
        r#"
        run = { duration = 4, rate = 1 }
        target = [{ name = "p", position = [5000000, 0, 0], velocity = [1, 0, 0] }]
        default_blend = { duration = 0 }
        [[camera]]
        name = "locked"
        body = { type = "follow", lock_x = 5000000.123 }
        [[camera]]
        name = "confined"
        body = { type = "follow", halflife = 0 }
        confiner = { max = [5000000.456, 9, 9] }
        [[zone]]
        name = "boost"
        centre = [5000001.1, 0, 0]
        radius = 0.15
        boosts = [{ camera = "confined", by = 1 }]
        [[zone]]
        name = "tug"
        centre = [5000003, 0, 0]
        size = [0.5, 1, 1]
        halflife = 0
        position_tug = { point = [5000000.789, 0, 0], strength = 1 }"#,
    );
    assert_eq!(xs(&play(&scene)), [0.123, 0.456, 0.123, 0.789, 0.123]);
    assert!(scene.warnings().is_empty(), "a boosted camera can be live");
}

#[test]
fn views_take_a_zoom_and_an_aspect_ratio() {
    let scene = scene(
        r#"run = { duration = 1, rate = 1 }
        target = [{ name = "p" }]
        camera = [{ name = "a", body = { type = "orbit", yaw_deg = 0, pitch_deg = 0, radius = 4, halflife = 0 } }]
        view = [{ aspect = 0.5 }]
        event = [{ tick = 1, zoom = 2.5 }]"#,
    );
    assert_eq!(xs(&play(&scene)), [4.0, 10.0]);
    let runner = Runner::new(&scene, &RunOptions::default()).unwrap();
    assert_eq!(runner.engine().projection(runner.views().next().unwrap().id).unwrap().aspect, 0.5);
}

#[test]
fn mistakes_are_blamed_on_their_keys() {
    let grouped = |rest: &str| format!("{RIGID}{TRIO}group = [{{ name = \"g\" }}]\n{rest}");
    let plain = |rest: &str| format!("{RIGID}{TRIO}{rest}");
    let lens = r#"camera = [{ name = "a", body = { type = "follow" }, lens = { fov_deg = 9, focal_length_mm = 50 } }]"#;
    for (text, key) in [
        (plain(r#"group = [{ name = "p" }]"#), "group[0].name"),
        (plain(r#"group = [{ name = "g", members = [{ target = "g" }] }]"#), "group[0].members[0].target"),
        (plain(r#"group = [{ name = "g", members = [{ target = "p", weight = 0 }] }]"#), "group[0].members[0].weight"),
        (grouped(r#"event = [{ at = 1, join = { group = "p", target = "q" } }]"#), "event[0].join.group"),
        (grouped(r#"event = [{ at = 1, remove_target = "g" }]"#), "event[0].remove_target"),
        (plain("event = [{ at = 1, zoom = 0 }]"), "event[0].zoom"),
        (plain(r#"zone = [{ name = "z" }]"#), "zone[0].size"),
        (plain(r#"zone = [{ name = "z", radios = 1 }]"#), "zone[0].radios"),
        (
            plain(r#"zone = [{ name = "z", radius = 1, boosts = [{ camera = "x", by = 1 }] }]"#),
            "zone[0].boosts[0].camera",
        ),
        (lens.to_owned(), "camera[0].lens.focal_length_mm"),
    ] {
        let error = Scene::parse("bad.toml", &text, &Overrides::default()).expect_err(key);
        assert_eq!(error.diagnostics().iter().map(|fault| fault.key()).collect::<Vec<_>>(), [key], "{error}");
    }
}
