//! Resolves `[heatmap]`, and fits a grid to the targets where it leaves that open.

use camswarm::Grid;
use camswarm::limits::MAX_METRES;
use glam::{DVec2, DVec3};

use super::checker::SceneChecker;
use crate::format::{ObstacleTable, SceneFile};
use crate::motion::Roster;

const CELLS_ACROSS: f64 = 100.0;
/// A fitted grid is at least this share of its length wide.
const LEAST_WIDTH: f64 = 0.1;
/// The side of a grid round targets that stay within a metre, in metres.
const SIDE_WHEN_STILL: f64 = 10.0;
/// Targets that never come this near to a z of 0, in metres, have their ground elsewhere.
const OFF_THE_GROUND: f64 = 10.0;

/// A level grid in world coordinates, which may need 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeatmapGrid {
    /// The corner with the least x and y, in metres.
    pub min: [f64; 2],
    /// The side of a cell, in metres.
    pub cell: f64,
    /// The same grid as a run's engine has it, with [`Scene::origin`](crate::Scene::origin) taken off.
    pub local: Grid,
}

pub(super) fn resolve(check: &mut SceneChecker<'_>, file: &SceneFile, roster: &Roster, duration: f64) -> HeatmapGrid {
    let (table, [low, high]) = (&file.heatmap, extent(file, roster, duration));
    let length = (high - low).truncate().max_element();
    let least = if length < 1.0 { SIDE_WHEN_STILL } else { length * LEAST_WIDTH };
    let padding = (least - (high - low).truncate()).max(DVec2::ZERO) / 2.0;
    let mut min = table.min.map_or(low.truncate() - padding, DVec2::from);
    let max = table.max.map_or(high.truncate() + padding, DVec2::from);
    let cell = table.cell.unwrap_or_else(|| round_length((max - min).max_element() / CELLS_ACROSS));
    if table.min.is_none() {
        min = (min / cell).floor() * cell;
    }

    let grounds = file
        .obstacle
        .iter()
        .filter_map(|it| if let ObstacleTable::Ground { height } = *it { Some(height) } else { None });
    let is_elsewhere = low.z > OFF_THE_GROUND || high.z < -OFF_THE_GROUND;
    let ground = grounds.reduce(f64::max).unwrap_or(if is_elsewhere { low.z } else { 0.0 });
    let corner = min.extend(table.height.unwrap_or(ground)) - roster.origin;
    let [x, y, height] = corner.to_array().map(|metres| (metres as f32).clamp(-MAX_METRES, MAX_METRES));
    let counts = ((max - min) / cell - 1e-6).ceil().to_array().map(|count| (count as usize).max(1));
    let local = Grid::new([x, y], cell as f32, counts).height(height);

    if check.has("heatmap") && !check.is_misshapen("heatmap") {
        if !max.cmpgt(min).all() {
            let key = if table.max.is_some() { "heatmap.max" } else { "heatmap.min" };
            check.refuse(key, format!("`max` must be beyond `min` both ways, and they are {max} and {min}"));
        } else if let Err(error) = local.cells() {
            check.refuse("heatmap", format!("{} by {} cells of {cell} m: {error}", counts[0], counts[1]));
        }
    }
    HeatmapGrid { min: min.into(), cell, local }
}

/// The corners of a box round everywhere that the targets go, warps aside.
fn extent(file: &SceneFile, roster: &Roster, duration: f64) -> [DVec3; 2] {
    let scripted = roster.scripts.iter().zip(&file.target).filter(|(_, table)| table.packets.is_empty());
    let scripted = scripted.flat_map(|(script, _)| script.key_positions().chain([script.placement(duration).position]));
    let sent = file.target.iter().flat_map(|table| &table.packets).map(|packet| DVec3::from(packet.position));
    let recorded = roster.tracks.iter().flat_map(|tracks| [tracks.min().into(), tracks.max().into()]);
    let crowd = file.crowd.iter().filter(|_| roster.crowd.is_some());
    let walked = crowd.flat_map(|crowd| [-0.5, 0.5].map(|side| (DVec2::from(crowd.size) * side).extend(0.0)));
    let world = DVec3::splat(MAX_METRES.into());
    let points = scripted
        .chain(sent)
        .chain(recorded)
        .chain(walked)
        .map(|point| [point.clamp(roster.origin - world, roster.origin + world); 2]);
    points.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// The nearest of 1, 2 or 5 times a power of ten, from a millimetre up.
fn round_length(metres: f64) -> f64 {
    let lengths = (0..15).flat_map(|power| [1, 2, 5].map(|digit| (digit * 10_u64.pow(power)) as f64 / 1000.0));
    lengths.min_by(|a, b| (a / metres).max(metres / a).total_cmp(&(b / metres).max(metres / b))).unwrap_or(1.0)
}
