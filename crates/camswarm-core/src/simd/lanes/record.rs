//! Structs of lanes that load, store and select as one value.

use super::{Lanes, Quad, SimdLanes, WIDEST, each_lane};
use crate::base::limits::MAX_STATE_FLOATS;

/// Yields a record's fields in order.
pub trait Source<F> {
    fn take(&mut self) -> F;
}

/// Takes a record's fields in order.
pub trait Sink<F> {
    fn put(&mut self, value: F);
}

/// Lanes, or a struct whose fields are all records. Declare one with `record!`, which is the only way to implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no record of lanes",
    note = "state, parameters and the fields of a `record!` are `F`, `Vec3<F>`, `Quat<F>` or another `record!` over `F`"
)]
pub trait Record: Copy {
    /// What its fields are made of.
    type Lanes: Lanes;
    /// The number of floats in one row.
    const FIELDS: usize;

    #[doc(hidden)]
    fn read(source: &mut impl Source<Self::Lanes>) -> Self;
    #[doc(hidden)]
    fn write(self, sink: &mut impl Sink<Self::Lanes>);
    /// Combines two records field by field.
    #[doc(hidden)]
    fn zip(self, other: Self, combine: impl Fn(Self::Lanes, Self::Lanes) -> Self::Lanes + Copy) -> Self;

    /// All zeros. `lanes` may be any value.
    #[inline(always)]
    fn zeroed(lanes: Self::Lanes) -> Self {
        Self::read(&mut Zeros(lanes))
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

/// A record with no fields, for a kernel that has no `State` or no `Params`.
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

/// One record after another, for a kernel that wraps another.
#[derive(Clone, Copy, Debug)]
pub struct Both<A, B> {
    pub inner: A,
    pub own: B,
}

impl<A: Record, B: Record<Lanes = A::Lanes>> Record for Both<A, B> {
    type Lanes = A::Lanes;
    const FIELDS: usize = A::FIELDS + B::FIELDS;

    #[inline(always)]
    fn read(source: &mut impl Source<A::Lanes>) -> Self {
        Self { inner: A::read(source), own: B::read(source) }
    }

    #[inline(always)]
    fn write(self, sink: &mut impl Sink<A::Lanes>) {
        self.inner.write(sink);
        self.own.write(sink);
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(A::Lanes, A::Lanes) -> A::Lanes + Copy) -> Self {
        Self { inner: self.inner.zip(other.inner, combine), own: self.own.zip(other.own, combine) }
    }
}

/// `yes` in the lanes where the mask is set, and `no` in the others. This is how a formula branches.
#[inline(always)]
pub fn select<R: Record>(mask: <R::Lanes as Lanes>::Mask, yes: R, no: R) -> R {
    yes.zip(
        no,
        #[inline(always)]
        move |yes, no| R::Lanes::choose(mask, yes, no),
    )
}

struct Zeros<F>(F);

impl<F: Lanes> Source<F> for Zeros<F> {
    #[inline(always)]
    fn take(&mut self) -> F {
        self.0.zero()
    }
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

/// The record with these fields in every lane.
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

/// The same record in every lane. `One` is `Many` over `f32`.
#[inline(always)]
pub fn broadcast<One: Record<Lanes = f32>, Many: Record>(lanes: Many::Lanes, record: One) -> Many {
    const { assert!(One::FIELDS == Many::FIELDS) };
    from_floats(lanes, &to_floats::<_, MAX_STATE_FLOATS>(record))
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
pub fn to_quads<R: Record<Lanes: SimdLanes>, const N: usize>(lanes: R::Lanes, record: R) -> [[Quad; N]; WIDEST] {
    let mut by_lane = [[[0.0; 4]; N]; WIDEST];
    scatter_quads(lanes, record, &mut by_lane);
    by_lane
}

/// [`to_quads`], into the first places of a list.
#[inline(always)]
pub fn scatter_quads<R: Record<Lanes: SimdLanes>, const N: usize>(
    lanes: R::Lanes,
    record: R,
    by_lane: &mut [[Quad; N]],
) {
    let (mut fields, by_lane) = (Fields { values: [lanes.zero(); 16], count: 0 }, &mut by_lane[..R::Lanes::WIDTH]);
    record.write(&mut fields);
    let (pairs, last) = fields.values.as_chunks::<4>().0[..N].as_chunks::<2>();
    for (pair, &fields) in pairs.iter().enumerate() {
        R::Lanes::scatter_two(
            fields,
            #[inline(always)]
            |lane, quads| by_lane[lane].as_chunks_mut().0[pair] = quads,
        );
    }
    if let [fields] = *last {
        let transposed = R::Lanes::transpose(fields);
        each_lane::<R::Lanes>(
            #[inline(always)]
            |lane| by_lane[lane][N - 1] = R::Lanes::quad(&transposed, lane),
        );
    }
}

/// Declares a struct of lanes, such as a kernel's `State` or `Params`.
///
/// Write it as `pub struct Name<F> { field: Type, ... }`. A field's type is `F`, or a record such as `Vec3<F>`. The
/// struct is `Copy`, `Debug`, `Default` and `PartialEq`, and its fields are public.
#[macro_export]
macro_rules! __record {
    ($(#[$meta:meta])* $vis:vis struct $name:ident<F> { $($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $vis struct $name<F> {
            $($(#[$field_meta])* pub $field: $type),+
        }

        impl<F: $crate::simd::lanes::Lanes> $crate::simd::lanes::Record for $name<F> {
            type Lanes = F;
            const FIELDS: usize = 0 $(+ <$type as $crate::simd::lanes::Record>::FIELDS)+;

            #[inline(always)]
            fn read(source: &mut impl $crate::simd::lanes::Source<F>) -> Self {
                Self { $($field: $crate::simd::lanes::Record::read(source)),+ }
            }

            #[inline(always)]
            fn write(self, sink: &mut impl $crate::simd::lanes::Sink<F>) {
                $($crate::simd::lanes::Record::write(self.$field, sink);)+
            }

            #[inline(always)]
            fn zip(self, other: Self, combine: impl Fn(F, F) -> F + Copy) -> Self {
                Self { $($field: $crate::simd::lanes::Record::zip(self.$field, other.$field, combine)),+ }
            }
        }
    };
}
pub(crate) use __record as record;
