//! Tables in text: comma-separated and the like, with whatever people put around them.

mod decimal;
pub mod decode;
mod guess;
mod header;
pub mod locate;
pub mod pieces;
pub mod rows;

use super::columns::Layout;
use super::convert::Converter;
use super::error::{TrackError, line_number, quoted};
use super::limits;
use super::number::{Decimal, trim};
use super::report::Log;
use super::stamp::is_value;
use super::table::{Body, Head, Row};
use locate::Grid;
use pieces::Pieces;
use rows::{Rows, Separator};

pub struct TextBody<'a, 'b> {
    pub grid: Grid<'a>,
    /// What follows the grid's text, if the file is read piece by piece.
    pub rest: Option<Pieces<'b>>,
    has_quotes: bool,
    /// The offset of the first comment that looks like a row.
    commented_row: Option<usize>,
    /// The offset of the first row that lacks a named cell.
    short_row: Option<usize>,
}

/// Finds the table in a decoded text.
pub fn open<'a, 'b>(text: &'a [u8], separator: Option<Separator>) -> Result<(Head, TextBody<'a, 'b>), TrackError> {
    decode::check_lines(text)?;
    let grid = locate::find(text, separator)?;
    let head = Head {
        header: header::read(&grid),
        above: grid.above.iter().map(|line| (line.number, String::from_utf8_lossy(line.text).into_owned())).collect(),
        first_row: grid.first_row.clone(),
        first_line: Some(line_number(text, grid.start)),
        axes: None,
    };
    let has_quotes = memchr::memchr(b'"', &text[grid.start..]).is_some();
    Ok((head, TextBody { grid, rest: None, has_quotes, commented_row: None, short_row: None }))
}

impl Body for TextBody<'_, '_> {
    fn decimal(&self, columns: &[usize], log: &mut Log) -> Decimal {
        decimal::decimal_mark(&self.grid, columns, log)
    }

    fn explain_missing_header(&self) -> String {
        guess::explain(&self.grid)
    }

    fn read(&mut self, converter: &mut Converter, log: &mut Log) -> Result<(), TrackError> {
        let Grid { text, start, separator, .. } = self.grid;
        // Sorted by id, the rows of `#1` come first, and would pass for comments above the table.
        if let Some(line) =
            self.grid.above.last().filter(|line| converter.layout.id == Some(0) && rows::comment(line.text).is_some())
        {
            let mut row = Rows::new(text, line.offset, separator);
            if row.advance() {
                self.note_comment(&row, converter.layout.header.names.len());
            }
        }
        self.read_rows(text, start, converter)?;
        if let Some(mut rest) = self.rest.take() {
            pieces::check_plain(&text[start..], separator)?;
            let noted = (self.commented_row, self.short_row);
            while let piece @ [_, ..] = rest.next_piece()? {
                pieces::check_plain(piece, separator)?;
                self.read_rows(piece, 0, converter)?;
                // An offset into a piece would name the wrong line.
                if noted != (self.commented_row, self.short_row) {
                    return Err(pieces::not_plain());
                }
            }
        }
        if let Some(line) = self.commented_row.map(|offset| line_number(text, offset)) {
            log.warn(format!(
                "line {line} looks like a row, but is skipped as a comment; quote an id that begins with #"
            ));
        }
        if let Some(line) = self.short_row.map(|offset| line_number(text, offset)) {
            log.warn(format!(
                "line {line} has too few cells; in it and any like it, the last ones are taken to be empty"
            ));
        }
        Ok(())
    }
}

impl TextBody<'_, '_> {
    fn read_rows(&mut self, text: &[u8], start: usize, converter: &mut Converter) -> Result<(), TrackError> {
        let layout = converter.layout;
        let columns = layout.header.names.len();
        let mut row = Rows::new(text, start, self.grid.separator);
        while row.advance() {
            if self.has_quotes {
                self.check_quotes(&row).map_err(|error| row.place(error))?;
            }
            let starts_with_digit = row.text_of(0).first().is_some_and(u8::is_ascii_digit);
            if !starts_with_digit && self.grid.has_comments && rows::comment(row.line()).is_some() {
                self.note_comment(&row, columns);
                continue;
            }
            // A cell too many may be why a row is not chosen, so such a row is checked regardless.
            let ticks = converter.chooses(&row).then(|| converter.ticks(&row));
            match ticks {
                Some(Err(_)) if self.repeats_head(&row) => continue,
                Some(Ok(_)) if row.width() != columns => self.check_width(&row, layout),
                None if row.width() > columns => self.check_width(&row, layout),
                _ => Ok(()),
            }
            .map_err(|error| row.place(error))?;
            if let Some(ticks) = ticks {
                converter.add(&row, ticks)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn note_comment(&mut self, row: &Rows, columns: usize) {
        let values = row.cells.iter().filter(|cell| is_value(&String::from_utf8_lossy(cell)));
        if self.commented_row.is_none() && row.width() == columns && values.count() > 2 {
            self.commented_row = Some(row.offset());
        }
    }

    /// Whether the row repeats a line from above the table, as joined files do.
    #[cold]
    fn repeats_head(&self, row: &Rows) -> bool {
        self.grid.above.iter().any(|above| trim(above.text) == trim(row.line()))
    }

    /// A cell too many or too few may have shifted the others under the wrong names.
    #[cold]
    fn check_width(&mut self, row: &Rows, layout: &Layout) -> Result<(), TrackError> {
        let (found, expected) = (row.cells.len(), layout.header.names.len());
        // A row must reach this column to hold an id and a place on the ground.
        let last_needed =
            layout.groups[0].position.iter().flatten().take(2).chain(&layout.id).copied().max().unwrap_or(0);
        let fits = if found > expected {
            let mut extra = row.cells.iter().skip(expected).map(trim).skip_while(|cell| cell.is_empty());
            found <= limits::COLUMNS && extra.next().is_none_or(|cell| rows::comment(cell).is_some())
        } else if self.grid.separator == Separator::Spaces {
            // Only a height at the very end can be told to be the cell that is left out.
            layout.groups[0].position[2] == Some(found) && found + 1 == expected && found > last_needed
        } else {
            found > last_needed
        };
        if fits {
            if self.short_row.is_none() && layout.header.names.iter().skip(found).any(|name| !name.is_empty()) {
                self.short_row = Some(row.offset());
            }
            return Ok(());
        }
        Err(TrackError::new(format!(
            "the row has {found} cells where the table has {expected} columns: {}",
            quoted(row.line())
        )))
    }

    /// A quote that is never closed would swallow the rows after it.
    fn check_quotes(&self, row: &Rows) -> Result<(), TrackError> {
        let Separator::Byte(separator) = self.grid.separator else { return Ok(()) };
        if memchr::memchr(b'\n', row.cells.as_slice()).is_none() {
            return Ok(());
        }
        let is_row = |line: &[u8]| memchr::memchr_iter(separator, line).count() + 1 >= self.grid.first_row.len();
        match row.cells.iter().position(|cell| cell.split(|byte| *byte == b'\n').skip(1).any(is_row)) {
            Some(column) => Err(TrackError::new("a quote opens here and is not closed").in_column(column)),
            None => Ok(()),
        }
    }
}
