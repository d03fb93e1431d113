//! GPX 1.0 and 1.1: each track is a target, and each of its points a row.

use foldhash::HashMap;

use super::xml::{Dialect, Elements};
use crate::tracks::error::TrackError;

pub const NAMES: [&str; 5] = ["time", "name", "latitude", "longitude", "elevation (m)"];

#[derive(Default)]
pub struct Gpx {
    tracks: usize,
    /// The name of the track that is open.
    name: Option<String>,
    /// How many tracks have had each name, since devices call many alike. It is only looked up.
    uses: HashMap<String, usize>,
}

impl Dialect for Gpx {
    fn next_row(&mut self, elements: &mut Elements, cells: &mut [String]) -> Result<bool, TrackError> {
        // Levels tell the standard's elements from those of the same name in extensions.
        while let Some(element) = elements.next()? {
            match (elements.level, element.local_name().into_inner(), &mut self.name) {
                (1, "trk", name) => {
                    self.tracks += 1;
                    *name = Some(format!("track {}", self.tracks));
                }
                (1, _, name) => *name = None,
                (2, "name", Some(name)) => {
                    let given = elements.content(&element)?;
                    if !given.is_empty() {
                        let uses = self.uses.entry(given.clone()).and_modify(|uses| *uses += 1).or_insert(1);
                        *name = if *uses == 1 { given } else { format!("{given} ({uses})") };
                    }
                }
                (3, "trkpt", Some(name)) => {
                    cells.iter_mut().for_each(String::clear);
                    cells[1].push_str(name);
                    elements.attributes(&element, &["lat", "lon"], &mut cells[2..])?;
                    while let Some(child) = elements.next_within(4)? {
                        match (elements.level, child.local_name().into_inner()) {
                            (4, "time") => cells[0] = elements.content(&child)?,
                            (4, "ele") => cells[4] = elements.content(&child)?,
                            _ => {}
                        }
                    }
                    return Ok(true);
                }
                _ => {}
            }
        }
        Ok(false)
    }
}
