//! The orthographic lens. It keeps the picture's height, and gives the pose the field of view that shows as much at the
//! subject's depth, so that aims, blends and effects need not know the difference.

use super::StageVariant;
use super::confiner::{Confiner, Walls};
use super::edges::Beam;
use super::framing::kernel::Eased;
use super::span::{Span, SpanSetup, untugged};
use crate::kernel::context::Context;
use crate::kernel::passes::stage::StageCode;
use crate::kernel::stage::{StageKernel, StagePoint};
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::{FOV_RANGE_DEG, PoseLanes};
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::fov_of;

/// The least half height, in metres, which keeps a projection finite.
pub const LEAST_HALF_HEIGHT: f32 = 1e-6;

pub struct Orthographic {
    pub half_height: SpanSetup,
    pub has_fixed_aim: bool,
    /// A confiner of the picture's edges. It runs here, where the height is known.
    pub edges: Option<Confiner>,
}

record! {
    pub struct Parallel<F> { span: Span<F>, has_fixed_aim: F, has_walls: F, walls: Walls<F> }
}

impl StageVariant for Orthographic {
    fn code(&self) -> StageCode {
        StageCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

impl StageKernel for Orthographic {
    const AT: StagePoint = StagePoint::BeforeAim;

    type Params<F: Lanes> = Parallel<F>;
    /// Half the picture's height, in metres.
    type State<F: Lanes> = Eased<F>;

    fn params(&self, dt: f64) -> Parallel<f32> {
        let (has_fixed_aim, has_walls) = (f32::from(self.has_fixed_aim), f32::from(self.edges.is_some()));
        Parallel {
            span: self.half_height.span(dt),
            has_fixed_aim,
            has_walls,
            walls: self.edges.unwrap_or_default().params(dt),
        }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        state: &mut Eased<F>,
        lens: Parallel<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> PoseLanes<F> {
        let half_height = lens.span.follow(
            state,
            #[inline(always)]
            || cx.splat(1.0),
            cx,
        );
        let (subject, horizon, rotation, mut position) =
            (untugged(cx), cx.horizon(), cx.fixed_rotation(), pose.position);
        if cx.any(lens.has_walls.is_set()) {
            let beam = Beam { horizon, rotation, half_height, spread: cx.zero(), aspect: cx.aspect() };
            position = select(lens.has_walls.is_set(), beam.confined(position, subject, lens.walls), position);
        }
        let line = subject - position;
        // A subject that is beside the camera, or behind it, says little of what the picture should stand for.
        let ahead = line.dot(horizon.rotate(rotation.forward())).greater(line.length() * 0.25);
        let depth = select(lens.has_fixed_aim.is_set(), ahead, line.length());
        PoseLanes { position, fov_deg: fov_of(half_height, depth).between(FOV_RANGE_DEG[0], FOV_RANGE_DEG[1]), ..pose }
    }
}
