//! xlsx workbooks. People lay out a sheet as they do a CSV file, so its cells go to the reader of text, a row a line.

use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, Xlsx, XlsxError};

use super::unpack;
use crate::tracks::convert::{self, Recording};
use crate::tracks::error::{TrackError, over_limit, quoted, some_of};
use crate::tracks::label::Role;
use crate::tracks::limits;
use crate::tracks::options::TrackOptions;
use crate::tracks::report::Log;
use crate::tracks::text::{self, rows::Separator};

const SHEET_FLAG: &str = "--sheet (`sheet` under [tracks])";
const TAB: Option<Separator> = Some(Separator::Byte(b'\t'));
/// The most rows that the format allows a sheet.
const SHEET_ROWS: usize = 1 << 20;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &TrackOptions, log: &mut Log) -> Result<Recording, TrackError> {
    let (name, text) = super::guarded("workbook", || choose_sheet(bytes, options))?;
    log.decide("format", format!("the sheet {} of a workbook, with its rows as lines", quoted(&name)));
    let (head, mut body) = text::open(&text, TAB)?;
    convert::convert(head, &mut body, options, log)
}

/// The sheet that is named, else the only one with coordinates, else the only one with a table.
fn choose_sheet(bytes: &[u8], options: &TrackOptions) -> Result<(String, Vec<u8>), TrackError> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = &options.sheet {
        let known = some_of(names.iter().map(quoted));
        names.retain(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        if names.is_empty() {
            return Err(TrackError::new(format!("{SHEET_FLAG} names {}, but the sheets are {known}", quoted(wanted))));
        }
    }
    let mut best: Option<((bool, bool, bool), Vec<u8>)> = None;
    let mut equals = Vec::new();
    for name in names {
        let text = lines(&mut workbook, &name)?;
        let head = text::open(&text, TAB).ok().map(|(head, _)| head);
        let is_coordinate = |role: Role| matches!(role, Role::Position(_) | Role::Geographic(_));
        let coordinates = head.iter().flat_map(|head| &head.header).flat_map(|header| header.with_role(is_coordinate));
        let fitness = (coordinates.count() >= 2, head.is_some(), !text.is_empty());
        if best.as_ref().is_none_or(|(most, _)| fitness > *most) {
            (best, equals) = (Some((fitness, text)), vec![name]);
        } else if fitness.1 && best.as_ref().is_some_and(|(most, _)| fitness == *most) {
            equals.push(name);
        }
    }
    match (best, &equals[..]) {
        (Some((_, text)), [name]) => Ok((name.clone(), text)),
        (None, _) => Err(TrackError::new("is a workbook without sheets")),
        _ => Err(TrackError::new(format!(
            "several sheets hold a table ({}); choose one with {SHEET_FLAG}",
            some_of(equals.iter().map(quoted))
        ))),
    }
}

/// The sheet as tab-separated text.
fn lines(workbook: &mut Workbook, sheet: &str) -> Result<Vec<u8>, TrackError> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut cells, mut size) = (Vec::new(), 0);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let ((row, column), text) = (cell.get_position(), written(cell.get_value()));
        size += text.len() as u64 + 1;
        unpack::check_size(size)?;
        if row as usize >= SHEET_ROWS {
            return Err(over_limit(SHEET_ROWS, "rows in a sheet"));
        } else if column as usize >= limits::COLUMNS {
            return Err(over_limit(limits::COLUMNS, "columns"));
        } else if !text.is_empty() {
            cells.push((row, column, text));
        }
    }
    cells.sort_by_key(|(row, column, _)| (*row, *column));
    drop(reader);
    // The sheet is read again for its merges, so only if its last row lacks a cell.
    let widths = || cells.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len);
    if widths().next_back() < widths().max() {
        let merges = workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?;
        fill_down(&mut cells, &merges, &mut size)?;
    }
    let columns = || cells.iter().map(|(_, column, _)| *column);
    let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    let rows = || cells.chunk_by(|a, b| a.0 == b.0);
    size += rows().count() as u64 * u64::from(right - left);
    unpack::check_size(size)?;

    let (mut text, mut line) = (unpack::reserve(size)?, 0);
    for row in rows() {
        text.extend((line..row[0].0).map(|_| b'\n'));
        line = row[0].0;
        let mut reached = left;
        for (_, column, cell) in row {
            text.extend((reached..*column).map(|_| b'\t').chain(cell.bytes()));
            reached = *column;
        }
        text.extend((reached..right).map(|_| b'\t'));
    }
    Ok(text)
}

/// Repeats a value that is merged down a column, as pandas writes an index, in each of its rows.
fn fill_down(cells: &mut Vec<(u32, u32, String)>, merges: &[Dimensions], size: &mut u64) -> Result<(), TrackError> {
    let (written, last_row) = (cells.len(), cells.last().map_or(0, |cell| cell.0));
    for &Dimensions { start, end } in merges.iter().filter(|merge| merge.start.1 == merge.end.1) {
        let Ok(first) = cells[..written].binary_search_by_key(&start, |cell| (cell.0, cell.1)) else { continue };
        for row in start.0 + 1..=end.0.min(last_row) {
            *size += (cells[first].2.len() + size_of::<(u32, u32, String)>()) as u64;
            unpack::check_size(*size)?;
            cells.push((row, start.1, cells[first].2.clone()));
        }
    }
    cells.sort_by_key(|cell| (cell.0, cell.1));
    cells.dedup_by_key(|cell| (cell.0, cell.1));
    Ok(())
}

fn written(value: &DataRef) -> String {
    let words = |text: &str| {
        let text = text.replace(char::is_control, " ");
        // A cell such as `#7` is no comment, though a title may be written like one.
        let is_id = text.starts_with(['#', '%']) && !text.contains(' ');
        if is_id || text.contains('"') { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => words(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => words(text),
        // A serial number of a few days is an elapsed time, though its format may be a clock's.
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 366.0 => {
            let micros = (time.as_f64().abs() * 86_400e6).round() as u64;
            let (sign, seconds) = (if time.as_f64() < 0.0 { "-" } else { "" }, micros / 1_000_000);
            format!("{sign}{}:{:02}:{:02}.{:06}", seconds / 3600, seconds / 60 % 60, seconds % 60, micros % 1_000_000)
        }
        DataRef::DateTime(date) if date.as_f64() > 3e6 => date.as_f64().to_string(),
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
            }
        },
    }
}

fn damaged(error: XlsxError) -> TrackError {
    let cause = error.to_string().replace(char::is_control, " ");
    TrackError::new(format!("is a zip archive, but no sound xlsx workbook ({cause}); unpack it, or save it as xlsx"))
}
