//! A host loads cameras into its own engine, and loads them again after edits.

use camswarm::plugin::Plugins;
use camswarm::{Blend, Body, Engine, Event, ViewId};
use camswarm_scene::{CameraSet, Reloaded, Rigs};

const TEXT: &str = r#"
default_blend = { duration = 2, easing = "linear" }
blend = [{ from = "near", to = "post", duration = 4 }]
sequence = [{ name = "intro", shots = [{ camera = "post", duration = 1, cut = true }] }]

[[camera]]
name = "near"
body = { type = "orbit", pitch_deg = 0, radius = 5 }

[[camera]]
name = "post"
body = { type = "fixed", position = [20, 0, 0] }
"#;

struct Host {
    engine: Engine,
    set: CameraSet,
    view: ViewId,
}

impl Host {
    fn new(text: &str) -> Self {
        let (mut engine, mut set) = (Engine::new(), CameraSet::new());
        set.load(&mut engine, "rigs.toml", text).unwrap_or_else(|error| panic!("{error}"));
        let hero = engine.add_target([0.0; 3]).unwrap();
        let view = engine.add_view(hero, set.cameras()).unwrap();
        engine.step(0.0).unwrap();
        Self { engine, set, view }
    }

    fn load(&mut self, text: &str) -> Reloaded {
        self.set.load(&mut self.engine, "rigs.toml", text).unwrap_or_else(|error| panic!("{error}"))
    }

    fn after(&mut self, seconds: f64) -> [f32; 3] {
        (0..100).for_each(|_| self.engine.step(seconds / 100.0).unwrap());
        self.engine.pose(self.view).unwrap().position.map(|metres| (metres * 100.0).round() / 100.0)
    }

    /// The seconds that a switch to the camera takes, by how far it has got in a tenth of one.
    fn seconds_to(&mut self, camera: &str) -> f32 {
        self.engine.activate(self.view, self.set.camera(camera).unwrap()).unwrap();
        self.engine.step(0.0).unwrap();
        self.engine.step(0.1).unwrap();
        let seconds = (0.1 / self.engine.status(self.view).unwrap().blend_progress).round();
        self.after(10.0);
        seconds
    }
}

#[test]
fn a_text_that_says_the_same_touches_nothing() {
    let mut host = Host::new(TEXT);
    let before = host.engine.save(&[]);
    let reloaded = host.load(&format!("# A comment.\n{}", TEXT.replace("radius = 5", "radius = 5.0, halflife = 0.1")));
    assert!(reloaded.is_empty(), "{reloaded}");
    assert_eq!(host.engine.save(&[]), before);
}

#[test]
fn an_edited_camera_keeps_its_handle_and_eases_to_its_numbers() {
    let mut host = Host::new(TEXT);
    let cameras = host.set.cameras().to_vec();
    host.set.set_ease(2.0).unwrap();
    assert_eq!(host.load(&TEXT.replace("radius = 5", "radius = 9")).to_string(), "changed camera `near`");
    assert_eq!(host.set.cameras(), cameras);
    assert_eq!(host.after(0.0), [0.0, -5.0, 0.0]);
    let [_, half_way, _] = host.after(1.0);
    assert!(-9.0 < half_way && half_way < -5.5, "{half_way}");
    assert_eq!(host.after(5.0), [0.0, -9.0, 0.0]);
}

#[test]
fn a_steered_camera_keeps_its_angles_through_an_edit() {
    let text = r#"camera = [{ name = "hip", body = { type = "third_person", distance = 4, shoulder = [0, 0, 0] } }]"#;
    let mut host = Host::new(text);
    host.engine.orbit(host.view, 90.0, 0.0).unwrap();
    assert_eq!(host.after(1.0), [4.0, 0.0, 0.0]);
    host.load(&text.replace('4', "2"));
    assert_eq!(host.after(5.0), [2.0, 0.0, 0.0]);
}

#[test]
fn tables_come_and_go_by_name_in_any_order() {
    let mut host = Host::new(TEXT);
    let (near, post, intro) = (host.set.camera("near"), host.set.camera("post"), host.set.sequence("intro"));
    let reloaded = host.load(
        r#"camera = [
            { name = "far", body = { type = "orbit" } },
            { name = "near", body = { type = "orbit", pitch_deg = 0, radius = 5 } },
        ]"#,
    );
    assert_eq!(
        reloaded.to_string(),
        "added camera `far`; removed camera `post`; removed blends `default`, `near -> post`; removed sequence `intro`"
    );
    assert_eq!(host.set.cameras(), [host.set.camera("far").unwrap(), near.unwrap()]);
    assert_eq!((host.set.camera("post"), host.set.sequence("intro")), (None, None));
    assert!(host.engine.camera(post.unwrap()).is_err() && host.engine.sequence(intro.unwrap()).is_err());
}

#[test]
fn blends_follow_the_text_and_the_hosts_default_stays_while_the_text_has_none() {
    let mut host = Host::new(TEXT);
    assert_eq!([host.seconds_to("post"), host.seconds_to("near")], [4.0, 2.0]);
    let cameras = &TEXT[TEXT.find("[[camera]]").unwrap()..];
    host.load(cameras);
    assert_eq!(host.seconds_to("post"), 1.0);
    host.engine.set_default_blend(Blend::new().duration(3.0)).unwrap();
    host.load(&cameras.replace("20", "21"));
    assert_eq!(host.seconds_to("near"), 3.0);
}

#[test]
fn a_sequence_that_is_edited_while_it_plays_goes_on() {
    let mut host = Host::new(TEXT);
    host.engine.play(host.view, host.set.sequence("intro").unwrap()).unwrap();
    assert_eq!(host.after(0.5), [20.0, 0.0, 0.0]);
    assert_eq!(host.load(&TEXT.replace("duration = 1,", "duration = 3,")).sequences.changed, ["intro"]);
    assert_eq!(host.after(2.0), [20.0, 0.0, 0.0]);
    let finishes = (0..10).filter(|_| {
        host.engine.step(0.1).unwrap();
        host.engine.events().iter().any(|event| matches!(event, Event::SequenceFinished { .. }))
    });
    assert_eq!(finishes.count(), 1);
}

#[test]
fn a_bad_edit_is_an_error_with_its_line_and_changes_nothing() {
    let mut host = Host::new(TEXT);
    let before = host.engine.save(&[]);
    let good = TEXT.replace("[20, 0, 0]", "[30, 0, 0]");
    for (right, wrong, line) in [
        ("radius = 5", "radius = -5", 8),
        ("radius = 5", "radius = ", 8),
        ("to = \"post\"", "to = \"pots\"", 3),
        ("camera = \"post\"", "camera = \"pots\"", 4),
        ("sequence =", "sequences =", 4),
        ("name = \"near\"", "name = \"near\"\nlens = { fov_deg = 50, orthographic_height = 9 }", 8),
        ("easing = \"linear\"", "easing = \"linear\", curve = [0, 0, 1, 1]", 2),
    ] {
        let error = host.set.load(&mut host.engine, "rigs.toml", &good.replace(right, wrong)).unwrap_err();
        assert_eq!(error.diagnostics()[0].line(), Some(line), "{error}");
    }
    assert!(host.set.load(&mut host.engine, "rigs.toml", "").is_err());
    assert!(host.set.set_ease(-1.0).is_err() && host.set.set_origin([f64::NAN; 3]).is_err());
    assert_eq!(host.engine.save(&[]), before);
    assert_eq!(host.load(&good).cameras.changed, ["post"]);
}

#[test]
fn a_refusal_half_way_undoes_what_came_before_it() {
    let mut host = Host::new(TEXT);
    let before = host.engine.save(&[]);
    // The engine cannot hold a position this far from its origin, and meets it after the first edit.
    host.set.set_origin([-1e300, 0.0, 0.0]).unwrap();
    let text = format!("{}[[camera]]\nname = \"new\"\nbody = {{ type = \"fixed\" }}", TEXT.replace("= 5", "= 6"));
    let error = host.set.load(&mut host.engine, "rigs.toml", &text).unwrap_err();
    assert_eq!(error.diagnostics()[0].line(), Some(15), "{error}");
    assert_eq!(host.engine.save(&[]), before);
    assert_eq!(host.set.camera("new"), None);
}

#[test]
fn a_whole_scene_loads_without_its_files_and_its_targets_are_roles() {
    let text = r#"
        tracks = { file = "nowhere.csv" }
        event = [{ at = 1, activate = "nothing" }]
        camera = [{ name = "boss", body = { type = "follow", target = "boss", halflife = 0 } }]
    "#;
    let rigs = std::thread::spawn(|| Rigs::from_bytes("level.toml", text.as_bytes(), &Plugins::new()).unwrap());
    let mut host = Host::new(text);
    assert!(host.set.apply(&mut host.engine, &rigs.join().unwrap()).unwrap().is_empty());
    let boss = host.engine.add_target([7.0, 0.0, 0.0]).unwrap();
    host.engine.bind_shared_role("boss", boss).unwrap();
    assert_eq!(host.after(2.0), [7.0, 0.0, 0.0]);
}

#[test]
fn a_shifted_origin_is_taken_off_edits_in_64_bits() {
    let text = TEXT.replace("[20, 0, 0]", "[5000020, 0, 0]");
    let mut host = Host::new(&text);
    host.engine.shift_origin([5e6, 0.0, 0.0]).unwrap();
    host.set.set_origin([5e6, 0.0, 0.0]).unwrap();
    assert!(host.load(&text).is_empty());
    // In 32 bits this is the same number as before.
    assert_eq!(host.load(&text.replace("5000020", "5000020.125")).cameras.changed, ["post"]);
    let Body::Fixed(post) = &host.engine.camera(host.set.camera("post").unwrap()).unwrap().body else { panic!() };
    assert_eq!(post.position, [20.125, 0.0, 0.0]);
}

#[test]
fn a_dolly_rides_on_when_another_number_is_edited_after_a_shift() {
    let text = r#"camera = [{ name = "a", body = { type = "track", points = [[1000.3, 9, 0], [1100.7, 9, 0]], speed = 10, halflife = 0 }, lens = { fov_deg = 41 } }]"#;
    let mut host = Host::new(text);
    host.after(2.0);
    host.engine.shift_origin([1000.0, 0.0, 0.0]).unwrap();
    host.set.set_origin([1000.0, 0.0, 0.0]).unwrap();
    host.load(&text.replace("41", "43"));
    assert_eq!(host.after(2.0), [40.3, 9.0, 0.0]);
}

#[test]
fn a_camera_that_the_host_removed_comes_back_with_its_blends_and_shots() {
    let mut host = Host::new(TEXT);
    host.engine.remove_camera(host.set.camera("post").unwrap()).unwrap();
    assert_eq!(
        host.load(TEXT).to_string(),
        "added camera `post`; added blend `near -> post`; changed sequence `intro`"
    );
    host.engine.add_view_camera(host.view, host.set.camera("post").unwrap()).unwrap();
    assert_eq!(host.seconds_to("post"), 4.0);

    host.engine.remove_camera(host.set.camera("post").unwrap()).unwrap();
    let reloaded = host.load(r#"camera = [{ name = "near", body = { type = "orbit" } }]"#);
    assert!(reloaded.cameras.removed.is_empty());
}
