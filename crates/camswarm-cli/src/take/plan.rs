//! How much of a run to record, decided before it starts.

use camswarm_scene::{Runner, ViewLabel};

/// What an output can afford.
pub struct Budget {
    pub views: usize,
    /// Present at one time.
    pub targets: usize,
    pub bytes: usize,
    /// What one frame of one view, and of one target, adds to the file.
    pub view_bytes: usize,
    pub target_bytes: usize,
    /// The share of a thinned take's frames that is left for those which fall between its even ones.
    pub spare_share: f64,
}

impl Budget {
    /// About the most memory that recording a run and writing its file take.
    pub fn memory(&self, views: u64, targets: u64, ticks: u64) -> u64 {
        /// The frames, the file's buffer and the copies between them, each in a vector that doubles.
        const COPIES: u64 = 8;
        /// Choosing the targets nearest to the subjects sorts them all.
        const BYTES_A_CANDIDATE: u64 = 64;
        let frame = views.min(self.views as u64) * self.view_bytes as u64
            + targets.min(self.targets as u64) * self.target_bytes as u64;
        COPIES * (frame * ticks.min(MOST_FRAMES as u64)).min(self.bytes as u64) + targets * BYTES_A_CANDIDATE
    }
}

/// Below this many frames a second a blend cannot be judged, so a longer run is cut short instead.
const LEAST_FRAME_RATE: f64 = 10.0;
const MOST_FRAMES: usize = 216_001;

#[derive(Clone)]
pub struct Plan {
    /// Places in [`Runner::views`], ascending.
    pub seats: Vec<usize>,
    pub targets: usize,
    /// Ticks from one frame to the next.
    pub stride: u64,
    pub most_frames: usize,
}

impl Plan {
    pub fn new(runner: &Runner<'_>, budget: &Budget, output_rate: Option<f64>) -> Self {
        let (scene, seats) = (runner.scene(), choose_seats(runner, budget.views));
        let targets = scene.target_count().min(budget.targets);
        let frame_bytes = seats.len() * budget.view_bytes + targets * budget.target_bytes;
        let most_frames = (budget.bytes / frame_bytes.max(1)).min(MOST_FRAMES);
        let tick_rate = (scene.ticks() - 1) as f64 / scene.time_of(scene.ticks() - 1);
        let stride_at = |frame_rate: f64| ((tick_rate / frame_rate + 1e-6) as u64).max(1);
        let spare = if runner.ticks_left() > most_frames as u64 { budget.spare_share } else { 0.0 };
        let even_frames = (most_frames as f64 * (1.0 - spare)) as u64;
        let fitting = runner.ticks_left().div_ceil(even_frames).clamp(1, stride_at(LEAST_FRAME_RATE));
        Self { seats, targets, stride: output_rate.map_or(fitting, stride_at), most_frames }
    }

    pub fn views<'s>(&self, runner: &Runner<'s>) -> Vec<ViewLabel<'s>> {
        let chosen = runner.views().enumerate().filter(|(seat, _)| self.seats.binary_search(seat).is_ok());
        chosen.map(|(_, view)| view).collect()
    }
}

/// The first view of each `[[view]]` table while there is room, then views spread evenly over all of them.
fn choose_seats(runner: &Runner<'_>, most: usize) -> Vec<usize> {
    let count = runner.engine().view_count();
    let (mut seats, mut table) = (Vec::new(), None);
    let firsts = runner.views().enumerate().filter(|(_, view)| table.replace(view.table) != Some(view.table));
    let spread = (0..most).map(|share| share * count / most).filter(|seat| *seat < count);
    for seat in firsts.map(|(seat, _)| seat).take(most).chain(spread) {
        if seats.len() < most && !seats.contains(&seat) {
            seats.push(seat);
        }
    }
    seats.sort_unstable();
    seats
}
