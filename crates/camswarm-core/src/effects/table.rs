//! The table of one effect: columns for its kernel, with a row for each view that has it.

use crate::page::Roster;
use crate::plain::plain_state;

use crate::table::{CHUNK, Column, Columns};

plain_state! {
    /// `T` is what a row has besides its columns.
    #[derive(Debug)]
    pub struct EffectTable<T> {
        pub roster: Roster<T>,
        pub columns: Columns,
    }
}

/// The views of a chunk's rows.
pub struct Sitters {
    pub first_row: usize,
    pub rows: usize,

    pub views: [u16; CHUNK],
}

impl<T: Copy> EffectTable<T> {
    pub fn new(fields: usize) -> Self {
        Self { roster: Roster::default(), columns: Columns::new(fields) }
    }

    /// The view's row, which holds `value` and zeros if it is new.
    #[inline]
    pub fn ensure(&mut self, view: u16, value: T) -> usize {
        let row = self.roster.ensure(view, value);
        if row == self.columns.rows() { self.columns.push() } else { row }
    }

    #[inline]
    pub fn remove(&mut self, view: u16) {
        if let Some(row) = self.roster.remove(view) {
            self.columns.swap_remove(row);
        }
    }

    #[inline]
    pub fn seats(&self, chunk: usize) -> Sitters {
        let mut seats = Sitters { first_row: chunk * CHUNK, rows: self.columns.rows_in(chunk), views: [0; CHUNK] };
        seats.views[..seats.rows].copy_from_slice(&self.roster.views()[seats.first_row..][..seats.rows]);

        seats
    }

    pub fn is_sound(&self, allowed: impl Fn(u16) -> bool) -> bool {
        let finite = |chunk: usize| {
            let rows = self.columns.rows_in(chunk);
            self.columns.chunk(chunk).iter().all(|Column(values)| values[..rows].iter().all(|value| value.is_finite()))
        };
        self.roster.is_sound(allowed)
            && self.columns.rows() == self.roster.rows.len()
            && (0..self.columns.chunks()).all(finite)
    }
}

/// Declares the table of one effect, with the calls that all of them have.
macro_rules! effect_table {
    ($(#[$meta:meta])* pub struct $name:ident($beside:ty, $fields:expr);) => {
        $crate::plain::plain_state! {
            $(#[$meta])*
            #[derive(Debug)]
            pub struct $name {
                pub(super) table: $crate::effects::table::EffectTable<$beside>,
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { table: $crate::effects::table::EffectTable::new($fields) }
            }
        }

        impl $name {
            pub fn count(&self) -> usize {
                self.table.columns.rows()
            }

            #[inline]
            pub fn has(&self, view: u16) -> bool {
                self.table.roster.row(view).is_some()
            }

            #[inline]
            pub fn remove(&mut self, view: u16) {
                self.table.remove(view);
            }

            pub fn is_sound(&self, allowed: impl Fn(u16) -> bool) -> bool {
                self.table.is_sound(allowed)
            }
        }
    };
}
pub(super) use effect_table;
