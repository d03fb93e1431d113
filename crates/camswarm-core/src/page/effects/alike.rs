//! The settings that all rows of a chunk share, which spares its passes half of their columns.

use super::frame::EffectRows;
use super::table::{CollisionRow, Effect, EffectTable};
use crate::simd::columns::{Batch, CHUNK, Column, Columns, rows_where};
use crate::simd::lanes::{Record, SimdLanes, broadcast, record};
use crate::simd::math::Vec3;
use crate::simd::prefetch::Ahead;
use crate::stages::effects::collision::{Clearance, PullIn};
use crate::stages::effects::guard::Promise;
use crate::stages::effects::noise::Loudness;

record! {
    /// The first columns of a [`CollisionRow`].
    pub struct Fitting<F> { clearance: Clearance<F>, near: F }
}

/// Where a [`CollisionRow`] has what a pull has carried over, which is its last field.
const CARRIED: usize = CollisionRow::<f32>::FIELDS - Vec3::<f32>::FIELDS;

#[derive(Clone, Copy, Debug, Default)]
pub struct Alike {
    /// Whether the rest is up to date. Whatever changes a row's settings takes this back.
    pub is_known: bool,
    /// The fitting of every row with collision, if none of them carries anything either.
    pub fitting: Option<Fitting<f32>>,
    /// The promise of every row with a guard.
    pub promise: Option<Promise<f32>>,
    /// The loudness of every row with noise.
    pub loudness: Option<Loudness<f32>>,
    /// Whether every guard is known to have neither turned nor widened its view. The guard's pass keeps this true.
    pub are_guards_idle: bool,
}

/// The record that all these rows have in the first of some columns, bit for bit.
fn sole<R: Record<Lanes = f32>>(columns: &[Column], rows: u64) -> Option<R> {
    let first = rows.trailing_zeros() as usize % CHUNK;
    let others = |Column(values): &Column| rows_where(|row| values[row].to_bits() != values[first].to_bits());
    columns[..R::FIELDS].iter().all(|column| others(column) & rows == 0).then(|| Batch::single(first).load(columns))
}

/// Whether these rows have nothing but zero bits in some columns.
#[inline(always)]
pub fn are_zero(columns: &[Column], rows: u64) -> bool {
    columns.iter().all(|Column(values)| rows_where(|row| values[row].to_bits() != 0) & rows == 0)
}

impl EffectTable {
    #[inline]
    pub fn find_alike(&mut self, chunk: usize, shortcuts: bool) {
        if !shortcuts {
            self.chunks[chunk].alike = Alike::default();
        } else if !self.chunks[chunk].alike.is_known {
            self.chunks[chunk].alike = self.compare_rows(chunk);
        }
    }

    fn compare_rows(&self, chunk: usize) -> Alike {
        let of = |effect: Effect| {
            let rows = self.chunks[chunk].has[effect];
            (rows != 0).then(|| (self.columns[effect as usize].chunk(chunk), rows))
        };
        let carries_nothing = |&(columns, rows): &(&[Column], u64)| are_zero(&columns[CARRIED..], rows);
        let fitting = of(Effect::Collision).and_then(|own| sole(own.0, own.1).filter(|_| carries_nothing(&own)));
        let promise = of(Effect::Guard).and_then(|(columns, rows)| sole(columns, rows));
        Alike {
            is_known: true,
            fitting,
            promise,
            loudness: of(Effect::Noise).and_then(|(columns, rows)| sole(columns, rows)),
            are_guards_idle: false,
        }
    }
}

impl EffectRows<'_> {
    #[inline(always)]
    pub fn collision<F: SimdLanes>(&self, batch: Batch<F>, columns: &[Column]) -> CollisionRow<F> {
        let Some(fitting) = self.chunk.alike.fitting else { return batch.load(columns) };
        let Fitting { clearance, near } = broadcast(batch.lanes, fitting);
        let pull_in = batch.load::<CollisionRow<F>>(columns).pull_in;
        CollisionRow { clearance, near, pull_in: PullIn { carried: Vec3::zeroed(batch.lanes), ..pull_in } }
    }

    /// A step leaves what is carried as it is, so those columns stay clean.
    #[inline(always)]
    pub fn store_pull<F: SimdLanes>(batch: Batch<F>, columns: &mut [Column], pull_in: PullIn<F>) {
        batch.store_first(&mut columns[Fitting::<F>::FIELDS..CARRIED], pull_in);
    }

    /// The part of the next chunk's collisions that it will need if it is like this one, and the bytes of that a row.
    #[inline(always)]
    pub fn next_collisions(&self, table: &Columns, chunk: usize) -> (Ahead, usize) {
        let (start, bytes) = next_unshared::<CollisionRow<f32>, _>(self.chunk.alike.fitting, table, chunk);
        (start, if self.chunk.alike.fitting.is_some() { bytes - size_of::<Vec3<f32>>() } else { bytes })
    }
}

/// The record in the first of some columns, which are not read if it is `shared`.
#[inline(always)]
pub fn load_shared<R: Record<Lanes: SimdLanes>>(
    batch: Batch<R::Lanes>,
    shared: Option<impl Record<Lanes = f32>>,
    columns: &[Column],
) -> R {
    match shared {
        Some(shared) => broadcast(batch.lanes, shared),
        None => batch.load(columns),
    }
}

/// The columns of the next chunk's `Row`s that come after any that are `shared`, and the bytes of those a row.
#[inline(always)]
pub fn next_unshared<Row: Record, Shared: Record>(
    shared: Option<Shared>,
    table: &Columns,
    chunk: usize,
) -> (Ahead, usize) {
    let skipped = if shared.is_some() { Shared::FIELDS } else { 0 };
    (table.ahead(chunk + 1).after(skipped * size_of::<Column>()), (Row::FIELDS - skipped) * size_of::<f32>())
}
