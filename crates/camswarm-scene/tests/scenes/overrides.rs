//! Keys that are set from outside the text.

use camswarm_scene::tracks::{TrackOptions, Tracks};
use camswarm_scene::{Overrides, Scene, SceneError};

use super::{RIGID, play, xs};

fn with(settings: &[(&str, &str)]) -> Result<Scene, SceneError> {
    let overrides = settings.iter().fold(Overrides::new(), |all, (key, json)| all.set(*key, *json));
    Scene::parse("test.toml", &format!("{RIGID}target = [{{ name = 'hero' }}]"), &overrides)
}

#[test]
fn an_item_goes_by_its_number_or_its_name() {
    for key in ["camera[0].body.offset", "camera.a.body.offset"] {
        let scene = with(&[("run.duration", "0"), (key, "[3, 0, 0]")]).unwrap();
        assert_eq!(xs(&play(&scene)), [3.0]);
    }
}

#[test]
fn keys_are_set_in_order_and_the_longest_name_is_taken() {
    let scene = with(&[("camera[1].name", "\"a.b\""), ("camera.a.b.priority", "7")]).unwrap();
    assert_eq!(scene.cameras().iter().map(|camera| camera.priority).collect::<Vec<_>>(), [0, 7, 0]);
}

#[test]
fn null_takes_out_what_is_there() {
    assert_eq!(with(&[("run.seed", "18446744073709551615")]).unwrap().seed(), u64::MAX);
    assert_eq!(with(&[("run.seed", "3"), ("run.seed", "null")]).unwrap().seed(), 0);
    let scene = with(&[("crowd.size", "null"), ("camera.b", "null")]).unwrap();
    assert_eq!((scene.target_count(), scene.cameras().len()), (1, 2));
}

#[test]
fn a_bad_one_is_named_as_it_was_given() {
    let cases = [
        ("", "1", "expected a key"),
        ("run..seed", "1", "expected a key"),
        ("run.seed.", "1", "expected a key"),
        ("run.seed", "{", "not valid JSON"),
        ("run.seed", "-1", "must be at least 0"),
        ("rum.seed", "1", "did you mean `run`?"),
        ("rum", "null", "did you mean `run`?"),
        ("view[0].count", "1", "leaves `view` out"),
        ("view.main.count", "1", "expected an array"),
        ("camera[3].name", "1", "no [3] among 3"),
        ("camera[-1].name", "1", "whole number"),
        ("camera.d.name", "1", "nothing there is named `d`"),
        ("camera.a.name.first", "1", "neither a table nor an array"),
        ("camera.b.body", r#"{"type": "orbit", "radius": -1}"#, "at camera[1].body.radius"),
        (&"a.".repeat(100_000), "1", "at most 16 parts"),
    ];
    for (key, json, cause) in cases {
        let message = with(&[("heatmap.cell", "1"), (key, json)]).unwrap_err().to_string();
        assert!(message.contains(&format!("the override `{key}`")) && message.contains(cause), "{message}");
    }
}

#[test]
fn tracks_that_stand_for_the_scenes_file_leave_its_crowd() {
    let tracks = Tracks::from_bytes("walk.csv", b"t,x,y\n0,0,0\n1,1,0\n", &TrackOptions::new()).unwrap();
    let text = format!("{RIGID}tracks = {{ file = 'elsewhere.csv' }}\ncrowd = {{ count = 2 }}");
    let scene = Scene::parse("test.toml", &text, &Overrides::new().own_tracks(tracks.into())).unwrap();
    assert_eq!(scene.target_count(), 1 + 2);
}
