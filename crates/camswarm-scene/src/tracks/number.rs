//! Numbers as different countries and programs write them.

use unicode_normalization::UnicodeNormalization;

use super::rows::trim;

/// The mark before the fraction. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Decimal {
    Point = b'.',
    Comma = b',',
}

impl Decimal {
    /// The cell's value if it is a finite number.
    #[inline(always)]
    pub fn parse(self, cell: &[u8]) -> Option<f64> {
        self.parse_short(cell).or_else(|| self.parse_any(cell))
    }

    /// Nearly every cell is a few plain digits. They and their power of ten are exact, so one division rounds right.
    #[inline(always)]
    fn parse_short(self, cell: &[u8]) -> Option<f64> {
        const TENS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
        let negative = *cell.first()? == b'-';
        let digits = &cell[usize::from(negative)..];
        if digits.len() > TENS.len() || !digits.last()?.is_ascii_digit() {
            return None;
        }
        let (mut value, mut decimals) = (0, 0);
        for (index, &byte) in digits.iter().enumerate() {
            match byte {
                b'0'..=b'9' => value = value * 10 + i64::from(byte - b'0'),
                _ if byte == self as u8 && decimals == 0 => decimals = digits.len() - 1 - index,
                _ => return None,
            }
        }
        Some(if negative { -value } else { value } as f64 / TENS[decimals])
    }

    fn parse_any(self, cell: &[u8]) -> Option<f64> {
        let cell = trim(cell);
        let plain = match self {
            Self::Point => fast_float2::parse(cell).ok(),
            Self::Comma => parse_plain_comma(cell),
        };
        plain.or_else(|| self.undress(cell)?.parse().ok()).filter(|value: &f64| value.is_finite())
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

/// A long or scientific number with a decimal comma, without an allocation.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numbers_round_as_the_standard_library_does() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let mut text: String = (0..random.usize(1..18)).map(|_| random.digit(10)).collect();
            text.insert(random.usize(..=text.len()), '.');
            text.insert_str(0, if random.bool() { "-" } else { "" });
            assert_eq!(Decimal::Point.parse(text.as_bytes()), text.parse().ok(), "{text}");
            assert_eq!(Decimal::Comma.parse(text.replace('.', ",").as_bytes()), text.parse().ok(), "{text}");
        }
        for text in ["", "-", ".", "-.", "1.2.3", "1-2", "--1"] {
            assert_eq!(Decimal::Point.parse(text.as_bytes()), None, "{text}");
        }
    }
}
