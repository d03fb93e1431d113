//! Numbers as different countries and programs write them.

use lexical_core::ParseFloatOptions;
use lexical_core::format::STANDARD;
use unicode_normalization::UnicodeNormalization;

/// The mark before the fraction. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The cell's value if it is a finite number.
    #[inline(always)]
    pub fn parse(self, cell: &[u8]) -> Option<f64> {
        self.parse_plain(cell).or_else(|| self.parse_dressed(cell)).filter(|value| value.is_finite())
    }

    #[inline(always)]
    fn parse_plain(self, text: &[u8]) -> Option<f64> {
        const COMMA: ParseFloatOptions = ParseFloatOptions::builder().decimal_point(b',').build_strict();
        match self {
            // It is much the quicker, and knows no other mark.
            Self::Point => fast_float2::parse(text).ok(),
            Self::Comma => lexical_core::parse_with_options::<f64, STANDARD>(text, &COMMA).ok(),
        }
    }

    #[inline(never)]
    fn parse_dressed(self, cell: &[u8]) -> Option<f64> {
        self.parse_plain(trim(cell)).or_else(|| Self::Point.parse_plain(self.undress(cell)?.as_bytes()))
    }

    /// The cell in ASCII, with a decimal point and without grouping. `None` if it cannot be a number.
    ///
    /// Crates that skip a grouping mark skip it anywhere, and would read `1,5` as 15.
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

pub fn parse_either(cell: &[u8]) -> Option<f64> {
    Decimal::Point.parse(cell).or_else(|| Decimal::Comma.parse(cell))
}

/// Whether the cell is one of the usual ways to say that nothing was measured.
pub fn is_missing(cell: &[u8]) -> bool {
    const MARKERS: [&str; 13] = ["", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "--", "?", "\\N"];
    let cell = trim(cell);
    MARKERS.iter().any(|marker| cell.eq_ignore_ascii_case(marker.as_bytes()))
}

/// A cell without padding, or the quotes that padding hid from the CSV parser.
pub fn trim(mut cell: &[u8]) -> &[u8] {
    const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
    // Files that were joined keep their marks, and DOS ends a file with 0x1A.
    cell = cell.strip_prefix(BYTE_ORDER_MARK).unwrap_or(cell);
    while let [rest @ .., b'\0' | b'\x1A' | b' '] = cell {
        cell = rest;
    }
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        bare => bare,
    }
}
