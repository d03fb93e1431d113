//! A link's clock: the instant at which its targets are read, and the automatic delay behind it.

use super::report::LinkStatus;

/// Times that are this close, in seconds, are the same: a sum of steps misses a stamp by a rounding error.
pub const SLACK: f64 = 1e-9;
/// An automatic delay starts this many seconds past the first packet's age.
const FIRST_MARGIN: f64 = 0.1;
/// The share by which playback runs fast or slow while the delay changes.
const SLEW: f64 = 0.04;
/// An error of more than this many seconds is not slewed away, and a packet this far from the rest is a stray.
const WRONG: f64 = 1.0;
/// Where nothing is known of a link's timing, stamps more than this many seconds ahead are from the far future.
const FAR_FUTURE: f64 = 10.0;
/// Measurements fade over this many seconds.
const MEMORY: f64 = 2.0;
/// The send interval starts as the shortest of this many, because one alone may span a pause.
const FIRST_INTERVALS: u32 = 2;

/// The packets since the last step. Their ages are not known until it, so stamps are summed.
#[derive(Clone, Copy, Debug, Default)]
struct Arrivals {
    count: f64,
    /// Of each stamp less the expected one.
    sum: f64,
    sum_of_squares: f64,
    gaps: f64,
    sum_of_gaps: f64,
    newest_stray: Option<f64>,
}

/// Running estimates, in seconds.
#[derive(Clone, Copy, Debug, Default)]
struct Measured {
    age: f64,
    variance: f64,
    last_age: f64,
    ages: u32,
    interval: f64,
    intervals: u32,
    tick: f64,
    at: f64,
}

/// What tells that the buffer is dry, and the wait that refills it.
#[derive(Clone, Copy, Debug, Default)]
struct Supply {
    /// The newest stamp as of the last step, and with the packets since.
    newest: Option<f64>,
    arrived: Option<f64>,
    /// The seconds for which playback is still to stand.
    wait: f64,
}

/// A run of steps that brought only strays, which agree with each other.
#[derive(Clone, Copy, Debug)]
struct Doubt {
    since: f64,
    age: f64,
    stamp: f64,
    steps: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The stamp that this step shows.
    pub now: f64,
    pub last_read: f64,
    pub jumped: bool,
    /// Later stamps are from the far future.
    pub horizon: f64,
    pub targets: u32,
    pub status: LinkStatus,
    automatic: bool,
    /// The stamp of a packet that would have come at the last step, once there is any telling.
    expected: Option<f64>,
    arrivals: Arrivals,
    measured: Measured,
    doubt: Option<Doubt>,
    slewing: bool,
    supply: Supply,
}

impl Clock {
    pub fn new(delay: Option<f64>, time: f64) -> Self {
        let now = delay.map_or(f64::NEG_INFINITY, |delay| time - delay);
        Self {
            now,
            last_read: now,
            horizon: time + FAR_FUTURE,
            status: LinkStatus { delay, ..LinkStatus::default() },
            automatic: delay.is_none(),
            expected: delay.map(|_| time),
            ..Self::default()
        }
    }

    /// A 32-bit stamp in seconds, in the lap of the counter that is nearest this link's time.
    #[inline]
    pub fn unwrapped(&self, millis: u32) -> f64 {
        let near = self.expected.map_or(i64::from(millis), |stamp| (stamp * 1e3) as i64);
        near.saturating_add(i64::from(millis.wrapping_sub(near as u32) as i32)) as f64 / 1e3
    }

    /// Notes a target's first packet. It may have been waiting, so it says nothing of the link's timing.
    pub fn note_first(&mut self, stamp: f64) {
        if self.expected.is_none() {
            (self.expected, self.horizon) = (Some(stamp), stamp + FAR_FUTURE);
        }
    }

    /// Notes a later packet, `gap` seconds after its target's newest.
    #[inline(always)]
    pub fn note(&mut self, stamp: f64, gap: f64) {
        self.status.late += u64::from(stamp < self.now - SLACK);
        let (arrivals, measured) = (&mut self.arrivals, &self.measured);
        let lead = stamp - self.expected.unwrap_or(stamp);
        if lead.abs() > WRONG {
            arrivals.newest_stray = Some(arrivals.newest_stray.map_or(stamp, |newest| newest.max(stamp)));
            return;
        }
        if self.supply.arrived < Some(stamp) {
            self.supply.arrived = Some(stamp);
        }
        arrivals.count += 1.0;
        arrivals.sum += lead;
        arrivals.sum_of_squares += lead * lead;
        let settled = measured.intervals >= FIRST_INTERVALS;
        if settled || gap > 0.0 {
            // A sender that was idle has not slowed down, and an overtaken packet splits a gap that was counted.
            let longest = 3.0 * measured.interval + 0.01;
            arrivals.sum_of_gaps += if settled && longest < gap { longest } else { gap };
            arrivals.gaps += 1.0;
        }
    }

    /// Moves on to `time`, the end of a step of `dt`.
    pub fn advance(&mut self, time: f64, dt: f64) {
        let arrivals = std::mem::take(&mut self.arrivals);
        (self.last_read, self.jumped) = (self.now, false);
        let was_running = self.status.delay.is_some();
        if self.automatic {
            self.follow(arrivals, time, dt);
        }
        let Some(delay) = self.status.delay else { return };
        let expected = time - self.measured.age;
        self.expected = Some(expected);
        self.horizon = expected + if self.automatic { WRONG } else { FAR_FUTURE };
        self.now = time - delay;
        self.supply.newest = self.supply.arrived;
        if self.jumped || !was_running || self.automatic && self.now < self.last_read {
            self.last_read = self.now;
        }
    }

    fn follow(&mut self, arrivals: Arrivals, time: f64, dt: f64) {
        let stalled = self.measured.take_tick(dt);
        let Some(expected) = self.expected else { return };
        let Some(delay) = self.status.delay else { return self.start(time - expected, time) };
        if arrivals.count > 0.0 {
            self.doubt = None;
            // Packets that waited for a stalled host are old through no fault of the link.
            if !stalled {
                let has_grown = self.meet_rise(delay, time);
                self.measured.take(arrivals, time - expected, time);
                if has_grown {
                    return;
                }
            }
        } else if let Some(age) = arrivals.newest_stray.and_then(|stamp| self.agreed_age(stamp, time)) {
            (self.jumped, self.supply) = (true, Supply::default());
            return self.start(age, time);
        }
        self.steer(delay, dt);
    }

    /// Grows the delay at once if the buffer is dry and the newest packet is older than jitter explains. Returns
    /// whether it did. Targets rest on their last packet by then, so going back to its stamp moves nothing.
    fn meet_rise(&mut self, delay: f64, time: f64) -> bool {
        let (Some(newest), Some(arrived), measured) = (self.supply.newest, self.supply.arrived, &mut self.measured)
        else {
            return false;
        };
        let (age, is_dry) = (time - arrived, arrived > newest && time - delay > newest + SLACK);
        let jitter = 3.0 * measured.variance.sqrt();
        let is_older = measured.ages > 0 && age - measured.age > 2.0 * measured.tick + jitter;
        // The estimates may be right and the delay far behind them, as when only a first packet came quickly.
        let is_far_behind = age - delay > FIRST_MARGIN / 2.0 + jitter;
        let has_risen = is_dry && (is_older || is_far_behind);
        if has_risen {
            let (wanted, emptied) = (age + measured.margin(), time - newest);
            (measured.age, measured.last_age) = (age, age);
            // After an outage as well, the stamps between are skipped and not played.
            let grown = emptied.min(wanted).max(delay);
            (self.status.delay, self.supply.wait) = (Some(grown), (wanted - grown).max(0.0));
        }
        has_risen
    }

    fn start(&mut self, age: f64, time: f64) {
        self.supply.arrived.get_or_insert(time - age);
        self.measured = Measured { age, variance: 0.0, ages: 0, ..self.measured };
        self.status.delay = Some(age + self.measured.cushion().max(FIRST_MARGIN));
        (self.doubt, self.slewing) = (None, false);
    }

    /// The age of the strays, once they have been all there is for long enough to be believed.
    fn agreed_age(&mut self, stamp: f64, time: f64) -> Option<f64> {
        let age = time - stamp;
        if (age - self.measured.age).abs() <= WRONG {
            // They looked early only because the step was long.
            self.doubt = None;
            return None;
        }
        let doubt = match self.doubt {
            Some(doubt) if (age - doubt.age).abs() < WRONG => {
                Doubt { stamp: stamp.max(doubt.stamp), steps: doubt.steps + u32::from(stamp > doubt.stamp), ..doubt }
            }
            _ => Doubt { since: time, age, stamp, steps: 1 },
        };
        self.doubt = Some(doubt);
        // Old stamps may be a replay, and believing them takes targets back, so they must keep coming for longer.
        let patience = if age > self.measured.age { 1.0 } else { 0.25 };
        (doubt.steps >= 3 && time - doubt.since >= patience).then_some(age)
    }

    fn steer(&mut self, delay: f64, dt: f64) {
        let measured = &self.measured;
        if self.supply.wait > 0.0 {
            let waited = self.supply.wait.min(dt);
            (self.status.delay, self.supply.wait) = (Some(delay + waited), self.supply.wait - waited);
            return;
        }
        if measured.intervals < FIRST_INTERVALS {
            return;
        }
        let margin = measured.margin();
        let error = measured.age + margin - delay;
        // The dead band keeps playback at its true speed while the estimates wander.
        self.slewing |= error.abs() > 0.1 * margin || delay < measured.age + 2.0 * measured.tick;
        self.jumped = error.abs() > WRONG;
        if self.jumped || self.slewing {
            let change = if self.jumped { error } else { error.clamp(-SLEW * dt, SLEW * dt) };
            (self.status.delay, self.slewing) = (Some(delay + change), change != error);
        }
    }
}

impl Measured {
    /// Two send intervals or two ticks, whichever is longer.
    fn cushion(&self) -> f64 {
        2.0 * if self.intervals < FIRST_INTERVALS { self.tick } else { self.interval.max(self.tick) }
    }

    /// How far the delay should be past the packets' age. Two deviations cover evenly spread jitter whole.
    fn margin(&self) -> f64 {
        self.cushion() + 2.0 * self.variance.sqrt()
    }

    /// Returns whether the step was far longer than usual.
    fn take_tick(&mut self, dt: f64) -> bool {
        if self.tick == 0.0 {
            self.tick = dt.min(0.25);
        }
        let usual = dt.min(4.0 * self.tick);
        if dt > 0.0 {
            self.tick += (usual - self.tick) * 0.05;
        }
        dt > usual
    }

    fn take(&mut self, arrivals: Arrivals, expected_age: f64, time: f64) {
        let fade = ((time - self.at) / MEMORY).min(0.1);
        let weight = |samples: u32| fade.max(1.0 / f64::from(samples));
        let lead = arrivals.sum / arrivals.count;
        let age = expected_age - lead;
        // Jitter between steps is judged from one to the next, so that a lasting change of latency is not taken for it.
        let change = if self.ages == 0 { 0.0 } else { age - self.last_age };
        let variance = (arrivals.sum_of_squares / arrivals.count - lead * lead).max(0.0) + change * change / 2.0;
        (self.ages, self.last_age, self.at) = (self.ages.saturating_add(1), age, time);
        self.age += (age - self.age) * weight(self.ages);
        self.variance += (variance - self.variance) * weight(self.ages);

        if arrivals.gaps > 0.0 {
            let gap = arrivals.sum_of_gaps / arrivals.gaps;
            self.intervals = self.intervals.saturating_add(1);
            self.interval = match self.intervals {
                1 => gap,
                ..=FIRST_INTERVALS => self.interval.min(gap),
                _ => self.interval + (gap - self.interval) * weight(self.intervals),
            };
        }
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{Arrivals, Clock, Doubt, Measured, Supply};
    use crate::base::codec::{Loaded, Reader, Saved, Writer, ensure, fields};

    fn are_times(values: impl IntoIterator<Item = f64>) -> bool {
        values.into_iter().all(|seconds| seconds.abs() <= 1e30)
    }

    fields!(Arrivals { count, sum, sum_of_squares, gaps, sum_of_gaps, newest_stray } if |it| {
        are_times([it.count, it.sum, it.sum_of_squares, it.gaps, it.sum_of_gaps].into_iter().chain(it.newest_stray))
            && [it.count, it.gaps].iter().all(|&count| count == 0.0 || count >= 1.0)
    });
    fields!(Measured { age, variance, last_age, ages, interval, intervals, tick, at } if |it| {
        are_times([it.age, it.last_age, it.interval, it.tick, it.at])
            && [it.variance, it.tick].iter().all(|&value| (0.0..=1e100).contains(&value))
    });
    fields!(Doubt { since, age, stamp, steps } if |it| are_times([it.since, it.age, it.stamp]) && it.steps < 1 << 31);
    fields!(Clock { status, automatic, horizon, expected, arrivals, measured, doubt, slewing, supply } else {
        now: 0.0, last_read: 0.0, jumped: false, targets: 0,
    } if |it| are_times(it.expected.into_iter().chain([it.horizon])) && (it.automatic || it.status.delay.is_some()));

    impl Saved for Supply {
        fn save(&self, out: &mut Writer) {
            out.put(&(self.newest, self.arrived, self.wait));
        }

        fn load(input: &mut Reader<'_>) -> Loaded<Self> {
            let (newest, arrived, wait): (Option<f64>, Option<f64>, f64) = input.since(2)?;
            ensure(are_times(newest.into_iter().chain(arrived).chain([wait])), "a link's supply is out of range")?;
            Ok(Self { newest, arrived, wait })
        }
    }

    impl Clock {
        /// Whether the next step will give it a time to show.
        pub fn has_begun(&self) -> bool {
            self.expected.is_some()
        }
    }
}
