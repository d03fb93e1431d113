//! The views' camera lists. Views with the same list share it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::handle::{Slots, put};
use crate::base::reuse::reusing_clone;

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Lists {
        slots: Slots,
        lists: Vec<Arc<[u32]>>,
        /// Only ever looked up, so its order cannot reach a pose. Shared with checkpoints until it changes.
        by_content: Arc<HashMap<Arc<[u32]>, u32>>,
        /// Views tend to join with the same list as the one before.
        latest: u32,
        count_after_sweep: usize,
    }
}

impl Lists {
    pub fn intern(&mut self, cameras: &[u32]) -> u32 {
        // `==` would load the list whole, and so wait for all the stores that adding the last view made.
        if !(self.slots.in_use(self.latest) && self.get(self.latest).iter().eq(cameras)) {
            self.latest = self.by_content.get(cameras).copied().unwrap_or_else(|| {
                let (slot, list) = (self.slots.take(), Arc::<[u32]>::from(cameras));
                Arc::make_mut(&mut self.by_content).insert(list.clone(), slot);
                put(&mut self.lists, slot, list);
                slot
            });
        }
        self.latest
    }

    #[inline]
    pub fn get(&self, list: u32) -> &[u32] {
        &self.lists[list as usize]
    }

    pub fn span(&self) -> usize {
        self.lists.len()
    }

    /// How many may have fallen out of use.
    pub fn added_since_sweep(&self) -> usize {
        self.slots.count() - self.count_after_sweep
    }

    pub fn sweep(&mut self, referenced: &[bool]) {
        for slot in 0..self.span() as u32 {
            if self.slots.in_use(slot) && !referenced[slot as usize] {
                Arc::make_mut(&mut self.by_content).remove(&self.lists[slot as usize]);
                self.slots.release(slot);
            }
        }
        self.count_after_sweep = self.slots.count();
    }
}

/// Lists that no view has are saved too: their number times the sweeps, and those decide later handles.
#[cfg(feature = "save")]
mod saved {
    use super::{Arc, HashMap, Lists, Slots};
    use crate::base::codec::Occupied;
    use crate::base::codec::{Loaded, Reader, Writer, ensure};
    use crate::base::limits::MAX_VIEW_CAMERAS;

    impl Lists {
        pub(crate) fn has(&self, list: u32) -> bool {
            self.slots.in_use(list)
        }

        pub(crate) fn save(&self, out: &mut Writer) {
            out.put(&self.slots);
            out.put(&self.count_after_sweep);
            self.slots.iter().for_each(|list| out.each(self.get(list), |out, camera| out.put(camera)));
        }

        pub(crate) fn load(input: &mut Reader<'_>, cameras: &Occupied) -> Loaded<Self> {
            let (slots, count_after_sweep): (Slots, usize) = input.get()?;
            ensure(count_after_sweep <= slots.count(), "it counts too many camera lists")?;
            let (mut lists, mut by_content) = (vec![Arc::<[u32]>::from([]); slots.span()], HashMap::new());
            for slot in slots.iter() {
                let mut list: Vec<u32> = input.get()?;
                lists[slot as usize] = list.as_slice().into();
                list.sort_unstable();
                let sound = list.len() <= MAX_VIEW_CAMERAS
                    && list.is_sorted_by(|a, b| a < b)
                    && list.iter().all(|&camera| cameras.has(camera))
                    && by_content.insert(lists[slot as usize].clone(), slot).is_none();
                ensure(sound, "a list of cameras is unsound")?;
            }
            Ok(Self { slots, lists, by_content: Arc::new(by_content), latest: 0, count_after_sweep })
        }
    }
}
