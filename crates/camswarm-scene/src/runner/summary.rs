//! The totals of a run.

use std::collections::BTreeMap;
use std::time::Duration;

use camswarm::{Outcome, Pose};
use serde::{Serialize, Serializer};

use super::NetworkSummary;
use crate::random::Key;

/// What a run has done so far. It serialises as `camswarm run --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Ticks run, tick 0 included.
    pub ticks: u64,
    /// The time of the last of them, in seconds.
    pub time: f64,
    /// Views in this run, which for a shard is its share.
    pub views: usize,
    /// Camera definitions.
    pub cameras: usize,
    /// Targets in the scene, whether present at one time or not.
    pub targets: usize,
    /// The number of handoffs with each outcome, zeros included.
    pub outcomes: BTreeMap<Outcome, u64>,
    /// Of the bits of the last poses. It serialises as 16 hexadecimal digits.
    #[serde(serialize_with = "hexadecimal")]
    pub hash: u64,
    /// The engine's median time a tick, from that tick's requests to finished poses, in milliseconds.
    pub step_ms_median: f64,
    /// The 99th percentile of the same.
    pub step_ms_p99: f64,
    /// Threads in the rayon pool.
    pub threads: usize,
    /// The name of the instruction set in use.
    pub simd: &'static str,
    /// How packets fared, in a scene with `packets` or `[network]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<NetworkSummary>,
}

fn hexadecimal<S: Serializer>(hash: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{hash:016x}"))
}

/// [`Summary::hash`] in the making. Given each shard's last poses in turn, it ends as the whole run's.
#[derive(Clone, Copy, Debug)]
pub struct PoseHash(Key);

impl Default for PoseHash {
    fn default() -> Self {
        Self(Key::new(0))
    }
}

impl PoseHash {
    /// Mixes in the poses that come next.
    #[must_use]
    pub fn with(self, poses: &[Pose]) -> Self {
        let numbers =
            poses.iter().flat_map(|pose| pose.position.into_iter().chain([pose.fov_deg]).chain(pose.rotation));
        Self(numbers.fold(self.0, |hash, number| hash.with(number.to_bits().into())))
    }

    /// The hash so far.
    pub fn bits(self) -> u64 {
        self.0.bits()
    }
}

/// A histogram of durations, so that memory does not grow with the length of a run.
#[derive(Debug, Default)]
pub(super) struct StepTimes {
    /// Counts by the leading bits of the milliseconds as a float: good to 0.2%.
    counts: BTreeMap<u32, u64>,
}

impl StepTimes {
    const DROPPED_BITS: u32 = 15;

    pub fn record(&mut self, took: Duration) {
        *self.counts.entry((took.as_secs_f32() * 1000.0).to_bits() >> Self::DROPPED_BITS).or_default() += 1;
    }

    /// The least time that `share` of the steps kept within, in milliseconds to the nanosecond. 0 before the first.
    pub fn percentile_ms(&self, share: f64) -> f64 {
        let rank = (share * self.counts.values().sum::<u64>() as f64).ceil() as u64;
        let mut passed = 0;
        let bucket = self.counts.iter().find(|(_, count)| {
            passed += **count;
            passed >= rank
        });
        let middle = bucket.map_or(0, |(bits, _)| (2 * bits + 1) << (Self::DROPPED_BITS - 1));
        (f64::from(f32::from_bits(middle)) * 1e6).round() / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_good_to_a_fifth_of_a_percent() {
        let mut times = StepTimes::default();
        (1..=1000).for_each(|step| times.record(Duration::from_micros(step * 10)));
        assert!((times.percentile_ms(0.5) / 5.0 - 1.0).abs() < 0.002);
        assert!((times.percentile_ms(0.99) / 9.9 - 1.0).abs() < 0.002);
    }
}
