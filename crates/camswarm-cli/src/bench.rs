//! `camswarm bench`.

use std::time::{Duration, Instant};

use camswarm::Simd;
use camswarm_workloads::{Fallible, Kind, Workload, median};
use clap::{Args, value_parser};
use rayon::ThreadPoolBuilder;
use serde::Serialize;

use crate::failure::Failure;
use crate::terminal::{json, print};

const TIME_A_ROW: Duration = Duration::from_millis(500);
const FEWEST_TICKS: usize = 3;

#[derive(Args)]
pub struct Bench {
    /// The number of views
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    views: u32,
    /// Any of steady, mixed, storm, many-targets, many-definitions, long-path, churn and bulk-churn
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "steady,mixed,storm")]
    workload: Vec<Kind>,
    /// Thread counts [default: 1, and one a core]
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', value_parser = value_parser!(u16).range(1..=1024))]
    threads: Vec<u16>,
    /// Instruction sets [default: all that this processor has]
    #[arg(long, value_name = "LEVELS", value_delimiter = ',')]
    simd: Vec<Simd>,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    workload: &'static str,
    threads: usize,
    simd: &'static str,
    step_ms_median: f64,
    views_per_second: f64,
}

#[derive(Serialize)]
struct Results {
    views: u32,
    results: Vec<Row>,
}

pub fn bench(args: &Bench) -> Result<(), Failure> {
    let levels: Vec<Simd> = if args.simd.is_empty() { Simd::available().collect() } else { args.simd.clone() };
    levels.iter().try_for_each(|&level| camswarm::Engine::new().set_simd(level)).map_err(Failure::input)?;
    let mut counts: Vec<usize> = args.threads.iter().copied().map(usize::from).collect();
    if counts.is_empty() {
        counts = vec![1, rayon::current_num_threads()];
        counts.dedup();
    }
    if !args.json {
        print(format_args!(
            "{:<17}{:>8}  {:<8}{:>12}{:>18}",
            "workload", "threads", "simd", "ms a step", "million views/s"
        ))?;
    }
    let mut results = Vec::new();
    for &kind in &args.workload {
        let mut workload = Workload::new(kind, args.views as usize).map_err(Failure::input)?;
        for (&threads, &level) in counts.iter().flat_map(|threads| levels.iter().map(move |level| (threads, level))) {
            let seconds = measure(&mut workload, threads, level).map_err(Failure::input)?.as_secs_f64().max(1e-9);
            let (simd, step_ms_median, views_per_second) =
                (workload.engine.simd().name(), seconds * 1e3, f64::from(args.views) / seconds);
            if !args.json {
                let (name, millions) = (kind.name(), views_per_second / 1e6);
                print(format_args!("{name:<17}{threads:>8}  {simd:<8}{step_ms_median:>12.3}{millions:>18.1}"))?;
            }
            results.push(Row { workload: kind.name(), threads, simd, step_ms_median, views_per_second });
        }
    }
    if args.json { print(json(&Results { views: args.views, results })?) } else { Ok(()) }
}

fn measure(workload: &mut Workload, threads: usize, level: Simd) -> Fallible<Duration> {
    workload.engine.set_simd(level)?;
    ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.len() < FEWEST_TICKS || start.elapsed() < TIME_A_ROW {
            times.push(workload.measure()?);
        }
        Ok(median(times))
    })
}
