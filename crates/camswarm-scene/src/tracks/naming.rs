//! Lays what the user says of the columns over what the file says.

use std::mem::discriminant;

use super::error::{COLUMN_FLAG, COLUMNS_FLAG, TrackError, quoted, some_of};
use super::label::{Label, Role};
use super::options::TrackOptions;
use super::report::Log;
use super::table::{Body, Head, Header};

pub fn header(head: &mut Head, body: &dyn Body, options: &TrackOptions, log: &mut Log) -> Result<Header, TrackError> {
    let width = head.first_row.len();
    // A title is the best line of a file without a header, but says nothing of the columns.
    let known = |found: &Header| found.labels.iter().filter(|label| label.role != Role::Other).count();
    let is_header = |found: &Header| known(found) >= 3 || found.names.len() == width;
    let mut header = match (&options.columns, head.header.take()) {
        (Some(given), found) => {
            log.decide("names", "from --columns");
            from_list(given, found.filter(is_header), width, log).map_err(|error| error.on_line(head.first_line))?
        }
        (None, Some(found)) => {
            if let Some(line) = found.line {
                log.decide("names", format!("from line {line}"));
            }
            found
        }
        (None, None) if !options.column.is_empty() => from_list(&[], None, width, log)?,
        (None, None) => return Err(TrackError::new(body.explain_missing_header()).on_line(head.first_line)),
    };
    let mut named: Vec<(usize, Label)> = Vec::new();
    for (name, meaning) in &options.column {
        let (column, label) = (find(&header, name, COLUMN_FLAG)?, parse_meaning(meaning, COLUMN_FLAG)?);
        let clashes = |(other, its): &&(usize, Label)| *other == column || rivals(&label, its);
        if let Some((other, _)) = named.iter().find(clashes) {
            let (first, second) = (header.describe(*other), header.describe(column));
            let cause = if *other == column {
                format!("{first} two meanings")
            } else {
                format!("{first} and {second} the same meaning")
            };
            return Err(TrackError::new(format!("{COLUMN_FLAG} gives {cause}")));
        }
        named.push((column, label));
    }
    for (column, label) in &named {
        give_meaning(&mut header, *column, label);
    }
    Ok(header)
}

/// The column of this name, in any letter case if it must, or of this number from 1.
pub fn find(header: &Header, name: &str, flag: &str) -> Result<usize, TrackError> {
    let name = name.trim();
    if name.is_empty() {
        return Err(TrackError::new(format!("{flag} has an empty name; a column without one goes by its number")));
    }
    let folded = name.to_lowercase();
    let tests: [&dyn Fn(&str) -> bool; 2] = [&|other| other == name, &|other| other.to_lowercase() == folded];
    for (names, test) in [&header.written, &header.names].into_iter().flat_map(|names| tests.map(|test| (names, test)))
    {
        let columns: Vec<usize> = (0..names.len()).filter(|&column| test(&names[column])).collect();
        match columns[..] {
            [] => {}
            [column] => return Ok(column),
            _ => {
                let numbers = some_of(columns.iter().map(|column| (column + 1).to_string()));
                let cause =
                    format!("{flag} names {}, as columns {numbers} are all called; give its number", quoted(name));
                return Err(TrackError::new(cause));
            }
        }
    }
    let number = name.parse::<usize>().ok().filter(|number| (1..=header.names.len()).contains(number));
    number.map(|number| number - 1).ok_or_else(|| {
        let known = match &header.written[..] {
            [] => format!("the columns have no names, and go by 1 to {}", header.names.len()),
            names => format!("the columns are {}", some_of(names.iter().map(quoted))),
        };
        TrackError::new(format!("{flag} names {}, but {known}", quoted(name)))
    })
}

fn parse_meaning(meaning: &str, flag: &str) -> Result<Label, TrackError> {
    let label = Label::parse(meaning.trim());
    if label.role == Role::Other && !matches!(meaning.trim(), "_" | "") {
        return Err(TrackError::new(format!(
            "{flag} has the unknown name {}; use time, time_ms, frame, id, x, y, z, latitude, longitude, \
             heading_deg, qx, qy, qz, qw, or _ to skip a column",
            quoted(meaning)
        )));
    }
    Ok(Label { is_given: true, ..label })
}

fn from_list(given: &[String], found: Option<Header>, width: usize, log: &mut Log) -> Result<Header, TrackError> {
    let width = width.max(found.as_ref().map_or(0, |found| found.names.len()));
    if given.len() > width {
        return Err(TrackError::new(format!(
            "{COLUMNS_FLAG} names {} columns, but the table has {width}",
            given.len()
        )));
    }
    let mut names: Vec<String> = given.iter().map(|name| name.trim().to_owned()).collect();
    names.resize(width, "_".to_owned());
    let mut labels: Vec<Label> =
        names.iter().map(|name| parse_meaning(name, COLUMNS_FLAG)).collect::<Result<_, _>>()?;
    let Some(found) = found else { return Ok(Header { written: Vec::new(), ..Header::new(names, labels, None) }) };

    let mut contradicted = Vec::new();
    for (column, (label, written)) in labels.iter_mut().zip(&found.labels).enumerate() {
        label.measure = label.measure.or(written.measure);
        if contradicts(label.role, written.role) {
            contradicted.push(format!("{} as {}", found.describe(column), quoted(&names[column])));
        }
    }
    if !contradicted.is_empty() {
        log.warn(format!("{COLUMNS_FLAG} is followed, but against the header it reads {}", some_of(contradicted)));
    }
    let line = found.line.filter(|_| found.labels.iter().any(Label::is_spatial));
    Ok(Header { names, written: found.names, labels, line })
}

/// Whether a column cannot be both. To say that a time counts frames, or that x is a longitude, only refines it.
fn contradicts(given: Role, written: Role) -> bool {
    use Role::*;
    match (given, written) {
        (Other, _) | (_, Other) | (Time | Date | Frame, Time | Date | Frame) => false,
        (Quaternion(_), NumberedQuaternion(_)) | (Angle(_), Angle(_)) => false,
        (Position(_), Geographic(_)) | (Geographic(_), Position(_)) => false,
        _ => given != written,
    }
}

/// Whether only one of the two can be read.
fn rivals(a: &Label, b: &Label) -> bool {
    use Role::*;
    match (a.role, b.role) {
        (Other, _) => false,
        (Angle(_), Angle(_)) => a.owner == b.owner,
        (Time | Frame, Time | Frame) => true,
        _ => a.role == b.role && a.owner.to_lowercase() == b.owner.to_lowercase(),
    }
}

fn give_meaning(header: &mut Header, column: usize, label: &Label) {
    let old = header.labels[column].clone();
    // To name `start_x` the x is to choose its y and z too.
    let adopts = discriminant(&old.role) == discriminant(&label.role) && old.is_spatial() && old.owner != label.owner;
    let is_partner = |other: &Label| adopts && other.is_spatial() && other.owner == old.owner && !other.is_given;
    let partners: Vec<usize> =
        (0..header.labels.len()).filter(|&at| at != column && is_partner(&header.labels[at])).collect();
    let mut settle = |column: usize, label: Label| {
        for other in &mut header.labels {
            let is_outranked = matches!(label.role, Role::Angle(_))
                && label.is_given
                && matches!(other.role, Role::Quaternion(_) | Role::NumberedQuaternion(_));
            if is_outranked || rivals(&label, other) {
                other.role = Role::Other;
            }
        }
        header.labels[column] = Label { measure: label.measure.or(header.labels[column].measure), ..label };
    };
    settle(column, Label { rank: 0, ..label.clone() });
    for partner in partners {
        let moved = Label { owner: label.owner.clone(), rank: 0, ..header.labels[partner].clone() };
        if !header.labels.iter().any(|other| other.is_given && rivals(&moved, other)) {
            header.labels.iter_mut().filter(|other| rivals(&moved, other)).for_each(|other| other.role = Role::Other);
            header.labels[partner] = moved;
        }
    }
}
