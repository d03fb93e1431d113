//! The commands and their flags. The comments here are the text of `--help`.

use std::path::PathBuf;

use camswarm::{Convention, Simd};
use camswarm_scene::Shard;
use clap::ValueHint::AnyPath;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use clap_complete::Shell;

use crate::bench::Bench;
use crate::output::Place;
use crate::reading::Reading;

const EXAMPLES: &str = "\
Examples:
  camswarm run                                10,000 spectators watch a generated crowd
  camswarm run --tracks match.csv             the same cameras, fitted to your own file
  camswarm run scene.toml --poses poses.csv   your own scene, with every pose written out
  camswarm watch scene.toml                   tune it in a browser, which follows your edits
  camswarm check scene.toml                   find mistakes without running it
  camswarm inspect match.csv                  see how a trajectory file is read";

const RUN_EXAMPLES: &str = "\
Examples:
  camswarm run --views 1000000 --until 5
  camswarm run scene.toml --report replay.html --gltf cameras.glb --metrics quality.csv
  camswarm run --tracks walk.txt --columns frame,id,x,y --fps 25 --views 4 --poses poses.csv
  camswarm run --tracks match.csv --audience audience.csv --heatmap heat.png --output-rate 1
  camswarm run scene.toml --poses - --output-rate 10 --convention blender | head
  camswarm run scene.toml --until 60 --save run.state && camswarm run scene.toml --resume run.state
  camswarm run scene.toml --shard 0/4 --handoffs part0.jsonl --json";

/// Virtual cameras for a million viewers at once
#[derive(Parser)]
#[command(name = "camswarm", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a scene and print a summary
    #[command(after_help = RUN_EXAMPLES)]
    Run(Box<Run>),
    /// Replay a scene in a browser, and again whenever it is saved
    #[command(after_help = "Example:\n  camswarm watch scene.toml --until 30")]
    #[command(mut_arg("scene", |scene| scene.required_unless_present("tracks").help("A TOML or JSON scene")))]
    Watch(Box<Watch>),
    /// Validate a scene, and warn of authoring slips
    #[command(after_help = "Example:\n  camswarm check scene.toml --strict")]
    Check(Check),
    /// Say how a trajectory file is read
    #[command(after_help = "Example:\n  camswarm inspect walk.txt --columns frame,id,x,y --fps 25")]
    Inspect(Inspect),
    /// Print the JSON Schema of scenes, for editors
    #[command(after_help = "Example:\n  camswarm schema > scene.schema.json")]
    Schema,
    /// Measure throughput on this machine
    #[command(after_help = "Example:\n  camswarm bench --views 1000000 --workload steady --simd auto")]
    Bench(Bench),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(camswarm completions bash)")]
    Completions {
        /// The shell to complete in
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Run {
    /// Stop early, with the last tick at or before this time
    #[arg(long, value_name = "SECONDS", value_parser = not_negative, allow_negative_numbers = true)]
    pub until: Option<f64>,
    /// Go on from a state that --save wrote, with the tick after it
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Run only share I (from 0) of N of the views; their rows are the same as in the whole run
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Run as if every [[blend]] had inherit_state = false, for comparison
    #[arg(long)]
    pub no_inheritance: bool,
    /// Use this many threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Use this instruction set: auto, scalar, sse2, avx2, avx512 or neon
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    pub simd: Simd,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Watch {
    /// Serve on this port of 127.0.0.1; 0 takes any [default: 7350, or any if that is in use]
    #[arg(long)]
    pub port: Option<u16>,
    /// Stop each run early, with the last tick at or before this time
    #[arg(long, value_name = "SECONDS", value_parser = not_negative, allow_negative_numbers = true)]
    pub until: Option<f64>,
    /// Run only share I (from 0) of N of the views; any other view can still be opened by its number
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub source: Source,
}

// A scene, and what is used in place of its own settings.
#[derive(Args)]
pub struct Source {
    /// A TOML or JSON scene [default: a built-in spectator scene]
    pub scene: Option<PathBuf>,
    /// Set the number of views, in a scene with one [[view]]
    #[arg(long, value_name = "N", value_parser = view_count)]
    pub views: Option<u64>,
    /// Give each target, unless it has a size of its own, a box of this width, length and height, for sight
    #[arg(long, value_name = "X,Y,Z", value_parser = sides, allow_hyphen_values = true)]
    pub target_size: Option<[f32; 3]>,
    /// Put that box's middle here from the target's position [default: half its height up]
    #[arg(long, value_name = "X,Y,Z", value_parser = metres, allow_hyphen_values = true, requires = "target_size")]
    pub target_centre: Option<[f32; 3]>,
    /// Take the targets from this file, in place of the scene's [tracks] or [crowd]
    #[arg(long, value_name = "FILE", help_heading = "Trajectory file")]
    pub tracks: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct Outputs {
    /// Write each view's pose at each tick, as CSV (- is standard output; any table's name may end in .gz or .parquet)
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&[]))]
    pub poses: Option<Place>,
    /// Write each target's pose as the cameras saw it at each tick, as CSV (- is standard output)
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&[]))]
    pub targets: Option<Place>,
    /// Write each change of camera and its outcome, as JSON Lines (- is standard output)
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&[]))]
    pub handoffs: Option<Place>,
    /// Write how many views follow and see each target at each tick, as CSV (- is standard output)
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&PICTURES))]
    pub audience: Option<Place>,
    /// Write the view-seconds of each cell of the ground, as CSV, or as a picture if the name ends in .png
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&PICTURES[1..]))]
    pub heatmap: Option<Place>,
    /// Write each target's rectangle in each picture and how much of it shows, as CSV (- is standard output)
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&PICTURES))]
    pub boxes: Option<Place>,
    /// Write a page that replays the run, beside the same run without inheritance
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&[]))]
    pub report: Option<Place>,
    /// Write the cameras and targets as an animated glTF file (.glb)
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&[]))]
    pub gltf: Option<Place>,
    /// How the glTF file holds a lens that changes
    #[arg(long, value_name = "HOW", default_value = "animated", requires = "gltf")]
    pub gltf_lens: GltfLens,
    /// Write each view's picture quality, as CSV (- is standard output)
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&[]))]
    pub metrics: Option<Place>,
    /// Write the state at the end, or on Ctrl-C, for --resume
    #[arg(long, value_name = "FILE", value_hint = AnyPath, value_parser = named_not(&[]))]
    pub save: Option<Place>,
    /// Add picture quality to the summary, as --metrics and --report do
    #[arg(long)]
    pub quality: bool,
    /// Write poses and targets, and ask who sees what, only this many times a second [default: every tick]
    #[arg(long, value_name = "HZ", value_parser = positive, allow_negative_numbers = true)]
    pub output_rate: Option<f64>,
    /// Write poses in these axes: native, gltf, blender, opencv or ros
    #[arg(long, value_name = "NAME", default_value = "native")]
    pub convention: Convention,
    /// Give targets a half turn, for models that face +Z in glTF or -Y in Blender
    #[arg(long)]
    pub turn_targets: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Outputs {
    pub fn measures_quality(&self) -> bool {
        self.quality || self.metrics.is_some() || self.report.is_some()
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum GltfLens {
    /// Through KHR_animation_pointer, which Bevy cannot load
    #[default]
    Animated,
    /// As it is at first, with its changes in the node's extras; every reader loads this
    Fixed,
}

#[derive(Args)]
pub struct Check {
    /// A TOML or JSON scene
    pub scene: PathBuf,
    /// Exit with 1 if there are warnings
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Inspect {
    /// A table of who was where, and when
    #[arg(value_name = "FILE")]
    pub tracks: PathBuf,
    /// Print the findings as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

pub fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    finite(text).filter(|number| *number >= 0.0).ok_or("expected a number, 0 or more")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).filter(|number| *number > 0.0).ok_or("expected a number above 0")
}

const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "svg", "gif", "webp", "pdf"];

/// A path that does not promise a kind of picture which the output cannot be.
fn named_not(endings: &'static [&str]) -> impl TypedValueParser<Value = Place> {
    PathBufValueParser::new().try_map(|path| {
        let is_refused = path.extension().is_some_and(|end| endings.iter().any(|it| end.eq_ignore_ascii_case(it)));
        if is_refused {
            Err("the only picture that is drawn is a --heatmap whose name ends in .png")
        } else {
            Ok(Place::Path(path))
        }
    })
}

fn metres(text: &str) -> Result<[f32; 3], &'static str> {
    let parts: Option<Vec<f32>> = text.split(',').map(|part| finite(part).map(|metres| metres as f32)).collect();
    let parts = parts.filter(|parts| parts.iter().all(|part| part.is_finite()));
    parts.and_then(|parts| parts.try_into().ok()).ok_or("expected three numbers of metres, such as 0.5,0.5,1.8")
}

fn sides(text: &str) -> Result<[f32; 3], &'static str> {
    metres(text).and_then(|sides| {
        if sides.iter().all(|side| *side >= 0.0) { Ok(sides) } else { Err("a side cannot be negative") }
    })
}

/// Takes `1_000_000` and `1e6` too, as a scene does.
fn view_count(text: &str) -> Result<u64, &'static str> {
    let count = finite(&text.replace('_', "")).filter(|count| *count >= 1.0 && count.fract() == 0.0);
    count.map(|count| count as u64).ok_or("expected a whole number, 1 or more")
}
