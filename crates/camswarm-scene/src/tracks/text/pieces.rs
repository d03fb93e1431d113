//! Feeds a large plain file through one small buffer, which halves the memory that loading touches.
//!
//! This is only a short cut. On any surprise or mistake the file is read again whole, which gives the right message.

use std::borrow::Cow;
use std::io::Read;

use super::decode;
use super::rows::Separator;
use crate::tracks::error::TrackError;
use crate::tracks::limits;
use crate::tracks::report::Log;

/// More than the search for the table looks at, so that the first piece settles the same as the whole file would.
pub const PIECE_BYTES: u64 = 8 * limits::LINE_BYTES as u64;

pub struct Pieces<'a> {
    source: &'a mut dyn Read,
    size: u64,
    buffer: Vec<u8>,
    /// How much of the buffer was handed out. The rest begins a line.
    used: usize,
    lines: usize,
}

impl<'a> Pieces<'a> {
    pub fn new(source: &'a mut dyn Read, size: u64) -> Self {
        Self { source, size, buffer: Vec::new(), used: 0, lines: 0 }
    }

    /// The next whole lines, which must need no decoding. Empty at the end.
    pub fn next_piece(&mut self) -> Result<&[u8], TrackError> {
        self.buffer.drain(..self.used);
        let read = self.source.take(self.size).read_to_end(&mut self.buffer).map_err(|_| not_plain())?;
        self.used = if (read as u64) < self.size {
            self.buffer.len()
        } else {
            memchr::memrchr(b'\n', &self.buffer).ok_or_else(not_plain)? + 1
        };
        let piece = &self.buffer[..self.used];
        self.lines += memchr::memchr_iter(b'\n', piece).count();
        decode::check_lines(piece)?;
        match decode::decode(piece.into(), Some(encoding_rs::UTF_8), &mut Log::default()) {
            Ok(Cow::Borrowed(_)) if self.lines <= limits::ROWS => Ok(piece),
            _ => Err(not_plain()),
        }
    }
}

/// A quote may span two pieces, and a comma in a number takes the whole file to judge.
pub fn check_plain(rows: &[u8], separator: Separator) -> Result<(), TrackError> {
    let comma = if separator == Separator::Byte(b',') { b'"' } else { b',' };
    memchr::memchr2(b'"', comma, rows).map_or(Ok(()), |_| Err(not_plain()))
}

pub fn not_plain() -> TrackError {
    TrackError::new("must be read whole")
}

#[cfg(test)]
mod tests {
    use crate::tracks::{TrackOptions, Tracks};

    fn in_pieces(text: &str, size: u64) -> Option<String> {
        let tracks = Tracks::parse_pieces(&mut text.as_bytes(), size, &TrackOptions::default());
        tracks.ok().map(|tracks| format!("{tracks:?}"))
    }

    #[test]
    fn pieces_read_as_the_whole_does_or_give_way() {
        let rows: String = (0..100).map(|row| format!("{};{};{row}.5;1\r\n", row / 3, row % 3)).collect();
        let text = format!("time;id;x;y\r\n{rows}40;1;0;0");
        let whole = Tracks::from_bytes("", text.as_bytes(), &TrackOptions::default()).unwrap();
        for size in (200..216).chain([text.len() as u64]) {
            assert_eq!(in_pieces(&text, size), Some(format!("{whole:?}")));
        }
        for ending in ["\n41;1;1,234;0", "\n41;\"1\";0;0", "\r41;1;0;0", "\n41;1;3o;0", "\n#41;1;0;0"] {
            assert_eq!(in_pieces(&(text.clone() + ending), 200), None, "{ending}");
        }
    }
}
