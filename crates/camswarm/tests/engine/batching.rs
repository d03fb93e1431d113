//! The shortcuts that a crowd allows give each view what it would get alone.

use crate::support::*;

/// Shows each list in an engine of its own and all of them in one. `act` is called for each view before each step.
fn assert_same_as_alone(lists: &[Vec<Camera>], act: impl Fn(&mut Engine, ViewId, &[CameraId], usize, usize)) {
    let film = |members: std::ops::Range<usize>| {
        let mut engine = Engine::new();
        engine.set_blend(None, None, linear(0.1).inherit_state(true)).unwrap();
        let hero = engine.add_target(Vec3::ZERO).unwrap();
        let views: Vec<_> = members
            .map(|index| {
                let cameras: Vec<_> = lists[index].iter().map(|one| engine.add_camera(one.clone()).unwrap()).collect();
                (engine.add_view(hero, &cameras).unwrap(), cameras, index)
            })
            .collect();
        let frames = (0..30).map(|tick| {
            engine.set_target_position(hero, polar(9.0 * tick as f32, 3.0, 0.0)).unwrap();
            views.iter().for_each(|(view, cameras, index)| act(&mut engine, *view, cameras, *index, tick));
            // Walls close in and draw back, at another time in each direction.
            let wall =
                |probe: &Probe| probe.length * (0.8 + 0.7 * (0.4 * tick as f32 + 3.0 * probe.direction[0]).sin());
            engine.step_with_collision(TICK, |_, probe| wall(probe)).unwrap();
            engine.validate().unwrap();
            engine.poses().to_vec()
        });
        frames.collect::<Vec<_>>()
    };
    let together = film(0..lists.len());
    for index in 0..lists.len() {
        for (tick, (alone, all)) in film(index..index + 1).iter().zip(&together).enumerate() {
            assert_eq!(bits(alone), bits(&all[index..=index]), "view {index}, tick {tick}");
        }
    }
}

/// Cameras of one layout. Each unit of `spread` makes more of their numbers differ.
fn variant(seed: usize, spread: usize) -> Camera {
    let rng = &mut Rng::with_seed(seed as u64);
    let mut draw = |from: usize, usual: f32| if spread >= from { usual * between(rng, 0.5, 1.5) } else { usual };
    let body = Follow::new().offset([draw(1, 1.0), draw(2, -6.0), 2.0]).halflife(draw(2, 0.2));
    let aim = Composer::new().place([draw(3, 0.3), draw(3, 0.2)]).halflife(draw(2, 0.1)).look_ahead(draw(3, 0.2));
    let confiner = Confiner::new().min([draw(3, -5.0); 3]).max([draw(3, 3.0); 3]).softness(draw(3, 1.0));
    Camera::new(body).aim(aim).lens(Lens::new().fov_deg(draw(2, 50.0))).confiner(confiner)
}

#[test]
fn variants_that_share_a_table_keep_their_own_numbers_through_edits() {
    for spread in 0..4 {
        let lists: Vec<_> = (0..70).map(|seed| vec![variant(seed, spread)]).collect();
        assert_same_as_alone(&lists, |engine, _, cameras, index, tick| {
            if tick == 10 && index % 9 == 0 {
                engine.edit_camera_with(cameras[0], variant(100 + index, 3), Transition::Profile).unwrap();
            } else if tick == 20 && index % 7 == 0 {
                engine.edit_camera(cameras[0], variant(200 + index, 2)).unwrap();
            }
        });
    }
}

#[test]
fn effects_do_not_depend_on_how_many_views_have_them() {
    let plain = Camera::new(orbit(30.0, 20.0, 6.0));
    let shaken = Camera::new(free_orbit()).noise(Noise::new()).lens(Lens::new().dutch_deg(15.0));
    // The share of views with effects climbs from none to all, and falls again.
    assert_same_as_alone(&vec![vec![plain, shaken]; 80], |engine, view, cameras, index, tick| {
        if let Some(camera) = [15 + index % 6, 1 + index % 10].iter().position(|&due| due == tick) {
            engine.activate(view, cameras[camera]).unwrap();
        }
    });
}

#[test]
fn shoulders_patience_and_guards_do_not_depend_on_who_else_has_them() {
    let (quick, patient) = (Collision::new().hold(0.0), Collision::new().hold(0.0).ignore_for(0.03).min_distance(1.0));
    let shoulder = |right: f32| over_shoulder(ThirdPerson::new().shoulder([right, 0.2, 1.5]));
    let off_centre = Camera::new(orbit(30.0, 20.0, 6.0)).aim(Composer::new().place([0.3, 0.2]));
    let cameras = [
        shoulder(1.0).collision(quick),
        shoulder(-0.5).collision(patient),
        off_centre.collision(quick.height(2.0)),
        rigid(0.0, -8.0, 1.0),
    ];
    // A whole chunk starts alike, and the rest are of every kind.
    let list =
        |index: usize| [0, 1 + index % 3].map(|next| cameras[(index.saturating_sub(64) + next) % 4].clone()).to_vec();
    assert_same_as_alone(&Vec::from_iter((0..90).map(list)), |engine, view, cameras, index, tick| {
        if tick == 5 && index % 11 == 0 {
            engine.set_up(view, [0.0, 0.6, 0.8]).unwrap();
        } else if tick == 10 + index % 7 && index % 2 == 0 {
            engine.activate(view, cameras[1]).unwrap();
        }
    });
}

#[test]
fn a_storm_takes_nothing_from_the_blends_that_had_its_rows() {
    let list = |index: usize| vec![rigid(index as f32, -8.0, 1.0), Camera::new(orbit(3.0 * index as f32, 80.0, 6.0))];
    assert_same_as_alone(&Vec::from_iter((0..80).map(list)), |engine, view, cameras, index, tick| {
        // A few sit one storm out, so that rows change hands.
        if tick % 9 == 1 && index > tick {
            engine.activate(view, cameras[(tick / 9 + 1) % 2]).unwrap();
        }
    });
}

#[test]
fn a_run_of_like_switches_equals_the_same_switches_spelled_out() {
    let blend = linear(0.1).inherit_state(true);
    let film = |spelled_out: bool| {
        let mut scene = Scene::new(every_body().map(Camera::new));
        scene.engine.set_blend(None, None, blend).unwrap();
        let (engine, cameras) = (&mut scene.engine, &scene.cameras);
        let views: Vec<_> = (0..200).map(|_| engine.add_view(scene.hero, cameras).unwrap()).collect();
        let frames = (0..80).map(|tick| {
            engine.set_target_position(scene.hero, polar(5.0 * tick as f32, 3.0, 0.0)).unwrap();
            for (index, &view) in views.iter().enumerate().filter(|_| tick % 10 == 1) {
                let camera = cameras[(tick / 10 * (1 + index / 70) + index / 90) % cameras.len()];
                let transition = if spelled_out { Transition::Blend(blend) } else { Transition::Profile };
                engine.activate_with(view, camera, transition).unwrap();
            }
            engine.step(TICK).unwrap();
            engine.validate().unwrap();
            bits(engine.poses()).to_vec()
        });
        frames.collect::<Vec<_>>()
    };
    assert!(film(false) == film(true));
}

#[test]
fn a_long_bulk_call_names_each_refused_item_by_its_place() {
    let Scene { mut engine, hero, cameras, .. } = Scene::new(three_rigid());
    let mut views: Vec<_> = (0..50).map(|_| engine.add_view(hero, &cameras).unwrap()).collect();
    let gone = [0, 15, 16, 33, 49];
    gone.iter().for_each(|&index| engine.remove_view(views[index]).unwrap());
    let refused = engine.activate_many(views.iter().map(|&view| (view, cameras[2]))).unwrap_err();
    assert!(refused.items().iter().map(|item| item.0).eq(gone));
    engine.step(TICK).unwrap();
    views.retain(|&view| engine.status(view).is_ok_and(|status| status.live == Some(cameras[2])));
    assert_eq!(views.len(), 45);
}
