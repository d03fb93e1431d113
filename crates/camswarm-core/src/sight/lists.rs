//! A list for each view, end to end, and filling such lists on several threads.

use std::ops::Range;

use super::tree::{Frontier, Tree};
use super::viewers::{Viewers, cone_of};
use crate::base::error::Error;
use crate::simd::lanes::{SimdLanes, with_lanes};

#[derive(Clone, Debug)]
pub struct Lists<T> {
    /// Where each list starts, and where the last one ends.
    pub offsets: Vec<u32>,
    pub items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { offsets: vec![0], items: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    /// It is empty past the last.
    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        match self.offsets.get(list..) {
            Some(&[start, end, ..]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }

    pub fn parts(&self) -> (&[u32], &[T]) {
        (&self.offsets, &self.items)
    }

    pub fn clear(&mut self) {
        self.offsets.truncate(1);
        self.items.clear();
    }

    /// Ends a list with the items that were pushed since the last.
    #[inline]
    pub fn end_list(&mut self) {
        self.offsets.push(self.items.len() as u32);
    }

    /// Becomes all the lists of these parts.
    pub fn join<'a>(&mut self, parts: impl Iterator<Item = &'a Self> + Clone)
    where
        T: 'a,
    {
        self.clear();
        self.items.reserve_exact(parts.clone().map(|part| part.items.len()).sum());
        for part in parts {
            let before = self.items.len() as u32;
            self.offsets.extend(part.offsets[1..].iter().map(|offset| before + offset));
            self.items.extend_from_slice(&part.items);
        }
    }
}

impl Viewers<'_> {
    /// Has each stretch of slots fill a part of its own.
    pub(super) fn fill_parts<Part: Default + Send, Scratch: Default + Send>(
        &self,
        cost: usize,
        parts: &mut Vec<Part>,
        fill: impl Fn(Range<usize>, &mut Part, &mut Scratch) + Sync,
    ) {
        let stretches = self.stretches(cost);
        parts.resize_with(stretches.len(), Part::default);
        self.spread(cost, stretches.zip(parts), Scratch::default, |(slots, part), scratch| fill(slots, part, scratch));
    }

    /// Refuses to list more than `limit` in all, with at most `most` for a view. It counts only if that may happen.
    pub(super) fn check_room(&self, tree: &Tree, most: usize, what: &'static str, limit: usize) -> Result<(), Error> {
        if self.world.views.count().saturating_mul(most.min(tree.ids.len())) <= limit {
            return Ok(());
        }
        let (level, cost) = (self.execution.effective_level(), 300);
        let count = |slots, (open, total): &mut (Frontier, usize)| {
            if *total > limit {
                return;
            }
            self.each_cones(slots, &mut |lenses, cones| {
                with_lanes!(level, |lanes| for row in 0..lenses.rows {
                    let mut seen = 0;
                    tree.walk(
                        &cone_of(lanes.narrow(), cones, row),
                        open,
                        #[inline(always)]
                        |height, _, branches| seen += branches.count_ones() as usize * Tree::run(height),
                    );
                    *total = total.saturating_add(seen.min(most));
                });
            });
        };
        let totals = self.spread(cost, self.stretches(cost), Default::default, count);
        let total = totals.iter().fold(0_usize, |sum, (_, total)| sum.saturating_add(*total));
        if total <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
    }
}
