//! Lending numpy's columns to Arrow's readers, through the C stream interface.

use std::ptr::NonNull;
use std::sync::Arc;

use arrow_array::types::{Float32Type, Float64Type, Int32Type, Int64Type, UInt32Type, UInt64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, DictionaryArray, PrimitiveArray, StringArray};
use arrow_buffer::{Buffer, NullBuffer};
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::error;

/// A column's name, its values, the names that those are the numbers of, and which rows have one.
#[derive(FromPyObject)]
struct Column<'py>(String, Bound<'py, PyAny>, Option<Vec<String>>, Option<PyReadonlyArray1<'py, bool>>);

impl Column<'_> {
    fn nulls(&self) -> PyResult<Option<NullBuffer>> {
        self.3.as_ref().map(|present| Ok(NullBuffer::from(present.as_slice()?))).transpose()
    }

    /// `None` if its values are of another type.
    fn lent<T: ArrowPrimitiveType<Native: Element>>(&self) -> PyResult<Option<PrimitiveArray<T>>> {
        let Ok(array) = self.1.cast::<PyArray1<T::Native>>() else { return Ok(None) };
        let values = array.try_readonly()?;
        let values = values.as_slice()?;
        let owner = Arc::new(std::panic::AssertUnwindSafe(self.1.clone().unbind()));
        // SAFETY: the buffer keeps the array alive, and numpy does not resize one that has another reference.
        let buffer =
            unsafe { Buffer::from_custom_allocation(NonNull::from(values).cast(), size_of_val(values), owner) };
        PrimitiveArray::try_new(buffer.into(), self.nulls()?).map(Some).map_err(error)
    }

    fn to_arrow(&self) -> PyResult<ArrayRef> {
        if let Some((names, numbers)) = self.2.as_ref().zip(self.lent::<Int32Type>()?) {
            let names = Arc::new(StringArray::from_iter_values(names));
            return Ok(Arc::new(DictionaryArray::try_new(numbers, names).map_err(error)?));
        }
        macro_rules! try_each {
            ($($type:ty),*) => {$(
                if let Some(numbers) = self.lent::<$type>()? {
                    return Ok(Arc::new(numbers));
                }
            )*};
        }
        try_each!(Float32Type, Float64Type, Int32Type, Int64Type, UInt32Type, UInt64Type);
        let flags: PyReadonlyArray1<'_, bool> = self.1.extract()?;
        Ok(Arc::new(BooleanArray::new(flags.as_slice()?.into(), self.nulls()?)))
    }
}

#[pyo3::pymodule]
pub mod arrow {
    use arrow_array::ffi_stream::FFI_ArrowArrayStream;
    use arrow_array::{RecordBatch, RecordBatchIterator};
    use pyo3::types::PyCapsule;

    use super::*;

    #[pyfunction]
    fn stream<'py>(py: Python<'py>, columns: Vec<Column<'_>>) -> PyResult<Bound<'py, PyCapsule>> {
        let fields = columns.iter().map(|column| Ok((&column.0, column.to_arrow()?, true)));
        let batch = RecordBatch::try_from_iter_with_nullable(fields.collect::<PyResult<Vec<_>>>()?).map_err(error)?;
        let schema = batch.schema();
        let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new([Ok(batch)], schema)));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }
}
