//! Random sequences of every public call, good and bad.
//!
//! To cover a new call, add a row to [`CALLS`]; for a new setting, draw it in [`Player::definition`].

use proptest::prelude::{ProptestConfig, any, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;

use crate::player::{Player, populated};
use crate::support::*;

/// Applies a call with arguments that it draws. Whatever is applied in part must return `Ok`.
type Call = fn(&mut Engine, &mut Player) -> Result<(), Error>;

/// Each call's name, and how often it is drawn.
const CALLS: &[(&str, usize, Call)] = &[
    ("step", 30, |engine, player| engine.step(player.dt())),
    ("step in rounds", 12, step_in_rounds),
    ("add_impulse", 2, |engine, player| {
        let impulse = Impulse::new().position(player.point()).kick(player.point()).radius(player.number(0.1, 30.0));
        engine.add_impulse(impulse.duration(player.number(0.01, 1.0)).rotation_deg(player.number(0.0, 45.0)))
    }),
    ("set_shake_gain", 1, |engine, player| engine.set_shake_gain(player.view(), player.number(0.0, 10.0))),
    ("set_director", 1, |engine, player| {
        let director = Director::new().min_shot(player.number(0.0, 0.3)).interval(player.number(0.001, 0.2));
        let director = director.ideal_distance(player.number(0.1, 20.0));
        engine.set_director(player.view(), player.maybe(|_| director))
    }),
    ("set_target_score", 1, |engine, player| engine.set_target_score(player.target(), player.number(0.0, 3.0))),
    ("set_target_box", 2, |engine, player| {
        let size = TargetBox::new([(); 3].map(|()| player.number(0.0, 3.0))).centre(player.point());
        engine.set_target_box(player.target(), player.maybe(|_| size))
    }),
    ("sight", 2, |engine, player| {
        let (sight, mut boxes) = (engine.sight().margin_deg(player.number(0.0, 20.0)), Boxes::new());
        let ([x, y, height], radius) = (player.point(), player.number(0.0, 3.0));
        sight.audience(&mut vec![Audience::default(); engine.target_slots()])?;
        sight.visible_sets(&mut VisibleSets::new().nearest(2))?;
        sight.coverage(&Grid::new([x, y], player.number(0.1, 3.0), [3, 2]).height(height), &mut [0; 6])?;
        sight.boxes(&[Occluder::Sphere { centre: player.point(), radius }, Occluder::Ground { height }], &mut boxes)?;
        for it in boxes.all().1 {
            let shares = [it.left, it.top, it.right, it.bottom, it.visible];
            assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)) && it.depth.is_finite(), "{it:?}");
        }
        Ok(())
    }),
    ("shift_origin", 1, |engine, player| engine.shift_origin(player.point())),
    ("add_target", 2, |engine, player| engine.add_target(player.point()).map(|new| player.targets.push(new))),
    ("set_target", 6, |engine, player| engine.set_target(player.target(), player.point(), player.rotation())),
    ("set_target_position", 3, |engine, player| engine.set_target_position(player.target(), player.point())),
    ("set_targets", 1, |engine, player| {
        in_part(engine.set_targets([(); 3].map(|()| (player.target(), player.point(), player.rotation()))))
    }),
    ("warp_target", 2, |engine, player| engine.warp_target(player.target(), player.point())),
    ("remove_target", 1, |engine, player| engine.remove_target(player.target())),
    ("set_target_scores", 1, |engine, player| {
        in_part(engine.set_target_scores([(); 2].map(|()| (player.target(), player.number(0.0, 3.0)))))
    }),
    ("add_link", 1, |engine, player| {
        let link = Link::new().delay(player.maybe(|player| player.number(0.0, 0.5).into()));
        engine.add_link(link).map(|new| player.links.push(new))
    }),
    ("remove_link", 1, |engine, player| engine.remove_link(player.link())),
    ("replicate", 4, |engine, player| engine.replicate(player.target(), player.link(), &player.replication())),
    ("stop_replicating", 1, |engine, player| engine.stop_replicating(player.target())),
    ("receive", 8, |engine, player| engine.receive(player.target(), player.packet(engine.time()))),
    ("receive_many", 8, |engine, player| {
        in_part(engine.receive_many([(); 8].map(|()| (player.target(), player.packet(engine.time())))))
    }),
    ("add_delayed_copy", 1, |engine, player| {
        let copy = DelayedCopy::new().max_delay(player.number(0.5, 1.0).into()).delay(player.number(0.0, 0.5).into());
        engine.add_delayed_copy(player.target(), copy).map(|new| player.targets.push(new))
    }),
    ("delayed_copy", 1, |engine, player| engine.delayed_copy(player.target()).map(drop)),
    ("set_copy_delay", 1, |engine, player| engine.set_copy_delay(player.target(), player.number(0.0, 0.5).into())),
    ("add_group", 2, |engine, player| {
        let group = Group::new().halflife(player.number(0.0, 1.0));
        engine.add_group(player.point(), group).map(|new| player.targets.push(new))
    }),
    ("set_member", 6, |engine, player| {
        let member = Member::new().weight(player.number(1e-6, 5.0)).radius(player.number(0.0, 3.0));
        engine.set_member(player.target(), player.target(), member)
    }),
    ("remove_member", 2, |engine, player| engine.remove_member(player.target(), player.target())),
    ("add_zone", 2, |engine, player| engine.add_zone(player.volume()).map(|new| player.zones.push(new))),
    ("edit_zone", 1, |engine, player| engine.edit_zone(player.zone(), player.volume())),
    ("remove_zone", 1, |engine, player| engine.remove_zone(player.zone())),
    ("set_zone_boost", 2, |engine, player| {
        engine.set_zone_boost(player.zone(), player.camera(), pick(&mut player.rng, &[0, 1, -1, i32::MAX]))
    }),
    ("add_camera", 2, |engine, player| engine.add_camera(player.definition()).map(|new| player.cameras.push(new))),
    ("edit_camera", 3, |engine, player| engine.edit_camera(player.camera(), player.definition())),
    ("edit_camera_with", 1, |engine, player| {
        engine.edit_camera_with(player.camera(), player.definition(), player.transition())
    }),
    ("set_own_camera", 3, |engine, player| {
        let definition = Some(player.definition()).filter(|_| player.rng.u8(..4) > 0);
        engine.set_own_camera(player.view(), player.camera(), definition, player.number(0.0, 1.0))
    }),
    ("remove_camera", 1, |engine, player| engine.remove_camera(player.camera())),
    ("churn", 1, churn),
    ("set_default_blend", 1, |engine, player| engine.set_default_blend(player.blend())),
    ("set_blend", 3, |engine, player| {
        engine.set_blend(player.maybe(Player::camera), player.maybe(Player::camera), player.blend())
    }),
    ("remove_blend", 1, |engine, player| {
        engine.remove_blend(player.maybe(Player::camera), player.maybe(Player::camera))
    }),
    ("add_view", 2, |engine, player| {
        let cameras: Vec<_> = player.cameras.iter().copied().filter(|&camera| engine.camera(camera).is_ok()).collect();
        let listed = if player.rng.bool() { cameras } else { vec![player.camera(), player.camera()] };
        engine.add_view(player.maybe(Player::target), &listed).map(|new| player.views.push(new))
    }),
    ("remove_view", 1, |engine, player| engine.remove_view(player.view())),
    ("remove_views", 1, |engine, player| in_part(engine.remove_views([(); 2].map(|()| player.view())))),
    ("set_view_key", 1, |engine, player| engine.set_view_key(player.view(), player.rng.u64(..))),
    ("add_view_camera", 3, |engine, player| engine.add_view_camera(player.view(), player.camera())),
    ("remove_view_camera", 1, |engine, player| engine.remove_view_camera(player.view(), player.camera())),
    ("follow", 2, |engine, player| engine.follow(player.view(), player.target())),
    ("follow_with", 1, |engine, player| engine.follow_with(player.view(), player.target(), player.transition())),
    ("bind_role", 1, |engine, player| engine.bind_role(player.view(), player.role(), player.maybe(Player::target))),
    ("bind_shared_role", 1, |engine, player| engine.bind_shared_role(player.role(), player.maybe(Player::target))),
    ("activate", 14, |engine, player| engine.activate(player.view(), player.camera())),
    ("activate_with", 4, |engine, player| engine.activate_with(player.view(), player.camera(), player.transition())),
    ("activate_many", 3, |engine, player| {
        in_part(engine.activate_many([(); 4].map(|()| (player.view(), player.camera()))))
    }),
    ("activate_many, all to one camera", 1, |engine, player| {
        let camera = player.camera();
        in_part(engine.activate_many([(); 40].map(|()| (player.view(), camera))))
    }),
    ("enable", 1, |engine, player| engine.enable(player.view(), player.camera())),
    ("disable", 3, |engine, player| engine.disable(player.view(), player.camera())),
    ("set_priority", 1, |engine, player| engine.set_priority(player.view(), player.camera(), player.rng.i32(-1..=1))),
    ("snap", 1, |engine, player| engine.snap(player.view())),
    ("adopt", 2, |engine, player| engine.adopt(player.view(), player.camera(), &player.snapshot())),
    ("publish and adopt", 2, |engine, player| {
        let view = player.view();
        let live = engine.status(view)?.live.unwrap_or(player.camera());
        let Some(snapshot) = engine.publish(view, live)? else { return Ok(()) };
        assert!(Vec3::from(snapshot.position).is_finite() && Vec3::from(snapshot.forward).is_finite(), "{snapshot:?}");
        engine.adopt(player.view(), player.camera(), &snapshot)
    }),
    ("orbit", 2, |engine, player| engine.orbit(player.view(), player.signed(200.0), player.signed(100.0))),
    ("orbit_many", 1, |engine, player| {
        in_part(engine.orbit_many([(); 3].map(|()| (player.view(), player.signed(90.0), 1.0))))
    }),
    ("set_orbit_rate", 1, |engine, player| {
        engine.set_orbit_rate(player.view(), player.signed(900.0), player.signed(90.0))
    }),
    ("set_orbit_rates", 1, |engine, player| {
        in_part(engine.set_orbit_rates([(); 3].map(|()| (player.view(), 1.0, player.signed(90.0)))))
    }),
    ("set_zoom", 1, |engine, player| engine.set_zoom(player.view(), player.number(1e-3, 5.0))),
    ("set_fov_offset_deg", 1, |engine, player| engine.set_fov_offset_deg(player.view(), player.signed(178.0))),
    ("set_up", 2, |engine, player| engine.set_up(player.view(), player.point())),
    ("set_ups", 1, |engine, player| in_part(engine.set_ups([(); 2].map(|()| (player.view(), player.point()))))),
    ("set_horizon", 1, |engine, player| engine.set_horizon(player.view(), player.rotation())),
    ("set_own", 3, |engine, player| {
        let number = pick(&mut player.rng, OwnNumber::ALL);
        engine.set_own(
            player.view(),
            player.camera(),
            number,
            player.maybe(|player| player.number(*number.range().start(), *number.range().end())),
        )
    }),
    ("set_shake_limits", 1, |engine, player| {
        let limits = ShakeLimits::new().position(player.number(0.0, 1.0)).rotation_deg(player.number(0.0, 9.0));
        engine.set_shake_limits(player.view(), limits.for_fov_deg(player.number(1.0, 179.0)))
    }),
    ("add_sequence", 1, |engine, player| engine.add_sequence(player.shots()).map(|new| player.sequences.push(new))),
    ("edit_sequence", 1, |engine, player| engine.edit_sequence(player.sequence(), player.shots())),
    ("remove_sequence", 1, |engine, player| engine.remove_sequence(player.sequence())),
    ("play", 3, |engine, player| engine.play(player.view(), player.sequence())),
    ("stop", 1, |engine, player| engine.stop(player.view())),
    ("hold_blend", 3, |engine, player| {
        engine.hold_blend(player.view(), player.maybe(|player| player.number(0.0, 1.0)))
    }),
    ("reset", 1, |engine, player| engine.reset(player.view())),
    ("ease an edit", 2, |engine, player| {
        let camera = player.camera();
        let edited = engine.camera(camera)?.clone().confiner(Confiner::new().softness(player.number(0.0, 1.0)));
        engine.edit_camera_with(camera, edited, Transition::Ease(player.number(0.0, 1.0)))
    }),
    ("set_aspect", 1, |engine, player| engine.set_aspect(player.view(), player.number(0.01, 3.0))),
    ("set_external_pose", 2, |engine, player| {
        engine.set_external_pose(player.view(), player.camera(), player.point(), player.rotation())
    }),
];

fn in_part(_: Result<(), Rejected>) -> Result<(), Error> {
    Ok(())
}

/// A refused round is abandoned.
fn step_in_rounds(engine: &mut Engine, player: &mut Player) -> Result<(), Error> {
    let mut step = engine.begin_step(player.dt())?;
    while step.round().is_some() {
        for probe in step.probes() {
            let finite = Vec3::from(probe.origin).is_finite() && (probe.radius + probe.length).is_finite();
            assert!(finite && Vec3::from(probe.direction).is_normalized(), "{probe:?}");
        }
        let hits: Vec<_> = step.probes().iter().map(|_| player.number(0.0, 20.0)).collect();
        if step.answer(&hits).is_err() {
            break;
        }
    }
    Ok(())
}

/// Leaves enough removed things behind for the next step to reuse slots.
fn churn(engine: &mut Engine, _: &mut Player) -> Result<(), Error> {
    (0..100).try_for_each(|_| engine.add_target(Vec3::ONE).and_then(|target| engine.remove_target(target)))
}

/// By way of a checkpoint, or of bytes where they can be had.
fn replace_by_a_copy(engine: &mut Engine, by_checkpoint: bool) -> Result<(), String> {
    let (mut copy, mut checkpoint) = (crate::busy::extended_engine(), Checkpoint::new());
    copy.set_simd(engine.simd()).unwrap();
    if by_checkpoint || cfg!(not(feature = "save")) {
        engine.checkpoint(&mut checkpoint);
        copy.restore(&checkpoint);
    } else {
        #[cfg(feature = "save")]
        copy.load(&engine.save(&[])).map_err(|error| error.to_string())?;
    }
    *engine = copy;
    Ok(())
}

/// The first view whose pose is not its twin's, with its cameras.
fn difference(engine: &Engine, twin: &Engine) -> String {
    let poses = |view| [engine, twin].map(|engine| engine.pose(view).unwrap());
    let view = engine.views().find(|&view| bits(&poses(view)[..1]) != bits(&poses(view)[1..])).unwrap();
    let status = engine.status(view).unwrap();
    let cameras = [status.blending_from, status.live].map(|camera| engine.camera(camera?).ok());
    format!("{:?} with {status:?}, a horizon of {:?} and {cameras:?}", poses(view), engine.horizon(view))
}

fn nth_call(mut ticket: usize) -> (&'static str, Call) {
    for &(name, weight, call) in CALLS.iter().cycle() {
        match ticket.checked_sub(weight) {
            Some(rest) => ticket = rest,
            None => return (name, call),
        }
    }
    unreachable!("the cycle has no end")
}

fn tickets() -> usize {
    CALLS.iter().map(|&(_, weight, _)| weight).sum()
}

fn config() -> ProptestConfig {
    // `PROPTEST_CASES` asks for a longer search.
    let cases = std::env::var("PROPTEST_CASES").map_or(100, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    /// The twin runs the scalar kernels, in half of the cases with no fast path. It never gets the calls that were refused, and is
    /// often replaced by a copy.
    #[test]
    fn any_calls_keep_poses_sound_and_refused_ones_change_nothing(
        seed in proptest::strategy::Strategy::no_shrink(any::<u64>()),
        wild_odds in proptest::sample::select(&[1000, 30, 8][..]),
        calls in proptest::collection::vec(proptest::strategy::Strategy::no_shrink((0..tickets(), any::<u64>())), 0..300),
    ) {
        let ((mut engine, mut player), (mut twin, _)) = (populated(seed, wild_odds), populated(seed, wild_odds));
        twin.set_simd(Simd::Scalar).unwrap();
        let shortcuts = seed % 2 == 0;
        let mut history = Vec::new();
        for (ticket, seed) in calls {
            let ((name, call), before) = (nth_call(ticket), engine.poses().to_vec());
            history.push(name);
            player.rng.seed(seed);
            let is_step = name.starts_with("step");
            if seed % 4 == 0 {
                prop_assert_eq!(replace_by_a_copy(&mut twin, seed % 8 == 0), Ok(()), "after {:?}", history);
            }
            twin.set_shortcuts(shortcuts);
            let mut twins_player = player.clone();
            let accepted = call(&mut engine, &mut player).is_ok();
            if accepted {
                prop_assert_eq!(call(&mut twin, &mut twins_player), Ok(()), "after {:?}", history);
            }
            prop_assert_eq!(engine.validate(), Ok(()), "after {:?}", history);
            prop_assert!(bits(engine.poses()) == bits(twin.poses()), "{} after {history:?}", difference(&engine, &twin));
            prop_assert_eq!((engine.time(), &player.targets), (twin.time(), &twins_player.targets));
            if !(is_step && accepted) {
                continue;
            }
            prop_assert_eq!((engine.events(), engine.replication_events()), (twin.events(), twin.replication_events()));
            prop_assert!(engine.events().is_sorted_by_key(|event| event.view().slot()));
            for view in engine.views() {
                let pose = engine.pose(view).unwrap();
                let sound = pose.at().is_finite() && pose.quat().is_normalized() && (1.0..=179.0).contains(&pose.fov_deg);
                prop_assert!(sound, "{pose:?} after {history:?}");
                let begins = |event: &Event| matches!(event, Event::Handoff(handoff) if handoff.view == view && handoff.from.is_none());
let may_be_reset = history.contains(&"reset") && engine.events().iter().any(begins);
prop_assert!(may_be_reset || pose.quat().dot(before[view.slot()].quat()) >= -1e-6, "a sign flipped after {history:?}");
                prop_assert_eq!(engine.status(view), twin.status(view));
                prop_assert_eq!(engine.projection(view), twin.projection(view));
                let planes = engine.projection(view).unwrap().frustum().planes;
                prop_assert!(planes.as_flattened().iter().all(|part| part.is_finite()), "{planes:?} after {history:?}");
            }
        }
    }
}
