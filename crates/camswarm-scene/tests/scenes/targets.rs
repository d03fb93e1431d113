use camswarm_scene::tracks::{TrackOptions, Tracks};
use camswarm_scene::{Overrides, RunOptions, Runner, Scene};

use crate::{RIGID, Row, play, play_with, rigid, scene, xs};

fn from_file(table: &str) -> Overrides {
    Overrides::default().tracks(Tracks::from_bytes("walk.csv", table.as_bytes(), &TrackOptions::default()).unwrap())
}

/// People who stand at an x for some whole seconds.
fn standing(people: &[(&str, u32, &[u32])], text: &str) -> Vec<Row> {
    let rows = people.iter().flat_map(|(id, x, times)| times.iter().map(move |time| format!("{time},{id},{x},0\n")));
    let overrides = from_file(&format!("time,id,x,y\n{}", rows.collect::<String>()));
    play(&Scene::parse("test.toml", &format!("{RIGID}run.rate = 1\n{text}"), &overrides).unwrap())
}

#[test]
fn keys_are_joined_by_straight_lines_held_outside_and_turn_the_short_way() {
    let rows = play(&rigid(
        "run = { duration = 5, rate = 1 }
        [[target]]
        name = 'x'
        keys = [{ at = 1, position = [2, 0, 0], heading_deg = 170 }, { at = 3, position = [6, 0, 0], heading_deg = -170 }, { at = 4 }]",
    ));
    assert_eq!(xs(&rows), [2.0, 2.0, 4.0, 6.0, 6.0, 6.0]);
    assert!(rows[2].pose.forward()[1] < -0.9999, "half way, the heading is 180°");
}

#[test]
fn a_warp_shifts_the_rest_of_the_motion() {
    let text = "run = { duration = 3, rate = 1 }\ntarget = [{ name = 'x', velocity = [1, 0, 0] }]
        event = [{ tick = 2, warp = { target = 'x', by = [100, 0, 0] } }]";
    assert_eq!(xs(&play(&rigid(text))), [0.0, 1.0, 102.0, 103.0]);
}

#[test]
fn views_are_dealt_out_evenly_and_move_on_when_their_target_leaves() {
    let people: &[(&str, u32, &[u32])] = &[("p", 1, &[0, 1]), ("q", 2, &[0, 1, 2]), ("r", 3, &[4, 5])];
    let rows = standing(people, "view = [{ count = 4 }]");
    let at = |tick| xs(rows.iter().filter(|row| row.tick == tick));
    assert_eq!(at(1), [1.0, 2.0, 1.0, 2.0]);
    assert_eq!(at(2), [2.0; 4]);
    assert_eq!(at(3), [2.0; 4], "with nobody there, they wait");
    assert_eq!(at(4), [3.0; 4]);
}

#[test]
fn a_view_keeps_to_a_named_target_and_a_dealt_one_moves_on_from_it() {
    let people: &[(&str, u32, &[u32])] = &[("p", 1, &[0, 1, 2, 3, 4]), ("q", 2, &[2, 3])];
    assert_eq!(xs(&standing(people, "view = [{ target = 'q' }]"))[2..], [2.0, 2.0, 2.0]);
    assert_eq!(xs(&standing(people, "event = [{ at = 1, follow = 'q' }]")), [1.0, 1.0, 2.0, 2.0, 1.0]);
}

#[test]
fn a_removed_target_loses_its_dealt_views_and_cannot_be_followed() {
    let text = "run = { duration = 2, rate = 1 }
        target = [{ name = 'p', position = [1, 0, 0] }, { name = 'q', position = [2, 0, 0] }]
        view = [{ name = 'dealt' }, { name = 'loyal', target = 'p' }]
        event = [{ at = 1, remove_target = 'p' }, { at = 2, follow = 'p' }]";
    assert_eq!(xs(&play(&rigid(text))), [1.0, 1.0, 2.0, 1.0, 2.0, 1.0]);
}

#[test]
fn map_coordinates_keep_their_millimetres() {
    let scene = scene(
        "run.duration = 0
        target = [{ name = 'x', position = [500000.123, 5400000.456, 0] }]
        camera = [
            { name = 'a', body = { type = 'follow', offset = [0, 0, 1] } },
            { name = 'b', body = { type = 'fixed', position = [500000.123, 5400000.456, 1] } },
            { name = 'c', body = { type = 'track', points = [[500000.123, 5400000.456, 1], [500000.2, 5400000.5, 1]] } },
        ]
        view = [{ cameras = ['a'] }, { cameras = ['b'] }, { cameras = ['c'] }]",
    );
    for row in play(&scene) {
        let [x, y] = [0, 1].map(|axis| f64::from(row.pose.position[axis]) + scene.origin()[axis]);
        assert!((x - 500_000.123).abs() < 1e-4 && (y - 5_400_000.456).abs() < 1e-4, "{}: {x}, {y}", row.camera);
    }
}

#[test]
fn the_built_in_cameras_fit_a_desk_and_a_far_away_field() {
    for (corner, size) in [(0.0, 1.0), (4_000_000.0, 100.0)] {
        let far = corner + size;
        let overrides = from_file(&format!("time,id,x,y\n0,a,{corner},{corner}\n30,a,{far},{far}\n")).views(20);
        let scene = Scene::built_in(&overrides).unwrap();
        assert_eq!((scene.ticks(), scene.target_count()), (1801, 1));
        let rows = play_with(&scene, &RunOptions::default().until(12.0));
        assert!(rows.iter().any(|row| row.camera == "rail"));
        for row in rows {
            let from_middle = f64::from(row.pose.position[0]) + scene.origin()[0] - corner - size / 2.0;
            assert!(from_middle.abs() < 1.5 * size, "{row:?}");
        }
    }
}

#[test]
fn a_scene_tells_which_tracks_file_it_read() {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/tracks/clean.csv");
    let text = format!("{RIGID}tracks = {{ file = {file:?} }}");
    assert_eq!(scene(&text).tracks_file(), Some(&*file));
    let overridden = Scene::parse("test.toml", &text, &from_file("time,id,x,y\n0,a,0,0\n1,a,1,0")).unwrap();
    assert_eq!(overridden.tracks_file(), None);
}

#[test]
fn recorded_targets_are_in_the_engine_in_just_the_ticks_that_their_file_has_them() {
    // Each is there for a while in every seven seconds, with samples on and between ticks.
    let times = |id: u32| (0..200).map(move |n| f64::from(n) * 0.125 + f64::from(id % 3) * 0.01);
    let rows = (0..20).flat_map(|id| {
        let is_there = move |time: &f64| (time + f64::from(id) * 0.3) % 7.0 < 0.1 + f64::from(id) * 0.2;
        times(id).filter(is_there).map(move |time| format!("{time},{id},{id},0\n"))
    });
    let overrides = from_file(&format!("time,id,x,y\n{}", rows.collect::<String>()));
    let scene = Scene::parse("test.toml", &format!("{RIGID}run.rate = 8"), &overrides).unwrap();
    let (mut runner, mut counts) = (Runner::new(&scene, &RunOptions::default()).unwrap(), Vec::new());
    while runner.step().unwrap() {
        let recorded = scene.tracks().unwrap().tracks().iter().enumerate();
        let wanted = recorded.filter_map(|(number, track)| track.pose_at(runner.time()).map(|_| number));
        assert_eq!(Vec::from_iter(runner.targets().map(|(number, _)| number)), Vec::from_iter(wanted));
        counts.push(runner.engine().target_count());
    }
    assert!(counts.iter().max() > counts.iter().min() && counts.len() > 150);
}
