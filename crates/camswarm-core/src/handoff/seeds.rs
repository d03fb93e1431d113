//! The snapshots on their way from one body to another.

use crate::lanes::{Lanes, Quad, from_floats, set_bits, to_floats, to_quads};
use crate::snapshot::Seed;
use crate::table::{Batch, CHUNK};

#[derive(Debug, Default)]
pub struct Seeds {
    seeds: Vec<[Quad; 4]>,
    /// By the view's place in its page. It is only good for the views that have one in this tick.
    of_view: Vec<u16>,
}

impl Seeds {
    pub fn reserve(&mut self, views: usize) {
        self.seeds.reserve(views);
        self.of_view.resize(views, 0);
    }

    pub fn clear(&mut self) {
        self.seeds.clear();
    }

    pub fn store(&mut self, view: u16, seed: Seed<f32>) {
        self.push(view, bytemuck::cast(to_floats::<_, 16>(seed)));
    }

    #[inline(always)]
    fn push(&mut self, view: u16, quads: [Quad; 4]) {
        self.of_view[usize::from(view)] = self.seeds.len() as u16;
        self.seeds.push(quads);
    }

    #[inline(always)]
    fn get(&self, view: u16) -> &[Quad; 4] {
        &self.seeds[usize::from(self.of_view[usize::from(view)])]
    }

    #[inline(always)]
    pub fn has_angles(&self, view: u16) -> bool {
        from_floats::<Seed<f32>>(0.0, self.get(view).as_flattened()).has_angles.is_set()
    }

    /// Stores the snapshots of these rows of a chunk.
    #[inline(always)]
    pub fn scatter<F: Lanes>(&mut self, batch: Batch<F>, rows: u64, views: &[u16; CHUNK], seed: Seed<F>) {
        let by_lane = to_quads::<_, 4>(batch.lanes, seed);
        for row in set_bits(rows & batch.all_rows()) {
            self.push(views[row], by_lane[row % F::WIDTH]);
        }
    }

    /// The snapshots of these rows of a chunk. The other lanes get any.
    #[inline(always)]
    pub fn gather<F: Lanes>(&self, batch: Batch<F>, rows: u64, views: &[u16; CHUNK]) -> Seed<F> {
        batch.gather(
            #[inline(always)]
            |row| if rows >> row & 1 == 1 { self.get(views[row]) } else { &self.seeds[0] },
        )
    }
}
