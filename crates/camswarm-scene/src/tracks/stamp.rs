//! Times as whole ticks, so that Unix nanoseconds lose nothing before the first one is taken off.

use jiff::civil::Date;

use super::number::Decimal;
use super::rows::trim;

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
/// Ticks in a frame, for files that count frames. Elsewhere a tick is a nanosecond.
pub const FRAME: i64 = 1_000_000;

const NOT_A_TIME: &str = "is not a time like the first row's";

/// A number of units, each of `unit` ticks.
#[inline(always)]
pub fn count(cell: &[u8], decimal: Decimal, unit: i64) -> Result<i64, &'static str> {
    let ticks = decimal.parse(cell).ok_or("is not a number")? * unit as f64;
    if ticks.abs() < 1e15 {
        return Ok((ticks + 0.5_f64.copysign(ticks)) as i64);
    }
    large_count(cell, decimal, unit, ticks)
}

fn large_count(cell: &[u8], decimal: Decimal, unit: i64, ticks: f64) -> Result<i64, &'static str> {
    if ticks.abs() > 9.2e18 {
        return Err("is too large for its unit; in --columns, call it time_ms, time_us or time_ns");
    }
    let exact = || exact_count(decimal.undress(cell)?.as_bytes(), unit);
    let plain = (decimal == Decimal::Point).then(|| exact_count(cell, unit)).flatten();
    Ok(plain.or_else(exact).unwrap_or(ticks as i64))
}

/// Reads the whole and the fraction apart, where together they have more digits than a float holds.
fn exact_count(text: &[u8], unit: i64) -> Option<i64> {
    let (whole, fraction) = text.split_at(text.iter().position(|byte| *byte == b'.').unwrap_or(text.len()));
    let fraction = match fraction {
        [] | [_] => 0.0,
        [_, rest @ ..] if rest.iter().all(u8::is_ascii_digit) => fast_float2::parse::<f64, _>(fraction).ok()?,
        _ => return None,
    };
    digits(whole)?.checked_mul(unit)?.checked_add((fraction * unit as f64 + 0.5) as i64)
}

fn digits(text: &[u8]) -> Option<i64> {
    text.first()?;
    text.iter()
        .try_fold(0_i64, |value, byte| value.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into()))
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
}

impl Calendar {
    /// Nanoseconds from 1970, or from midnight where there is no date.
    pub fn read(&mut self, cell: &[u8]) -> Result<i64, &'static str> {
        let (date, clock) = split_date(cell);
        if date.is_empty() && clock.is_empty() {
            return Err(NOT_A_TIME);
        }
        let midnight = self.midnight(date)?;
        let since = if clock.is_empty() { 0 } else { read_clock(clock, !date.is_empty()).ok_or(NOT_A_TIME)? };
        midnight.checked_add(since).ok_or(NOT_A_TIME)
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
    const FORMATS: [&str; 11] = [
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
    ];
    // An elapsed time from pandas: "0 days 00:00:01.5".
    if let Some(days) = text.strip_suffix(b" days") {
        return Some((digits(days)?.checked_mul(DAY)?, false));
    }
    let mut dates = FORMATS.iter().filter_map(|format| Date::strptime(format, text).ok()).filter(|d| d.year() > 1700);
    let date = dates.next()?;
    let seconds = date.duration_since(Date::constant(1970, 1, 1)).as_secs();
    Some((seconds.checked_mul(SECOND)?, dates.any(|other| other != date)))
}

/// A time of day or a stopwatch's reading, which may pass 24 hours or 60 minutes.
fn read_clock(text: &[u8], dated: bool) -> Option<i64> {
    let length = text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b':' | b'.' | b',')).count();
    let (clock, suffix) = (&text[..length], text[length..].trim_ascii());
    let mut parts = clock.split(|byte| *byte == b':');
    let seconds = |text: &[u8]| {
        let ticks = count(text, Decimal::Point, SECOND).ok().filter(|_| !text.contains(&b','));
        ticks.or_else(|| count(text, Decimal::Comma, SECOND).ok()).filter(|ticks| *ticks < 61 * SECOND)
    };
    let minutes = |text: &[u8]| digits(text).filter(|minutes| *minutes < 60);
    let (hours, minutes, seconds) = match (parts.next()?, parts.next()?, parts.next(), parts.next()) {
        (h, m, Some(s), None) => (digits(h)?, minutes(m)?, seconds(s)?),
        (h, m, None, None) if dated || !suffix.is_empty() => (digits(h)?, minutes(m)?, 0),
        (m, s, None, None) => (0, digits(m)?, seconds(s)?),
        _ => return None,
    };
    let is = |word: &str| suffix.eq_ignore_ascii_case(word.as_bytes());
    let (hours, zone) = match suffix {
        [] | b"Z" | b"z" | b"UTC" | b"GMT" => (hours, 0),
        [b'+', zone @ ..] => (hours, read_zone(zone)?),
        [b'-', zone @ ..] => (hours, -read_zone(zone)?),
        _ if is("am") => (hours % 12, 0),
        _ if is("pm") => (hours % 12 + 12, 0),
        _ => return None,
    };
    hours.checked_mul(HOUR)?.checked_add(minutes.checked_mul(MINUTE)?)?.checked_add(seconds - zone)
}

fn read_zone(text: &[u8]) -> Option<i64> {
    match *text {
        [a, b] => Some(digits(&[a, b])? * HOUR),
        [a, b, c, d] | [a, b, b':', c, d] => Some(digits(&[a, b])? * HOUR + digits(&[c, d])? * MINUTE),
        _ => None,
    }
}
