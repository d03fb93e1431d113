//! Scenes that name plug-ins.

use camswarm::plugin::*;
use camswarm_scene::{Overrides, RunOptions, Runner, Scene, SceneError};

use crate::{play, xs};

settings! {
    /// Stands at `base`, and creeps east from there.
    pub struct Snail: Body = "snail" {
        base: Point = Point([0.0; 3]),
        speed: f32 = 0.0 => 0.0..=10.0,
    }
}

record! {
    pub struct Creep<F> { base: Vec3<F>, speed: F }
}

impl BodyKernel for Snail {
    const ADOPTS: bool = true;
    type Params<F: Lanes> = Creep<F>;
    type State<F: Lanes> = F;

    fn params(&self, _: f64) -> Creep<f32> {
        Creep { base: self.base.0.into(), speed: self.speed }
    }

    fn evaluate<F: Lanes>(gone: &mut F, creep: Creep<F>, cx: &impl Context<F>) {
        *gone = *gone + creep.speed * cx.dt();
    }

    fn place<F: Lanes>(gone: F, creep: Creep<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position: Vec3 { x: creep.base.x + gone, ..creep.base }, pivot: cx.subject().point }
    }
}

settings! {
    pub struct Nudge: Stage = "nudge" {
        by: [f32; 3] = [0.0; 3],
        is_on: bool = true,
    }
}

impl StageKernel for Nudge {
    const AT: StagePoint = StagePoint::BeforeAim;
    type Params<F: Lanes> = Vec3<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Vec3<f32> {
        Vec3::from(self.by) * f32::from(self.is_on)
    }

    fn evaluate<F: Lanes>(_: &mut Nothing<F>, by: Vec3<F>, pose: PoseLanes<F>, _: &impl Context<F>) -> PoseLanes<F> {
        PoseLanes { position: pose.position + by, ..pose }
    }
}

fn parse(text: &str) -> Result<Scene, SceneError> {
    let mut plugins = Plugins::new();
    plugins.register(Plugin::body::<Snail>()).unwrap();
    plugins.register(Plugin::stage::<Nudge>()).unwrap();
    Scene::parse("test.toml", text, &Overrides::new().plugins(plugins))
}

const CREEPING: &str = r#"
run = { rate = 1, duration = 3 }
target = [{ name = "hero" }]
[[camera]]
name = "own"
body = { type = "plugin", name = "snail", settings = { base = [10, -5, 0], speed = 2 } }
stages = [{ name = "nudge", settings = { by = [0.5, 0, 0] } }, { name = "nudge", settings = { by = [9, 0, 0], is_on = false } }]
"#;

#[test]
fn a_scene_runs_the_plugins_that_it_names() {
    assert_eq!(xs(&play(&parse(CREEPING).unwrap())), [10.5, 12.5, 14.5, 16.5]);
}

#[test]
fn a_resumed_run_has_the_plugins_state() {
    let scene = parse(CREEPING).unwrap();
    let mut first = Runner::new(&scene, &RunOptions::new().until(1.0)).unwrap();
    while first.step().unwrap() {}
    let mut second = Runner::new(&scene, &RunOptions::new()).unwrap();
    second.resume(&first.save()).unwrap();
    second.step().unwrap();
    assert_eq!(second.engine().poses()[0].position[0], 14.5);
}

#[test]
fn a_slip_is_named_with_its_line() {
    for (right, wrong, line, words) in [
        ("\"snail\"", "\"snale\"", 6, "must be one of snail"),
        ("type = \"plugin\", name = \"snail\"", "type = \"snail\"", 6, "type = \"plugin\", name = \"snail\""),
        ("speed = 2", "speed = 20", 6, "must be from 0 to 10"),
        ("speed = 2", "sped = 2", 6, "which has base, speed"),
        ("speed = 2", "speed = \"2\"", 6, "found text"),
        ("[0.5, 0, 0]", "[0.5, 0]", 7, "needs 3"),
        ("is_on = false", "is_on = 0", 7, "must be true or false"),
    ] {
        let error = parse(&CREEPING.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains(&format!("test.toml:{line}:")), "{error}");
    }
    let error = Scene::parse("test.toml", CREEPING, &Overrides::new()).unwrap_err().to_string();
    assert!(error.contains("registered no plug-in body") && error.contains("registered no plug-in stage"), "{error}");
}

#[test]
fn a_point_keeps_its_digits_far_from_the_origin() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("far.csv");
    std::fs::write(&file, "time,id,x,y\n0,a,500000,5000000\n1,a,500001,5000000\n").unwrap();
    let text = format!(
        "tracks = {{ file = {file:?} }}\n[[camera]]\nname = 'own'\n\
         body = {{ type = 'plugin', name = 'snail', settings = {{ base = [500000, 5000000.01, 3] }} }}"
    );
    let scene = parse(&text).unwrap();
    let y = f64::from(play(&scene)[0].pose.position[1]) + scene.origin()[1];
    assert!(scene.origin()[1] != 0.0 && (y - 5_000_000.01).abs() < 1e-3, "{y}");
}

#[test]
fn a_blend_that_could_inherit_into_a_plugin_gets_the_usual_warning() {
    let text = r#"
        target = [{ name = "hero" }]
        camera = [{ name = "a", body = { type = "orbit" } }, { name = "b", body = { type = "plugin", name = "snail" } }]
        blend = [{ from = "a", to = "b" }]
        event = [{ at = 1, activate = "b" }]
    "#;
    assert!(parse(text).unwrap().warnings().iter().any(|warning| warning.to_string().contains("inherit_state")));
}
