//! Collision and the split step.

use crate::support::*;
use crate::walls::*;

#[test]
fn a_warp_of_the_target_that_an_interrupted_blend_still_casts_from_is_a_cut() {
    let camera = |x| rigid(x, -10.0, 0.0).collision(Collision::new());
    let mut scene = Scene::new([camera(0.0), camera(1.0)]).blending(linear(1.0));
    let foe = scene.engine.add_target([3.0, 0.0, 0.0]).unwrap();
    scene.engine.follow(scene.view, foe).unwrap();
    // Each interruption goes on from a camera, and after a few that is one on the new target.
    for turn in 0..6 {
        scene.step(TICK);
        scene.activate(1 - turn % 2);
    }
    let asked = step_among(&mut scene.engine, TICK, &[]);
    assert_eq!(asked[0].1.origin, [0.0; 3], "it casts from the old target");
    scene.engine.warp_target(scene.hero, [0.0, -4.0, 0.0]).unwrap();
    scene.step(TICK);
    assert!(scene.was_cut());
}

fn colliding() -> Camera {
    rigid(0.0, -10.0, 0.0).collision(Collision::new().margin(0.1).hold(0.2).halflife(0.25))
}

/// From the camera to a corner of its near plane.
fn corner(near: f32, fov_deg: f32, aspect: f32) -> f32 {
    let half_height = (fov_deg / 2.0).to_radians().tan();
    near * vec3(half_height * aspect, 1.0, half_height).length()
}

fn usual_radius() -> f32 {
    corner(0.1, 60.0, 16.0 / 9.0) + 0.1
}

#[test]
fn the_probe_goes_from_the_subject_to_the_view_and_encloses_the_near_plane() {
    let lens = Lens::new().fov_deg(90.0).near(0.3);
    let over_the_shoulder = LookAt::new().offset([0.6, 0.0, 1.5]);
    let mut scene = Scene::new([rigid(0.0, -4.0, 4.5).aim(over_the_shoulder).lens(lens).collision(Collision::new())]);
    scene.engine.set_aspect(scene.view, 2.0).unwrap();
    let [(kind, probe)] = step_among(&mut scene.engine, TICK, &[])[..] else { panic!("not one probe") };
    assert_eq!((kind, probe.view(), probe.ignore()), (ProbeKind::Clearance, scene.view, Some(scene.hero)));
    assert_near(probe.origin, [0.0, 0.0, 1.5], 1e-6);
    assert_near(probe.direction, [0.0, -0.8, 0.6], 1e-6);
    assert_close(probe.length, 5.0, 1e-5);
    assert_close(probe.radius, corner(0.3, 90.0, 2.0) + 0.1, 1e-5);
}

#[test]
fn it_pulls_in_at_once_holds_and_eases_out_at_any_frame_rate() {
    let pulled = 4.0 - usual_radius();
    for steps in [&[0.45][..], &[0.01; 45], &[0.15, 0.0, 0.1, 0.03, 0.17]] {
        let mut scene = Scene::new([colliding()]);
        assert_at(scene.step_among(TICK, &wall_behind(4.0)), [0.0, -pulled, 0.0]);
        let mut elapsed = 0.0;
        for &dt in steps {
            elapsed += dt;
            let pose = scene.step_among(dt, &[]);
            if elapsed <= 0.2 {
                assert_at(pose, [0.0, -pulled, 0.0]);
            }
        }
        assert_at(scene.pose(), [0.0, -(pulled + 10.0) / 2.0, 0.0]);
        assert_eq!(scene.settle().position, [0.0, -10.0, 0.0]);
    }
}

#[test]
fn an_edge_that_comes_and_goes_does_not_flicker() {
    let (mut scene, wall) = (Scene::new([colliding()]), wall_behind(4.0));
    let film: Vec<_> = (0..60).map(|tick| scene.step_among(TICK, if tick % 5 == 0 { &wall } else { &[] })).collect();
    assert_below(largest(moves(&film)), 1e-5);
}

#[test]
fn no_effect_feeds_back_into_the_cameras() {
    let plain = [Camera::new(LeadingFollow::new()), Camera::new(DynamicOrbit::new())];
    let dressed = plain.clone().map(|camera| {
        camera.collision(Collision::new()).noise(Noise::new().rotation_deg(20.0)).lens(Lens::new().dutch_deg(170.0))
    });
    let [mut bare, mut scene] =
        [plain.clone(), dressed].map(|cameras| Scene::new(cameras).blending(Blend::new().duration(3.0)));
    for tick in 0..60 {
        for scene in [&mut bare, &mut scene] {
            scene.put([tick as f32 * 0.1, 0.0, 0.0]);
            if tick == 20 {
                scene.activate(1);
            }
            scene.step_among(TICK, &wall_behind(1.0));
        }
    }
    assert!(scene.pose().at().distance(bare.pose().at()) > 1.0);
    for (&id, camera) in scene.cameras.iter().zip(plain) {
        scene.engine.edit_camera(id, camera).unwrap();
    }
    let (pose, wanted) = (scene.step(3.0), bare.step(3.0));
    assert_eq!(pose.position, wanted.position);
    assert_below(turn_deg(pose.quat(), wanted.quat()), 1e-4);
}

#[test]
fn strength_follows_the_blend_and_a_cut_starts_fresh() {
    let wall = wall_behind(4.0);
    let mut scene = Scene::new([colliding(), rigid(0.0, -10.0, 0.0), colliding()]).blending(linear(1.0));
    let pull = 6.0 + usual_radius();
    scene.step_among(TICK, &wall);
    scene.activate(1);
    assert_at(scene.step_among(0.25, &wall), [0.0, -10.0 + 0.75 * pull, 0.0]);
    scene.activate(0);
    assert_at(scene.step_among(0.0, &wall), [0.0, -10.0 + 0.75 * pull, 0.0]);
    assert_at(scene.step_among(0.25, &wall), [0.0, -10.0 + pull, 0.0]);

    scene.engine.activate_with(scene.view, scene.cameras[2], Transition::Cut).unwrap();
    assert_at(scene.step_among(TICK, &[]), [0.0, -10.0, 0.0]);
    scene.activate(1);
    scene.step(2.0);
    assert_eq!(step_among(&mut scene.engine, TICK, &wall), []);
}

#[test]
fn a_blend_between_targets_casts_from_one_and_then_the_other() {
    let mut scene = Scene::new([colliding()]).blending(linear(1.0));
    let other = scene.engine.add_target([20.0, 0.0, 0.0]).unwrap();
    scene.step_among(TICK, &wall_behind(4.0));
    scene.engine.follow(scene.view, other).unwrap();
    let mut film = vec![scene.pose()];
    for tick in 1..=101 {
        let [(_, probe)] = step_among(&mut scene.engine, 1.0 / 101.0, &[])[..] else { panic!("not one probe") };
        let wanted = if tick <= 50 { (scene.hero, [0.0; 3]) } else { (other, [20.0, 0.0, 0.0]) };
        assert_eq!((probe.ignore().unwrap(), probe.origin), wanted);
        film.push(scene.pose());
    }
    // The blend alone moves 0.2 m a step; dropping the pull at once would move it by metres.
    assert_below(largest(moves(&film)), 0.6);
}

#[test]
fn a_view_holds_where_it_was_pulled_to_through_a_shift_of_origin() {
    let mut scene = Scene::new([colliding().lens(Lens::new().dutch_deg(30.0))]);
    let pulled = scene.step_among(TICK, &wall_behind(4.0));
    scene.disable(0);
    scene.put([50.0, 0.0, 0.0]);
    assert_eq!(scene.run(3, 1.0), pulled);
    scene.engine.shift_origin([0.0, 0.0, 8.0]).unwrap();
    assert_at(scene.step(TICK), pulled.at() - 8.0 * Vec3::Z);
}

#[test]
fn probes_go_by_slot_and_each_hit_reaches_its_view() {
    let mut scene = Scene::new([rigid(0.0, -10.0, 0.0), colliding()]).blending(linear(0.0));
    let (engine, cameras) = (&mut scene.engine, &scene.cameras);
    let views: Vec<_> = (0..8300).map(|_| engine.add_view(scene.hero, cameras).unwrap()).collect();
    let mut chosen: Vec<_> = views.iter().copied().step_by(83).collect();
    Rng::with_seed(1).shuffle(&mut chosen);
    for batch in chosen.chunks(25) {
        engine.activate_many(batch.iter().map(|&view| (view, cameras[1]))).unwrap();
        engine.step(TICK).unwrap();
    }
    engine.remove_view(chosen.remove(3)).unwrap();
    chosen.sort();

    let mut step = engine.begin_step(TICK).unwrap();
    assert!(step.probes().iter().map(Probe::view).eq(chosen.iter().copied()));
    let hits: Vec<f32> = (0..chosen.len()).map(|index| index as f32 * 0.1).collect();
    step.answer(&hits).unwrap();
    drop(step);
    for (&view, hit) in chosen.iter().zip(hits) {
        assert_at(engine.pose(view).unwrap(), [0.0, -hit, 0.0]);
    }
}

#[test]
fn bad_hits_are_refused_and_leave_the_round_open() {
    let mut scene = Scene::new([colliding()]);
    assert_eq!(invalid_key(scene.engine.begin_step(-1.0)), "dt");
    let mut step = scene.engine.begin_step(TICK).unwrap();
    for (hits, key) in [(&[][..], "hits"), (&[1.0, 1.0], "hits"), (&[f32::NAN], "hits[0]"), (&[-0.1], "hits[0]")] {
        assert_eq!(invalid_key(step.answer(hits)), key);
    }
    step.answer(&[3.0]).unwrap();
    assert_eq!((step.round(), step.probes()), (None, &[][..]));
    assert_eq!(invalid_key(step.answer(&[])), "hits");
    drop(step);
    assert_at(scene.pose(), [0.0, -3.0, 0.0]);
}

#[test]
fn an_abandoned_step_is_a_plain_one() {
    let start = || {
        let mut scene = Scene::new([colliding().noise(Noise::new()), rigid(3.0, -3.0, 0.0)]);
        scene.step_among(TICK, &wall_behind(4.0));
        scene.engine.set_director(scene.view, Director::new().min_shot(0.0)).unwrap();
        scene
    };
    let wanted = start().step(0.4);
    let mut dropped = start();
    drop(dropped.engine.begin_step(0.4).unwrap());
    assert_eq!(dropped.pose(), wanted);
    assert_eq!(Step::begin(Box::new(start().engine), 0.4).unwrap().finish().poses(), [wanted]);

    for rounds in 0..2 {
        let mut leaked = start();
        let mut step = leaked.engine.begin_step(0.4).unwrap();
        (0..rounds).for_each(|_| step.answer(&[Probe::CLEAR; 2]).unwrap());
        std::mem::forget(step);
        leaked.settle();
        assert_at(leaked.engine.unshaken_pose(leaked.view).unwrap(), [0.0, -10.0, 0.0]);
    }
}

#[test]
fn the_near_plane_is_never_inside_an_obstacle() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let cameras: Vec<_> = (0..4)
            .map(|_| {
                let lens = Lens::new().fov_deg(between(rng, 20.0, 100.0)).near(between(rng, 0.05, 0.2));
                let collision = Collision::new().margin(between(rng, 0.0, 0.2)).halflife(between(rng, 0.0, 0.5));
                Camera::new(pick(rng, &every_body()[..6]))
                    .aim(LookAt::new().offset([between(rng, -1.0, 1.0), 0.0, between(rng, 0.0, 0.3)]))
                    .lens(lens.dutch_deg(between(rng, -40.0, 40.0)))
                    .collision(collision)
                    .noise(Noise::new().position(0.3).rotation_deg(5.0))
            })
            .collect();
        let mut scene = Scene::unstarted(cameras);
        scene.engine.set_aspect(scene.view, between(rng, 0.5, 2.4)).unwrap();
        // Two subjects walk in lanes that the solids leave free.
        let targets = [scene.hero, scene.engine.add_target([0.0, 5.0, 0.0]).unwrap()];
        let mut solids = vec![Solid::Beyond(Vec3::NEG_Z, 1.4)];
        while solids.len() < 30 {
            let (centre, radius) = (scatter(rng, 9.0) * vec3(1.0, 1.0, 0.4), between(rng, 0.3, 2.0));
            let is_free = |lane: f32| (centre.y - lane).hypot(centre.z) > radius + 1.4;
            solids.extend((is_free(0.0) && is_free(5.0)).then_some(Solid::Ball(centre, radius)));
        }

        let (mut x, mut pulled_in) = (-8.0, 0);
        for _ in 0..240 {
            x += between(rng, 0.0, 0.13);
            scene.engine.set_target_position(targets[0], [x, 0.0, 0.0]).unwrap();
            scene.engine.set_target_position(targets[1], [-x, 5.0, 0.0]).unwrap();
            let blend = Blend::new().duration(rng.f32()).easing(pick(rng, Easing::ALL)).shape(pick(rng, &SHAPES));
            scene.engine.set_default_blend(blend).unwrap();
            match rng.u32(..40) {
                0..3 => scene.activate(rng.usize(..4)),
                3 => scene.engine.follow(scene.view, pick(rng, &targets)).unwrap(),
                4 => scene.engine.add_impulse(Impulse::new().kick(scatter(rng, 3.0))).unwrap(),
                _ => scene.orbit(between(rng, -5.0, 25.0), between(rng, -9.0, 9.0)),
            }
            let [(_, probe)] = step_among(&mut scene.engine, rng.f64() * 0.04, &solids)[..] else { panic!() };
            let Projection { pose, aspect, near, .. } = scene.engine.projection(scene.view).unwrap();
            let room = solids.iter().map(|solid| solid.distance(pose.at())).fold(f32::INFINITY, f32::min);
            assert!(room >= corner(near, pose.fov_deg, aspect) - 1e-3, "seed {seed}: {room} m of room at {pose:?}");
            pulled_in += usize::from(pose.at().distance(probe.origin.into()) < probe.length - 0.5);
        }
        assert!(pulled_in > 0, "seed {seed} never met an obstacle");
    }
}

/// The poses of keyed views with every effect and a director, each after `spacing` views that have no camera.
fn busy_crowd(simd: Simd, threads: usize, spacing: usize, keys: std::ops::Range<u64>) -> Vec<Pose> {
    let cameras = every_body().map(|body| Camera::new(body).collision(Collision::new()).noise(Noise::new()));
    let mut scene = Scene::unstarted(cameras.map(|camera| camera.lens(Lens::new().dutch_deg(9.0))));
    let (engine, mut views) = (&mut scene.engine, Vec::new());
    engine.set_simd(simd).unwrap();
    for key in keys.clone() {
        (0..spacing).for_each(|_| assert!(engine.add_view(None, &[]).is_ok()));
        let view = engine.add_view(scene.hero, &scene.cameras).unwrap();
        engine.set_view_key(view, key).unwrap();
        engine.set_director(view, Director::new().min_shot(0.1).ideal_distance(3.0 + key as f32 * 0.2)).unwrap();
        views.push(view);
    }
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        for tick in 0..10 {
            for (&view, _) in views.iter().zip(keys.clone()).filter(|(_, key)| key % 5 == tick) {
                engine.activate(view, scene.cameras[tick as usize]).unwrap();
            }
            if tick == 8 {
                engine.add_impulse(Impulse::new()).unwrap();
            }
            engine.set_target_position(scene.hero, [tick as f32 * 0.3, 0.0, 0.0]).unwrap();
            step_among(engine, 0.07, &wall_behind(4.0));
        }
    });
    views.iter().map(|&view| engine.pose(view).unwrap()).collect()
}

#[test]
fn effects_and_directors_give_the_same_bits_on_any_level_thread_count_and_slot() {
    let wanted = busy_crowd(Simd::Scalar, 1, 0, 0..21);
    for simd in Simd::available() {
        assert_eq!(bits(&busy_crowd(simd, 1, 0, 0..21)), bits(&wanted), "{simd}");
    }
    assert_eq!(bits(&busy_crowd(Simd::Auto, 2, 800, 0..21)), bits(&wanted));
    assert_eq!(bits(&busy_crowd(Simd::Auto, 1, 0, 13..14)), bits(&wanted[13..14]));
}

#[test]
fn a_removed_subject_outlasts_a_sweep_while_a_view_casts_from_it() {
    let mut scene = Scene::new([colliding()]).blending(linear(1.0));
    // The view is past half way to a second target when it turns back, so it casts from the second.
    let subject = scene.engine.add_target([20.0, 0.0, 0.0]).unwrap();
    for (target, dt) in [(subject, 0.6), (scene.hero, 0.1)] {
        scene.engine.follow(scene.view, target).unwrap();
        scene.step(dt);
    }
    scene.engine.remove_target(subject).unwrap();
    for _ in 0..3 {
        let crowd: Vec<_> = (0..300).map(|_| scene.engine.add_target([7.0; 3]).unwrap()).collect();
        crowd.into_iter().for_each(|target| scene.engine.remove_target(target).unwrap());
        let [(_, probe)] = step_among(&mut scene.engine, 0.0, &[])[..] else { panic!("not one probe") };
        assert_eq!((probe.origin, probe.ignore()), ([20.0, 0.0, 0.0], None));
    }
}
