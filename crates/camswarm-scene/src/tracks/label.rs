//! What one column's name says.

use std::f64::consts::FRAC_PI_2;

use super::options::Unit;
use super::stamp::{DAY, HOUR, MINUTE, SECOND};

/// Where an angle starts, and which way it turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Angle {
    /// Counter-clockwise from +Y.
    Heading,
    /// Counter-clockwise from +X.
    Yaw,
    /// Clockwise from +Y.
    Bearing,
    /// Clockwise from +X, as a yaw is once its y is mirrored.
    MirroredYaw,
}

impl Angle {
    /// The factor and the radians added that make a heading of it.
    pub fn to_heading(self) -> (f64, f64) {
        match self {
            Self::Heading => (1.0, 0.0),
            Self::Yaw => (1.0, -FRAC_PI_2),
            Self::Bearing => (-1.0, 0.0),
            Self::MirroredYaw => (-1.0, -FRAC_PI_2),
        }
    }

    pub fn sense(self) -> &'static str {
        match self {
            Self::Heading => "counter-clockwise from +Y",
            Self::Yaw => "counter-clockwise from +X",
            Self::Bearing => "clockwise from +Y",
            Self::MirroredYaw => "clockwise from +X",
        }
    }

    /// A name for `--column` that means it.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Heading => Some("heading"),
            Self::Yaw => Some("yaw"),
            Self::Bearing => Some("bearing"),
            Self::MirroredYaw => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Time,
    Date,
    Frame,
    Id,
    /// 0 to 2 for x, y and z.
    Position(usize),
    /// 0 to 3 for x, y, z and w.
    Quaternion(usize),
    /// `q0` to `q4`, whose order is a matter of custom.
    NumberedQuaternion(usize),
    Angle(Angle),
    /// 0 for the longitude and 1 for the latitude, as for x and y.
    Geographic(usize),
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Length(Unit),
    /// Nanoseconds in the unit.
    Time(i64),
    Frames,
    Degrees,
    Radians,
    /// A length that has no `Unit`, such as pixels.
    Unsupported,
    /// A speed or an acceleration.
    Rate,
}

impl Measure {
    pub fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "s" | "sec" | "secs" | "second" | "seconds" => Self::Time(SECOND),
            "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => Self::Time(1_000_000),
            "us" | "µs" | "μs" | "usec" | "micros" | "microsecond" | "microseconds" => Self::Time(1_000),
            "ns" | "nsec" | "nsecs" | "nanos" | "nanosec" | "nanosecond" | "nanoseconds" => Self::Time(1),
            "min" | "minute" | "minutes" => Self::Time(MINUTE),
            "h" | "hour" | "hours" => Self::Time(HOUR),
            "days" => Self::Time(DAY),
            "frame" | "frames" => Self::Frames,
            "deg" | "degree" | "degrees" | "°" => Self::Degrees,
            "rad" | "radian" | "radians" => Self::Radians,
            "px" | "pixel" | "pixels" | "km" | "dm" | "um" | "µm" | "μm" | "micron" | "microns" => Self::Unsupported,
            _ => Self::Length(Unit::from_word(word)?),
        })
    }

    /// The unit that makes up a whole cell or bracket, such as `[mm]`, `in m` or `m/s`.
    pub fn from_text(text: &str) -> Option<Self> {
        // The mm of hh:mm:ss is no length.
        if text.contains(':') {
            return None;
        }
        let words: Vec<String> = words(text).iter().map(|word| word.to_lowercase()).collect();
        let mut measures = words.iter().filter_map(|word| Self::from_word(word));
        match (measures.next(), measures.next()) {
            (Some(Self::Time(_)), Some(_)) => None,
            (Some(_), Some(Self::Time(_))) => Some(Self::Rate),
            (None, _) if words == ["in"] => Some(Self::Length(Unit::In)),
            (first, _) => first,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub role: Role,
    pub measure: Option<Measure>,
    /// Whose coordinate or rotation it is, as in `ball_x`. Empty for a plain name.
    pub owner: String,
    /// Among columns of one role, the lowest is preferred.
    pub rank: u8,
    /// Whether the user gave the meaning, so that nothing in the file overrules it.
    pub is_given: bool,
}

const TIME: &str = "time t ts timestamp timestamps stamp datetime clock utc epoch unix elapsed simtime unixtime \
                    zeit temps tiempo tempo";
const FRAME: &str = "frame frames fr frameid framenumber framenum frameno step timestep tick";
const SERIAL: &str = "id no nr num number idx index count";
const MOVER: &str = "agent person ped pedestrian player athlete object obj vehicle veh target tag sensor entity \
                     subject participant user actor animal individual robot drone device marker body walker";
const TRACK: &str = "track tracker trajectory traj particle";
/// Columns that many targets share, and that rows are chosen by.
pub const CROWD: &str = "group team game match play class type category lane scene session period file camera event";
pub const POSITION: &str = "pos position translation location loc coord coords coordinate coordinates center centre \
                            centroid";
pub const ROTATION: &str = "quat quaternion rot rotation orientation ori";
pub const NOT_A_PLACE: &str = "vel velocity speed acc accel acceleration angular gyro force scale size std var err error \
                           sigma cov delta dir direction euler rate";

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Cuts at punctuation and at the humps of camel case.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric() && c != '°').filter(|run| !run.is_empty()) {
        let mut start = 0;
        let bytes = run.as_bytes();
        for index in 1..bytes.len() {
            let (before, here) = (bytes[index - 1], bytes[index]);
            let starts_word = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase) && before.is_ascii_uppercase();
            if here.is_ascii_uppercase() && (before.is_ascii_lowercase() || before.is_ascii_digit() || starts_word) {
                words.push(&run[start..index]);
                start = index;
            }
        }
        words.push(&run[start..]);
    }
    words
}

impl Label {
    pub const OTHER: Self = Self { role: Role::Other, measure: None, owner: String::new(), rank: 0, is_given: false };

    pub fn parse(name: &str) -> Self {
        const LONGEST_NAME: usize = 200;
        if name.len() > LONGEST_NAME {
            return Self::OTHER;
        }
        let (stem, mut measure) = match name.find(['(', '[']).or_else(|| name.find('/')).filter(|at| *at > 0) {
            Some(at) if name[at..].starts_with('/') && Measure::from_text(&name[at..]).is_none() => (name, None),
            Some(at) => (&name[..at], Measure::from_text(&name[at..])),
            None => (name, None),
        };
        let mut words = words(stem);
        if measure.is_none()
            && let [_, .., last] = words[..]
            && let Some(found) = Measure::from_word(&last.to_lowercase()).filter(|found| *found != Measure::Frames)
        {
            measure = Some(found);
            words.pop();
            words.pop_if(|word| word.eq_ignore_ascii_case("in"));
        }
        let label = Self::spatial(stem, &words).unwrap_or_else(|| Self::plain(&words, measure));
        let measure = measure.or(label.measure);
        let fits = match (label.role, measure) {
            (Role::Time, Some(Measure::Frames)) => return Self { role: Role::Frame, ..label },
            (Role::Position(_), Some(Measure::Time(_))) | (_, Some(Measure::Rate)) => false,
            (Role::Time, Some(measure)) => matches!(measure, Measure::Time(_)),
            _ => true,
        };
        if fits { Self { measure, ..label } } else { Self::OTHER }
    }

    /// Parses the names without the words that all of them begin with, which would hide what `game_id` is.
    pub fn parse_all(names: &[String]) -> Vec<Self> {
        let mut filled = names.iter().filter(|name| !name.is_empty());
        let first = filled.next().map_or("", String::as_str);
        let shared = filled.map(|name| first.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count()).min();
        let shared = &first.as_bytes()[..shared.unwrap_or(0)];
        let prefix = shared.iter().rposition(|byte| b"_.:/- ".contains(byte)).map_or(0, |at| at + 1);
        names.iter().map(|name| Self::parse(name.get(prefix..).unwrap_or(""))).collect()
    }

    pub fn is_spatial(&self) -> bool {
        matches!(self.role, Role::Position(_) | Role::Quaternion(_) | Role::Angle(_))
    }

    /// Coordinates and rotations, which may belong to an owner.
    fn spatial(stem: &str, words: &[&str]) -> Option<Self> {
        let (index, mut role, number) = words
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, word)| component(word).map(|(role, n)| (index, role, n)))?;
        let others = words.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, word)| *word);
        if others.clone().any(|word| is_among(word, NOT_A_PLACE)) {
            return Some(Self::OTHER);
        }
        let turns = |word: &str| word == "q" || is_among(word, ROTATION);
        let places = |word: &str| is_among(word, POSITION);
        if let Role::Position(axis) = role
            && others.clone().any(turns)
        {
            role = Role::Quaternion(axis);
        }
        let kept: Vec<&str> = others.clone().filter(|word| !turns(word) && !places(word)).collect();
        let owner = match (kept.first(), kept.last()) {
            // The words are slices of the stem, so the owner keeps the punctuation between them.
            (Some(first), Some(last)) => {
                let offset = |word: &str| word.as_ptr().addr() - stem.as_ptr().addr();
                let span = offset(first)..offset(last) + last.len();
                (if span.contains(&offset(words[index])) { kept.join("_") } else { stem[span].to_owned() }) + number
            }
            _ => number.to_owned(),
        };
        let is_alias = words[index].len() > 4 || is_among(words[index], "psi alt");
        let rank = 2 * u8::from(!owner.is_empty()) + u8::from(is_alias);
        let rank = rank + 2 * u8::from(!owner.is_empty() && !others.clone().any(places));
        // A bare `w` is a width.
        (role != Role::Position(3)).then_some(Self { role, owner, rank, ..Self::OTHER })
    }

    fn plain(words: &[&str], measure: Option<Measure>) -> Self {
        let label = |role: Role, rank: u8| Self { role, rank, ..Self::OTHER };
        let Some((&last, before)) = words.split_last() else { return Self::OTHER };
        let any = |list: &str| words.iter().any(|word| is_among(word, list));
        let all = |lists: &[&str]| words.iter().all(|word| lists.iter().any(|list| is_among(word, list)));
        let joined = words.concat().to_lowercase();
        let id_of = |list: &str| is_among(joined.strip_suffix("id").unwrap_or(&joined), list);
        let counts = |list: &str| is_among(last, SERIAL) && before.last().is_some_and(|word| is_among(word, list));

        if any("delta total duration rate sub") {
            Self::OTHER
        } else if is_among(&joined, FRAME) || (any(FRAME) && all(&[FRAME, SERIAL])) {
            label(Role::Frame, u8::from(!joined.starts_with("fr")))
        } else if any(TIME) && all(&[TIME, "date"]) {
            label(Role::Time, 0)
        } else if is_among(last, TIME) || is_among(words[0], "time timestamp") {
            label(Role::Time, 2)
        } else if let Some(unit @ Measure::Time(_)) = Measure::from_word(&joined).filter(|_| joined.len() > 1) {
            Self { measure: Some(unit), ..label(Role::Time, if unit == Measure::Time(SECOND) { 1 } else { 3 }) }
        } else if let Some(unit @ Measure::Time(_)) = joined
            .strip_prefix("timestamp")
            .or(joined.strip_prefix("time"))
            .filter(|unit| unit.len() > 1)
            .and_then(Measure::from_word)
        {
            Self { measure: Some(unit), ..label(Role::Time, 0) }
        } else if any("stamp") && matches!(measure, Some(Measure::Time(_))) {
            label(Role::Time, 2)
        } else if is_among(last, FRAME) || counts(FRAME) {
            label(Role::Frame, 2)
        } else if is_among(last, "date datum") {
            label(Role::Date, 0)
        } else if let Some(axis) = ["lon lng long longitude", "lat latitude"].iter().position(|it| is_among(last, it)) {
            label(Role::Geographic(axis), u8::from(!all(&["lon lng long longitude lat latitude gps", POSITION])))
        } else if let Some(axis) = ["east utme", "north utmn", "up"].iter().position(|axis| is_among(&joined, axis)) {
            label(Role::Position(axis), 1)
        } else if any(CROWD) {
            Self::OTHER
        } else if counts(TRACK) || (joined.ends_with("id") && id_of(TRACK)) {
            label(Role::Id, 0)
        } else if joined == "id" {
            label(Role::Id, 1)
        } else if id_of(MOVER) || id_of(TRACK) || counts(MOVER) {
            label(Role::Id, 2)
        } else if is_among(last, "name") {
            label(Role::Id, 3)
        } else if is_among(last, "id uid uuid pid tid identifier identity") || is_among(words[0], "id") {
            label(Role::Id, 4)
        } else if is_among(last, "label who jersey") || is_among(last, MOVER) || joined == "number" {
            label(Role::Id, 5)
        } else {
            Self::OTHER
        }
    }
}

/// The role of a word that names a coordinate or a rotation, and the number that follows it, as in `x2`.
fn component(word: &str) -> Option<(Role, &str)> {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &word[letters.len()..];
    let letters = letters.to_ascii_lowercase();
    let axis = |letter: &str| ["x", "y", "z", "w"].iter().position(|axis| *axis == letter);
    let role = match letters.as_str() {
        "q" | "quat" => return number.parse().ok().filter(|n| *n <= 4).map(|n| (Role::NumberedQuaternion(n), "")),
        "easting" => Role::Position(0),
        "northing" => Role::Position(1),
        "altitude" | "alt" | "elevation" => Role::Position(2),
        "heading" => Role::Angle(Angle::Heading),
        "yaw" | "theta" | "psi" => Role::Angle(Angle::Yaw),
        "bearing" | "azimuth" | "compass" | "course" => Role::Angle(Angle::Bearing),
        _ => {
            let (axis, rest) = letters
                .split_at_checked(letters.len().saturating_sub(1))
                .and_then(|(rest, last)| Some((axis(last)?, rest)))
                .or_else(|| letters.split_at_checked(1).and_then(|(first, rest)| Some((axis(first)?, rest))))?;
            match rest {
                "" | "t" | "p" | "c" => Role::Position(axis),
                _ if is_among(rest, POSITION) => Role::Position(axis),
                _ if rest == "q" || rest == "r" || is_among(rest, ROTATION) => Role::Quaternion(axis),
                _ => return None,
            }
        }
    };
    Some((role, number))
}
