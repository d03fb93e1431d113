//! The chase camera.

use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, record};
use crate::math::{Spring, Vec3};
use crate::path::Path;
use crate::settings::stage_settings;

stage_settings! {
    /// A critically damped spring to the target point. It neither publishes nor adopts.
    pub struct Follow {}
}

impl BodyVariant for Follow {
    fn passes(&self) -> &'static BodyPasses {
        const { &BodyPasses::of::<Self>() }
    }

    fn params(&self, dt: f64, _: Option<&Path>) -> Params {
        pack(Spring::new(self.halflife, dt))
    }
}

record! {
    pub struct State<F> {
        /// From the target point, in metres.
        lag: Vec3<F>,
        velocity: Vec3<F>,
    }
}

impl Kernel for Follow {
    const TYPE_NAME: &'static str = "follow";
    const PUBLISHES: bool = false;
    type Params<F: Lanes> = Spring<F>;
    type State<F: Lanes> = State<F>;

    #[inline(always)]
    fn evaluate<F: Lanes>(state: State<F>, spring: Spring<F>, cx: &Context<'_, F>) -> State<F> {
        let (lag, velocity) = spring.step(state.lag, state.velocity, cx.subject.moved);
        State { lag, velocity }
    }

    #[inline(always)]
    fn place<F: Lanes>(state: State<F>, _: Spring<F>, cx: &Context<'_, F>) -> Placement<F> {
        Placement { position: cx.subject.point + state.lag, pivot: cx.target }
    }
}
