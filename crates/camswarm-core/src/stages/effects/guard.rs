//! The guard: it keeps a view's subject within its aim's limit, and its group in the picture, once collision has moved
//! the view and the Dutch angle has rolled it.

use std::f32::consts::PI;

use super::dutch::{Roll, rolled};
use crate::model::horizon::Swivel;
use crate::model::pose::PoseLanes;
use crate::model::screen::{Region, ScreenPoint, Sight};
use crate::simd::lanes::{Lanes, Record, record, select};
use crate::simd::math::{Quat, TINY, Vec3, atan2, half_height, smoothstep};
use crate::stages::aim::showing::{CLOSE, MAX_TURN_RATE, corrected, spot_of, swung, twisted};

record! {
    /// What a camera promises of its picture.
    pub struct Promise<F> {
        /// 1 if it keeps its subject, and 0 if not.
        grip: F,
        /// How far from the middle of the picture that may be, 0 to 1.
        limit: ScreenPoint<F>,
        /// The share of the picture that its group may fill.
        room: ScreenPoint<F>,
        /// How far its framing may open the lens, in degrees; 0 if it may not.
        widest_deg: F,
    }
}

record! {
    /// What the guard has done to a view.
    pub struct Correction<F> {
        /// About the camera's axes, as an axis times an angle.
        turn: Vec3<F>,
        /// 1 while its twist is bounded, else 0.
        trailing: F,
        /// 1 while its swing is bounded, else 0.
        lost: F,
    }
}

record! {
    /// A point that an aim watches, and the radius about it that holds its group.
    pub struct Guarded<F> { point: Vec3<F>, reach: F }
}

/// One step of the guard.
#[derive(Clone, Copy)]
pub struct Guard<F: Lanes> {
    pub promise: Promise<F>,
    pub subject: Guarded<F>,
    /// Where the view's cameras put it.
    pub raw: Vec3<F>,
    /// Where it finally stands, not rolled yet.
    pub pose: PoseLanes<F>,
    pub aspect: F,
}

impl<F: Lanes> Guard<F> {
    #[inline(always)]
    fn is_moved(self) -> F::Mask {
        let moved = self.pose.position - self.raw;
        moved.dot(moved).above(0.0)
    }

    #[inline(always)]
    pub fn swivelled(self, by: Swivel<F>) -> Self {
        let subject = Guarded { point: by.point(self.subject.point), ..self.subject };
        Self { subject, raw: by.point(self.raw), pose: by.pose(self.pose), ..self }
    }

    /// Where the lens may have to open.
    #[inline(always)]
    pub fn is_crowded(self) -> F::Mask {
        self.is_moved() & self.pose.fov_deg.less_than(self.promise.widest_deg)
    }

    /// The field of view in which the group fills no more of the picture than it may, or than it did.
    #[inline(always)]
    pub fn widened(self) -> F {
        let (Promise { room, widest_deg, .. }, fov_deg) = (self.promise, self.pose.fov_deg);
        let (slope, raw_slope) = (self.slope_from(self.pose.position), self.slope_from(self.raw));
        let fitting = slope / (room.right * self.aspect).lesser(room.up).at_least(1e-3);
        let height = fitting.lesser(half_height(fov_deg) * (slope / raw_slope.at_least(1e-9)));
        let wanted = (atan2(height, height.splat(1.0)) * (360.0 / PI)).within(fov_deg, widest_deg);
        select(self.is_crowded(), wanted, fov_deg)
    }

    /// The tangent of half the angle that the group takes up, which stops growing just short of the group.
    #[inline(always)]
    fn slope_from(self, position: Vec3<F>) -> F {
        let (line, reach) = (self.subject.point - position, self.subject.reach);
        reach / (line.dot(line) - reach * reach).greater(reach * reach * 0.1).at_least(TINY).sqrt()
    }

    /// Where there may be something to do. Elsewhere the subject is within its limit at any roll, or as it was.
    #[inline(always)]
    pub fn is_needed(self, last: Correction<F>, is_rolled: F::Mask) -> F::Mask {
        let (line, limit) = (self.subject.point - self.pose.position, self.promise.limit);
        let depth = line.dot(self.pose.rotation.forward());
        let room =
            (depth * self.pose.fov_deg * (limit.right * self.aspect).lesser(limit.up) * (PI / 360.0)).at_least(0.0);
        let is_inside = (line.dot(line) - depth * depth).less_than(room * room) & depth.above(0.0);
        let is_turned = (last.turn.dot(last.turn) + last.trailing).above(0.0);
        is_turned | !is_inside & (self.is_moved() | is_rolled) & self.promise.grip.above(0.0)
    }

    /// The view's rotation before its roll, and what that took.
    #[inline(always)]
    pub fn turned(self, last: Correction<F>, roll: Roll<F>, dt: F) -> (Quat<F>, Correction<F>) {
        let (raw, subject) = (self.pose.rotation, Sight::towards(self.subject.point - self.pose.position));
        let (direction, shown) = (subject.direction, raw * Quat::from_vector(last.turn));
        let own = spot_of(raw, direction);
        let (goal, beyond) = self.goal(own, roll);

        let (step, close) = (dt * MAX_TURN_RATE, subject.distance.below(CLOSE / 2.0) | last.lost.is_set());
        let (spot, lost) = swung(
            spot_of(shown, direction),
            goal,
            close,
            #[inline(always)]
            |_| step,
        );
        let (wanted, is_level) = corrected(raw, direction, spot);
        let bounded = !is_level | close | last.trailing.is_set();
        let (rotation, twisting) = twisted(
            shown,
            select(beyond | lost, wanted, raw),
            (direction, spot),
            bounded,
            #[inline(always)]
            |_| step,
        );

        let (blind, is_turned) = (subject.is_blind(), beyond | lost | twisting);
        let turn = select(is_turned, (raw.inverse() * rotation).to_vector(), Vec3::zeroed(dt));
        let next =
            Correction { turn, trailing: dt.flag(twisting | lost | beyond & (!is_level | close)), lost: dt.flag(lost) };
        (
            select(blind, shown, select(is_turned, rotation, raw)),
            select(blind, Correction { trailing: dt.splat(1.0), lost: dt.splat(1.0), ..last }, next),
        )
    }

    /// The spot for a subject that the raw rotation shows at `own`, and the lanes where that is another.
    #[inline(always)]
    fn goal(self, own: Vec3<F>, roll: Roll<F>) -> (Vec3<F>, F::Mask) {
        // The cameras may have it further out themselves, as in a blend.
        let before = spot_of(self.pose.rotation, Sight::towards(self.subject.point - self.raw).direction);
        let limit = self.promise.limit.scaled(ScreenPoint::half_size(self.pose.fov_deg, self.aspect));
        let region = Region::around_middle(limit).including(ScreenPoint::of(before));
        let lean = rolled(Quat { axis: Vec3::zeroed(own.x), w: own.x.splat(1.0) }, roll);
        let (held, beyond) = region.hold(spot_of(lean, own));
        let grip = self.promise.grip * smoothstep((before.y - 0.05) * 10.0);
        let (goal, _) = swung(
            own,
            lean.rotate(held),
            beyond,
            #[inline(always)]
            |angle| angle * grip,
        );
        (select(beyond, goal, own), beyond & grip.above(0.0))
    }
}
