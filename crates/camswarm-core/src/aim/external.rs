//! The head in the host's hands.

use super::{AimPasses, AimVariant, Context, Facing, Kernel};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, Nothing};
use crate::math::Quat;
use crate::settings::stage_settings;

stage_settings! {
    /// Has the rotation that the host gives it. Until then it keeps the one that its view had.
    pub struct ExternalAim {}
}

impl AimVariant for ExternalAim {
    fn passes(&self) -> &'static AimPasses {
        const { &AimPasses::of::<Self>() }
    }

    fn params(&self, _: f64) -> Params {
        pack(Nothing::<f32>::default())
    }
}

impl Kernel for ExternalAim {
    const TYPE_NAME: &'static str = "external";
    const HOSTED: bool = true;
    type Params<F: Lanes> = Nothing<F>;
    type State<F: Lanes> = Quat<F>;

    #[inline(always)]
    fn evaluate<F: Lanes>(rotation: &mut Quat<F>, _: Nothing<F>, _: &Context<'_, F>) -> Facing<F> {
        Facing::free(*rotation)
    }
}
