//! The workloads that camswarm's speed is measured on, for the benchmarks and for `camswarm bench`.
//!
//! This crate is internal and changes freely.

mod cameras;
mod walkers;
mod workload;

use std::time::{Duration, Instant};

pub use cameras::{chase, fine_rail, five_bodies, rail};
pub use walkers::Walkers;
pub use workload::{DT, Fallible, Kind, Workload};

/// How long `work` takes.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The middle one of some durations, or zero for none.
pub fn median(durations: impl IntoIterator<Item = Duration>) -> Duration {
    let mut durations: Vec<Duration> = durations.into_iter().collect();
    durations.sort_unstable();
    durations.get(durations.len() / 2).copied().unwrap_or_default()
}
