//! Sight queries on one thread, in steps of the steady workload, beside a plain loop and numpy: `sight [VIEWS [ROW]]`.
//!
//! The plain loop and numpy test every pair, so they get a sample of the views. Their answers must match ours on it.

mod plain;

use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

use camswarm::{Audience, Boxes, Convention, Engine, Grid, Projection, TargetBox, VisibleSets};
use camswarm_workloads::{Fallible, Workload, median, time};

const SAMPLE: usize = 2000;
const ROUNDS: usize = 5;
const NEAREST: usize = 16;
const RESOLUTION: [u32; 2] = [1920, 1080];

#[derive(Clone, Copy)]
enum Query {
    Audience,
    Coverage,
    OneMatrix,
    Matrices,
    Nearest,
}

const ROWS: [(&str, Query, usize); 6] = [
    ("audience of 23 targets", Query::Audience, 23),
    ("audience of 4,096 targets", Query::Audience, 4096),
    ("coverage of 105 × 68 cells", Query::Coverage, 4096),
    ("matrices: world to camera", Query::OneMatrix, 4096),
    ("matrices: all three", Query::Matrices, 4096),
    ("visible sets, the nearest 16 of 4,096", Query::Nearest, 4096),
];

fn pitch() -> Grid {
    Grid::new([-52.5, -34.0], 1.0, [105, 68])
}

/// The buffers of every query.
#[derive(Default)]
struct Answers {
    audience: Vec<Audience>,
    cells: Vec<u32>,
    transforms: [Vec<[[f32; 4]; 4]>; 2],
    intrinsics: Vec<[[f32; 3]; 3]>,
    sets: VisibleSets,
}

impl Answers {
    fn new(engine: &Engine) -> Fallible<Self> {
        let views = engine.poses().len();
        Ok(Self {
            audience: vec![Audience::default(); engine.target_slots()],
            cells: vec![0; pitch().cells()?],
            transforms: [(); 2].map(|()| vec![[[0.0; 4]; 4]; views]),
            intrinsics: vec![[[0.0; 3]; 3]; views],
            sets: VisibleSets::new().nearest(NEAREST),
        })
    }

    fn ask(&mut self, query: Query, engine: &Engine) -> Result<(), camswarm::Error> {
        let sight = engine.sight();
        match query {
            Query::Audience => sight.audience(&mut self.audience),
            Query::Coverage => sight.coverage(&pitch(), &mut self.cells),
            Query::OneMatrix => sight.world_to_camera(Convention::OpenCv, &mut self.transforms[0]),
            Query::Matrices => {
                sight.intrinsics(RESOLUTION, &mut self.intrinsics)?;
                sight.world_to_camera(Convention::OpenCv, &mut self.transforms[0])?;
                sight.camera_to_world(Convention::OpenCv, &mut self.transforms[1])
            }
            Query::Nearest => sight.visible_sets(&mut self.sets),
        }
    }

    /// One number that any right answer shares, but for rounding.
    fn digest(&self, query: Query) -> f64 {
        let size = |values: &[f32]| values.iter().map(|value| f64::from(value.abs())).sum::<f64>();
        let [inwards, outwards] = self.transforms.each_ref().map(|all| size(all.as_flattened().as_flattened()));
        match query {
            Query::Audience => self.audience.iter().map(|it| f64::from(it.seeing)).sum(),
            Query::Coverage => self.cells.iter().copied().map(f64::from).sum(),
            Query::OneMatrix => inwards,
            Query::Matrices => inwards + outwards + size(self.intrinsics.as_flattened().as_flattened()),
            Query::Nearest => self.sets.all().1.iter().map(|&slot| f64::from(slot - 1)).sum(),
        }
    }
}

fn steady(views: usize, targets: usize) -> Fallible<Workload> {
    let mut workload = Workload::steady_among(views, targets)?;
    workload.engine.set_parallel(false);
    workload.warm_up()?;
    Ok(workload)
}

fn each(took: Duration, count: usize) -> f64 {
    took.as_secs_f64() * 1e9 / count as f64
}

/// The nanoseconds a view of the plain loop and, if it is installed, of numpy.
fn peers(query: Query, targets: usize) -> Fallible<(f64, Option<f64>)> {
    let Workload { engine, views, targets, .. } = &steady(SAMPLE, targets)?;
    let mut answers = Answers::new(engine)?;
    answers.ask(query, engine)?;
    let agreed = |who: &str, digest: f64| -> Fallible<()> {
        let ours = answers.digest(query);
        if (digest / ours - 1.0).abs() < 1e-3 {
            Ok(())
        } else {
            Err(format!("{who} gives {digest}, and we {ours}").into())
        }
    };
    let lenses: Vec<Projection> = views.iter().map(|&view| engine.projection(view)).collect::<Result<_, _>>()?;
    let points: Vec<[f32; 3]> = match query {
        Query::Coverage => plain::centres(&pitch()),
        _ => targets.iter().map(|&target| engine.target(target).map(|it| it.position)).collect::<Result<_, _>>()?,
    };
    let mut theirs = Answers::new(engine)?;
    let mut nearest = Vec::new();
    let took =
        median((0..ROUNDS).map(|_| time(|| plain::ask(query, black_box(&lenses), &points, &mut theirs, &mut nearest))));
    agreed(
        "the plain loop",
        if let Query::Nearest = query { nearest.iter().copied().map(f64::from).sum() } else { theirs.digest(query) },
    )?;

    let file = tempfile::NamedTempFile::new()?;
    let rows: Vec<_> = lenses
        .iter()
        .map(|it| (it.pose.position, it.pose.rotation, [it.pose.fov_deg, it.aspect, it.near, it.far]))
        .collect();
    serde_json::to_writer(std::io::BufWriter::new(file.as_file()), &(rows, points))?;
    let name = ["count", "count", "one_matrix", "matrices", "nearest"][query as usize];
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/sight_numpy.py");
    let run = Command::new("python3").args([script, name]).arg(file.path()).env("OMP_NUM_THREADS", "1").output();
    let numpy: Option<[f64; 2]> = run.ok().and_then(|run| serde_json::from_slice(&run.stdout).ok());
    numpy.map_or(Ok(()), |[_, digest]| agreed("numpy", digest))?;
    Ok((each(took, SAMPLE), numpy.map(|[seconds, _]| seconds * 1e9 / SAMPLE as f64)))
}

fn main() -> Fallible<()> {
    let views = std::env::args()
        .nth(1)
        .map_or(Ok(1_000_000), |views| views.parse::<std::num::NonZero<usize>>().map(usize::from))?;
    let mut yardstick = steady(views, 4096)?;
    println!("{views} views on one thread, with {}\n", yardstick.engine.simd());
    println!("| Query | ns a view | In steps | A plain loop, in steps | numpy, in steps |\n|---|--:|--:|--:|--:|");
    let wanted = std::env::args().nth(2).unwrap_or_default();
    for (name, query, targets) in ROWS.into_iter().filter(|row| row.0.contains(&wanted)) {
        let Workload { engine, .. } = &steady(views, targets)?;
        let (mut answers, mut steps, mut asks) = (Answers::new(engine)?, Vec::new(), Vec::new());
        answers.ask(query, engine)?;
        for _ in 0..ROUNDS {
            (0..5).try_for_each(|_| yardstick.measure().map(|took| steps.push(took)))?;
            let mut outcome = Ok(());
            asks.push(time(|| outcome = answers.ask(query, engine)));
            outcome?;
        }
        let (step, ours, (plain, numpy)) =
            (each(median(steps), views), each(median(asks), views), peers(query, targets)?);
        let numpy = numpy.map_or("not installed".into(), |numpy| format!("{:.0}", numpy / step));
        println!("| {name} | {ours:.1} | {:.1} | {:.1} | {numpy} |", ours / step, plain / step);
    }

    println!("\n| Boxes for 1,000 views | Boxes | Millions a second |\n|---|--:|--:|");
    for (name, unseen) in [("a crowd of 1,000", 0), ("the same, with 30,000 more out of sight", 30_000)] {
        let (Workload { mut engine, targets, .. }, mut boxes) = (steady(1000, 1000)?, Boxes::new());
        targets.iter().try_for_each(|&target| engine.set_target_box(target, TargetBox::new([0.5, 0.3, 1.8])))?;
        (0..unseen)
            .try_for_each(|at| engine.add_target([(at % 200) as f32, -200.0 - (at / 200) as f32, 0.0]).map(drop))?;
        let mut outcome = Ok(());
        let took = median((0..ROUNDS).map(|_| time(|| outcome = engine.sight().boxes(&[], &mut boxes))));
        outcome?;
        println!("| {name} | {} | {:.2} |", boxes.all().1.len(), 1e3 / each(took, boxes.all().1.len()));
    }
    Ok(())
}
