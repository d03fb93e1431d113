//! Prints the error and smoothness of each interpolation mode on a clean and on a bad link.
//!
//! The targets are generated walkers, or those of the trajectory file that is given as an argument.

use std::error::Error;

use camswarm_scene::tracks::{TrackOptions, Tracks};
use camswarm_scene::{NetworkSummary, Overrides, RunOptions, Runner, Scene};
use glam::{DVec3, Vec3};

const LINKS: [(&str, &str); 2] = [("clean", "latency = 0.05"), ("bad", "latency = 0.08, jitter = 0.04, loss = 0.05")];
const RATE: f64 = 60.0;
/// The truth is sampled this finely, so that it can be read between ticks.
const TRUTH_RATE: f64 = 300.0;
/// The automatic delay has settled by this many seconds.
const WARM_UP: f64 = 5.0;

/// Where each target was at one tick, if present.
struct Frame {
    delay: f64,
    positions: Vec<Option<DVec3>>,
}

fn play(
    rate: f64,
    network: &str,
    overrides: &Overrides,
) -> Result<(Vec<Frame>, Option<NetworkSummary>), Box<dyn Error>> {
    let text = format!(
        "run = {{ duration = 60, rate = {rate} }}\ncrowd = {{ count = 50 }}\n{network}\n\
         camera = [{{ name = 'chase', body = {{ type = 'follow' }} }}]"
    );
    let scene = Scene::parse("comparison", &text, overrides)?;
    let (mut runner, mut frames) = (Runner::new(&scene, &RunOptions::default())?, Vec::new());
    while runner.step()? {
        let mut positions = vec![None; scene.target_count()];
        for (number, id) in runner.targets() {
            positions[number] = Some(Vec3::from(runner.engine().target(id)?.position).as_dvec3());
        }
        let delay = runner.summary().network.and_then(|network| network.delay).unwrap_or(0.0);
        frames.push(Frame { delay, positions });
    }
    Ok((frames, runner.summary().network))
}

fn true_position(truth: &[Frame], target: usize, time: f64) -> Option<DVec3> {
    let (tick, share) = ((time * TRUTH_RATE) as usize, (time * TRUTH_RATE).fract());
    Some(truth.get(tick)?.positions[target]?.lerp(truth.get(tick + 1)?.positions[target]?, share))
}

fn rms(frames: &[Frame], measure: impl Fn(usize, usize) -> Option<DVec3>) -> f64 {
    let ticks = (WARM_UP * RATE) as usize..frames.len();
    let cases = ticks.flat_map(|tick| (0..frames[tick].positions.len()).map(move |target| (tick, target)));
    let squares: Vec<f64> =
        cases.filter_map(|(tick, target)| measure(tick, target)).map(DVec3::length_squared).collect();
    (squares.iter().sum::<f64>() / squares.len().max(1) as f64).sqrt()
}

fn acceleration(frames: &[Frame]) -> f64 {
    rms(frames, |tick, target| {
        let at = |back: usize| frames[tick - back].positions[target];
        Some((at(0)? - 2.0 * at(1)? + at(2)?) * RATE * RATE)
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut overrides = Overrides::default();
    if let Some(path) = std::env::args_os().nth(1) {
        overrides = overrides.tracks(Tracks::read(std::path::Path::new(&path), &TrackOptions::default())?);
    }
    let (truth, _) = play(TRUTH_RATE, "", &overrides)?;
    println!(
        "| Link | Mode | Error, mm | Behind, mm | Acceleration, m/s² | Delay, ms | Dry |\n|---|---|--:|--:|--:|--:|--:|"
    );
    println!("| | the true motion | 0 | 0 | {:.2} | | |", acceleration(&play(RATE, "", &overrides)?.0));
    for (name, link) in LINKS {
        for mode in ["none", "linear", "hermite"] {
            let network = format!("network = {{ {link}, position_interpolation = '{mode}' }}");
            let (frames, summary) = play(RATE, &network, &overrides)?;
            let millimetres_off = |delays: f64| {
                1e3 * rms(&frames, |tick, target| {
                    let time = tick as f64 / RATE - delays * frames[tick].delay;
                    Some(frames[tick].positions[target]? - true_position(&truth, target, time)?)
                })
            };
            let (error, behind, acceleration) = (millimetres_off(1.0), millimetres_off(0.0), acceleration(&frames));
            let (delay, dry) =
                summary.map_or((0.0, 0.0), |link| (link.delay.unwrap_or(0.0) * 1e3, link.dry_share * 100.0));
            println!("| {name} | `{mode}` | {error:.2} | {behind:.0} | {acceleration:.2} | {delay:.0} | {dry:.2}% |");
        }
    }
    Ok(())
}
