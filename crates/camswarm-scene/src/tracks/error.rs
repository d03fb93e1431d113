//! Why a file was refused, and where.

use std::fmt;

pub const COLUMNS_FLAG: &str = "--columns (`columns` under [tracks])";
pub const COLUMN_FLAG: &str = "--column (`column` under [tracks])";
pub const WHERE_FLAG: &str = "--where (`where` under [tracks])";
pub const FROM_FLAG: &str = "--from (`from` under [tracks])";
pub const AXES_FLAG: &str = "--axes (`axes` under [tracks])";
pub const ENCODING_FLAG: &str = "--encoding (`encoding` under [tracks])";
pub const FPS_FLAG: &str = "--fps (`fps` under [tracks])";
pub const UNIT_FLAG: &str = "--unit (`unit` under [tracks])";
pub const UP_FLAG: &str = "--up (`up` under [tracks])";

/// A trajectory file was refused. The message names the place, the cause and any option that settles it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TrackError(Box<Mistake>);

#[derive(Debug, Clone, PartialEq, Eq, Default)]
struct Mistake {
    file: String,
    line: Option<usize>,
    /// For a format without lines.
    row: Option<u64>,
    column: Option<usize>,
    cause: String,
}

impl TrackError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Mistake { cause: cause.into(), ..Mistake::default() }))
    }

    pub(super) fn in_file(mut self, file: &str) -> Self {
        self.0.file = file.to_owned();
        self
    }

    /// Places the error on the line of `text` that holds byte `offset`.
    pub(super) fn at(mut self, text: &[u8], offset: usize) -> Self {
        self.0.line = Some(line_number(text, offset));
        self
    }

    pub(super) fn on_line(mut self, line: Option<usize>) -> Self {
        self.0.line = line;
        self
    }

    pub(super) fn in_row(mut self, index: u64) -> Self {
        self.0.row = Some(index + 1);
        self
    }

    pub(super) fn adding(mut self, words: &str) -> Self {
        self.0.cause.push_str(words);
        self
    }

    pub(super) fn in_column(mut self, index: usize) -> Self {
        self.0.column = Some(index + 1);
        self
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The table's column at fault, counted from 1, if one is.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(out, ", line {line}")?;
        }
        if let Some(row) = self.row {
            write!(out, ", row {row}")?;
        }
        if let Some(column) = self.column {
            write!(out, ", column {column}")?;
        }
        write!(out, ": {}", self.cause)
    }
}

/// Counted only when needed, so that the row loop keeps no more than an offset.
pub fn line_number(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
}

/// The user's text made fit for a message: in quotes, cut short, and with control characters escaped.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 60;
    let text = String::from_utf8_lossy(text.as_ref());
    let shown: String = text.chars().take(LONGEST).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// The first few of `items`, with commas between.
pub fn some_of(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MOST).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

#[cold]
pub fn over_limit(limit: usize, things: &str) -> TrackError {
    TrackError::new(format!("the file has more than the limit of {limit} {things}"))
}
