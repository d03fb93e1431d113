//! Reads every row of a table into ticks, metres and rotations.

use glam::DQuat;

use super::choice::Choice;
use super::columns::{self, Group, Layout, Rotation};
use super::error::{COLUMN_FLAG, TrackError, over_limit, quoted};
use super::label::Role;
use super::number::Decimal;
use super::options::TrackOptions;
use super::report::Log;
use super::roster::{RawTrack, Roster, Sample};
use super::stamp::{self, Calendar, FRAME, SECOND};
use super::table::{Body, Cell, Head, Row};
use super::units::{self, Clock, Lengths, Orientation};
use super::{axes::Basis, facing, limits, naming, totals};

/// Every sample of a file, by target but not yet in order, and how it was read.
pub struct Recording {
    /// None is empty, and rotations are quaternions.
    pub tracks: Vec<RawTrack>,
    pub head: Head,
    pub layout: Layout,
    pub clock: Clock,
    pub ticks_per_second: f64,
    pub orientation: Orientation,
    pub unit_is_assumed: bool,
}

pub fn convert(
    mut head: Head,
    body: &mut dyn Body,
    options: &TrackOptions,
    log: &mut Log,
) -> Result<Recording, TrackError> {
    let header = naming::header(&mut head, body, options, log)?;
    let choice = Choice::new(&header, &options.only)?;
    let mut layout = columns::choose(&head, header, options, log)?;
    let decimal = body.decimal(&layout.measured().collect::<Vec<_>>(), log);
    let (clock, ticks_per_second) = units::clock(&head, &layout, decimal, options, log)?;
    let Lengths { factors, is_assumed: unit_is_assumed } = units::lengths(&layout, options, log)?;
    let orientation = units::orientation(&head, &layout, options, log)?;
    let mut converter = Converter {
        layout: &layout,
        choice,
        decimal,
        clock,
        factors,
        orientation,
        basis: Some(orientation.basis).filter(|basis| *basis != Basis::NATIVE && !layout.is_geographic),
        bounds: if layout.is_geographic { [360.0, 90.0, limits::COORDINATE] } else { [limits::COORDINATE; 3] },
        calendars: Default::default(),
        roster: Roster::default(),
        frames: Vec::new(),
        rows: 0,
        samples: 0,
        without_position: 0,
        totals: 0,
        last_track: 0,
        untimed: None,
    };
    let read = body.read(&mut converter, log);
    // The earlier mistake is the one to report.
    read.map_err(|error| converter.untimed.take().map_or(error, |(earlier, _)| earlier))?;
    let mut tracks = converter.finish(log)?;
    facing::resolve_angles(&mut tracks, &mut layout, orientation.axes, log);
    Ok(Recording { tracks, head, layout, clock, ticks_per_second, orientation, unit_is_assumed })
}

pub struct Converter<'a> {
    pub layout: &'a Layout,
    choice: Choice,
    decimal: Decimal,
    clock: Clock,
    factors: Vec<[(f64, f64); 3]>,
    orientation: Orientation,
    /// What turns positions, if anything does.
    basis: Option<Basis>,
    /// How far from zero each of the file's coordinates may be.
    bounds: [f64; 3],
    /// For the time column and for the one that completes it.
    calendars: [Calendar; 2],
    roster: Roster,
    /// Each track's rows so far, where rows are frames.
    frames: Vec<i64>,
    rows: usize,
    samples: usize,
    without_position: usize,
    totals: usize,
    last_track: usize,
    /// A row without a time, and its place. It is a mistake unless it is the last row and sums the others.
    untimed: Option<(TrackError, [f64; 3])>,
}

impl Converter<'_> {
    /// The columns that will be asked for, once each.
    #[cfg(feature = "parquet")]
    pub fn used_columns(&self) -> std::collections::BTreeSet<usize> {
        self.layout.used().chain(self.choice.columns()).collect()
    }

    /// Reads a row. A format with checks of its own makes the three calls itself.
    #[inline]
    pub fn take(&mut self, row: &impl Row) -> Result<(), TrackError> {
        if !self.chooses(row) {
            return Ok(());
        }
        let ticks = self.ticks(row);
        self.add(row, ticks)
    }

    #[inline(always)]
    pub fn chooses(&mut self, row: &impl Row) -> bool {
        self.choice.accepts(row)
    }

    #[inline(always)]
    pub fn ticks(&mut self, row: &impl Row) -> Result<i64, TrackError> {
        let Some(column) = self.layout.time else {
            return if totals::is_labelled(row) { Err(TrackError::new("the row holds totals")) } else { Ok(0) };
        };
        let cell = row.cell(column);
        let ticks = match self.clock {
            Clock::Count(unit) => stamp::count(cell, self.decimal, unit),
            Clock::AssumedSeconds => stamp::count(cell, self.decimal, SECOND),
            Clock::TimeOfDay | Clock::Dated => self.calendars[0].read_cell(cell),
        };
        let ticks = ticks.map_err(|mistake| self.bad_cell(row, column, mistake))?;
        let Some(column) = self.layout.time_part else { return Ok(ticks) };
        let part = match self.layout.header.labels[column].role {
            Role::Date => self.calendars[1].read_cell(row.cell(column)),
            _ => stamp::count(row.cell(column), self.decimal, 1),
        };
        part.and_then(|part| ticks.checked_add(part).ok_or("is too far from zero"))
            .map_err(|mistake| self.bad_cell(row, column, mistake))
    }

    #[inline(always)]
    pub fn add(&mut self, row: &impl Row, ticks: Result<i64, TrackError>) -> Result<(), TrackError> {
        match (ticks, &self.untimed) {
            (Ok(ticks), None) => self.add_samples(row, ticks).map_err(|error| row.place(error)),
            (Ok(_), Some((error, _))) => Err(error.clone()),
            (Err(error), _) => self.set_aside(row, error),
        }
    }

    #[cold]
    fn set_aside(&mut self, row: &impl Row, error: TrackError) -> Result<(), TrackError> {
        if (0..row.width()).all(|column| row.cell(column).is_missing()) {
            return Ok(());
        } else if totals::is_labelled(row) || totals::is_subtotal(row) {
            self.totals += 1;
            return Ok(());
        }
        match self.position(row, &self.layout.groups[0], &self.factors[0]) {
            Ok(Some(place)) if self.untimed.is_none() => self.untimed = Some((row.place(error), place)),
            _ => return Err(row.place(error)),
        }
        Ok(())
    }

    #[inline(always)]
    fn add_samples(&mut self, row: &impl Row, mut ticks: i64) -> Result<(), TrackError> {
        self.rows += 1;
        let layout = self.layout;
        let reached = layout.groups.iter().take_while(|group| group.position[0] < Some(row.width()));
        for (index, group) in reached.enumerate() {
            if layout.time.is_none() {
                ticks = self.count_frame(row, index)?;
            }
            let Some(position) = self.position(row, group, &self.factors[index])? else {
                self.without_position += 1;
                continue;
            };
            let rotation = group.rotation.map(|rotation| self.rotation(row, rotation)).transpose()?;
            self.last_track = self.track(row, index)?;
            let track = &mut self.roster.tracks[self.last_track];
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

    #[inline(always)]
    fn track(&mut self, row: &impl Row, group: usize) -> Result<usize, TrackError> {
        let id = match self.layout.id {
            Some(column) => row.cell(column),
            None if self.layout.groups.len() > 1 => Cell::Text(self.layout.groups[group].owner.as_bytes()),
            None => Cell::Text(b"target"),
        };
        let found =
            if let Cell::Text(text) = id { self.roster.find(text, group) } else { self.roster.find(&id.text(), group) };
        found.ok_or_else(|| over_limit(limits::TARGETS, "targets"))
    }

    /// A row without a position is a frame too.
    fn count_frame(&mut self, row: &impl Row, group: usize) -> Result<i64, TrackError> {
        let track = self.track(row, group)?;
        self.frames.resize(self.roster.tracks.len(), 0);
        self.frames[track] += FRAME;
        Ok(self.frames[track])
    }

    /// The cell's value, or NaN where it says that nothing was measured.
    #[inline(always)]
    fn number(&self, row: &impl Row, column: usize) -> Result<f64, TrackError> {
        row.cell(column).number(self.decimal).map_or_else(|| self.not_a_number(row, column), Ok)
    }

    #[cold]
    fn not_a_number(&self, row: &impl Row, column: usize) -> Result<f64, TrackError> {
        if row.cell(column).is_missing() {
            Ok(f64::NAN)
        } else if Decimal::required_by(&row.cell(column).text()).is_some() {
            Err(self.bad_cell(row, column, "has another decimal mark than the cells before it"))
        } else {
            Err(self.bad_cell(row, column, "is not a number"))
        }
    }

    /// `None` where the place on the ground is missing.
    #[inline(always)]
    fn position(
        &self,
        row: &impl Row,
        group: &Group,
        factors: &[(f64, f64); 3],
    ) -> Result<Option<[f64; 3]>, TrackError> {
        let mut position = [0.0; 3];
        for axis in 0..3 {
            let Some(column) = group.position[axis] else { continue };
            let (factor, divisor) = factors[axis];
            // Adding zero turns -0 into 0.
            let scaled = self.number(row, column)? * factor + 0.0;
            position[axis] = if divisor > 1.0 { scaled / divisor } else { scaled };
            if position[axis].abs() > self.bounds[axis] {
                let mistake = if self.bounds[axis] < limits::COORDINATE {
                    "is too large for degrees; for ten-millionths of one, give --scale 1e-7,1e-7,1"
                } else {
                    "is beyond the limit of 1e12 m"
                };
                return Err(self.bad_cell(row, column, mistake));
            }
        }
        if let Some(basis) = self.basis {
            position = basis.point(position);
        }
        Ok((!position[0].is_nan() && !position[1].is_nan()).then_some(position))
    }

    fn rotation(&self, row: &impl Row, rotation: Rotation) -> Result<[f32; 4], TrackError> {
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
        let Orientation { basis, handedness, body_turn, .. } = self.orientation;
        let [x, y, z, w] = columns.map(|column| self.number(row, column));
        let ([x, y, z], w) = (basis.point([x?, y?, z?]).map(|part| part * handedness), w?);
        let length = (x * x + y * y + z * z + w * w).sqrt();
        // Trackers write zeros when they lose the body.
        if length.is_nan() || length == 0.0 {
            return Ok([f32::NAN; 4]);
        }
        if !(0.5..2.0).contains(&length) {
            let mistake =
                format!("begins a quaternion of length {length:.3e}, not 1; name its parts with {COLUMN_FLAG}");
            return Err(self.bad_cell(row, columns.into_iter().min().unwrap_or(0), &mistake));
        }
        let unit = DQuat::from_array([x, y, z, w].map(|part| part / length));
        Ok(body_turn.map_or(unit, |turn| unit * turn).to_array().map(|part| part as f32))
    }

    #[cold]
    fn bad_cell(&self, row: &impl Row, column: usize, mistake: &str) -> TrackError {
        let (cell, name) = (quoted(row.cell(column).text()), quoted(&self.layout.header.names[column]));
        TrackError::new(format!("{cell} under {name} {mistake}")).in_column(column)
    }

    fn finish(mut self, log: &mut Log) -> Result<Vec<RawTrack>, TrackError> {
        let mut tracks = self.roster.tracks;
        if let Some((error, place)) = self.untimed {
            let samples = tracks.iter().filter(|track| track.group == 0).flat_map(|track| &track.samples);
            if !totals::is_sum(place, samples) {
                return Err(error);
            }
            self.totals += 1;
        }
        self.choice.judge(&self.layout.header, self.rows, log)?;
        match self.totals {
            0 => totals::remove(&mut tracks, self.last_track, log),
            1 => log.decide("totals", "a row of them is left out"),
            rows => log.decide("totals", format!("{rows} rows of them are left out")),
        }
        tracks.retain(|track| !track.samples.is_empty());
        if tracks.is_empty() {
            return Err(TrackError::new("no row has a position: in each, x or y is empty or NaN"));
        }
        if self.without_position > 0 {
            log.decide("missing", format!("{} empty or NaN positions are left out", self.without_position));
        }
        Ok(tracks)
    }
}
