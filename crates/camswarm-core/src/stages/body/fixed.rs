//! The camera on a pole.

use super::BodyVariant;
use crate::base::settings::{Checker, tracker_settings};
use crate::kernel::body::{BodyKernel, Placement};
use crate::kernel::context::Context;
use crate::kernel::passes::body::BodyCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::path::Path;
use crate::simd::lanes::{Lanes, Nothing};
use crate::simd::math::{Vec3, point};

tracker_settings! {
    /// Stands in one place, like a stadium or security camera.
    pub struct Fixed {
        /// Where it stands, in metres.
        position: [f32; 3] as impl Into<[f32; 3]> = [0.0; 3],
    }
}

impl BodyVariant for Fixed {
    fn code(&self) -> BodyCode {
        BodyCode::of::<Self>()
    }

    fn packed(&self, dt: f64, _: Option<&Path>) -> PackedParams {
        pack(self.params(dt))
    }

    fn check(&self, check: &mut Checker) {
        check.finite("position", &self.position);
    }

    fn shift(&mut self, by: Vec3<f32>) {
        self.position = (point(self.position) + by).bounded().into();
    }
}

#[doc(hidden)]
impl BodyKernel for Fixed {
    const FORGETS: bool = true;
    type Params<F: Lanes> = Vec3<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Vec3<f32> {
        point(self.position)
    }

    #[inline(always)]
    fn place<F: Lanes>(_: Nothing<F>, position: Vec3<F>, cx: &impl Context<F>) -> Placement<F> {
        Placement { position, pivot: cx.subject().point }
    }
}
