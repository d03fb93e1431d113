//! The keys that players' rigs need: sequences, another up, roles, held blends and a view's own numbers.

use camswarm_scene::tracks::{TrackOptions, Tracks};
use camswarm_scene::{Overrides, RunOptions, Runner, Scene, Shard};
use glam::{Quat, Vec3};

use crate::{Row, play, play_with, rigid, scene, xs};

/// Cameras that stand at an x of 0, 10 and 20, and run for six ticks of a second.
const POSTS: &str = r#"
run = { duration = 6, rate = 1 }
target = [{ name = "hero", position = [0, 50, 0] }]
camera = [
    { name = "a", body = { type = "fixed" } },
    { name = "b", body = { type = "fixed", position = [10, 0, 0] } },
    { name = "c", body = { type = "fixed", position = [20, 0, 0] } },
]
"#;
const SHOULDER: &str = r#"
[[camera]]
name = "hip"
body = { type = "third_person", shoulder = [0, 0, 0], lock_on = "foe", recenter_halflife = 0, halflife = 0 }
aim = { type = "steered" }
"#;

fn posts(text: &str) -> Vec<Row> {
    play(&scene(&format!("{POSTS}{text}")))
}

fn cameras(rows: &[Row]) -> String {
    rows.iter().map(|row| row.camera.as_str()).collect()
}

fn axis(row: &Row, local: Vec3) -> Vec3 {
    Quat::from_array(row.pose.rotation) * local
}

#[track_caller]
fn assert_near(found: impl Into<Vec3>, wanted: impl Into<Vec3>) {
    let (found, wanted) = (found.into(), wanted.into());
    assert!(found.abs_diff_eq(wanted, 2e-3), "{found} is not {wanted}");
}

#[test]
fn a_sequence_plays_its_shots_and_hands_back_unless_it_is_stopped_first() {
    let text = "default_blend.duration = 0\nview = [{ cameras = ['a'] }]
        sequence = [{ name = 's', shots = [{ camera = 'b', duration = 1 }, { camera = 'c', duration = 2 }] }]";
    assert_eq!(cameras(&posts(&format!("{text}\nevent = [{{ at = 1, play = 's' }}]"))), "abccaaa");
    let stopped = format!("{text}\nevent = [{{ at = 1, play = 's' }}, {{ at = 3, stop = true }}]");
    assert_eq!(cameras(&posts(&stopped)), "abcaaaa");
    assert_eq!(cameras(&posts(&stopped.replace("stop", "reset"))), "abcaaaa");
}

#[test]
fn a_shots_blend_and_a_hand_back_take_the_rest_from_the_default_blend() {
    let rows = posts(
        "default_blend = { duration = 9, easing = 'linear' }\nevent = [{ at = 1, play = 's' }]\n[[sequence]]\nname = 's'
        shots = [{ camera = 'b', duration = 1, cut = true }, { camera = 'c', duration = 4, blend.duration = 4 }]
        hand_back.duration = 5",
    );
    // A blend takes its first step in the tick that starts it.
    assert_eq!(xs(&rows), [0.0, 10.0, 12.5, 15.0, 17.5, 20.0, 16.0]);
}

#[test]
fn a_hand_back_inherits_unless_it_or_the_run_says_not_to() {
    for (hand_back, inheritance, x) in [
        ("", true, 4.0),
        ("", false, 0.0),
        ("hand_back.duration = 0", true, 4.0),
        ("hand_back.duration = 0", false, 0.0),
        ("hand_back.inherit_state = false", true, 0.0),
    ] {
        let scene = scene(&format!(
            "run.duration = 4\ntarget = [{{ name = 'hero' }}]\nevent = [{{ at = 1, play = 's' }}]
            camera = [
                {{ name = 'hip', body = {{ type = 'third_person', shoulder = [0, 0, 0] }}, aim.type = 'steered' }},
                {{ name = 'side', body = {{ type = 'orbit', yaw_deg = 0, pitch_deg = 0 }} }},
            ]
            [[sequence]]\nname = 's'\nshots = [{{ camera = 'side', duration = 1, cut = true }}]\n{hand_back}"
        ));
        let rows = play_with(&scene, &RunOptions::new().inheritance(inheritance));
        assert_eq!(xs(rows.last()), [x], "{hand_back} {inheritance}");
    }
}

#[test]
fn an_entry_with_an_easing_or_a_curve_takes_neither_from_the_default_blend() {
    let (slow, straight) = ("easing = 'ease_in_quad'", "curve = [0.25, 0.25, 0.75, 0.75]");
    for (default, own, x) in [(straight, slow, 2.5), (slow, straight, 5.0), (straight, "", 5.0), (slow, "", 2.5)] {
        let text = format!("event = [{{ at = 1, activate = 'b' }}]\n[default_blend]\nduration = 2\n{default}");
        assert_eq!(xs(&posts(&format!("{text}\n[[blend]]\n{own}")))[1], x, "{default} {own}");
    }
}

#[test]
fn a_held_blend_stays_at_its_weight_and_goes_on_from_there() {
    let rows = posts(
        "default_blend = { duration = 4, easing = 'linear' }
        event = [{ at = 1, activate = 'b' }, { at = 1, hold_blend = 0.5 }, { at = 4, release_blend = true }]",
    );
    assert_eq!(xs(&rows), [0.0, 5.0, 5.0, 5.0, 7.5, 10.0, 10.0]);
}

#[test]
fn own_numbers_are_set_one_by_one_for_the_named_views_and_cleared_together() {
    let rows = play(&scene(
        "run = { duration = 3, rate = 1 }\ntarget = [{ name = 'hero' }]
        camera = [
            { name = 'o', body = { type = 'orbit', yaw_deg = 0, pitch_deg = 0, halflife = 0 } },
            { name = 't', body = { type = 'track', points = [[0, 9, 0], [8, 9, 0]], speed = 0, halflife = 0 } },
        ]
        view = [{ name = 'own' }, { name = 'plain' }, { name = 'rider', cameras = ['t'] }]
        event = [
            { at = 1, view = 'own', own = { camera = 'o', fov_deg = 30 } },
            { at = 2, view = 'own', own = { camera = 'o', zoom = 2 } },
            { at = 2, own = { camera = 't', track_progress = 0.25 } },
            { at = 3, clear_own = 'o' },
        ]",
    ));
    let of = |view: &'static str| rows.iter().filter(move |row| row.view == view);
    assert_eq!(Vec::from_iter(of("own").map(|row| row.pose.fov_deg)), [60.0, 30.0, 30.0, 60.0]);
    assert_eq!([of("own"), of("plain"), of("rider")].map(xs), [[5.0, 5.0, 10.0, 5.0], [5.0; 4], [0.0, 0.0, 2.0, 2.0]]);
}

#[test]
fn shake_limits_cap_the_sum_of_impulses() {
    let rows = play(&rigid(
        "run.duration = 1\ntarget = [{ name = 'hero' }]\nview = [{ name = 'free' }, { shake_limits.position = 0.1 }]
        event = [{ at = 0, every = 0.05, impulse = { radius = 100, kick = [1, 0, 0] } }]",
    ));
    let reach = |free: bool| {
        let own = rows.iter().filter(|row| (row.view == "free") == free);
        own.map(|row| Vec3::from(row.pose.position).length()).fold(0.0, f32::max)
    };
    assert!(reach(true) > 0.2 && (0.01..=0.1001).contains(&reach(false)), "{} {}", reach(true), reach(false));
}

#[test]
fn a_target_turns_by_heading_then_pitch_then_roll() {
    let keys = "keys = [{ at = 0 }, { at = 2, pitch_deg = 300 }, { at = 3, pitch_deg = 0, roll_deg = 90 }]";
    let rows =
        play(&rigid(&format!("run = {{ duration = 3, rate = 1 }}\n[[target]]\nname = 't'\nheading_deg = 90\n{keys}")));
    assert_near(axis(&rows[1], Vec3::Y), [-0.75_f32.sqrt(), 0.0, -0.5]);
    assert_near(axis(&rows[3], Vec3::Y), Vec3::NEG_X);
    assert_near(axis(&rows[3], Vec3::Z), Vec3::Y);
    let sent = play(&rigid("run.duration = 1\ntarget = [{ name = 't', packets = [{ pitch_deg = 90 }] }]"));
    assert_near(axis(sent.last().unwrap(), Vec3::Y), Vec3::Z);
}

#[test]
fn a_views_up_is_a_direction_or_its_targets_until_an_event_says_otherwise() {
    let rows = play(&scene(
        "run = { duration = 4, rate = 1 }\ntarget = [{ name = 'hero', keys = [{ at = 0 }, { at = 4, roll_deg = -120 }] }]
        camera = [{ name = 'o', body = { type = 'orbit', pitch_deg = 0, halflife = 0 }, aim = { type = 'look_at', halflife = 0 } }]
        view = [{ up = [3, 0, 0] }]\nevent = [{ at = 1, up = 'target' }, { at = 4, up = [0, 0, 1] }]",
    ));
    for (row, lean_deg) in rows.iter().zip([90.0_f32, -30.0, -60.0, -90.0, 0.0]) {
        assert_near(axis(row, Vec3::Z), [lean_deg.to_radians().sin(), 0.0, lean_deg.to_radians().cos()]);
    }
}

#[test]
fn a_lock_on_lasts_from_bind_to_unbind_at_any_origin() {
    for east in [0.0, 4e6] {
        let rows = play(&scene(&format!(
            "run = {{ duration = 4, rate = 1 }}
            target = [
                {{ name = 'hero', position = [{east}, 0, 0] }},
                {{ name = 'guard', position = [{east}, 0, 0], keys = [
                    {{ at = 2, position = [{}, 0, 0] }}, {{ at = 3, position = [{east}, -9, 0] }},
                ] }},
            ]
            event = [{{ at = 1, bind = {{ role = 'foe', target = 'guard' }} }}, {{ at = 3, unbind = 'foe' }}]{SHOULDER}",
            east + 9.5
        )));
        assert_eq!(xs(&rows), [0.0, -4.0, -4.0, -4.0, -4.0]);
    }
}

/// A guard who is east of the origin, leaves, and comes back to the west.
fn patrol(views: u64) -> Scene {
    let file = "time,id,x,y\n0,guard,9,0\n1,guard,9,0\n4,guard,-9,0\n5,guard,-9,0\n";
    let mut options = TrackOptions::default();
    options.max_gap = Some(1.5);
    let tracks = Tracks::from_bytes("patrol.csv", file.as_bytes(), &options).unwrap();
    let text = format!(
        "run.rate = 4\ntarget = [{{ name = 'hero', keys = [{{ at = 1 }}, {{ at = 2, pitch_deg = 60 }}, {{ at = 3, pitch_deg = 0 }}] }}]
        view = [{{ target = 'hero', cameras = ['hip'], shake_limits.rotation_deg = 1 }}]
        sequence = [{{ name = 's', shots = [{{ camera = 'crane', duration = 1 }}], hand_back.duration = 0.5 }}]
        event = [
            {{ at = 0.5, bind = {{ role = 'foe', target = 'guard' }} }}, {{ at = 0.5, up = 'target' }},
            {{ at = 1, play = 's' }}, {{ at = 1.25, hold_blend = 0.3 }}, {{ at = 1.75, release_blend = true }},
            {{ at = 1, own = {{ camera = 'hip', fov_deg = 40 }} }}, {{ at = 3.25, reset = true }},
        ]
        {SHOULDER}[[camera]]\nname = 'crane'\nbody.type = 'orbit'\nnoise = {{}}"
    );
    Scene::parse("patrol.toml", &text, &Overrides::new().tracks(tracks).views(views))
        .unwrap_or_else(|it| panic!("{it}"))
}

#[test]
fn a_target_that_comes_back_has_its_role_again() {
    let rows = play(&patrol(1));
    assert_eq!(xs([&rows[3], &rows[20]]), [-4.0, 4.0]);
}

#[test]
fn resumed_runs_and_shards_agree_with_the_whole_run() {
    let (scene, options) = (patrol(3), RunOptions::new());
    let mut whole = Runner::new(&scene, &options).unwrap();
    let mut state = whole.save_with(b"mine");
    while whole.step().unwrap() {
        let mut resumed = Runner::new(&scene, &options).unwrap();
        assert_eq!(resumed.resume_with(&state).unwrap(), b"mine");
        resumed.step().unwrap();
        state = resumed.save_with(b"mine");
        assert!(state == whole.save_with(b"mine"), "tick {}", whole.tick());
    }
    let last_third = play_with(&scene, &options.shard(Shard::new(2, 3).unwrap()));
    assert_eq!(last_third, Vec::from_iter(play(&scene).into_iter().filter(|row| row.index == 2)));
}

#[test]
fn each_mistake_is_blamed_on_its_key() {
    let shot = |keys: &str| format!("sequence = [{{ name = 's', shots = [{{ camera = 'a', {keys} }}] }}]");
    let event = |action: &str| format!("event = [{{ at = 1, {action} }}]");
    for (text, key) in [
        (shot("duration = 0"), "sequence[0].shots[0].duration"),
        (shot("duration = 1e-60"), "sequence[0].shots[0].duration"),
        (shot("duration = 1, cut = true, blend = {}"), "sequence[0].shots[0].cut"),
        (shot("duration = 1, blend.curve = [2, 0, 1, 1]"), "sequence[0].shots[0].blend.curve"),
        ("sequence = [{ name = 's', shots = [] }]".into(), "sequence[0].shots"),
        ("blend = [{ easing = 'linear', curve = [0, 0, 1, 1] }]".into(), "blend[0].curve"),
        ("view = [{ up = [0, 0, 0] }]".into(), "view[0].up"),
        ("view = [{ up = 'hero' }]".into(), "view[0].up"),
        ("view = [{ shake_limits.position = -1 }]".into(), "view[0].shake_limits.position"),
        (event("up = [0, 0, 0]"), "event[0].up"),
        (event("play = 's'"), "event[0].play"),
        (event("hold_blend = 2"), "event[0].hold_blend"),
        (event("stop = false"), "event[0]"),
        (event("own.camera = 'a'"), "event[0].own"),
        (event("own = { camera = 'a', track_progress = 1 }"), "event[0].own.track_progress"),
        (event("bind = { role = 'foe', target = 'hero' }"), "event[0].bind.role"),
        (event("unbind = 'hero'"), "event[0].unbind"),
    ] {
        let error = Scene::parse("bad.toml", &format!("{POSTS}{text}"), &Overrides::new()).unwrap_err();
        assert_eq!(Vec::from_iter(error.diagnostics().iter().map(|it| it.key())), [key], "{error}");
    }
    let error = Scene::parse("bad.toml", SHOULDER, &Overrides::new()).unwrap_err();
    assert_eq!(error.diagnostics()[0].key(), "camera[0].body.lock_on", "{error}");
}
