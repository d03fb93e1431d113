//! Facing along a line of sight without flipping when it passes the vertical, or the camera itself.

use std::f32::consts::LN_2;

use super::showing::{
    CLOSE, MAX_TURN_RATE, NEAR_VERTICAL, NO_HEADING, clear_of_vertical, level_showing, middle, passes_vertical,
    showing, spot_of, swung, top_down_showing, twisted,
};
use crate::base::settings::default_halflife;
use crate::kernel::aim::{Direction, Facing};
use crate::kernel::context::Context;
use crate::kernel::marks::Mark;
use crate::model::lag::MOST_LAG;
use crate::model::pose::PoseLanes;
use crate::model::screen::{NO_SIGHT, ScreenPoint, Sight};
use crate::simd::lanes::{Lanes, apart, select};
use crate::simd::math::{Quat, Vec3, smoothstep};

/// The sines of 3° and 7° from the vertical. Within the first an aim keeps its heading, and from the second it turns at
/// its full rate.
pub const STEADY: [f32; 2] = [0.052_336, 0.121_869];

/// `last` plus as much of `turn` as a step allows where `bounded`, and the lanes that fall short.
#[inline(always)]
pub fn turn_by<F: Lanes>(last: F, turn: F, bounded: F::Mask, dt: F) -> (F, F::Mask) {
    let most = dt * MAX_TURN_RATE;
    let short = bounded & most.less_than(turn.abs());
    (last + select(short, turn.within(-most, most), turn), short)
}

/// The lanes where [`Quat::facing`] will not do for a sight of this flat and full length.
#[inline(always)]
pub fn is_awkward<F: Lanes>(flat: F, distance: F) -> F::Mask {
    flat.less_than(distance * NEAR_VERTICAL) | distance.below(CLOSE) | distance.above(1e8)
}

#[inline(always)]
pub fn is_steep<F: Lanes>(sight: Vec3<F>, flat: F) -> F::Mask {
    flat.less_than(sight.z.abs())
}

/// A quicker test that takes in every sight that is awkward or steep.
#[inline(always)]
pub fn is_doubtful<F: Lanes>(sight: Vec3<F>, flat: F, distance: F) -> F::Mask {
    flat.less_than(sight.z.abs().at_least(CLOSE)) | distance.above(1e8)
}

/// A steep sight that crossed the cone unseen has turned by 20° or more, and 0.985 is the cosine of half that.
#[inline(always)]
pub fn is_whipped<F: Lanes>(rotation: Quat<F>, last: Quat<F>) -> F::Mask {
    rotation.dot(last).abs().below(0.985)
}

/// What decides how fast a camera may turn.
#[derive(Clone, Copy)]
pub struct Turner<F: Lanes> {
    pub last: Quat<F>,
    /// The cameras that start afresh in this step, and so may turn at any rate.
    pub fresh: F::Mask,
    pub turning: F::Mask,
    pub swinging: F::Mask,
}

/// A camera turned to its subject.
#[derive(Clone, Copy)]
pub struct Faced<F: Lanes> {
    pub rotation: Quat<F>,
    /// The distance to the look point, in metres.
    pub focus: F,
    /// The cameras that are to be [`Mark::Turning`].
    pub turning: F::Mask,
    /// The cameras that are to be [`Mark::Swinging`].
    pub swinging: F::Mask,
}

impl<F: Lanes> Faced<F> {
    /// One that has nothing to catch up.
    #[inline(always)]
    pub fn at_once(rotation: Quat<F>, focus: F) -> Self {
        let none = focus.less_than(focus);
        Self { rotation, focus, turning: none, swinging: none }
    }

    /// This in the masked lanes, and `other` in the rest.
    #[inline(always)]
    pub fn or(self, mask: F::Mask, other: Self) -> Self {
        Self {
            rotation: select(mask, self.rotation, other.rotation),
            focus: select(mask, self.focus, other.focus),
            turning: mask & self.turning | !mask & other.turning,
            swinging: mask & self.swinging | !mask & other.swinging,
        }
    }

    #[inline(always)]
    pub fn facing(self) -> Facing<F> {
        let Self { rotation, focus, turning, swinging } = self;
        Facing(Direction::Rotation { rotation, focus, turning, swinging })
    }
}

impl<F: Lanes> Turner<F> {
    #[inline(always)]
    pub fn new(last: Quat<F>, cx: &impl Context<F>) -> Self {
        Self { last, fresh: cx.is_fresh(), turning: cx.marked(Mark::Turning), swinging: cx.marked(Mark::Swinging) }
    }

    /// The rotation that faces along `sight`. It is level, except near the vertical and until it has caught up.
    #[inline(always)]
    pub fn face(self, sight: Vec3<F>, cx: &impl Context<F>) -> Faced<F> {
        let (flat, distance) = (sight.flat_length(), sight.length());
        let direct = Faced::at_once(Quat::facing(sight, flat, distance), distance);
        let whipped = is_steep(sight, flat) & is_whipped(direct.rotation, self.last);
        let awkward = is_awkward(flat, distance) | whipped | self.turning;
        if !cx.any(awkward) {
            return direct;
        }
        let (subject, mut level) = (Sight::towards(sight), direct.rotation);
        let is_extreme = flat.less_than((distance * (2.0 * NO_HEADING)).at_least(NO_SIGHT)) | distance.above(1e8);
        if cx.any(is_extreme) {
            level = select(is_extreme, level_showing(subject.direction, middle(flat)), level);
        }
        self.turn_to(level, subject, middle(flat), cx).or(awkward, direct)
    }

    /// [`face`](Self::face) for a sight that lags the subject, whose bound holds only while the horizon is level.
    #[inline(always)]
    pub fn face_lagging(self, sight: Vec3<F>, pose: PoseLanes<F>, lags: F::Mask, cx: &impl Context<F>) -> Faced<F> {
        let (mut faced, (tugged, tug)) = (self.face(sight, cx), cx.tug());
        let may_be_rolled = lags & faced.turning & (self.turning | tugged);
        if !cx.any(may_be_rolled) {
            return faced;
        }
        let subject = Sight::towards(select(tugged, cx.subject().point - tug, cx.subject().point) - pose.position);
        let (look, size) = (Sight::towards(sight), ScreenPoint::half_size(pose.fov_deg, cx.aspect()));
        let mut strays = !cx.all();
        // A shorter lag comes with another roll, so there is a second round.
        for _ in 0..2 {
            let centred = showing(faced.rotation, look.direction, middle(look.distance));
            let place = ScreenPoint::of(spot_of(centred, subject.direction));
            let reach = (place.right.abs() / size.right).greater(place.up.abs() / size.up) * (1.0 / MOST_LAG);
            strays = strays | may_be_rolled & reach.above(1.0) & !subject.is_blind();
            if !cx.any(strays) {
                break;
            }
            // It shrinks along its own line, since any other way there and back would leave a twist in each step.
            let shorter = showing(centred, subject.direction, place.times(reach.at_least(1.0).inverse()).spot());
            faced = self.face(shorter.forward() * look.distance, cx).or(strays, faced);
        }
        faced
    }

    /// The rotation that shows a subject at a spot, as far as the bounds on the rate of turn allow.
    #[inline(always)]
    pub fn show(self, subject: Sight<F>, spot: Vec3<F>, cx: &impl Context<F>) -> Faced<F> {
        self.turn_to(level_showing(subject.direction, spot), subject, spot, cx)
    }

    /// [`show`](Self::show), given the `level` rotation that has the subject at that spot.
    #[inline(always)]
    fn turn_to(self, level: Quat<F>, subject: Sight<F>, wanted_spot: Vec3<F>, cx: &impl Context<F>) -> Faced<F> {
        apart!(wanted_spot.x, {
            let (Self { last, fresh, .. }, blind, top_down) = (self, subject.is_blind(), cx.top_down());
            let (before, step) = (last.rotate(wanted_spot), cx.dt() * MAX_TURN_RATE);
            let direction = select(blind, before, subject.direction);
            let mut wanted = select(blind, last, level);
            if cx.any(top_down.is.is_set()) {
                wanted =
                    select(top_down.is.is_set(), top_down_showing(top_down.heading, direction, wanted_spot), wanted);
            }

            let (close, mut spot, mut swinging) =
                ((subject.distance.below(CLOSE) | self.swinging) & !fresh, wanted_spot, !cx.all());
            if cx.any(close) {
                (spot, swinging) = swung(
                    spot_of(last, direction),
                    wanted_spot,
                    close,
                    #[inline(always)]
                    |_| step,
                );
                wanted = select(swinging, showing(wanted, direction, spot), wanted);
            }

            let is_held = passes_vertical(before, direction, wanted_spot) | top_down.is.is_set();
            let steadiness = (clear_of_vertical(direction, wanted_spot) - STEADY[0]) * (1.0 / (STEADY[1] - STEADY[0]));
            let step = select(top_down.is.is_set(), step, step * smoothstep(steadiness));
            let damped_share = (cx.dt() * (LN_2 / default_halflife())).at_most(1.0);
            let (rotation, short) = twisted(
                last,
                wanted,
                (direction, spot),
                (is_held | self.turning | close) & !fresh,
                #[inline(always)]
                |angle| select(top_down.undamped.is_set(), step.lesser(angle * damped_share), step),
            );
            Faced {
                rotation: select(blind, last, rotation),
                focus: subject.distance.at_least(NO_SIGHT),
                // The subject may leave the cone, or the close range, by more than a step's turn.
                turning: short | swinging | is_held | blind,
                swinging: swinging | blind,
            }
        })
    }
}
