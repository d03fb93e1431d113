//! The camera on a pole.

use super::{BodyPasses, BodyVariant, Context, Kernel, Placement};
use crate::catalog::{Params, pack};
use crate::lanes::{Lanes, Nothing};
use crate::math::Vec3;
use crate::path::Path;
use crate::settings::{Checker, point, stage_settings};

stage_settings! {
    /// Stands in one place, like a stadium or security camera.
    pub struct Fixed {
        /// Where it stands, in metres.
        position: [f32; 3] as impl Into<[f32; 3]> = [0.0; 3],
    }
}

impl BodyVariant for Fixed {
    fn passes(&self) -> &'static BodyPasses {
        const { &BodyPasses::of::<Self>() }
    }

    fn params(&self, _: f64, _: Option<&Path>) -> Params {
        pack(point(self.position))
    }

    fn check(&self, check: &mut Checker) {
        check.finite("position", &self.position);
    }

    fn shift(&mut self, by: Vec3<f32>) {
        self.position = (point(self.position) + by).bounded().into();
    }
}

impl Kernel for Fixed {
    const TYPE_NAME: &'static str = "fixed";
    type Params<F: Lanes> = Vec3<F>;
    type State<F: Lanes> = Nothing<F>;

    #[inline(always)]
    fn place<F: Lanes>(_: Nothing<F>, position: Vec3<F>, cx: &Context<'_, F>) -> Placement<F> {
        Placement { position, pivot: cx.subject.point }
    }
}
