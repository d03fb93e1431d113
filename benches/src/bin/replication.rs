//! A tick of 100,000 `hermite` targets fed at 20 Hz, ingest included, against the step of as many follow views.

use std::time::Duration;

use camswarm::{Engine, Link, Packet, Replication, TargetId};
use camswarm_workloads::{DT, Fallible, Kind, Walkers, Workload, median, time};
use fastrand::Rng;

const COUNT: usize = 100_000;
/// Ticks from one of a target's packets to its next.
const PERIOD: usize = 3;
/// The longest that a packet is in flight, in ticks.
const MOST_JITTER: usize = 3;
const ROUNDS: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Arrival {
    /// All targets' packets come in the same tick.
    Snapshots,
    /// A third of them come in each tick.
    Staggered,
    /// Snapshots, of which each packet is up to 50 ms late and 5% are lost.
    BadLink,
}

struct Fed {
    engine: Engine,
    targets: Vec<TargetId>,
    walkers: Walkers,
    arrival: Arrival,
    random: Rng,
    /// The packets of this tick and the coming ones.
    in_flight: [Vec<(TargetId, Packet)>; MOST_JITTER + 1],
    tick: usize,
}

impl Fed {
    fn new(arrival: Arrival) -> Fallible<Self> {
        let (mut engine, replication) = (Engine::new(), Replication::new());
        let link = engine.add_link(Link::new())?;
        let targets: Vec<TargetId> = (0..COUNT).map(|_| engine.add_target([0.0; 3])).collect::<Result<_, _>>()?;
        targets.iter().try_for_each(|&target| engine.replicate(target, link, &replication))?;
        let (walkers, random) = (Walkers::new(COUNT), Rng::with_seed(3));
        let mut fed = Self { engine, targets, walkers, arrival, random, in_flight: Default::default(), tick: 0 };
        (0..180).try_for_each(|_| fed.tick().map(drop))?;
        Ok(fed)
    }

    /// The senders' work, which is not timed.
    fn send(&mut self) {
        if self.tick.is_multiple_of(PERIOD) {
            self.walkers.walk((PERIOD as f64 * DT) as f32);
            for (number, (&target, &(position, rotation))) in self.targets.iter().zip(&self.walkers.poses).enumerate() {
                let (sent, late) = match self.arrival {
                    Arrival::Snapshots => (0, 0),
                    Arrival::Staggered => (number % PERIOD, 0),
                    Arrival::BadLink if self.random.f32() < 0.05 => continue,
                    Arrival::BadLink => (0, self.random.usize(..=MOST_JITTER)),
                };
                let packet = Packet::new((self.tick + sent) as f64 * DT, position).rotation(rotation);
                self.in_flight[sent + late].push((target, packet));
            }
        }
    }

    fn tick(&mut self) -> Fallible<Duration> {
        self.send();
        let mut outcome = (Ok(()), Ok(()));
        let took = time(|| outcome = (self.engine.receive_many(self.in_flight[0].drain(..)), self.engine.step(DT)));
        self.in_flight.rotate_left(1);
        self.tick += 1;
        outcome.0?;
        outcome.1?;
        Ok(took)
    }
}

/// The mean tick over whole periods, after a period in which the caches fill.
fn mean_tick(mut tick: impl FnMut() -> Fallible<Duration>) -> Fallible<Duration> {
    (0..PERIOD).try_for_each(|_| tick().map(drop))?;
    Ok((0..2 * PERIOD).map(|_| tick()).sum::<Fallible<Duration>>()? / (2 * PERIOD as u32))
}

fn compare() -> Fallible<()> {
    let mut views = Workload::new(Kind::Steady, COUNT)?;
    println!("{COUNT} of each, {} threads, {}", rayon::current_num_threads(), views.engine.simd());
    for arrival in [Arrival::Snapshots, Arrival::Staggered, Arrival::BadLink] {
        let mut fed = Fed::new(arrival)?;
        // The two take turns, so that a busy moment slows both.
        let rounds = (0..ROUNDS).map(|_| Ok((mean_tick(|| fed.tick())?, mean_tick(|| views.measure())?)));
        let (ticks, steps): (Vec<Duration>, Vec<Duration>) = rounds.collect::<Fallible<_>>()?;
        let (tick, step) = (median(ticks), median(steps));
        let ratio = tick.div_duration_f64(step);
        println!("{:<10} targets {tick:>8.2?}   follow views {step:>8.2?}   ratio {ratio:.1}", format!("{arrival:?}"));
    }
    Ok(())
}

fn main() -> Fallible<()> {
    rayon::ThreadPoolBuilder::new().build()?.install(compare)
}
