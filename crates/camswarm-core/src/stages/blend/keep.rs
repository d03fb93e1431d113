//! Keeping a blend's subject at a place in the picture between those that its two ends give it.

use super::context::{BlendContext, DESTINATION, SOURCE};
use crate::model::pose::Shot;
use crate::model::screen::{Region, ScreenPoint, Sight};
use crate::simd::lanes::{Lanes, apart, select};
use crate::simd::math::{Quat, Vec3, half_height, mix};
use crate::stages::aim::showing::{CLOSE, WELL_AHEAD, corrected, spot_of, swung, twisted};

/// The leeway of an aim that centres its subject, in half heights of the picture.
pub const CENTRED: f32 = 0.15;

/// The leeway of an aim that gazes along angles of its own. It is as good as none, and tells such an aim from a composer.
pub const GAZING: f32 = 1.0 / 4096.0;

/// Where both ends gaze the same way. The blend then gazes that way too, whatever its subject does.
#[inline(always)]
pub fn gaze_alike<F: Lanes>(source: Shot<F>, destination: Shot<F>) -> F::Mask {
    ((source.leeway() - GAZING).abs() + (destination.leeway() - GAZING).abs()).below(GAZING / 2.0)
        & faces_alike(source.pose.rotation, destination.pose.rotation)
}

/// To within a degree.
#[inline(always)]
pub fn faces_alike<F: Lanes>(one: Quat<F>, other: Quat<F>) -> F::Mask {
    one.dot(other).abs().above(0.999_96)
}

/// Where a pose shows a point, in half heights of its picture, and whether that is ahead of it.
#[inline(always)]
pub fn place_of<F: Lanes>(
    position: Vec3<F>,
    rotation: Quat<F>,
    fov_deg: F,
    point: Vec3<F>,
) -> (ScreenPoint<F>, F::Mask) {
    let spot = spot_of(rotation, Sight::towards(point - position).direction);
    (ScreenPoint::of(spot).times(half_height(fov_deg).inverse()), spot.y.above(0.1))
}

#[inline(always)]
fn place_in<F: Lanes>(Shot { pose, focus, subject, .. }: Shot<F>) -> (ScreenPoint<F>, F::Mask) {
    let (place, is_ahead) = place_of(pose.position, pose.rotation, pose.fov_deg, subject);
    (place, is_ahead & !focus.below(CLOSE))
}

pub struct Keep<F: Lanes> {
    pub subject: Sight<F>,
    /// Where the subject may be.
    pub region: Region<F>,
    /// The blends whose ends both look at a subject that is ahead of them, and is not at the view itself.
    pub holds: F::Mask,
}

/// How a rotation came out.
pub struct Kept<F: Lanes> {
    pub rotation: Quat<F>,
    /// The blends whose own rotation would have shown the subject elsewhere.
    pub corrected: F::Mask,
    /// Those whose rate of turn is still bounded.
    pub trailing: F::Mask,
    /// Those that could not turn fast enough to keep it.
    pub lost: F::Mask,
}

impl<F: Lanes> Keep<F> {
    /// `line` leads from the view to the subject. An interruption began with it at `start`, which has this `share` left.
    #[inline(always)]
    pub fn of(line: Vec3<F>, fov_deg: F, (start, share): (ScreenPoint<F>, F), cx: &impl BlendContext<F>) -> Self {
        apart!(fov_deg, {
            let (source, destination) = (cx.shot(SOURCE), cx.shot(DESTINATION));
            let ((from, in_source), (to, in_destination)) = (place_in(source), place_in(destination));
            let (ends, leeway) =
                (Region { low: from, high: from }.including(to), source.leeway().greater(destination.leeway()));
            let Region { low, high } = Region::around_middle(ScreenPoint { right: leeway, up: leeway });
            let region = select(leeway.above(0.0), ends.including(low).including(high), ends);
            let Region { low, high } = region.including(mix(to, start, share.between(0.0, 1.0)));
            let height = half_height(fov_deg);
            let subject = Sight::towards(line);
            Self {
                subject,
                region: Region { low: low.times(height), high: high.times(height) },
                holds: in_source & in_destination & !subject.is_blind(),
            }
        })
    }

    /// Turns from `last` to show the subject as near to where `wanted` does as it may be.
    ///
    /// The rate is bounded where `wanted` is `unsteady`. Even there the subject is kept, unless the blend `may_lose` it.
    #[inline(always)]
    pub fn turn(
        &self,
        (last, wanted): (Quat<F>, Quat<F>),
        unsteady: F::Mask,
        may_lose: F::Mask,
        most: impl Fn(F) -> F + Copy,
    ) -> Kept<F> {
        apart!(last.w, {
            let (direction, own) = (self.subject.direction, spot_of(wanted, self.subject.direction));
            let (goal, strays) = self.region.hold(own);
            let bounded = unsteady | may_lose | own.y.below(WELL_AHEAD);
            let (spot, short) = swung(spot_of(last, direction), goal, bounded, most);
            let (held, outside) = self.region.hold(spot);
            let (lost, spot) = (short & outside & may_lose, select(short & !may_lose, held, spot));

            let (shown, is_level) = corrected(wanted, direction, spot);
            let (target, awkward) =
                (select(strays | short, shown, wanted), strays & !is_level | own.y.below(WELL_AHEAD));
            let (rotation, twisting) = twisted(last, target, (direction, spot), bounded | awkward, most);
            Kept { rotation, corrected: strays, trailing: short | twisting | awkward, lost }
        })
    }
}
