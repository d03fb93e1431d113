//! Plug-ins that work on one camera at a time.

use camswarm::plugin::{Driver, Plugin, Rig, StagePoint, settings};

use super::faults;
use crate::support::*;

settings! {
    /// Closes half of the way to its arm in each half-life.
    pub struct Drone: Body = "drone" {
        arm: [f32; 3] = [0.0, -4.0, 0.0],
        edge: f32 = f32::MAX,
    }
}

impl Driver for Drone {
    const ADOPTS: bool = true;
    /// From where it rests.
    type State = Vec3;

    fn update(&self, lag: &mut Vec3, rig: &mut Rig) {
        let rest = rig.point + rig.target_rotation * Vec3::from(self.arm) * rig.zoom;
        if let Some(snapshot) = rig.snapshot {
            *lag = Vec3::from(snapshot.position) - rest;
        }
        *lag = *lag * 0.5_f32.powf(rig.dt / self.halflife) + Vec3::X * rig.turn.x;
        rig.position = if rig.point.x > self.edge { Vec3::NAN } else { rest + *lag };
    }
}

settings! {
    /// Moves on from where it last stood, by what the target moved.
    pub struct Shadow: Body = "shadow" {}
}

impl Driver for Shadow {
    type State = ();

    fn update(&self, (): &mut (), rig: &mut Rig) {
        rig.position += if rig.is_fresh { Vec3::NEG_Y } else { rig.moved * 0.5 };
    }
}

settings! {
    /// Looks at the target point while that is west of the origin, and else east.
    pub struct Shy: Aim = "shy" {}
}

impl Driver for Shy {
    type State = ();

    fn update(&self, (): &mut (), rig: &mut Rig) {
        rig.look_point = (rig.point.x < 0.0).then_some(rig.point);
        rig.rotation = Quat::from_rotation_z(-90.0_f32.to_radians()) * 3.0;
    }
}

settings! {
    /// Rolls by a radian a second, and counts its steps in the lens.
    pub struct Barrel: Stage = "barrel" {}
}

impl Driver for Barrel {
    type State = (Quat, [f32; 1]);

    fn update(&self, (roll, [steps]): &mut Self::State, rig: &mut Rig) {
        *roll = if rig.is_fresh { Quat::IDENTITY } else { *roll * Quat::from_rotation_y(rig.dt) };
        *steps += 1.0;
        (rig.rotation, rig.fov_deg) = (rig.rotation * *roll, rig.fov_deg + *steps);
    }
}

settings! {
    pub struct Hover: Stage = "hover" {}
}

impl Driver for Hover {
    const AT: StagePoint = StagePoint::BeforeAim;
    type State = ();

    fn update(&self, (): &mut (), rig: &mut Rig) {
        rig.position.z += rig.aspect;
    }
}

fn started(cameras: impl IntoIterator<Item = Camera>) -> Scene {
    let mut engine = Engine::new();
    let all = [Plugin::driver::<Drone>(), Plugin::driver::<Shadow>(), Plugin::driver::<Shy>()];
    for plugin in all.into_iter().chain([Plugin::driver::<Barrel>(), Plugin::driver::<Hover>()]) {
        engine.register_plugin(plugin).unwrap();
    }
    let mut scene = Scene::in_engine(engine, cameras);
    scene.step(0.0);
    scene
}

#[test]
fn a_body_adopts_takes_one_step_and_publishes_back() {
    let mut scene = started([
        Camera::new(orbit(0.0, 0.0, 8.0)),
        Camera::new(Drone::new().halflife(1.0)),
        Camera::new(free_orbit()),
    ]);
    scene.engine.set_blend(None, None, Blend::cut().inherit_state(true)).unwrap();
    scene.activate(1);
    assert_at(scene.step(1.0), [4.0, -2.0, 0.0]);
    assert_eq!(scene.handoff().outcome, Outcome::Position);
    scene.activate(2);
    assert_at(scene.step(0.0), [4.0, -2.0, 0.0]);
    assert_eq!(scene.handoff().outcome, Outcome::Position);
}

#[test]
fn a_body_is_told_of_its_target_and_its_viewer_once_in_a_step() {
    let mut scene = started([Camera::new(Drone::new().offset([0.0, 0.0, 1.0]))]);
    scene.turn_to(90.0);
    scene.engine.set_zoom(scene.view, 2.0).unwrap();
    scene.orbit(1.0_f32.to_degrees(), 0.0);
    assert_at(scene.step(TICK), [9.0, 0.0, 1.0]);
}

#[test]
fn a_body_finds_where_it_stood_through_warps_and_origin_shifts() {
    let mut scene = started([Camera::new(Shadow::new())]);
    scene.put([4.0, 0.0, 0.0]);
    assert_at(scene.step(TICK), [2.0, -1.0, 0.0]);
    scene.engine.warp_target(scene.hero, [0.0, 0.0, 100.0]).unwrap();
    scene.engine.shift_origin([0.0, 50.0, 0.0]).unwrap();
    assert_at(scene.step(TICK), [2.0, -51.0, 100.0]);
}

#[test]
fn one_aim_can_give_a_look_point_to_one_view_and_a_rotation_to_its_neighbour() {
    let mut scene = started([rigid(0.0, -5.0, 0.0).aim(Shy::new())]);
    let western = scene.engine.add_target([-1.0, 0.0, 0.0]).unwrap();
    let neighbour = scene.engine.add_view(western, &scene.cameras).unwrap();
    assert_close(scene.step(TICK).heading_deg(), -90.0, 1e-3);
    assert_below(scene.engine.pose(neighbour).unwrap().aim_error_deg([-1.0, 0.0, 0.0]), 0.01);
}

#[test]
fn stages_keep_their_state_and_run_at_their_points() {
    let mut scene = started([rigid(0.0, -5.0, 0.0).stage(Barrel::new()).stage(Hover::new())]);
    let pose = scene.run(2, 0.25);
    assert_at(pose, [0.0, -5.0, 16.0 / 9.0]);
    assert_below(pose.aim_error_deg(Vec3::ZERO), 0.01);
    assert_below(
        turn_deg(pose.quat(), Quat::from_rotation_x(-(16.0_f32 / 45.0).atan()) * Quat::from_rotation_y(0.5)),
        0.01,
    );
    assert_eq!(pose.fov_deg, 63.0);
}

#[test]
fn a_fault_is_reported_and_a_director_passes_the_camera_over() {
    let mut scene = started([Camera::new(Drone::new().edge(5.0))]);
    scene.put([6.0, 0.0, 0.0]);
    assert_at(scene.step(TICK), [0.0, -4.0, 0.0]);
    assert_eq!(faults(&scene), scene.cameras);

    for (edge, live) in [(1.0, 1), (-1.0, 0)] {
        let mut scene = started([Camera::new(orbit(0.0, 0.0, 80.0)), Camera::new(Drone::new().edge(edge))]);
        scene.engine.set_director(scene.view, Director::new().min_shot(0.0)).unwrap();
        scene.run(2, TICK);
        assert_eq!(scene.live(), Some(live));
    }
}

settings! {
    pub struct Fenced: Stage = "fenced" { home: camswarm::plugin::Point = Default::default() => -100.0..=100.0 }
}

impl Driver for Fenced {
    type State = ();

    fn update(&self, (): &mut (), _: &mut Rig) {}
}

#[test]
fn a_point_has_no_range_that_an_origin_shift_could_leave() {
    assert_eq!(invalid_key(Engine::new().register_plugin(Plugin::driver::<Fenced>())), "settings.home");
}

settings! {
    /// Flies 3 m above the target point.
    pub struct Kite: Body = "kite" {}
}

impl Driver for Kite {
    type State = ();

    fn update(&self, (): &mut (), rig: &mut Rig) {
        rig.position = rig.point + rig.up * 3.0;
    }
}

#[test]
fn a_driver_is_told_its_views_up() {
    let mut engine = Engine::new();
    engine.register_plugin(Plugin::driver::<Kite>()).unwrap();
    let (hero, camera) = (engine.add_target(Vec3::ZERO).unwrap(), engine.add_camera(Camera::new(Kite::new())).unwrap());
    let [level, tilted] = [(); 2].map(|()| engine.add_view(hero, &[camera]).unwrap());
    engine.set_up(tilted, [0.0, 7.0, 0.0]).unwrap();
    engine.step(TICK).unwrap();
    assert_at(engine.pose(level).unwrap(), [0.0, 0.0, 3.0]);
    assert_at(engine.pose(tilted).unwrap(), [0.0, 3.0, 0.0]);
}
