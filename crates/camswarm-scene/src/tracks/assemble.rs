//! Puts each target's samples in order and makes tracks of them. Nothing here depends on the order of rows.

use std::cmp::Ordering;

use super::convert::Recording;
use super::error::{COLUMN_FLAG, COLUMNS_FLAG, FPS_FLAG, TrackError};
use super::label::Role;
use super::options::TrackOptions;
use super::report::{Log, TrackReport, short};
use super::roster::{RawTrack, Sample};
use super::stamp::{DAY, HOUR};
use super::track::{self, Key, Track};
use super::units::Clock;
use super::{Tracks, agreement, choice, facing, geographic, plausible};

/// Metres apart at which two samples of one moment cannot be the same target.
const ELSEWHERE: f64 = 0.1;
/// Keys from which a slow target's own interval is believed over the file's.
const KEYS_FOR_OWN_RATE: usize = 8;

pub fn assemble(mut recording: Recording, options: &TrackOptions, mut log: Log) -> Result<Tracks, TrackError> {
    let mut raw = std::mem::take(&mut recording.tracks);
    raw.sort_by_cached_key(|track| (track.name.parse::<i128>().map_err(|_| ()), track.name.clone()));
    if recording.clock == Clock::TimeOfDay {
        cross_midnight(&mut raw, &mut log);
    }
    if let Some(seconds) = options.from {
        choice::skip(&mut raw, seconds, recording.ticks_per_second, &mut log)?;
    }
    let geographic_origin = recording.layout.is_geographic.then(|| geographic::project(&mut raw, &mut log));
    let samples = raw.iter().map(|track| track.samples.len()).sum();
    let mut bounds = Bounds::EMPTY;
    let mut repeats = Repeats::default();
    for track in &mut raw {
        let is_in_order = track.samples.is_sorted_by(|a, b| a.ticks < b.ticks);
        if !is_in_order {
            sort(track);
        }
        fill_heights(&mut track.samples);
        bounds.include(&track.samples);
        if !is_in_order {
            repeats.merge(track);
        }
        facing::mend_rotations(&mut track.rotations);
    }
    repeats.judge(samples, &recording, options, &mut log)?;

    let origin = bounds.origin();
    if origin != [0.0; 3] {
        log.decide("origin", format!("{}, {}, {} m is taken off to keep precision", origin[0], origin[1], origin[2]));
    }
    let seconds = |ticks: i64| ticks.abs_diff(bounds.first) as f64 / recording.ticks_per_second;
    let mut scratch = Vec::new();
    let (mut tracks, intervals): (Vec<Track>, Vec<f64>) = (raw.into_iter())
        .map(|track| build(track, origin, seconds))
        .map(|track| {
            let interval = usual_interval(&track.keys, &mut scratch);
            (track, interval)
        })
        .unzip();
    let interval = set_gaps(&mut tracks, &intervals, options.max_gap, &mut log);
    for track in tracks.iter_mut().filter(|track| track.rotations.is_empty()) {
        facing::face_motion(&mut track.keys, track.max_gap);
    }
    plausible::check(&tracks, [bounds.min, bounds.max], interval, &recording, &mut log);
    // A saved run knows its file by the rotations as written, whatever is made of them here.
    let correction = agreement::judge(&tracks, &recording, options, &mut log);
    let written_fingerprint = correction.is_some().then(|| track::fingerprint(&tracks, origin));
    if let Some(correction) = correction {
        tracks.iter_mut().for_each(|track| correction.apply(track));
    }

    let report = TrackReport {
        targets: tracks.len(),
        samples,
        duration: seconds(bounds.last),
        min: bounds.min,
        max: bounds.max,
        origin,
        geographic_origin,
        has_rotation: tracks.iter().any(|track| !track.rotations.is_empty()),
        decisions: log.decisions,
        warnings: log.warnings,
    };
    Ok(Tracks { tracks, report, written_fingerprint, name: String::new() })
}

/// Times of day only late and early, with none around noon, are one night.
fn cross_midnight(tracks: &mut [RawTrack], log: &mut Log) {
    let ticks = || tracks.iter().flat_map(|track| &track.samples).map(|sample| sample.ticks);
    let (early, late) = (0..6 * HOUR, 18 * HOUR..DAY);
    if ticks().all(|t| early.contains(&t) || late.contains(&t))
        && ticks().any(|t| early.contains(&t))
        && ticks().any(|t| late.contains(&t))
    {
        log.warn("the clock is taken to pass midnight; if it does not, add a date column");
        let samples = tracks.iter_mut().flat_map(|track| &mut track.samples);
        samples.filter(|sample| early.contains(&sample.ticks)).for_each(|sample| sample.ticks += DAY);
    }
}

/// By time, and within one stamp by value.
fn sort(track: &mut RawTrack) {
    let order = |a: &Sample, b: &Sample| -> Ordering {
        a.ticks.cmp(&b.ticks).then_with(|| a.position.map(f64::to_bits).cmp(&b.position.map(f64::to_bits)))
    };
    if track.rotations.is_empty() {
        return track.samples.sort_unstable_by(order);
    }
    let bits = |rotation: [f32; 4]| facing::with_usual_sign(rotation).map(f32::to_bits);
    let mut both: Vec<(Sample, [f32; 4])> = track.samples.drain(..).zip(track.rotations.drain(..)).collect();
    both.sort_unstable_by(|a, b| order(&a.0, &b.0).then_with(|| bits(a.1).cmp(&bits(b.1))));
    (track.samples, track.rotations) = both.into_iter().unzip();
}

/// Draws a straight line through missing heights, holds the nearest at the ends, and falls back on 0.
fn fill_heights(samples: &mut [Sample]) {
    let mut start = 0;
    while let Some(found) = samples[start..].iter().position(|sample| sample.position[2].is_nan()) {
        start += found;
        let end = start + samples[start..].iter().take_while(|sample| sample.position[2].is_nan()).count();
        let (before, after) = (start.checked_sub(1).map(|index| samples[index]), samples.get(end).copied());
        for sample in &mut samples[start..end] {
            sample.position[2] = match (before, after) {
                (Some(from), Some(to)) if from.ticks < to.ticks => {
                    let share = sample.ticks.abs_diff(from.ticks) as f64 / to.ticks.abs_diff(from.ticks) as f64;
                    from.position[2] + (to.position[2] - from.position[2]) * share
                }
                _ => before.or(after).map_or(0.0, |known| known.position[2]),
            };
        }
        start = end;
    }
}

struct Bounds {
    first: i64,
    last: i64,
    min: [f64; 3],
    max: [f64; 3],
}

impl Bounds {
    const EMPTY: Self = Self { first: i64::MAX, last: i64::MIN, min: [f64::MAX; 3], max: [f64::MIN; 3] };

    /// `samples` are in order of time.
    fn include(&mut self, samples: &[Sample]) {
        if let (Some(first), Some(last)) = (samples.first(), samples.last()) {
            (self.first, self.last) = (self.first.min(first.ticks), self.last.max(last.ticks));
        }
        (self.min, self.max) = samples.iter().fold((self.min, self.max), |(min, max), Sample { position, .. }| {
            let lower = |axis: usize| if position[axis] < min[axis] { position[axis] } else { min[axis] };
            let higher = |axis: usize| if position[axis] > max[axis] { position[axis] } else { max[axis] };
            ([lower(0), lower(1), lower(2)], [higher(0), higher(1), higher(2)])
        });
    }

    fn origin(&self) -> [f64; 3] {
        std::array::from_fn(|axis| {
            let kilometres = (self.min[axis] + self.max[axis]) / 2000.0;
            if kilometres.abs() < 2.0 { 0.0 } else { libm::round(kilometres) * 1000.0 }
        })
    }
}

/// Samples that share a target and a stamp with an earlier one.
#[derive(Default)]
struct Repeats {
    all: usize,
    /// Those at another place, however near.
    moved: usize,
    elsewhere: usize,
}

impl Repeats {
    /// Replaces the samples of each stamp by their mean position and the first one's rotation.
    fn merge(&mut self, track: &mut RawTrack) {
        if track.samples.is_sorted_by(|a, b| a.ticks < b.ticks) {
            return;
        }
        let (mut samples, mut rotations, mut index) = (Vec::new(), Vec::new(), 0);
        for same in track.samples.chunk_by(|a, b| a.ticks == b.ticks) {
            let mut mean = same[0];
            for other in &same[1..] {
                let offset: [f64; 3] = std::array::from_fn(|axis| other.position[axis] - same[0].position[axis]);
                mean.position = std::array::from_fn(|axis| mean.position[axis] + offset[axis] / same.len() as f64);
                self.all += 1;
                self.moved += usize::from(offset != [0.0; 3]);
                self.elsewhere += usize::from(offset.iter().any(|part| part.abs() > ELSEWHERE));
            }
            samples.push(mean);
            rotations.extend(track.rotations.get(index));
            index += same.len();
        }
        (track.samples, track.rotations) = (samples, rotations);
    }

    fn judge(
        &self,
        samples: usize,
        recording: &Recording,
        options: &TrackOptions,
        log: &mut Log,
    ) -> Result<(), TrackError> {
        let Self { all, elsewhere, .. } = *self;
        let (layout, header) = (&recording.layout, &recording.layout.header);
        let finer = layout.time.map_or_else(String::new, |time| {
            let others = header.with_role(|role| matches!(role, Role::Time | Role::Frame));
            match others.into_iter().find(|other| *other != time && Some(*other) != layout.time_part) {
                Some(other) if header.labels[other].role == Role::Time => header.flag(other, "time"),
                Some(other) => format!("{} and {FPS_FLAG}", header.flag(other, "frame")),
                None => format!("{} and {FPS_FLAG}, so that each row is a frame", header.flag(time, "_")),
            }
        });
        let lacks_ids = layout.id.is_none() && layout.groups.len() == 1 && options.columns.is_none();
        if lacks_ids && 3 * elsewhere >= samples {
            return Err(TrackError::new(format!(
                "no column is named id, yet {elsewhere} of {samples} rows repeat a time at another place; name the \
                 id's column with {COLUMN_FLAG}; or if the clock is coarser than the rows, give {finer}; \
                 or name all columns with {COLUMNS_FLAG} to average such rows"
            )));
        }
        if all > 0 {
            log.decide(
                "repeats",
                format!("{all} of the samples, each averaged with the others of its target and time"),
            );
        }
        let coarse = format!("if the clock is coarser than the rows, give {finer}");
        if elsewhere > 0 {
            log.warn(format!(
                "{elsewhere} samples put a target in two places at once, and are averaged; if the time restarts, \
                 choose one part with {}; if targets share an id, name another with {COLUMN_FLAG}; {coarse}",
                plausible::choosing_rows(recording)
            ));
        } else if 3 * self.moved >= samples {
            log.warn(format!("{all} of {samples} samples repeat their target's time, and are averaged; {coarse}"));
        }
        Ok(())
    }
}

fn build(raw: RawTrack, origin: [f64; 3], seconds: impl Fn(i64) -> f64) -> Track {
    let key = |sample: &Sample| Key {
        time: seconds(sample.ticks),
        position: std::array::from_fn(|axis| (sample.position[axis] - origin[axis]) as f32),
        heading: 0.0,
    };
    let keys: Box<[Key]> = raw.samples.iter().map(key).collect();
    let span = [keys[0].time, keys[keys.len() - 1].time];
    Track { name: raw.name.into(), keys, rotations: raw.rotations.into(), max_gap: 0.0, span }
}

/// The median of the seconds between keys, or 0 for a single key.
fn usual_interval(keys: &[Key], scratch: &mut Vec<f64>) -> f64 {
    scratch.clear();
    scratch.extend(keys.windows(2).map(|pair| pair[1].time - pair[0].time));
    plausible::quantile(scratch, 0.5)
}

/// Gives each track its longest bridged gap, and returns the file's usual interval.
fn set_gaps(tracks: &mut [Track], intervals: &[f64], given: Option<f64>, log: &mut Log) -> f64 {
    let mut weighted: Vec<(f64, usize)> = intervals.iter().zip(&*tracks).map(|(i, t)| (*i, t.keys.len() - 1)).collect();
    weighted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let half = weighted.iter().map(|(_, weight)| weight).sum::<usize>().div_ceil(2);
    let mut passed = 0;
    let middle = weighted.iter().find(|(_, weight)| {
        passed += weight;
        passed >= half
    });
    let usual = middle.map_or(0.0, |(interval, _)| *interval);

    let gap_for = |interval: f64| given.unwrap_or((10.0 * interval).max(1.0));
    for (track, &own) in tracks.iter_mut().zip(intervals) {
        // A tracker that reports seldom, among quick ones, is not absent between its reports.
        let is_slow = track.keys.len() >= KEYS_FOR_OWN_RATE && own > 2.0 * usual;
        track.max_gap = gap_for(if is_slow { own } else { usual });
    }
    if usual > 0.0 {
        log.decide("rate", format!("usually {} samples a second", short(1.0 / usual)));
    }
    let slower =
        if tracks.iter().any(|track| track.max_gap > gap_for(usual)) { ", or more if it is slower" } else { "" };
    log.decide("gaps", format!("a target is absent during a gap over {} s{slower}", short(gap_for(usual))));
    usual
}
