//! What titles and comments say about the frame rate, the units and the up axis.

use super::header::Header;
use super::label::{Measure, Role, is_among};
use super::number;
use super::options::{FPS_RANGE, Unit, Up};
use super::table::{Line, Table};

/// Each distinct statement, with the offset of its line. More than one is a contradiction.
pub type Statements<T> = Vec<(T, usize)>;

#[derive(Default)]
pub struct Notes {
    pub fps: Statements<f64>,
    pub length: Statements<Unit>,
    /// Nanoseconds in the unit of time.
    pub time: Statements<i64>,
    pub up: Statements<Up>,
}

impl Notes {
    pub fn read(table: &Table, header: &Header) -> Self {
        let mut notes = Self::default();
        // Of the names, only one like `frame (25 fps)` is a note.
        let frame = header.labels.iter().position(|label| label.role == Role::Frame);
        let frame =
            frame.zip(header.offset).map(|(column, offset)| Line { offset, text: header.names[column].as_bytes() });
        for line in table.above.iter().filter(|line| Some(line.offset) != header.offset).chain(&frame) {
            let text = String::from_utf8_lossy(line.text).to_lowercase();
            let words = words(&text);
            for index in 0..words.len() {
                let (before, from) = words.split_at(index);
                add(&mut notes.fps, frame_rate(before, from), line.offset);
                add(&mut notes.up, up_axis(from), line.offset);
                match Measure::from_word(from[0]) {
                    Some(Measure::Length(unit)) if is_about(before, LENGTHS) => {
                        add(&mut notes.length, Some(unit), line.offset);
                    }
                    Some(Measure::Time(unit)) if is_about(before, TIMES) => {
                        add(&mut notes.time, Some(unit), line.offset)
                    }
                    _ => {}
                }
            }
        }
        notes
    }
}

const LENGTHS: &str = "unit units coordinate coordinates coords position positions length lengths x y xy xyz";
const TIMES: &str = "time times timestamp timestamps t ts";

fn add<T: PartialEq>(statements: &mut Statements<T>, value: Option<T>, offset: usize) {
    // Two are enough to show a contradiction.
    if let Some(value) = value.filter(|value| statements.len() < 2 && statements.iter().all(|(seen, _)| seen != value))
    {
        statements.push((value, offset));
    }
}

/// Runs of letters, and numbers with their decimal mark or fraction bar.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        let end = if rest.starts_with(|c: char| c.is_ascii_digit()) {
            rest.find(|c: char| !c.is_ascii_digit() && !".,/".contains(c))
        } else {
            rest.find(|c: char| c.is_ascii_digit() || !c.is_alphanumeric())
        };
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        words.push(word.trim_end_matches(['.', ',', '/']));
        rest = after;
    }
    words
}

/// Whether the words before a unit are about one of `subjects`, as in "positions are given in".
fn is_about(before: &[&str], subjects: &str) -> bool {
    const FILLERS: &str = "in are is given measured expressed all and z the unit units";
    for word in before.iter().rev().take(8) {
        if is_among(word, subjects) {
            return true;
        } else if !is_among(word, FILLERS) {
            return false;
        }
    }
    false
}

fn frame_rate(before: &[&str], from: &[&str]) -> Option<f64> {
    let parse = |text: &str| number::Decimal::Comma.parse(text.as_bytes()).filter(|_| !text.contains('.'));
    let parse = |text: &str| parse(text).or_else(|| text.parse().ok());
    let value: f64 = match from[0].split_once('/') {
        Some((frames, seconds)) => parse(frames)? / parse(seconds)?,
        None => parse(from[0])?,
    };
    let before = match before {
        [rest @ .., "in", "hz"] | [rest @ .., "hz" | "is" | "of"] => rest,
        all => all,
    };
    let rate = match (before, &from[1..]) {
        ([.., "cutoff" | "filter" | "filtered"] | [.., "cutoff" | "filter" | "filtered", _], _) => return None,
        (_, ["fps" | "hz", ..] | ["frames", "per" | "a", "second", ..] | ["frames", "s", ..])
        | ([.., "fps" | "framerate" | "samplerate" | "frequency"], _)
        | ([.., "frame" | "sample" | "sampling" | "data", "rate"] | ["rate"], _)
        | ([.., "frames", "per", "second"], _) => value,
        ([.., "dt" | "timestep"] | [.., "time", "step"] | [.., "frame", "interval"], after) => {
            match after.first().and_then(|word| Measure::from_word(word)) {
                Some(Measure::Time(unit)) => 1e9 / (value * unit as f64),
                _ => return None,
            }
        }
        _ => return None,
    };
    FPS_RANGE.contains(&rate).then_some(rate)
}

fn up_axis(from: &[&str]) -> Option<Up> {
    match from {
        [axis, "up", ..] | [axis, "is" | "axis" | "points", "up", ..] if axis.len() == 1 => axis.parse().ok(),
        ["up", "axis", axis, ..] | ["up", axis] | ["up", axis @ "y", ..] => axis.parse().ok(),
        _ => None,
    }
}
