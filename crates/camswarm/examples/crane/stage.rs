//! A stage: a lens that keeps the subject at one size.

use camswarm::plugin::*;

settings! {
    /// Zooms so that the picture is equally tall at the subject, however far away that is.
    pub struct SteadySize: Stage = "steady_size" {
        /// The picture's height at the subject, in metres.
        height: f32 = 6.0 => 0.1..=1000.0,
    }
}

impl StageKernel for SteadySize {
    const AT: StagePoint = StagePoint::BeforeAim;
    /// Half the picture's height.
    type Params<F: Lanes> = F;
    type State<F: Lanes> = Nothing<F>;

    fn params(&self, _dt: f64) -> f32 {
        self.height / 2.0
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        _: &mut Nothing<F>,
        half_height: F,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> PoseLanes<F> {
        let distance = (cx.subject().point - pose.position).length();
        PoseLanes { fov_deg: atan2(half_height, distance) * 2.0_f32.to_degrees(), ..pose }
    }
}
