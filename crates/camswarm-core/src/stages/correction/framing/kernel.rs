//! The formulas of framing, in parts that `pass` can also run as a loop each.

use std::f32::consts::PI;

use super::FramingSetup;
use crate::kernel::context::Context;
use crate::kernel::marks::Mark;
use crate::kernel::stage::{StageKernel, StagePoint};
use crate::model::pose::PoseLanes;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, TINY, Vec3, atan2, half_height};

record! {
    pub struct Fit<F> {
        decay: Decay<F>,
        body_decay: Decay<F>,
        fill: F,
        /// How far from the middle of the picture the group's centre may rest, 0 to 1.
        across: F,
        up: F,
        nearest: F,
        furthest: F,
        narrowest_deg: F,
        widest_deg: F,
        /// The [`half_height`] of `widest_deg`.
        widest_slope: F,
    }
}

record! {
    /// What a picture's shape leaves of it for a group.
    pub struct Room<F> {
        aspect: F,
        across: F,
        up: F,
        /// One over the square of the share that is left beside the group's centre, and above it.
        per_beside: F,
        per_above: F,
    }
}

impl<F: Lanes> Room<F> {
    #[inline(always)]
    pub fn new(fit: Fit<F>, aspect: F) -> Self {
        let (beside, above) = (fit.across.one_minus() * aspect * fit.fill, fit.up.one_minus() * fit.fill);
        Self {
            aspect,
            across: fit.across,
            up: fit.up,
            per_beside: (beside * beside).inverse(),
            per_above: (above * above).inverse(),
        }
    }

    /// The square of the picture's half height over the tangent of the widest cone about the group's centre that fits.
    ///
    /// It grows with `height`, and for a centred group does not depend on it.
    #[inline(always)]
    pub fn crowding(self, height: F) -> F {
        let width = height * self.aspect;
        let (right, up) = (self.across * width, self.up * height);
        let spread = right * right + up * up + 1.0;
        // From the distance between the line to the centre and each plane of the frustum.
        let sideways = (spread * (width * width + 1.0) - (width - right) * (width - right)).at_least(1.0);
        let vertically = (spread * (height * height + 1.0) - (height - up) * (height - up)).at_least(1.0);
        (sideways * self.per_beside).greater(vertically * self.per_above)
    }
}

record! {
    /// A damped value, as the goal that it last had and its lag behind that.
    pub struct Eased<F> { goal: F, lag: F }
}

impl<F: Lanes> Eased<F> {
    #[inline(always)]
    pub fn value(self) -> F {
        self.goal + self.lag
    }

    /// Moves on to a new goal, at once after a snap or a warp, and returns the damped value.
    #[inline(always)]
    pub fn follow(&mut self, goal: F, decay: Decay<F>, cx: &impl Context<F>) -> F {
        let fresh = cx.is_fresh() | cx.marked(Mark::Warped);
        *self = Self { goal, lag: select(fresh, goal.zero(), decay.step(self.lag, goal - self.goal)) };
        goal + self.lag
    }
}

/// The radius about the aim's target point that holds a group of this `radius`.
#[inline(always)]
pub fn group_reach<F: Lanes>(radius: F, cx: &impl Context<F>) -> F {
    radius + (cx.subject().point - cx.target_position()).length()
}

/// Framing by distance.
pub struct Dolly(pub FramingSetup);

record! {
    pub struct DollyState<F> {
        /// What is added to the body's own distance.
        extra: Eased<F>,
        /// From the aim's target point to the point that the distance is measured from.
        lag: Vec3<F>,
    }
}

impl<F: Lanes> Fit<F> {
    /// The distance that is wanted for each metre of a group's reach.
    #[inline(always)]
    pub fn distance_per_reach(self, fov_deg: F, aspect: F) -> F {
        let height = half_height(fov_deg);
        (Room::new(self, aspect).crowding(height) / (height * height) + 1.0).sqrt()
    }

    /// Moves a position along its line of sight, towards the `wanted` distance.
    #[inline(always)]
    pub fn dolly(self, state: &mut DollyState<F>, position: Vec3<F>, wanted: F, cx: &impl Context<F>) -> Vec3<F> {
        // A long arm would magnify every jolt of the point that it swings about, so that is damped like the body.
        state.lag = self.body_decay.step(state.lag, cx.subject().moved);
        let point = cx.subject().point + state.lag;

        // Easing the difference, and not the distance, keeps the body's own damping.
        let (arm, wanted) = (position - point, wanted.within(self.nearest, self.furthest));
        let (length, behind) = (arm.length(), Vec3::new(cx.zero(), cx.splat(-1.0), cx.zero()));
        let distance = length + state.extra.follow(wanted - length, self.decay, cx);
        point + arm.direction_or(1e-4, behind) * distance.within(self.nearest, self.furthest)
    }

    /// The square root of the crowding through the widest lens.
    #[inline(always)]
    pub fn widest_crowding(self, room: Room<F>) -> F {
        room.crowding(self.widest_slope).sqrt()
    }

    /// Half the height of a picture that holds a cone of this `slope`.
    #[inline(always)]
    pub fn height_for(self, slope: F, room: Room<F>, widest_crowding: F) -> F {
        // One round from the widest lens gives a lens that is wide enough; a second takes most of the slack out.
        slope * room.crowding((slope * widest_crowding).lesser(self.widest_slope)).sqrt()
    }

    /// Eases the field of view towards the one with this half height.
    #[inline(always)]
    pub fn zoom(self, state: &mut Eased<F>, height: F, cx: &impl Context<F>) -> F {
        let wanted = (atan2(height, height.splat(1.0)) * (360.0 / PI)).within(self.narrowest_deg, self.widest_deg);
        state.follow(wanted, self.decay, cx).within(self.narrowest_deg, self.widest_deg)
    }
}

impl StageKernel for Dolly {
    const AT: StagePoint = StagePoint::BeforeAim;
    type Params<F: Lanes> = Fit<F>;
    type State<F: Lanes> = DollyState<F>;

    fn params(&self, dt: f64) -> Fit<f32> {
        self.0.fit(dt)
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(
        state: &mut DollyState<F>,
        fit: Fit<F>,
        pose: PoseLanes<F>,
        cx: &impl Context<F>,
    ) -> PoseLanes<F> {
        let wanted = group_reach(cx.target_radius(), cx) * fit.distance_per_reach(pose.fov_deg, cx.aspect());
        PoseLanes { position: fit.dolly(state, pose.position, wanted, cx), ..pose }
    }
}

/// Framing by lens.
pub struct Zoom(pub FramingSetup);

/// The tangent of half the angle that a group of this `radius` takes up, seen from `position`.
#[inline(always)]
pub fn group_slope<F: Lanes>(position: Vec3<F>, radius: F, cx: &impl Context<F>) -> F {
    let (arm, reach) = (position - cx.subject().point, group_reach(radius, cx));
    reach / (arm.dot(arm) - reach * reach).at_least(TINY).sqrt()
}

impl StageKernel for Zoom {
    const AT: StagePoint = StagePoint::BeforeAim;
    type Params<F: Lanes> = Fit<F>;
    type State<F: Lanes> = Eased<F>;

    fn params(&self, dt: f64) -> Fit<f32> {
        self.0.fit(dt)
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(state: &mut Eased<F>, fit: Fit<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> PoseLanes<F> {
        let (room, slope) = (Room::new(fit, cx.aspect()), group_slope(pose.position, cx.target_radius(), cx));
        let height = fit.height_for(slope, room, fit.widest_crowding(room));
        PoseLanes { fov_deg: fit.zoom(state, height, cx), ..pose }
    }
}
