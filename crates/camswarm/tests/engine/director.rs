//! Views that choose their own camera and target.

use crate::support::*;
use crate::walls::*;

fn pole(x: f32, y: f32) -> Camera {
    Camera::new(Fixed::new().position([x, y, 0.0]))
}

fn directed(cameras: impl IntoIterator<Item = Camera>, director: Director) -> Scene {
    let mut scene = Scene::unstarted(cameras).blending(linear(0.0));
    scene.engine.set_director(scene.view, director).unwrap();
    scene
}

fn first_choice(cameras: impl IntoIterator<Item = Camera>, solids: &[Solid]) -> Option<usize> {
    let mut scene = directed(cameras, Director::new().ideal_distance(10.0));
    scene.step_among(TICK, solids);
    scene.live()
}

#[test]
fn it_takes_a_clear_view_from_nearest_the_ideal_distance_for_the_lens() {
    let poles = || [pole(0.0, 40.0), pole(0.0, -11.0), pole(6.0, 0.0)];
    assert_eq!(first_choice(poles(), &[]), Some(1));
    assert_eq!(first_choice(poles(), &wall_behind(5.0)), Some(2));
    assert_eq!(first_choice(poles(), &[Solid::Ball(Vec3::ZERO, 1.0)]), Some(1), "all are blocked");

    // tan 30° / 4 = tan 8.2°
    let [far, near, close] = poles();
    assert_eq!(first_choice([near.clone(), far.clone().lens(Lens::new().fov_deg(16.4))], &[]), Some(1));
    assert_eq!(first_choice([far.clone(), near.clone().enabled(false), close.clone()], &[]), Some(2));
    assert_eq!(first_choice([far.priority(1), near, close.priority(1)], &[]), Some(2));
}

#[test]
fn a_camera_is_judged_from_within_its_confiner() {
    let ideal = Camera::new(orbit(0.0, 0.0, 10.0)).lens(Lens::new().far(50.0));
    assert_eq!(first_choice([pole(0.0, 40.0), ideal.clone()], &[]), Some(1));
    assert_eq!(first_choice([pole(0.0, 40.0), ideal.confiner(Confiner::new().min([100.0, -9.0, -9.0]))], &[]), Some(0));
}

#[test]
fn sleepers_are_judged_where_they_would_settle_and_stay_asleep() {
    let bodies = every_body();
    let mut scene = directed(bodies.iter().cloned().map(Camera::new), Director::new());
    scene.put([3.0, 1.0, 0.0]);
    let asked = step_among(&mut scene.engine, TICK, &[]);
    assert_eq!(asked.len(), 6, "an external body stands nowhere until it is placed");
    for ((kind, probe), body) in asked.into_iter().zip(bodies) {
        let mut alone = Scene::unstarted([Camera::new(body)]);
        alone.put([3.0, 1.0, 0.0]);
        assert_eq!((kind, probe.radius, probe.ignore()), (ProbeKind::SightLine, 0.0, Some(scene.hero)));
        assert_at(alone.settle(), Vec3::from(probe.origin) + Vec3::from(probe.direction) * probe.length);
    }
    assert!((0..7).all(|camera| scene.publish(camera).is_none() || scene.live() == Some(camera)));
}

#[test]
fn a_shot_lasts_its_minimum_whoever_chose_it() {
    let mut scene = directed([pole(-10.0, 0.0), pole(40.0, 0.0)], Director::new().min_shot(1.0).interval(0.1));
    let seconds_until_switch = |scene: &mut Scene| {
        let live = scene.live();
        (1..500).find(|_| (scene.step(0.01), scene.live()).1 != live).unwrap() as f32 * 0.01
    };
    scene.step(0.01);
    scene.put([30.0, 0.0, 0.0]);
    assert_close(seconds_until_switch(&mut scene), 1.055, 0.06);

    scene.step(5.0);
    scene.activate(0);
    scene.step(5.0);
    assert_eq!(scene.live(), Some(0));
    assert_close(seconds_until_switch(&mut scene), 1.055, 0.06);

    scene.engine.set_director(scene.view, None).unwrap();
    scene.put([0.0; 3]);
    scene.settle();
    assert_eq!(scene.live(), Some(1));
}

#[test]
fn a_rival_must_win_by_the_margin() {
    let mut scene = directed([pole(-10.0, 0.0), pole(12.0, 0.0)], Director::new().min_shot(0.0).margin(0.1));
    // The scores are 10 / (10 + x) and 10 / (12 - x).
    for (x, live) in [(0.0, 0), (1.5, 0), (1.7, 1), (0.5, 1), (0.3, 0)] {
        scene.put([x, 0.0, 0.0]);
        scene.step(1.0);
        assert_eq!(scene.live(), Some(live), "at {x}");
    }
}

#[test]
fn looks_are_spread_over_the_interval_by_key() {
    let mut scene = Scene::new([pole(0.0, 9.0)]);
    for key in 0..300 {
        let view = scene.engine.add_view(scene.hero, &scene.cameras).unwrap();
        scene.engine.set_view_key(view, key).unwrap();
        scene.engine.set_director(view, Director::new().min_shot(0.0).interval(0.25)).unwrap();
    }
    scene.step(TICK);
    let looks: Vec<usize> = (0..15).map(|_| step_among(&mut scene.engine, TICK, &[]).len()).collect();
    assert_eq!(looks.iter().sum::<usize>(), 300);
    assert!(looks.iter().all(|count| (5..40).contains(count)), "{looks:?}");
}

#[test]
fn it_follows_the_highest_score() {
    let mut scene = directed([rigid(0.0, -5.0, 0.0)], Director::new().min_shot(0.0));
    let (hero, rival) = (scene.hero, scene.engine.add_target([9.0, 0.0, 0.0]).unwrap());
    for (scores, wanted) in [([0.0, 0.0], hero), ([1.0, 2.0], rival), ([2.0, 2.0], rival), ([3.0, 2.0], hero)] {
        scene.engine.set_target_scores([hero, rival].into_iter().zip(scores)).unwrap();
        scene.step(1.0);
        assert_eq!(scene.status().target, Some(wanted));
    }
    scene.engine.remove_target(hero).unwrap();
    assert_at(scene.step(1.0), [9.0, -5.0, 0.0]);
    assert_eq!(invalid_key(scene.engine.set_target_score(rival, f32::NAN)), "score");

    let other = scene.engine.add_target([0.0; 3]).unwrap();
    scene.engine.set_target_score(other, 9.0).unwrap();
    scene.engine.set_director(scene.view, Director::new().min_shot(0.0).follow_scores(false)).unwrap();
    assert_at(scene.step(1.0), [9.0, -5.0, 0.0]);
    assert_eq!(invalid_key(scene.engine.set_director(scene.view, Director::new().interval(0.0))), "interval");
}

#[test]
fn a_sequence_outranks_it_alike_in_a_split_step_and_a_whole_one() {
    let film = |is_split: bool| {
        let director = Director::new().min_shot(0.0).interval(0.001).ideal_distance(10.0);
        let mut scene = directed([pole(0.0, 40.0), pole(0.0, -10.0)], director);
        scene.step(TICK);
        let shot = Shot::new(scene.cameras[0], 2.5 * TICK as f32).transition(Transition::Cut);
        let sequence = scene.engine.add_sequence(Sequence::new([shot])).unwrap();
        // The director would take this one in the very tick in which the sequence starts.
        let rival = scene.engine.add_target([0.0, 30.0, 0.0]).unwrap();
        scene.engine.set_target_score(rival, 1.0).unwrap();
        scene.engine.play(scene.view, sequence).unwrap();
        let steps = (0..8).map(|_| {
            let pose = if is_split { scene.step_among(TICK, &[]) } else { scene.step(TICK) };
            (pose, scene.status())
        });
        steps.collect::<Vec<_>>()
    };
    assert_eq!(film(true), film(false));
    assert_at(film(true)[0].0, [0.0, 40.0, 0.0]);
}

#[test]
fn hundreds_of_a_views_own_settings_rank_its_cameras_as_a_few_do() {
    // Camera n stands n + 1 metres away, and only the odd ones stay enabled.
    let mut scene = Scene::new((0..200).map(|n| pole(0.0, n as f32 + 1.0))).blending(linear(0.0));
    for n in 0..200 {
        scene.engine.set_priority(scene.view, scene.cameras[n], if n < 70 { 1 } else { 2 }).unwrap();
        if n % 2 == 0 {
            scene.disable(n);
        }
    }
    scene.step(TICK);
    assert_eq!(scene.live(), Some(71));
    scene.engine.set_director(scene.view, Director::new().min_shot(0.0).ideal_distance(131.1)).unwrap();
    scene.step(TICK);
    assert_eq!(scene.live(), Some(131));
    scene.engine.set_director(scene.view, Director::new().min_shot(0.0).margin(0.0).ideal_distance(10.0)).unwrap();
    scene.step(TICK);
    assert_eq!(scene.live(), Some(71));

    let twice: Vec<_> = scene.cameras.iter().rev().chain(&scene.cameras[7..8]).copied().collect();
    assert_eq!(invalid_key(scene.engine.add_view(None, &twice)), "cameras");
}
