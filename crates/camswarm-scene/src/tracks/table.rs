//! The one shape that every format is read into, so that columns, units and checks are written once.

use std::borrow::Cow;
use std::io::Write;

use super::axes::Axes;
use super::convert::Converter;
use super::error::{TrackError, quoted};
use super::label::{Label, Role};
use super::number::{self, Decimal};
use super::report::Log;

/// All that is known of a table before its rows are read.
#[derive(Default)]
pub struct Head {
    pub header: Option<Header>,
    /// Titles, comments and header rows, each with its line's number.
    pub above: Vec<(usize, String)>,
    pub first_row: Vec<String>,
    pub first_line: Option<usize>,
    /// The axes that the format itself prescribes.
    pub axes: Option<Axes>,
}

impl Head {
    /// For a format that has names, and nothing above them.
    pub fn named(names: Vec<String>, first_row: Vec<String>) -> Self {
        let labels = Label::parse_all(&names);
        Self { header: Some(Header::new(names, labels, None)), first_row, ..Self::default() }
    }

    pub fn first_cell(&self, column: usize) -> &[u8] {
        self.first_row.get(column).map_or(b"", String::as_bytes)
    }
}

/// The rows of a table.
pub trait Body {
    /// The decimal mark of the text cells in these columns.
    fn decimal(&self, _columns: &[usize], _log: &mut Log) -> Decimal {
        Decimal::Point
    }

    /// Why a table without a header cannot be read as it is, and what would settle it.
    fn explain_missing_header(&self) -> String {
        "no header says what the columns hold".to_owned()
    }

    /// Hands every row to `converter`.
    fn read(&mut self, converter: &mut Converter, log: &mut Log) -> Result<(), TrackError>;
}

pub trait Row {
    fn width(&self) -> usize;

    /// Empty past the end of a short row.
    fn cell(&self, column: usize) -> Cell<'_>;

    /// Adds to an error where this row is.
    fn place(&self, error: TrackError) -> TrackError;
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Text(&'a [u8]),
    Number(f64),
    Whole(i64),
    /// Nanoseconds from 1970.
    Moment(i64),
}

impl<'a> Cell<'a> {
    pub const EMPTY: Self = Self::Text(b"");

    /// The cell's value if it is a finite number.
    #[inline(always)]
    pub fn number(self, decimal: Decimal) -> Option<f64> {
        match self {
            Self::Text(text) => decimal.parse(text),
            Self::Number(value) => value.is_finite().then_some(value),
            Self::Whole(value) => Some(value as f64),
            Self::Moment(_) => None,
        }
    }

    pub fn is_missing(self) -> bool {
        number::is_missing(&self.text())
    }

    /// The cell as a text file would have it.
    #[inline(always)]
    pub fn text(self) -> Cow<'a, [u8]> {
        let mut text = Vec::new();
        // Writing to a vector cannot fail.
        let _ = match self {
            Self::Text(text) => return text.into(),
            Self::Number(value) if value.is_nan() => Ok(()),
            Self::Number(value) => write!(text, "{value}"),
            Self::Whole(value) => write!(text, "{value}"),
            Self::Moment(nanoseconds) => {
                write!(text, "{}", jiff::Timestamp::from_nanosecond(nanoseconds.into()).unwrap_or_default())
            }
        };
        text.into()
    }
}

/// A name and a meaning for each column.
pub struct Header {
    /// For messages: as the file has them, or as `--columns` does.
    pub names: Vec<String>,
    /// As the file has them. Empty if it has none.
    pub written: Vec<String>,
    pub labels: Vec<Label>,
    /// The line of the names, if they have one.
    pub line: Option<usize>,
}

impl Header {
    pub fn new(names: Vec<String>, labels: Vec<Label>, line: Option<usize>) -> Self {
        Self { written: names.clone(), names, labels, line }
    }

    pub fn describe(&self, column: usize) -> String {
        format!("{} (column {})", quoted(&self.names[column]), column + 1)
    }

    /// The columns of a role, best first.
    pub fn with_role(&self, wanted: impl Fn(Role) -> bool) -> Vec<usize> {
        let mut columns: Vec<usize> =
            (0..self.labels.len()).filter(|&column| wanted(self.labels[column].role)).collect();
        columns.sort_by_key(|&column| self.labels[column].rank);
        columns
    }

    /// `NAME=VALUE` as it can be pasted into a shell. A column that its name would not find goes by its number.
    pub fn assignment(&self, column: usize, value: &str) -> String {
        let name = self.written.get(column).map_or("", String::as_str);
        let is_unique = self.written.iter().filter(|other| *other == name).count() == 1;
        let is_usable = |text: &str| !text.contains(|c: char| c.is_control() || "='".contains(c)) && text.len() < 80;
        let value = if is_usable(value) { value } else { "VALUE" };
        let pair = if is_unique && is_usable(name) && !name.is_empty() && !name.starts_with('-') {
            format!("{name}={value}")
        } else {
            format!("{}={value}", column + 1)
        };
        if pair.chars().all(|c| c.is_alphanumeric() || "=_-.:/".contains(c)) { pair } else { format!("'{pair}'") }
    }

    /// The flag that gives a column a meaning.
    pub fn flag(&self, column: usize, meaning: &str) -> String {
        format!("--column {}", self.assignment(column, meaning))
    }
}
