//! The chase camera with a half-life for each axis, or a locked one. Without either, `follow` has a leaner kernel.

use super::{Follow, FollowState};
use crate::base::limits::MAX_METRES;
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Shares, Spring, Vec3, metres};

/// The lock of an axis that has none: outside the world.
const FREE: f32 = 4.0 * MAX_METRES;

record! {
    /// A [`Spring`] without the one share that follows from the others, so that three fit a body's parameters.
    pub struct Axis<F> { lag: F, moved: F, velocity: Shares<F> }
}

impl<F: Lanes> Axis<F> {
    #[inline(always)]
    fn spring(self, dt: F) -> Spring<F> {
        let coasting = (self.lag + self.velocity.velocity) * (dt * 0.5);
        let shares = Shares { lag: self.lag, velocity: coasting, moved: self.moved };
        Spring { lag: shares, velocity: self.velocity }
    }
}

record! {
    pub struct Axes<F> { sideways: Axis<F>, depth: Axis<F>, vertical: Axis<F>, locks: Vec3<F> }
}

impl<F: Lanes> Axes<F> {
    #[inline(always)]
    fn springs(self, dt: F) -> [Spring<F>; 3] {
        [self.sideways.spring(dt), self.depth.spring(dt), self.vertical.spring(dt)]
    }
}

impl<F: Lanes> FollowState<F> {
    /// With a spring for each axis.
    #[inline(always)]
    pub fn step(self, [x, y, z]: [Spring<F>; 3], moved: Vec3<F>) -> Self {
        let Self { lag, velocity } = self;
        Self::of_axes([
            x.step(lag.x, velocity.x, moved.x),
            y.step(lag.y, velocity.y, moved.y),
            z.step(lag.z, velocity.z, moved.z),
        ])
    }

    #[inline(always)]
    pub fn steady([x, y, z]: [Spring<F>; 3], moved: Vec3<F>, dt: F) -> Self {
        Self::of_axes([x.steady(moved.x, dt), y.steady(moved.y, dt), z.steady(moved.z, dt)])
    }

    #[inline(always)]
    fn of_axes([x, y, z]: [(F, F); 3]) -> Self {
        Self { lag: Vec3::new(x.0, y.0, z.0), velocity: Vec3::new(x.1, y.1, z.1) }
    }
}

pub struct AxisByAxis<'a>(pub &'a Follow);

pub fn locks_of(follow: &Follow) -> Vec3<f32> {
    follow.locks().map(|lock| lock.map_or(FREE, metres)).into()
}

#[inline(always)]
pub fn locked<F: Lanes>(free: Vec3<F>, locks: Vec3<F>) -> Vec3<F> {
    Vec3::new(
        select(locks.x.below(FREE), locks.x, free.x),
        select(locks.y.below(FREE), locks.y, free.y),
        select(locks.z.below(FREE), locks.z, free.z),
    )
}

/// Turned counter-clockwise about +Z.
#[inline(always)]
fn turned<F: Lanes>(vector: Vec3<F>, sin: F, cos: F) -> Vec3<F> {
    Vec3::new(vector.x * cos - vector.y * sin, vector.x * sin + vector.y * cos, vector.z)
}

impl BodyKernel for AxisByAxis<'_> {
    const PUBLISHES: bool = Follow::PUBLISHES;
    const FORGETS: bool = Follow::FORGETS;
    type Params<F: Lanes> = Axes<F>;
    type State<F: Lanes> = FollowState<F>;

    fn params(&self, dt: f64) -> Axes<f32> {
        let [sideways, depth, vertical] = self.0.halflives().map(|own| {
            let Spring { lag, velocity } = Spring::new(own.unwrap_or(self.0.halflife), dt);
            Axis { lag: lag.lag, moved: lag.moved, velocity }
        });
        Axes { sideways, depth, vertical, locks: locks_of(self.0) }
    }

    #[inline(always)]
    fn wake_moving<F: Lanes>(state: &mut FollowState<F>, axes: Axes<F>, cx: &impl Context<F>) {
        let (Vec3 { x: sin, y: cos, .. }, dt) = (cx.target_rotation().flat_forward(), cx.dt());
        let own = FollowState::steady(axes.springs(dt), turned(cx.subject().moved, sin, cos), dt);
        *state = FollowState { lag: turned(own.lag, -sin, cos), velocity: turned(own.velocity, -sin, cos) };
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut FollowState<F>, axes: Axes<F>, cx: &impl Context<F>) {
        let Vec3 { x: sin, y: cos, .. } = cx.target_rotation().flat_forward();
        let own = FollowState { lag: turned(state.lag, sin, cos), velocity: turned(state.velocity, sin, cos) };
        let own = own.step(axes.springs(cx.dt()), turned(cx.subject().moved, sin, cos));
        *state = FollowState { lag: turned(own.lag, -sin, cos), velocity: turned(own.velocity, -sin, cos) };
    }

    #[inline(always)]
    fn place<F: Lanes>(state: FollowState<F>, axes: Axes<F>, cx: &impl Context<F>) -> Placement<F> {
        let position = locked(cx.subject().point + state.lag, axes.locks);
        Placement { position, pivot: cx.target_position() }
    }
}
