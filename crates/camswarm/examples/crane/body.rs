//! A body: a camera crane, whose jib swings after the target.

use camswarm::plugin::*;

settings! {
    /// A jib on a post. It reaches towards the target point, and stops short of it.
    pub struct Crane: Body = "crane" {
        /// The foot of the post.
        base: Point = Point([0.0; 3]),
        /// The longest that the jib gets, in metres.
        reach: f32 = 8.0 => 0.0..=100.0,
        /// How far short of the target point it stops, in metres.
        standoff: f32 = 5.0 => 0.0..=100.0,
        /// The camera's height above the base, in metres.
        height: f32 = 4.0,
    }
}

record! {
    /// Where the jib's tip is, seen from the base.
    pub struct Jib<F> { yaw: F, length: F, height: F }
}

record! {
    pub struct Build<F> { decay: Decay<F>, base: Vec3<F>, reach: F, standoff: F, height: F }
}

impl<F: Lanes> Build<F> {
    /// Where the jib comes to rest for a target point.
    #[inline(always)]
    fn goal(self, point: Vec3<F>) -> Jib<F> {
        let away = point - self.base;
        let length = (away.flat_length() - self.standoff).at_least(0.0).lesser(self.reach);
        Jib { yaw: away.yaw(), length, height: self.height }
    }
}

#[inline(always)]
fn difference<F: Lanes>(a: Jib<F>, b: Jib<F>) -> Jib<F> {
    Jib { yaw: wrap(a.yaw - b.yaw), length: a.length - b.length, height: a.height - b.height }
}

impl BodyKernel for Crane {
    const ADOPTS: bool = true;
    type Params<F: Lanes> = Build<F>;
    /// How far the jib is from its goal. Zeros are a crane at rest, so the default `snap` will do.
    type State<F: Lanes> = Jib<F>;

    fn params(&self, dt: f64) -> Build<f32> {
        let Self { base, reach, standoff, height, halflife, .. } = *self;
        Build { decay: Decay::new(halflife, dt), base: base.0.into(), reach, standoff, height }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(lag: &mut Jib<F>, build: Build<F>, cx: &impl Context<F>) {
        *lag = build.decay.step(*lag, difference(build.goal(cx.subject().point), build.goal(cx.previous_point())));
    }

    #[inline(always)]
    fn place<F: Lanes>(lag: Jib<F>, build: Build<F>, cx: &impl Context<F>) -> Placement<F> {
        let goal = build.goal(cx.subject().point);
        let tip = Vec3::cylindrical(goal.yaw + lag.yaw, goal.length + lag.length, goal.height + lag.height);
        Placement { position: build.base + tip, pivot: cx.subject().point }
    }

    /// The tip starts where the other camera stood.
    #[inline(always)]
    fn adopt<F: Lanes>(lag: &mut Jib<F>, from: SnapshotLanes<F>, build: Build<F>, cx: &impl Context<F>) -> F::Mask {
        let tip = from.position - build.base;
        let start = Jib { yaw: tip.yaw(), length: tip.flat_length(), height: tip.z };
        *lag = difference(start, build.goal(cx.previous_point()));
        cx.all()
    }
}
