//! How much of a box shows, by a fixed pattern of rays through its silhouette.
//!
//! The silhouette is cut into 64 upright strips, whose rays count by their strip's height. So a small box, a thin
//! one and one that the picture cuts all get every ray.

use bytemuck::Zeroable;

use super::outline::{Eye, Place, Shape};
use crate::base::instruction_set::Level;
use crate::simd::columns::{CHUNK, batches, bit_range, columns};
use crate::simd::lanes::{Lanes, SimdLanes, broadcast, select, with_lanes};
use crate::simd::math::Vec3;

/// Something hides a point only if it is nearer by more than this share, so that what touches a box does not.
const TOUCHING: f32 = 5e-5;

/// The rays in each strip. With fewer, a slanting sliver of a tenth of the box could lie between them.
const LAYERS: usize = 3;
/// How many 64ths further down each strip's rays are than the last one's. This leaves the narrowest lanes between rays.
const STAGGER: usize = 51;

/// How far across the silhouette each strip is, and then how far down its strip each layer's ray is.
static PATTERN: [[f32; CHUNK]; 1 + LAYERS] = {
    let (mut pattern, mut ray) = ([[0.0; CHUNK]; 1 + LAYERS], 0);
    while ray < CHUNK * LAYERS {
        let (strip, layer) = (ray % CHUNK, ray / CHUNK);
        let down = (strip * STAGGER * LAYERS + layer * CHUNK) % (CHUNK * LAYERS);
        pattern[0][strip] = (strip as f32 + 0.5) / CHUNK as f32;
        pattern[1 + layer][strip] = (down as f32 + 0.5) / (CHUNK * LAYERS) as f32;
        ray += 1;
    }
    pattern
};

columns! {
    /// Where each upright strip is, and the top and the bottom of the silhouette there.
    struct Strips { x: F, top: F, bottom: F }
}

columns! {
    /// One ray in each strip.
    struct Rays {
        /// The point that it has reached a metre ahead. It comes from the eye, or straight on if that is orthographic.
        through: Vec3<F>,
        /// The depth within which something hides the box.
        clear_to: F,
    }
}

/// `others` are the shapes that may hide some of `own`.
pub fn visible_share(level: Level, eye: &Eye, own: &Shape, others: &mut dyn Iterator<Item = &Shape>) -> f32 {
    if !own.is_in_picture() || (!eye.is_orthographic && own.holds_eye()) {
        return 0.0;
    }
    let mut others = others.peekable();
    let is_whole = (0..2).all(|axis| own.low[axis] >= -1.0 && own.high[axis] <= 1.0);
    let ground = eye.ground.filter(|&(up, height)| {
        let reach: f32 = own.axes.iter().zip(own.half_size).map(|(axis, half)| axis.dot(up).abs() * half).sum();
        own.centre.dot(up) - reach < -height * (1.0 + TOUCHING)
    });
    let holds_no_start = !eye.is_orthographic || own.depths[0] > 0.0;
    if is_whole && holds_no_start && own.depths[1] <= eye.far && ground.is_none() && others.peek().is_none() {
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

    let (mut strips, mut rays, mut clear) = (Strips::zeroed(), [Rays::zeroed(); LAYERS], [0; LAYERS]);
    with_lanes!(level, |lanes| {
        cut_into_strips(lanes, &edges[..count], span, &mut strips);
        for (layer, (rays, clear)) in rays.iter_mut().zip(&mut clear).enumerate() {
            *clear = aim(lanes, eye, own, &strips, &PATTERN[1 + layer], ground, rays);
        }
        while let Some(other) = others.next().filter(|_| clear != [0; LAYERS]) {
            let (slabs, across) = (Slabs::of(lanes, other), rays_across(other, span));
            for (rays, clear) in rays.iter().zip(&mut clear) {
                *clear &= !hidden_by(lanes, eye, other, &slabs, rays, *clear & across);
            }
        }
    });
    // A point that lies on a surface is half sunk into it, by the thickness that it was given.
    if clear == [0; LAYERS] || own.is_point {
        return f32::from(clear != [0; LAYERS]);
    }
    let (mut shown, mut whole) = (0.0, 0.0);
    for (strip, (top, bottom)) in strips.top[0].0.into_iter().zip(strips.bottom[0].0).enumerate() {
        let weight = if top <= bottom { bottom - top + 1e-12 } else { 0.0 };
        shown += weight * clear.iter().map(|rays| rays >> strip & 1).sum::<u64>() as f32;
        whole += weight * LAYERS as f32;
    }
    shown / whole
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

/// Finds the part of each strip that is within both the silhouette and the picture. Without one, its top is below its bottom.
#[inline(always)]
fn cut_into_strips<F: SimdLanes>(lanes: F, edges: &[[Place; 2]], [from, to]: [f32; 2], strips: &mut Strips) {
    for batch in batches(lanes, CHUNK) {
        batch.store(&mut strips.x, lanes.load(&PATTERN[0][batch.row(0)..]) * (to - from) + from);
        batch.store(&mut strips.top, lanes.splat(2.0));
        batch.store(&mut strips.bottom, lanes.splat(-2.0));
    }
    for &[a, b] in edges.iter().filter(|[a, b]| a[0] < b[0]) {
        // It is measured from the end that is nearer the picture, since the other may be very far outside.
        let (slope, start) = ((b[1] - a[1]) / (b[0] - a[0]), if a[0].abs() < b[0].abs() { a } else { b });
        for batch in batches(lanes, CHUNK) {
            let (x, top, bottom): (F, F, F) =
                (batch.load(&strips.x), batch.load(&strips.top), batch.load(&strips.bottom));
            let (y, misses) = ((x - start[0]) * slope + start[1], x.below(a[0]) | x.above(b[0]));
            batch.store(&mut strips.top, select(misses, top, top.lesser(y.at_least(-1.0))));
            batch.store(&mut strips.bottom, select(misses, bottom, bottom.greater(y.at_most(1.0))));
        }
    }
}

/// Puts a ray so far `down` each strip. Returns those that are within the silhouette, and that neither the far plane nor the ground stops.
#[inline(always)]
fn aim<F: SimdLanes>(
    lanes: F,
    eye: &Eye,
    own: &Shape,
    strips: &Strips,
    down: &[f32; CHUNK],
    ground: Option<(Vec3<f32>, f32)>,
    rays: &mut Rays,
) -> u64 {
    let (mut clear, slabs) = (0, Slabs::of(lanes, own));
    for batch in batches(lanes, CHUNK) {
        let (x, top, bottom): (F, F, F) = (batch.load(&strips.x), batch.load(&strips.top), batch.load(&strips.bottom));
        let (y, is_within) = (top + (bottom - top) * lanes.load(&down[batch.row(0)..]), !bottom.less_than(top));
        let through = Vec3::new(x * eye.slopes[0], y * eye.slopes[1], lanes.splat(1.0));
        let entry = slabs.cross(eye, through).0.between(own.depths[0], own.depths[1]);
        let depth = entry.at_least(eye.near) * (1.0 - TOUCHING);
        batch.store(&mut rays.through, through);
        batch.store(&mut rays.clear_to, depth);
        let is_within = is_within & !depth.above(eye.far);
        // What the eye is inside is the same for all rays, unless each has a start of its own.
        let is_within = if eye.is_orthographic { is_within & entry.above(0.0) } else { is_within };
        clear |= batch.rows(match ground {
            Some((up, height)) if eye.is_orthographic => {
                let start = through.x * up.x + through.y * up.y + height;
                is_within & !(start.above(0.0) & (start + depth * up.z).below(0.0))
            }
            Some((up, height)) => is_within & !(through.dot(broadcast(lanes, up)) * depth).below(-height),
            None => is_within,
        });
    }
    clear
}

/// Which of the `wanted` rays a shape stops. It stops none that starts inside it, as for a probe.
#[inline(always)]
fn hidden_by<F: SimdLanes>(lanes: F, eye: &Eye, other: &Shape, slabs: &Slabs<F>, rays: &Rays, wanted: u64) -> u64 {
    let mut hidden = 0;
    for batch in batches(lanes, CHUNK) {
        if batch.any_of(wanted) {
            let through = batch.load(&rays.through);
            let (entry, exit) = if other.is_ball { cross_ball(eye, other, through) } else { slabs.cross(eye, through) };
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
    fn cross(&self, eye: &Eye, through: Vec3<F>) -> (F, F) {
        let (mut entry, mut exit) = (through.z.splat(f32::MIN), through.z.splat(f32::MAX));
        for (&axis, &[first, second]) in self.axes.iter().zip(&self.planes) {
            let (rate, first, second) = if eye.is_orthographic {
                let start = through.x * axis.x + through.y * axis.y;
                (axis.z, first - start, second - start)
            } else {
                (through.dot(axis), first, second)
            };
            let scale = select(rate.abs().below(1e-12), rate.splat(1e-12), rate).inverse();
            let (first, second) = (first * scale, second * scale);
            (entry, exit) = (entry.greater(first.lesser(second)), exit.lesser(first.greater(second)));
        }
        (entry, exit)
    }
}

/// [`Slabs::cross`] for a ball.
#[inline(always)]
fn cross_ball<F: Lanes>(eye: &Eye, ball: &Shape, through: Vec3<F>) -> (F, F) {
    let (centre, start): (Vec3<F>, _) = (broadcast(through.z, ball.centre), through.with_z(through.z.zero()));
    let (centre, direction) = if eye.is_orthographic { (centre - start, through - start) } else { (centre, through) };
    let square = direction.dot(direction);
    let middle = centre.dot(direction) / square;
    let aside = centre - direction * middle;
    let chord = (-aside.dot(aside) + ball.half_size[0] * ball.half_size[0]) / square;
    let half = select(chord.below(0.0), -chord.abs().sqrt() - middle.abs(), chord.abs().sqrt());
    (middle - half, middle + half)
}
