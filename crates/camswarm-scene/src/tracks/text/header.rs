//! Turns the lines above the table into one label for each column.

use std::collections::BTreeSet;

use super::locate::{Grid, Line};
use super::rows::{self, Separator};
use crate::tracks::label::{self, Label, Measure, Role};
use crate::tracks::limits;
use crate::tracks::stamp::is_value;
use crate::tracks::table::Header;

/// Header rows that are looked at above the names, and again below them.
const NEARBY_ROWS: usize = 8;

pub fn read(table: &Grid) -> Option<Header> {
    // Axes count first, then the number of known names; of equals, a row beats a comment, and a later line an earlier.
    let candidates = table.above.iter().enumerate().filter_map(|(index, line)| {
        let names = names_in(table, line)?;
        let labels = Label::parse_all(&names);
        let known = labels.iter().filter(|label| label.role != Role::Other).count();
        let has_axes = labels.iter().filter(|label| matches!(label.role, Role::Position(_))).count() >= 2;
        let is_row = rows::comment(line.text).is_none();
        (known > 0 || is_row).then_some(((has_axes, known, is_row, index), names))
    });
    let ((.., index), mut names) = candidates.max_by_key(|(score, _)| *score)?;
    let cells = |line: &Line| {
        let mut cells = split(table.separator, rows::comment(line.text).unwrap_or(line.text));
        cells.truncate(limits::COLUMNS);
        cells
    };
    let above: Vec<Vec<String>> = table.above[index.saturating_sub(NEARBY_ROWS)..index].iter().map(cells).collect();
    let below: Vec<Vec<String>> = table.above[index + 1..].iter().take(NEARBY_ROWS).map(cells).collect();

    // A header of several rows may name the time in any of them.
    for (column, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_empty()) {
        let mut others = above.iter().chain(&below).filter(|row| row.len() > 2).filter_map(|row| row.get(column));
        if let Some(other) = others.find(|other| matches!(Label::parse(other).role, Role::Time | Role::Frame)) {
            name.clone_from(other);
        }
    }
    let mut labels = Label::parse_all(&names);
    if has_repeats(&labels) {
        labels = with_group_names(&names, &above).unwrap_or(labels);
    } else if !labels.iter().any(|label| matches!(label.role, Role::Position(_))) {
        name_spans(&names, &mut labels);
    }
    let is_units = |row: &&Vec<String>| row.iter().filter(|cell| Measure::from_text(cell).is_some()).count() >= 2;
    let units_above = above.iter().filter(is_units).filter(|row| row.len() == names.len());
    // Between spaces an empty cell vanishes, so a shorter row of units cannot be lined up.
    for row in
        below.iter().chain(units_above).filter(|row| table.separator != Separator::Spaces || row.len() == names.len())
    {
        apply_units(row, &mut labels);
    }
    Some(Header::new(names, labels, Some(table.above[index].number)))
}

/// Takes from a row below the names each unit that suits its column.
fn apply_units(row: &[String], labels: &mut [Label]) {
    for (label, cell) in labels.iter_mut().zip(row).filter(|(_, cell)| row.len() > 1 && cell.len() < 20) {
        match (label.role, Measure::from_text(cell)) {
            (Role::Time, Some(Measure::Frames)) => label.role = Role::Frame,
            (Role::Position(_) | Role::Angle(_), Some(Measure::Rate)) => label.role = Role::Other,
            (Role::Time, stated @ Some(Measure::Time(_)))
            | (Role::Position(_), stated @ Some(Measure::Length(_) | Measure::Unsupported | Measure::Degrees))
            | (Role::Angle(_), stated @ Some(Measure::Degrees | Measure::Radians)) => {
                label.measure = label.measure.or(stated);
            }
            _ => {}
        }
    }
}

/// The line's cells, if they could be the table's column names.
fn names_in(table: &Grid, line: &Line) -> Option<Vec<String>> {
    let width = table.first_row.len();
    let filled = table.first_row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let Some(comment) = rows::comment(line.text) else {
        let mut names = split(table.separator, line.text);
        if names.len() == 1 {
            names = split(Separator::Spaces, line.text);
            return (names.len() == width).then_some(names);
        }
        if table.separator != Separator::Spaces && names.len() + 1 == width && !is_named(names.last()?) {
            // The last of a wide table's unnamed columns, whose separator was trimmed.
            names.extend(names.iter().any(String::is_empty).then(String::new));
        }
        if names.len() + 1 == width && has_row_names(table) {
            names.insert(0, String::new());
        }
        let fits = (3..=limits::COLUMNS).contains(&names.len()) && 2 * names.len() > filled;
        return (fits && !names.iter().all(|name| name.is_empty() || is_value(name))).then_some(names);
    };
    // A comment may part its names differently from the rows, and may introduce them: "columns: t, x, y".
    let introduced = comment.iter().position(|byte| matches!(byte, b':' | b'=')).map(|at| &comment[at + 1..]);
    let separators = [Separator::Byte(b','), Separator::Byte(b';'), table.separator, Separator::Spaces];
    let texts = introduced.into_iter().chain([comment]);
    let mut names = texts.flat_map(|text| separators.map(|separator| split(separator, text))).find(|names| {
        let known = names.iter().take(width).filter(|name| is_named(name)).count();
        known >= 3 && ((filled..=width).contains(&names.len()) || known == names.len())
    })?;
    names.resize(width, String::new());
    Some(names)
}

/// R numbers the rows in a first column, in quotes, and gives that column no place in the header.
fn has_row_names(table: &Grid) -> bool {
    let mut rows = table.rows();
    let mut is_numbered = |number: usize| rows.advance() && rows.line().starts_with(format!("\"{number}\"").as_bytes());
    is_numbered(1) && is_numbered(2)
}

fn is_named(name: &str) -> bool {
    Label::parse(name).role != Role::Other
}

/// Cuts a line of names. Between spaces, `x (m)` and `x in m` are still one name.
fn split(separator: Separator, line: &[u8]) -> Vec<String> {
    let cells = separator.split(String::from_utf8_lossy(line).replace('\u{A0}', " ").as_bytes());
    let is_open = |name: &str| name.len() < 60 && name.rfind(['(', '[']) > name.rfind([')', ']']);
    let is_bracket = |cell: &String| cell.starts_with(['(', '[']);
    if separator != Separator::Spaces || cells.first().is_some_and(is_bracket) {
        return cells;
    }
    let mut names: Vec<String> = Vec::new();
    for cell in cells {
        match names.last_mut() {
            Some(name) if is_bracket(&cell) || is_open(name) || cell == "in" || name.ends_with(" in") => {
                name.push(' ');
                name.push_str(&cell);
            }
            _ => names.push(cell),
        }
    }
    names
}

fn has_repeats(labels: &[Label]) -> bool {
    let mut seen = BTreeSet::new();
    let mut xs = labels.iter().filter(|label| label.role == Role::Position(0));
    xs.any(|label| !seen.insert((&label.owner, label.rank)))
}

/// Tells repeated `x, y` apart by a row above that names their owners, and one that says position or rotation.
fn with_group_names(names: &[String], above: &[Vec<String>]) -> Option<Vec<Label>> {
    let spread = |row: &Vec<String>| -> Vec<String> {
        let mut last = String::new();
        let cells = (0..names.len()).map(|column| {
            if let Some(cell) = row.get(column).filter(|cell| !cell.is_empty()) {
                last = cell.chars().take(100).collect();
            }
            last.clone()
        });
        cells.collect()
    };
    let is_kind = |cell: &String| label::is_among(cell, label::POSITION) || label::is_among(cell, label::ROTATION);
    let (kinds, owners): (Vec<_>, Vec<_>) = above.iter().partition(|row| row.iter().any(is_kind));
    let labels = match kinds.last().map(|row| spread(row)) {
        Some(kinds) => {
            let kinded = names.iter().zip(&kinds).map(|(name, kind)| Label::parse(&format!("{kind} {name}")));
            kinded
                .zip(Label::parse_all(names))
                .map(|(kinded, plain)| if kinded.is_spatial() { kinded } else { plain })
                .collect()
        }
        None => Label::parse_all(names),
    };
    let first_x = labels.iter().position(|label| label.role == Role::Position(0))?;
    // Export details above a header also differ from column to column, so rows named "Name" go first, then the nearest.
    let (named, unnamed): (Vec<_>, Vec<_>) =
        owners.into_iter().rev().partition(|row| row.iter().take(first_x).any(|cell| label::is_among(cell, "name")));
    let owned = named.into_iter().chain(unnamed).map(|row| {
        let mut labels: Vec<Label> = labels.clone();
        for (label, owner) in labels.iter_mut().zip(spread(row)).filter(|(label, _)| label.is_spatial()) {
            label.owner = owner;
        }
        labels
    });
    owned.chain([labels.clone()]).find(|labels| !has_repeats(labels))
}

/// A name followed by one or two unnamed columns spans a target's x, y and perhaps z.
fn name_spans(names: &[String], labels: &mut [Label]) {
    let span = |column: usize| 1 + names[column + 1..].iter().take_while(|name| name.is_empty()).count();
    let starts: Vec<usize> = (0..names.len()).filter(|&column| !names[column].is_empty() && span(column) > 1).collect();
    let Some(axes @ 2..=3) = starts.iter().map(|&column| span(column)).min() else { return };
    // With an unnamed column before the first name too, a name could as well end its span as begin it.
    if starts[0] > 0 && names[starts[0] - 1].is_empty() {
        return;
    }
    // A lone span at the very end is more likely a trailing separator.
    if matches!(starts[..], [only] if only + span(only) == names.len() && labels[only].role != Role::Id) {
        return;
    }
    for column in starts {
        let measure = labels[column].measure;
        for axis in 0..axes {
            labels[column + axis] =
                Label { role: Role::Position(axis), measure, owner: names[column].clone(), ..Label::OTHER };
        }
    }
}
