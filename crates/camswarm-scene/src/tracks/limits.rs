//! The most that the reader accepts. `docs/trajectories.md` states the same numbers.

/// Bytes of a file, and again of its text once decompressed.
pub const FILE_BYTES: u64 = 4 << 30;
/// Bytes of one line.
pub const LINE_BYTES: usize = 1 << 20;
/// Lines of a file, and again positions in it.
pub const ROWS: usize = 100_000_000;
/// Cells of one row.
pub const COLUMNS: usize = 20_000;
/// Distinct ids, as they are spelled.
pub const TARGETS: usize = 5_000_000;
/// Lines that are searched for the start of the table, empty ones aside.
pub const HEAD_LINES: usize = 2_000;
/// Metres from zero.
pub const COORDINATE: f64 = 1e12;
