//! Settles how a table's cells become seconds and metres, from options, names and comments in that order.

use std::fmt::Display;

use glam::DQuat;

use super::axes::{Axes, Basis, BodyAxes};
use super::columns::Layout;
use super::error::{AXES_FLAG, COLUMN_FLAG, FPS_FLAG, TrackError, UNIT_FLAG, UP_FLAG};
use super::label::{Measure, Role};
use super::notes::Statements;
use super::number::Decimal;
use super::options::{TrackOptions, Unit, Up};
use super::report::Log;
use super::stamp::{self, DAY, FRAME, HOUR, MINUTE, SECOND};
use super::table::Head;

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
fn noted<T: Copy + Display>(notes: &Statements<T>, flag: &str) -> Result<Sourced<T>, TrackError> {
    match notes[..] {
        [] => Ok(None),
        [(value, line)] => Ok(Some((value, format!("from line {line}")))),
        [(first, earlier), (second, line), ..] => {
            let cause = format!("this says {second}, but line {earlier} says {first}; choose with {flag}");
            Err(TrackError::new(cause).on_line(Some(line)))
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

/// How to read the time column, and how many of its ticks make a second.
pub fn clock(
    table: &Head,
    layout: &Layout,
    decimal: Decimal,
    options: &TrackOptions,
    log: &mut Log,
) -> Result<(Clock, f64), TrackError> {
    let timed = layout.time.filter(|&column| layout.header.labels[column].role != Role::Frame);
    let mut name = layout.time.map_or_else(|| "each target's rows".to_owned(), |column| layout.header.describe(column));
    let Some(column) = timed else {
        let stated = noted(&layout.notes.fps, FPS_FLAG);
        let (fps, source) = settle(options.fps, stated, FPS_FLAG, log)?.ok_or_else(|| {
            TrackError::new(format!("{name} counts frames, but the file gives no frame rate; give it with {FPS_FLAG}"))
        })?;
        log.decide("time", format!("{name}: frames at {fps} a second, {source}"));
        return Ok((Clock::Count(FRAME), fps * FRAME as f64));
    };
    let label = &layout.header.labels[column];
    if options.fps.is_some() {
        let flag = layout.header.flag(column, "frame");
        log.warn(format!("{FPS_FLAG} is not used, as {name} is a time; if it counts frames, give {flag}"));
    }
    if let Some(part) = layout.time_part {
        name = format!("{name} with {}", layout.header.describe(part));
    }

    let cell = table.first_cell(column);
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
            (_, &[(unit, line)]) => Some((unit, format!("from line {line}"))),
            _ => unit_by_size(size, name.to_lowercase().contains("date")).map(|(unit, why)| (unit, why.to_owned())),
        };
        match stated {
            Some((unit, source)) => (Clock::Count(unit), format!("{}, {source}", time_unit_name(unit))),
            None => (Clock::AssumedSeconds, format!("seconds, assumed; {COLUMN_FLAG} takes time_ms and the like")),
        }
    };
    log.decide("time", format!("{name}: {reading}"));
    Ok((clock, SECOND as f64))
}

/// Unix times from 2001 to 2096 have a size that tells their unit.
pub fn unit_by_size(size: f64, is_date: bool) -> Option<(i64, &'static str)> {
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

pub struct Lengths {
    /// For each group and axis of the file, the factor and the divisor that give metres, or degrees on the globe.
    pub factors: Vec<[(f64, f64); 3]>,
    pub is_assumed: bool,
}

pub fn lengths(layout: &Layout, options: &TrackOptions, log: &mut Log) -> Result<Lengths, TrackError> {
    let labels = &layout.header.labels;
    let named = |column: usize| match labels[column].measure {
        Some(Measure::Length(unit)) => Some(unit),
        _ => None,
    };
    let (first, plan) = if layout.is_geographic { (2, 2..3) } else { (0, 0..2) };
    let columns = || layout.groups.iter().flat_map(|group| group.position.into_iter().skip(first).flatten());
    let is_foreign = |&column: &usize| labels[column].measure.is_some() && named(column).is_none();
    if let Some(column) = columns().find(is_foreign).filter(|_| options.unit.is_none() && options.scale.is_none()) {
        if labels[column].measure == Some(Measure::Degrees) && !layout.is_geographic {
            let (name, flags) = (layout.header.describe(column), as_degrees(layout));
            return Err(TrackError::new(format!("{name} is in degrees; for a longitude and a latitude, give {flags}")));
        }
        return Err(TrackError::new(format!(
            "{} is not in m, cm, mm, in, ft or yd; give the metres in one of its units as `scale` under [tracks], \
             or overrule it with {UNIT_FLAG}",
            layout.header.describe(column)
        )));
    }
    // A height whose unit alone is named says nothing of x and y.
    let stated =
        match layout.groups.iter().flat_map(|group| &group.position[plan.clone()]).find_map(|column| named((*column)?))
        {
            Some(unit) => Ok(Some((unit, "from the header".to_owned()))),
            None => noted(&layout.notes.length, UNIT_FLAG),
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
    let degrees = if layout.is_geographic { "degrees, and heights in " } else { "" };
    log.decide("unit", format!("{degrees}{usual}, {source}{exception}"));
    if let Some([x, y, z]) = options.scale {
        log.decide("scale", format!("x by {x}, y by {y}, z by {z}"));
    }
    let scale = options.scale.unwrap_or([1.0; 3]);
    let factors = |position: [Option<usize>; 3]| {
        std::array::from_fn(|axis| {
            let (factor, divisor) = match position[axis].and_then(|column| labels[column].measure) {
                Some(Measure::Radians) if axis < first => (1.0_f64.to_degrees(), 1.0),
                _ if axis < first => (1.0, 1.0),
                _ => unit_of(position[axis]).metres(),
            };
            (factor * scale[axis], divisor)
        })
    };
    let is_assumed = source.starts_with("assumed") && options.scale.is_none() && !layout.is_geographic;
    Ok(Lengths { factors: layout.groups.iter().map(|group| factors(group.position)).collect(), is_assumed })
}

/// The flags that read x and y as a longitude and a latitude.
pub fn as_degrees(layout: &Layout) -> String {
    let columns = layout.groups[0].position.into_iter().flatten().zip(["longitude", "latitude"]);
    columns.map(|(column, meaning)| layout.header.flag(column, meaning)).collect::<Vec<_>>().join(" ")
}

/// How the file's positions and rotations are turned into ours.
#[derive(Clone, Copy)]
pub struct Orientation {
    pub basis: Basis,
    pub handedness: f64,
    /// What follows each quaternion, if its body's axes are not the basis's.
    pub body_turn: Option<DQuat>,
    /// The axes that the user or the format names.
    pub axes: Option<Axes>,
    pub is_assumed: bool,
}

pub fn orientation(
    table: &Head,
    layout: &Layout,
    options: &TrackOptions,
    log: &mut Log,
) -> Result<Orientation, TrackError> {
    let lacks = |axis: usize| layout.groups.iter().all(|group| group.position[axis].is_none());
    let axes = options.axes.or(table.axes.filter(|_| options.up.is_none()));
    let (basis, is_assumed) = match axes {
        // Degrees say for themselves where north is, so the axes are only those of the rotations.
        _ if layout.is_geographic => (axes.map_or(Basis::NATIVE, Axes::basis), false),
        Some(axes) => {
            let is_y_up = axes.basis().body().up.axis == 1;
            if lacks(1) && !is_y_up {
                return Err(TrackError::new(format!(
                    "{AXES_FLAG} says {axes}, which needs a y, but there are only x and z"
                )));
            }
            log.decide(
                "axes",
                format!("{axes}, {}", if options.axes.is_some() { "as given" } else { "from the format" }),
            );
            // Without z, a Y-up world has no ground but its x and y.
            let flat = if axes == Axes::Opencv { Basis::PICTURE } else { Basis::NATIVE };
            (if lacks(2) && is_y_up { flat } else { axes.basis() }, false)
        }
        None => match up(layout, options, log)? {
            (Up::Y, _) => (Basis::Y_UP, false),
            (Up::Z, is_assumed) => (Basis::NATIVE, is_assumed),
        },
    };
    let body = options.body_axes.or((axes == Some(Axes::Enu)).then_some(BodyAxes::ROS));
    let body_turn = body.filter(|body| *body != basis.body()).map(|body| basis.turn_for(body));
    Ok(Orientation { basis, handedness: basis.handedness(), body_turn, axes, is_assumed })
}

/// The up axis, and whether it is only assumed.
fn up(layout: &Layout, options: &TrackOptions, log: &mut Log) -> Result<(Up, bool), TrackError> {
    let lacks = |axis: usize| layout.groups.iter().all(|group| group.position[axis].is_none());
    let stated = if lacks(1) {
        Ok(Some((Up::Y, "since there are only x and z".to_owned())))
    } else {
        noted(&layout.notes.up, UP_FLAG)
    };
    let mut settled = settle(options.up, stated, UP_FLAG, log)?;
    if lacks(2) {
        if matches!(settled, Some((Up::Y, _))) {
            log.warn(format!("y is said to be up, but is read as ground as there is no z; see {COLUMN_FLAG}"));
        }
        settled = Some((Up::Z, "with every height 0".to_owned()));
    }
    let is_assumed = settled.is_none();
    let (up, source) = settled.unwrap_or_else(|| (Up::Z, format!("assumed; {UP_FLAG} gives another")));
    log.decide("up", format!("{up}, {source}"));
    Ok((up, is_assumed))
}
