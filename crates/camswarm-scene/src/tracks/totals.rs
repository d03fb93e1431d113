//! Tells a row of totals, which spreadsheets add below a table, from a sample.

use std::collections::BTreeSet;

use super::label::is_among;
use super::number::trim;
use super::report::Log;
use super::roster::{RawTrack, Sample};
use super::table::{Cell, Row};

const WORDS: &str = "total totals subtotal sum average mean avg summe gesamt mittelwert somme totale suma totaal";

fn is_label(text: &str) -> bool {
    let words = || text.split([' ', ':']).filter(|word| !word.is_empty());
    text.len() < 20
        && words().any(|word| is_among(word, WORDS))
        && words().all(|word| is_among(word, WORDS) || is_among(word, "grand row"))
}

/// What a spreadsheet's subtotal, such as `Ball Total`, is the total of.
fn subtotalled(text: &str) -> Option<&str> {
    text.rsplit_once(' ').filter(|(_, last)| is_among(last, WORDS)).map(|(name, _)| name)
}

fn has_text(row: &impl Row, wanted: impl Fn(&str) -> bool) -> bool {
    (0..row.width())
        .any(|column| matches!(row.cell(column), Cell::Text(text) if str::from_utf8(trim(text)).is_ok_and(&wanted)))
}

pub fn is_labelled(row: &impl Row) -> bool {
    has_text(row, is_label)
}

/// Only for a row without a time, since a team may be called so too.
pub fn is_subtotal(row: &impl Row) -> bool {
    has_text(row, |text| subtotalled(text).is_some())
}

/// Whether `place` is, on the ground, the sum of two or more samples. Totals are often shown to two decimals.
pub fn is_sum<'a>(place: [f64; 3], samples: impl Iterator<Item = &'a Sample>) -> bool {
    let (count, x, y) =
        samples.fold((0, 0.0, 0.0), |(count, x, y), it| (count + 1, x + it.position[0], y + it.position[1]));
    let is_near = |sum: f64, total: f64| (sum - total).abs() <= 0.0051 + 1e-6 * total.abs();
    count >= 2 && x.abs().max(y.abs()) > 0.1 && is_near(x, place[0]) && is_near(y, place[1])
}

/// Takes out totals that passed for samples: one under an id such as `Total` or `Ball Total`,
/// or the file's last if it sums the others.
pub fn remove(tracks: &mut [RawTrack], last_track: usize, log: &mut Log) {
    let has_others = tracks.len() > 1;
    let any_subtotal = tracks.iter().any(|track| subtotalled(&track.name).is_some());
    let names: BTreeSet<String> = tracks.iter().filter(|_| any_subtotal).map(|track| track.name.clone()).collect();
    let is_total = |name: &str| is_label(name) || subtotalled(name).is_some_and(|of| names.contains(of));
    let totals = tracks.iter_mut().filter(|track| has_others && track.samples.len() == 1 && is_total(&track.name));
    match totals.map(|track| track.retain(|_| false)).count() {
        0 => {}
        1 => log.decide("totals", "a row of them is left out"),
        count => log.decide("totals", format!("{count} rows of them are left out")),
    }
    let Some((last, earlier)) = tracks.get(last_track).and_then(|track| track.samples.split_last()) else { return };
    // The times 0, 1, 2 and 3 add up too, so a sample in step with those before it is no total.
    if let [.., before, previous] = earlier
        && last.ticks.abs_diff(previous.ticks) / 3 <= previous.ticks.abs_diff(before.ticks) / 2
    {
        return;
    }
    let group = tracks.iter().filter(|track| track.group == tracks[last_track].group);
    let others = group.flat_map(|track| &track.samples).filter(|sample| !std::ptr::eq(*sample, last));
    let (ticks, sum) = (last.ticks, others.clone().map(|sample| sample.ticks as f64).sum::<f64>());
    let is_latest = others.clone().all(|sample| sample.ticks < ticks);
    if is_latest && (sum / ticks as f64 - 1.0).abs() < 2e-3 && is_sum(last.position, others) {
        log.decide("totals", "the last row is the sum of the others, in time and place, and is left out");
        tracks.iter_mut().for_each(|track| track.retain(|sample| sample.ticks < ticks));
    }
}
