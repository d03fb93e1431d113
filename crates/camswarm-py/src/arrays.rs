//! The usual cases of two checks that every tick makes. A step leaves the caches cold, and numpy's several calls for
//! each then cost a tenth of a tick of 100,000 views. Anything else gives `None`, and goes numpy's way.

#[pyo3::pymodule]
pub mod arrays {
    use numpy::{Element, PyArray1, PyArrayMethods, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    use crate::rows::{Array, Ids};

    fn in_order<'a, T: Element>(array: &'a Array<'_, T>) -> Option<&'a [T]> {
        array.as_slice().ok().filter(|_| array.is_c_contiguous())
    }

    fn are_finite(numbers: &[f32]) -> bool {
        // Without an early exit, this is vector code.
        numbers.iter().fold(true, |so_far, number| so_far & number.is_finite())
    }

    /// A contiguous array of floats in 32 bits, if all are finite there.
    #[pyfunction]
    fn finite<'py>(array: Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
        let Ok(wide) = array.extract::<Array<'_, f64>>() else {
            return are_finite(in_order(&array.extract::<Array<'_, f32>>().ok()?)?).then_some(array);
        };
        let narrow: Vec<f32> = in_order(&wide)?.iter().map(|&number| number as f32).collect();
        let narrow = are_finite(&narrow).then(|| PyArray1::from_vec(array.py(), narrow))?;
        narrow.reshape(wide.shape()).ok().map(Bound::into_any)
    }

    /// The handles whose byte in a contiguous mask is set.
    #[pyfunction]
    fn masked<'py>(py: Python<'py>, ids: Ids<'_>, mask: Array<'_, u8>) -> Option<Bound<'py, PyArray1<u64>>> {
        let (ids, mask) = (in_order(&ids)?, in_order(&mask).filter(|_| mask.shape() == ids.shape())?);
        // Rows are listed first, so that the scattered reads of their handles overlap.
        let (mut rows, (words, rest)) = (Vec::new(), mask.as_chunks::<8>());
        for (place, &word) in words.iter().enumerate() {
            let mut set = u64::from_le_bytes(word);
            while set != 0 {
                let byte = set.trailing_zeros() / 8;
                rows.push(8 * place + byte as usize);
                set &= !(0xff << (8 * byte));
            }
        }
        rows.extend((mask.len() - rest.len()..mask.len()).filter(|&row| mask[row] != 0));
        let kept = rows.into_iter().map(|row| ids[row]).collect();
        Some(PyArray1::from_vec(py, kept))
    }
}
