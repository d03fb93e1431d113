//! Generations and free lists are saved whole, so that handles survive and later ones come out the same.

use super::{Loaded, Reader, Saved, Writer, fields};
use crate::base::handle::{Slots, TargetId};

fields!(Slots { generations, free, retired } if |slots| {
    let mut listed = vec![false; slots.span()];
    let each_once = slots.free.iter().chain(&slots.retired).all(|&slot| {
        listed.get_mut(slot as usize).is_some_and(|listed| !std::mem::replace(listed, true))
    });
    each_once && (0..).zip(listed).all(|(slot, listed)| listed != slots.in_use(slot))
});

/// For each slot, whether a record may point at it: it is in use or retired.
pub struct Occupied(Vec<bool>);

impl Occupied {
    pub fn has(&self, slot: u32) -> bool {
        self.0.get(slot as usize) == Some(&true)
    }
}

impl Slots {
    pub fn occupied(&self) -> Occupied {
        let mut occupied = vec![true; self.span()];
        self.free.iter().for_each(|&slot| occupied[slot as usize] = false);
        Occupied(occupied)
    }
}

impl Saved for TargetId {
    fn save(&self, out: &mut Writer) {
        out.put(&self.to_bits());
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        input.get().map(Self::from_bits)
    }
}
