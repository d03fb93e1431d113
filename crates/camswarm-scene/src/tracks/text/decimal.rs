//! Settles whether a text's numbers have a decimal point or a decimal comma.

use super::locate::Grid;
use super::rows::{self, Separator};
use crate::tracks::error::quoted;
use crate::tracks::number::{self, Decimal};
use crate::tracks::report::Log;

/// Reads on until a cell is a number under only one decimal mark.
pub fn decimal_mark(table: &Grid, columns: &[usize], log: &mut Log) -> Decimal {
    let comma_sign = if table.separator == Separator::Byte(b',') { b'"' } else { b',' };
    let mut mark = memchr::memchr(comma_sign, &table.text[table.start..]).is_none().then_some(Decimal::Point);
    let (mut with_point, mut with_comma) = (false, None);
    let mut rows = table.rows();
    while mark.is_none() && rows.advance() {
        if table.has_comments && rows::comment(rows.line()).is_some() {
            continue;
        }
        let cells = columns.iter().take(3 * rows.cells.len()).map(|&column| rows.text_of(column));
        for cell in cells.filter(|cell| memchr::memchr2(b'.', b',', cell).is_some()) {
            mark = mark.or_else(|| Decimal::required_by(cell));
            if number::parse_either(cell).is_some() {
                with_point |= cell.contains(&b'.');
                with_comma = with_comma.or_else(|| cell.contains(&b',').then(|| quoted(cell)));
            }
        }
    }
    let mark = mark.unwrap_or_else(|| {
        let Some(cell) = with_comma else { return Decimal::Point };
        let groups = with_point || table.separator == Separator::Byte(b',');
        let (reading, mark) = if groups { ("thousands", Decimal::Point) } else { ("decimals", Decimal::Comma) };
        log.warn(format!(
            "the comma in {cell} could mark decimals or thousands, and is read as {reading}; \
             if that is wrong, save the file with decimal points and no grouping"
        ));
        mark
    });
    log.decide("decimals", if mark == Decimal::Point { "point" } else { "comma" });
    mark
}
