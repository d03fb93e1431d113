//! How loading a plain CSV compares with the `csv` crate merely parsing its numbers, and how it grows.
//!
//! `cargo bench -p camswarm-scene --bench tracks [-- ROWS...]`

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use camswarm_scene::tracks::{TrackOptions, Tracks};

type Outcome<T> = Result<T, Box<dyn Error>>;

const WALKERS: usize = 500;
const ROUNDS: usize = 5;
/// Makes this program load one file and print its peak memory, which only a fresh process can tell.
const MEASURE_MEMORY: &str = "--measure-memory";

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path] = &arguments[..]
        && flag == MEASURE_MEMORY
    {
        black_box(Tracks::read(path, &TrackOptions::default())?);
        print!("{}", peak_megabytes().map_or_else(|| "n/a".to_owned(), |peak| format!("{peak:.0}")));
        return Ok(());
    }
    let mut sizes: Vec<usize> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = vec![1_000_000, 10_000_000];
    }

    println!("      rows  file MB   csv s  load s  load/csv  load ns/row  peak MB");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("walkers.csv");
    for rows in sizes {
        write_walkers(&path, rows)?;
        let (mut parse, mut load) = (f64::MAX, f64::MAX);
        // In turn, so that both meet the same load on the machine. The best round of each counts.
        for _ in 0..ROUNDS {
            parse = parse.min(seconds(|| parse_numbers(&path))?);
            load = load.min(seconds(|| Ok(Tracks::read(&path, &TrackOptions::default())?))?);
        }
        let peak = Command::new(std::env::current_exe()?).arg(MEASURE_MEMORY).arg(&path).output()?.stdout;
        println!(
            "{rows:>10} {:>8.0} {parse:>7.3} {load:>7.3} {:>9.2} {:>12.0} {:>8}",
            fs::metadata(&path)?.len() as f64 / 1e6,
            load / parse,
            load * 1e9 / rows as f64,
            String::from_utf8_lossy(&peak)
        );
    }
    Ok(fs::remove_file(&path)?)
}

/// People who walk in circles at 25 Hz, a row for each in every frame.
fn write_walkers(path: &Path, rows: usize) -> Outcome<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "time,id,x,y,z")?;
    for row in 0..rows {
        let (time, id) = ((row / WALKERS) as f64 / 25.0, row % WALKERS);
        let radius = 5.0 + id as f64 / 20.0;
        let (sin, cos) = (id as f64 + 1.3 * time / radius).sin_cos();
        writeln!(file, "{time:.2},{id},{:.3},{:.3},{:.3}", radius * cos, radius * sin, 1.7 + 0.02 * sin)?;
    }
    Ok(file.flush()?)
}

/// The quickest plain use of the `csv` crate: one reused record, and nothing kept.
fn parse_numbers(path: &Path) -> Outcome<f64> {
    let mut reader = csv::Reader::from_path(path)?;
    let (mut record, mut sum) = (csv::StringRecord::new(), 0.0);
    while reader.read_record(&mut record)? {
        for cell in &record {
            sum += cell.parse::<f64>()?;
        }
    }
    Ok(sum)
}

fn seconds<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<f64> {
    let start = Instant::now();
    let _kept = black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

/// Linux only.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}
