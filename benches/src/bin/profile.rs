//! Runs one workload for a profiler to look at: `profile WORKLOAD VIEWS TICKS`.

use camswarm_workloads::{Fallible, Kind, Workload, median};

fn main() -> Fallible<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, views, ticks] = &arguments[..] else { return Err("usage: profile WORKLOAD VIEWS TICKS".into()) };
    let mut workload = Workload::new(name.parse::<Kind>()?, views.parse()?)?;
    let mut times = (0..ticks.parse()?).map(|_| workload.measure()).collect::<Fallible<Vec<_>>>()?;
    times.sort();
    println!(
        "{name}: median {:.2?}, best {:.2?}",
        median(times.iter().copied()),
        times.first().copied().unwrap_or_default()
    );
    Ok(())
}
