//! Framing for a camera whose aim has angles of its own, and so need not face the group.

use super::kernel::{Eased, Fit, Room};
use super::{FramingSetup, StageVariant};
use crate::kernel::context::Context;
use crate::kernel::passes::stage::StageCode;
use crate::kernel::stage::{StageKernel, StagePoint};
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{TINY, Vec3};
use crate::stages::correction::span::untugged;

/// Framing by lens if it `ZOOMS`, and else by distance.
pub struct Gazing<const ZOOMS: bool> {
    pub setup: FramingSetup,
    /// Whether the aim is `steered`, and not `fixed`.
    pub is_steered: bool,
}

record! {
    pub struct GazingFit<F> { fit: Fit<F>, is_steered: F }
}

impl<const ZOOMS: bool> StageVariant for Gazing<ZOOMS> {
    fn code(&self) -> StageCode {
        if ZOOMS { StageCode::of::<Self>() } else { StageCode::of::<Self>().keeping_lens() }
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

impl<const ZOOMS: bool> StageKernel for Gazing<ZOOMS> {
    const AT: StagePoint = StagePoint::BeforeAim;
    type Params<F: Lanes> = GazingFit<F>;
    type State<F: Lanes> = Eased<F>;

    fn params(&self, dt: f64) -> GazingFit<f32> {
        GazingFit { fit: self.setup.fit(dt), is_steered: f32::from(self.is_steered) }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        state: &mut Eased<F>,
        GazingFit { fit, is_steered }: GazingFit<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> PoseLanes<F> {
        let forward: Vec3<F> =
            cx.horizon().rotate(select(is_steered.is_set(), cx.gaze(), cx.fixed_rotation()).forward());
        let depth = (untugged(cx) - pose.position).dot(forward);
        // The sphere about a point on the line of sight that holds the group.
        let reach = cx.target_radius() + (cx.target_position() - pose.position - forward * depth).length();
        if ZOOMS {
            let (room, ahead) = (Room::new(fit, cx.aspect()), depth.at_least(0.0));
            let slope = reach / (ahead * ahead - reach * reach).at_least(TINY).sqrt();
            let height = fit.height_for(slope, room, fit.widest_crowding(room));
            return PoseLanes { fov_deg: fit.zoom(state, height, cx), ..pose };
        }
        let wanted = (reach * fit.distance_per_reach(pose.fov_deg, cx.aspect())).within(fit.nearest, fit.furthest);
        let distance = (depth + state.follow(wanted - depth, fit.decay, cx)).within(fit.nearest, fit.furthest);
        PoseLanes { position: pose.position - forward * (distance - depth), ..pose }
    }
}
