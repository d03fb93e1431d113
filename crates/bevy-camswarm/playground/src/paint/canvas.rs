//! Flat faces and lines, into pixels.

use bevy_math::{Mat4, UVec2, Vec2, Vec3, Vec4};

/// Pixels as `0x00RRGGBB`, row by row from the top, and the viewport that is being painted.
#[derive(Default)]
pub struct Canvas {
    pixels: Vec<u32>,
    /// As Bevy has them: 1 at the near plane, and 0 far away.
    depths: Vec<f32>,
    size: UVec2,
    /// The viewport's first pixel, and the one beyond its last.
    bounds: [UVec2; 2],
    clip_from_world: Mat4,
}

/// The near plane and the picture's four sides, in clip space, facing inwards.
const PLANES: [Vec4; 5] = [
    Vec4::new(0.0, 0.0, -1.0, 1.0),
    Vec4::new(1.0, 0.0, 0.0, 1.0),
    Vec4::new(-1.0, 0.0, 0.0, 1.0),
    Vec4::new(0.0, 1.0, 0.0, 1.0),
    Vec4::new(0.0, -1.0, 0.0, 1.0),
];

impl Canvas {
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn resize(&mut self, size: UVec2) {
        self.size = size;
        self.pixels.resize(size.element_product() as usize, 0);
        self.depths.resize(self.pixels.len(), 0.0);
    }

    /// Clears a viewport, and paints into it from now on.
    pub fn begin(&mut self, corner: UVec2, size: UVec2, clip_from_world: Mat4, sky: u32) {
        (self.bounds, self.clip_from_world) = ([corner, corner + size].map(|end| end.min(self.size)), clip_from_world);
        let [first, end] = self.bounds;
        for row in first.y..end.y {
            let span = self.index(first.x, row)..self.index(end.x, row);
            self.pixels[span.clone()].fill(sky);
            self.depths[span].fill(0.0);
        }
    }

    /// Paints a flat convex face if its corners go anticlockwise in the picture.
    pub fn face(&mut self, corners: [Vec3; 4], color: u32) {
        let outline = self.outline(&corners);
        // Rows count downwards, which turns the winding over.
        if edges(&outline).map(|[from, to]| from.truncate().perp_dot(to.truncate())).sum::<f32>() >= 0.0 {
            return;
        }
        let heights = outline.iter().map(|corner| corner.y);
        let (top, bottom) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(0.0, f32::max));
        for row in top.round() as u32..(bottom.round() as u32).min(self.bounds[1].y) {
            let y = row as f32 + 0.5;
            let mut crossings = edges(&outline)
                .filter(|[from, to]| (from.y <= y) != (to.y <= y))
                .map(|[from, to]| from.lerp(to, (y - from.y) / (to.y - from.y)));
            if let Some((one, other)) = crossings.next().zip(crossings.next()) {
                self.span(row, if one.x < other.x { [one, other] } else { [other, one] }, color);
            }
        }
    }

    /// Paints a line two pixels wide, in front of everything.
    pub fn line(&mut self, ends: [Vec3; 2], color: u32) {
        for [from, to] in edges(&self.outline(&ends)) {
            let steps = (to - from).truncate().abs().max_element().ceil().max(1.0);
            for step in 0..=steps as u32 {
                self.dot(from.lerp(to, step as f32 / steps).truncate().as_uvec2(), 2, color);
            }
        }
    }

    /// Paints a square of this many pixels a side, in front of everything.
    pub fn dot(&mut self, centre: UVec2, width: u32, color: u32) {
        let corner = centre.saturating_sub(UVec2::splat(width / 2));
        let [first, end] = [corner, corner + width].map(|end| end.min(self.size));
        for row in first.y..end.y {
            let span = self.index(first.x, row)..self.index(end.x, row);
            self.pixels[span].fill(color);
        }
    }

    fn span(&mut self, row: u32, [left, right]: [Vec3; 2], color: u32) {
        let [first, end] = [left.x, right.x].map(|x| (x.round() as u32).clamp(self.bounds[0].x, self.bounds[1].x));
        let (span, slope) = (self.index(first, row)..self.index(end, row), (right.z - left.z) / (right.x - left.x));
        let mut depth = left.z + (first as f32 + 0.5 - left.x) * slope;
        for (pixel, nearest) in self.pixels[span.clone()].iter_mut().zip(&mut self.depths[span]) {
            if depth > *nearest {
                (*pixel, *nearest) = (color, depth);
            }
            depth += slope;
        }
    }

    /// The part of a polygon that the viewport shows, in pixels and with depths.
    fn outline(&self, corners: &[Vec3]) -> Vec<Vec3> {
        let whole = corners.iter().map(|corner| self.clip_from_world * corner.extend(1.0)).collect();
        let [first, end] = self.bounds.map(|corner| corner.as_vec2());
        let in_pixels = |corner: Vec4| {
            let place = corner.truncate() / corner.w;
            (first + (end - first) * Vec2::new(1.0 + place.x, 1.0 - place.y) / 2.0).extend(place.z)
        };
        PLANES.into_iter().fold(whole, cut).into_iter().map(in_pixels).collect()
    }

    fn index(&self, column: u32, row: u32) -> usize {
        (row * self.size.x + column) as usize
    }
}

fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

fn cut(corners: Vec<Vec4>, plane: Vec4) -> Vec<Vec4> {
    if corners.iter().all(|corner| corner.dot(plane) >= 0.0) {
        return corners;
    }
    let kept = edges(&corners).flat_map(|[from, to]| {
        let (before, after) = (from.dot(plane), to.dot(plane));
        let crosses = (before >= 0.0) != (after >= 0.0);
        [(before >= 0.0).then_some(from), crosses.then(|| from.lerp(to, before / (before - after)))]
    });
    kept.flatten().collect()
}
