//! Generational handles, and the allocator of the slots that they name.

use std::fmt;

use super::reuse::reusing_clone;

/// No slot, in a field that may hold one.
pub const NONE: u32 = u32::MAX;

#[inline(always)]
pub const fn bits(slot: u32, generation: u32) -> u64 {
    (generation as u64) << 32 | slot as u64
}

macro_rules! handle {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "u64", into = "u64"))]
        pub struct $name {
            slot: u32,
            generation: u32,
        }

        impl $name {
            /// A small index that is stable while the handle is valid, and reused afterwards.
            #[inline]
            pub const fn slot(self) -> usize {
                self.slot as usize
            }

            /// The handle as an integer. A valid handle is never 0.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                $crate::base::handle::bits(self.slot, self.generation)
            }

            /// The inverse of `to_bits`. Any integer is safe: calls refuse a handle that names nothing.
            #[inline]
            pub const fn from_bits(bits: u64) -> Self {
                Self { slot: bits as u32, generation: (bits >> 32) as u32 }
            }
        }

        impl From<$name> for u64 {
            #[inline]
            fn from(handle: $name) -> Self {
                handle.to_bits()
            }
        }

        impl From<u64> for $name {
            #[inline]
            fn from(bits: u64) -> Self {
                Self::from_bits(bits)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.slot, self.generation.div_ceil(2))
            }
        }
    };
}

handle! {
    /// Names a view. Its slot is the index of its pose.
    ViewId
}
handle! {
    /// Names a target.
    TargetId
}
handle! {
    /// Names a camera definition.
    CameraId
}
handle! {
    /// Names a link, which packets come over.
    LinkId
}
handle! {
    /// Names a zone.
    ZoneId
}

handle! {
    /// Names a sequence of shots.
    SequenceId
}

impl ViewId {
    /// Whether it was valid when the slots had these generations.
    pub(crate) fn is_among(self, generations: &[u32]) -> bool {
        generations.get(self.slot()) == Some(&self.generation)
    }
}

reusing_clone! {
    /// Gives out slots, the last freed first.
    #[derive(Debug, Default)]
    pub struct Slots {
        /// Odd while the slot is in use.
        pub(super) generations: Vec<u32>,
        pub(super) free: Vec<u32>,
        /// Out of use, but rows may still point at them until a sweep finds otherwise.
        pub(super) retired: Vec<u32>,
    }
}

impl Slots {
    pub fn take(&mut self) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.generations.push(0);
            self.generations.len() as u32 - 1
        });
        self.next_generation(slot);
        slot
    }

    /// The freed slot that [`take`](Self::take) would give out after this many others.
    #[inline]
    pub fn reused_after(&self, others: usize) -> Option<u32> {
        self.free.iter().nth_back(others).copied()
    }

    pub fn release(&mut self, slot: u32) {
        self.next_generation(slot);
        self.free.push(slot);
    }

    pub fn retire(&mut self, slot: u32) {
        self.next_generation(slot);
        self.retired.push(slot);
    }

    /// Frees the retired slots that nothing points at.
    pub fn sweep(&mut self, referenced: &[bool], mut freed: impl FnMut(u32)) {
        self.retired.retain(|&slot| {
            if !referenced[slot as usize] {
                self.free.push(slot);
                freed(slot);
            }
            referenced[slot as usize]
        });
    }

    fn next_generation(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
    }

    #[inline]
    pub fn resolve(&self, handle: impl Into<u64>) -> Option<u32> {
        let bits = handle.into();
        let (slot, generation) = (bits as u32, (bits >> 32) as u32);
        (generation & 1 == 1 && self.generations.get(slot as usize) == Some(&generation)).then_some(slot)
    }

    /// The handle that the slot was last given out under.
    #[inline]
    pub fn handle<H: From<u64>>(&self, slot: u32) -> H {
        let generation = self.generations[slot as usize].wrapping_sub(1) | 1;
        H::from(bits(slot, generation))
    }

    /// By slot. Each is odd while its slot is in use.
    #[inline]
    pub fn generations(&self) -> &[u32] {
        &self.generations
    }

    #[inline]
    pub fn in_use(&self, slot: u32) -> bool {
        self.generations.get(slot as usize).is_some_and(|generation| generation & 1 == 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..self.span() as u32).filter(|&slot| self.in_use(slot))
    }

    /// The number of slots in use.
    pub fn count(&self) -> usize {
        self.span() - self.free.len() - self.retired.len()
    }

    /// One more than the highest slot ever given out.
    pub fn span(&self) -> usize {
        self.generations.len()
    }

    pub fn retired(&self) -> usize {
        self.retired.len()
    }
}

/// Writes the value of a slot that is either reused or the next new one.
#[inline]
pub fn put<T>(values: &mut Vec<T>, slot: u32, value: T) {
    match values.get_mut(slot as usize) {
        Some(place) => *place = value,
        None => values.push(value),
    }
}
