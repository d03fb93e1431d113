//! Each target's packets, in a ring sorted by stamp.

use crate::base::reuse::reusing_clone;
use crate::simd::lanes::Quad;
use crate::simd::math::Vec3;
use crate::simd::prefetch::hint_ends;

/// Stamps that are closer than this many seconds are one packet's. It also bounds the speed between two.
const SAME_STAMP: f64 = 1e-5;

/// A pose at an instant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keyframe {
    pub stamp: f64,
    pub position: Vec3<f32>,
    pub rotation: Quad,
    pub teleport: bool,
}

/// Which of a row's places hold packets. Packets are counted from the oldest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ring {
    head: u32,
    len: u32,
    /// The last packet that playback has passed, or else the first.
    reached: u32,
}

impl Ring {
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn reached(self) -> usize {
        self.reached as usize
    }

    /// How many packets it has ever held, with wrapping. Rings with equal counts write to the same plane next.
    #[inline]
    pub fn end(self) -> u32 {
        self.head.wrapping_add(self.len)
    }

    /// Whether playback has passed every packet.
    #[inline]
    pub fn is_spent(self) -> bool {
        self.reached + 1 >= self.len
    }

    #[inline]
    pub fn pass_one(&mut self) {
        self.reached += 1;
    }

    /// Forgets the oldest packets, which playback has left behind.
    #[inline]
    pub fn forget(&mut self, count: usize) {
        let count = count as u32;
        *self = Self { head: self.head.wrapping_add(count), len: self.len - count, reached: self.reached - count };
    }
}

reusing_clone! {
    /// The rings of a table's rows.
    #[derive(Debug)]
    pub struct Buffers {
        /// One for each place in a ring, a power of two of them. Targets that send together then write and read
        /// neighbouring memory.
        planes: Vec<Vec<Keyframe>>,
    }
}

/// One row's packets.
#[derive(Clone, Copy)]
pub struct Packets<'a> {
    planes: &'a [Vec<Keyframe>],
    row: usize,
    pub ring: Ring,
}

impl<'a> Packets<'a> {
    #[inline]
    pub fn at(self, index: usize) -> &'a Keyframe {
        &self.planes[(self.ring.head as usize).wrapping_add(index) & (self.planes.len() - 1)][self.row]
    }

    /// Asks for a packet, or for a place that has none yet.
    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        hint_ends(self.at(index));
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<&'a Keyframe> {
        (index < self.ring.len()).then(|| self.at(index))
    }

    /// A packet that motion leads to from the one before it.
    #[inline]
    pub fn joined(self, index: usize) -> Option<&'a Keyframe> {
        self.get(index).filter(|key| !key.teleport)
    }

    pub fn newest(self) -> &'a Keyframe {
        self.at(self.ring.len() - 1)
    }

    /// The number of packets before the next teleport.
    pub fn visible(self) -> usize {
        (self.ring.reached() + 1..self.ring.len()).find(|&index| self.at(index).teleport).unwrap_or(self.ring.len())
    }

    /// Where a stamp belongs, unless it is there already.
    pub fn place_of(self, stamp: f64) -> Option<usize> {
        let earlier = (0..self.ring.len()).rfind(|&index| !follows(self.at(index).stamp, stamp));
        earlier.map_or(Some(0), |index| follows(stamp, self.at(index).stamp).then_some(index + 1))
    }

    /// The packet that is missed least: the one in the most crowded stretch, and not one beside a jump.
    fn most_crowded(self) -> usize {
        let cost = |index: usize| {
            let (before, after) = (self.at(index - 1), self.at(index + 1));
            (self.at(index).teleport || after.teleport, after.stamp - before.stamp)
        };
        // The packet that playback is heading for stays, and so does the newest.
        let first = self.ring.reached() + 2;
        (first..self.ring.len() - 1).fold(first, |best, index| if cost(index) < cost(best) { index } else { best })
    }
}

/// Whether a stamp is later than another, and not the same packet's.
#[inline]
pub fn follows(stamp: f64, other: f64) -> bool {
    stamp - other > SAME_STAMP
}

impl Buffers {
    pub fn new(capacity: usize) -> Self {
        Self { planes: vec![Vec::new(); capacity] }
    }

    pub fn capacity(&self) -> usize {
        self.planes.len()
    }

    pub fn push_row(&mut self) {
        self.planes.iter_mut().for_each(|plane| plane.push(Keyframe::default()));
    }

    pub fn swap_remove(&mut self, row: usize) {
        for plane in &mut self.planes {
            plane.swap_remove(row);
        }
    }

    #[inline]
    pub fn packets(&self, row: usize, ring: Ring) -> Packets<'_> {
        Packets { planes: &self.planes, row, ring }
    }

    #[inline]
    fn at_mut(&mut self, row: usize, ring: Ring, index: usize) -> &mut Keyframe {
        let place = (ring.head as usize).wrapping_add(index) & (self.planes.len() - 1);
        &mut self.planes[place][row]
    }

    /// Frees a place if there is none. Returns whether that cost a packet that had yet to be played.
    #[inline]
    pub fn make_room(&mut self, row: usize, ring: &mut Ring) -> bool {
        if ring.len() < self.capacity() {
            return false;
        }
        // Two played packets stay, to give a velocity.
        let must_thin = ring.reached < 2;
        if must_thin {
            *ring = self.thin(row, *ring);
        } else {
            ring.forget(1);
        }
        must_thin
    }

    #[cold]
    fn thin(&mut self, row: usize, mut ring: Ring) -> Ring {
        let gone = self.packets(row, ring).most_crowded();
        let teleport = self.at_mut(row, ring, gone).teleport;
        ring.len -= 1;
        for index in gone..ring.len() {
            *self.at_mut(row, ring, index) = *self.at_mut(row, ring, index + 1);
        }
        self.at_mut(row, ring, gone).teleport |= teleport;
        ring
    }

    /// Adds the newest packet. There must be room.
    #[inline]
    pub fn append(&mut self, row: usize, ring: &mut Ring, key: Keyframe) {
        *self.at_mut(row, *ring, ring.len()) = key;
        ring.len += 1;
    }

    /// Adds a packet that others have overtaken. There must be room.
    pub fn insert(&mut self, row: usize, ring: &mut Ring, key: Keyframe) {
        let mut index = ring.len();
        while index > ring.reached() + 1 && self.at_mut(row, *ring, index - 1).stamp > key.stamp {
            *self.at_mut(row, *ring, index) = *self.at_mut(row, *ring, index - 1);
            index -= 1;
        }
        *self.at_mut(row, *ring, index) = key;
        ring.len += 1;
    }

    pub fn shift(&mut self, rows: std::ops::Range<usize>, by: Vec3<f32>) {
        for key in self.planes.iter_mut().flat_map(|plane| &mut plane[rows.clone()]) {
            key.position = (key.position + by).bounded();
        }
    }
}
