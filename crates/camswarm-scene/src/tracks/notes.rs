//! What titles and comments say about the frame rate, the units and the up axis.

use super::label::{self, Measure, Role, is_among};
use super::number;
use super::options::{FPS_RANGE, Unit, Up};
use super::table::{Head, Header};

/// Each distinct statement, with its line. More than one is a contradiction.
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
    pub fn read(table: &Head, header: &Header) -> Self {
        let above: Vec<(usize, &str)> = table
            .above
            .iter()
            .filter(|(line, _)| Some(*line) != header.line)
            .map(|(line, text)| (*line, &text[..]))
            .collect();
        // Of the names, only one like `frame (25 fps)` is a note.
        let frame = header.labels.iter().position(|label| label.role == Role::Frame);
        let frame = header.line.zip(frame.map(|column| &header.names[column][..]));
        let mut plain = Self::default();
        for &(line, text) in above.iter().chain(&frame) {
            plain.read_line(line, &text.to_lowercase());
        }

        // Looser forms count only where nothing is said plainly, so that they contradict nothing.
        let mut loose = Self::default();
        for (index, &(line, text)) in above.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", |before| above[before].1);
            let sentences = under_keys(before, text).into_iter().chain([text.to_owned()]);
            sentences.for_each(|sentence| loose.read_loosely(line, &sentence));
        }
        fn either<T>(plain: Statements<T>, loose: Statements<T>) -> Statements<T> {
            if plain.is_empty() && loose.len() == 1 { loose } else { plain }
        }
        Self {
            fps: either(plain.fps, loose.fps),
            length: either(plain.length, loose.length),
            time: plain.time,
            up: either(plain.up, loose.up),
        }
    }

    fn read_line(&mut self, line: usize, text: &str) {
        let words = words(text);
        for index in 0..words.len() {
            let (before, from) = words.split_at(index);
            add(&mut self.fps, frame_rate(before, from), line);
            add(&mut self.up, up_axis(from), line);
            match Measure::from_word(from[0]) {
                Some(Measure::Length(unit)) if is_about(before, LENGTHS) => add(&mut self.length, Some(unit), line),
                Some(Measure::Time(unit)) if is_about(before, TIMES) => add(&mut self.time, Some(unit), line),
                _ => {}
            }
        }
    }

    /// Takes `LengthUnit` for two words, and a unit with no more than "in" or brackets to show what it is.
    fn read_loosely(&mut self, line: usize, text: &str) {
        let spaced = text.split_inclusive(|c: char| !c.is_alphabetic()).map(|run| match &label::words(run)[..] {
            words @ [_, _, ..] => words.join(" ") + " ",
            _ => run.to_owned(),
        });
        let text = spaced.collect::<String>().to_lowercase();
        self.read_line(line, &text);
        let words = words(&text);
        for (index, word) in words.iter().enumerate() {
            let (before, after) = (&words[..index], &words[index + 1..]);
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let is_bracketed =
                text[..start].ends_with(['(', '[']) && text[start + word.len()..].starts_with([')', ']']);
            let is_stated = words.len() == 1
                || is_about(before, "values data measurements distances dimensions")
                || (is_bracketed
                    && !before.last().is_some_and(|word| is_among(word, "z height width radius size depth error")));
            let unit = match (*word, before.last(), after) {
                ("in", Some(&("unit" | "units")), []) => Some(Unit::In),
                _ => Unit::from_word(word)
                    .filter(|_| is_stated && !after.first().is_some_and(|it| is_among(it, "s per"))),
            };
            add(&mut self.length, unit, line);
            let is_named_before = matches!(
                before,
                [.., "vertical" | "height"] | [.., "vertical" | "height", "axis" | "is"] | [.., "axis", "up" | "is"]
            );
            let is_named_after = matches!(
                after,
                ["vertical" | "height" | "upwards"]
                    | ["is" | "axis", "vertical" | "height" | "upwards", ..]
                    | ["axis", "is" | "points", "up" | "vertical", ..]
                    | ["is", "the", "vertical" | "height" | "up", ..]
            );
            let up = is_named_before && after.is_empty() || is_named_after;
            add(&mut self.up, word.parse().ok().filter(|_| up), line);
        }
    }
}

/// Each value of a line with its key from the line before, as motion-capture programs lay out their settings.
fn under_keys(keys: &str, values: &str) -> Vec<String> {
    /// Vicon writes the rate alone, under the name of the section.
    const SECTIONS: [&str; 6] = ["trajectories", "objects", "segments", "joints", "model outputs", "devices"];
    fn cells(line: &str) -> Vec<&str> {
        let line = line.trim_end_matches([',', ';', '\t', ' ']);
        let separator = ['\t', ';', ','].into_iter().find(|separator| line.contains(*separator)).unwrap_or('\t');
        line.split(separator).map(|cell| cell.trim_matches([' ', '"'])).collect()
    }
    let (keys, values) = (cells(keys), cells(values));
    match (&keys[..], &values[..]) {
        ([section], [rate]) if SECTIONS.iter().any(|known| known.eq_ignore_ascii_case(section)) => {
            vec![format!("{rate} fps")]
        }
        _ if keys.len() == values.len() => {
            keys.iter().zip(values).take(100).map(|(key, value)| format!("{key}: {value}")).collect()
        }
        _ => Vec::new(),
    }
}

const LENGTHS: &str = "unit units coordinate coordinates coords position positions length lengths x y xy xyz";
const TIMES: &str = "time times timestamp timestamps t ts";

fn add<T: PartialEq>(statements: &mut Statements<T>, value: Option<T>, line: usize) {
    // Two are enough to show a contradiction.
    if let Some(value) = value.filter(|value| statements.len() < 2 && statements.iter().all(|(seen, _)| seen != value))
    {
        statements.push((value, line));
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
