//! Cuts text into rows and cells.

use csv::ByteRecord;

use crate::tracks::error::TrackError;
use crate::tracks::number::trim;
use crate::tracks::table::{Cell, Row};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs, which the `csv` crate has no setting for.
    Spaces,
}

impl Separator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Byte(b',') => "comma",
            Self::Byte(b';') => "semicolon",
            Self::Byte(b'\t') => "tab",
            Self::Byte(_) => "vertical bar",
            Self::Spaces => "spaces",
        }
    }

    /// The cells of one line above the table.
    pub fn split(self, line: &[u8]) -> Vec<String> {
        let mut record = ByteRecord::new();
        match self {
            Self::Byte(byte) => split_line(line, |found| found == byte, true, &mut record),
            Self::Spaces => split_line(line, is_space, false, &mut record),
        }
        record.iter().map(|cell| String::from_utf8_lossy(trim(cell)).into_owned()).collect()
    }
}

/// Walks the rows of a table, leaving out empty lines.
pub struct Rows<'a> {
    text: &'a [u8],
    reader: Option<csv::Reader<&'a [u8]>>,
    first: usize,
    start: usize,
    end: usize,
    pub cells: ByteRecord,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a [u8], first: usize, separator: Separator) -> Self {
        let reader = match separator {
            Separator::Byte(byte) => {
                let mut builder = csv::ReaderBuilder::new();
                builder.delimiter(byte).has_headers(false).flexible(true).buffer_capacity(1 << 16);
                Some(builder.from_reader(&text[first..]))
            }
            Separator::Spaces => None,
        };
        Self { text, reader, first, start: first, end: first, cells: ByteRecord::new() }
    }

    /// Moves to the next row, if there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        self.start = self.end;
        if let Some(reader) = &mut self.reader {
            // Flexible byte records from memory have no way to fail.
            let found = reader.read_byte_record(&mut self.cells).unwrap_or(false);
            self.end = self.first + reader.position().byte() as usize;
            return found;
        }
        self.cells.clear();
        while self.cells.is_empty() && self.end < self.text.len() {
            let rest = &self.text[self.end..];
            let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |found| found + 1);
            (self.start, self.end) = (self.end, self.end + length);
            split_line(&rest[..length], is_space, false, &mut self.cells);
        }
        !self.cells.is_empty()
    }

    /// Where the row begins in the text.
    pub fn offset(&self) -> usize {
        self.start + self.text[self.start..self.end].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count()
    }

    /// The row as it was written.
    pub fn line(&self) -> &'a [u8] {
        self.text[self.start..self.end].trim_ascii()
    }

    /// A cell's text, empty past the end of a short row.
    #[inline]
    pub fn text_of(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default()
    }
}

impl Row for Rows<'_> {
    #[inline]
    fn width(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    fn cell(&self, column: usize) -> Cell<'_> {
        Cell::Text(self.text_of(column))
    }

    fn place(&self, error: TrackError) -> TrackError {
        let is_disguised = String::from_utf8_lossy(self.line()).contains(['\u{A0}', '\u{202F}']);
        let error = error.at(self.text, self.offset());
        if is_disguised { error.adding("; the line holds a no-break space, which parts no cells") } else { error }
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

fn split_line(line: &[u8], separates: impl Fn(u8) -> bool, keep_empty: bool, cells: &mut ByteRecord) {
    let (mut start, mut in_quotes) = (0, false);
    for (index, &byte) in line.iter().enumerate() {
        if byte == b'"' && line[start] == b'"' {
            in_quotes = !in_quotes;
        } else if !in_quotes && separates(byte) {
            if keep_empty || index > start {
                cells.push_field(&line[start..index]);
            }
            start = index + 1;
        }
    }
    if keep_empty || line.len() > start {
        cells.push_field(&line[start..]);
    }
}

/// What follows the marker, if the line is a comment or a Markdown code fence.
#[inline]
pub fn comment(line: &[u8]) -> Option<&[u8]> {
    const SPREADSHEET_ERRORS: [&[u8]; 6] = [b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?"];
    let line = line.trim_ascii_start();
    match line {
        [b'#', ..] if SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error)) => None,
        [marker @ (b'#' | b'%'), ..] | [marker @ b'/', b'/', ..] | [marker @ b'`', b'`', b'`', ..] => {
            Some(line[line.iter().take_while(|byte| *byte == marker).count()..].trim_ascii())
        }
        _ => None,
    }
}
