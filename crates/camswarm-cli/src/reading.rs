//! The flags that say how to read a trajectory file. The comments here are the text of `--help`.

use camswarm_scene::tracks::{Axes, BodyAxes, TrackOptions, Unit, Up};
use clap::Args;

use crate::args::{finite, not_negative, positive};

#[derive(Args)]
#[command(next_help_heading = "Trajectory file")]
pub struct Reading {
    /// What each column holds, such as frame,id,x,y; _ skips a column
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "tracks")]
    columns: Option<Vec<String>>,
    /// What one column holds, such as timestamp=time_us; the others are found as usual
    #[arg(long, value_name = "NAME=MEANING", value_parser = name_and_meaning, requires = "tracks")]
    column: Vec<(String, String)>,
    /// Read only rows with this value, such as gameId=2; repeat it for more columns, or more values of one
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = column_and_value, requires = "tracks")]
    only: Vec<(String, String)>,
    /// Leave out this much after the first sample
    #[arg(long, value_name = "SECONDS", value_parser = not_negative, allow_negative_numbers = true, requires = "tracks")]
    from: Option<f64>,
    /// Frames a second, for a file that counts frames or has a row for each
    #[arg(long, value_parser = positive, allow_negative_numbers = true, requires = "tracks")]
    fps: Option<f64>,
    /// The unit of the coordinates: m, cm, mm, in, ft or yd
    #[arg(long, requires = "tracks")]
    unit: Option<Unit>,
    /// The vertical axis: z or y
    #[arg(long, value_name = "AXIS", requires = "tracks")]
    up: Option<Up>,
    /// The axes of positions and rotations: enu, ned, unity, unreal or opencv
    #[arg(long, value_name = "NAME", requires = "tracks", conflicts_with = "up")]
    axes: Option<Axes>,
    /// For quaternions, a body's forward and up axes: ros, optical, or two such as z,-y
    #[arg(long, value_name = "AXES", allow_hyphen_values = true, requires = "tracks")]
    body_axes: Option<BodyAxes>,
    /// The encoding of the text, such as windows-1251 or shift_jis
    #[arg(long, value_name = "NAME", requires = "tracks")]
    encoding: Option<String>,
    /// The sheet to read, in a workbook with several tables
    #[arg(long, value_name = "NAME", requires = "tracks")]
    sheet: Option<String>,
    /// Multiply the coordinates: 105,68,1 for fractions of a pitch, or 105,-68,1 if y runs down, as Metrica's does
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
        (options.column, options.only, options.from) = (self.column.clone(), self.only.clone(), self.from);
        (options.axes, options.body_axes) = (self.axes, self.body_axes);
        (options.encoding, options.sheet) = (self.encoding.clone(), self.sheet.clone());
        options
    }
}

/// A meaning has no `=` in it, but a name may.
fn name_and_meaning(text: &str) -> Result<(String, String), &'static str> {
    let (name, meaning) = text.rsplit_once('=').ok_or("expected a name and a meaning, such as timestamp=time_us")?;
    Ok((name.to_owned(), meaning.to_owned()))
}

fn column_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').ok_or("expected a column and a value, such as gameId=2")?;
    Ok((column.to_owned(), value.to_owned()))
}

fn three_numbers(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(finite).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected three numbers, such as 105,68,1")
}
