//! The numbers in which the definitions that share a table differ, packed tightly.
//!
//! Variants of a camera tend to differ in few, so most rows gather one cache line and not their whole [`Tuning`].

use bytemuck::{Pod, Zeroable};

use super::tuning::Tuning;
use crate::base::reuse::reusing_clone;
use crate::simd::lanes::{Quad, set_bits};

/// A cache line of one definition's differing quads.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [Quad; 4]);

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Varying {
        /// By table: one of its definitions, and a bit for each quad in which another differs from that.
        by_table: Vec<Option<(u32, u64)>>,
        /// The first four of each definition's differing quads, then the next four of each, and so on.
        lines: Vec<Line>,
        /// The definitions that it has room for.
 room: usize,
        /// Whether no tuning has changed since the last update.
        pub is_current: bool,
    }
}

fn quads(tuning: &Tuning) -> &[[u32; 4]] {
    bytemuck::cast_slice(tuning.numbers.quads())
}

/// A bit for each quad in which two differ.
fn differences(one: &Tuning, other: &Tuning) -> u64 {
    quads(one).iter().zip(quads(other)).rfold(0, |bits, (one, other)| bits * 2 + u64::from(one != other))
}

impl Varying {
    pub fn update(&mut self, table_count: usize, tables: impl Iterator<Item = u16> + Clone, tunings: &[Tuning]) {
        self.by_table.clear();
        // A free definition names the first table, even if there is none.
        self.by_table.resize(table_count.max(1), None);
        for ((table, tuning), slot) in tables.clone().zip(tunings).zip(0..) {
            let (sample, differing) = self.by_table[usize::from(table)].get_or_insert((slot, 0));
            *differing |= differences(tuning, &tunings[*sample as usize]);
        }
        let most = self.by_table.iter().flatten().map(|(_, differing)| differing.count_ones()).max().unwrap_or(0);
        (self.room, self.is_current) = (tunings.len() + tunings.len() / 4, true);
        self.lines.clear();
        self.lines.resize(most.div_ceil(4) as usize * self.room, Line::zeroed());
        tables.zip(tunings).enumerate().for_each(|(slot, (table, tuning))| self.fill(slot, table, tuning));
    }

    fn fill(&mut self, slot: usize, table: u16, tuning: &Tuning) {
        for (rank, quad) in set_bits(self.differing(table)).enumerate() {
            self.lines[rank / 4 * self.room + slot].0[rank % 4] = bytemuck::cast(quads(tuning)[quad]);
        }
    }

    /// Takes in a new definition, which needs no update of the others if it differs only as they do.
    pub fn take_in(&mut self, slot: u32, table: u16, tunings: &[Tuning]) {
        let (own, known) = (&tunings[slot as usize], self.by_table.get(usize::from(table)).copied().flatten());
        self.is_current = self.is_current
            && (slot as usize) < self.room
            && self.by_table.iter().flatten().all(|&(sample, _)| sample != slot)
            && known.is_some_and(|(sample, differing)| differences(own, &tunings[sample as usize]) & !differing == 0);
        if self.is_current {
            self.fill(slot as usize, table, own);
        }
    }

    /// A bit for each quad in which a table's definitions differ.
    #[inline]
    pub fn differing(&self, table: u16) -> u64 {
        self.by_table[usize::from(table)].map_or(0, |(_, differing)| differing)
    }

    /// The `nth` four differing quads, by definition. It is empty if no table has that many.
    #[inline]
    pub fn lines(&self, nth: usize) -> &[Line] {
        self.lines.get(nth * self.room..(nth + 1) * self.room).unwrap_or_default()
    }
}
