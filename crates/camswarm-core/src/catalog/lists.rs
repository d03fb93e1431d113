//! The views' camera lists. Views with the same list share it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::handle::{Slots, put};
use crate::plain::plain_state;

plain_state! {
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
        if !(self.slots.in_use(self.latest) && self.get(self.latest) == cameras) {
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
