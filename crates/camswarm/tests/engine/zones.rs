//! Zones: who is in them, their boosts and their tugs.

use crate::support::*;

const BACK: Vec3 = vec3(0.0, -10.0, 0.0);

fn is_in(engine: &Engine, target: TargetId, zone: ZoneId) -> bool {
    engine.zones_around(target).unwrap().any(|other| other == zone)
}

#[test]
fn a_boost_is_for_the_views_of_the_target_inside_and_has_hysteresis() {
    let mut scene = Scene::new([rigid(0.0, -10.0, 0.0).priority(1), rigid(10.0, 0.0, 0.0)]);
    let outsider = scene.engine.add_view(None, &scene.cameras).unwrap();
    let zone = scene.engine.add_zone(Zone::new().centre([5.0, 0.0, 0.0]).radius(2.0).hysteresis(1.0)).unwrap();
    scene.engine.set_zone_boost(zone, scene.cameras[1], 2).unwrap();
    for (x, live) in [(2.9, 0), (3.1, 1), (2.1, 1), (1.9, 0), (2.9, 0), (7.0, 1), (7.9, 1)] {
        scene.put([x, 0.0, 0.0]);
        scene.step(TICK);
        assert_eq!(scene.live(), Some(live), "at {x}");
        assert_eq!(scene.engine.status(outsider).unwrap().live, Some(scene.cameras[0]));
    }
    for (boost, live) in [(0, 0), (i32::MAX, 1)] {
        scene.engine.set_zone_boost(zone, scene.cameras[1], boost).unwrap();
        scene.step(TICK);
        assert_eq!(scene.live(), Some(live));
    }
    scene.engine.remove_zone(zone).unwrap();
    scene.step(TICK);
    assert_eq!(scene.live(), Some(0));
    assert_eq!(scene.engine.zone(zone), Err(Error::NoSuchZone(zone)));
}

#[test]
fn membership_matches_a_plain_test_of_every_zone_in_every_step() {
    let (mut engine, mut rng, mut crossings) = (Engine::new(), Rng::with_seed(4), 0);
    let zones: Vec<_> = (0..8)
        .map(|index| {
            let zone = Zone::new().centre(scatter(&mut rng, 4.0)).heading_deg(between(&mut rng, 0.0, 360.0));
            let zone = if index % 2 == 0 { zone.radius(3.0) } else { zone.size(scatter(&mut rng, 9.0).abs().into()) };
            (engine.add_zone(zone).unwrap(), zone)
        })
        .collect();
    let mut walkers: Vec<_> =
        (0..20).map(|_| (engine.add_target(Vec3::ZERO).unwrap(), Vec3::ZERO, [false; 8])).collect();
    for _ in 0..300 {
        for (target, position, _) in &mut walkers {
            *position = 0.99 * *position + scatter(&mut rng, 0.6);
            engine.set_target_position(*target, *position).unwrap();
        }
        engine.step(TICK).unwrap();
        for (target, position, inside) in &mut walkers {
            for (&(id, zone), inside) in zones.iter().zip(inside) {
                let local =
                    Quat::from_rotation_z(-zone.heading_deg.to_radians()) * (*position - Vec3::from(zone.centre));
                let half = Vec3::from(zone.size.unwrap_or_default()) / 2.0;
                let gap = local.distance(local.clamp(-half, half)) - zone.radius.unwrap_or_default();
                let now = gap <= if *inside { zone.hysteresis } else { 0.0 };
                crossings += usize::from(std::mem::replace(inside, now) != now);
                assert_eq!(is_in(&engine, *target, id), now);
            }
        }
    }
    assert!(crossings > 500, "only {crossings} crossings");
}

#[test]
fn tugs_come_half_way_in_and_out_in_a_halflife() {
    let (crane, statue) = (vec3(0.0, -10.0, 8.0), vec3(4.0, 0.0, 0.0));
    let zone = Zone::new().radius(1.0).halflife(0.5);
    let zone = zone.position_tug(Tug::new().point(crane)).aim_tug(Tug::new().point(statue).strength(1.0));
    for steps in [1, 60] {
        let mut scene = Scene::new([rigid(0.0, -10.0, 0.0)]);
        let aloof = scene.engine.add_camera(rigid(0.0, -10.0, 0.0).tuggable(false)).unwrap();
        let aloof = scene.engine.add_view(scene.hero, &[aloof]).unwrap();
        let zone = scene.engine.add_zone(zone).unwrap();
        let assert_weight = |pose: Pose, weight: f32| {
            assert_at(pose, BACK.lerp(crane, 0.5 * weight));
            assert_below(pose.aim_error_deg(weight * statue), 0.01);
        };
        assert_weight(scene.run(steps, 0.5 / steps as f64), 0.5);
        assert_weight(scene.settle(), 1.0);
        assert_weight(scene.engine.pose(aloof).unwrap(), 0.0);
        scene.engine.remove_zone(zone).unwrap();
        assert_weight(scene.run(steps, 0.5 / steps as f64), 0.5);
        assert_weight(scene.settle(), 0.0);
    }
}

#[test]
fn an_aim_tug_stops_short_of_losing_the_subject() {
    let mut scene = Scene::new([rigid(0.0, -10.0, 0.0)]);
    let tug = Tug::new().point([200.0, 0.0, 0.0]).strength(1.0);
    scene.engine.add_zone(Zone::new().radius(1.0).aim_tug(tug)).unwrap();
    let half_width = 30.0_f32.to_radians().tan() * 16.0 / 9.0;
    let share = scene.settle().aim_error_deg(Vec3::ZERO).to_radians().tan() / half_width;
    assert!((0.85..=0.9).contains(&share), "{share}");
}

#[test]
fn a_composer_leaves_its_tug_behind_at_a_warp() {
    let mut scene = Scene::new([rigid(0.0, -10.0, 0.0).aim(Composer::new().dead_zone([0.0; 2]).halflife(0.4))]);
    scene.engine.add_zone(Zone::new().radius(5.0).aim_tug(Tug::new().point([6.0, 0.0, 0.0]))).unwrap();
    assert!(scene.settle().aim_error_deg(Vec3::ZERO) > 10.0);
    scene.engine.warp_target(scene.hero, [200.0, 0.0, 0.0]).unwrap();
    assert_below(scene.step(TICK).aim_error_deg(vec3(200.0, 0.0, 0.0)), 0.01);
}

#[test]
fn overlapping_tugs_pull_to_their_mean_and_follow_an_origin_shift() {
    let mut scene = Scene::of(orbit(-90.0, 0.0, 10.0));
    for (x, strength) in [(6.0, 1.0), (-3.0, 0.5)] {
        let tug = Tug::new().point([x, -5.0, 0.0]).strength(strength);
        scene.engine.add_zone(Zone::new().size([4.0; 3]).position_tug(tug)).unwrap();
    }
    assert_at(scene.settle(), vec3(3.0, -5.0, 0.0));
    assert_near(scene.publish(0).unwrap().position, BACK, 1e-4);
    scene.engine.shift_origin([100.0, 0.0, 0.0]).unwrap();
    assert_at(scene.settle(), vec3(-97.0, -5.0, 0.0));
}

#[test]
fn a_target_does_not_inherit_the_visits_of_its_slot() {
    let mut engine = Engine::new();
    let zone = engine.add_zone(Zone::new().radius(1.0).hysteresis(5.0)).unwrap();
    let gone: Vec<_> = (0..100).map(|_| engine.add_target(Vec3::ZERO).unwrap()).collect();
    gone.iter().for_each(|&target| engine.remove_target(target).unwrap());
    engine.step(TICK).unwrap();
    let newcomer = engine.add_target([2.0, 0.0, 0.0]).unwrap();
    assert!(gone.iter().any(|target| target.slot() == newcomer.slot()) && !is_in(&engine, newcomer, zone));
    engine.step(TICK).unwrap();
    assert!(!is_in(&engine, newcomer, zone));
}

#[test]
fn bad_zones_are_refused_by_key() {
    let sphere = Zone::new().radius(1.0);
    for (zone, key) in [
        (Zone::new(), "size"),
        (sphere.size([1.0; 3]), "size"),
        (sphere.hysteresis(-1.0), "hysteresis"),
        (sphere.aim_tug(Tug::new().strength(2.0)), "aim_tug.strength"),
    ] {
        assert_eq!(invalid_key(Engine::new().add_zone(zone)), key);
    }
}

#[test]
fn among_hundreds_a_target_is_in_the_zones_that_testing_every_one_finds() {
    let rng = &mut Rng::with_seed(7);
    let random_zone = |rng: &mut Rng| {
        let zone = Zone::new().centre(scatter(rng, 60.0)).hysteresis(between(rng, 0.0, 3.0));
        let size = [between(rng, 0.0, 40.0), between(rng, 0.0, 9.0), pick(rng, &[20.0, 1e9])];
        if rng.bool() {
            zone.radius(between(rng, 0.0, 15.0))
        } else {
            zone.size(size).heading_deg(between(rng, 0.0, 360.0))
        }
    };
    let mut engines = [Engine::new(), Engine::new()];
    engines[1].set_shortcuts(false);
    let mut in_both = |call: &dyn Fn(&mut Engine) -> Vec<u64>| {
        let [quick, thorough] = engines.each_mut().map(call);
        assert_eq!(quick, thorough);
        quick
    };
    let (mut zones, mut places) = (Vec::new(), Vec::from_iter((0..40).map(|_| scatter(rng, 60.0))));
    let targets = in_both(&|engine| places.iter().map(|&at| engine.add_target(at).unwrap().into()).collect());
    let mut visits = 0;
    for tick in 0..150 {
        for _ in 0..if tick % 50 == 0 { 100 } else { 0 } {
            let zone = random_zone(rng);
            zones.extend(in_both(&|engine| vec![engine.add_zone(zone).unwrap().into()]));
        }
        if tick % 20 == 10 {
            let (removed, edited, zone) =
                (zones.swap_remove(rng.usize(..zones.len())), pick(rng, &zones), random_zone(rng));
            in_both(&|engine| {
                engine.remove_zone(removed.into()).and(engine.edit_zone(edited.into(), zone)).map(|()| vec![]).unwrap()
            });
        }
        places.iter_mut().for_each(|place| *place += scatter(rng, 2.0));
        let found = in_both(&|engine| {
            targets.iter().zip(&places).for_each(|(&it, &at)| engine.set_target_position(it.into(), at).unwrap());
            engine.step(TICK).unwrap();
            targets.iter().flat_map(|&it| engine.zones_around(it.into()).unwrap().map(u64::from).chain([it])).collect()
        });
        visits += found.len() - targets.len();
    }
    assert!(visits > 1000, "{visits}");
}
