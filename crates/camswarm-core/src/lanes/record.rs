//! Structs of lanes that load, store and select as one value.

use super::{Lanes, Quad};

/// Yields a record's fields in order.
pub trait Source<F> {
    fn take(&mut self) -> F;
}

/// Takes a record's fields in order.
pub trait Sink<F> {
    fn put(&mut self, value: F);
}

/// A struct whose fields are all lanes. Declare one with `record!`.
pub trait Record: Copy {
    type Lanes: Lanes;
    /// The number of floats in one row.
    const FIELDS: usize;

    fn read(source: &mut impl Source<Self::Lanes>) -> Self;
    fn write(self, sink: &mut impl Sink<Self::Lanes>);
    /// Combines two records field by field.
    fn zip(self, other: Self, combine: impl Fn(Self::Lanes, Self::Lanes) -> Self::Lanes + Copy) -> Self;

    #[inline(always)]
    fn zeroed(lanes: Self::Lanes) -> Self {
        Self::read(&mut Floats { lanes, values: &[0.0; 64] })
    }
}

impl<F: Lanes> Record for F {
    type Lanes = F;
    const FIELDS: usize = 1;

    #[inline(always)]
    fn read(source: &mut impl Source<F>) -> Self {
        source.take()
    }

    #[inline(always)]
    fn write(self, sink: &mut impl Sink<F>) {
        sink.put(self);
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(F, F) -> F + Copy) -> Self {
        combine(self, other)
    }
}

/// A record with no fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nothing<F>(std::marker::PhantomData<F>);

impl<F: Lanes> Record for Nothing<F> {
    type Lanes = F;
    const FIELDS: usize = 0;

    #[inline(always)]
    fn read(_: &mut impl Source<F>) -> Self {
        Self(std::marker::PhantomData)
    }

    #[inline(always)]
    fn write(self, _: &mut impl Sink<F>) {}

    #[inline(always)]
    fn zip(self, _: Self, _: impl Fn(F, F) -> F + Copy) -> Self {
        self
    }
}

#[inline(always)]
pub fn select<R: Record>(mask: <R::Lanes as Lanes>::Mask, yes: R, no: R) -> R {
    yes.zip(
        no,
        #[inline(always)]
        move |yes, no| R::Lanes::choose(mask, yes, no),
    )
}

struct Floats<'a, F> {
    lanes: F,
    values: &'a [f32],
}

impl<F: Lanes> Source<F> for Floats<'_, F> {
    #[inline(always)]
    fn take(&mut self) -> F {
        let value = self.values[0];
        self.values = &self.values[1..];
        self.lanes.splat(value)
    }
}

impl Sink<f32> for std::slice::IterMut<'_, f32> {
    #[inline(always)]
    fn put(&mut self, value: f32) {
        *self.next().expect("the record fits") = value;
    }
}

/// The same record in every lane.
#[inline(always)]
pub fn from_floats<R: Record>(lanes: R::Lanes, values: &[f32]) -> R {
    R::read(&mut Floats { lanes, values })
}

/// A record's fields, padded with zeros.
#[inline(always)]
pub fn to_floats<R: Record<Lanes = f32>, const N: usize>(record: R) -> [f32; N] {
    const { assert!(R::FIELDS <= N) };
    let mut values = [0.0; N];
    record.write(&mut values.iter_mut());
    values
}

struct Fields<F> {
    values: [F; 16],
    count: usize,
}

impl<F> Sink<F> for Fields<F> {
    #[inline(always)]
    fn put(&mut self, value: F) {
        self.values[self.count] = value;
        self.count += 1;
    }
}

/// Each lane's fields, padded with zeros.
#[inline(always)]
pub fn to_quads<R: Record, const N: usize>(lanes: R::Lanes, record: R) -> [[Quad; N]; 8] {
    let (mut fields, mut by_lane) = (Fields { values: [lanes.zero(); 16], count: 0 }, [[[0.0; 4]; N]; 8]);
    record.write(&mut fields);
    for (quad, &fields) in fields.values.as_chunks::<4>().0[..N].iter().enumerate() {
        let transposed = R::Lanes::transpose(fields);
        for (lane, quads) in by_lane[..R::Lanes::WIDTH].iter_mut().enumerate() {
            quads[quad] = R::Lanes::quad(&transposed, lane);
        }
    }
    by_lane
}

macro_rules! record {
    ($(#[$meta:meta])* $vis:vis struct $name:ident<F> { $($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $vis struct $name<F> {
            $($(#[$field_meta])* pub $field: $type),+
        }

        impl<F: $crate::lanes::Lanes> $crate::lanes::Record for $name<F> {
            type Lanes = F;
            const FIELDS: usize = 0 $(+ <$type as $crate::lanes::Record>::FIELDS)+;

            #[inline(always)]
            fn read(source: &mut impl $crate::lanes::Source<F>) -> Self {
                Self { $($field: $crate::lanes::Record::read(source)),+ }
            }

            #[inline(always)]
            fn write(self, sink: &mut impl $crate::lanes::Sink<F>) {
                $($crate::lanes::Record::write(self.$field, sink);)+
            }

            #[inline(always)]
            fn zip(self, other: Self, combine: impl Fn(F, F) -> F + Copy) -> Self {
                Self { $($field: $crate::lanes::Record::zip(self.$field, other.$field, combine)),+ }
            }
        }
    };
}
pub(crate) use record;
