//! Settles how a table's cells become seconds and metres, from options, names and comments in that order.

use std::fmt::Display;

use super::columns::Layout;
use super::error::{COLUMNS_FLAG, FPS_FLAG, TrackError, UNIT_FLAG, UP_FLAG, line_number, quoted};
use super::label::{Measure, Role};
use super::notes::Statements;
use super::number::{self, Decimal};
use super::options::{TrackOptions, Unit, Up};
use super::report::Log;
use super::rows::{self, Separator};
use super::stamp::{self, DAY, FRAME, HOUR, MINUTE, SECOND};
use super::table::Table;

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    /// A number of units of this many ticks.
    Count(i64),
    /// A number of seconds, for want of any sign of the unit.
    AssumedSeconds,
    /// A time of day or a stopwatch's reading.
    TimeOfDay,
    Dated,
}

/// A value and where it came from.
type Sourced<T> = Option<(T, String)>;

/// What the comments say, unless they contradict each other and no option settles it.
fn noted<T: Copy + Display>(table: &Table, notes: &Statements<T>, flag: &str) -> Result<Sourced<T>, TrackError> {
    match notes[..] {
        [] => Ok(None),
        [(value, offset)] => Ok(Some((value, format!("from line {}", line_number(table.text, offset))))),
        [(first, earlier), (second, offset), ..] => {
            let line = line_number(table.text, earlier);
            Err(TrackError::new(format!("this says {second}, but line {line} says {first}; choose with {flag}"))
                .at(table.text, offset))
        }
    }
}

/// The option if there is one, else what the file says.
fn settle<T: Copy + Display + PartialEq>(
    option: Option<T>,
    stated: Result<Sourced<T>, TrackError>,
    flag: &str,
    log: &mut Log,
) -> Result<Sourced<T>, TrackError> {
    let Some(value) = option else { return stated };
    if let Ok(Some((other, source))) = stated
        && other != value
    {
        let warning = format!("{flag} says {value} and is followed, but the file says {other} ({source})");
        if !log.warnings.contains(&warning) {
            log.warn(warning);
        }
    }
    Ok(Some((value, "as given".to_owned())))
}

/// Reads on until a cell is a number under only one decimal mark.
pub fn decimal_mark(table: &Table, layout: &Layout, log: &mut Log) -> Decimal {
    let comma_sign = if table.separator == Separator::Byte(b',') { b'"' } else { b',' };
    let mut mark = memchr::memchr(comma_sign, &table.text[table.start..]).is_none().then_some(Decimal::Point);
    let columns: Vec<usize> = layout.groups.iter().flat_map(|group| group.columns()).chain([layout.time]).collect();
    let (mut with_point, mut with_comma) = (false, None);
    let mut rows = table.rows();
    while mark.is_none() && rows.advance() {
        if table.has_comments && rows::comment(rows.line()).is_some() {
            continue;
        }
        let cells = columns.iter().take(3 * rows.cells.len()).map(|&column| rows.cell(column));
        for cell in cells.filter(|cell| memchr::memchr2(b'.', b',', cell).is_some()) {
            mark = mark.or_else(|| Decimal::required_by(cell));
            if number::parse_either(cell).is_some() {
                with_point |= cell.contains(&b'.');
                with_comma = with_comma.or_else(|| cell.contains(&b',').then(|| quoted(cell)));
            }
        }
    }
    let mark = mark.unwrap_or_else(|| {
        let Some(cell) = with_comma else { return Decimal::Point };
        let groups = with_point || table.separator == Separator::Byte(b',');
        let (reading, mark) = if groups { ("thousands", Decimal::Point) } else { ("decimals", Decimal::Comma) };
        log.warn(format!(
            "the comma in {cell} could mark decimals or thousands, and is read as {reading}; \
             if that is wrong, save the file with decimal points and no grouping"
        ));
        mark
    });
    log.decide("decimals", if mark == Decimal::Point { "point" } else { "comma" });
    mark
}

/// How to read the time column, and how many of its ticks make a second.
pub fn clock(
    table: &Table,
    layout: &Layout,
    decimal: Decimal,
    options: &TrackOptions,
    log: &mut Log,
) -> Result<(Clock, f64), TrackError> {
    let label = &layout.header.labels[layout.time];
    let mut name = layout.header.describe(layout.time);
    if label.role == Role::Frame {
        let stated = noted(table, &layout.notes.fps, FPS_FLAG);
        let (fps, source) = settle(options.fps, stated, FPS_FLAG, log)?.ok_or_else(|| {
            TrackError::new(format!("{name} counts frames, but the file gives no frame rate; give it with {FPS_FLAG}"))
        })?;
        log.decide("time", format!("{name}: frames at {fps} a second, {source}"));
        return Ok((Clock::Count(FRAME), fps * FRAME as f64));
    }
    if options.fps.is_some() {
        log.warn(format!(
            "{FPS_FLAG} is not used, as {name} is a time; if it counts frames, call it frame in --columns"
        ));
    }
    if let Some(part) = layout.time_part {
        name = format!("{name} with {}", layout.header.describe(part));
    }

    let cell = table.first_cell(layout.time);
    let (clock, reading) = if decimal.parse(cell).is_none() && stamp::is_calendar(cell) {
        let (date, time) = stamp::split_date(cell);
        if !date.is_empty() || layout.time_part.is_some() {
            (Clock::Dated, "dates and times".to_owned())
        } else if time.iter().filter(|byte| **byte == b':').count() == 1 && !time.ends_with(b"M") {
            (Clock::TimeOfDay, "minutes:seconds".to_owned())
        } else {
            (Clock::TimeOfDay, "hours:minutes:seconds".to_owned())
        }
    } else {
        let size = decimal.parse(cell).unwrap_or(0.0);
        let stated = match (label.measure, &layout.notes.time[..]) {
            (Some(Measure::Time(unit)), _) => Some((unit, "from the header".to_owned())),
            (_, &[(unit, offset)]) => Some((unit, format!("from line {}", line_number(table.text, offset)))),
            _ => unit_by_size(size, name.to_lowercase().contains("date")).map(|(unit, why)| (unit, why.to_owned())),
        };
        match stated {
            Some((unit, source)) => (Clock::Count(unit), format!("{}, {source}", time_unit_name(unit))),
            None => (Clock::AssumedSeconds, format!("seconds, assumed; {COLUMNS_FLAG} takes time_ms and the like")),
        }
    };
    log.decide("time", format!("{name}: {reading}"));
    Ok((clock, SECOND as f64))
}

/// Unix times from 2001 to 2096 have a size that tells their unit.
fn unit_by_size(size: f64, is_date: bool) -> Option<(i64, &'static str)> {
    if is_date && (20_000.0..80_000.0).contains(&size) {
        return Some((DAY, "since its size is that of a spreadsheet's date"));
    }
    let unit = [SECOND, 1_000_000, 1_000, 1].into_iter().find(|unit| (1e18..4e18).contains(&(size * *unit as f64)))?;
    Some((unit, "since its size is that of Unix time"))
}

fn time_unit_name(unit: i64) -> &'static str {
    match unit {
        DAY => "days",
        HOUR => "hours",
        MINUTE => "minutes",
        SECOND => "seconds",
        1_000_000 => "milliseconds",
        1_000 => "microseconds",
        _ => "nanoseconds",
    }
}

/// For each group and axis of the file, the factor and the divisor that give metres.
pub fn lengths(
    table: &Table,
    layout: &Layout,
    options: &TrackOptions,
    log: &mut Log,
) -> Result<Vec<[(f64, f64); 3]>, TrackError> {
    let labels = &layout.header.labels;
    let named = |column: usize| match labels[column].measure {
        Some(Measure::Length(unit)) => Some(unit),
        _ => None,
    };
    let columns = || layout.groups.iter().flat_map(|group| group.position.into_iter().flatten());
    let is_foreign = |&column: &usize| labels[column].measure.is_some() && named(column).is_none();
    if let Some(column) = columns().find(is_foreign).filter(|_| options.unit.is_none() && options.scale.is_none()) {
        return Err(TrackError::new(format!(
            "{} is not in m, cm, mm, ft or yd; give the metres in one of its units as `scale` under [tracks], \
             or overrule it with {UNIT_FLAG}",
            layout.header.describe(column)
        )));
    }
    // A height whose unit alone is named says nothing of x and y.
    let stated = match layout.groups.iter().flat_map(|group| &group.position[..2]).find_map(|column| named((*column)?))
    {
        Some(unit) => Ok(Some((unit, "from the header".to_owned()))),
        None => noted(table, &layout.notes.length, UNIT_FLAG),
    };
    let (usual, source) = settle(options.unit, stated, UNIT_FLAG, log)?
        .unwrap_or_else(|| (Unit::M, format!("assumed; {UNIT_FLAG} gives another")));
    let unit_of = |column: Option<usize>| options.unit.or_else(|| named(column?)).unwrap_or(usual);
    let odd_one = columns().find(|&column| unit_of(Some(column)) != usual);
    if let Some(column) = odd_one.filter(|_| source.starts_with("assumed")) {
        let name = layout.header.describe(column);
        log.warn(format!("only {name} has a unit, and x is read in m; if it is meant for all, give {UNIT_FLAG}"));
    }
    let exception = odd_one.map_or_else(String::new, |column| {
        format!(", but {} for {}", unit_of(Some(column)), layout.header.describe(column))
    });
    log.decide("unit", format!("{usual}, {source}{exception}"));
    if let Some([x, y, z]) = options.scale {
        log.decide("scale", format!("x by {x}, y by {y}, z by {z}"));
    }
    let scale = options.scale.unwrap_or([1.0; 3]);
    let factors = |position: [Option<usize>; 3]| {
        std::array::from_fn(|axis| {
            let (factor, divisor) = unit_of(position[axis]).metres();
            (factor * scale[axis], divisor)
        })
    };
    Ok(layout.groups.iter().map(|group| factors(group.position)).collect())
}

/// The up axis, and whether it is only assumed.
pub fn up(table: &Table, layout: &Layout, options: &TrackOptions, log: &mut Log) -> Result<(Up, bool), TrackError> {
    let lacks = |axis: usize| layout.groups.iter().all(|group| group.position[axis].is_none());
    let stated = if lacks(1) {
        Ok(Some((Up::Y, "since there are only x and z".to_owned())))
    } else {
        noted(table, &layout.notes.up, UP_FLAG)
    };
    let mut settled = settle(options.up, stated, UP_FLAG, log)?;
    if lacks(2) {
        if matches!(settled, Some((Up::Y, _))) {
            log.warn(format!("y is said to be up, but is read as ground as there is no z; see {COLUMNS_FLAG}"));
        }
        settled = Some((Up::Z, "with every height 0".to_owned()));
    }
    let is_assumed = settled.is_none();
    let (up, source) = settled.unwrap_or_else(|| (Up::Z, format!("assumed; {UP_FLAG} gives another")));
    log.decide("up", format!("{up}, {source}"));
    Ok((up, is_assumed))
}
