//! The camera in the host's hands.

use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, Nothing};
use crate::math::Vec3;
use crate::path::Path;
use crate::settings::stage_settings;

stage_settings! {
    /// Stands where the host puts it, for a free-fly camera or a cutscene. Until then it stands where its view was.
    pub struct External {}
}

impl BodyVariant for External {
    fn passes(&self) -> &'static BodyPasses {
        const { &BodyPasses::of::<Self>() }
    }

    fn params(&self, _: f64, _: Option<&Path>) -> Params {
        pack(Nothing::<f32>::default())
    }
}

impl Kernel for External {
    const TYPE_NAME: &'static str = "external";
    const HOSTED: bool = true;
    type Params<F: Lanes> = Nothing<F>;
    type State<F: Lanes> = Vec3<F>;

    #[inline(always)]
    fn snap<F: Lanes>(position: Vec3<F>, _: F::Mask, _: Nothing<F>, _: &Context<'_, F>) -> Vec3<F> {
        position
    }

    #[inline(always)]
    fn place<F: Lanes>(position: Vec3<F>, _: Nothing<F>, cx: &Context<'_, F>) -> Placement<F> {
        Placement { position, pivot: cx.subject.point }
    }
}
