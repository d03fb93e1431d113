//! Saving and resuming runs.

use camswarm::Engine;
use camswarm_scene::tracks::{TrackOptions, Tracks};
use camswarm_scene::{Overrides, RunOptions, Runner, Scene, Shard};

const EVERY_FEATURE: &str = include_str!("../../../../fixtures/saved/version_1.toml");

fn parse(text: &str, overrides: &Overrides) -> Scene {
    Scene::parse("scene.toml", text, overrides).unwrap()
}

fn start(scene: &Scene) -> Runner<'_> {
    Runner::new(scene, &RunOptions::default()).unwrap()
}

fn walk(end: u32) -> Overrides {
    let file = format!("time,id,x,y\n0,1,0,0\n0.5,1,1,0\n0.3,2,0,0\n1,2,{end},0\n");
    Overrides::default().tracks(Tracks::from_bytes("walk.csv", file.as_bytes(), &TrackOptions::default()).unwrap())
}

#[test]
fn a_run_that_is_resumed_at_every_tick_equals_the_whole_run() {
    for overrides in [Overrides::default(), walk(1)] {
        let scene = parse(EVERY_FEATURE, &overrides);
        let (mut whole, mut state) = (start(&scene), start(&scene).save());
        while whole.step().unwrap() {
            let mut resumed = start(&scene);
            resumed.resume(&state).unwrap();
            assert!(resumed.step().unwrap());
            state = resumed.save();
            assert!(state == whole.save(), "tick {}", whole.tick());
            assert_eq!(resumed.engine().events(), whole.engine().events());
        }
    }
}

#[test]
fn a_state_from_another_run_is_refused_with_the_difference() {
    const SCENE: &str = "camera = [{ name = 'a', body.type = 'orbit' }]\nview = [{ count = 4 }]\n";
    let (scene, whole) = (parse(SCENE, &walk(1)), RunOptions::default());
    let state = start(&scene).save();
    let others = [
        (parse(&SCENE.replace("orbit", "fixed"), &walk(1)), whole.clone(), "another scene"),
        (parse(SCENE, &walk(2)), whole.clone(), "trajectories differ"),
        (parse(SCENE, &walk(1).views(5)), whole.clone(), "with 4 views"),
        (scene.clone(), whole.clone().shard(Shard::new(1, 2).unwrap()), "shard 0/1"),
        (scene.clone(), whole.clone().inheritance(false), "inheritance on"),
    ];
    for (other, options, reason) in others {
        let mut runner = Runner::new(&other, &options).unwrap();
        let (before, error) = (runner.save(), runner.resume(&state).unwrap_err().to_string());
        assert!(error.contains(reason) && runner.save() == before, "{error}");
    }
    let error = start(&scene).resume(&Engine::new().save(b"level 3")).unwrap_err().to_string();
    assert!(error.contains("not from a scene"), "{error}");
    assert_eq!(start(&parse(&SCENE.replace('\n', "\r\n"), &walk(1))).resume(&state), Ok(()));
}

#[test]
fn a_scene_is_known_by_what_it_says_and_not_by_its_layout() {
    const SCENE: &str =
        "run = { duration = 2, seed = 9007199254740993 }\ncamera = [{ name = 'a', body.type = 'orbit' }]";
    let state = start(&parse(SCENE, &Overrides::default())).save_with(b"mine");
    let resume = |text: &str| start(&parse(text, &Overrides::default())).resume_with(&state);
    for same in [
        "# Tidied.\n[[camera]]\nbody = { type = \"orbit\" } # wide\nname = 'a'\n[run]\nseed = 9_007_199_254_740_993\nduration = 2.0",
        r#"{ "$schema": "s.json", "camera": [{ "name": "a", "body": { "type": "orbit" } }],
             "run": { "duration": 2e0, "seed": 9007199254740993 } }"#,
    ] {
        assert_eq!(resume(same), Ok(&b"mine"[..]), "{same}");
    }
    for (old, new) in [("993", "992"), ("= 2", "= 2.5"), ("'a'", "'a '")] {
        assert!(resume(&SCENE.replace(old, new)).is_err(), "{new}");
    }
}

#[test]
fn forged_records_of_the_runner_are_refused_or_run() {
    let scene = parse(EVERY_FEATURE, &Overrides::default());
    let (mut runner, mut engine, mut refused) = (start(&scene), Engine::new(), 0);
    (0..20).for_each(|_| _ = runner.step().unwrap());
    let state = runner.save();
    let own = engine.load(&state).unwrap();
    for place in 0..own.len() {
        let forged = engine.save(&[&own[..place], &[own[place] ^ 0x45], &own[place + 1..]].concat());
        match runner.resume(&forged) {
            Ok(()) => _ = runner.step(),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > own.len() / 4, "{refused} of {}", own.len());
}

#[test]
fn the_version_1_file_opens_and_goes_on() {
    opens_and_goes_on(1);
}

#[test]
fn the_version_2_file_opens_and_goes_on() {
    opens_and_goes_on(2);
}

/// It compares within tolerances, so that a later correction to a kernel does not break it. Never write a released
/// version's file anew.
fn opens_and_goes_on(version: u32) {
    let state = std::fs::read(format!("{}/../../fixtures/saved/version_{version}.state", env!("CARGO_MANIFEST_DIR")));
    let state = state.unwrap();
    assert_eq!(state[8..12], version.to_le_bytes());
    let scene = parse(EVERY_FEATURE, &Overrides::default());
    let (mut whole, mut resumed) = (start(&scene), start(&scene));
    resumed.resume(&state).unwrap();
    assert_eq!((resumed.tick(), resumed.engine().view_count(), resumed.engine().camera_count()), (20, 10, 7));
    (0..=20).for_each(|_| _ = whole.step().unwrap());

    // `still` is 5 ticks of 0.05 s into a blend of 0.5 s to `rail`.
    let still = resumed.engine().status(resumed.views().find(|view| view.name == "still").unwrap().id).unwrap();
    assert_eq!(still.live.and_then(|live| resumed.camera_number(live)), Some(5));
    assert!((still.blend_progress - 0.5).abs() < 1e-4, "{still:?}");

    // Corrections may have changed the first second, so the runs may start apart. They must not part further.
    let gaps = |a: &Runner<'_>, b: &Runner<'_>| -> Vec<[f32; 2]> {
        let gap = |a: [f32; 3], b: [f32; 3]| (0..3).map(|axis| (a[axis] - b[axis]).abs()).fold(0.0, f32::max);
        let pairs = a.engine().poses().iter().zip(b.engine().poses());
        pairs.map(|(a, b)| [gap(a.position, b.position), gap(a.forward(), b.forward())]).collect()
    };
    let at_first = gaps(&resumed, &whole);
    while resumed.step().unwrap() && whole.step().unwrap() {
        for (gap, first) in gaps(&resumed, &whole).into_iter().zip(&at_first) {
            assert!(gap[0] < first[0] + 0.25 && gap[1] < first[1] + 0.05, "tick {}: {gap:?}", whole.tick());
        }
    }
    assert!(gaps(&resumed, &whole).iter().all(|gap| gap[0] < 0.25 && gap[1] < 0.05));
    assert_eq!(resumed.tick(), 40);
}

/// That is a main thread's on Windows, and unoptimised kernels take the most.
#[test]
fn every_feature_steps_on_a_stack_of_one_mebibyte() {
    let run = || {
        let scene = parse(EVERY_FEATURE, &Overrides::default());
        let mut runner = start(&scene);
        while runner.step().unwrap() {}
        runner.tick()
    };
    assert_eq!(std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap(), 40);
}
