//! The events that `--report` records, and the causes that it gives them.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const TWO_POLES: &str = r#"
run.duration = 3
target = [{ name = "hero" }, { name = "foe", position = [0, 5, 0] }]
camera = [
    { name = "far", body = { type = "fixed", position = [0, -40, 0] } },
    { name = "near", body = { type = "fixed", position = [10, 0, 0] } },
]
"#;

fn run(scene: &str, flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), scene).unwrap();
    fs::write(
        folder.path().join("walk.csv"),
        "time,id,x,y\n0,a,0,0\n1,a,1,0\n0,b,5,0\n1,b,5,0\n2,b,5,0\n3,b,5,0\n2,c,9,0\n3,c,9,0",
    )
    .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_camswarm"));
    let done = command.args(["run", "scene.toml"]).args(flags).current_dir(&folder).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

fn views(scene: &str) -> Vec<Value> {
    let page = run(scene, &["--report", "-"]);
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once('<').unwrap().0;
    serde_json::from_value(serde_json::from_str::<Value>(data).unwrap()["runs"][0]["views"].take()).unwrap()
}

/// One field of each event of a kind, after the first tick.
fn told(scene: &str, kind: &str, field: &str) -> Vec<Value> {
    let view = views(scene).remove(0);
    let events = view["events"].as_array().unwrap().iter().filter(|event| event["kind"] == kind && event["tick"] != 0);
    events.map(|event| event[field].clone()).collect()
}

fn with(more: &str) -> String {
    format!("{TWO_POLES}{more}")
}

#[test]
fn a_handoff_names_who_asked() {
    let asker = |more: &str| told(&with(more), "handoff", "cause");
    let events = "event = [{ at = 1, zoom = 2 }, { at = 1, disable = 'far' }]";
    assert_eq!(asker(events), [json!({ "by": "event", "key": "disable", "line": 8 })]);
    assert_eq!(asker("view = [{ switch_every = [2, 2] }]"), [json!({ "by": "timer" })]);
    let played =
        "event = [{ at = 1, play = 's' }]\nsequence = [{ name = 's', shots = [{ camera = 'near', duration = 1 }] }]";
    assert_eq!(
        asker(played),
        [json!({ "by": "shot", "sequence": "s", "shot": 0 }), json!({ "by": "hand_back", "sequence": "s" })]
    );
    let others = "view = [{ name = 'a', switch_every = [2, 2] }, { name = 'b' }]\nevent = [{ at = 2, view = 'b', activate = 'near' }]";
    assert_eq!(asker(others), [json!({ "by": "timer" })]);
}

#[test]
fn a_cut_names_what_made_it_abrupt() {
    let abrupt = |more: &str| {
        told(&with(more), "cut", "abrupt").iter().map(|it| [it["by"].clone(), it["key"].clone()]).collect::<Vec<_>>()
    };
    let switch = "event = [{ at = 1, activate = 'near' }]";
    for (more, by, key) in [
        (format!("{switch}\nblend = [{{ duration = 0 }}]"), "blend_entry", None),
        (format!("{switch}\ndefault_blend.duration = 0"), "default_blend", None),
        ("event = [{ at = 1, follow = 'foe' }]\ndefault_blend.duration = 0".into(), "default_blend", None),
        ("event = [{ at = 1, activate = 'near' }, { at = 1, snap = true }]".into(), "event", Some("snap")),
        ("event = [{ at = 1, reset = true }]".into(), "event", Some("reset")),
        ("event = [{ at = 1, activate = 'near' }, { at = 1, warp = { target = 'hero', by = [1, 0, 0] } }]".into(), "event", Some("warp")),
        ("event = [{ at = 0, disable = 'far' }, { at = 0, disable = 'near' }, { at = 1, enable = 'far' }]".into(), "first_camera", None),
        ("event = [{ at = 1, play = 's' }]\nsequence = [{ name = 's', shots = [{ camera = 'near', duration = 9, cut = true }] }]".into(), "shot", None),
    ] {
        assert_eq!(abrupt(&more), [[json!(by), json!(key)]], "{more}");
    }
}

#[test]
fn a_directors_choice_has_the_scores_of_its_rule() {
    let scene = with(
        "view = [{ target = 'hero', director = { min_shot = 1, ideal_distance = 10, margin = 0.1 } }]
        event = [{ at = 0.5, activate = 'far' }]",
    );
    let [chosen, left] = ["chosen", "left"].map(|side| told(&scene, "director", side).remove(0));
    // The far camera stands at four times the ideal distance, and is live.
    for (rival, camera, score) in [(chosen, 1, 1.0), (left, 0, 0.25 + 0.1)] {
        assert!(rival["camera"] == camera && (rival["score"].as_f64().unwrap() - score).abs() < 1e-3, "{rival}");
    }
    assert_eq!(
        told(&scene, "handoff", "cause").iter().map(|cause| &cause["by"]).collect::<Vec<_>>(),
        ["event", "director"]
    );
}

#[test]
fn recorded_targets_come_and_go() {
    let watching = |target: &str| {
        format!(
            "tracks.file = 'walk.csv'\ncamera = [{{ name = 'c', body.type = 'orbit' }}]\nview = [{{ target = '{target}' }}]"
        )
    };
    assert_eq!(told(&watching("a"), "absent", "target"), ["a"]);
    assert_eq!(told(&watching("*"), "subject", "cause"), [json!({ "by": "departure" })]);
    let late = views(&watching("c")).remove(0);
    assert_eq!([&late["events"][0]["kind"], &late["events"][0]["target"]], ["absent", "c"]);
    assert_eq!(told(&watching("c"), "subject", "tick"), [120]);
}

#[test]
fn every_fixture_lists_the_cuts_and_pops_that_it_counts_and_keeps_its_poses() {
    let fixtures = fs::read_dir(format!("{}/../../fixtures", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let is_large = |path: &Path| ["crowd.toml", "match.toml", "network.toml"].iter().any(|name| path.ends_with(name));
    let paths = fixtures.map(|entry| entry.unwrap().path()).filter(|path| path.is_file() && !is_large(path));
    for scene in paths.map(|path| fs::read_to_string(path).unwrap()) {
        for view in views(&scene) {
            let events = view["events"].as_array().unwrap();
            let listed = ["cut", "pop"].map(|kind| events.iter().filter(|event| event["kind"] == kind).count());
            assert_eq!(json!(listed), json!([view["totals"]["cuts"], view["totals"]["pops"]]), "{scene}");
            assert!(events.iter().all(|event| event["abrupt"]["by"] != "unknown"), "{scene}");
        }
        let hash = |flags| serde_json::from_str::<Value>(&run(&scene, flags)).unwrap()["hash"].take();
        assert_eq!(hash(&["--json", "--report", "page.html"]), hash(&["--json"]), "{scene}");
    }
}

#[test]
fn an_event_that_did_nothing_is_not_blamed() {
    let key = |more: &str, kind: &str, field: &str| told(&with(more), kind, field).remove(0);
    let outranked = "event = [{ at = 1, priority = { camera = 'near', value = 5 } }, { at = 1, activate = 'far' }]";
    assert_eq!(key(outranked, "handoff", "cause")["key"], "priority");
    let idle = "event = [{ at = 1, activate = 'near' }, { at = 1, enable = 'far' }, { at = 1, enable = 'near' }]";
    assert_eq!(key(idle, "handoff", "cause")["key"], "activate");
    let warps = "event = [{ at = 1, warp = { target = 'hero', by = [1, 0, 0] } },
        { at = 1, warp = { target = 'foe', by = [1, 0, 0] } }]";
    assert_eq!(key(warps, "cut", "abrupt")["line"], 8);
    let plain_shot = "event = [{ at = 1, play = 's' }]\nblend = [{ duration = 0 }]
        sequence = [{ name = 's', shots = [{ camera = 'near', duration = 9 }] }]";
    assert_eq!(key(plain_shot, "cut", "abrupt")["by"], "blend_entry");
}

#[test]
fn a_pop_is_blamed_on_what_moved_the_picture_and_in_its_own_tick() {
    let scene = |target: &str, more: &str| {
        let body = "body = { type = 'dynamic_orbit', halflife = 0 }, aim = { type = 'look_at', halflife = 0 }";
        format!(
            "run.duration = 2\ntarget = [{{ name = 'hero', {target} }}]\ncamera = [{{ name = 'c', {body} }}]\n{more}"
        )
    };
    let far_impulse =
        "event = [{ at = 1, orbit.yaw_deg = 40 }, { at = 1, impulse = { position = [500, 0, 0], radius = 1 } }]";
    assert_eq!(told(&scene("", far_impulse), "pop", "cause")[0]["key"], "orbit");
    let tug = "zone = [{ name = 'z', centre = [0, 2, 0], radius = 1, halflife = 0, position_tug.point = [10, 0, 5] }]";
    assert_eq!(told(&scene("velocity = [0, 1, 0]", tug), "pop", "cause"), [json!({ "by": "zone", "zone": "z" })]);
    let jumps = "keys = [{ at = 1.02, position = [0, 0, 0] }, { at = 1.021, position = [3, 0, 0] }]";
    let after_a_cut = scene(jumps, "event = [{ at = 1, snap = true }]");
    assert_eq!(told(&after_a_cut, "pop", "tick"), [62]);
    assert_eq!(told(&after_a_cut, "pop", "cause"), [json!({ "by": "subject_jumped" })]);
}

#[test]
fn a_lock_on_a_frozen_view_and_a_body_that_follows_another_are_events_too() {
    assert_eq!(told(include_str!("../../../fixtures/shooter.toml"), "role", "target"), [json!("guard"), Value::Null]);
    let frozen = with("event = [{ at = 0, disable = 'near' }, { at = 1, disable = 'far' }]");
    assert_eq!(told(&frozen, "no_camera", "tick"), [60]);
    let aiming = TWO_POLES.replace("[0, -40, 0] }", "[0, -40, 0] }, aim = { type = 'look_at', target = 'hero' }");
    let aiming = aiming
        + "event = [{ at = 1, follow = 'foe' }, { at = 2, remove_target = 'foe' }]\nview = [{ target = 'hero' }]";
    assert_eq!(
        [told(&aiming, "subject", "is_aimed_at"), told(&aiming, "absent", "target")],
        [[json!(false)], [json!("foe")]]
    );
    let awaited = "tracks.file = 'walk.csv'\ncamera = [{ name = 'c', body.type = 'orbit' }]\nview = [{ target = 'b' }]
        event = [{ at = 0.5, follow = 'c' }]";
    assert_eq!(told(awaited, "subject", "cause"), [json!({ "by": "arrival" })]);
}
