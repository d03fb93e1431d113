//! Numbers as different countries and programs write them.

use unicode_normalization::UnicodeNormalization;

use super::rows::trim;

/// The mark before the fraction. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The cell's value if it is a finite number.
    #[inline]
    pub fn parse(self, cell: &[u8]) -> Option<f64> {
        let plain = match self {
            Self::Point => fast_float2::parse(cell).ok(),
            Self::Comma => parse_plain_comma(cell),
        };
        plain.or_else(|| self.parse_dressed(cell)).filter(|value: &f64| value.is_finite())
    }

    fn parse_dressed(self, cell: &[u8]) -> Option<f64> {
        let cell = trim(cell);
        if self == Self::Point
            && let Ok(value) = fast_float2::parse(cell)
        {
            return Some(value);
        }
        self.undress(cell)?.parse().ok()
    }

    /// The cell in ASCII, with a decimal point and without grouping. `None` if it cannot be a number.
    pub fn undress(self, cell: &[u8]) -> Option<String> {
        let cell = trim(cell);
        if cell.first()?.is_ascii_alphabetic() {
            return None;
        }
        let (mark, group) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        // Compatibility forms turn full-width digits and no-break spaces into plain ones.
        let text: String = str::from_utf8(cell).ok()?.nfkc().map(|c| if c == '−' { '-' } else { c }).collect();
        let text = text.trim();
        let (whole, fraction) = text.split_once(mark).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
        let groups: Vec<&str> = whole.split([group, ' ', '\'', '’']).collect();
        if let [first, rest @ ..] = &groups[..]
            && !rest.is_empty()
        {
            let first = first.trim_start_matches(['-', '+']);
            let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
            let leads = (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0');
            if !leads || !rest.iter().all(|group| group.len() == 3 && digits(group)) {
                return None;
            }
        }
        Some(fraction.map_or_else(|| groups.concat(), |fraction| format!("{}.{fraction}", groups.concat())))
    }

    /// The only mark under which the cell is a number. `1,234` and `12` decide nothing.
    pub fn required_by(cell: &[u8]) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }
}

/// The common case of a decimal comma, without an allocation.
fn parse_plain_comma(cell: &[u8]) -> Option<f64> {
    let mut buffer = [0; 32];
    let copy = buffer.get_mut(..cell.len())?;
    for (to, &from) in copy.iter_mut().zip(cell) {
        *to = match from {
            b'.' => return None,
            b',' => b'.',
            other => other,
        };
    }
    fast_float2::parse(copy).ok()
}

pub fn parse_either(cell: &[u8]) -> Option<f64> {
    Decimal::Point.parse(cell).or_else(|| Decimal::Comma.parse(cell))
}

/// Whether the cell is one of the usual ways to say that nothing was measured.
pub fn is_missing(cell: &[u8]) -> bool {
    const MARKERS: [&str; 13] = ["", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "--", "?", "\\N"];
    let cell = trim(cell);
    MARKERS.iter().any(|marker| cell.eq_ignore_ascii_case(marker.as_bytes()))
}
