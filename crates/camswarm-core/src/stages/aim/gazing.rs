//! The aims that face along angles of their own, wherever that puts their subject. They watch what their body does.

use super::AimVariant;
use super::showing::{NEAR_VERTICAL, spot_of};
use crate::base::settings::{Checker, Tracker, Tracking, settings};
use crate::kernel::aim::{AimKernel, Direction, Facing};
use crate::kernel::context::Context;
use crate::kernel::passes::aim::AimCode;
use crate::kernel::tuning::{PackedParams, pack};
use crate::model::pose::PoseLanes;
use crate::model::screen::{Region, ScreenPoint, Sight};
use crate::simd::lanes::{Lanes, Nothing};
use crate::simd::math::{Quat, Vec3};

/// Its look point is level with its subject but no nearer than this, in metres, so that a blend turns to it gently.
const NEAREST_FOCUS: f32 = 4.0;

settings! {
    /// Faces exactly along the heading and pitch of a `third_person` body.
    #[derive(Copy)]
    pub struct Steered {}
}

settings! {
    /// Always faces one way, horizon level.
    #[derive(Copy)]
    pub struct FixedAim {
        /// In degrees counter-clockwise from +Y.
        heading_deg: f32 = 0.0,
        /// From -90 degrees, which is straight down, to 90.
        pitch_deg: f32 = 0.0,
    }
}

impl FixedAim {
    pub(crate) fn rotation(&self) -> Quat<f32> {
        Quat::level(self.heading_deg.to_radians(), self.pitch_deg.to_radians())
    }
}

#[inline(always)]
fn gazing<F: Lanes>(rotation: Quat<F>, position: Vec3<F>, cx: &impl Context<F>) -> Facing<F> {
    let forward = rotation.forward();
    let focus = (cx.subject().point - position).dot(forward).at_least(NEAREST_FOCUS);
    // Near the vertical, blends must know that its line of sight does not give its heading.
    let turning = (forward.x * forward.x + forward.y * forward.y).below(NEAR_VERTICAL * NEAR_VERTICAL * 0.99);
    Facing(Direction::Rotation { rotation, focus, turning, swinging: !cx.all() })
}

impl Tracker for Steered {
    fn tracking(&self) -> Tracking<'_> {
        Tracking::default()
    }
}

impl AimVariant for Steered {
    fn code(&self) -> AimCode {
        AimCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }
}

#[doc(hidden)]
impl AimKernel for Steered {
    type Params<F: Lanes> = Nothing<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Nothing<f32> {
        Nothing::default()
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(_: &mut Nothing<F>, _: Nothing<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        gazing(cx.gaze(), pose.position, cx)
    }
}

impl Tracker for FixedAim {
    fn tracking(&self) -> Tracking<'_> {
        Tracking::default()
    }
}

impl AimVariant for FixedAim {
    fn code(&self) -> AimCode {
        AimCode::of::<Self>()
    }

    fn packed(&self, dt: f64) -> PackedParams {
        pack(self.params(dt))
    }

    fn check(&self, check: &mut Checker) {
        check.finite("heading_deg", &[self.heading_deg]);
        check.range("pitch_deg", self.pitch_deg, -90.0..=90.0);
    }

    fn has_blind_side(&self) -> bool {
        true
    }

    fn can_show(&self, line: Vec3<f32>, half_size: ScreenPoint<f32>) -> bool {
        !Region::around_middle(half_size).hold(spot_of(self.rotation(), Sight::towards(line).direction)).1
    }
}

#[doc(hidden)]
impl AimKernel for FixedAim {
    type Params<F: Lanes> = Quat<F>;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _: f64) -> Quat<f32> {
        self.rotation()
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        _: &mut Nothing<F>,
        rotation: Quat<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> Facing<F> {
        gazing(rotation, pose.position, cx)
    }
}
