//! Registering plug-ins, and naming them in definitions, checkpoints and saved states.

use camswarm::plugin::{Custom, CustomStage, Plugin, PluginKind, Plugins, Settings, Value};

use super::kernels::{self, *};
use super::started;
use crate::support::*;

#[test]
fn a_name_that_is_taken_is_refused_and_the_first_stays() {
    let mut engine = kernels::engine();
    let count = engine.plugins().iter().len();
    assert_eq!(invalid_key(engine.register_plugin(Plugin::body::<Tether>())), "name");
    assert_eq!(engine.plugins().iter().len(), count);
    let tether = engine.plugins().get(Tether::NAME).unwrap();
    assert_eq!((tether.name(), tether.kind(), tether.kind().name()), ("tether", PluginKind::Body, "body"));
    let post = &tether.settings()[1];
    assert_eq!((post.key.as_str(), post.default, post.is_point), ("post", Value::Vector([1.0, 2.0, 3.0]), true));
}

#[test]
fn a_missing_plugin_or_a_bad_setting_is_named_and_adds_nothing() {
    let tether = || Custom::new("tether");
    let cases = [
        (Camera::new(Custom::new("teather")), "`body.name` must be one of follow_copy, tether, not \"teather\""),
        (Camera::default().aim(tether()), "`aim.name` must name a plug-in aim, and \"tether\" is a plug-in body"),
        (
            Camera::default().stage(Lift::new()).stage(CustomStage::new("")),
            "`stages[1].name` must be one of lift, bank",
        ),
        (
            Camera::new(tether().set("reach", 1.0)),
            "`body.settings.reach` is not a setting of \"tether\", which has arm,",
        ),
        (Camera::new(tether().set("arm", 1.0)), "`body.settings.arm` must be three numbers, not a number"),
        (Camera::new(Tether::new().within(-1.0)), "`body.settings.within` must be 0 or more, not -1"),
        (Camera::new(Tether::new().halflife(-1.0)), "`body.halflife` must be finite and 0 or more"),
        (
            Camera::default().stage(Bank::new().metres([0.0, f32::NAN, 0.0])),
            "`stages[0].settings.metres` must be finite",
        ),
        ((0..9).fold(Camera::default(), |camera, _| camera.stage(Lift::new())), "`stages` may hold at most 8"),
    ];
    let mut engine = kernels::engine();
    for (camera, words) in cases {
        let refusal = engine.add_camera(camera).unwrap_err().to_string();
        assert!(refusal.starts_with(words), "{refusal}");
    }
    assert_eq!(engine.camera_count(), 0);
    let refusal = Engine::new().add_camera(Camera::new(Tether::new())).unwrap_err().to_string();
    assert_eq!(refusal, "`body.name` is \"tether\", but this program has registered no plug-in body");
}

#[test]
fn binding_lets_a_camera_be_checked_without_an_engine() {
    let (mut plugins, mut camera) = (Plugins::new(), Camera::new(Tether::new().within(-1.0)).aim(Spinner::new()));
    plugins.register(Plugin::body::<Tether>()).unwrap();
    assert!(!camera.body.adopts() && camera.problems().is_empty());
    assert!(plugins.bind(&mut camera).iter().map(|problem| &problem.key).eq(["aim.name"]));
    assert!(camera.problems().iter().map(|problem| &problem.key).eq(["body.settings.within"]));
    assert!(camera.body.adopts() && camera.body.publishes());
    assert_eq!([camera.body.type_name(), camera.aim.type_name()], ["plugin"; 2]);
}

#[test]
fn a_plugin_watches_the_role_that_it_names() {
    let mut scene = super::unstarted([Camera::new(Tether::new().target("ball").offset([0.0, 0.0, 1.0]))]);
    scene.cast("ball", [10.0, 0.0, 0.0]);
    assert_at(scene.step(TICK), [10.0, -4.0, 1.0]);
}

fn in_mid_flight() -> Scene {
    let own = Camera::new(Tether::new().halflife(1.0)).aim(LookAtCopy::new());
    let own = own.stage(Lift::new().metres_a_second(1.0)).stage(Bank::new().radians([0.0, 0.3, 0.0]));
    let mut scene = started([Camera::new(orbit(10.0, 30.0, 9.0)), own]);
    scene.entry(0, 1, Blend::new().inherit_state(true));
    scene.velocity = Vec3::X;
    scene.activate(1);
    scene.run(20, TICK);
    scene
}

#[test]
fn a_checkpoint_holds_the_state_and_the_code() {
    let (mut scene, mut checkpoint) = (in_mid_flight(), Checkpoint::new());
    scene.engine.checkpoint(&mut checkpoint);
    let first = scene.film(60, TICK);
    scene.engine = Engine::new();
    scene.engine.restore(&checkpoint);
    assert_eq!(bits(&scene.film(60, TICK)), bits(&first));
}

#[cfg(feature = "save")]
mod saved {
    use camswarm::plugin::{Context, Lanes, Nothing, PoseLanes, StageKernel, StagePoint, settings};

    use super::*;

    /// Another edition of the lift.
    macro_rules! lift {
        ($name:ident, $state:ty, $at:ident, $range:expr) => {
            settings! {
                pub struct $name: Stage = "lift" { metres_a_second: f32 = 0.0 => $range }
            }

            impl StageKernel for $name {
                const AT: StagePoint = StagePoint::$at;
                type Params<F: Lanes> = Nothing<F>;
                type State<F: Lanes> = $state;

                fn params(&self, _: f64) -> Nothing<f32> {
                    Nothing::default()
                }

                fn evaluate<F: Lanes>(
                    _: &mut $state,
                    _: Nothing<F>,
                    pose: PoseLanes<F>,
                    _: &impl Context<F>,
                ) -> PoseLanes<F> {
                    pose
                }
            }
        };
    }
    lift!(Alike, F, BeforeAim, ..=1.0);
    lift!(Stateless, Nothing<F>, BeforeAim, ..);
    lift!(Later, F, AfterAim, ..);
    lift!(Narrower, F, BeforeAim, ..1.0);

    #[test]
    fn a_saved_state_goes_on_with_the_same_bits() {
        let mut scene = in_mid_flight();
        let (bytes, first) = (scene.engine.save(&[]), scene.film(60, TICK));
        scene.engine = kernels::engine();
        scene.engine.load(&bytes).unwrap();
        assert_eq!(bits(&scene.film(60, TICK)), bits(&first));
    }

    #[test]
    fn loading_names_a_plugin_that_is_missing_or_has_changed() {
        let camera = Camera::default().stage(CustomStage::new("lift").set("metres_a_second", 1.0));
        let (bytes, mut engine) = (started([camera]).engine.save(&[]), Engine::new());
        assert_eq!(engine.load(&bytes), Err(LoadError::MissingPlugin("lift".into())));
        assert_eq!(engine.view_count(), 0);
        let load_with = |plugin| {
            let mut engine = Engine::new();
            engine.register_plugin(plugin).unwrap();
            engine.load(&bytes).map(drop)
        };
        assert_eq!(load_with(Plugin::stage::<Alike>()), Ok(()));
        for changed in [Plugin::stage::<Stateless>(), Plugin::stage::<Later>(), Plugin::stage::<Narrower>()] {
            assert_eq!(load_with(changed), Err(LoadError::MissingPlugin("lift".into())));
        }
    }

    #[test]
    fn a_camera_without_plugins_is_written_as_it_always_was() {
        assert_eq!(serde_json::to_value(Camera::default()).unwrap().get("stages"), None);
        let written = serde_json::json!({
            "body": { "type": "plugin", "name": "tether", "settings": { "arm": [1, 2, 3], "is_posted": true, "within": 4 } },
            "stages": [{ "name": "lift" }],
        });
        let body = Custom::new("tether").set("arm", [1.0, 2.0, 3.0]).set("is_posted", true).set("within", 4.0);
        assert_eq!(
            serde_json::from_value::<Camera>(written).unwrap(),
            Camera::new(body).stage(CustomStage::new("lift"))
        );
    }
}
