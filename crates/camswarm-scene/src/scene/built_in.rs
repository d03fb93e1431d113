//! The scene that runs when none is given.

use glam::DVec3;

use crate::tracks::Tracks;

pub(super) const NAME: &str = "the built-in scene";
/// Metres along each side of the generated crowd's square.
const CROWD_SIDE: f64 = 60.0;
/// The cameras keep their usual distances in any space this many metres across or more, and close in below that.
const ROOMY: f64 = 10.0;

/// The scene's text, with its cameras fitted to `tracks` or else to a generated crowd.
pub(super) fn text(tracks: Option<&Tracks>) -> String {
    let corner = DVec3::new(CROWD_SIDE / 2.0, CROWD_SIDE / 2.0, 0.0);
    let (min, max) = tracks.map_or((-corner, corner), |tracks| (tracks.min().into(), tracks.max().into()));
    let targets = match tracks {
        Some(_) => String::new(),
        None => format!("[run]\nduration = 20\n\n[crowd]\ncount = 2000\nsize = [{CROWD_SIDE}, {CROWD_SIDE}]"),
    };

    let scale = ((max - min).max_element() / ROOMY).clamp(0.05, 1.0);
    let [m1, m2, m3, m4, m5] = [1.0, 2.0, 3.0, 4.0, 5.0].map(|metres: f64| metres * scale);
    // Positions on the ground need lifting to eye level; recorded heights are taken as they are.
    let eyes = if max.z == 0.0 && min.z == 0.0 { 1.6 * scale } else { 0.0 };
    let above = eyes + m1;
    let (middle, reach) = ((min + max) / 2.0, (max - min) / 3.0 + m2);
    // A loop above the targets and not round them, so that other cameras come near enough to hand over to it.
    let rail = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]
        .map(|(x, y)| [middle.x + x * reach.x, middle.y + y * reach.y, middle.z + m4]);
    let aim = format!(r#"aim = {{ type = "look_at", offset = [0, 0, {eyes}] }}"#);

    format!(
        r#"{targets}

[[camera]]
name = "chase"
body = {{ type = "follow", offset = [0, -{m5}, {above}], halflife = 0.2 }}
{aim}

[[camera]]
name = "still"
body = {{ type = "orbit", offset = [0, 0, {eyes}], yaw_deg = -45, radius = {m5} }}
{aim}

[[camera]]
name = "free"
{aim}

[camera.body]
type = "dynamic_orbit"
offset = [0, 0, {eyes}]
halflife = 0.2
shape.low = {{ height = -{m1}, radius = {m4} }}
shape.mid = {{ height = 0, radius = {m5} }}
shape.high = {{ height = {m3}, radius = {m3} }}

[[camera]]
name = "lead"
body = {{ type = "leading_follow", offset = [0, 0, {above}], inner_radius = {m2}, outer_radius = {m5} }}
{aim}

[[camera]]
name = "rail"
body = {{ type = "track", points = {rail:?}, closed = true, adopt_within = {m5}, halflife = 0.5 }}
{aim}

[[blend]]
shape = "cylindrical"
inherit_state = true

[[view]]
name = "spectators"
count = 10_000
switch_every = [2, 8]
"#
    )
}
