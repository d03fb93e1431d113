//! Copies of `follow` as a user would write them.

use camswarm::plugin::*;
use camswarm::{Body, Camera, Engine};
use camswarm_workloads::{Fallible, Workload, chase};

settings! {
    pub struct FollowCopy: Body = "follow_copy" {}
}

record! {
    pub struct Sprung<F> { lag: Vec3<F>, velocity: Vec3<F> }
}

impl BodyKernel for FollowCopy {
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

/// Its spring is worked out for every camera, since a driver has no parameters.
impl Driver for FollowCopy {
    type State = (glam::Vec3, glam::Vec3);

    fn update(&self, (lag, velocity): &mut Self::State, rig: &mut Rig) {
        let lanes = |vector: glam::Vec3| Vec3::from(vector.to_array());
        let next = Spring::new(self.halflife, rig.dt.into()).step(lanes(*lag), lanes(*velocity), lanes(rig.moved));
        (*lag, *velocity) = (glam::Vec3::from_array(next.0.into()), glam::Vec3::from_array(next.1.into()));
        rig.position = rig.point + *lag;
    }
}

/// The steady workload, with its body as this edition of [`FollowCopy`].
pub fn steady(plugin: Plugin, views: usize) -> Fallible<Workload> {
    let Body::Follow(chase) = chase().body else { return Err("the steady camera is no `follow`".into()) };
    let (mut engine, copy) = (Engine::new(), FollowCopy::new().offset(chase.offset).halflife(chase.halflife));
    engine.register_plugin(plugin)?;
    let mut workload = Workload::steady_in(engine, Camera::new(copy), views)?;
    workload.warm_up()?;
    Ok(workload)
}
