//! Sorts samples to their targets, however an id is spelled.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::limits;
use super::number::{self, trim};

/// The name of the target whose id cell is empty.
pub const UNNAMED: &str = "unnamed";

#[derive(Clone, Copy)]
pub struct Sample {
    pub ticks: i64,
    /// Metres, Z up. A missing height is NaN.
    pub position: [f64; 3],
}

/// One target's samples in the order of the file.
pub struct RawTrack {
    pub name: String,
    pub samples: Vec<Sample>,
    /// Empty, or one for each sample: a unit quaternion, or an angle as written in the first place. NaN if missing.
    pub rotations: Vec<[f32; 4]>,
    /// The group of columns that it came from.
    pub group: usize,
}

impl RawTrack {
    /// Keeps the samples that are wanted, and their rotations.
    pub fn retain(&mut self, is_wanted: impl Fn(&Sample) -> bool) {
        let mut samples = self.samples.iter();
        self.rotations.retain(|_| samples.next().is_some_and(&is_wanted));
        self.samples.retain(is_wanted);
    }
}

#[derive(Default)]
pub struct Roster {
    pub tracks: Vec<RawTrack>,
    /// Only ever looked up, so its order reaches nothing.
    by_spelling: HashMap<Box<[u8]>, usize>,
    by_name: HashMap<String, usize>,
    spellings: Vec<Spelling>,
    /// The spelling of the last row.
    last: usize,
}

/// One way in which the file writes an id.
struct Spelling {
    text: Box<[u8]>,
    track: usize,
    /// The spelling that last came after it.
    next: usize,
}

impl Roster {
    /// The index of the id's track. `None` once there are too many.
    #[inline(always)]
    pub fn find(&mut self, id: &[u8], group: usize) -> Option<usize> {
        // Files keep to one target for many rows, or go round them in the same order, so the last one foretells the next.
        let spelling = match self.spellings.get(self.last).map(|last| last.next) {
            Some(guess) if self.spellings[guess].text.iter().eq(id) => guess,
            _ => self.look_up(id, group)?,
        };
        self.last = spelling;
        Some(self.spellings[spelling].track)
    }

    #[inline(never)]
    fn look_up(&mut self, id: &[u8], group: usize) -> Option<usize> {
        let spelling = self.by_spelling.get(id).copied().or_else(|| self.add(id, group))?;
        self.spellings[self.last].next = spelling;
        Some(spelling)
    }

    #[cold]
    fn add(&mut self, id: &[u8], group: usize) -> Option<usize> {
        if self.by_spelling.len() == limits::TARGETS {
            return None;
        }
        let index = *self.by_name.entry(canonical(id)).or_insert_with_key(|name| {
            self.tracks.push(RawTrack { name: name.clone(), samples: Vec::new(), rotations: Vec::new(), group });
            self.tracks.len() - 1
        });
        let spelling = self.spellings.len();
        self.spellings.push(Spelling { text: id.into(), track: index, next: spelling });
        self.by_spelling.insert(id.into(), spelling);
        Some(spelling)
    }
}

/// `7.0` and `7e+00` are `7`, but `007` and the hexadecimal `7e3` stay; an accent is one character or two.
pub fn canonical(id: &[u8]) -> String {
    let id = trim(id);
    let text = String::from_utf8_lossy(id);
    if let Some((whole, zeros)) = text.split_once(['.', ','])
        && whole.parse::<i128>().is_ok()
        && zeros.bytes().all(|byte| byte == b'0')
    {
        return whole.to_owned();
    }
    if (text.contains("e+") || text.contains("E+"))
        && let Some(value) = number::parse_either(id).filter(|value| value.abs() < 1e15 && value.fract() == 0.0)
    {
        return (value as i64).to_string();
    }
    match text.trim() {
        "" => UNNAMED.to_owned(),
        name => name.nfc().collect(),
    }
}
