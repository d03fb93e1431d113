//! KITTI's poses: on each line the three rows of a camera's 3 by 4 matrix, in OpenCV's axes.

use glam::{DMat3, DQuat};

use crate::tracks::axes::Axes;
use crate::tracks::convert::{self, Converter, Recording};
use crate::tracks::error::{TrackError, quoted};
use crate::tracks::number::{self, parse_either};
use crate::tracks::options::TrackOptions;
use crate::tracks::report::Log;
use crate::tracks::table::{Body, Cell, Head, Row};
use crate::tracks::text::locate::Grid;
use crate::tracks::text::rows::{self, Rows};

const NAMES: [&str; 7] = ["x", "y", "z", "qx", "qy", "qz", "qw"];

pub fn is_pose(row: &[String]) -> bool {
    pose(row.iter().map(String::as_bytes)).is_some()
}

pub fn read(text: Head, grid: Grid, options: &TrackOptions, log: &mut Log) -> Result<Recording, TrackError> {
    log.decide("format", "KITTI poses, since each row is a 3 by 4 matrix with a rotation in it");
    let named = Head::named(NAMES.map(str::to_owned).into(), vec!["0".to_owned(); NAMES.len()]);
    let head = Head { above: text.above, axes: Some(Axes::Opencv), ..named };
    convert::convert(head, &mut Poses(grid), options, log)
}

/// The values for [`NAMES`], if the cells are such a matrix.
fn pose<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Option<[f64; 7]> {
    let numbers: Vec<f64> = cells.filter(|cell| !cell.is_empty()).map(parse_either).collect::<Option<_>>()?;
    let [a, b, c, x, d, e, f, y, g, h, i, z] = numbers[..] else { return None };
    let matrix = DMat3::from_cols_array(&[a, d, g, b, e, h, c, f, i]);
    let is_rotation = (matrix * matrix.transpose()).abs_diff_eq(DMat3::IDENTITY, 0.02) && matrix.determinant() > 0.0;
    let [qx, qy, qz, qw] = is_rotation.then(|| DQuat::from_mat3(&matrix))?.to_array();
    Some([x, y, z, qx, qy, qz, qw])
}

struct Poses<'a>(Grid<'a>);

impl Body for Poses<'_> {
    fn read(&mut self, converter: &mut Converter, _: &mut Log) -> Result<(), TrackError> {
        let mut line = self.0.rows();
        while line.advance() {
            if rows::comment(line.line()).is_some() || line.cells.iter().all(|cell| number::trim(cell).is_empty()) {
                continue;
            }
            // A pose that was lost still takes up its frame.
            let lost = || line.cells.iter().all(number::is_missing).then_some([f64::NAN; 7]);
            let Some(values) = pose(line.cells.iter()).or_else(lost) else {
                let cause = format!("{} is not a 3 by 4 matrix with a rotation in it", quoted(line.line()));
                return Err(line.place(TrackError::new(cause)));
            };
            converter.take(&Pose { values, line: &line })?;
        }
        Ok(())
    }
}

struct Pose<'a> {
    values: [f64; 7],
    line: &'a Rows<'a>,
}

impl Row for Pose<'_> {
    fn width(&self) -> usize {
        self.values.len()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        self.values.get(column).map_or(Cell::EMPTY, |value| Cell::Number(*value))
    }

    fn place(&self, error: TrackError) -> TrackError {
        self.line.place(error)
    }
}
