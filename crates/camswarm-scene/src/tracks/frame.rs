//! A table that is in memory already, such as a data frame. Its cells go the way of a file's, and never through text.

use super::convert::{self, Converter};
use super::error::{TrackError, over_limit, quoted};
use super::label::Measure;
use super::report::Log;
use super::table::{Body, Cell, Head, Row};
use super::{TrackOptions, Tracks, assemble, limits};

/// One column of a table in memory.
pub struct FrameColumn<'a> {
    /// As a file's header would have it.
    pub name: &'a str,
    /// One for each row.
    pub values: FrameValues<'a>,
    /// The rows that have a value, unless all do.
    pub present: Option<&'a [bool]>,
}

/// A column's values.
#[derive(Clone, Copy)]
pub enum FrameValues<'a> {
    /// NaN is an empty cell.
    Numbers(&'a [f64]),
    /// Whole numbers, which keep all their digits.
    Wholes(&'a [i64]),
    /// Nanoseconds from 1970, or from midnight.
    Moments(&'a [i64]),
    /// Nanoseconds.
    Durations(&'a [i64]),
    /// Each row's place among the texts.
    Texts(&'a [i64], &'a [String]),
}

impl FrameColumn<'_> {
    fn rows(&self) -> usize {
        use FrameValues::{Durations, Moments, Numbers, Texts, Wholes};
        match self.values {
            Numbers(all) => all.len(),
            Wholes(all) | Moments(all) | Durations(all) | Texts(all, _) => all.len(),
        }
    }

    #[inline]
    fn cell(&self, row: usize) -> Cell<'_> {
        match self.values {
            _ if self.present.is_some_and(|present| present.get(row) != Some(&true)) => Cell::EMPTY,
            FrameValues::Numbers(all) => Cell::Number(all[row]),
            FrameValues::Wholes(all) | FrameValues::Durations(all) => Cell::Whole(all[row]),
            FrameValues::Moments(all) => Cell::Moment(all[row]),
            FrameValues::Texts(places, texts) => {
                texts.get(places[row] as usize).map_or(Cell::EMPTY, |text| Cell::Text(text.as_bytes()))
            }
        }
    }
}

impl Tracks {
    /// Reads a table in memory. `name` stands for it in errors.
    ///
    /// # Errors
    /// As for [`Tracks::read`], and if the columns differ in length.
    #[doc(hidden)]
    pub fn from_frame(name: &str, columns: &[FrameColumn<'_>], options: &TrackOptions) -> Result<Self, TrackError> {
        Self::named(read(columns, options), name)
    }
}

fn read(columns: &[FrameColumn<'_>], options: &TrackOptions) -> Result<Tracks, TrackError> {
    options.validate()?;
    let rows = count_rows(columns)?;
    let mut log = Log::default();
    log.decide("format", "data frame");
    let names = columns.iter().map(|column| column.name.to_owned());
    let first_row = columns.iter().map(|column| String::from_utf8_lossy(&column.cell(0).text()).into_owned());
    let mut head = Head::named(names.collect(), first_row.collect());
    for (label, column) in head.header.iter_mut().flat_map(|header| &mut header.labels).zip(columns) {
        if matches!(column.values, FrameValues::Durations(_)) {
            label.measure = Some(Measure::Time(1));
        }
    }
    let recording = convert::convert(head, &mut Cursor { columns, rows, row: 0 }, options, &mut log)?;
    assemble::assemble(recording, options, log)
}

fn count_rows(columns: &[FrameColumn<'_>]) -> Result<usize, TrackError> {
    let rows = columns.first().map_or(0, FrameColumn::rows);
    if let Some(odd) = columns.iter().find(|column| column.rows() != rows) {
        let [first, other] = [columns[0].name, odd.name].map(quoted);
        return Err(TrackError::new(format!("{first} has {rows} rows, and {other} has {}", odd.rows())));
    }
    match rows {
        0 => Err(TrackError::new("has no rows of data")),
        _ if rows > limits::ROWS => Err(over_limit(limits::ROWS, "rows")),
        _ if columns.len() > limits::COLUMNS => Err(over_limit(limits::COLUMNS, "columns")),
        _ => Ok(rows),
    }
}

struct Cursor<'a> {
    columns: &'a [FrameColumn<'a>],
    rows: usize,
    row: usize,
}

impl Body for Cursor<'_> {
    fn read(&mut self, converter: &mut Converter, _: &mut Log) -> Result<(), TrackError> {
        for row in 0..self.rows {
            self.row = row;
            converter.take(self)?;
        }
        Ok(())
    }
}

impl Row for Cursor<'_> {
    fn width(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    fn cell(&self, column: usize) -> Cell<'_> {
        self.columns.get(column).map_or(Cell::EMPTY, |column| column.cell(self.row))
    }

    fn place(&self, error: TrackError) -> TrackError {
        error.in_row(self.row as u64)
    }
}
