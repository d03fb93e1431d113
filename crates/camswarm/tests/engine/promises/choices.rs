//! The last four promises, which are about input, looking straight down, snaps and the director.

use super::{cameras, for_each_seed, require};
use crate::support::*;
use crate::walls::wall_behind;

#[test]
fn a_wall_holds_the_view_at_one_distance_whatever_the_arm_does_behind_it() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let arm = |rng: &mut Rng| orbit(-90.0, 0.0, between(rng, 8.0, 20.0)).halflife(cameras::halflife(rng));
        let collision = cameras::collision(rng).height(0.0);
        let mut scene = Scene::unstarted([arm(rng), arm(rng)].map(|body| Camera::new(body).collision(collision)));
        let wall = wall_behind(between(rng, 1.0, 3.0));
        let held = scene.step_among(TICK, &wall).at();
        (0..60).try_for_each(|tick| {
            if tick % 15 == 0 {
                scene.engine.set_zoom(scene.view, between(rng, 0.5, 3.0)).unwrap();
                scene.activate(rng.usize(..2));
            }
            let moved = scene.step_among(TICK, &wall).at().distance(held);
            require(moved < 1e-3, || format!("it has moved {moved} m by tick {tick}"))
        })
    });
}

#[test]
fn framing_holds_from_where_a_wall_puts_the_view() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let framing =
            Framing::new().mode(pick(rng, &[FramingMode::Fov, FramingMode::Both])).fov_range_deg([10.0, 120.0]);
        let camera =
            Camera::new(orbit(-90.0, between(rng, 0.0, 40.0), 15.0)).framing(framing).collision(Collision::new());
        let (mut scene, radius) = (Scene::unstarted([camera]), between(rng, 0.5, 2.0));
        let group = scene.engine.add_group(Vec3::ZERO, Group::new()).unwrap();
        scene.engine.set_member(group, scene.hero, Member::new().radius(radius)).unwrap();
        scene.engine.follow(scene.view, group).unwrap();
        let pose = scene.step_among(TICK, &wall_behind(between(rng, 3.5, 8.0)));
        let filled = (radius / pose.at().length()).asin().tan() / (pose.fov_deg / 2.0).to_radians().tan();
        require(filled < framing.fill + 1e-3, || format!("the group fills {filled} of the picture"))
    });
}

#[test]
fn a_composer_does_not_lag_the_viewers_own_turn() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let mut camera = Camera::new(cameras::steered(rng))
            .aim(cameras::composer(rng))
            .lens(Lens::new().fov_deg(between(rng, 15.0, 100.0)));
        camera.confiner = rng.bool().then(|| cameras::confiner(rng).min([-4.0, -4.0, 1.5]).max([4.0; 3]));
        camera.framing = rng.bool().then(|| cameras::framing(rng).mode(FramingMode::Distance).halflife(0.0));
        let mut scene = Scene::new([camera]);
        let placed = scene.place_of_hero();
        (0..90).try_for_each(|tick| {
            if tick % 20 == 0 {
                scene
                    .engine
                    .set_orbit_rate(scene.view, between(rng, -400.0, 400.0), between(rng, -60.0, 90.0))
                    .unwrap();
                scene.orbit(between(rng, -90.0, 90.0), between(rng, -20.0, 20.0));
            }
            scene.step(TICK);
            let strayed = scene.place_of_hero().distance(placed);
            require(strayed < 5e-3, || format!("the hero has strayed by {strayed} at tick {tick}"))
        })
    });
}

#[test]
fn no_input_is_lost_in_any_sequence_of_inheriting_blends() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let shoulder =
            over_shoulder(ThirdPerson::new().shoulder(Vec3::Z).heading_deg(90.0).turn_halflife(cameras::halflife(rng)));
        let [first, second] = [(); 2].map(|()| Camera::new(cameras::steered(rng).yaw_deg(0.0).pitch_deg(10.0)));
        let mut scene = Scene::new([first, second, shoulder]);
        let (mut rate, mut turned) = (0.0, 0.0);
        for _ in 0..120 {
            scene.engine.set_blend(None, None, cameras::blend(rng).inherit_state(true)).unwrap();
            let flick = if rng.u8(..10) == 0 { between(rng, -30.0, 30.0) } else { 0.0 };
            match rng.u8(..12) {
                0 => scene.activate(rng.usize(..3)),
                1 => rate = between(rng, -200.0, 200.0),
                _ => {}
            }
            scene.engine.set_orbit_rate(scene.view, rate, 0.0).unwrap();
            scene.orbit(flick, 0.0);
            scene.step(TICK);
            turned += flick + rate * TICK as f32;
        }
        scene.engine.set_orbit_rate(scene.view, 0.0, 0.0).unwrap();
        let way = scene.settle().at().with_z(0.0).normalize();
        require(way.distance(polar(turned, 1.0, 0.0)) < 1e-3, || format!("{way} is not at a yaw of {turned}"))
    });
}

fn top_down(rng: &mut Rng) -> Camera {
    let (height, halflife) = (between(rng, 6.0, 20.0), cameras::halflife(rng));
    let body: Body = match rng.u8(..4) {
        0 => Follow::new().offset([0.0, pick(rng, &[0.0, -0.05]), height]).halflife(halflife).into(),
        1 => Follow::new().lock_z(height).halflife(halflife).into(),
        2 => orbit(between(rng, 0.0, 360.0), 90.0, height).halflife(halflife).into(),
        _ => cameras::steered(rng).pitch_deg(90.0).shape(OrbitShape::sphere(height)).into(),
    };
    Camera::new(body).aim(cameras::keeping_aim(rng, Vec3::ZERO, None)).lens(cameras::lens(rng))
}

#[test]
fn a_camera_that_looks_straight_down_keeps_its_heading() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let mut camera = top_down(rng);
        let mut speed = 5.0;
        if rng.u8(..4) == 0 {
            (camera, speed) = (Camera::new(Fixed::new().position([0.0, 0.0, 20.0])), 0.3);
        }
        let mut scene = Scene::new([camera]);
        // The map's turn is what is left once the view has been tipped back to straight down.
        let map = |pose: Pose| Quat::from_rotation_arc(pose.forward().into(), Vec3::NEG_Z) * pose.quat();
        let start = map(scene.pose());
        (0..120).try_for_each(|tick| {
            if tick % 30 == 0 {
                scene.velocity = scatter(rng, speed).with_z(0.0);
            }
            let turned = turn_deg(start, map(scene.step(TICK)));
            require(turned < 5.0, || format!("the map has turned {turned}° by tick {tick}"))
        })
    });
}

#[test]
fn a_blend_to_straight_down_spreads_its_turn_by_the_easing() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let side = Camera::new(orbit(between(rng, 0.0, 360.0), between(rng, 0.0, 60.0), between(rng, 4.0, 12.0)));
        let mut ends = [side, top_down(rng).aim(LookAt::new())];
        rng.shuffle(&mut ends);
        let easing = pick(rng, &[Easing::Linear, Easing::Smoothstep, Easing::EaseInQuad, Easing::EaseOutCubic]);
        let mut scene = Scene::new(ends).blending(Blend::new().easing(easing).shape(pick(rng, &SHAPES)));
        scene.activate(1);
        let film = scene.film(61, TICK);
        let whole = turn_deg(film[0].quat(), film[61].quat());
        turns_deg(&film).zip(0..).try_for_each(|(turn, tick)| {
            let share = easing.weight((tick + 1) as f32 / 60.0) - easing.weight(tick as f32 / 60.0);
            // A straight path between a near camera and a far one tilts unevenly by itself.
            require(turn <= (2.0 * whole + 200.0) * share + 0.05, || format!("{turn}° of {whole}° in tick {tick}"))
        })
    });
}

#[test]
fn nothing_eases_in_after_a_snap_or_a_warp_and_other_views_see_no_snap() {
    for_each_seed(|seed| {
        let film = |is_cut: bool| {
            let rng = &mut Rng::with_seed(seed);
            let body = orbit(between(rng, 0.0, 360.0), 20.0, 9.0).halflife(0.0);
            let camera =
                Camera::new(body).aim(LookAt::new().halflife(0.0)).framing(cameras::framing(rng).halflife(0.0));
            let mut scene = Scene::unstarted([camera]);
            let (foe, group) =
                (scene.cast("foe", scatter(rng, 3.0)), scene.engine.add_group(Vec3::ZERO, Group::new()).unwrap());
            let (engine, watched) = (&mut scene.engine, pick(rng, &[scene.hero, group]));
            [scene.hero, foe].into_iter().for_each(|member| engine.set_member(group, member, Member::new()).unwrap());
            for centre in [Vec3::ZERO, Vec3::ZERO, 50.0 * Vec3::X] {
                let mut tug = || Tug::new().point(centre + scatter(rng, 5.0)).strength(0.3 * rng.f32());
                engine.add_zone(Zone::new().centre(centre).radius(6.0).aim_tug(tug()).position_tug(tug())).unwrap();
            }
            engine.follow(scene.view, watched).unwrap();
            let other = engine.add_view(watched, &scene.cameras).unwrap();
            scene.run(rng.usize(1..20), 0.05);

            let (is_warp, engine) = (rng.bool(), &mut scene.engine);
            for target in [scene.hero, foe] {
                let by = 50.0 * Vec3::X + scatter(rng, 2.0);
                let moved = Vec3::from(engine.target(target).unwrap().position) + by;
                if is_warp { engine.warp_target(target, by) } else { engine.set_target_position(target, moved) }
                    .unwrap();
            }
            if rng.bool() {
                engine.remove_member(group, foe).unwrap();
            }
            if is_cut && !is_warp {
                engine.snap(scene.view).unwrap();
            }
            (0..40).map(|_| [scene.step(0.05), scene.engine.pose(other).unwrap()]).collect::<Vec<_>>()
        };
        let (cut, uncut) = (film(true), film(false));
        let [first, last] = [cut[0][0], cut[39][0]];
        let is_still = cut
            .iter()
            .all(|[pose, _]| pose.at().distance(first.at()) < 2e-3 && turn_deg(pose.quat(), first.quat()) < 0.05);
        require(is_still && (first.fov_deg - last.fov_deg).abs() < 0.01, || {
            format!("it eases from {first:?} to {last:?}")
        })?;
        require(cut.iter().zip(&uncut).all(|(cut, uncut)| cut[1] == uncut[1]), || "another view has changed".into())
    });
}

#[test]
fn a_director_neither_alternates_between_equals_nor_picks_a_camera_that_has_lost_the_subject() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let (arm, halflife, kind) =
            (vec3(between(rng, 1.0, 6.0), between(rng, -12.0, 12.0), 3.0), between(rng, 0.1, 0.8), rng.u8(..5));
        let mirrored = |side: f32| -> Body {
            match kind {
                0 => Follow::new().offset(arm * vec3(side, 1.0, 1.0)).halflife(halflife).into(),
                1 => orbit(-90.0 + 40.0 * side, 20.0, arm.length()).halflife(halflife).into(),
                2 => DynamicOrbit::new().yaw_deg(-90.0 + 40.0 * side).halflife(halflife).into(),
                3 => LeadingFollow::new().offset([side, 0.0, 2.0]).halflife(halflife).into(),
                _ => Track::new().points([-200.0, 200.0].map(|y| [arm.x * side, y, 3.0])).halflife(halflife).into(),
            }
        };
        // It stands at the ideal distance, and cannot turn to its subject.
        let averted =
            rigid(0.0, -10.0, 0.0).aim(ClampedLook::new().heading_deg(180.0).yaw_limit_deg(between(rng, 0.0, 90.0)));
        let mut scene = Scene::new([Camera::new(mirrored(-1.0)), Camera::new(mirrored(1.0)), averted]);
        scene.engine.set_director(scene.view, Director::new().min_shot(0.5).margin(0.02)).unwrap();
        scene.velocity = Vec3::Y * between(rng, -20.0, 20.0);
        (0..80).try_for_each(|tick| {
            scene.step(0.1);
            require(scene.live() == Some(0), || format!("it has picked {:?} by tick {tick}", scene.live()))
        })
    });
}

#[test]
fn a_blend_between_steep_composers_starts_gently_and_can_be_taken_back_at_once() {
    for_each_seed(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let ends = [45.0..90.0, 0.0..90.0].map(|pitch| {
            let body = orbit(between(rng, 0.0, 360.0), between(rng, pitch.start, pitch.end), between(rng, 4.0, 9.0));
            Camera::new(body).aim(Composer::new().place([0; 2].map(|_| between(rng, -0.6, 0.6))))
        });
        let mut scene = Scene::new(ends).blending(Blend::new().shape(pick(rng, &SHAPES)));
        scene.settle();
        scene.activate(1);
        let mut film = scene.film(3, TICK);
        scene.activate(0);
        film.extend(&scene.film(6, TICK)[1..]);
        // The easing covers under 1% of its way in three ticks.
        let turn = largest(turns_deg(&film));
        require(turn < 4.0, || format!("it turns {turn}° in a tick"))
    });
}
