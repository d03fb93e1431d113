//! One view's picture quality, accumulated tick by tick.

use std::f32::consts::FRAC_1_SQRT_2;

use camswarm::Pose;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::pops::{Step, is_pop, may_be_pop};

/// A step shorter than this, in seconds, has no velocity worth the name. Its move counts towards the next step.
const INSTANT: f32 = 1e-6;

/// What a view showed in one tick.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub pose: Pose,
    /// The view's own, of length 1.
    pub up: Vec3,
    pub cut: bool,
    /// Whether a blend ran during the step.
    pub blending: bool,
    /// `None` without a subject.
    pub in_frame: Option<bool>,
    /// Whether its subject is out of the picture, past the far plane or behind an obstacle.
    pub unseen: bool,
    /// How far the subject is from its place, where 1 is from the middle to the edge; `None` if it has no place.
    pub lag: Option<f32>,
    pub in_obstacle: bool,
}

/// Sums and peaks, for one view or for many. Metres, degrees and seconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub blend_distance: f64,
    pub blend_angle: f64,
    pub peak_speed: f32,
    pub peak_turn_rate: f32,
    pub jerk_squared_seconds: f64,
    pub jerk_seconds: f64,
    pub subject_seconds: f64,
    pub in_frame_seconds: f64,
    pub cuts: u64,
    pub pops: u64,
    pub lag_times_seconds: f64,
    pub lag_seconds: f64,
    pub worst_lag: f32,
    pub unseen_seconds: f64,
    pub in_obstacle_seconds: f64,
}

impl Tally {
    pub fn plus(self, other: &Self) -> Self {
        Self {
            blend_distance: self.blend_distance + other.blend_distance,
            blend_angle: self.blend_angle + other.blend_angle,
            peak_speed: self.peak_speed.max(other.peak_speed),
            peak_turn_rate: self.peak_turn_rate.max(other.peak_turn_rate),
            jerk_squared_seconds: self.jerk_squared_seconds + other.jerk_squared_seconds,
            jerk_seconds: self.jerk_seconds + other.jerk_seconds,
            subject_seconds: self.subject_seconds + other.subject_seconds,
            in_frame_seconds: self.in_frame_seconds + other.in_frame_seconds,
            cuts: self.cuts + other.cuts,
            pops: self.pops + other.pops,
            lag_times_seconds: self.lag_times_seconds + other.lag_times_seconds,
            lag_seconds: self.lag_seconds + other.lag_seconds,
            worst_lag: self.worst_lag.max(other.worst_lag),
            unseen_seconds: self.unseen_seconds + other.unseen_seconds,
            in_obstacle_seconds: self.in_obstacle_seconds + other.in_obstacle_seconds,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Meter {
    pub tally: Tally,
    /// A pop shows only once the step after it is known, so this is one step behind.
    pub last_pop_tick: Option<u64>,
    /// These three are as in the latest [`Sighting`].
    pub lag: Option<f32>,
    pub is_out_of_frame: bool,
    pub is_unseen: bool,
    last_pose: Option<([f32; 3], [f32; 4])>,
    last_tick: u64,
    /// The two latest steps since the last cut, the newer last.
    steps: [Option<Step>; 2],
    popping: bool,
}

impl Meter {
    /// Takes in a tick that came `seconds` after the one before.
    pub fn observe(&mut self, tick: u64, seconds: f32, seen: &Sighting) {
        (self.lag, self.is_out_of_frame, self.is_unseen) = (seen.lag, seen.in_frame == Some(false), seen.unseen);
        let (tally, time_if) = (&mut self.tally, |is: bool| if is { f64::from(seconds) } else { 0.0 });
        if let Some(in_frame) = seen.in_frame {
            tally.subject_seconds += f64::from(seconds);
            tally.in_frame_seconds += time_if(in_frame);
            tally.unseen_seconds += time_if(seen.unseen);
        }
        if let Some(lag) = seen.lag {
            tally.lag_seconds += f64::from(seconds);
            tally.lag_times_seconds += f64::from(lag) * f64::from(seconds);
            tally.worst_lag = tally.worst_lag.max(lag);
        }
        tally.in_obstacle_seconds += time_if(seen.in_obstacle);
        match self.last_pose {
            Some(_) if seen.cut => {
                self.tally.cuts += 1;
                (self.steps, self.popping) = ([None; 2], false);
            }
            Some(_) if seconds < INSTANT => return,
            Some(last) => self.take_step(step_between(last, seen, seconds), seen.blending),
            None => {}
        }
        (self.last_pose, self.last_tick) = (Some((seen.pose.position, seen.pose.rotation)), tick);
    }

    /// The latest step's speed and turn rate, in metres and degrees a second; zeros after a cut.
    pub fn rates(&self) -> [f32; 2] {
        self.steps[1].map_or([0.0; 2], |step| [step.velocity.length(), step.spin.length().to_degrees()])
    }

    /// Whether the step into this tick, the latest, may yet turn out to be a pop.
    pub fn may_have_popped(&self, tick: u64) -> bool {
        let [before, step] = self.steps;
        self.last_tick == tick && step.is_some_and(|step| before.is_none_or(|before| may_be_pop(&before, &step)))
    }

    fn take_step(&mut self, step: Step, blending: bool) {
        let [older, newer] = self.steps;
        self.steps = [newer, Some(step)];
        let ([speed, turn_rate], tally) = (self.rates(), &mut self.tally);
        tally.peak_speed = tally.peak_speed.max(speed);
        tally.peak_turn_rate = tally.peak_turn_rate.max(turn_rate);
        if blending {
            tally.blend_distance += f64::from(speed * step.seconds);
            tally.blend_angle += f64::from(turn_rate * step.seconds);
        }
        let Some(judged) = newer else { return };
        if let Some(older) = older {
            tally.jerk_squared_seconds += jerk_squared([older, judged, step]) * f64::from(judged.seconds);
            tally.jerk_seconds += f64::from(judged.seconds);
        }
        let at_rest = Step { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..judged };
        let pops = is_pop(&older.unwrap_or(at_rest), &judged, &step);
        // A picture that jumps out and straight back has popped once.
        if pops && !self.popping {
            tally.pops += 1;
            self.last_pop_tick = Some(self.last_tick);
        }
        self.popping = pops;
    }
}

fn step_between(
    (position, rotation): ([f32; 3], [f32; 4]),
    &Sighting { pose, up, .. }: &Sighting,
    seconds: f32,
) -> Step {
    let (from, to) = (Quat::from_array(rotation), Quat::from_array(pose.rotation));
    let (axis, angle) = turn_between(from, to);
    Step {
        seconds,
        velocity: (Vec3::from(pose.position) - Vec3::from(position)) / seconds,
        spin: axis * angle / seconds,
        steep: [from, to].iter().any(|rotation| (*rotation * Vec3::Y).dot(up).abs() > FRAC_1_SQRT_2).then_some(up),
    }
}

/// The axis of the shorter turn from one rotation to another, and its angle in radians, which may be negative.
pub fn turn_between(from: Quat, to: Quat) -> (Vec3, f32) {
    let turn = to * from.conjugate();
    let (axis, sine) = turn.xyz().normalize_and_length();
    // The arc tangent keeps small angles, which an arc cosine would round to nothing.
    (axis, 2.0 * sine.atan2(turn.w.abs()) * turn.w.signum())
}

/// Six times the third divided difference of four positions, which is exact for a cubic at any spacing.
fn jerk_squared(steps: [Step; 3]) -> f64 {
    let [(v0, t0), (v1, t1), (v2, t2)] = steps.map(|step| (step.velocity.as_dvec3(), f64::from(step.seconds)));
    (((v2 - v1) / (t1 + t2) - (v1 - v0) / (t0 + t1)) * (6.0 / (t0 + t1 + t2))).length_squared()
}
