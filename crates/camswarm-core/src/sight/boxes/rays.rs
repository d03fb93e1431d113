//! How much of a box shows, by a fixed pattern of rays through its silhouette.
//!
//! Each ray has an upright strip of the silhouette to itself, and counts by that strip's height. So a small box, a thin
//! one and one that the picture cuts all get every ray.

use bytemuck::Zeroable;

use super::outline::{Eye, Place, Shape};
use crate::base::instruction_set::Level;
use crate::simd::columns::{CHUNK, batches, bit_range, columns};
use crate::simd::lanes::{Lanes, SimdLanes, broadcast, select, set_bits, with_lanes};
use crate::simd::math::Vec3;

/// Something hides a point only if it is nearer by more than this share, so that what touches a box does not.
const TOUCHING: f32 = 5e-4;

/// Where each ray is, across the silhouette and down its strip. Steps of the golden ratio spread them evenly.
static PATTERN: [[f32; CHUNK]; 2] = {
    let (mut pattern, mut ray) = ([[0.0; CHUNK]; 2], 0);
    while ray < CHUNK {
        pattern[0][ray] = (ray as f32 + 0.5) / CHUNK as f32;
        pattern[1][ray] = ((ray * 39 % CHUNK) as f32 + 0.5) / CHUNK as f32;
        ray += 1;
    }
    pattern
};

columns! {
    struct Rays {
        /// Each strip's place, and the top and the bottom of the silhouette there.
        strip: Vec3<F>,
        /// Each ray, as the point that it has reached a metre ahead.
        direction: Vec3<F>,
        /// The depth within which something hides the box.
        clear_to: F,
        weight: F,
    }
}

/// `others` are the shapes that may hide some of `own`.
pub fn visible_share(level: Level, eye: &Eye, own: &Shape, others: &mut dyn Iterator<Item = &Shape>) -> f32 {
    if !own.is_in_picture() {
        return 0.0;
    }
    let mut others = others.peekable();
    let is_whole = (0..2).all(|axis| own.low[axis] >= -1.0 && own.high[axis] <= 1.0);
    let ground = eye.ground.filter(|&(up, height)| {
        let reach: f32 = own.axes.iter().zip(own.half_size).map(|(axis, half)| axis.dot(up).abs() * half).sum();
        own.centre.dot(up) - reach < -height * (1.0 + TOUCHING)
    });
    if is_whole && ground.is_none() && others.peek().is_none() {
        return 1.0;
    }

    let (mut edges, mut count, mut span) = ([[[0.0; 2]; 2]; 32], 0, [f32::MAX, f32::MIN]);
    eye.edges(own, |[a, b]| {
        let edge = if a[0] <= b[0] { [a, b] } else { [b, a] };
        if let Some([from, to]) = if is_whole { Some([edge[0][0], edge[1][0]]) } else { span_in_picture(edge) } {
            span = [span[0].lesser(from), span[1].greater(to)];
        }
        if let Some(place) = edges.get_mut(count) {
            (*place, count) = (edge, count + 1);
        }
    });
    let span = [span[0].at_least(-1.0), span[1].at_most(1.0)];
    if span[0] > span[1] {
        return 0.0;
    }

    let mut rays = Rays::zeroed();
    let clear = with_lanes!(level, |lanes| {
        let mut clear = aim(lanes, eye, own, &edges[..count], span, ground, &mut rays);
        while let Some(other) = others.next().filter(|_| clear != 0) {
            clear &= !hidden_by(lanes, eye, other, &rays, clear & rays_across(other, span));
        }
        clear
    });
    let weight = |rows: u64| set_bits(rows).fold(0.0, |sum, ray| sum + rays.weight[0].0[ray]);
    if clear == 0 { 0.0 } else { weight(clear) / weight(u64::MAX) }
}

/// From where to where an edge is between the picture's top and bottom, going right.
fn span_in_picture([a, b]: [Place; 2]) -> Option<[f32; 2]> {
    let along = |end: Place| {
        if end[1].abs() <= 1.0 {
            end[0]
        } else {
            a[0] + (b[0] - a[0]) * ((end[1].between(-1.0, 1.0) - a[1]) / (b[1] - a[1]))
        }
    };
    (a[1].lesser(b[1]) <= 1.0 && a[1].greater(b[1]) >= -1.0).then(|| [along(a), along(b)])
}

/// The rays whose strips a shape's rectangle may reach.
#[inline(always)]
fn rays_across(other: &Shape, [from, to]: [f32; 2]) -> u64 {
    let scale = CHUNK as f32 / (to - from).at_least(1e-12);
    let [first, last] = [other.low[0], other.high[0]].map(|place| (((place - from) * scale) as usize).min(CHUNK - 1));
    bit_range(first, last + 1 - first)
}

/// Lays the rays over a silhouette. Returns those that are within it, and that the ground does not stop.
#[inline(always)]
fn aim<F: SimdLanes>(
    lanes: F,
    eye: &Eye,
    own: &Shape,
    edges: &[[Place; 2]],
    [from, to]: [f32; 2],
    ground: Option<(Vec3<f32>, f32)>,
    rays: &mut Rays,
) -> u64 {
    for batch in batches(lanes, CHUNK) {
        let x = lanes.load(&PATTERN[0][batch.row(0)..]) * (to - from) + from;
        batch.store(&mut rays.strip, Vec3::new(x, lanes.splat(f32::MAX), lanes.splat(f32::MIN)));
    }
    for &[a, b] in edges.iter().filter(|[a, b]| a[0] < b[0]) {
        // It is measured from the end that is nearer the picture, since the other may be very far outside.
        let (slope, start) = ((b[1] - a[1]) / (b[0] - a[0]), if a[0].abs() < b[0].abs() { a } else { b });
        for batch in batches(lanes, CHUNK) {
            let Vec3::<F> { x, y: top, z: bottom } = batch.load(&rays.strip);
            let (y, misses) = ((x - start[0]) * slope + start[1], x.below(a[0]) | x.above(b[0]));
            batch.store(&mut rays.strip[1..], select(misses, top, top.lesser(y)));
            batch.store(&mut rays.strip[2..], select(misses, bottom, bottom.greater(y)));
        }
    }
    let (mut clear, slabs) = (0, Slabs::of(lanes, own));
    for batch in batches(lanes, CHUNK) {
        let Vec3::<F> { x, y: top, z: bottom } = batch.load(&rays.strip);
        let (top, bottom) = (top.between(-1.0, 2.0), bottom.between(-2.0, 1.0));
        let (height, is_within) = (bottom - top, !bottom.less_than(top));
        let y = top + height * lanes.load(&PATTERN[1][batch.row(0)..]);
        let direction = Vec3::new(x * eye.slopes[0], y * eye.slopes[1], lanes.splat(1.0));
        let depth =
            slabs.cross(direction).0.between(own.depths[0], own.depths[1]).at_least(eye.near) * (1.0 - TOUCHING);
        batch.store(&mut rays.direction, direction);
        batch.store(&mut rays.clear_to, depth);
        batch.store(&mut rays.weight, select(is_within, height + 1e-12, lanes.zero()));
        clear |= batch.rows(match ground {
            Some((up, height)) => is_within & !(direction.dot(broadcast(lanes, up)) * depth).below(-height),
            None => is_within,
        });
    }
    clear
}

/// Which of the `wanted` rays a shape stops. One that the eye is inside stops none, as for a probe.
#[inline(always)]
fn hidden_by<F: SimdLanes>(lanes: F, eye: &Eye, other: &Shape, rays: &Rays, wanted: u64) -> u64 {
    let (mut hidden, slabs) = (0, Slabs::of(lanes, other));
    for batch in batches(lanes, CHUNK) {
        if batch.any_of(wanted) {
            let direction = batch.load(&rays.direction);
            let (entry, exit) = if other.is_ball { cross_ball(other, direction) } else { slabs.cross(direction) };
            let is_before = entry.above(0.0) & entry.less_than(batch.load(&rays.clear_to));
            hidden |= batch.rows(is_before & !exit.less_than(entry) & exit.above(eye.near));
        }
    }
    hidden & wanted
}

/// A box, as three pairs of planes.
struct Slabs<F> {
    axes: [Vec3<F>; 3],
    /// How far along each axis the planes are from the eye.
    planes: [[F; 2]; 3],
}

impl<F: Lanes> Slabs<F> {
    #[inline(always)]
    fn of(lanes: F, shape: &Shape) -> Self {
        let mut slabs = Self { axes: [Vec3::new(lanes, lanes, lanes); 3], planes: [[lanes; 2]; 3] };
        for axis in 0..3 {
            let (middle, half) = (shape.centre.dot(shape.axes[axis]), shape.half_size[axis]);
            slabs.axes[axis] = broadcast(lanes, shape.axes[axis]);
            slabs.planes[axis] = [lanes.splat(middle - half), lanes.splat(middle + half)];
        }
        slabs
    }

    /// The depths at which a ray enters and leaves. If it misses, the second is less.
    #[inline(always)]
    fn cross(&self, direction: Vec3<F>) -> (F, F) {
        let (mut entry, mut exit) = (direction.z.splat(f32::MIN), direction.z.splat(f32::MAX));
        for (&axis, &[first, second]) in self.axes.iter().zip(&self.planes) {
            let rate = direction.dot(axis);
            let scale = select(rate.abs().below(1e-12), rate.splat(1e-12), rate).inverse();
            let (first, second) = (first * scale, second * scale);
            (entry, exit) = (entry.greater(first.lesser(second)), exit.lesser(first.greater(second)));
        }
        (entry, exit)
    }
}

/// [`Slabs::cross`] for a ball.
#[inline(always)]
fn cross_ball<F: Lanes>(ball: &Shape, direction: Vec3<F>) -> (F, F) {
    let (centre, square): (Vec3<F>, _) = (broadcast(direction.z, ball.centre), direction.dot(direction));
    let middle = centre.dot(direction) / square;
    let aside = centre - direction * middle;
    let chord = (-aside.dot(aside) + ball.half_size[0] * ball.half_size[0]) / square;
    let half = select(chord.below(0.0), -chord.abs().sqrt() - middle.abs(), chord.abs().sqrt());
    (middle - half, middle + half)
}
