//! Times as whole ticks, so that Unix nanoseconds lose nothing before the first one is taken off.

use jiff::civil::Date;
use jiff::fmt::friendly::SpanParser;
use jiff::fmt::strtime;
use unicode_normalization::UnicodeNormalization;

use super::number::{Decimal, trim};
use super::table::Cell;

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
/// Ticks in a frame, for files that count frames. Elsewhere a tick is a nanosecond.
pub const FRAME: i64 = 1_000_000;

const NOT_A_TIME: &str = "is not a time like the first row's";

/// A number of units, each of `unit` ticks.
#[inline(always)]
pub fn count(cell: Cell, decimal: Decimal, unit: i64) -> Result<i64, &'static str> {
    let units = cell.number(decimal).ok_or("is not a number")?;
    let ticks = units * unit as f64;
    if ticks.abs() < 1e15 {
        return Ok((ticks + 0.5_f64.copysign(ticks)) as i64);
    }
    if ticks.abs() > 9.2e18 {
        return Err("is too large for its unit; with --column, call it time_ms, time_us or time_ns");
    }
    let text = cell.text();
    let plain = (decimal == Decimal::Point).then(|| exact_count(&text, unit)).flatten();
    Ok(plain.or_else(|| exact_count(decimal.undress(&text)?.as_bytes(), unit)).unwrap_or(ticks as i64))
}

/// Reads the whole and the fraction apart, where together they have more digits than a float holds.
fn exact_count(text: &[u8], unit: i64) -> Option<i64> {
    let (whole, length) = lexical_core::parse_partial::<u64>(text).ok().filter(|_| text[0].is_ascii_digit())?;
    i64::try_from(whole).ok()?.checked_mul(unit)?.checked_add(fraction(&text[length..], unit)?)
}

/// The ticks in nothing, or in a decimal mark and the digits after it.
fn fraction(text: &[u8], unit: i64) -> Option<i64> {
    let decimal = match text {
        [] | [b'.' | b','] => return Some(0),
        [_, digits @ ..] if !digits.iter().all(u8::is_ascii_digit) => return None,
        [b',', ..] => Decimal::Comma,
        [b'.', ..] => Decimal::Point,
        _ => return None,
    };
    Some((decimal.parse(text)? * unit as f64 + 0.5) as i64)
}

/// Whether the cell is a clock time, a date, or both.
pub fn is_calendar(cell: &[u8]) -> bool {
    cell.iter().any(u8::is_ascii_digit) && Calendar::default().read(cell).is_ok()
}

/// Cuts a cell into its date and its clock time. Either may be empty.
pub fn split_date(cell: &[u8]) -> (&[u8], &[u8]) {
    let cell = trim(cell);
    let Some(colon) = cell.iter().position(|byte| *byte == b':') else { return (cell, b"") };
    let (date, clock) = cell.split_at(colon - cell[..colon].iter().rev().take_while(|c| c.is_ascii_digit()).count());
    match date.trim_ascii() {
        [date @ .., b'T' | b't' | b'_' | b','] | date => (date, clock),
    }
}

/// Reads the clock times and dates of one column.
#[derive(Default)]
pub struct Calendar {
    /// The date of the row before, which most rows share: its text, its ticks, and whether it reads two ways.
    last: Option<(Vec<u8>, i64, bool)>,
    /// Likewise its clock to the whole second, what follows the fraction, and their ticks.
    last_clock: Option<(Vec<u8>, Vec<u8>, i64)>,
}

impl Calendar {
    #[inline]
    pub fn read_cell(&mut self, cell: Cell) -> Result<i64, &'static str> {
        if let Cell::Moment(ticks) = cell { Ok(ticks) } else { self.read(&cell.text()) }
    }

    /// Nanoseconds from 1970, or from midnight where there is no date.
    fn read(&mut self, cell: &[u8]) -> Result<i64, &'static str> {
        if !cell.is_ascii() {
            // Newer systems write a no-break space before AM and PM, and within dates.
            let plain: String = String::from_utf8_lossy(trim(cell)).nfkc().collect();
            return if plain.is_ascii() { self.read(plain.as_bytes()) } else { Err(NOT_A_TIME) };
        }
        let (date, clock) = split_date(cell);
        if date.is_empty() && clock.is_empty() {
            return Err(NOT_A_TIME);
        }
        let midnight = self.midnight(date)?;
        let since =
            if clock.is_empty() { 0 } else { self.since_midnight(clock, !date.is_empty()).ok_or(NOT_A_TIME)? };
        midnight.checked_add(since).ok_or(NOT_A_TIME)
    }

    /// The fraction is read as a number, since programs write more digits of it than a parser of times accepts.
    fn since_midnight(&mut self, text: &[u8], dated: bool) -> Option<i64> {
        let (clock, rest) = text.split_at(text.iter().take_while(|byte| matches!(byte, b'0'..=b':')).count());
        let (part, suffix) = rest.split_at(rest.iter().take_while(|byte| b"0123456789.,".contains(byte)).count());
        let ticks = match &self.last_clock {
            Some((last, last_suffix, ticks)) if last == clock && last_suffix == suffix => *ticks,
            _ => {
                self.last_clock.insert((clock.into(), suffix.into(), read_clock(clock, suffix.trim_ascii(), dated)?)).2
            }
        };
        let has_seconds = memchr::memchr_iter(b':', clock).count() == 2 || (!dated && suffix.is_empty());
        ticks.checked_add(fraction(part, SECOND).filter(|_| has_seconds || part.is_empty())?)
    }

    fn midnight(&mut self, text: &[u8]) -> Result<i64, &'static str> {
        match &self.last {
            Some((last, ticks, _)) if last == text => return Ok(*ticks),
            Some((last, ..)) if last.is_empty() != text.is_empty() => return Err(NOT_A_TIME),
            _ => {}
        }
        let (ticks, two_ways) = if text.is_empty() { (0, false) } else { read_date(text).ok_or(NOT_A_TIME)? };
        // Within one day the order of day and month makes no difference.
        if self.last.as_ref().is_some_and(|(_, _, last_two_ways)| two_ways || *last_two_ways) {
            return Err("is on a new date, and the day could come before the month or after it; write year-month-day");
        }
        self.last = Some((text.to_vec(), ticks, two_ways));
        Ok(ticks)
    }
}

/// The date's midnight, and whether swapping day and month gives another date.
fn read_date(text: &[u8]) -> Option<(i64, bool)> {
    const FORMATS: [&str; 13] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%d.%m.%Y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d-%m-%Y",
        "%m-%d-%Y",
        "%d %b %Y",
        "%d-%b-%Y",
        "%b %d, %Y",
        "%d %B %Y",
        "%B %d, %Y",
    ];
    // An elapsed time from pandas: "0 days 00:00:01.5".
    if let Some(days) = text.strip_suffix(b" days") {
        return Some((lexical_core::parse::<i64>(days).ok()?.checked_mul(DAY)?, false));
    }
    let mut dates = FORMATS.iter().filter_map(|format| Date::strptime(format, text).ok()).filter(|d| d.year() > 1700);
    let date = dates.next()?;
    let seconds = date.duration_since(Date::constant(1970, 1, 1)).as_secs();
    Some((seconds.checked_mul(SECOND)?, dates.any(|other| other != date)))
}

/// A time of day or a stopwatch's reading, which may pass 24 hours or 60 minutes, and any zone, AM or PM after it.
fn read_clock(clock: &[u8], suffix: &[u8], dated: bool) -> Option<i64> {
    let has_two_parts = memchr::memchr_iter(b':', clock).count() == 1;
    let is_stopwatch = has_two_parts && !dated && suffix.is_empty();
    let (before, after) =
        (if is_stopwatch { "0:" } else { "" }, if has_two_parts && !is_stopwatch { ":0" } else { "" });
    let span = SpanParser::new().parse_span([before.as_bytes(), clock, after.as_bytes()].concat()).ok()?;
    let (hours, minutes, seconds) = (i64::from(span.get_hours()), span.get_minutes(), span.get_seconds());
    if seconds > 60 || (minutes >= 60 && !is_stopwatch) {
        return None;
    }
    let (hours, zone) = match &suffix.to_ascii_uppercase()[..] {
        b"" | b"Z" | b"UTC" | b"GMT" => (hours, 0),
        b"AM" => (hours % 12, 0),
        b"PM" => (hours % 12 + 12, 0),
        zone => {
            (hours, ["%:::z", "%z"].iter().find_map(|format| strtime::parse(format, zone).ok()?.offset())?.seconds())
        }
    };
    (hours * 3600 + minutes * 60 + seconds - i64::from(zone)).checked_mul(SECOND)
}

/// Whether the cell is a number, a time or a date.
pub fn is_value(cell: &str) -> bool {
    // A trailing comma is a separator that was not split at, not a decimal comma.
    !cell.ends_with(',') && (super::number::parse_either(cell.as_bytes()).is_some() || is_calendar(cell.as_bytes()))
}
