//! Arguments for random calls, good and bad.

use crate::plugins::kernels::{Bank, Lift, LookAtCopy, Spinner, Tether};
use crate::support::*;

/// The source of arguments. It keeps handles after they have gone stale.
#[derive(Clone)]
pub struct Player {
    pub rng: Rng,
    /// One number in this many is extreme or not finite.
    wild_odds: u32,
    pub views: Vec<ViewId>,
    pub targets: Vec<TargetId>,
    pub cameras: Vec<CameraId>,
    pub zones: Vec<ZoneId>,
    pub links: Vec<LinkId>,
    pub sequences: Vec<SequenceId>,
}

impl Player {
    fn handle<H: Copy + From<u64>>(rng: &mut Rng, known: &[H]) -> H {
        if rng.u32(..40) == 0 { H::from(pick(rng, &[0, 1 << 32, 2 << 32 | 1, u64::MAX])) } else { pick(rng, known) }
    }

    pub fn view(&mut self) -> ViewId {
        Self::handle(&mut self.rng, &self.views)
    }

    pub fn target(&mut self) -> TargetId {
        Self::handle(&mut self.rng, &self.targets)
    }

    pub fn camera(&mut self) -> CameraId {
        Self::handle(&mut self.rng, &self.cameras)
    }

    pub fn zone(&mut self) -> ZoneId {
        Self::handle(&mut self.rng, &self.zones)
    }

    pub fn link(&mut self) -> LinkId {
        Self::handle(&mut self.rng, &self.links)
    }

    pub fn sequence(&mut self) -> SequenceId {
        Self::handle(&mut self.rng, &self.sequences)
    }

    pub fn shots(&mut self) -> Sequence {
        let mut sequence = Sequence::new(
            [(); 2].map(|()| Shot::new(self.camera(), self.number(0.01, 0.5)).transition(self.transition())),
        );
        sequence.hand_back = self.maybe(Self::blend);
        sequence
    }

    fn third_person(&mut self) -> ThirdPerson {
        let body = ThirdPerson::new().distance(self.number(0.0, 9.0)).shoulder(self.point()).resume(self.rng.bool());
        let body = body.heading_deg(self.signed(400.0)).pitch_deg(self.signed(99.0)).pitch_range_deg([-89.0, 89.0]);
        let mut body = body.turn_halflife(self.number(0.0, 1.0)).recenter_halflife(self.number(0.0, 1.0));
        [body.max_lag, body.recenter_after] = [3.0, 0.3].map(|most| self.maybe(|player| player.number(0.0, most)));
        body.lock_on = self.maybe(Self::role).map(String::from);
        body
    }

    fn slide(&mut self) -> Slide {
        let Composer { place, dead_zone, hard_limit, look_ahead, look_ahead_halflife, .. } = self.composer();
        let body = Slide::new().place(place).dead_zone(dead_zone).hard_limit(hard_limit).look_ahead(look_ahead);
        body.look_ahead_halflife(look_ahead_halflife).distance(self.number(0.01, 20.0))
    }

    pub fn replication(&mut self) -> Replication {
        let [position, rotation] =
            [(); 2].map(|()| pick(&mut self.rng, &["none", "linear", "hermite", "hermite", "trailing"]));
        let buffer = pick(&mut self.rng, &[8, 8, 8, 20, 0, usize::MAX]);
        Replication::new().position_interpolation(position).rotation_interpolation(rotation).buffer(buffer)
    }

    pub fn packet(&mut self, time: f64) -> Packet {
        let packet = match self.rng.u32(..8) {
            0 => Packet::from_millis(self.rng.u32(..), self.point()),
            _ => Packet::new(time + f64::from(self.signed(0.3)), self.point()),
        };
        packet.rotation(self.rotation()).scale(self.point()).teleport(self.rng.u32(..8) == 0)
    }

    pub fn volume(&mut self) -> Zone {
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
                .height_range([player.number(0.1, 5.0), player.number(5.0, 50.0)])
                .halflife(player.number(0.0, 1.0))
        });
        camera.confiner = self.maybe(|player| {
            let (min, max) = (player.point().map(|part| -part.abs()), player.point().map(f32::abs));
            Confiner::new()
                .min(min)
                .max(max)
                .softness(player.number(0.0, 3.0))
                .picture(matches!(camera.aim, Aim::Fixed(_)) && player.rng.bool())
        });
        let lift =
            self.maybe(|player| Lift::new().metres_a_second(player.signed(2.0)).lens_factor(player.number(0.0, 4.0)));
        let bank = self.maybe(|player| Bank::new().radians(player.point()).edge(player.number(0.0, 30.0)));
        camera.stages.extend(lift.map(Into::into).into_iter().chain(bank.map(Into::into)));
        camera.tuggable(self.rng.bool())
    }

    pub fn role(&mut self) -> &'static str {
        pick(&mut self.rng, &["killer", "ball"])
    }

    pub fn maybe<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.rng.bool().then(|| draw(self))
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        const WILD: [f32; 10] = [f32::NAN, f32::INFINITY, 1e30, -1e30, f32::MAX, 1e9, 1e-42, 1e-20, 2e-6, -1.0];
        match self.rng.u32(..8) {
            _ if self.rng.u32(..self.wild_odds) == 0 => pick(&mut self.rng, &WILD),
            0 => 0.0_f32.clamp(low, high),
            1 => pick(&mut self.rng, &[low, high]),
            _ => between(&mut self.rng, low, high),
        }
    }

    pub fn signed(&mut self, reach: f32) -> f32 {
        self.number(-reach, reach)
    }

    pub fn dt(&mut self) -> f64 {
        const RARE: [f64; 9] = [0.0, 0.0, 1e-300, 2e-6, 5.0, 3.2e7, f64::MAX, f64::NAN, -1.0];
        if self.rng.u32(..6) == 0 { pick(&mut self.rng, &RARE) } else { self.rng.f64() * 0.1 }
    }

    /// Often at the origin or straight above it, where directions are undefined.
    pub fn point(&mut self) -> [f32; 3] {
        match self.rng.u32(..6) {
            0 => [0.0; 3],
            1 => [0.0, 0.0, self.signed(10.0)],
            _ => [(); 3].map(|()| self.signed(10.0)),
        }
    }

    pub fn rotation(&mut self) -> [f32; 4] {
        let upside_down = [0.0, 1.0, 0.0, 0.0];
        if self.rng.u32(..8) == 0 { upside_down } else { [(); 4].map(|()| self.signed(1.0)) }
    }

    pub fn blend(&mut self) -> Blend {
        let (mut blend, curve) =
            (Blend::new().duration(self.number(0.0, 1.5)), [0.0, -4.0, 0.0, -4.0].map(|low| self.number(low, 1.0)));
        let rng = &mut self.rng;
        blend.curve = (rng.u8(..4) == 0).then_some(curve);
        blend
            .lens(pick(rng, &[BlendLens::Fov, BlendLens::Size]))
            .easing(pick(rng, Easing::ALL))
            .shape(pick(rng, &SHAPES))
            .pivot(pick(rng, &PIVOTS))
            .inherit_state(rng.bool())
    }

    pub fn transition(&mut self) -> Transition {
        match self.rng.u32(..5) {
            0 => Transition::Cut,
            2 => Transition::Ease(self.number(0.0, 1.0)),
            1 => Transition::CutBeyond(self.number(0.0, 20.0)),
            _ => Transition::Blend(self.blend()),
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::new(self.point(), self.point());
        snapshot.pivot = self.maybe(Self::point);
        snapshot.angles_deg = self.maybe(|player| [player.signed(400.0), player.signed(100.0)]);
        snapshot
    }

    pub fn definition(&mut self) -> Camera {
        macro_rules! watching {
            ($stage:expr) => {{
                let mut stage = $stage.offset(self.point()).relative(self.rng.bool()).halflife(self.number(0.0, 1.0));
                stage.target = self.maybe(Self::role).map(String::from);
                stage.into()
            }};
        }
        let body: Body = match self.rng.u32(..13) {
            0 if self.rng.bool() => watching!(Follow::new()),
            0 => {
                let mut body = Follow::new().sideways_halflife(self.number(0.0, 1.0));
                body.lock_z = self.maybe(|player| player.signed(9.0));
                let mut body = watching!(body);
                if let (Body::Follow(chase), true) = (&mut body, self.rng.bool()) {
                    chase.axes = pick(&mut self.rng, &[FollowAxes::Heading, FollowAxes::Target, FollowAxes::World]);
                    chase.max_lag = self.maybe(|player| player.number(0.0, 3.0));
                    chase.turn_halflife = self.maybe(|player| player.number(0.0, 1.0));
                    (chase.level, chase.relative) = (self.rng.bool(), true);
                }
                body
            }
            1 => watching!(orbit(self.signed(400.0), self.signed(90.0), self.number(0.0, 9.0))),
            2 | 3 => {
                let [low, mid, high] = [(); 3].map(|()| Band::new(self.signed(5.0), self.number(0.0, 5.0)));
                let shape = OrbitShape::new().low(low).mid(mid).high(high).roundness(self.number(0.0, 1.0));
                let mut body = DynamicOrbit::new().shape(shape).yaw_deg(self.signed(400.0)).resume(self.rng.bool());
                body.recenter_after = self.maybe(|player| player.number(0.0, 0.3));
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
                if body.speed.is_none() && self.rng.bool() {
                    body.keys = [0.0, 1.0]
                        .map(|from| TrackKey::new(self.number(from, from + 0.9), self.number(0.0, 1.0)))
                        .into();
                }
                watching!(body.start(self.number(0.0, 1.0)).adopt_within(self.number(0.0, 30.0)))
            }
            7 => watching!(Fixed::new().position(self.point())),
            8 => {
                let body = Tether::new().arm(self.point()).within(self.number(0.0, 30.0)).edge(self.number(0.0, 30.0));
                watching!(body.yaw_squared(self.number(-1.0, 9.0)).is_posted(self.rng.bool()))
            }
            9 | 10 => watching!(self.third_person()),
            11 => watching!(self.slide()),
            _ => watching!(External::new()),
        };
        let aim: Aim = match self.rng.u32(..9) {
            kind if kind == 8 || matches!(body, Body::Slide(_)) => {
                FixedAim::new().heading_deg(self.signed(400.0)).pitch_deg(self.signed(90.0)).into()
            }
            _ if matches!(body, Body::ThirdPerson(_)) && self.rng.bool() => Steered::new().into(),
            0 => {
                let aim = ClampedLook::new().heading_deg(self.signed(400.0));
                watching!(aim.yaw_limit_deg(self.number(0.0, 180.0)).pitch_limit_deg(self.number(0.0, 90.0)))
            }
            1 => watching!(Match::new()),
            2 => watching!(ExternalAim::new()),
            3 => watching!(self.composer()),
            4 => watching!(LookAtCopy::new().edge(self.number(0.0, 30.0))),
            5 if self.rng.bool() => watching!(Spinner::new().length(self.number(0.0, 2.0))),
            _ => watching!(LookAt::new()),
        };
        let lens = Lens::new().fov_deg(self.number(1.0, 179.0)).near(self.number(0.01, 1.0));
        let mut lens = lens.dutch_deg(self.maybe(|player| player.signed(180.0)).unwrap_or(0.0));
        lens.orthographic_height = (self.rng.u32(..4) == 0).then(|| self.number(0.01, 30.0));
        let collision = self.maybe(|player| {
            let collision = Collision::new().margin(player.number(0.0, 1.0)).hold(player.number(0.0, 0.3));
            let [min_distance, ignore_for] =
                [2.0, 0.3].map(|most| player.maybe(|player| player.number(0.0, most)).unwrap_or(0.0));
            collision
                .halflife(player.number(0.0, 1.0))
                .height(player.signed(2.0))
                .min_distance(min_distance)
                .ignore_for(ignore_for)
        });
        lens.orthographic_height = lens.orthographic_height.filter(|_| collision.is_none());
        let noise =
            self.maybe(|player| Noise::new().position(player.number(0.0, 1.0)).rotation_deg(player.number(0.0, 45.0)));
        let camera = Camera::new(body)
            .aim(aim)
            .lens(lens)
            .collision(collision)
            .noise(noise)
            .enabled(self.rng.u32(..8) > 0)
            .wake(pick(&mut self.rng, &[Wake::Still, Wake::Moving]));
        if self.rng.u32(..3) == 0 { self.corrected(camera) } else { camera }
    }
}

/// A few of everything, so that the first calls have something to act on.
pub fn populated(seed: u64, wild_odds: u32) -> (Engine, Player) {
    let (mut engine, rng) = (crate::busy::extended_engine(), Rng::with_seed(seed));
    let mut player = Player {
        rng,
        wild_odds,
        views: Vec::new(),
        targets: Vec::new(),
        cameras: Vec::new(),
        zones: Vec::new(),
        links: Vec::new(),
        sequences: Vec::new(),
    };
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
    player.sequences.push(engine.add_sequence(Sequence::new([Shot::new(player.cameras[4], 0.3)])).unwrap());
    player.links.push(engine.add_link(Link::new()).unwrap());
    engine.replicate(player.targets[2], player.links[0], &Replication::new()).unwrap();
    (engine, player)
}
