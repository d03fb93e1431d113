//! camswarm against dolly and the memory floor, in one run.
//!
//! `compare [--chart FILE] [ROW...]` measures the named rows, or all of them.

mod chart;
mod peers;
mod plugins;

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Duration;

use camswarm::plugin::Plugin;
use camswarm_workloads::{DT, Fallible, Kind, Walkers, Workload, chase, median, time};
use cpu_time::ThreadTime;
use peers::{Dolly, MemoryFloor};
use plugins::FollowCopy;

const VIEWS: usize = 1_000_000;
/// The rows that are no workload of their own.
const OTHER_ROWS: [&str; 4] = ["one-view", "plug-in", "driver", "ten-million"];

/// The processor time of the thread that makes mixed's requests and calls its step. More threads cannot shorten it.
const SERIAL: &str = "mixed's calling thread";

/// Two median times from the same stretch of the run.
struct Row {
    name: &'static str,
    ours: Duration,
    against: &'static str,
    theirs: Duration,
}

impl Row {
    fn speed_up(&self) -> f64 {
        self.theirs.div_duration_f64(self.ours)
    }
}

struct Comparison {
    wanted: Vec<String>,
    rows: Vec<Row>,
}

impl Comparison {
    fn wants(&self, name: &str) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|wanted| wanted == name)
    }

    /// The sides take turns, so that whatever else the machine does hits both.
    fn add(
        &mut self,
        (name, against): (&'static str, &'static str),
        rounds: usize,
        mut ours: impl FnMut() -> Fallible<Duration>,
        mut theirs: impl FnMut() -> Fallible<Duration>,
    ) -> Fallible<()> {
        let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            for _ in 0..3 {
                our_times.push(ours()?);
            }
            for _ in 0..3 {
                their_times.push(theirs()?);
            }
        }
        let row = Row { name, ours: median(our_times), against, theirs: median(their_times) };
        let ratio = match row.speed_up() {
            part if name == SERIAL => format!("{:.2}% of it", 100.0 / part),
            faster if faster >= 1.0 => format!("{faster:.2} × as fast"),
            slower => format!("{:.2} × the time", 1.0 / slower),
        };
        println!("| {name} | {:.2?} | {against} | {:.2?} | {ratio} |", row.ours, row.theirs);
        self.rows.push(row);
        Ok(())
    }

    /// A busy host stalls a step on several threads more than it slows dolly, so there is a row for one thread too.
    fn against_dolly(&mut self, kind: Kind, rounds: usize, workload: &mut Workload, dolly: &mut Dolly) -> Fallible<()> {
        for (against, parallel) in [("dolly, both on one thread", false), ("dolly", true)] {
            workload.engine.set_parallel(parallel);
            self.add((kind.name(), against), rounds, || workload.measure(), || Ok(dolly.measure(parallel)))?;
        }
        Ok(())
    }

    /// It runs first, while rayon has no threads yet, to show that a small step starts none.
    fn one_view(&mut self) -> Fallible<()> {
        const TICKS: u32 = 20_000;
        let mut walker = Walkers::new(1);
        let walk = (0..TICKS).map(|_| {
            walker.walk(DT as f32);
            walker.poses[0]
        });
        let walk: Vec<_> = walk.collect();
        let (Workload { mut engine, targets, .. }, mut dolly) = (Workload::steady_with(chase(), 1)?, Dolly::new(1));
        let ours = || {
            let mut outcome = Ok(());
            let took = time(|| {
                outcome = walk.iter().try_for_each(|&(position, rotation)| {
                    engine.set_target(targets[0], position, rotation)?;
                    black_box(&mut engine).step(DT)
                });
            });
            Ok(outcome.map(|()| took / TICKS)?)
        };
        self.add(("one-view", "one dolly rig"), 7, ours, || {
            Ok(time(|| walk.iter().for_each(|pose| dolly.tick_one(pose.0))) / TICKS)
        })?;
        rayon::ThreadPoolBuilder::new().build_global().map_err(|_| "stepping one view started threads".into())
    }

    fn steady(&mut self, dolly: &mut Dolly) -> Fallible<()> {
        let (mut steady, mut floor) = (Workload::new(Kind::Steady, VIEWS)?, MemoryFloor::new(VIEWS));
        if self.wants("steady") {
            self.against_dolly(Kind::Steady, 15, &mut steady, dolly)?;
            self.add(("steady", "the memory floor"), 30, || steady.measure(), || Ok(floor.measure()))?;
        }
        for (name, plugin) in [("plug-in", Plugin::body::<FollowCopy>()), ("driver", Plugin::driver::<FollowCopy>())] {
            if self.wants(name) {
                let mut copy = plugins::steady(plugin, VIEWS)?;
                self.add((name, "steady"), 30, || copy.measure(), || steady.measure())?;
            }
        }
        if self.wants("ten-million") {
            let mut large = Workload::new(Kind::Steady, 10 * VIEWS)?;
            self.add(("ten-million", "steady"), 7, || large.measure(), || steady.measure())?;
        }
        Ok(())
    }

    fn mixed(&mut self, dolly: &mut Dolly) -> Fallible<()> {
        let variants = [Kind::ManyDefinitions, Kind::LongPath, Kind::Churn, Kind::BulkChurn];
        if !self.wants("mixed") && !variants.iter().any(|kind| self.wants(kind.name())) {
            return Ok(());
        }
        let mut mixed = Workload::new(Kind::Mixed, VIEWS)?;
        self.against_dolly(Kind::Mixed, 10, &mut mixed, dolly)?;
        let mixed = RefCell::new(mixed);
        let measure = |parallel: bool| {
            let mut mixed = mixed.borrow_mut();
            mixed.engine.set_parallel(parallel);
            mixed.measure()
        };
        self.add(("mixed", "mixed on one thread"), 10, || measure(true), || measure(false))?;
        let serial_part = || {
            let mut mixed = mixed.borrow_mut();
            mixed.engine.set_parallel(true);
            mixed.prepare();
            let start = ThreadTime::now();
            mixed.step().map(|()| start.elapsed())
        };
        self.add((SERIAL, "mixed on one thread"), 10, serial_part, || measure(false))?;
        for kind in variants {
            if self.wants(kind.name()) {
                let mut variant = Workload::new(kind, VIEWS)?;
                self.add((kind.name(), "mixed"), 10, || variant.measure(), || measure(true))?;
            }
        }
        Ok(())
    }
}

fn main() -> Fallible<()> {
    let mut wanted: Vec<String> = std::env::args().skip(1).collect();
    let chart =
        wanted.iter().position(|word| word == "--chart").map(|at| wanted.drain(at..wanted.len().min(at + 2)).nth(1));
    let chart = chart.map(|file| file.ok_or("--chart needs a file")).transpose()?;
    for name in wanted.iter().filter(|name| !OTHER_ROWS.contains(&name.as_str())) {
        name.parse::<Kind>()
            .map_err(|known| format!("no row is called {name:?}: {known}, and {}", OTHER_ROWS.join(", ")))?;
    }
    let mut comparison = Comparison { wanted, rows: Vec::new() };
    println!("| Workload | Median step | Against | Its median | Ratio |\n|---|---|---|---|---|");
    if comparison.wants("one-view") {
        comparison.one_view()?;
    }
    let mut dolly = Dolly::new(VIEWS);
    comparison.steady(&mut dolly)?;
    comparison.mixed(&mut dolly)?;
    for (kind, rounds) in [(Kind::ManyTargets, 10), (Kind::Storm, 4)] {
        if comparison.wants(kind.name()) {
            let mut workload = Workload::new(kind, VIEWS)?;
            comparison.against_dolly(kind, rounds, &mut workload, &mut dolly)?;
            if kind == Kind::Storm {
                let with_events = || Ok(workload.measure()? + time(|| _ = black_box(workload.engine.events())));
                comparison.add(("storm and events", "dolly"), rounds, with_events, || Ok(dolly.measure(true)))?;
            }
        }
    }
    println!("\n{} threads, {}", rayon::current_num_threads(), camswarm::Engine::new().simd());
    Ok(chart.map_or(Ok(()), |file| std::fs::write(file, chart::svg(&comparison.rows)))?)
}
