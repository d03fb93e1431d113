//! What a plug-in gets wrong is reported, and reaches no pose.

use camswarm::plugin::{self, Context, Lanes, Plugin, PoseLanes, StageKernel, StagePoint, select};

use super::kernels::*;
use super::{faults, started};
use crate::support::*;

#[test]
fn a_body_that_fails_holds_its_position_alone_and_then_starts_afresh() {
    let mut scene = started([Camera::new(Tether::new().edge(5.0)).aim(LookAt::new().halflife(0.0))]);
    let safe = scene.engine.add_target([1.0, 0.0, 0.0]).unwrap();
    let neighbour = scene.engine.add_view(safe, &scene.cameras).unwrap();
    scene.step(TICK);
    scene.put([6.0, 0.0, 0.0]);
    let pose = scene.step(TICK);
    assert!(matches!(scene.engine.events(), [Event::Fault { view, .. }] if *view == scene.view));
    assert_eq!(faults(&scene), scene.cameras);
    assert_at(pose, [0.0, -4.0, 0.0]);
    assert_below(pose.aim_error_deg([6.0, 0.0, 0.0]), 0.01);
    assert_at(scene.engine.pose(neighbour).unwrap(), [1.0, -4.0, 0.0]);

    scene.put([2.0, 0.0, 0.0]);
    assert_at(scene.step(TICK), [2.0, -4.0, 0.0]);
    assert_eq!(faults(&scene), []);
}

#[test]
fn a_finite_position_that_would_overflow_is_a_fault_too() {
    let scene = started([Camera::new(Tether::new().arm([3e38, 0.0, 0.0]))]);
    assert_eq!((faults(&scene), scene.pose().position), (scene.cameras.clone(), [0.0; 3]));
}

#[test]
fn an_aim_that_fails_keeps_its_rotation() {
    let mut scene = started([rigid(3.0, -3.0, 0.0).aim(LookAtCopy::new().edge(5.0))]);
    let before = scene.pose();
    scene.put([6.0, 0.0, 0.0]);
    let pose = scene.step(TICK);
    assert_eq!((faults(&scene), pose.rotation), (scene.cameras.clone(), before.rotation));
    assert_at(pose, [9.0, -3.0, 0.0]);

    let scene = started([rigid(3.0, -3.0, 0.0).aim(Spinner::new().length(0.0))]);
    assert_eq!((faults(&scene), scene.pose().rotation), (scene.cameras.clone(), UNTURNED));
}

#[test]
fn a_stage_that_fails_is_passed_over_and_the_others_run() {
    let (lift, bank) = (Lift::new().metres(1.0).lens_factor(0.5), Bank::new().metres([2.0, 0.0, 0.0]));
    for (lift_edge, bank_edge, position, fov_deg) in
        [(5.0, 9.0, [8.0, -5.0, 0.0], 60.0), (9.0, 5.0, [6.0, -5.0, 1.0], 30.0)]
    {
        let camera = rigid(0.0, -5.0, 0.0).stage(lift.clone().edge(lift_edge)).stage(bank.clone().edge(bank_edge));
        let mut scene = started([camera]);
        scene.put([6.0, 0.0, 0.0]);
        let pose = scene.step(TICK);
        assert_eq!((faults(&scene), pose.fov_deg), (scene.cameras.clone(), fov_deg));
        assert_at(pose, position);
    }
}

#[test]
fn an_unsound_snapshot_is_not_handed_on() {
    let mut scene = started([Camera::new(Tether::new().yaw_squared(-1.0)), Camera::new(free_orbit())]);
    assert_eq!(scene.publish(0), None);
    scene.entry(0, 1, Blend::cut().inherit_state(true));
    scene.activate(1);
    assert_at(scene.step(TICK), [5.0, 0.0, 0.0]);
    assert_eq!((scene.handoff().outcome, faults(&scene)), (Outcome::NoSnapshot, vec![scene.cameras[0]]));
}

#[test]
fn a_fault_at_one_end_leaves_a_curved_blend_sound() {
    let blend = Blend::new().shape(BlendShape::Spherical);
    let mut scene = started([Camera::new(Tether::new().edge(1.0)), rigid(5.0, 0.0, 2.0)]).blending(blend);
    scene.velocity = vec3(3.0, 0.0, 0.0);
    scene.activate(1);
    assert_below(largest(moves(&scene.film(40, TICK))), 0.5);
    assert_eq!(faults(&scene), [scene.cameras[0]]);
}

#[test]
fn a_failed_body_holds_still_whatever_its_stages_add() {
    let body = || Camera::new(Tether::new().edge(5.0));
    for camera in [body().stage(Lift::new().metres(1.0)), body().stage(Bank::new().metres([0.0, 0.0, 1.0]))] {
        let mut scene = started([camera]);
        let before = scene.pose();
        scene.put([6.0, 0.0, 0.0]);
        assert_eq!(scene.run(10, TICK).position, before.position);
    }
}

plugin::settings! {
    /// Keeps the rotation that it finds when it is fresh. It fails while the target is east of 5 m.
    pub struct Freeze: Stage = "freeze" {}
}

impl StageKernel for Freeze {
    const AT: StagePoint = StagePoint::AfterAim;
    type Params<F: Lanes> = F;
    type State<F: Lanes> = plugin::Quat<F>;

    fn params(&self, _: f64) -> f32 {
        5.0
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        kept: &mut plugin::Quat<F>,
        edge: F,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> PoseLanes<F> {
        *kept = select(cx.is_fresh(), pose.rotation, *kept);
        PoseLanes { rotation: *kept, fov_deg: pose.fov_deg + poison(edge, cx), ..pose }
    }
}

#[test]
fn an_aim_or_a_stage_is_fresh_again_after_a_fault() {
    let camera = Camera::new(Fixed::new());
    let frozen = camera.clone().aim(Match::new().halflife(0.0)).stage(Freeze::new());
    for camera in [frozen, camera.aim(FirstSight::new())] {
        let mut engine = engine();
        engine.register_plugin(Plugin::stage::<Freeze>()).unwrap();
        let mut scene = Scene::in_engine(engine, [camera]);
        for (x, heading_deg, shown_deg) in [(0.0, 40.0, 40.0), (0.0, 70.0, 40.0), (0.0, 40.0, 40.0), (6.0, 40.0, 40.0)]
        {
            scene.engine.set_target(scene.hero, [x, 0.0, 0.0], heading_rotation(heading_deg)).unwrap();
            assert_close(scene.step(TICK).heading_deg(), shown_deg, 1e-3);
            assert_eq!(faults(&scene).len(), usize::from(x > 5.0));
        }
        for heading_deg in [100.0, 130.0] {
            scene.engine.set_target(scene.hero, [0.0; 3], heading_rotation(heading_deg)).unwrap();
            assert_close(scene.step(TICK).heading_deg(), 100.0, 1e-3);
            assert_eq!(faults(&scene), []);
        }
    }
}
