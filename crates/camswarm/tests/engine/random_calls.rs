//! Random sequences of every public call, good and bad.
//!
//! To cover a new call, add a row to [`CALLS`]; for a new setting, draw it in [`Player::definition`].

use proptest::prelude::{ProptestConfig, any, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;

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
    ("shift_origin", 1, |engine, player| engine.shift_origin(player.point())),
    ("add_target", 2, |engine, player| engine.add_target(player.point()).map(|new| player.targets.push(new))),
    ("set_target", 6, |engine, player| engine.set_target(player.target(), player.point(), player.rotation())),
    ("set_target_position", 3, |engine, player| engine.set_target_position(player.target(), player.point())),
    ("set_targets", 1, |engine, player| {
        in_part(engine.set_targets([(); 3].map(|()| (player.target(), player.point(), player.rotation()))))
    }),
    ("warp_target", 2, |engine, player| engine.warp_target(player.target(), player.point())),
    ("remove_target", 1, |engine, player| engine.remove_target(player.target())),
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

/// The source of arguments. It keeps handles after they have gone stale.
#[derive(Clone)]
struct Player {
    rng: Rng,
    /// One number in this many is extreme or not finite.
    wild_odds: u32,
    views: Vec<ViewId>,
    targets: Vec<TargetId>,
    cameras: Vec<CameraId>,
    zones: Vec<ZoneId>,
}

impl Player {
    fn handle<H: Copy + From<u64>>(rng: &mut Rng, known: &[H]) -> H {
        if rng.u32(..40) == 0 { H::from(pick(rng, &[0, 1 << 32, 2 << 32 | 1, u64::MAX])) } else { pick(rng, known) }
    }

    fn view(&mut self) -> ViewId {
        Self::handle(&mut self.rng, &self.views)
    }

    fn target(&mut self) -> TargetId {
        Self::handle(&mut self.rng, &self.targets)
    }

    fn camera(&mut self) -> CameraId {
        Self::handle(&mut self.rng, &self.cameras)
    }

    fn zone(&mut self) -> ZoneId {
        Self::handle(&mut self.rng, &self.zones)
    }

    fn volume(&mut self) -> Zone {
        let mut zone = Zone::new().centre(self.point()).heading_deg(self.signed(400.0));
        [zone.aim_tug, zone.position_tug] =
            [(); 2].map(|()| self.maybe(|player| Tug::new().point(player.point()).strength(player.number(0.0, 1.0))));
        zone = zone.hysteresis(self.number(0.0, 3.0)).halflife(self.number(0.0, 1.0));
        if self.rng.bool() { zone.radius(self.number(0.0, 15.0)) } else { zone.size(self.point().map(f32::abs)) }
    }

    fn composer(&mut self) -> Composer {
        let limit = [(); 2].map(|()| self.number(0.0, 1.0));
        let aim = Composer::new().hard_limit(limit).place(limit.map(|limit| limit * self.signed(1.0)));
        let aim = aim.dead_zone([(); 2].map(|()| self.number(0.0, 0.5)));
        aim.look_ahead(self.number(0.0, 10.0)).look_ahead_halflife(self.number(0.01, 1.0))
    }

    fn corrected(&mut self, mut camera: Camera) -> Camera {
        camera.framing = self.maybe(|player| {
            Framing::new()
                .mode(pick(&mut player.rng, &[FramingMode::Distance, FramingMode::Fov, FramingMode::Both]))
                .fill(player.number(0.01, 2.0))
                .distance_range([player.number(0.0, 5.0), player.number(5.0, 50.0)])
                .fov_range_deg([player.number(1.0, 50.0), player.number(50.0, 179.0)])
                .halflife(player.number(0.0, 1.0))
        });
        camera.confiner = self.maybe(|player| {
            let (min, max) = (player.point().map(|part| -part.abs()), player.point().map(f32::abs));
            Confiner::new().min(min).max(max).softness(player.number(0.0, 3.0))
        });
        camera.tuggable(self.rng.bool())
    }

    fn role(&mut self) -> &'static str {
        pick(&mut self.rng, &["killer", "ball"])
    }

    fn maybe<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.rng.bool().then(|| draw(self))
    }

    fn number(&mut self, low: f32, high: f32) -> f32 {
        const WILD: [f32; 10] = [f32::NAN, f32::INFINITY, 1e30, -1e30, f32::MAX, 1e9, 1e-42, 1e-20, 2e-6, -1.0];
        match self.rng.u32(..8) {
            _ if self.rng.u32(..self.wild_odds) == 0 => pick(&mut self.rng, &WILD),
            0 => 0.0_f32.clamp(low, high),
            1 => pick(&mut self.rng, &[low, high]),
            _ => between(&mut self.rng, low, high),
        }
    }

    fn signed(&mut self, reach: f32) -> f32 {
        self.number(-reach, reach)
    }

    fn dt(&mut self) -> f64 {
        const RARE: [f64; 9] = [0.0, 0.0, 1e-300, 2e-6, 5.0, 3.2e7, f64::MAX, f64::NAN, -1.0];
        if self.rng.u32(..6) == 0 { pick(&mut self.rng, &RARE) } else { self.rng.f64() * 0.1 }
    }

    /// Often at the origin or straight above it, where directions are undefined.
    fn point(&mut self) -> [f32; 3] {
        match self.rng.u32(..6) {
            0 => [0.0; 3],
            1 => [0.0, 0.0, self.signed(10.0)],
            _ => [(); 3].map(|()| self.signed(10.0)),
        }
    }

    fn rotation(&mut self) -> [f32; 4] {
        let upside_down = [0.0, 1.0, 0.0, 0.0];
        if self.rng.u32(..8) == 0 { upside_down } else { [(); 4].map(|()| self.signed(1.0)) }
    }

    fn blend(&mut self) -> Blend {
        let (blend, rng) = (Blend::new().duration(self.number(0.0, 1.5)), &mut self.rng);
        blend
            .easing(pick(rng, Easing::ALL))
            .shape(pick(rng, &SHAPES))
            .pivot(pick(rng, &PIVOTS))
            .inherit_state(rng.bool())
    }

    fn transition(&mut self) -> Transition {
        match self.rng.u32(..4) {
            0 => Transition::Cut,
            1 => Transition::CutBeyond(self.number(0.0, 20.0)),
            _ => Transition::Blend(self.blend()),
        }
    }

    fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::new(self.point(), self.point());
        snapshot.pivot = self.maybe(Self::point);
        snapshot.angles_deg = self.maybe(|player| [player.signed(400.0), player.signed(100.0)]);
        snapshot
    }

    fn definition(&mut self) -> Camera {
        macro_rules! watching {
            ($stage:expr) => {{
                let mut stage = $stage.offset(self.point()).relative(self.rng.bool()).halflife(self.number(0.0, 1.0));
                stage.target = self.maybe(Self::role).map(String::from);
                stage.into()
            }};
        }
        let body: Body = match self.rng.u32(..9) {
            0 if self.rng.bool() => watching!(Follow::new()),
            0 => {
                let mut body = Follow::new().sideways_halflife(self.number(0.0, 1.0));
                body.lock_z = self.maybe(|player| player.signed(9.0));
                watching!(body)
            }
            1 => watching!(orbit(self.signed(400.0), self.signed(90.0), self.number(0.0, 9.0))),
            2 | 3 => {
                let [low, mid, high] = [(); 3].map(|()| Band::new(self.signed(5.0), self.number(0.0, 5.0)));
                let shape = OrbitShape::new().low(low).mid(mid).high(high).roundness(self.number(0.0, 1.0));
                let mut body = DynamicOrbit::new().shape(shape).yaw_deg(self.signed(400.0)).resume(self.rng.bool());
                body.orbit_halflife = self.maybe(|player| player.number(0.0, 1.0));
                watching!(body.pitch_range_deg([self.number(-90.0, 0.0), self.number(0.0, 90.0)]))
            }
            4 => {
                let mut body = LeadingFollow::new().inner_radius(self.number(0.0, 3.0));
                body.recenter_after = self.maybe(|player| player.number(0.0, 0.3));
                watching!(body.outer_radius(self.number(3.0, 9.0)))
            }
            5 | 6 => {
                let points: Vec<_> = (0..self.rng.usize(2..6)).map(|_| self.point()).collect();
                let mut body = Track::new().points(points).closed(self.rng.bool()).resume(self.rng.bool());
                body.curve = pick(&mut self.rng, &[Curve::Smooth, Curve::Straight]);
                body.speed = self.maybe(|player| player.signed(20.0));
                watching!(body.start(self.number(0.0, 1.0)).adopt_within(self.number(0.0, 30.0)))
            }
            7 => watching!(Fixed::new().position(self.point())),
            _ => watching!(External::new()),
        };
        let aim: Aim = match self.rng.u32(..6) {
            0 => {
                let aim = ClampedLook::new().heading_deg(self.signed(400.0));
                watching!(aim.yaw_limit_deg(self.number(0.0, 180.0)).pitch_limit_deg(self.number(0.0, 90.0)))
            }
            1 => watching!(Match::new()),
            2 => watching!(ExternalAim::new()),
            3 => watching!(self.composer()),
            _ => watching!(LookAt::new()),
        };
        let lens = Lens::new().fov_deg(self.number(1.0, 179.0)).near(self.number(0.01, 1.0));
        let lens = lens.dutch_deg(self.maybe(|player| player.signed(180.0)).unwrap_or(0.0));
        let collision = self.maybe(|player| {
            let collision = Collision::new().margin(player.number(0.0, 1.0)).hold(player.number(0.0, 0.3));
            collision.halflife(player.number(0.0, 1.0)).height(player.signed(2.0))
        });
        let noise =
            self.maybe(|player| Noise::new().position(player.number(0.0, 1.0)).rotation_deg(player.number(0.0, 45.0)));
        let camera =
            Camera::new(body).aim(aim).lens(lens).collision(collision).noise(noise).enabled(self.rng.u32(..8) > 0);
        if self.rng.u32(..3) == 0 { self.corrected(camera) } else { camera }
    }
}

/// A few of everything, so that the first calls have something to act on.
fn populated(seed: u64, wild_odds: u32) -> (Engine, Player) {
    let (mut engine, rng) = (Engine::new(), Rng::with_seed(seed));
    let mut player =
        Player { rng, wild_odds, views: Vec::new(), targets: Vec::new(), cameras: Vec::new(), zones: Vec::new() };
    player.zones.push(engine.add_zone(Zone::new().radius(5.0)).unwrap());
    while player.cameras.len() < 5 {
        let added = engine.add_camera(player.definition());
        player.cameras.extend(added);
    }
    engine.set_blend(None, None, Blend::new().shape(pick(&mut player.rng, &SHAPES)).inherit_state(true)).unwrap();
    for index in 0..3 {
        player.targets.push(engine.add_target([index as f32, 0.0, 0.0]).unwrap());
        player.views.push(engine.add_view(player.targets[index], &player.cameras).unwrap());
    }
    player.targets.push(engine.add_group(Vec3::ZERO, Group::new()).unwrap());
    engine.set_member(player.targets[3], player.targets[0], Member::new()).unwrap();
    (engine, player)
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

    /// The twin runs the scalar kernels, and never gets the calls that were refused.
    #[test]
    fn any_calls_keep_poses_sound_and_refused_ones_change_nothing(
        seed in proptest::strategy::Strategy::no_shrink(any::<u64>()),
        wild_odds in proptest::sample::select(&[1000, 30, 8][..]),
        calls in proptest::collection::vec(proptest::strategy::Strategy::no_shrink((0..tickets(), any::<u64>())), 0..300),
    ) {
        let ((mut engine, mut player), (mut twin, _)) = (populated(seed, wild_odds), populated(seed, wild_odds));
        twin.set_simd(Simd::Scalar).unwrap();
        let mut history = Vec::new();
        for (ticket, seed) in calls {
            let ((name, call), before) = (nth_call(ticket), engine.poses().to_vec());
            history.push(name);
            player.rng.seed(seed);
            let mut twins_player = player.clone();
            if call(&mut engine, &mut player).is_ok() {
                prop_assert_eq!(call(&mut twin, &mut twins_player), Ok(()), "after {:?}", history);
            }
            prop_assert_eq!(engine.validate(), Ok(()), "after {:?}", history);
            prop_assert!(bits(engine.poses()) == bits(twin.poses()), "{:?} and {:?} after {history:?}", engine.poses(), twin.poses());
            prop_assert_eq!((engine.events(), engine.time()), (twin.events(), twin.time()));
            if !name.starts_with("step") {
                continue;
            }
            prop_assert!(engine.events().is_sorted_by_key(|event| event.view().slot()));
            for view in engine.views() {
                let pose = engine.pose(view).unwrap();
                let sound = pose.at().is_finite() && pose.quat().is_normalized() && (1.0..=179.0).contains(&pose.fov_deg);
                prop_assert!(sound, "{pose:?} after {history:?}");
                prop_assert!(pose.quat().dot(before[view.slot()].quat()) >= -1e-6, "a sign flipped after {history:?}");
                prop_assert_eq!(engine.status(view), twin.status(view));
                let planes = engine.projection(view).unwrap().frustum().planes;
                prop_assert!(planes.as_flattened().iter().all(|part| part.is_finite()), "{planes:?} after {history:?}");
            }
        }
    }
}
