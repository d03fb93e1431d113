//! Finding the shapes whose rectangles meet, 64 at a time.

use super::outline::Shape;
use crate::simd::lanes::set_bits;

/// The strips that a picture is cut into, each way.
const STRIPS: usize = 64;

/// For each strip, a bit for each of 64 shapes.
#[derive(Clone)]
struct Strips {
    /// By axis: those that start in it or before.
    started: [[u64; STRIPS]; 2],
    /// By axis: those that end in it or after.
    unfinished: [[u64; STRIPS]; 2],
}

#[derive(Default)]
pub struct Overlaps(Vec<Strips>);

fn strip(place: f32) -> usize {
    (((place + 1.0) * (STRIPS / 2) as f32) as usize).min(STRIPS - 1)
}

impl Overlaps {
    pub fn index(&mut self, shapes: &[Shape]) {
        self.0.clear();
        self.0.resize(shapes.len().div_ceil(64), Strips { started: [[0; STRIPS]; 2], unfinished: [[0; STRIPS]; 2] });
        for (Strips { started, unfinished }, shapes) in self.0.iter_mut().zip(shapes.chunks(64)) {
            for axis in 0..2 {
                for (bit, shape) in
                    shapes.iter().enumerate().filter(|(_, shape)| shape.is_in_picture() && !shape.is_point)
                {
                    started[axis][strip(shape.low[axis])] |= 1 << bit;
                    unfinished[axis][strip(shape.high[axis])] |= 1 << bit;
                }
                for strip in 1..STRIPS {
                    started[axis][strip] |= started[axis][strip - 1];
                    unfinished[axis][STRIPS - 1 - strip] |= unfinished[axis][STRIPS - strip];
                }
            }
        }
    }

    /// The shapes that may hide some of the one at `place`. They were indexed in order of their nearest corners.
    pub fn before<'a>(&'a self, shapes: &'a [Shape], place: usize) -> impl Iterator<Item = &'a Shape> {
        let own = &shapes[place];
        let (low, high) = (own.low.map(strip), own.high.map(strip));
        let near = self.0.iter().enumerate().take_while(move |(word, _)| shapes[word * 64].depths[0] < own.depths[1]);
        let candidates = near.flat_map(move |(word, Strips { started, unfinished })| {
            let meeting = started[0][high[0]] & unfinished[0][low[0]] & started[1][high[1]] & unfinished[1][low[1]];
            set_bits(meeting).map(move |bit| &shapes[word * 64 + bit])
        });
        candidates.filter(|other| {
            let meets = |axis: usize| (other.low[axis] < own.high[axis]) & (own.low[axis] < other.high[axis]);
            meets(0) & meets(1) & (other.depths[0] < own.depths[1]) & (other.id != own.id)
        })
    }
}
