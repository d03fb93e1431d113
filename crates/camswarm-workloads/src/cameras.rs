//! The cameras of the scenes in `workloads/`.

use camswarm::{Camera, DynamicOrbit, Follow, LeadingFollow, Orbit, Track};

/// Places in the list that [`five_bodies`] gives.
pub const FREE: usize = 2;
pub const LEAD: usize = 3;

/// The camera of the steady workload.
pub fn chase() -> Camera {
    Camera::new(Follow::new().offset([0.0, -5.0, 2.0]).halflife(0.2))
}

/// A loop round the crowd, `raised` by some metres and as many hundredths wider.
pub fn rail(raised: f32) -> Vec<[f32; 3]> {
    let corners = [[-30, -30, 6], [30, -30, 6], [45, 0, 9], [30, 30, 6], [-30, 30, 6], [-45, 0, 9]];
    let scale = 1.0 + raised / 100.0;
    corners.iter().map(|&[x, y, z]| [x as f32 * scale, y as f32 * scale, z as f32 + raised]).collect()
}

/// A loop of about the same size with this many points.
pub fn fine_rail(points: usize) -> Vec<[f32; 3]> {
    let point = |index: usize| {
        let (sin, cos) = (index as f32 / points as f32 * std::f32::consts::TAU).sin_cos();
        [45.0 * cos, 36.0 * sin, 6.0 + 3.0 * cos * cos]
    };
    (0..points).map(point).collect()
}

/// One camera of each body. Every number is scaled by `variation`, so that definitions really differ.
pub fn five_bodies(rail: Vec<[f32; 3]>, variation: f32) -> [Camera; 5] {
    [
        Camera::new(Follow::new().offset([0.0, -5.0 * variation, 2.0]).halflife(0.2 * variation)),
        Camera::new(Orbit::new().radius(5.0 * variation).halflife(0.1 * variation)),
        Camera::new(DynamicOrbit::new().pitch_deg(20.0 * variation).halflife(0.1 * variation)),
        Camera::new(LeadingFollow::new().offset([0.0, 0.0, 1.6 * variation]).halflife(0.1 * variation)),
        Camera::new(Track::new().points(rail).closed(true).halflife(0.5 * variation)),
    ]
}
