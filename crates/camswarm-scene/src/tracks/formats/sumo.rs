//! SUMO's floating-car data: a row for each vehicle, person and container in each time step.

use super::xml::{Dialect, Elements};
use crate::tracks::error::TrackError;

const ATTRIBUTES: [&str; 8] = ["id", "x", "y", "z", "angle", "type", "lane", "edge"];
/// SUMO's angle is in degrees, clockwise from north.
const IN_METRES: [&str; 10] =
    ["time", "element", "id", "x (m)", "y (m)", "z (m)", "bearing (deg)", "type", "lane", "edge"];
const IN_DEGREES: [&str; 10] =
    ["time", "element", "id", "longitude", "latitude", "z (m)", "bearing (deg)", "type", "lane", "edge"];

/// SUMO lists its options in a comment above the root, and one of them turns x and y into degrees.
pub fn names(prologue: &str) -> &'static [&'static str] {
    if prologue.contains(r#"<fcd-output.geo value="true""#) { &IN_DEGREES } else { &IN_METRES }
}

pub struct Sumo {
    time: [String; 1],
    /// A person may have a vehicle's id, so where there are both, the others' ids begin with their element.
    has_vehicles: bool,
}

impl Sumo {
    pub fn new(text: &str) -> Self {
        Self { time: Default::default(), has_vehicles: text.contains("<vehicle ") }
    }
}

impl Dialect for Sumo {
    fn next_row(&mut self, elements: &mut Elements, cells: &mut [String]) -> Result<bool, TrackError> {
        while let Some(element) = elements.next()? {
            match element.local_name().into_inner() {
                "timestep" => elements.attributes(&element, &["time"], &mut self.time)?,
                kind @ ("vehicle" | "person" | "container") => {
                    cells[0].clone_from(&self.time[0]);
                    kind.clone_into(&mut cells[1]);
                    elements.attributes(&element, &ATTRIBUTES, &mut cells[2..])?;
                    if kind != "vehicle" && self.has_vehicles {
                        cells[2] = format!("{kind} {}", cells[2]);
                    }
                    return Ok(true);
                }
                _ => {}
            }
        }
        Ok(false)
    }
}
