//! The flags that say how to read a trajectory file. The comments here are the text of `--help`.

use camswarm_scene::tracks::{TrackOptions, Unit, Up};
use clap::Args;

use crate::args::{finite, positive};

#[derive(Args)]
#[command(next_help_heading = "Trajectory file")]
pub struct Reading {
    /// What each column holds, such as frame,id,x,y; _ skips a column
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "tracks")]
    columns: Option<Vec<String>>,
    /// Frames a second, for a file that counts frames
    #[arg(long, value_parser = positive, allow_negative_numbers = true, requires = "tracks")]
    fps: Option<f64>,
    /// The unit of the coordinates: m, cm, mm, ft or yd
    #[arg(long, requires = "tracks")]
    unit: Option<Unit>,
    /// The vertical axis: z or y
    #[arg(long, value_name = "AXIS", requires = "tracks")]
    up: Option<Up>,
    /// Multiply the coordinates, such as by 105,68,1 for fractions of a pitch
    #[arg(long, value_name = "X,Y,Z", value_parser = three_numbers, allow_hyphen_values = true, requires = "tracks")]
    scale: Option<[f64; 3]>,
    /// A target is absent during a longer gap [default: ten usual intervals, at least 1]
    #[arg(long, value_name = "SECONDS", value_parser = positive, allow_negative_numbers = true, requires = "tracks")]
    max_gap: Option<f64>,
}

impl Reading {
    pub fn options(&self) -> TrackOptions {
        let mut options = TrackOptions::default();
        options.columns.clone_from(&self.columns);
        (options.fps, options.unit, options.up) = (self.fps, self.unit, self.up);
        (options.scale, options.max_gap) = (self.scale, self.max_gap);
        options
    }
}

fn three_numbers(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(finite).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected three numbers, such as 105,68,1")
}
