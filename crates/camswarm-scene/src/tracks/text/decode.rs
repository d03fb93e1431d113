//! From a file's bytes to UTF-8 text whose lines end in `\n` or `\r\n`.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::tracks::error::{ENCODING_FLAG, TrackError};
use crate::tracks::limits;
use crate::tracks::report::Log;

/// A byte-order mark wins over `given`.
pub fn decode<'a>(
    bytes: Cow<'a, [u8]>,
    given: Option<&'static Encoding>,
    log: &mut Log,
) -> Result<Cow<'a, [u8]>, TrackError> {
    let (text, used, is_malformed) = given.unwrap_or_else(|| unnamed_encoding(&bytes)).decode(&bytes);
    if given.is_some() && is_malformed {
        let first = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(
            TrackError::new(format!("is not {}; check {ENCODING_FLAG}", used.name())).at(text.as_bytes(), first)
        );
    }
    if let Some(given) = given.filter(|given| *given != used && (*given, used) != (UTF_16LE, UTF_16BE)) {
        log.warn(format!(
            "{ENCODING_FLAG} says {}, but the file is marked as {}, and read so",
            given.name(),
            used.name()
        ));
    }
    let is_assumed = given.is_none() && used == WINDOWS_1252;
    let doubt = if is_assumed { format!(", assumed; {ENCODING_FLAG} gives another") } else { String::new() };
    log.decide("encoding", format!("{}{doubt}", used.name()));
    let is_unchanged = matches!(text, Cow::Borrowed(text) if text.len() == bytes.len());
    let mut text = if is_unchanged { bytes } else { text.into_owned().into_bytes().into() };
    mend_line_ends(&mut text);
    Ok(text)
}

/// UTF-8, but for the two kinds of unmarked file that Windows saves.
///
/// `encoding_rs` goes by a byte-order mark alone.
fn unnamed_encoding(bytes: &[u8]) -> &'static Encoding {
    // A table is mostly digits, so in UTF-16 every other byte is zero.
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |first: usize| head.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > head.len() / 4 && odd > 8 * even => UTF_16LE,
        (even, odd) if even > head.len() / 4 && even > 8 * odd => UTF_16BE,
        _ if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
        _ => WINDOWS_1252,
    }
}

fn mend_line_ends(text: &mut Cow<'_, [u8]>) {
    let mut from = 0;
    while let Some(found) = memchr::memchr(b'\r', &text[from..]) {
        from += found + 1;
        if text.get(from) != Some(&b'\n') {
            text.to_mut()[from - 1] = b'\n';
        }
    }
}

pub fn check_lines(text: &[u8]) -> Result<(), TrackError> {
    let mut start = 0;
    while let Some(window) = text.get(start..=start + limits::LINE_BYTES) {
        let Some(end) = memchr::memrchr(b'\n', window) else {
            let cause = format!("the line is longer than the limit of {} MiB", limits::LINE_BYTES >> 20);
            return Err(TrackError::new(cause).at(text, start));
        };
        start += end + 1;
    }
    if text.len() > limits::ROWS && memchr::memchr_iter(b'\n', text).count() > limits::ROWS {
        return Err(TrackError::new(format!("has more than the limit of {} lines", limits::ROWS)));
    }
    Ok(())
}
