//! Handles, slots, bulk calls, errors and events.

use crate::support::*;

#[test]
fn a_stale_handle_is_an_error_even_when_its_slot_is_in_use_again() {
    let mut scene = Scene::new(three_rigid());
    let (view, hero, camera, engine) = (scene.view, scene.hero, scene.cameras[2], &mut scene.engine);
    engine.remove_view(view).unwrap();
    engine.remove_target(hero).unwrap();
    engine.remove_camera(camera).unwrap();
    let heir = engine.add_view(None, &scene.cameras[..1]).unwrap();
    assert_eq!(heir.slot(), view.slot());
    assert_eq!(engine.pose(view), Err(Error::NoSuchView(view)));
    assert_eq!(engine.remove_view(view), Err(Error::NoSuchView(view)));
    assert_eq!(engine.follow(heir, hero), Err(Error::NoSuchTarget(hero)));
    assert_eq!(engine.activate(heir, camera), Err(Error::NoSuchCamera(camera)));
    assert_eq!(engine.activate(heir, scene.cameras[1]), Err(Error::NotListed { view: heir, camera: scene.cameras[1] }));
    assert_eq!((engine.view_count(), engine.target_count(), engine.camera_count()), (1, 0, 2));
}

#[test]
fn handles_survive_a_trip_through_integers_and_invented_ones_are_refused() {
    let scene = Scene::of(Follow::new());
    assert_eq!(ViewId::from_bits(scene.view.to_bits()), scene.view);
    assert_eq!(TargetId::from(u64::from(scene.hero)), scene.hero);
    for bits in [0, 1, 2 << 32, u64::MAX] {
        assert!(scene.engine.pose(bits.into()).is_err());
        assert!(scene.engine.target(bits.into()).is_err());
        assert!(scene.engine.camera(bits.into()).is_err());
    }
    assert!(scene.engine.target((1 << 32).into()).is_err(), "the stand-in for no target has no handle");
}

#[test]
fn removed_views_leave_holes_that_are_reused_last_first() {
    let Scene { mut engine, hero, view, cameras, .. } = Scene::new(three_rigid());
    let more = [(); 3].map(|()| engine.add_view(hero, &cameras).unwrap());
    engine.step(TICK).unwrap();
    engine.remove_view(more[0]).unwrap();
    engine.remove_view(more[2]).unwrap();
    engine.step(TICK).unwrap();
    assert_eq!(engine.poses().iter().map(Pose::is_hole).collect::<Vec<_>>(), [false, true, false, true]);
    assert_eq!(engine.views().collect::<Vec<_>>(), [view, more[1]]);
    assert_eq!([1, 2, 9].map(|slot| engine.view_at(slot)), [None, Some(more[1]), None]);
    assert_eq!([(); 3].map(|()| engine.add_view(hero, &cameras).unwrap().slot()), [3, 1, 4]);
}

#[test]
fn a_view_inherits_nothing_from_the_last_one_in_its_slot() {
    let cameras = || [Camera::new(free_orbit().resume(true)), Camera::new(free_orbit().target("killer"))];
    let (mut scene, mut fresh) = (Scene::new(cameras()), Scene::unstarted(cameras()));
    let (view, killer) = (scene.view, scene.engine.add_target([9.0; 3]).unwrap());
    scene.engine.set_orbit_rate(view, 90.0, 10.0).unwrap();
    scene.step(1.0);
    scene.engine.set_priority(view, scene.cameras[1], 3).unwrap();
    scene.step(0.3);
    scene.orbit(20.0, 0.0);
    let engine = &mut scene.engine;
    engine.set_zoom(view, 2.0).unwrap();
    engine.set_fov_offset_deg(view, 9.0).unwrap();
    engine.set_aspect(view, 1.0).unwrap();
    engine.bind_role(view, "killer", killer).unwrap();
    engine.adopt(view, scene.cameras[0], &Snapshot::new([0.0, 9.0, 0.0], Vec3::X)).unwrap();
    engine.snap(view).unwrap();
    engine.remove_view(view).unwrap();
    scene.view = engine.add_view(scene.hero, &scene.cameras).unwrap();
    assert_eq!((scene.status(), scene.publish(1)), (fresh.status(), None));
    for camera in [0, 1, 0] {
        let [reused, new] = [&mut scene, &mut fresh].map(|scene| {
            scene.activate(camera);
            scene.step(0.6);
            (scene.engine.projection(scene.view), scene.handoff().outcome)
        });
        assert_eq!(reused, new);
    }
}

#[test]
fn a_pose_is_32_plain_bytes() {
    let scene = Scene::new([rigid(0.0, -2.0, 0.0)]);
    assert_eq!(bytemuck::cast_slice::<_, f32>(scene.engine.poses()), [0.0, -2.0, 0.0, 60.0, 0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn bulk_calls_apply_the_good_items_and_list_the_others() {
    let mut scene = Scene::new([rigid(0.0, 1.0, 0.0), Camera::new(free_orbit())]);
    let (view, hero, nobody, engine) = (scene.view, scene.hero, ViewId::from_bits(0), &mut scene.engine);
    let refused =
        |result: Result<(), Rejected>| result.unwrap_err().items().iter().map(|item| item.0).collect::<Vec<_>>();
    let poses = [(hero, [f32::NAN; 3], UNTURNED), (hero, [1.0, 0.0, 0.0], UNTURNED), (hero, [2.0; 3], [0.0; 4])];
    assert_eq!(refused(engine.set_targets(poses)), [0, 2]);
    assert_eq!(refused(engine.activate_many([nobody, view].map(|view| (view, scene.cameras[1])))), [0]);
    assert_eq!(refused(engine.orbit_many([(view, 60.0, 0.0), (view, f32::INFINITY, 0.0), (view, 30.0, 0.0)])), [1]);
    let message = engine.set_orbit_rates([(view, 0.0, 0.0), (nobody, 1.0, 1.0)]).unwrap_err().to_string();
    assert!(message.starts_with("item 1 was refused"), "{message}");
    assert_at(scene.settle(), [1.0, 5.0, 0.0]);
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let Scene { mut engine, hero, view, cameras, .. } = Scene::new(three_rigid());
    assert_eq!(invalid_key(engine.step(f64::NAN)), "dt");
    assert_eq!(invalid_key(engine.step(-1.0)), "dt");
    assert_eq!(invalid_key(engine.set_target(hero, [5.0; 3], [0.0; 4])), "rotation");
    assert_eq!(invalid_key(engine.warp_target(hero, [f32::INFINITY; 3])), "by");
    assert_eq!(invalid_key(engine.set_zoom(view, 0.0)), "distance_factor");
    assert_eq!(invalid_key(engine.set_blend(None, None, Blend::new().duration(-1.0))), "duration");
    assert_eq!(invalid_key(engine.add_view(hero, &[cameras[0], cameras[0]])), "cameras");
    assert_eq!((engine.time(), engine.target(hero).unwrap().position, engine.view_count()), (0.0, [0.0; 3], 1));

    let body = DynamicOrbit::new().halflife(-1.0).pitch_range_deg([9.0, 0.0]).shape(OrbitShape::new().roundness(2.0));
    let camera = Camera::new(body).aim(ClampedLook::new().yaw_limit_deg(200.0)).lens(Lens::new().fov_deg(0.0).far(0.0));
    let keys: Vec<String> = camera.problems().into_iter().map(|problem| problem.key).collect();
    let expected = [
        "lens.fov_deg",
        "lens.far",
        "body.halflife",
        "body.pitch_range_deg",
        "body.shape.roundness",
        "aim.yaw_limit_deg",
    ];
    assert_eq!(keys, expected);
    assert_eq!(invalid_key(engine.edit_camera(cameras[0], camera)), expected[0]);
    assert_eq!(engine.camera(cameras[0]), Ok(&three_rigid()[0]));
}

#[test]
fn a_views_list_has_a_limit() {
    let mut engine = Engine::new();
    let cameras: Vec<_> =
        (0..=limits::MAX_VIEW_CAMERAS).map(|_| engine.add_camera(Camera::default()).unwrap()).collect();
    assert!(matches!(engine.add_view(None, &cameras), Err(Error::Limit { .. })));
    let view = engine.add_view(None, &cameras[1..]).unwrap();
    assert!(matches!(engine.add_view_camera(view, cameras[0]), Err(Error::Limit { .. })));
}

#[test]
fn events_come_by_slot_and_then_by_kind_and_last_one_step() {
    let Scene { mut engine, hero, view, cameras, .. } = Scene::new(three_rigid());
    let [second, third] = [(); 2].map(|()| engine.add_view(hero, &cameras).unwrap());
    engine.step(TICK).unwrap();
    engine.activate_with(third, cameras[1], Transition::Cut).unwrap();
    engine.snap(second).unwrap();
    engine.activate(view, cameras[2]).unwrap();
    engine.warp_target(hero, Vec3::X).unwrap();
    engine.step(1.0).unwrap();
    let kind =
        |event: &Event| format!("{event:?}").split(|letter: char| !letter.is_alphabetic()).next().map(String::from);
    let listed: Vec<String> =
        engine.events().iter().map(|event| format!("{} {}", event.view().slot(), kind(event).unwrap())).collect();
    assert_eq!(listed, ["0 Handoff", "0 Cut", "0 BlendFinished", "1 Cut", "2 Handoff", "2 Cut"]);
    engine.step(TICK).unwrap();
    assert_eq!(engine.events(), []);
}
