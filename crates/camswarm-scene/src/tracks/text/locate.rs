//! Finds the separator, and where the rows begin below titles, comments and headers.

use super::rows::{self, Rows, Separator};
use crate::tracks::error::{TrackError, quoted};
use crate::tracks::label::{Label, Role};
use crate::tracks::limits;
use crate::tracks::stamp::is_value;

/// Rows that are enough to tell a separator by.
const SAMPLE_ROWS: usize = 40;
const DELIMITERS: [u8; 4] = *b"\t;,|";

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub offset: usize,
    /// From 1.
    pub number: usize,
    pub text: &'a [u8],
}

/// Where a table stands in a text.
pub struct Grid<'a> {
    pub text: &'a [u8],
    pub separator: Separator,
    /// Titles, comments and header rows.
    pub above: Vec<Line<'a>>,
    /// Where the first row begins.
    pub start: usize,
    pub first_row: Vec<String>,
    /// False where every row begins with `#`, which is then part of an id.
    pub has_comments: bool,
}

impl<'a> Grid<'a> {
    pub fn rows(&self) -> Rows<'a> {
        Rows::new(self.text, self.start, self.separator)
    }
}

pub fn find(text: &[u8], separator: Option<Separator>) -> Result<Grid<'_>, TrackError> {
    let head = head_lines(text);
    if head.is_empty() {
        return Err(TrackError::new("is empty"));
    }
    let Some(table) = locate(text, &head, separator, true).or_else(|| locate(text, &head, separator, false)) else {
        if head.len() == 1 {
            return Err(TrackError::new(format!("has no rows of data, only the line {}", quoted(head[0].text))));
        }
        return Err(TrackError::new(format!(
            "has no rows of a time, x and y, parted by commas, semicolons, tabs or spaces, in its first {} lines; \
             it begins {}",
            limits::HEAD_LINES,
            quoted(head[0].text)
        )));
    };
    if table.first_row.len() > limits::COLUMNS {
        let cause = format!("the row has more than the limit of {} columns", limits::COLUMNS);
        return Err(TrackError::new(cause).at(text, table.start));
    }
    Ok(table)
}

/// The first lines that hold anything but separators, within a few of the longest lines' worth of bytes.
fn head_lines(text: &[u8]) -> Vec<Line<'_>> {
    let mut next = 0;
    let mut bytes = 0;
    let lines = text.split(|byte| *byte == b'\n').zip(1..).map(|(line, number)| {
        let offset = next;
        next += line.len() + 1;
        Line { offset, number, text: line.strip_suffix(b"\r").unwrap_or(line) }
    });
    lines
        .filter(|line| !line.text.iter().all(|byte| b" \t;,|\"".contains(byte)))
        .take(limits::HEAD_LINES)
        .take_while(|line| {
            bytes += line.text.len();
            bytes <= 4 * limits::LINE_BYTES
        })
        .collect()
}

/// What a line looks like when cut at some separator.
struct Shape {
    cells: usize,
    filled: usize,
    /// Numbers, times and dates.
    values: usize,
}

impl Shape {
    fn of(cells: &[String]) -> Self {
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        let values = filled.clone().take(limits::COLUMNS).filter(|cell| is_value(cell)).count();
        Self { cells: cells.len(), filled: filled.count(), values }
    }
}

fn locate<'a>(text: &'a [u8], head: &[Line<'a>], separator: Option<Separator>, has_comments: bool) -> Option<Grid<'a>> {
    let content: Vec<Line> =
        head.iter().copied().filter(|line| !has_comments || rows::comment(line.text).is_none()).collect();
    let sample = &content[content.len().saturating_sub(SAMPLE_ROWS)..];
    let separator = separator.unwrap_or_else(|| choose_separator(sample));
    let usual_cells = median(sample.iter().map(|line| separator.split(line.text).len()).collect())?;

    let start = first_row(&content, separator, usual_cells)?.offset;
    let mut rows = Rows::new(text, start, separator);
    rows.advance();
    Some(Grid {
        text,
        separator,
        above: head.iter().copied().take_while(|line| line.offset < start).collect(),
        start,
        first_row: rows
            .cells
            .iter()
            .map(|cell| String::from_utf8_lossy(crate::tracks::number::trim(cell)).into_owned())
            .collect(),
        has_comments,
    })
}

/// Under a header, any line with a value is a row, so that a faulty first row is reported and not skipped.
/// Above one, lines of numbers are shirt numbers or export details, of which there are only a few.
fn first_row<'a>(content: &[Line<'a>], separator: Separator, usual_cells: usize) -> Option<Line<'a>> {
    const ROWS_ABOVE_A_HEADER: usize = 12;
    let (mut header, mut first, mut rows) = (Naming::Nothing, None, 0);
    for line in content {
        let cells = separator.split(line.text);
        let shape = Shape::of(&cells);
        let is_like_the_rest = shape.cells == usual_cells || shape.values == shape.filled;
        if shape.values == 0 {
            let naming = Naming::of(&cells, usual_cells, separator);
            if naming > header {
                (header, first) = (naming, None);
            }
        } else if header > Naming::Nothing || (shape.values >= 2 && shape.cells >= 3 && is_like_the_rest) {
            first.get_or_insert(*line);
            rows += 1;
            if header == Naming::Axes || rows == ROWS_ABOVE_A_HEADER {
                break;
            }
        }
    }
    first
}

/// How surely a line is the header, and not a title that happens to mention time.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Naming {
    Nothing,
    Time,
    Axes,
}

impl Naming {
    fn of(cells: &[String], usual_cells: usize, separator: Separator) -> Self {
        let roles: Vec<Role> = cells.iter().take(limits::COLUMNS).map(|cell| Label::parse(cell).role).collect();
        let has_axes = roles.iter().filter(|role| matches!(role, Role::Position(_))).count() >= 2;
        let has_time = roles.iter().any(|role| matches!(role, Role::Time | Role::Frame));
        let is_full = cells.iter().filter(|cell| !cell.is_empty()).count() >= 3 && 2 * cells.len() > usual_cells;
        if !is_full || (separator == Separator::Spaces && !(has_axes && has_time)) {
            Self::Nothing
        } else if has_axes {
            Self::Axes
        } else if has_time {
            Self::Time
        } else {
            Self::Nothing
        }
    }
}

/// The separator that lays bare the most numbers.
fn choose_separator(sample: &[Line]) -> Separator {
    let shapes = |separator: Separator| -> Vec<Shape> {
        let shapes = sample.iter().map(|line| Shape::of(&separator.split(line.text)));
        shapes.filter(|shape| shape.cells >= 3 && shape.values > 0).collect()
    };
    let values = |shapes: &[Shape]| shapes.iter().map(|shape| shape.values).sum::<usize>();
    let is_even = |shapes: &[Shape]| shapes.windows(2).all(|pair| pair[0].cells == pair[1].cells);

    let (mut best, mut delimited) = (Separator::Byte(b','), Vec::new());
    for separator in DELIMITERS.map(Separator::Byte) {
        let found = shapes(separator);
        if values(&found) > values(&delimited) {
            (best, delimited) = (separator, found);
        }
    }
    // Spaces also occur inside cells ("Player 7"), so they must do more than find an extra number.
    let spaced = shapes(Separator::Spaces);
    let falls_short = delimited.iter().all(|shape| shape.values < 3) && values(&spaced) > values(&delimited);
    let tabs_only_align = best == Separator::Byte(b'\t')
        && !is_even(&delimited)
        && is_even(&spaced)
        && values(&spaced) >= values(&delimited);
    if falls_short || tabs_only_align { Separator::Spaces } else { best }
}

fn median(mut counts: Vec<usize>) -> Option<usize> {
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied()
}
