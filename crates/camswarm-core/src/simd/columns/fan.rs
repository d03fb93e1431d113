//! Eight records side by side, as the branches of a tree's node are kept so that they can be tested in lanes.

use crate::simd::lanes::{Record, SimdLanes, Source, to_floats};

pub const FAN: usize = 8;

/// `FAN` records, field by field.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Fan<const FIELDS: usize>([[f32; FAN]; FIELDS]);

struct Cursor<'a, F>(F, std::slice::Iter<'a, [f32; FAN]>, usize);

impl<F: SimdLanes> Source<F> for Cursor<'_, F> {
    #[inline(always)]
    fn take(&mut self) -> F {
        self.0.load(&self.1.next().expect("the record fits")[self.2..])
    }
}

impl<const FIELDS: usize> Fan<FIELDS> {
    /// `filler` takes the places that are left.
    pub fn new<R: Record<Lanes = f32>>(records: &[R], filler: R) -> Self {
        let rows: [[f32; FIELDS]; FAN] = std::array::from_fn(|at| to_floats(*records.get(at).unwrap_or(&filler)));
        Self(std::array::from_fn(|field| rows.map(|row| row[field])))
    }

    /// The records from `first` on.
    #[inline(always)]
    pub fn load<R: Record<Lanes: SimdLanes>>(&self, lanes: R::Lanes, first: usize) -> R {
        const { assert!(R::Lanes::WIDTH <= FAN, "a fan takes narrow lanes") };
        R::read(&mut Cursor(lanes, self.0.iter(), first))
    }
}
