use std::fs;

use camswarm_scene::{Overrides, Scene, SceneError, limits, schema};

use crate::{RIGID, play, scene};

fn refusal(text: &str) -> SceneError {
    Scene::parse("bad.toml", text, &Overrides::default()).expect_err(text)
}

fn keys(error: &SceneError) -> Vec<&str> {
    error.diagnostics().iter().map(|diagnostic| diagnostic.key()).collect()
}

#[test]
fn every_fault_is_listed_in_one_go_with_its_line() {
    let error = refusal(
        r#"[run]
        rate = "fast"
        [[camera]]
        name = "a"
        body = { type = "orbit", halflief = 1, radius = -2 }
        [[camera]]
        name = "b"
        body = { type = "folow" }
        [[blend]]
        from = "ghost"
        easing = "ease_in_qaud"
        [[event]]
        at = 1
        activate = "b""#,
    );
    let found: Vec<_> = error.diagnostics().iter().map(|fault| (fault.line().unwrap(), fault.key())).collect();
    let wanted = [
        (2, "run.rate"),
        (5, "camera[0].body.halflief"),
        (5, "camera[0].body.radius"),
        (8, "camera[1].body"),
        (10, "blend[0].from"),
        (11, "blend[0].easing"),
    ];
    assert_eq!(found, wanted, "{error}");
    let shown = error.to_string();
    for text in ["bad.toml:5:", "^^^^^^^^", "mean `halflife`", "mean `follow`", "mean `ease_in_quad`"] {
        assert!(shown.contains(text), "{text} is not in {shown}");
    }
}

#[test]
fn each_mistake_is_blamed_once_on_its_own_key() {
    for (text, key) in [
        ("version = 2", "version"),
        ("run = { duration = -1 }", "run.duration"),
        ("run = { duration = nan }", "run.duration"),
        ("run = { duration = 1e20 }", "run.duration"),
        ("run = { rate = 0 }", "run.rate"),
        ("run = { seed = 0.5 }", "run.seed"),
        ("run = { rate = 30, steps = [0.1] }", "run.steps"),
        ("run = { duration = 1, steps = [0, 0] }", "run.steps"),
        ("run = { steps = [0.1, -0.1] }", "run.steps[1]"),
        ("crowd = { count = 1e12 }", "crowd.count"),
        ("crowd = { size = [1, 1] }", "crowd.count"),
        ("tracks = { file = 'no such file' }\nview = [{ target = '7' }]", "tracks.file"),
        ("target = [{ name = 'x', position = [1, 2] }]", "target[0].position"),
        ("target = [{ name = 'x', position = [1e300, 2, 3] }]", "target[0].position[0]"),
        ("target = [{ name = 'x' }, { name = 'x' }]", "target[1].name"),
        ("target = [{ name = 'walker_1' }]\ncrowd = { count = 2 }", "target[0].name"),
        ("target = [{ name = 'x', keys = [{ at = 2 }, { at = 1 }] }]", "target[0].keys[1].at"),
        ("target = [{ name = 'x', velocity = [1, 0, 0], keys = [{ at = 1 }] }]", "target[0].velocity"),
        ("blend = [{ duration = -1 }]", "blend[0].duration"),
        ("view = { count = 2 }", "view"),
        ("view = [{ count = 0 }]", "view[0].count"),
        ("view = [{ count = 1e8 }, { count = 1e8 }]", "view[1].count"),
        ("view = [{ target = 'nobody' }]", "view[0].target"),
        ("view = [{ cameras = ['a', 'a'] }]", "view[0].cameras[1]"),
        ("view = [{ switch_every = [3, 1] }]", "view[0].switch_every"),
        ("event = [{ snap = true }]", "event[0]"),
        ("event = [{ at = 1 }]", "event[0]"),
        ("event = [{ at = 1, snap = true, enable = 'a' }]", "event[0]"),
        ("event = [{ at = 1, activat = 'a' }]", "event[0].activat"),
        ("event = [{ at = 1, view = 'other', snap = true }]", "event[0].view"),
        ("event = [{ at = 1, priority = { camera = 'a', value = 3e9 } }]", "event[0].priority.value"),
        ("view = [{ cameras = ['a'] }]\nevent = [{ at = 1, view = 'main', activate = 'b' }]", "event[0].activate"),
    ] {
        let error = refusal(&format!("{RIGID}{text}"));
        assert_eq!(keys(&error), [key], "{error}");
    }
    for (text, key) in [
        ("", "camera"),
        ("camera = [{ name = 'a' }]", "camera[0].body"),
        ("camera = [{ body = { type = 'orbit' } }]", "camera[0].name"),
        ("camera = [{ name = 'a', body = 'orbit' }]", "camera[0].body"),
        ("camera = [{ name = 'a', body = { type = 'external' } }]", "camera[0].body"),
        ("camera = [{ name = 'a', body = { type = 'track' } }]", "camera[0].body.points"),
        ("camera = [{ name = 'a', body = { type = 'orbit', target = 'ghost' } }]", "camera[0].body.target"),
        (
            "camera = [{ name = 'a', body.type = 'orbit' }]\ndefault_blend.inherit_state = true",
            "default_blend.inherit_state",
        ),
    ] {
        let error = refusal(text);
        assert_eq!(keys(&error), [key], "{error}");
    }
}

#[test]
fn json_reads_like_toml_and_keeps_its_lines() {
    let toml = "target = [{ name = 'x', velocity = [1, 2, 0] }]\ncamera = [{ name = 'a', body.type = 'orbit' }]";
    let json = r#"{ "$schema": "scene.schema.json",
        "target": [{ "name": "x", "velocity": [1, 2.0, 0] }],
        "camera": [{ "name": "a", "body": { "type": "orbit" } }] }"#;
    assert_eq!(play(&scene(json)), play(&scene(toml)));
    for (good, bad, line) in [("2.0", "true", 2), ("\"body\"", "\"name\": \"b\", \"body\"", 3), ("}],", "}]", 2)] {
        assert_eq!(refusal(&json.replace(good, bad)).diagnostics()[0].line(), Some(line), "{bad}");
    }
}

#[test]
fn a_scene_saved_on_windows_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(folder.path().join("data/walk.csv"), "time,id,x,y\n0,a,0,0\n1,a,1,0\n").unwrap();
    let text = format!("{RIGID}tracks.file = 'data\\walk.csv'\nview = [{{ name = 'Zoë' }}]\n").replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    for bytes in [marked.into_bytes(), utf16, latin] {
        let path = folder.path().join("scene.toml");
        fs::write(&path, bytes).unwrap();
        let last = play(&Scene::read(&path, &Overrides::default()).unwrap()).pop().unwrap();
        assert_eq!((last.view.as_str(), last.time, last.pose.position), ("Zoë", 1.0, [1.0, 0.0, 0.0]));
    }
}

#[test]
fn size_and_nesting_are_limited() {
    let nested = |depth: usize| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    for depth in [limits::MAX_NESTING + 2, 100_000] {
        for text in [format!("a = {}", nested(depth)), format!("{{ \"a\": {} }}", nested(depth))] {
            let message = refusal(&text).diagnostics()[0].message().to_lowercase();
            assert!(message.contains("nest") || message.contains("recurs"), "{message}");
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::MAX_FILE_BYTES + 1).unwrap();
    assert!(Scene::read(file.path(), &Overrides::default()).unwrap_err().to_string().contains("at most 32 MiB"));
}

#[test]
fn no_damage_to_a_scene_panics() {
    let text = include_str!("../../../../fixtures/crowd.toml");
    let words = ["", "é", "\"", "[", "}", "\n", "-", "e99", "\u{1b}", "=", "inf", "\r"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..400 {
        let (mut damaged, at) = (text.to_owned(), random.usize(..text.len() - 4));
        damaged.replace_range(at..at + random.usize(..4), words[random.usize(..words.len())]);
        if let Err(error) = Scene::parse("bad.toml", &damaged, &Overrides::default()) {
            assert!(error.to_string().contains("bad.toml") && !error.to_string().contains('\u{1b}'), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 200, "only {refused} were refused");
}

#[test]
fn the_schema_describes_every_key_and_gives_defaults() {
    fn undescribed(schema: &serde_json::Value, missing: &mut Vec<String>) {
        let properties = schema["properties"].as_object().into_iter().flatten();
        let bare = properties.filter(|(key, property)| *key != "type" && property.get("description").is_none());
        missing.extend(bare.map(|(key, _)| key.clone()));
        let tables = schema.as_object().into_iter().flat_map(|table| table.values());
        tables.chain(schema.as_array().into_iter().flatten()).for_each(|part| undescribed(part, missing));
    }
    let schema: serde_json::Value = serde_json::from_str(&schema()).unwrap();
    let mut missing = Vec::new();
    undescribed(&schema, &mut missing);
    assert_eq!(missing, [""; 0]);
    let lens = &schema["properties"]["camera"]["items"]["properties"]["lens"];
    assert_eq!(lens["properties"]["near"]["default"], 0.1);
}

#[test]
fn an_empty_name_is_called_empty() {
    for text in [
        "target = [{ name = '' }]",
        "view = [{ name = '' }]",
        "group = [{ name = '' }]",
        "zone = [{ name = '', radius = 1 }]",
        "view = [{ target = '' }]",
        "event = [{ at = 1, activate = '' }]",
        "blend = [{ easing = '' }]",
        "tracks = { file = '' }",
        "network = { position_interpolation = '' }",
    ] {
        let error = refusal(&format!("{RIGID}{text}"));
        assert!(error.diagnostics().iter().any(|found| found.message().contains("is empty")), "{error}");
    }
    for text in ["camera = [{ name = '', body.type = 'orbit' }]", "camera = [{ name = 'a', body.type = '' }]"] {
        assert!(refusal(text).diagnostics()[0].message().contains("is empty"), "{text}");
    }
}

#[test]
fn a_character_that_is_not_what_it_seems_is_named() {
    for (text, cause) in [
        ("run.duration\u{a0}= 5", "no-break space (U+00A0)"),
        ("run.duration =\u{a0}5", "no-break space (U+00A0)"),
        ("\u{200b}run.duration = 5", "zero-width character (U+200B)"),
        ("target = [{ name = “hero” }]", "U+201C"),
        ("target = [{ name = \"hero” }]", "U+201D"),
        ("target = [{ name = 'h', position = [−1, 0, 0] }]", "only looks like `-`"),
        ("target = [{ name = 'h'，position = [1, 0, 0] }]", "only looks like `,`"),
        ("view = [{ cameras = ['\u{430}'] }]", "This has `\u{430}` (U+0430), which only looks like `a`"),
        ("target = [{ name = \"big\u{a0}hero\" }]\nview = [{ target = 'big hero' }]", "That has a no-break space"),
        ("run = { 'dura\u{ad}tion' = 5 }", "soft hyphen"),
    ] {
        let error = refusal(&format!("{RIGID}{text}")).to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(refusal("{ \"camera\": [“a”] }").to_string().contains("U+201C"));
    let innocent = refusal("name = 'a\u{a0}b' 5 # “so”").to_string();
    assert!(!innocent.contains("U+"), "{innocent}");
}

#[test]
fn a_binary_file_is_called_binary() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let unmarked: Vec<u8> = RIGID.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [(camswarm::Engine::new().save(&[]), "a binary file"), (unmarked, "UTF-16")] {
        fs::write(&file, bytes).unwrap();
        let error = Scene::read(&file, &Overrides::default()).unwrap_err().to_string();
        assert!(error.contains(cause) && error.lines().count() == 1, "{error}");
    }
}

#[test]
fn a_large_scene_is_held_to_its_limits_exactly() {
    let most = camswarm::limits::MAX_PATH_POINTS;
    let track = |points: usize| {
        let points: String = (0..points).map(|x| format!("[{x}.5,0,0],")).collect();
        format!("[[camera]]\nname = 'a'\nbody = {{ type = 'track', points = [{points}] }}")
    };
    assert_eq!(scene(&track(most)).cameras().len(), 1);
    assert_eq!(keys(&refusal(&track(most + 1))), ["points"]);
    let events = refusal(&"[[event]]\n".repeat(limits::MAX_EVENTS + 1));
    assert_eq!((keys(&events), events.diagnostics()[0].line()), (vec!["event"], Some(limits::MAX_EVENTS + 1)));
    assert!(refusal(&"[[camera]]\n".repeat(2000)).to_string().contains("stopped after 1000 mistakes"));
}

#[test]
fn a_mistake_in_a_very_long_line_is_shown_with_its_neighbourhood_and_its_true_column() {
    let start = format!(
        "{{ \"target\": [{{ \"name\": \"{}\", \"size\": [1, 1, 1] }}], \"run\": {{ \"rate\": ",
        "é".repeat(5000)
    );
    let text = format!("\n{start}-3 }} }}");
    let shown = Scene::parse("long.json", &text, &Overrides::new()).unwrap_err().to_string();
    assert!(shown.contains(&format!("long.json:2:{}", start.chars().count() + 1)), "{shown}");
    assert!(shown.contains("\"rate\": -3") && shown.contains("^^") && shown.len() < 1000, "{shown}");
}
