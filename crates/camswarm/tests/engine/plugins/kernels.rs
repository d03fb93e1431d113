//! Plug-ins to test with.

use camswarm::Engine;
use camswarm::plugin::*;

pub fn engine() -> Engine {
    let mut engine = Engine::new();
    let all = [
        Plugin::body::<FollowCopy>(),
        Plugin::body::<Tether>(),
        Plugin::aim::<LookAtCopy>(),
        Plugin::aim::<Spinner>(),
        Plugin::aim::<FirstSight>(),
        Plugin::stage::<Lift>(),
        Plugin::stage::<Bank>(),
    ];
    all.into_iter().for_each(|plugin| engine.register_plugin(plugin).unwrap());
    engine
}

/// 0 while the target point is west of `edge`, and NaN beyond it.
#[inline(always)]
pub fn poison<F: Lanes>(edge: F, cx: &impl Context<F>) -> F {
    select(edge.less_than(cx.subject().point.x), cx.splat(f32::NAN), cx.zero())
}

settings! {
    pub struct FollowCopy: Body = "follow_copy" {}
}

record! {
    pub struct Sprung<F> { lag: Vec3<F>, velocity: Vec3<F> }
}

impl BodyKernel for FollowCopy {
    const PUBLISHES: bool = false;
    type Params<F: Lanes> = Spring<F>;
    type State<F: Lanes> = Sprung<F>;

    fn params(&self, dt: f64) -> Spring<f32> {
        Spring::new(self.halflife, dt)
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut Sprung<F>, spring: Spring<F>, cx: &impl Context<F>) {
        (state.lag, state.velocity) = spring.step(state.lag, state.velocity, cx.subject().moved);
    }

    #[inline(always)]
    fn place<F: Lanes>(state: Sprung<F>, _: Spring<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position: cx.subject().point + state.lag, pivot: cx.target_position() }
    }
}

settings! {
    /// Rests `arm` from the target point times the zoom, or at `post`. Orbit input moves it, a metre for a radian.
    pub struct Tether: Body = "tether" {
        arm: [f32; 3] = [0.0, -4.0, 0.0],
        post: Point = Point([1.0, 2.0, 3.0]),
        is_posted: bool = false,
        /// It refuses a snapshot from further than this.
        within: f32 = 100.0 => 0.0..,
        /// Beyond this x its state is NaN.
        edge: f32 = f32::MAX,
        /// The yaw that it publishes is the square root of this.
        yaw_squared: f32 = 0.0,
    }
}

record! {
    pub struct Rope<F> { decay: Decay<F>, arm: Vec3<F>, post: Vec3<F>, is_posted: F, within: F, edge: F, yaw_squared: F }
}

impl<F: Lanes> Rope<F> {
    #[inline(always)]
    fn rest(self, point: Vec3<F>, cx: &impl Context<F>) -> Vec3<F> {
        select(self.is_posted.is_set(), self.post, point + self.arm * cx.zoom())
    }
}

impl BodyKernel for Tether {
    const ADOPTS: bool = true;
    type Params<F: Lanes> = Rope<F>;
    /// From where it rests.
    type State<F: Lanes> = Vec3<F>;

    fn params(&self, dt: f64) -> Rope<f32> {
        let Self { arm, post, within, edge, yaw_squared, .. } = *self;
        let (decay, is_posted) = (Decay::new(self.halflife, dt), f32::from(self.is_posted));
        Rope { decay, arm: arm.into(), post: post.0.into(), is_posted, within, edge, yaw_squared }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, rope: Rope<F>, cx: &impl Context<F>) {
        *lag = rope.decay.fade(*lag) + Vec3::new(cx.turn().yaw, poison(rope.edge, cx), cx.turn().pitch);
    }

    #[inline(always)]
    fn place<F: Lanes>(lag: Vec3<F>, rope: Rope<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position: rope.rest(cx.subject().point, cx) + lag, pivot: cx.subject().point }
    }

    #[inline(always)]
    fn publish<F: Lanes>(snapshot: SnapshotLanes<F>, _: Vec3<F>, rope: Rope<F>, pivot: Vec3<F>) -> SnapshotLanes<F> {
        snapshot.with_pivot(pivot).with_angles(rope.yaw_squared.sqrt(), pivot.x.zero())
    }

    #[inline(always)]
    fn adopt<F: Lanes>(lag: &mut Vec3<F>, from: SnapshotLanes<F>, rope: Rope<F>, cx: &impl Context<F>) -> F::Mask {
        *lag = from.position - rope.rest(cx.previous_point(), cx);
        lag.length().less_than(rope.within)
    }
}

settings! {
    pub struct LookAtCopy: Aim = "look_at_copy" {
        edge: f32 = f32::MAX,
    }
}

record! {
    pub struct Gaze<F> { decay: Decay<F>, edge: F }
}

impl AimKernel for LookAtCopy {
    type Params<F: Lanes> = Gaze<F>;
    type State<F: Lanes> = Vec3<F>;

    fn params(&self, dt: f64) -> Gaze<f32> {
        Gaze { decay: Decay::new(self.halflife, dt), edge: self.edge }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Vec3<F>, gaze: Gaze<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        *lag = gaze.decay.step(*lag, cx.subject().moved);
        Facing::lagging(*lag, PoseLanes { position: pose.position * (poison(gaze.edge, cx) + 1.0), ..pose }, cx)
    }
}

settings! {
    /// Turns on from its last rotation, which it scales by `length`.
    pub struct Spinner: Aim = "spinner" {
        radians_a_second: f32 = 1.0,
        length: f32 = 1.0,
    }
}

record! {
    pub struct Spin<F> { rate: F, length: F }
}

impl AimKernel for Spinner {
    type Params<F: Lanes> = Spin<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Spin<f32> {
        Spin { rate: self.radians_a_second, length: self.length }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(_: &mut Nothing<F>, spin: Spin<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        let Quat { axis, w } = Quat::level(spin.rate * cx.dt(), cx.zero()) * pose.rotation;
        Facing::rotation(Quat { axis: axis * spin.length, w: w * spin.length })
    }
}

settings! {
    /// Before the aim, rises at a steady speed from when it wakes, and scales the lens.
    pub struct Lift: Stage = "lift" {
        metres: f32 = 0.0,
        metres_a_second: f32 = 0.0,
        /// Added for each metre of its group's radius, and for each unit of the view's aspect.
        by_radius: f32 = 0.0,
        by_aspect: f32 = 0.0,
        lens_factor: f32 = 1.0,
        edge: f32 = f32::MAX,
    }
}

record! {
    pub struct Hoist<F> { metres: F, speed: F, by_radius: F, by_aspect: F, lens_factor: F, edge: F }
}

impl StageKernel for Lift {
    const AT: StagePoint = StagePoint::BeforeAim;
    type Params<F: Lanes> = Hoist<F>;
    type State<F: Lanes> = F;

    fn params(&self, _: f64) -> Hoist<f32> {
        let Self { metres, metres_a_second: speed, by_radius, by_aspect, lens_factor, edge } = *self;
        Hoist { metres, speed, by_radius, by_aspect, lens_factor, edge }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(risen: &mut F, hoist: Hoist<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> PoseLanes<F> {
        *risen = *risen + hoist.speed * cx.dt() + poison(hoist.edge, cx);
        let more = hoist.metres + hoist.by_radius * cx.target_radius() + hoist.by_aspect * cx.aspect();
        let position = pose.position.with_z(pose.position.z + more + *risen);
        PoseLanes { position, fov_deg: pose.fov_deg * hoist.lens_factor, ..pose }
    }
}

settings! {
    /// After the aim, turns about the camera's own axes and then moves along them.
    pub struct Bank: Stage = "bank" {
        radians: [f32; 3] = [0.0; 3],
        metres: [f32; 3] = [0.0; 3],
        edge: f32 = f32::MAX,
    }
}

record! {
    pub struct Lean<F> { turn: Vec3<F>, shift: Vec3<F>, edge: F }
}

impl StageKernel for Bank {
    const AT: StagePoint = StagePoint::AfterAim;
    type Params<F: Lanes> = Lean<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Lean<f32> {
        Lean { turn: self.radians.into(), shift: self.metres.into(), edge: self.edge }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(_: &mut Nothing<F>, lean: Lean<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> PoseLanes<F> {
        let rotation = pose.rotation * Quat::from_vector(lean.turn * (poison(lean.edge, cx) + 1.0));
        PoseLanes { position: pose.position + rotation.rotate(lean.shift), rotation, ..pose }
    }
}

settings! {
    /// Keeps the rotation that its target had when it was fresh. It fails while the target is east of 5 m.
    pub struct FirstSight: Aim = "first_sight" {}
}

impl AimKernel for FirstSight {
    type Params<F: Lanes> = F;
    type State<F: Lanes> = Quat<F>;

    fn params(&self, _: f64) -> f32 {
        5.0
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(kept: &mut Quat<F>, edge: F, _: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        *kept = select(cx.is_fresh(), cx.target_rotation(), *kept);
        kept.w = kept.w + poison(edge, cx);
        Facing::rotation(*kept)
    }
}

settings! {
    pub struct Hoarder: Body = "hoarder" {}
}

record! {
    pub struct Hoard<F> { first: Sprung<F>, second: Sprung<F>, turn: Quat<F>, spare: F, arm: Vec3<F> }
}

impl BodyKernel for Hoarder {
    type Params<F: Lanes> = Nothing<F>;
    type State<F: Lanes> = Hoard<F>;

    fn params(&self, _: f64) -> Nothing<f32> {
        Nothing::default()
    }

    #[inline(always)]
    fn snap<F: Lanes>(state: &mut Hoard<F>, _: Nothing<F>, cx: &impl Context<F>) {
        state.arm.z = state.arm.z + cx.splat(7.0);
    }

    #[inline(always)]
    fn place<F: Lanes>(state: Hoard<F>, _: Nothing<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position: cx.subject().point + state.arm, pivot: cx.target_position() }
    }
}

#[test]
fn a_director_judges_a_body_with_the_most_state_that_is_allowed() {
    assert_eq!(<Hoard<f32> as Record>::FIELDS, camswarm::limits::MAX_STATE_FLOATS);
    let mut engine = Engine::new();
    engine.register_plugin(Plugin::body::<Hoarder>()).unwrap();
    let camera = engine.add_camera(camswarm::Camera::new(Hoarder::new())).unwrap();
    for _ in 0..20 {
        let view = engine.add_view(None, &[camera]).unwrap();
        engine.set_director(view, camswarm::Director::new()).unwrap();
    }
    let step = engine.begin_step(0.1).unwrap();
    assert_eq!(Vec::from_iter(step.probes().iter().map(|probe| probe.length)), [7.0; 20]);
}
