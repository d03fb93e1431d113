//! The camera in the host's hands.

use super::BodyVariant;
use crate::base::settings::tracker_settings;
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::path::Path;
use crate::simd::lanes::{Lanes, Nothing};
use crate::simd::math::Vec3;

tracker_settings! {
    /// Stands where the host puts it, for a free-fly camera or a cutscene. Until then it stands where its view was.
    pub struct External {}
}

impl BodyVariant for External {
    fn code(&self) -> BodyCode {
        BodyCode::of::<Self>()
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        pack(self.params(dt))
    }
}

#[doc(hidden)]
impl BodyKernel for External {
    const HOSTED: bool = true;
    type Params<F: Lanes> = Nothing<F>;
    type State<F: Lanes> = Vec3<F>;

    fn params(&self, _: f64) -> Nothing<f32> {
        Nothing::default()
    }

    #[inline(always)]
    fn place<F: Lanes>(position: Vec3<F>, _: Nothing<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position, pivot: cx.subject().point }
    }
}
