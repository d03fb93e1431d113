//! Suggests names for a table without a header, from how its numbers behave. It only ever words a message.

use foldhash::HashMap;

use super::locate::Grid;
use crate::tracks::error::{COLUMNS_FLAG, quoted, some_of};
use crate::tracks::number::parse_either;
use crate::tracks::stamp::{is_calendar, is_value};

const SAMPLE_ROWS: usize = 2000;
/// A wider table is a wide one, whose columns no guess could name.
const MOST_COLUMNS: usize = 32;

pub fn explain(grid: &Grid) -> String {
    let cells = some_of(grid.first_row.iter().map(quoted));
    let is_packed =
        |cell: &&String| !is_value(cell) && cell.split([',', ';', ':', '|']).filter(|it| is_value(it)).count() > 1;
    if grid.first_row.iter().filter(is_packed).count() > 1 {
        return format!("the row nests lists within its cells ({cells}); export a table with one value in each cell");
    }
    let advice = match names(grid) {
        Some(names) => format!("; going by the numbers, --columns {}", names.join(",")),
        None => ", out of time, frame, id, x, y, z and _".to_owned(),
    };
    let width = grid.first_row.len();
    format!("no header says what the {width} columns hold ({cells}); name them in order with {COLUMNS_FLAG}{advice}")
}

/// One column's numbers. Text is NaN.
struct Column(Vec<f64>);

impl Column {
    fn has_fractions(&self) -> bool {
        self.0.iter().any(|value| value.fract().abs() > 0.0)
    }

    fn is_numeric(&self) -> bool {
        !self.0[0].is_nan()
    }

    /// Whether it nearly always rises or stays from one row to the next.
    fn rises(&self) -> bool {
        let falls = self.0.windows(2).filter(|pair| pair[1] < pair[0]).count();
        self.is_numeric() && 4 * falls < self.0.len()
    }

    fn counts_rows(&self) -> bool {
        self.0.len() > 2 && self.0.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    }
}

fn names(grid: &Grid) -> Option<Vec<&'static str>> {
    let width = Some(grid.first_row.len()).filter(|width| (3..=MOST_COLUMNS).contains(width))?;
    let mut columns: Vec<Column> = (0..width).map(|_| Column(Vec::new())).collect();
    let mut rows = grid.rows();
    while columns[0].0.len() < SAMPLE_ROWS && rows.advance() {
        for (index, column) in columns.iter_mut().enumerate() {
            column.0.push(parse_either(rows.text_of(index)).unwrap_or(f64::NAN));
        }
    }
    let is_time =
        |at: usize| is_calendar(grid.first_row[at].as_bytes()) || (columns[at].has_fractions() && columns[at].rises());
    let time = (0..width - 2).take(3).find(|&at| is_time(at) || columns[at].has_fractions()).filter(|&at| is_time(at));
    // What follows whole numbers and only rises may as well be x, if too little is left for a position.
    let pair_from =
        |first: usize| (first..width - 1).find(|&at| columns[at].has_fractions() && columns[at + 1].is_numeric());
    let (time, x) = match time.and_then(|time| pair_from(time + 1)) {
        Some(x) if time == Some(0) || x == width - 2 || x > time? + 1 => (time, x),
        _ => (None, pair_from(1)?),
    };

    let mut names = vec!["_"; x];
    let mut keys: Vec<usize> = (0..x).filter(|at| Some(*at) != time).collect();
    if keys.len() + usize::from(time.is_some()) > 2 && columns[keys[0]].counts_rows() {
        keys.remove(0);
    }
    if let Some(time) = time {
        names[time] = "time";
    }
    if keys.len() + usize::from(time.is_some()) > 1 {
        let wander = |at: usize| wander(&columns[at], &columns[x], &columns[x + 1]);
        let id = keys.iter().copied().min_by(|a, b| wander(*a).total_cmp(&wander(*b)))?;
        names[id] = "id";
        keys.retain(|at| *at != id);
    }
    if time.is_none() {
        names[keys.into_iter().find(|&at| columns[at].is_numeric())?] = "frame";
    }
    names.extend(["x", "y"]);
    let length = |from: usize| columns[from..].iter().map(|column| column.0[0].powi(2)).sum::<f64>();
    match width - x {
        3 if columns[x + 2].is_numeric() => names.push("z"),
        7 if (length(x + 3) - 1.0).abs() < 0.01 => names.extend(["z", "qx", "qy", "qz", "qw"]),
        _ => {}
    }
    Some(names)
}

/// The mean step between rows that share a key, which is small only if the key is the id.
fn wander(key: &Column, x: &Column, y: &Column) -> f64 {
    if !key.is_numeric() {
        return 0.0;
    }
    let mut last: HashMap<u64, usize> = HashMap::default();
    let steps = key.0.iter().enumerate().filter_map(|(row, key)| {
        let before = last.insert(key.to_bits(), row)?;
        Some((x.0[row] - x.0[before]).abs() + (y.0[row] - y.0[before]).abs()).filter(|step| step.is_finite())
    });
    let (count, sum) = steps.fold((0.0, 0.0), |(count, sum), step| (count + 1.0, sum + step));
    if count == 0.0 { f64::MAX } else { sum / count }
}
