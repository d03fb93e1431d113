//! Which camera is live, and which blend entry a switch takes.

use crate::support::*;

fn cutting(count: usize) -> Scene {
    Scene::new((0..count).map(|index| rigid(index as f32, -10.0, 0.0))).blending(Blend::cut())
}

#[test]
fn the_first_camera_is_a_cut_to_the_first_listed_of_the_highest_enabled() {
    let ranks = [(0, true), (9, false), (2, true), (2, true)];
    let scene = Scene::new(ranks.map(|(priority, enabled)| rigid(1.0, 2.0, 3.0).priority(priority).enabled(enabled)));
    assert_eq!((scene.live(), scene.handoff().outcome, scene.was_cut()), (Some(2), Outcome::First, true));
    assert_at(scene.pose(), [1.0, 2.0, 3.0]);
}

#[test]
fn priority_beats_recency_and_is_one_views_own() {
    let mut scene = cutting(3);
    let other = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
    scene.engine.set_priority(scene.view, scene.cameras[1], 5).unwrap();
    scene.activate(2);
    assert_at(scene.step(TICK), [1.0, -10.0, 0.0]);
    assert_eq!(scene.engine.status(other).unwrap().live, Some(scene.cameras[0]));
    scene.disable(1);
    assert_at(scene.step(TICK), [2.0, -10.0, 0.0]);
    scene.activate(1);
    assert_at(scene.step(TICK), [1.0, -10.0, 0.0]);
}

#[test]
fn only_the_net_result_of_a_ticks_requests_counts() {
    let mut scene = cutting(3);
    scene.activate(1);
    scene.disable(0);
    scene.activate(0);
    scene.step(TICK);
    assert_eq!(scene.engine.events(), []);
    scene.activate(1);
    scene.activate(2);
    scene.step(TICK);
    assert_eq!((scene.handoff().from, scene.handoff().to), (Some(scene.cameras[0]), scene.cameras[2]));
}

#[test]
fn the_live_camera_matches_a_plain_list_however_long_the_list_gets() {
    for (seed, listed) in [(0, 3), (1, 15), (2, 16), (3, 17), (4, 40)] {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), cutting(listed));
        scene.cameras.extend((0..4).map(|_| scene.engine.add_camera(rigid(0.0, 1.0, 0.0)).unwrap()));
        // Each listed camera with its priority and whether it is enabled, the latest activated first.
        let mut order: Vec<(CameraId, i32, bool)> = scene.cameras[..listed].iter().map(|&id| (id, 0, true)).collect();
        for round in 0..400 {
            let (engine, view) = (&mut scene.engine, scene.view);
            let live = engine.status(view).unwrap().live.filter(|_| rng.u8(..3) == 0);
            let camera = live.unwrap_or_else(|| pick(rng, &scene.cameras));
            match (order.iter().position(|entry| entry.0 == camera), rng.u8(..12)) {
                (None, _) => engine.add_view_camera(view, camera).map(|()| order.push((camera, 0, true))),
                (Some(at), 0..3) => engine.remove_view_camera(view, camera).map(|()| _ = order.remove(at)),
                (Some(at), 3..6) => engine.disable(view, camera).map(|()| order[at].2 = false),
                (Some(at), 6..8) => engine.enable(view, camera).map(|()| order[at].2 = true),
                (Some(at), 8) => {
                    order[at].1 = rng.i32(-1..=0);
                    engine.set_priority(view, camera, order[at].1)
                }
                (Some(at), _) => {
                    order[at].2 = true;
                    order[..=at].rotate_right(1);
                    engine.activate(view, camera)
                }
            }
            .unwrap();
            scene.step(TICK);
            let expected = order.iter().filter(|entry| entry.2).min_by_key(|entry| -entry.1).map(|entry| entry.0);
            assert_eq!(scene.status().live, expected, "round {round} from {listed} cameras");
        }
    }
}

#[test]
fn with_no_camera_a_view_holds_and_it_comes_back_by_a_blend() {
    let mut scene = Scene::new(three_rigid()).blending(linear(1.0));
    scene.activate(1);
    let held = scene.step(0.5);
    (0..3).for_each(|camera| scene.disable(camera));
    scene.put([0.0, 10.0, 0.0]);
    assert_eq!((scene.run(3, 1.0), scene.live()), (held, None));
    scene.activate(2);
    let start = scene.step(0.0);
    assert_eq!((scene.handoff().outcome, scene.was_cut()), (Outcome::First, false));
    assert_below(turn_deg(start.quat(), held.quat()), 0.01);
    assert_at(scene.step(0.5), [2.5, -5.0, 4.0]);
    assert_at(scene.step(0.5), [0.0, 0.0, 8.0]);
}

#[test]
fn a_view_without_cameras_shows_the_default_pose_and_cuts_to_its_first() {
    let mut scene = Scene::new([]);
    assert_eq!((scene.pose(), scene.engine.events()), (Pose::default(), &[][..]));
    let camera = scene.engine.add_camera(rigid(1.0, 2.0, 3.0)).unwrap();
    scene.engine.add_view_camera(scene.view, camera).unwrap();
    assert_at(scene.step(TICK), [1.0, 2.0, 3.0]);
}

#[test]
fn the_most_specific_entry_wins() {
    for (removed, duration) in [1.0, 2.0, 4.0, 8.0, 16.0].into_iter().enumerate() {
        let mut scene = Scene::new(three_rigid()).blending(linear(16.0));
        let [a, b, c] = [0, 1, 2].map(|index| Some(scene.cameras[index]));
        let entries = [(a, b, 1.0), (None, b, 2.0), (a, None, 4.0), (None, None, 8.0), (b, a, 0.0), (c, b, 0.0)];
        for (from, to, duration) in entries {
            scene.engine.set_blend(from, to, linear(duration)).unwrap();
        }
        for &(from, to, _) in &entries[..removed] {
            scene.engine.remove_blend(from, to).unwrap();
        }
        scene.activate(1);
        assert_close(scene.step(0.5).position[0], 5.0 / duration, 1e-4);
        assert_eq!(scene.handoff().matched, removed < 4);
    }
}
