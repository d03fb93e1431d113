//! What a checkpoint and a restore cost, against one copy of as many bytes.
//!
//! `cargo run --release -p camswarm-benches --bin checkpoint`

use std::alloc::System;
use std::hint::black_box;
use std::time::Duration;

use camswarm::Checkpoint;
use camswarm_workloads::{Fallible, Kind, Workload, median, time};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const ROUNDS: usize = 31;

fn measure(kind: Kind, views: usize) -> Fallible<()> {
    let mut workload = Workload::new(kind, views)?;
    workload.warm_up()?;
    let mut checkpoint = Checkpoint::new();
    workload.engine.checkpoint(&mut checkpoint);
    // A clone takes exactly the room that the state fills.
    let region = Region::new(ALLOCATOR);
    let bytes = black_box(checkpoint.clone());
    let (size, ()) = (region.change().bytes_allocated, drop(bytes));
    let (source, mut copy) = (vec![1_u8; size], vec![2_u8; size]);

    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        workload.measure()?;
        let taken = time(|| workload.engine.checkpoint(&mut checkpoint));
        let restored = time(|| workload.engine.restore(&checkpoint));
        rounds.push([taken, restored, time(|| black_box(&mut copy).copy_from_slice(black_box(&source)))]);
    }
    let in_ms = |duration: Duration| duration.as_secs_f64() * 1e3;
    let [taken, restored, copied] = [0, 1, 2].map(|column| in_ms(median(rounds.iter().map(|round| round[column]))));
    let (name, megabytes) = (kind.name(), size as f64 / 1e6);
    println!(
        "| {name} | {views} | {megabytes:.1} | {copied:.3} | {taken:.3} | {:.2} | {:.2} |",
        taken / copied,
        restored / copied
    );
    Ok(())
}

fn main() -> Fallible<()> {
    println!("| Workload | Views | MB | Copy, ms | Checkpoint, ms | Checkpoint / copy | Restore / copy |");
    println!("|---|---|---|---|---|---|---|");
    for views in [10_000, 1_000_000] {
        [Kind::Steady, Kind::Mixed].into_iter().try_for_each(|kind| measure(kind, views))?;
    }
    Ok(())
}
