//! Struct-of-arrays storage, and the batches in which passes walk it.

mod batch;
mod bits;
mod chains;
mod fan;
mod refillable;
mod sparse_set;
mod spill;
mod storage;
mod typed;

pub use batch::{Batch, Batches, batches, batches_with};
pub use bits::{Bits, bit_range, rows_where};
pub use chains::{Chain, Chains};
pub use fan::{FAN, Fan};
pub use refillable::Refillable;
pub use sparse_set::SparseSet;
pub use storage::{CHUNK, Column, Columns, copy_rows, grow, grow_by_one, trim};
pub(crate) use typed::columns;
pub use typed::{ColumnSet, view_as};
