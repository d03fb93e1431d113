//! Runs within another program, which has its own signals and terminal, and joins the shards itself.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use camswarm::Pose;
use camswarm_scene::{Footprint, HeatmapGrid, PoseHash, RunOptions, Runner, Scene, Summary};
use serde::{Deserialize, Serialize};

pub use crate::args::Outputs;
pub use crate::failure::Failure;
use crate::output::{Inputs, Recorders, Signs, extra_memory, heatmap};
pub use crate::output::{KeptColumn, KeptValues, Place, Shelf};
use crate::quality::{Figures, Tally};
pub use crate::run::{doubts, start_pool};

/// How often a [`Remainder`] is in memory at once: itself, its bytes in a buffer that doubles, and the host's copy.
const REMAINDER_COPIES: u64 = 4;

/// What a run leaves beside its outputs.
pub struct Played {
    pub summary: Summary,
    pub hint: Option<String>,
    /// For [`Whole::add`].
    pub remainder: Vec<u8>,
}

/// What the whole run's figures need of a shard. A hash and a sum of floats depend on the order of the views, so
/// these are not reduced until the shards before them have been.
#[derive(Serialize, Deserialize)]
struct Remainder {
    poses: Vec<[f32; 8]>,
    tallies: Vec<Tally>,
    heat: Vec<u128>,
}

/// Plays a scene on the current pool. It ends after the tick in which `stop` is raised, and then leaves no file.
pub fn play(scene: &Scene, options: &RunOptions, outputs: &Outputs, stop: &AtomicBool) -> Result<Played, Failure> {
    let footprint = Footprint::of(scene, options);
    let left_by_a_view = size_of::<Pose>() + if outputs.measures_quality() { size_of::<Tally>() } else { 0 };
    let left = REMAINDER_COPIES * footprint.views as u64 * left_by_a_view as u64;
    let extra = extra_memory(outputs, false, scene, &footprint) + left;
    let mut runner = Runner::new(scene, &options.clone().extra_memory(extra))?;
    let signs = Signs::new(outputs, &runner, &[]);
    let mut recorders = Recorders::open(outputs, &Inputs::default(), &mut runner, signs, stop)?;
    while runner.step()? {
        recorders.record(&runner)?;
        if stop.load(Ordering::Relaxed) {
            return Err(Failure::Interrupted);
        }
    }
    let tallies = recorders.quality().map(|quality| quality.tallies().copied().collect()).unwrap_or_default();
    recorders.finish(&runner)?;
    let heat = if let Some(Place::Memory(shelf)) = &outputs.heatmap { shelf.take().heat } else { Vec::new() };
    let remainder = Remainder { poses: bytemuck::cast_slice(runner.engine().poses()).to_vec(), tallies, heat };
    Ok(Played {
        summary: runner.summary(),
        hint: runner.hint().map(|hint| hint.to_string()),
        remainder: postcard::to_allocvec(&remainder).map_err(Failure::input)?,
    })
}

/// The hash, the picture quality and the heat map of a run, with the bits that it would have had in one piece.
pub struct Whole {
    grid: HeatmapGrid,
    hash: PoseHash,
    tally: Tally,
    heat: Vec<u128>,
}

impl Whole {
    pub fn new(scene: &Scene) -> Self {
        Self { grid: scene.heatmap(), hash: PoseHash::default(), tally: Tally::default(), heat: Vec::new() }
    }

    /// Takes in the next shard's [`Played::remainder`].
    pub fn add(&mut self, remainder: &[u8]) -> Result<(), Failure> {
        let Remainder { poses, tallies, heat } = postcard::from_bytes(remainder).map_err(Failure::input)?;
        self.hash = self.hash.with(bytemuck::cast_slice(&poses));
        self.tally = tallies.iter().fold(self.tally, Tally::plus);
        self.heat.resize(heat.len(), 0);
        self.heat.iter_mut().zip(heat).for_each(|(sum, more)| *sum = sum.saturating_add(more));
        Ok(())
    }

    pub fn hash(&self) -> u64 {
        self.hash.bits()
    }

    pub fn quality(&self) -> Figures {
        self.tally.into()
    }

    /// Its table, and its picture as a PNG file.
    pub fn heatmap(&self) -> io::Result<(Vec<KeptColumn>, Vec<u8>)> {
        let (shelf, mut picture) = (Shelf::default(), Vec::new());
        heatmap::write_table(&self.grid, &self.heat, &Place::Memory(shelf.clone()), &mut io::sink())?;
        heatmap::write_picture(&self.grid, &self.heat, &mut picture)?;
        Ok((shelf.take().columns, picture))
    }
}
