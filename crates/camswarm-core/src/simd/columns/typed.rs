//! Columns with names and sizes that the compiler checks.

use bytemuck::Pod;

use super::storage::Column;
use crate::simd::lanes::Record;

/// Columns that a record is loaded from or stored in. An array must have exactly one for each of its fields.
pub trait ColumnSet {
    fn holding<R: Record>(&self) -> &[Column];
    fn holding_mut<R: Record>(&mut self) -> &mut [Column];
}

impl ColumnSet for [Column] {
    #[inline(always)]
    fn holding<R: Record>(&self) -> &[Column] {
        &self[..R::FIELDS]
    }

    #[inline(always)]
    fn holding_mut<R: Record>(&mut self) -> &mut [Column] {
        &mut self[..R::FIELDS]
    }
}

impl<const N: usize> ColumnSet for [Column; N] {
    #[inline(always)]
    fn holding<R: Record>(&self) -> &[Column] {
        const { assert!(R::FIELDS == N, "these columns are for another record") };
        self
    }

    #[inline(always)]
    fn holding_mut<R: Record>(&mut self) -> &mut [Column] {
        const { assert!(R::FIELDS == N, "these columns are for another record") };
        self
    }
}

/// The first of some columns, as a struct that `columns!` declared.
#[inline(always)]
pub fn view_as<T: Pod>(columns: &mut [Column]) -> &mut T {
    &mut bytemuck::cast_slice_mut(&mut columns[..size_of::<T>() / size_of::<Column>()])[0]
}

/// Declares a struct with the columns of each field's record.
///
/// `struct State<F> in StateColumns` declares a record as well, so that the two cannot differ in their order.
macro_rules! columns {
    (@for $type:ty) => {
        [$crate::simd::columns::Column; {
            type F = f32;
            <$type as $crate::simd::lanes::Record>::FIELDS
        }]
    };
    ($(#[$meta:meta])* $vis:vis struct $record:ident<F> in $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)?
    }) => {
        $crate::simd::lanes::record! { $(#[$meta])* $vis struct $record<F> { $($(#[$field_meta])* $field: $type),+ } }
        $crate::simd::columns::columns! { $vis struct $name { $($field: $type),+ } }
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $vis struct $name {
            $(
                $(#[$field_meta])*
                pub $field: $crate::simd::columns::columns!(@for $type)
            ),+
        }
    };
}
pub(crate) use columns;
