//! Generated walkers. A walker's pose is a pure function of the seed, its number and the time.
//!
//! It follows a quadratic B-spline, which never leaves the hull of its waypoints. The waypoints change x and y in
//! turn, so that one leg is square to the next: the walker never stops, and its heading never flips.

use glam::{DVec2, DVec3};

use super::Placement;
use crate::random::Key;

/// The rectangle is cut into this many bands each way. Successive waypoints lie in different ones.
const BANDS: f64 = 4.0;
/// The share of a band, at each of its edges, that waypoints keep out of. It sets the slowest pace.
const MARGIN: f64 = 0.15;
/// The mean length of a leg, as a share of the rectangle's side.
const MEAN_LEG: f64 = 0.375;
/// Metres a second along a leg of mean length, for the slowest and the fastest walker.
const PACE: (f64, f64) = (1.1, 1.7);

#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    key: Key,
    size: DVec2,
    /// Legs walked for each metre.
    legs_per_metre: f64,
}

impl Crowd {
    pub fn new(seed: u64, size: [f64; 2]) -> Self {
        let size = DVec2::from(size);
        // A tiny rectangle must not make its walkers spin.
        let leg = (MEAN_LEG * size.element_sum() / 2.0).max(2.0);
        Self { key: Key::new(seed).named("crowd"), size, legs_per_metre: 1.0 / leg }
    }

    pub fn walker(&self, index: usize, time: f64) -> Placement {
        let key = self.key.with(index as u64);
        let (x, y) = (key.with(0), key.with(1));
        let pace = PACE.0 + (PACE.1 - PACE.0) * key.unit();
        let legs = 4.0 * x.unit() + time * pace * self.legs_per_metre;
        let leg = legs as u32;
        let along = (legs - f64::from(leg)).min(1.0);

        let stop = u64::from(leg / 2);
        let odd = u64::from(leg % 2);
        let from = DVec2::new(coordinate(x, stop), coordinate(y, stop + odd)) * self.size;
        let to = DVec2::new(coordinate(x, stop + 1), coordinate(y, stop + odd + 1)) * self.size;
        let corner = if odd == 0 { DVec2::new(from.x, to.y) } else { DVec2::new(to.x, from.y) };

        let (before, after) = (corner - from, to - corner);
        let position = corner + 0.5 * (after * along * along - before * (1.0 - along) * (1.0 - along));
        Placement::facing(DVec3::from((position, 0.0)), before * (1.0 - along) + after * along)
    }
}

/// A waypoint's coordinate from -0.5 to 0.5. Odd and even stops use odd and even bands.
fn coordinate(axis: Key, stop: u64) -> f64 {
    let draw = axis.with(stop);
    let band = (draw.bits() & 2) + ((stop ^ axis.bits()) & 1);
    (band as f64 + MARGIN + (1.0 - 2.0 * MARGIN) * draw.unit()) / BANDS - 0.5
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;

    #[test]
    fn walkers_stay_inside_move_smoothly_and_face_the_way_they_go() {
        let (crowd, dt) = (Crowd::new(7, [60.0, 20.0]), 0.1);
        let mut walked = 0.0;
        for index in 0..50 {
            let path: Vec<Placement> = (0..1200).map(|tick| crowd.walker(index, f64::from(tick) * dt)).collect();
            for pair in path.windows(2) {
                let moved = (pair[1].position - pair[0].position).as_vec3();
                assert!(pair[0].position.x.abs() < 30.0 && pair[0].position.y.abs() < 10.0);
                assert!(moved.length() < 0.7, "walker {index} jumped {moved}");
                assert!((Quat::from_array(pair[0].rotation) * Vec3::Y).dot(moved.normalize()) > 0.95);
                walked += f64::from(moved.length());
            }
        }
        let pace = walked / (50.0 * 120.0);
        assert!((0.9..1.7).contains(&pace), "the mean pace is {pace} m/s");
    }
}
