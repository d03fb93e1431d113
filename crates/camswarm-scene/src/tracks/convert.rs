//! Stage 4: reads every row into ticks, metres and rotations.

use super::columns::{Group, Layout, Rotation};
use super::error::{COLUMNS_FLAG, TrackError, line_number, quoted};
use super::label::Role;
use super::number::{self, Decimal};
use super::options::{TrackOptions, Up};
use super::pieces::{self, Pieces};
use super::report::Log;
use super::roster::{RawTrack, Roster, Sample};
use super::rows::{self, Rows, Separator};
use super::stamp::{self, Calendar, SECOND};
use super::table::{Table, is_value};
use super::units::{self, Clock};
use super::{facing, limits};

/// Every sample of a file, by target but not yet in order.
pub struct Recording {
    /// None is empty, and rotations are quaternions.
    pub tracks: Vec<RawTrack>,
    pub clock: Clock,
    pub ticks_per_second: f64,
    pub up_is_assumed: bool,
    /// Whether nothing in the file or the options says that there is only one target.
    pub lacks_ids: bool,
}

pub fn convert(
    table: &Table,
    rest: Option<Pieces>,
    layout: &Layout,
    options: &TrackOptions,
    log: &mut Log,
) -> Result<Recording, TrackError> {
    let decimal = units::decimal_mark(table, layout, log);
    let (clock, ticks_per_second) = units::clock(table, layout, decimal, options, log)?;
    let lengths = units::lengths(table, layout, options, log)?;
    let (up, up_is_assumed) = units::up(table, layout, options, log)?;
    let mut converter = Converter {
        table,
        layout,
        decimal,
        clock,
        lengths,
        up,
        last_needed: layout.groups[0].position.iter().flatten().take(2).chain(&layout.id).copied().max().unwrap_or(0),
        has_quotes: memchr::memchr(b'"', &table.text[table.start..]).is_some(),
        calendars: Default::default(),
        roster: Roster::default(),
        samples: 0,
        without_position: 0,
        commented_row: None,
        short_row: None,
    };
    converter.read_rows(table.text, table.start)?;
    if let Some(rest) = rest {
        converter.read_pieces(rest)?;
    }
    let mut tracks = converter.finish(log)?;
    facing::resolve_angles(&mut tracks, layout, log);
    let lacks_ids = layout.id.is_none() && layout.groups.len() == 1 && options.columns.is_none();
    Ok(Recording { tracks, clock, ticks_per_second, up_is_assumed, lacks_ids })
}

struct Converter<'a> {
    table: &'a Table<'a>,
    layout: &'a Layout,
    decimal: Decimal,
    clock: Clock,
    lengths: Vec<[(f64, f64); 3]>,
    up: Up,
    /// The column that a row must reach to hold an id and a place on the ground.
    last_needed: usize,
    has_quotes: bool,
    /// For the time column and for the one that completes it.
    calendars: [Calendar; 2],
    roster: Roster,
    samples: usize,
    without_position: usize,
    /// The offset of the first comment that looks like a row.
    commented_row: Option<usize>,
    /// The offset of the first row that lacks a named cell.
    short_row: Option<usize>,
}

impl Converter<'_> {
    fn read_rows(&mut self, text: &[u8], start: usize) -> Result<(), TrackError> {
        let mut rows = Rows::new(text, start, self.table.separator);
        while rows.advance() {
            self.read_row(&rows).map_err(|error| error.at(text, rows.offset()))?;
        }
        Ok(())
    }

    fn read_pieces(&mut self, mut rest: Pieces) -> Result<(), TrackError> {
        pieces::check_plain(&self.table.text[self.table.start..], self.table.separator)?;
        let noted = (self.commented_row, self.short_row);
        while let piece @ [_, ..] = rest.next_piece()? {
            pieces::check_plain(piece, self.table.separator)?;
            self.read_rows(piece, 0)?;
            // An offset into a piece would name the wrong line.
            if noted != (self.commented_row, self.short_row) {
                return Err(pieces::not_plain());
            }
        }
        Ok(())
    }

    fn read_row(&mut self, row: &Rows) -> Result<(), TrackError> {
        if self.has_quotes {
            self.check_quotes(row)?;
        }
        let starts_with_digit = row.cell(0).first().is_some_and(u8::is_ascii_digit);
        if !starts_with_digit && self.table.has_comments && rows::comment(row.line()).is_some() {
            self.note_comment(row);
            return Ok(());
        }
        let ticks = match self.ticks(row) {
            Ok(ticks) => ticks,
            Err(_) if self.holds_nothing(row) => return Ok(()),
            Err(error) => return Err(error),
        };
        if row.cells.len() != self.layout.header.names.len() {
            self.check_width(row)?;
        }
        let reached = self.layout.groups.iter().take_while(|group| group.position[0] < Some(row.cells.len()));
        for (index, group) in reached.enumerate() {
            let Some(position) = self.position(row, group, &self.lengths[index])? else {
                self.without_position += 1;
                continue;
            };
            let rotation = group.rotation.map(|rotation| self.rotation(row, rotation)).transpose()?;
            let id = match self.layout.id {
                Some(column) => row.cell(column),
                None if self.layout.groups.len() > 1 => group.owner.as_bytes(),
                None => b"target",
            };
            let track = self.roster.find(id, index).ok_or_else(|| over_limit(limits::TARGETS, "targets"))?;
            let track = &mut self.roster.tracks[track];
            self.samples += 1;
            if self.samples > limits::ROWS {
                return Err(over_limit(limits::ROWS, "positions"));
            }
            if track.group != index {
                return Err(TrackError::new(format!("two sets of columns belong to {}", quoted(&track.name))));
            }
            track.samples.push(Sample { ticks, position });
            track.rotations.extend(rotation);
        }
        Ok(())
    }

    #[inline]
    fn ticks(&mut self, row: &Rows) -> Result<i64, TrackError> {
        let column = self.layout.time;
        let ticks = match self.clock {
            Clock::Count(unit) => stamp::count(row.cell(column), self.decimal, unit),
            Clock::AssumedSeconds => stamp::count(row.cell(column), self.decimal, SECOND),
            Clock::TimeOfDay | Clock::Dated => self.calendars[0].read(row.cell(column)),
        };
        let ticks = ticks.map_err(|mistake| self.bad_cell(row, column, mistake))?;
        let Some(column) = self.layout.time_part else { return Ok(ticks) };
        let part = match self.layout.header.labels[column].role {
            Role::Date => self.calendars[1].read(row.cell(column)),
            _ => stamp::count(row.cell(column), self.decimal, 1),
        };
        part.and_then(|part| ticks.checked_add(part).ok_or("is too far from zero"))
            .map_err(|mistake| self.bad_cell(row, column, mistake))
    }

    /// The cell's value, or NaN where it says that nothing was measured.
    #[inline(always)]
    fn number(&self, row: &Rows, column: usize) -> Result<f64, TrackError> {
        self.decimal.parse(row.cell(column)).map_or_else(|| self.not_a_number(row, column), Ok)
    }

    #[cold]
    fn not_a_number(&self, row: &Rows, column: usize) -> Result<f64, TrackError> {
        if number::is_missing(row.cell(column)) {
            Ok(f64::NAN)
        } else if Decimal::required_by(row.cell(column)).is_some() {
            Err(self.bad_cell(row, column, "has another decimal mark than the cells before it"))
        } else {
            Err(self.bad_cell(row, column, "is not a number"))
        }
    }

    /// `None` where the place on the ground is missing.
    #[inline]
    fn position(&self, row: &Rows, group: &Group, lengths: &[(f64, f64); 3]) -> Result<Option<[f64; 3]>, TrackError> {
        let mut position = [0.0; 3];
        for axis in 0..3 {
            let Some(column) = group.position[axis] else { continue };
            let (factor, divisor) = lengths[axis];
            // Adding zero turns -0 into 0.
            let scaled = self.number(row, column)? * factor + 0.0;
            position[axis] = if divisor > 1.0 { scaled / divisor } else { scaled };
            if position[axis].abs() > limits::COORDINATE {
                return Err(self.bad_cell(row, column, "is beyond the limit of 1e12 m"));
            }
        }
        let position = self.z_up(position);
        Ok((!position[0].is_nan() && !position[1].is_nan()).then_some(position))
    }

    fn z_up(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        if self.up == Up::Y { [x, 0.0 - z, y] } else { [x, y, z] }
    }

    fn rotation(&self, row: &Rows, rotation: Rotation) -> Result<[f32; 4], TrackError> {
        let columns = match rotation {
            Rotation::Quaternion(columns) => columns,
            Rotation::Angle(column, _) => {
                let angle = self.number(row, column)?;
                if angle.abs() > 1e9 {
                    return Err(self.bad_cell(row, column, "is too large for an angle"));
                }
                return Ok([angle as f32, 0.0, 0.0, 0.0]);
            }
        };
        let [x, y, z, w] = columns.map(|column| self.number(row, column));
        let ([x, y, z], w) = (self.z_up([x?, y?, z?]), w?);
        let length = (x * x + y * y + z * z + w * w).sqrt();
        // Trackers write zeros when they lose the body.
        if length.is_nan() || length == 0.0 {
            return Ok([f32::NAN; 4]);
        }
        if !(0.5..2.0).contains(&length) {
            let mistake = format!("begins a quaternion of length {length:.3e}, not 1; check {COLUMNS_FLAG}");
            return Err(self.bad_cell(row, columns.into_iter().min().unwrap_or(0), &mistake));
        }
        Ok([x, y, z, w].map(|part| (part / length) as f32))
    }

    #[cold]
    fn bad_cell(&self, row: &Rows, column: usize, mistake: &str) -> TrackError {
        let name = quoted(&self.layout.header.names[column]);
        TrackError::new(format!("{} under {name} {mistake}", quoted(row.cell(column)))).in_column(column)
    }

    #[cold]
    fn note_comment(&mut self, row: &Rows) {
        let values = row.cells.iter().filter(|cell| is_value(&String::from_utf8_lossy(cell)));
        if self.commented_row.is_none() && row.cells.len() == self.layout.header.names.len() && values.count() > 2 {
            self.commented_row = Some(row.offset());
        }
    }

    /// Whether the row is bare separators, or repeats a line from above the table as joined files do.
    #[cold]
    fn holds_nothing(&self, row: &Rows) -> bool {
        let line = rows::trim(row.line());
        row.cells.iter().all(number::is_missing) || self.table.above.iter().any(|above| rows::trim(above.text) == line)
    }

    /// A cell too many or too few may have shifted the others under the wrong names.
    #[cold]
    fn check_width(&mut self, row: &Rows) -> Result<(), TrackError> {
        let (found, expected) = (row.cells.len(), self.layout.header.names.len());
        let fits = if found > expected {
            let mut extra = row.cells.iter().skip(expected).map(rows::trim).skip_while(|cell| cell.is_empty());
            found <= limits::COLUMNS && extra.next().is_none_or(|cell| rows::comment(cell).is_some())
        } else if self.table.separator == Separator::Spaces {
            // Only a height at the very end can be told to be the cell that is left out.
            self.layout.groups[0].position[2] == Some(found) && found + 1 == expected && found > self.last_needed
        } else {
            found > self.last_needed
        };
        if fits {
            if self.short_row.is_none() && self.layout.header.names.iter().skip(found).any(|name| !name.is_empty()) {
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
        let Separator::Byte(separator) = self.table.separator else { return Ok(()) };
        if memchr::memchr(b'\n', row.cells.as_slice()).is_none() {
            return Ok(());
        }
        let is_row = |line: &[u8]| memchr::memchr_iter(separator, line).count() + 1 >= self.table.first_row.len();
        match row.cells.iter().position(|cell| cell.split(|byte| *byte == b'\n').skip(1).any(is_row)) {
            Some(column) => Err(TrackError::new("a quote opens here and is not closed").in_column(column)),
            None => Ok(()),
        }
    }

    fn finish(self, log: &mut Log) -> Result<Vec<RawTrack>, TrackError> {
        if self.samples == 0 {
            return Err(TrackError::new("no row has a position: in each, x or y is empty or NaN"));
        }
        if self.without_position > 0 {
            log.decide("missing", format!("{} empty or NaN positions are left out", self.without_position));
        }
        if let Some(offset) = self.commented_row {
            let line = line_number(self.table.text, offset);
            log.warn(format!(
                "line {line} looks like a row, but is skipped as a comment; quote an id that begins with #"
            ));
        }
        if let Some(offset) = self.short_row {
            let line = line_number(self.table.text, offset);
            log.warn(format!(
                "line {line} has too few cells; in it and any like it, the last ones are taken to be empty"
            ));
        }
        Ok(self.roster.tracks)
    }
}

#[cold]
fn over_limit(limit: usize, things: &str) -> TrackError {
    TrackError::new(format!("the file has more than the limit of {limit} {things}"))
}
