//! What each optional stage adds to a step, as a ratio to the plain follow camera's whole step: `stages [VIEWS [STAGE...]]`.

mod composition;
mod effects;
mod rigs;

use std::time::Duration;

use camswarm_workloads::{Fallible, Workload, chase, median};

/// A row of the table: the steady workload with one stage added.
struct Stage {
    name: &'static str,
    /// Sets it up for this many views.
    build: fn(usize) -> Fallible<Workload>,
    /// Runs a tick, and returns the time that the engine took.
    tick: fn(&mut Workload) -> Fallible<Duration>,
}

impl Stage {
    const fn new(name: &'static str, build: fn(usize) -> Fallible<Workload>) -> Self {
        Self { name, build, tick: Workload::measure }
    }
}

const STAGES: &[&[Stage]] = &[composition::STAGES, effects::STAGES, rigs::STAGES];
const WARM_UP_TICKS: usize = 60;
/// The two sides take turns, so that a change in the machine's speed reaches both.
const ROUNDS: usize = 8;
const TICKS_A_ROUND: usize = 10;

/// The median step of the plain workload and of the stage's.
fn compare(stage: &Stage, plain: &mut Workload) -> Fallible<[Duration; 2]> {
    let mut staged = (stage.build)(plain.views.len())?;
    staged.engine.set_parallel(false);
    (0..WARM_UP_TICKS).try_for_each(|_| (stage.tick)(&mut staged).map(drop))?;
    let (mut without, mut with) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        (0..TICKS_A_ROUND).try_for_each(|_| plain.measure().map(|took| without.push(took)))?;
        (0..TICKS_A_ROUND).try_for_each(|_| (stage.tick)(&mut staged).map(|took| with.push(took)))?;
    }
    Ok([median(without), median(with)])
}

fn main() -> Fallible<()> {
    let views = std::env::args()
        .nth(1)
        .map_or(Ok(1_000_000), |views| views.parse::<std::num::NonZero<usize>>().map(usize::from))?;
    let mut plain = Workload::steady_with(chase(), views)?;
    plain.engine.set_parallel(false);
    plain.warm_up()?;
    println!("{views} views on one thread, with {}\n", plain.engine.simd());
    println!("| Stage | Plain, ns a view | With the stage | Added, in plain steps |\n|---|--:|--:|--:|");
    let named: Vec<String> = std::env::args().skip(2).collect();
    let is_wanted = |stage: &&Stage| named.is_empty() || named.iter().any(|name| name == stage.name);
    for stage in STAGES.iter().copied().flatten().filter(is_wanted) {
        let [without, with] = compare(stage, &mut plain)?.map(|step| step.as_secs_f64() * 1e9 / views as f64);
        println!("| {} | {without:.1} | {with:.1} | {:.2} |", stage.name, with / without - 1.0);
    }
    Ok(())
}
