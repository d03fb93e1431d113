//! Saving records and rows as their floats.

use std::ops::Range;

use super::columns::Columns;
use super::lanes::{Record, Sink, from_floats};
use super::math::{Quat, Vec3};
use crate::base::codec::Saved;
use crate::base::codec::{Loaded, Reader, Writer};
use crate::base::limits::MAX_METRES;

/// Saves kernels' records as their floats.
macro_rules! records {
    ($($name:ty),+) => {$(
        impl $crate::base::codec::Saved for $name {
            fn save(&self, out: &mut $crate::base::codec::Writer) {
                $crate::simd::lanes::Record::write(*self, out);
            }

            fn load(input: &mut $crate::base::codec::Reader<'_>) -> $crate::base::codec::Loaded<Self> {
                $crate::simd::saved::load_record(input)
            }
        }
    )+};
}
pub(crate) use records;

records!(Vec3<f32>, Quat<f32>);

impl Sink<f32> for Writer {
    fn put(&mut self, value: f32) {
        value.save(self);
    }
}

pub fn load_record<R: Record<Lanes = f32>>(input: &mut Reader<'_>) -> Loaded<R> {
    let mut values = [0.0; 64];
    for value in &mut values[..R::FIELDS] {
        *value = input.get()?;
    }
    Ok(from_floats(0.0, &values))
}

impl Columns {
    pub fn save_row(&self, row: usize, fields: Range<usize>, out: &mut Writer) {
        fields.for_each(|field| out.put(&self.get::<f32>(row, field)));
    }

    pub fn load_row(&mut self, row: usize, mut fields: Range<usize>, input: &mut Reader<'_>) -> Loaded {
        fields.try_for_each(|field| input.get::<f32>().map(|value| self.set(row, field, value)))
    }
}

/// Whether a position is within the world.
pub fn is_place(position: impl Into<[f32; 3]>) -> bool {
    position.into().iter().all(|part| part.abs() <= MAX_METRES)
}

pub fn is_rotation(rotation: [f32; 4]) -> bool {
    (Quat::from(rotation).dot(rotation.into()) - 1.0).abs() < 1e-3
}
