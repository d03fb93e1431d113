//! The flat arrays that Python hands over, as rows.

use bytemuck::Pod;
use numpy::{Element, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::PyResult;

use crate::errors::error;

pub type Array<'py, T> = PyReadonlyArrayDyn<'py, T>;
pub type Out<'py, T> = PyReadwriteArrayDyn<'py, T>;
/// The bits of handles.
pub type Ids<'py> = Array<'py, u64>;

/// A value for each row, or one for all.
#[derive(Clone, Copy)]
pub struct Each<'a, T>(&'a [T]);

impl<'a, T: Pod> Each<'a, T> {
    pub fn new<E: Element + Pod>(array: &'a Array<'_, E>, rows: usize) -> PyResult<Self> {
        let values: &[T] = rows_of(array)?;
        if values.len() == rows || values.len() == 1 { Ok(Self(values)) } else { Err(misshapen()) }
    }

    pub fn one(value: &'a T) -> Self {
        Self(std::slice::from_ref(value))
    }

    #[inline]
    pub fn get(self, row: usize) -> T {
        self.0[row.min(self.0.len() - 1)]
    }

    /// The values as they were given, each with the first row that has it.
    pub fn given(self) -> impl Iterator<Item = (usize, T)> {
        self.0.iter().copied().enumerate()
    }
}

pub fn rows_of<'a, T: Pod, E: Element + Pod>(array: &'a Array<'_, E>) -> PyResult<&'a [T]> {
    bytemuck::try_cast_slice(array.as_slice()?).map_err(|_| misshapen())
}

/// Room for a result of this many rows.
pub fn room<'a, T: Pod, E: Element + Pod>(out: &'a mut Out<'_, E>, rows: usize) -> PyResult<&'a mut [T]> {
    let room = bytemuck::try_cast_slice_mut(out.as_slice_mut()?).ok();
    room.filter(|room| room.len() == rows).ok_or_else(misshapen)
}

/// The handles in an array, each with its row.
pub fn handles<H: From<u64>>(ids: &[u64]) -> impl Iterator<Item = (usize, H)> {
    ids.iter().map(|&id| H::from(id)).enumerate()
}

/// The slot of a handle of any kind.
#[inline]
pub fn slot(id: u64) -> usize {
    camswarm::ViewId::from_bits(id).slot()
}

/// By slot, the first row that has it, or -1.
pub fn rows_by_slot(ids: &[u64], slots: usize) -> Vec<i64> {
    let mut rows = vec![-1; slots];
    for (row, &id) in ids.iter().enumerate().rev() {
        rows.get_mut(slot(id)).into_iter().for_each(|place| *place = row as i64);
    }
    rows
}

fn misshapen() -> pyo3::PyErr {
    error("an array does not have the shape of its rows")
}
