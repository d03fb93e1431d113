//! The numbers in which the definitions that share a table differ, packed tightly.
//!
//! Variants of a camera tend to differ in few, so most rows gather one cache line and not their whole [`Tuning`].

use bytemuck::{Pod, Zeroable};

use super::{Definition, Tuning};
use crate::lanes::{Quad, set_bits};
use crate::plain::plain_state;

/// The quads at the start of a [`Tuning`] that a frame has columns for.
pub const FRAME_QUADS: usize = 13;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [Quad; 4]);

plain_state! {
    #[derive(Debug, Default)]
    pub struct Variety {
        /// By table: one of its definitions, and a bit for each quad in which another differs from that.
        by_table: Vec<Option<(u32, u64)>>,
        /// The first four of each definition's differing quads, then the next four of each, and so on.
        lines: Vec<Line>,
        definitions: usize,
        /// Whether no tuning has changed since.
        pub is_current: bool,
    }
}

fn quads(tuning: &Tuning) -> &[[u32; 4]] {
    &bytemuck::cast_slice(std::slice::from_ref(tuning))[..FRAME_QUADS]
}

impl Variety {
    pub fn update(&mut self, tables: usize, definitions: &[Definition], tunings: &[Tuning]) {
        self.by_table.clear();
        self.by_table.resize(tables, None);
        for ((definition, tuning), slot) in definitions.iter().zip(tunings).zip(0..) {
            let (sample, differing) = self.by_table[usize::from(definition.table)].get_or_insert((slot, 0));
            for (quad, (own, other)) in quads(tuning).iter().zip(quads(&tunings[*sample as usize])).enumerate() {
                *differing |= u64::from(own != other) << quad;
            }
        }
        let most = self.by_table.iter().flatten().map(|(_, differing)| differing.count_ones()).max().unwrap_or(0);
        self.lines.clear();
        self.lines.resize(most.div_ceil(4) as usize * tunings.len(), Line::zeroed());
        (self.definitions, self.is_current) = (tunings.len(), true);
        for (slot, (definition, tuning)) in definitions.iter().zip(tunings).enumerate() {
            for (rank, quad) in set_bits(self.differing(definition.table)).enumerate() {
                self.lines[rank / 4 * tunings.len() + slot].0[rank % 4] = bytemuck::cast(quads(tuning)[quad]);
            }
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
        self.lines.get(nth * self.definitions..(nth + 1) * self.definitions).unwrap_or_default()
    }
}
