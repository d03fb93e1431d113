//! Which rows are read: those with the wanted values, from the wanted time on.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::error::{FROM_FLAG, TrackError, WHERE_FLAG, quoted, some_of};
use super::naming;
use super::report::{Log, short};
use super::roster::{RawTrack, canonical};
use super::table::{Header, Row};

/// Spellings whose verdict is remembered, which is all of them in a column worth choosing by.
const REMEMBERED: usize = 4096;

pub struct Choice(Vec<Condition>);

struct Condition {
    column: usize,
    /// Each value as it was given and as it is compared, and whether a row had it.
    values: Vec<(String, String, bool)>,
    /// Only looked up, or sorted first, so its order reaches nothing.
    verdicts: HashMap<Box<[u8]>, bool>,
}

impl Choice {
    pub fn new(header: &Header, wanted: &[(String, String)]) -> Result<Self, TrackError> {
        let mut conditions: Vec<Condition> = Vec::new();
        for (name, value) in wanted {
            let column = naming::find(header, name, WHERE_FLAG)?;
            let value = (value.clone(), compared(value.as_bytes()), false);
            match conditions.iter_mut().find(|condition| condition.column == column) {
                Some(condition) => condition.values.push(value),
                None => conditions.push(Condition { column, values: vec![value], verdicts: HashMap::default() }),
            }
        }
        Ok(Self(conditions))
    }

    #[cfg(feature = "parquet")]
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|condition| condition.column)
    }

    #[inline(always)]
    pub fn accepts(&mut self, row: &impl Row) -> bool {
        // Each condition sees every row, so that it can say which values there are.
        let failed = self.0.iter_mut().map(|condition| condition.accepts(&row.cell(condition.column).text()));
        failed.filter(|accepted| !accepted).count() == 0
    }

    /// A value that no row has is most likely misspelled.
    pub fn judge(&self, header: &Header, chosen_rows: usize, log: &mut Log) -> Result<(), TrackError> {
        for Condition { column, values, verdicts } in &self.0 {
            let name = header.describe(*column);
            if let Some((absent, ..)) = values.iter().find(|(.., is_found)| !is_found) {
                let present: BTreeSet<String> = verdicts.keys().map(quoted).collect();
                let cause =
                    format!("{WHERE_FLAG} asks for {} under {name}, which has {}", quoted(absent), some_of(present));
                if values.iter().all(|(.., is_found)| !is_found) {
                    return Err(TrackError::new(cause));
                }
                log.warn(cause);
            }
            log.decide("where", format!("{name} is {}", some_of(values.iter().map(|(value, ..)| quoted(value)))));
        }
        if chosen_rows == 0 && self.0.len() > 1 {
            return Err(TrackError::new(format!("no row has all that {WHERE_FLAG} asks for")));
        }
        Ok(())
    }
}

impl Condition {
    fn accepts(&mut self, cell: &[u8]) -> bool {
        self.verdicts.get(cell).copied().unwrap_or_else(|| {
            let (text, mut verdict) = (compared(cell), false);
            for (.., is_found) in self.values.iter_mut().filter(|(_, value, _)| *value == text) {
                (*is_found, verdict) = (true, true);
            }
            if self.verdicts.len() < REMEMBERED {
                self.verdicts.insert(cell.into(), verdict);
            }
            verdict
        })
    }
}

/// Values are compared as ids are, and in any letter case.
fn compared(cell: &[u8]) -> String {
    canonical(cell).to_lowercase()
}

/// Leaves out the samples of the first `seconds`, and the targets that have no others.
pub fn skip(tracks: &mut Vec<RawTrack>, seconds: f64, ticks_per_second: f64, log: &mut Log) -> Result<(), TrackError> {
    let ticks = || tracks.iter().flat_map(|track| &track.samples).map(|sample| sample.ticks);
    let (first, last) = (ticks().min().unwrap_or(0), ticks().max().unwrap_or(0));
    let skipped = (seconds * ticks_per_second).round() as u64;
    if skipped > last.abs_diff(first) {
        let duration = short(last.abs_diff(first) as f64 / ticks_per_second);
        return Err(TrackError::new(format!(
            "{FROM_FLAG} says {seconds} s, but the last sample comes {duration} s after the first"
        )));
    }
    tracks.iter_mut().for_each(|track| track.retain(|sample| sample.ticks.abs_diff(first) >= skipped));
    tracks.retain(|track| !track.samples.is_empty());
    log.decide("from", format!("{seconds} s after the file's first sample"));
    Ok(())
}
