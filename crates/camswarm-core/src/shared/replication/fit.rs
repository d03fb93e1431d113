//! The built-in modes: how each turns a target's packets into its next stretch of motion.

use super::buffer::{Keyframe, Packets};
use super::clock::{Clock, SLACK};
use super::segment::Cubic;
use crate::simd::lanes::Lanes;
use crate::simd::math::Vec3;

/// Stretches count as this many seconds or more, which keeps their speeds finite.
const SHORTEST: f32 = 1e-6;

/// When a stretch is played.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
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
    pub fn cubic(&self, stretch: Stretch<'_>, old: &Cubic, old_timing: SegmentTiming, aim: f64) -> Cubic {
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

/// The `hermite` stretch after one that ran to its end on time, given the next two packets: what [`Moment::cubic`]
/// comes to on a healthy link, without its other cases.
#[inline(always)]
pub fn next_cubic(
    old: &Cubic,
    old_timing: SegmentTiming,
    start: f64,
    to: &Keyframe,
    next: &Keyframe,
) -> (Cubic, SegmentTiming) {
    let from = Keyframe { stamp: start, position: old.to.into(), ..Keyframe::default() };
    let leaving = (from.position - old.from.into() - old.arriving.into()) * old_timing.rate;
    let leg = Leg::new(&from, to);
    let cubic = bent(from.position, to.position, leg, leaving, leg.velocity_into(Leg::new(to, next)));
    (cubic, SegmentTiming { start, rate: 1.0 / leg.seconds })
}

/// The cubic along a leg with these velocities at its ends.
#[inline(always)]
fn bent(from: Vec3<f32>, to: Vec3<f32>, leg: Leg, leaving: Vec3<f32>, arriving: Vec3<f32>) -> Cubic {
    let leaving = without_overshoot(leaving, leg.velocity) * leg.seconds - (to - from);
    let arriving = to - from - without_overshoot(arriving, leg.velocity) * leg.seconds;
    Cubic { leaving: leaving.into(), arriving: arriving.into(), ..Cubic::line(from, to) }
}

/// The straight way from one packet to the next.
#[derive(Clone, Copy)]
struct Leg {
    seconds: f32,
    velocity: Vec3<f32>,
}

impl Leg {
    #[inline]
    fn new(from: &Keyframe, to: &Keyframe) -> Self {
        let seconds = ((to.stamp - from.stamp) as f32).at_least(SHORTEST);
        Self { seconds, velocity: (to.position - from.position) * (1.0 / seconds) }
    }

    /// The velocity where two legs meet: that of the parabola through their three packets.
    #[inline]
    fn velocity_into(self, next: Self) -> Vec3<f32> {
        let share = self.seconds / (self.seconds + next.seconds);
        without_overshoot(self.velocity + (next.velocity - self.velocity) * share, next.velocity)
    }
}

/// A cubic stays between its ends if neither is more than three times as fast as its mean (Fritsch and Carlson, 1980).
#[inline]
fn without_overshoot(velocity: Vec3<f32>, mean: Vec3<f32>) -> Vec3<f32> {
    let (square, most) = (velocity.dot(velocity), 9.0 * mean.dot(mean));
    if square > most { velocity * (most / square).sqrt() } else { velocity }
}
