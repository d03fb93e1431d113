//! What a host says about links, replicated targets and delayed copies.

use crate::base::error::Problem;
use crate::base::limits::{MAX_BUFFERED_PACKETS, MAX_DELAY_SECONDS};
use crate::base::settings::{Checker, settings};

fn check_delay(check: &mut Checker, key: &str, seconds: f64, longest: f64) {
    check.require(key, (0.0..=longest).contains(&seconds), || {
        format!("must be from 0 to {longest} seconds, not {seconds}")
    });
}

settings! {
    /// A source of packets with one clock. All its targets are shown at the same instant.
    #[derive(Copy)]
    pub struct Link {
        /// How far in the past its targets are read, 0 to 3600 seconds, for stamps on the engine's own clock. `None`
        /// measures the link and follows it, and then stamps may be on any clock.
        delay: Option<f64> as impl Into<Option<f64>> = None,
    }
}

impl Link {
    /// Every value that is out of range. An engine takes the link if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| check_delay(check, "delay", self.delay.unwrap_or(0.0), MAX_DELAY_SECONDS))
    }
}

settings! {
    /// How a target's packets become motion.
    pub struct Replication {
        /// The name of the mode for its position.
        position_interpolation: String as impl Into<String> = "hermite".into(),
        /// The name of the mode for its rotation.
        rotation_interpolation: String as impl Into<String> = "hermite".into(),
        /// The packets that it keeps, 8 to 1024, rounded up to a power of two. When more than that fall within the
        /// delay they are thinned evenly.
        buffer: usize = 16,
    }
}

impl Replication {
    /// Sets the mode for both position and rotation.
    #[must_use]
    pub fn interpolation(self, mode: &str) -> Self {
        self.position_interpolation(mode).rotation_interpolation(mode)
    }

    /// Every value that is out of range. Whether its modes exist is for the engine to say.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check.require("buffer", (8..=MAX_BUFFERED_PACKETS).contains(&self.buffer), || {
                format!("must be from 8 to {MAX_BUFFERED_PACKETS}, not {}", self.buffer)
            });
        })
    }
}

settings! {
    /// How a delayed copy trails its source. Its history takes 40 bytes times `max_delay` times `sample_rate`.
    #[derive(Copy)]
    pub struct DelayedCopy {
        /// How far behind it starts, from 0 to `max_delay` seconds.
        delay: f64 = 0.0,
        /// How much history it keeps, 0 to 3600 seconds.
        max_delay: f64 = 10.0,
        /// The most poses that it records in a second, 1 to 1000. Steps at this rate or slower are all kept.
        sample_rate: f32 = 120.0,
    }
}

impl DelayedCopy {
    /// Every value that is out of range. An engine takes the copy if there is none.
    pub fn problems(&self) -> Vec<Problem> {
        Checker::run(|check| {
            check_delay(check, "max_delay", self.max_delay, MAX_DELAY_SECONDS);
            check_delay(check, "delay", self.delay, self.max_delay);
            check.range("sample_rate", self.sample_rate, 1.0..=1000.0);
        })
    }
}
