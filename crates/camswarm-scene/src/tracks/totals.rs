//! Tells a row of totals, which spreadsheets add below a table, from a sample.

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

pub fn is_labelled(row: &impl Row) -> bool {
    (0..row.width())
        .any(|column| matches!(row.cell(column), Cell::Text(text) if str::from_utf8(trim(text)).is_ok_and(is_label)))
}

/// Whether `place` is, on the ground, the sum of two or more samples. Totals are often shown to two decimals.
pub fn is_sum<'a>(place: [f64; 3], samples: impl Iterator<Item = &'a Sample>) -> bool {
    let (count, x, y) =
        samples.fold((0, 0.0, 0.0), |(count, x, y), it| (count + 1, x + it.position[0], y + it.position[1]));
    let is_near = |sum: f64, total: f64| (sum - total).abs() <= 0.0051 + 1e-6 * total.abs();
    count >= 2 && x.abs().max(y.abs()) > 0.1 && is_near(x, place[0]) && is_near(y, place[1])
}

/// Takes out totals that passed for samples: one under an id such as `Total`, or the file's last if it sums the others.
pub fn remove(tracks: &mut [RawTrack], last_track: usize, log: &mut Log) {
    let has_others = tracks.len() > 1;
    for track in tracks.iter_mut().filter(|track| has_others && track.samples.len() == 1 && is_label(&track.name)) {
        log.decide("totals", "a row of them is left out");
        track.retain(|_| false);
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
