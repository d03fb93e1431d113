//! Walking all views for a query: their lenses a chunk at a time, and stretches of them on each thread.

use std::ops::Range;

use bytemuck::Zeroable;

use super::cone::{Angle, Aperture, Cone, Optics, Planes, Sphere};
use super::placed::Placed;
use crate::kernel::marks::Mark;
use crate::model::input::Adjustments;
use crate::model::pose::{Pose, PoseLanes};
use crate::page::Page;
use crate::page::views::PAGE;
use crate::shared::catalog::Catalog;
use crate::shared::execution::Execution;
use crate::simd::columns::{Batch, Batches, CHUNK, Column, batches};
use crate::simd::lanes::{Quad, Record, SimdLanes, broadcast, with_lanes};
use crate::simd::math::sin_cos;
use crate::simd::prefetch::Ahead;
use crate::world::World;

/// The views of a finished step, ready to be asked.
#[derive(Clone, Copy)]
pub struct Viewers<'a> {
    pub world: &'a World,
    pub execution: Execution,
    /// How far each side of every frustum is moved out, 0 to 90 degrees.
    pub margin_deg: f32,
    /// By slot, the views that are asked. The others count as holes.
    pub among: Option<&'a [bool]>,
}

/// A chunk of neighbouring slots. Those past its end are holes.
pub struct Lenses<'a> {
    pub first: usize,
    pub rows: usize,
    pub poses: &'a [Pose; CHUNK],
    pub optics: &'a [Column; Optics::<f32>::FIELDS],
}

impl Lenses<'_> {
    #[inline(always)]
    pub fn batches<F: SimdLanes>(&self, lanes: F) -> impl Batches<F> {
        batches(lanes, self.rows)
            .prefetching(Ahead::at(self.poses).after(2 * size_of_val(self.poses)), size_of::<Pose>())
    }

    #[inline(always)]
    pub fn poses<F: SimdLanes>(&self, batch: Batch<F>) -> PoseLanes<F> {
        let quads: &[[Quad; 2]; CHUNK] = bytemuck::cast_ref(self.poses);
        batch.gather(
            #[inline(always)]
            |row| &quads[row],
        )
    }
}

/// The cones of a chunk.
pub struct Cones {
    planes: [Column; Planes::<f32>::FIELDS],
    /// They count only if there are `heights`.
    apertures: [Column; Aperture::<f32>::FIELDS],
    pub heights: Option<Heights>,
}

/// The height of each orthographic picture of a chunk, in metres, and 0 for the other slots.
pub type Heights = [Column; 1];

impl Cones {
    #[inline(always)]
    pub fn load<F: SimdLanes>(&self, batch: Batch<F>) -> Cone<F> {
        let aperture = if self.heights.is_some() { Some(batch.load(&self.apertures)) } else { None };
        Cone { planes: batch.load(&self.planes), aperture }
    }
}

/// One row's cone in every lane.
#[inline(always)]
pub fn cone_of<F: SimdLanes>(lanes: F, cones: &Cones, row: usize) -> Cone<F> {
    let one = Batch::single(row);
    let aperture = if cones.heights.is_some() {
        Some(broadcast(lanes, one.load::<Aperture<f32>>(&cones.apertures)))
    } else {
        None
    };
    Cone { planes: broadcast(lanes, one.load::<Planes<f32>>(&cones.planes)), aperture }
}

impl Viewers<'_> {
    /// The number of slots, holes included.
    pub fn span(&self) -> usize {
        self.world.poses().len()
    }

    #[inline]
    pub(super) fn asks(&self, slot: usize) -> bool {
        self.among.is_none_or(|among| among[slot])
    }

    /// Each target's bounding sphere as the last step saw it, by slot.
    pub(super) fn target_spheres(&self) -> Vec<Sphere<f32>> {
        let targets = &self.world.targets;
        let sphere =
            |slot| if targets.slots.in_use(slot) { Placed::target(targets, slot).sphere() } else { Sphere::NOTHING };
        (0..targets.slots.span() as u32).map(sphere).collect()
    }

    /// Stretches of slots that each lie within a page, for work of about this many nanoseconds a view.
    pub(super) fn stretches(&self, cost: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send + use<> {
        let (span, length) = (self.span(), self.stretch(cost));
        (0..span).step_by(length).map(move |first| first..span.min(first + length))
    }

    /// The length of those stretches. Whole pages are quickest, and short stretches share out better.
    pub(super) fn stretch(&self, cost: usize) -> usize {
        (self.span() / self.threads(cost) / 8).next_power_of_two().clamp(CHUNK, PAGE)
    }

    #[cfg(feature = "rayon")]
    fn pool(&self, cost: usize) -> Option<crate::shared::pool::Pool> {
        // Waking the pool takes some tens of microseconds.
        self.execution.pool(self.span().saturating_mul(cost), 100_000)
    }

    #[cfg_attr(not(feature = "rayon"), expect(unused_variables))]
    fn threads(&self, cost: usize) -> usize {
        #[cfg(feature = "rayon")]
        if let Some(pool) = self.pool(cost) {
            return pool.threads();
        }
        1
    }

    /// Works off the jobs, and returns what each thread has gathered.
    pub(super) fn spread<Job: Send, Gathered: Send>(
        &self,
        cost: usize,
        jobs: impl ExactSizeIterator<Item = Job> + Send,
        start: impl Fn() -> Gathered + Sync,
        work: impl Fn(Job, &mut Gathered) + Sync,
    ) -> Vec<Gathered> {
        let threads = self.threads(cost).min(jobs.len());
        let jobs = std::sync::Mutex::new(jobs);
        let work_off = |_| {
            let mut gathered = start();
            let take = || jobs.lock().unwrap_or_else(std::sync::PoisonError::into_inner).next();
            std::iter::from_fn(take).for_each(|job| work(job, &mut gathered));
            gathered
        };
        #[cfg(feature = "rayon")]
        if threads > 1
            && let Some(pool) = self.pool(cost)
        {
            use rayon::prelude::*;
            return pool.run(|| (0..threads).into_par_iter().with_max_len(1).map(work_off).collect());
        }
        (0..threads).map(work_off).collect()
    }

    /// Visits a stretch of slots a chunk at a time. The clipping planes are filled in only `with_planes`.
    pub(super) fn each_chunk(&self, slots: Range<usize>, with_planes: bool, visit: &mut dyn FnMut(&Lenses<'_>)) {
        let (page, catalog) = (&self.world.pages[slots.start / PAGE], &self.world.catalog);
        // Reading a page's tables in order beats looking up each view's camera, unless few are wanted.
        let is_most = self.execution.shortcuts && 4 * slots.len() >= page.cameras.views.span();
        let known = if with_planes && is_most { settled_planes(page, catalog) } else { Vec::new() };
        let mut optics = [Column::zeroed(); Optics::<f32>::FIELDS];
        for (first, poses) in slots.clone().step_by(CHUNK).zip(self.world.poses()[slots.clone()].chunks(CHUNK)) {
            let ([aspects, nears, fars], start) = (&mut optics, first % PAGE);
            if first == slots.start || page.controls.adjustments.any() {
                for (row, aspect) in aspects.0[..poses.len()].iter_mut().enumerate() {
                    *aspect = page.controls.adjustments.get::<Adjustments<f32>>((start + row) as u16).aspect;
                }
            }
            if with_planes {
                [*nears, *fars] = known.get(start / CHUNK).copied().unwrap_or(Zeroable::zeroed());
                if page.cameras.views.any_requested() || nears.0.iter().fold(false, |any, &near| any | (near == 0.0)) {
                    for (row, view) in (0..poses.len()).zip(start as u16..) {
                        if (nears.0[row] == 0.0 || page.cameras.views.is_requested(view)) && !poses[row].is_hole() {
                            [nears.0[row], fars.0[row]] = page.cameras.clipping(view, &page.blends, catalog);
                        }
                    }
                }
            }
            let (rows, mut padded) = (poses.len(), None);
            let poses = poses.try_into().ok().filter(|_| self.among.is_none()).unwrap_or_else(|| {
                let padded = padded.insert([Pose::HOLE; CHUNK]);
                for (row, &pose) in poses.iter().enumerate().filter(|(row, _)| self.asks(first + row)) {
                    padded[row] = pose;
                }
                &*padded
            });
            visit(&Lenses { first, rows, poses, optics: &optics });
        }
    }

    /// `None` if no view of the chunk is orthographic.
    pub(super) fn heights(&self, lenses: &Lenses<'_>) -> Option<Heights> {
        if !self.world.catalog.has_orthographic {
            return None;
        }
        let (page, mut heights) = (&self.world.pages[lenses.first / PAGE], Column::zeroed());
        for (row, view) in (0..lenses.rows).zip((lenses.first % PAGE) as u16..) {
            if !lenses.poses[row].is_hole() {
                heights.0[row] = page.cameras.orthographic_height(view, &page.blends).unwrap_or(0.0);
            }
        }
        (!self.execution.shortcuts || heights.0.iter().any(|&height| height > 0.0)).then_some([heights])
    }

    /// [`each_chunk`](Self::each_chunk), with the cones worked out.
    pub(super) fn each_cones(&self, slots: Range<usize>, visit: &mut dyn FnMut(&Lenses<'_>, &Cones)) {
        let (sin, cos) = if self.margin_deg > 0.0 { sin_cos(self.margin_deg.to_radians()) } else { (0.0, 1.0) };
        let mut cones = Cones { planes: Zeroable::zeroed(), apertures: Zeroable::zeroed(), heights: None };
        self.each_chunk(slots, true, &mut |lenses| {
            cones.heights = self.heights(lenses);
            with_lanes!(self.execution.effective_level(), |lanes| for batch in lenses.batches(lanes) {
                let height = cones.heights.as_ref().map(
                    #[inline(always)]
                    |heights| batch.load(heights),
                );
                let margin = broadcast(lanes, Angle { sin, cos });
                let cone = Cone::of(lenses.poses(batch), batch.load(lenses.optics), height, margin);
                batch.store(&mut cones.planes, cone.planes);
                if let Some(aperture) = cone.aperture {
                    batch.store(&mut cones.apertures, aperture);
                }
            });
            visit(lenses, &cones);
        });
    }
}

/// By chunk, the near and far planes of the views that show one camera. The others have zeros.
fn settled_planes(page: &Page, catalog: &Catalog) -> Vec<[Column; 2]> {
    let mut planes = vec![[Column::zeroed(); 2]; page.cameras.views.span().div_ceil(CHUNK)];
    let mut known = None;
    for table in page.cameras.tables.iter() {
        for chunk in 0..table.state.chunks() {
            let ((views, definitions), marks) = (table.owners(chunk), table.marks(chunk));
            let unsettled = marks.blending() | marks[Mark::Spent];
            for (row, (&view, &definition)) in
                views.iter().zip(definitions).enumerate().take(table.state.rows_in(chunk))
            {
                if unsettled >> row & 1 == 0 {
                    let (_, lens) = known.filter(|&(last, _)| last == definition).unwrap_or_else(|| {
                        let lens = &catalog.definition(definition).camera.lens;
                        *known.insert((definition, [lens.near, lens.far]))
                    });
                    let ([nears, fars], at) = (&mut planes[usize::from(view) / CHUNK], usize::from(view) % CHUNK);
                    [nears.0[at], fars.0[at]] = lens;
                }
            }
        }
    }
    planes
}
