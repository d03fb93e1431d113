use std::fs;
use std::path::Path;

use camswarm_scene::{Overrides, RunOptions, Runner, Scene};

use crate::scene;

const CAMERAS: &str = r#"
target = [{ name = "hero" }]
camera = [
    { name = "wide", body.type = "orbit" },
    { name = "lead", body.type = "leading_follow" },
    { name = "chase", body.type = "follow" },
]
"#;
const SWITCHING: &str = "view = [{ switch_every = [0.2, 0.4] }]\ndefault_blend.duration = 0";

fn warned(text: &str) -> Vec<String> {
    scene(&format!("{CAMERAS}{text}")).warnings().iter().map(|warning| warning.key().to_owned()).collect()
}

#[test]
fn blend_entries_are_judged_by_the_switches_that_they_serve() {
    for (entries, keys) in [
        ("{ from = 'wide', to = 'lead' }", &["blend[0]"][..]),
        ("{ duration = 2 }", &["blend[0]"]),
        ("{ from = 'wide', to = 'lead', inherit_state = false }", &[]),
        ("{ inherit_state = true }", &[]),
        ("{ from = 'lead', to = 'wide' }", &[]),
        ("{ duration = 2 }, { to = 'lead', inherit_state = true }", &[]),
        ("{ to = 'wide', inherit_state = true }", &["blend[0].inherit_state"]),
        ("{ from = 'chase', inherit_state = true }", &["blend[0].inherit_state"]),
        ("{ from = 'wide', to = 'wide' }", &["blend[0]"]),
        ("{ to = 'wide' }, { to = 'wide' }", &["blend[1]"]),
        ("{ from = 'lead' }, { to = 'wide' }, { to = 'chase' }", &["blend[0]"]),
    ] {
        assert_eq!(warned(&format!("{SWITCHING}\nblend = [{entries}]")), keys, "{entries}");
    }
}

#[test]
fn cameras_and_events_that_are_never_reached_are_named() {
    let raise = "{ at = 1, priority = { camera = 'lead', value = 1 } }";
    for (text, keys) in [
        ("", &["camera[1].name", "camera[2].name"][..]),
        ("event = [{ at = 1, activate = 'chase' }]", &["camera[1].name"]),
        (&format!("event = [{raise}]"), &["camera[2].name"]),
        ("event = [{ at = 1, disable = 'wide' }, { at = 2, remove_camera = 'lead' }]", &[]),
        ("view = [{ cameras = ['lead'] }, { cameras = ['chase'] }]", &["camera[0].name"]),
        (&format!("{SWITCHING}\nevent = [{{ at = 11, snap = true }}]"), &["event[0]"]),
    ] {
        assert_eq!(warned(text), keys, "{text}");
    }
}

#[test]
fn a_run_hints_only_at_a_slip_that_happened() {
    let hint = |entry: &str, until: f64| {
        let scene = scene(&format!("{CAMERAS}event = [{{ at = 1, activate = 'lead' }}]\nblend = [{entry}]"));
        let mut runner = Runner::new(&scene, &RunOptions::default().until(until)).unwrap();
        while runner.step().unwrap() {}
        runner.hint().map(|hint| hint.key().to_owned())
    };
    assert_eq!(hint("{ to = 'lead' }", 1.0).as_deref(), Some("blend[0]"));
    assert_eq!(hint("{ to = 'lead' }", 0.9), None);
    assert_eq!(hint("{ to = 'lead', inherit_state = false }", 1.0), None);
}

#[test]
fn the_scenes_that_we_ship_fit_the_schema_and_have_no_slips() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = fs::read_dir(root.join("fixtures")).unwrap().map(|entry| entry.unwrap().path());
    let mut scenes: Vec<Scene> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .map(|path| Scene::read(path, &Overrides::default()).unwrap_or_else(|error| panic!("{error}")))
        .collect();
    assert!(scenes.len() >= 10);
    scenes.push(Scene::built_in(&Overrides::default()).unwrap());
    for scene in scenes {
        assert_eq!(scene.warnings(), [], "{}", scene.name());
    }
    for name in ["steady", "mixed", "storm"] {
        let scene = Scene::read(root.join(format!("workloads/{name}.toml")), &Overrides::default()).unwrap();
        assert_eq!(scene.view_count(), 1_000_000);
    }
}

#[test]
fn each_inheritance_fixture_shows_its_outcome_unless_inheritance_is_off() {
    for outcome in ["angular", "position", "facing", "path"] {
        let path = format!("{}/../../fixtures/inherit_{outcome}.toml", env!("CARGO_MANIFEST_DIR"));
        let scene = Scene::read(path, &Overrides::default()).unwrap();
        for (inheritance, wanted) in [(true, outcome), (false, "not_requested")] {
            let mut runner = Runner::new(&scene, &RunOptions::default().inheritance(inheritance)).unwrap();
            let mut seen = Vec::new();
            while runner.step().unwrap() {
                seen.extend(runner.handoffs().map(|handoff| handoff.outcome.name()));
            }
            assert_eq!(seen, ["first", wanted]);
        }
    }
}

#[test]
fn a_sequence_makes_its_cameras_and_blends_reachable_once_it_is_played() {
    let sequence =
        "sequence = [{ name = 's', shots = [{ camera = 'lead', duration = 1 }, { camera = 'chase', duration = 1 }] }]";
    let played = format!("{sequence}\nevent = [{{ at = 1, play = 's' }}]");
    assert_eq!(warned(sequence), ["sequence[0].name"]);
    for (entry, keys) in [
        ("from = 'wide', to = 'lead', inherit_state = true", &[][..]),
        ("from = 'wide', to = 'lead'", &["blend[0]"]),
        ("from = 'lead', to = 'chase'", &[]),
        ("from = 'chase', to = 'wide'", &[]),
        ("from = 'chase', to = 'lead'", &["blend[0]"]),
    ] {
        assert_eq!(warned(&format!("{played}\nblend = [{{ {entry} }}]")), keys, "{entry}");
    }
}

#[test]
fn steered_cameras_without_an_entry_between_them_lose_the_viewers_angles() {
    let text = "target = [{ name = 'hero' }]\nevent = [{ at = 1, activate = 'aim' }]
        camera = [{ name = 'hip', body.type = 'third_person' }, { name = 'aim', body.type = 'third_person' }]";
    assert_eq!(Vec::from_iter(scene(text).warnings().iter().map(|it| it.key())), ["camera[1].name"]);
    assert_eq!(scene(&format!("{text}\nblend = [{{ inherit_state = true }}]")).warnings(), []);
    assert_eq!(scene(&text.replace("third_person", "dynamic_orbit")).warnings(), []);
}
