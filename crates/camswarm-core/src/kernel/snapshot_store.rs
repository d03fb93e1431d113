//! The snapshots on their way from one body to another.

use crate::model::snapshot::SnapshotLanes;
use crate::simd::columns::{Batch, CHUNK};
use crate::simd::lanes::{Quad, SimdLanes, from_floats, scatter_quads, set_bits, to_floats, to_quads};
use crate::simd::math::Vec3;

#[derive(Debug, Default)]
pub struct SnapshotStore {
    snapshots: Vec<[Quad; 4]>,
    /// Each view's place in `snapshots`. It is stale for a view that has no snapshot in this tick.
    of_view: Vec<u16>,
}

impl SnapshotStore {
    pub fn reserve(&mut self, views: usize) {
        self.snapshots.reserve(views);
        self.of_view.resize(views, 0);
    }

    pub fn clear(&mut self) {
        self.snapshots.clear();
    }

    pub fn store(&mut self, view: u16, snapshot: SnapshotLanes<f32>) {
        self.push(view, bytemuck::cast(to_floats::<_, 16>(snapshot)));
    }

    pub fn set_forward(&mut self, view: u16, forward: Vec3<f32>) {
        let turned = to_floats::<_, 16>(SnapshotLanes { forward, ..self.of(view) });
        self.snapshots[usize::from(self.of_view[usize::from(view)])] = bytemuck::cast(turned);
    }

    #[inline(always)]
    fn push(&mut self, view: u16, quads: [Quad; 4]) {
        self.of_view[usize::from(view)] = self.snapshots.len() as u16;
        self.snapshots.push(quads);
    }

    #[inline(always)]
    fn get(&self, view: u16) -> &[Quad; 4] {
        &self.snapshots[usize::from(self.of_view[usize::from(view)])]
    }

    #[inline(always)]
    pub fn of(&self, view: u16) -> SnapshotLanes<f32> {
        from_floats(0.0, self.get(view).as_flattened())
    }

    /// Stores the snapshots of these rows of a chunk.
    #[inline(always)]
    pub fn scatter<F: SimdLanes>(
        &mut self,
        batch: Batch<F>,
        rows: u64,
        views: &[u16; CHUNK],
        snapshot: SnapshotLanes<F>,
    ) {
        if (rows & batch.all_rows()).count_ones() as usize == F::WIDTH {
            let first = self.snapshots.len();
            self.snapshots.resize(first + F::WIDTH, [[0.0; 4]; 4]);
            scatter_quads(batch.lanes, snapshot, &mut self.snapshots[first..]);
            return (0..F::WIDTH)
                .for_each(|lane| self.of_view[usize::from(views[batch.row(lane)])] = (first + lane) as u16);
        }
        let by_lane = to_quads::<_, 4>(batch.lanes, snapshot);
        for row in set_bits(rows & batch.all_rows()) {
            self.push(views[row], by_lane[row % F::WIDTH]);
        }
    }

    /// The snapshots of these rows of a chunk. The other lanes get some other view's.
    #[inline(always)]
    pub fn gather<F: SimdLanes>(&self, batch: Batch<F>, rows: u64, views: &[u16; CHUNK]) -> SnapshotLanes<F> {
        batch.gather(
            #[inline(always)]
            |row| if rows >> row & 1 == 1 { self.get(views[row]) } else { &self.snapshots[0] },
        )
    }
}
