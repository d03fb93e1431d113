use camswarm_scene::{RunOptions, Runner, Shard};

use crate::{Row, play, play_with, rigid, scene, xs};

fn cameras(rows: &[Row]) -> String {
    rows.iter().map(|row| if row.camera.is_empty() { "-" } else { &row.camera }).collect()
}

/// The times at which one view's live camera changed.
fn switch_times(rows: &[Row], index: usize) -> Vec<f64> {
    let own: Vec<&Row> = rows.iter().filter(|row| row.index == index).collect();
    own.windows(2).filter(|pair| pair[0].camera != pair[1].camera).map(|pair| pair[1].time).collect()
}

#[test]
fn the_run_ends_with_the_last_tick_within_its_duration() {
    let times = |run: &str, options: &RunOptions| -> Vec<f64> {
        play_with(&rigid(&format!("run = {{ {run} }}")), options).iter().map(|row| row.time).collect()
    };
    let whole = RunOptions::default();
    assert_eq!(times("duration = 0.3, rate = 10", &whole), [0.0, 0.1, 0.2, 0.3]);
    assert_eq!(times("duration = 0.29, rate = 10", &whole), [0.0, 0.1, 0.2]);
    assert_eq!(times("duration = 0", &whole), [0.0]);
    assert_eq!(times("steps = [0.25, 0, 0.5]", &whole), [0.0, 0.25, 0.25, 0.75]);
    assert_eq!(times("steps = [0.25, 0.5], duration = 1.4", &whole), [0.0, 0.25, 0.75, 1.0]);
    assert_eq!(times("duration = 3, rate = 1", &whole.clone().until(1.5)), [0.0, 1.0]);
    assert_eq!(times("duration = 1, rate = 1", &whole.until(9.0)), [0.0, 1.0]);
}

#[test]
fn a_scene_tells_its_views_and_ticks_before_they_run() {
    let scene = rigid("run = { steps = [0.25, 0.5], duration = 1.4 }\nview = [{ count = 3 }, { name = 'side' }, {}]");
    assert_eq!(scene.view_names().collect::<Vec<_>>(), ["main", "side", "view_2"]);
    assert_eq!([0, 1, 2, 3].map(|tick| scene.time_of(tick)), [0.0, 0.25, 0.75, 1.0]);
    let mut runner = Runner::new(&scene, &RunOptions::default()).unwrap();
    for left in [4, 3, 2, 1, 0, 0] {
        assert_eq!(runner.ticks_left(), left);
        assert_eq!(runner.step().unwrap(), left > 0);
    }
}

#[test]
fn events_come_before_the_first_tick_at_or_after_them_in_file_order() {
    for (events, wanted) in [
        ("{ at = 0.25, activate = 'b' }", "aaabbbbb"),
        ("{ at = 0.3, activate = 'b' }, { tick = 0, activate = 'c' }", "cccbbbbb"),
        ("{ at = 0.19, activate = 'b' }, { at = 0.11, activate = 'c' }", "aacccccc"),
        ("{ tick = 1, every = 0.3, activate = 'b' }, { at = 0.2, every = 0.3, activate = 'c' }", "abccbccb"),
        ("{ tick = 1, remove_camera = 'a' }, { tick = 2, activate = 'a' }, { tick = 3, disable = 'b' }", "abbccccc"),
    ] {
        assert_eq!(
            cameras(&play(&rigid(&format!("run = {{ duration = 0.7, rate = 10 }}\nevent = [{events}]")))),
            wanted
        );
    }
}

#[test]
fn repeats_within_one_tick_all_count() {
    let text = "run = { duration = 2, rate = 1 }\ntarget = [{ name = 'x' }]
        event = [{ at = 0.25, every = 0.25, warp = { target = 'x', by = [1, 0, 0] } }]";
    assert_eq!(xs(&play(&rigid(text))), [0.0, 4.0, 8.0]);
}

#[test]
fn an_event_reaches_only_the_views_that_it_names_and_that_have_its_camera() {
    let text = "run = { duration = 2, rate = 1 }
        view = [{ name = 'one', count = 2 }, { name = 'two', cameras = ['a', 'b'] }]
        event = [{ tick = 1, view = 'two', activate = 'b' }, { tick = 2, activate = 'c' }]";
    assert_eq!(cameras(&play(&rigid(text))), "aaaaabccb");
}

#[test]
fn a_blend_entry_takes_the_rest_from_the_default_blend() {
    let rows = play(&scene(
        "run.steps = [0.5]
        target = [{ name = 'x' }]
        camera = [{ name = 'a', body.type = 'fixed' }, { name = 'b', body = { type = 'fixed', position = [8, 0, 0] } }]
        default_blend = { duration = 9, easing = 'linear' }
        blend = [{ to = 'b', duration = 2 }]
        event = [{ tick = 1, activate = 'b' }]",
    ));
    assert_eq!(xs(&rows), [0.0, 2.0]);
}

#[test]
fn views_switch_to_another_camera_at_intervals_within_their_range_at_any_rate() {
    let at_rate = |rate: u32| {
        play(&rigid(&format!(
            "run = {{ duration = 20, rate = {rate} }}\nview = [{{ count = 8, switch_every = [1, 3] }}]"
        )))
    };
    let (fine, coarse) = (at_rate(50), at_rate(10));
    let mut intervals = Vec::new();
    for index in 0..8 {
        let times = switch_times(&fine, index);
        intervals.extend(std::iter::once(&0.0).chain(&times).zip(&times).map(|(before, after)| after - before));
        let rounded_up: Vec<f64> = times.iter().map(|time| (time * 10.0 - 1e-6).ceil() / 10.0).collect();
        assert_eq!(switch_times(&coarse, index), rounded_up);
    }
    assert!(intervals.iter().all(|interval| (0.979..3.021).contains(interval)), "{intervals:?}");
    assert!(intervals.iter().any(|interval| *interval < 1.3) && intervals.iter().any(|interval| *interval > 2.7));
    assert!(["a", "b", "c"].iter().all(|name| fine.iter().any(|row| row.time > 10.0 && row.camera == *name)));
}

#[test]
fn a_switch_thousands_of_ticks_ahead_is_on_time() {
    let rows = play(&rigid("run = { duration = 10, rate = 1000 }\nview = [{ switch_every = [4.5, 4.5] }]"));
    assert_eq!(switch_times(&rows, 0), [4.5, 9.0]);
}

#[test]
fn a_random_switch_avoids_the_camera_that_an_event_made_live() {
    let text = "run = { duration = 2, rate = 1 }
        view = [{ count = 20, cameras = ['a', 'b'], switch_every = [2, 2] }]
        event = [{ at = 1, activate = 'b' }]";
    assert_eq!(cameras(&play(&rigid(text))), ["a", "b", "a"].map(|camera| camera.repeat(20)).concat());
}

#[test]
fn switching_goes_on_at_the_shortest_intervals_and_after_months() {
    for (run, range) in [("rate = 10, duration = 2", "[0, 0.001]"), ("steps = [1e6], duration = 2e7", "[1e6, 1e6]")] {
        let rows = play(&rigid(&format!("run = {{ {run} }}\nview = [{{ switch_every = {range} }}]")));
        assert_eq!(switch_times(&rows, 0).len(), 20, "{range}");
    }
}

const BUSY: &str = r#"
run = { duration = 3, rate = 20, seed = 5 }
crowd.count = 4
camera = [{ name = "wide", body.type = "orbit" }, { name = "free", body.type = "dynamic_orbit" }]
blend = [{ inherit_state = true }]
event = [{ at = 1, remove_target = "walker_2" }]
view = [{ name = "home", count = 7, switch_every = [0.2, 1] }, { name = "away", count = 4, switch_every = [0.2, 1] }]
"#;

#[test]
fn shards_add_up_to_the_whole_run() {
    let scene = scene(BUSY);
    for count in [2, 3, 20] {
        let shard = |index| play_with(&scene, &RunOptions::default().shard(Shard::new(index, count).unwrap()));
        let mut rows: Vec<Row> = (0..count).flat_map(shard).collect();
        rows.sort_by_key(|row| row.tick);
        assert!(rows == play(&scene), "{count} shards differ from the whole");
    }
}

#[test]
fn a_view_depends_on_the_seed_and_not_on_other_views() {
    let away = |text: &str| -> Vec<Row> { play(&scene(text)).into_iter().filter(|row| row.view == "away").collect() };
    assert!(away(BUSY) == away(&BUSY.replace("count = 7", "count = 30")));
    assert_ne!(cameras(&away(BUSY)), cameras(&away(&BUSY.replace("seed = 5", "seed = 6"))));
}

#[test]
fn huge_but_finite_input_gives_finite_poses() {
    let rows = play(&scene(
        "run.steps = [3e7, 1e30, 0.01]
        target = [{ name = 'x', velocity = [1e30, -1e30, 0], heading_deg = 1e30 }]
        camera = [{ name = 'a', body.type = 'dynamic_orbit' }]
        event = [
            { at = 0, every = 1e-6, warp = { target = 'x', by = [1e30, 0, 0] } },
            { at = 0, every = 1e-6, orbit = { yaw_deg = 1e30 } },
        ]",
    ));
    assert_eq!(rows.len(), 4);
    assert!(rows.iter().all(|row| row.pose.position.iter().chain(&row.pose.rotation).all(|part| part.is_finite())));
}
