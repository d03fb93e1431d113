//! The built-in modes: how each turns a target's packets into its next stretch of motion.

use super::buffer::{Keyframe, Packets};
use super::clock::{Clock, SLACK};
use super::segment::{Cubic, Segment};
use crate::simd::lanes::{Lanes, Mask, record, select};
use crate::simd::math::{Quat, Vec3};

/// Stretches count as this many seconds or more, which keeps their speeds finite.
const SHORTEST: f32 = 1e-6;

/// When a stretch is played.
#[derive(Clone, Copy, Debug, Default)]
pub struct SegmentTiming {
    pub start: f64,
    /// Progress a second; 0 at rest.
    pub rate: f32,
}

impl SegmentTiming {
    /// 0 at the start and 1 at the end, and beyond them outside.
    #[inline]
    pub fn progress(self, now: f64) -> f32 {
        (now - self.start) as f32 * self.rate
    }
}

/// From a pose to a packet. At rest the two are the same.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub from: &'a Keyframe,
    pub to: &'a Keyframe,
}

impl<'a> Stretch<'a> {
    #[inline]
    fn rest(on: &'a Keyframe) -> Self {
        Self { from: on, to: on }
    }

    #[inline]
    pub fn timing(self) -> SegmentTiming {
        let seconds = (self.to.stamp - self.from.stamp) as f32;
        SegmentTiming {
            start: self.from.stamp,
            rate: if seconds > 0.0 { 1.0 / seconds.at_least(SHORTEST) } else { 0.0 },
        }
    }
}

/// A target's last pose, at the stamp that it was read for.
pub fn shown((position, rotation): (Vec3<f32>, Quat<f32>), clock: &Clock) -> Keyframe {
    Keyframe { stamp: clock.last_read, position, rotation: rotation.into(), teleport: false }
}

/// Where playback is among a target's packets.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub packets: Packets<'a>,
    pub clock: &'a Clock,
    /// The last output, at the time of the last read.
    pub shown: Keyframe,
    /// Whether a packet was reached in this step.
    pub advanced: bool,
    /// Whether a first packet or a teleport was, which leaves the last output meaningless.
    pub restarted: bool,
}

impl<'a> Moment<'a> {
    #[inline]
    fn reached(&self) -> &'a Keyframe {
        self.packets.at(self.packets.ring.reached())
    }

    /// `none`: the newest packet.
    pub fn newest(&self) -> Stretch<'a> {
        Stretch::rest(self.packets.newest())
    }

    /// `linear`: from the last output to the newest packet. The rule moves by `(now - last read) / (stamp - last read)`
    /// of what is left at each read, which is one straight line until a newer packet comes.
    pub fn linear<'b>(&'b self, from: &'b mut Keyframe) -> Stretch<'b> {
        let to = self.packets.at(self.packets.visible() - 1);
        if to.stamp <= self.clock.now + SLACK || self.packets.ring.len() == 1 {
            return Stretch::rest(to);
        }
        *from = if self.restarted { Keyframe { stamp: self.clock.now, ..*self.reached() } } else { self.shown };
        Stretch { from, to }
    }

    /// `hermite`: from packet to packet. Where that would jump, because a packet came late or had run out, it goes
    /// on from the last output.
    #[inline]
    pub fn hermite<'b>(&'b self, from: &'b mut Keyframe) -> Stretch<'b> {
        let reached = self.reached();
        let Some(to) = self.packets.joined(self.packets.ring.reached() + 1) else { return Stretch::rest(reached) };
        if self.is_on_schedule() {
            return Stretch { from: reached, to };
        }
        *from = Keyframe { stamp: self.shown.stamp.max(reached.stamp), ..self.shown };
        Stretch { from, to }
    }

    #[inline]
    fn is_on_schedule(&self) -> bool {
        self.restarted || self.advanced && (self.clock.jumped || self.reached().stamp > self.clock.last_read)
    }

    /// The cubic of a `hermite` stretch. It leaves at the velocity of the old one, which was heading for the stamp `aim`.
    #[inline]
    pub fn cubic(&self, stretch: Stretch<'_>, old: &Cubic<f32>, old_timing: SegmentTiming, aim: f64) -> Cubic<f32> {
        let Stretch { from, to } = stretch;
        if from.stamp >= to.stamp {
            return Cubic::line(to.position, to.position);
        }
        let (index, reached) = (self.packets.ring.reached(), self.reached());
        let (leg, between) = (Leg::new(from, to), Leg::new(reached, to));

        let was_moving = old_timing.rate > 0.0 && !self.restarted && !self.clock.jumped;
        let leaving = if !self.is_on_schedule() {
            let progress = old_timing.progress(from.stamp).clamp(0.0, 1.0);
            if was_moving { old.tangent(progress) * old_timing.rate } else { leg.velocity }
        } else if was_moving && aim == reached.stamp {
            old.tangent(1.0) * old_timing.rate
        } else if index > 0 {
            Leg::new(self.packets.at(index - 1), reached).velocity_into(between)
        } else {
            between.velocity
        };
        let arriving = match self.packets.joined(index + 2) {
            Some(next) => between.velocity_into(Leg::new(to, next)),
            // With nothing to go by, it arrives with no acceleration.
            None if self.is_on_schedule() => {
                between.velocity * 1.5 - without_overshoot(leaving, between.velocity) * 0.5
            }
            None => between.velocity,
        };
        bent(from.position, to.position, leg, leaving, arriving)
    }
}

record! {
    /// The two packets after the one that a target has come to, each with the seconds from the one before.
    pub struct Onward<F> { to: Vec3<F>, seconds: F, next: Vec3<F>, next_seconds: F, rotation: Quat<F> }
}

impl<F: Lanes> Onward<F> {
    /// The `hermite` segment after one that ran to its end on time, and its rate: what [`Moment::cubic`] comes to on a
    /// healthy link, without its other cases.
    #[inline(always)]
    pub fn after(self, old: Segment<F>, old_rate: F) -> (Segment<F>, F) {
        let (from, leaving) = (old.path.to, (old.path.to - old.path.from - old.path.arriving) * old_rate);
        let leg = Leg::over(from, self.to, self.seconds);
        let path =
            bent(from, self.to, leg, leaving, leg.velocity_into(Leg::over(self.to, self.next, self.next_seconds)));
        (Segment { path, facing: old.turning_to, turning_to: self.rotation }, leg.seconds.inverse())
    }
}

/// The cubic along a leg with these velocities at its ends.
#[inline(always)]
fn bent<F: Lanes>(from: Vec3<F>, to: Vec3<F>, leg: Leg<F>, leaving: Vec3<F>, arriving: Vec3<F>) -> Cubic<F> {
    let leaving = without_overshoot(leaving, leg.velocity) * leg.seconds - (to - from);
    Cubic { from, to, leaving, arriving: to - from - without_overshoot(arriving, leg.velocity) * leg.seconds }
}

#[inline(always)]
pub fn seconds_between(stamp: f64, to: &Keyframe) -> f32 {
    (to.stamp - stamp) as f32
}

/// The straight way from one packet to the next.
#[derive(Clone, Copy)]
struct Leg<F> {
    seconds: F,
    velocity: Vec3<F>,
}

impl Leg<f32> {
    #[inline]
    fn new(from: &Keyframe, to: &Keyframe) -> Self {
        Self::over(from.position, to.position, seconds_between(from.stamp, to))
    }
}

impl<F: Lanes> Leg<F> {
    #[inline(always)]
    fn over(from: Vec3<F>, to: Vec3<F>, seconds: F) -> Self {
        let seconds = seconds.at_least(SHORTEST);
        Self { seconds, velocity: (to - from) * seconds.inverse() }
    }

    /// The velocity where two legs meet: that of the parabola through their three packets.
    #[inline(always)]
    fn velocity_into(self, next: Self) -> Vec3<F> {
        let share = self.seconds / (self.seconds + next.seconds);
        without_overshoot(self.velocity + (next.velocity - self.velocity) * share, next.velocity)
    }
}

/// A cubic stays between its ends if neither is more than three times as fast as its mean (Fritsch and Carlson, 1980).
#[inline(always)]
fn without_overshoot<F: Lanes>(velocity: Vec3<F>, mean: Vec3<F>) -> Vec3<F> {
    let (square, most) = (velocity.dot(velocity), mean.dot(mean) * 9.0);
    let is_too_fast = most.less_than(square);
    if is_too_fast.bits() == 0 { velocity } else { select(is_too_fast, velocity * (most / square).sqrt(), velocity) }
}
