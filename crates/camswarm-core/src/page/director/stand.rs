//! Where one camera of a panel's views would stand, without waking it.

use bytemuck::Zeroable;

use super::panel::Panel;
use crate::base::handle::NONE;
use crate::kernel::chunk::{Chunk, Inputs};
use crate::kernel::marks::{Mark, Marks};
use crate::kernel::passes::preview::Previews;
use crate::kernel::resolve::mounted;
use crate::kernel::tuning::{AIM, BODY};
use crate::model::input::Controls;
use crate::page::cameras::Cameras;
use crate::shared::catalog::Catalog;
use crate::simd::columns::{Batch, CHUNK, Column, batches, bit_range};
use crate::simd::lanes::{SimdLanes, set_bits, with_lanes};
use crate::simd::math::Vec3;

/// The headers of a chunk whose rows are one camera in each view of a panel.
pub struct RivalHeaders {
    definitions: [u32; CHUNK],
    body_targets: [u32; CHUNK],
    aim_targets: [u32; CHUNK],
    marks: Marks,
}

impl Default for RivalHeaders {
    fn default() -> Self {
        Self { definitions: [0; CHUNK], body_targets: [0; CHUNK], aim_targets: [0; CHUNK], marks: Marks::default() }
    }
}

/// Where a camera is judged from.
#[derive(Zeroable)]
pub struct Stands {
    /// Its `at_rest` gives the distance. A camera that is awake is judged from there too, or its lag alone would make
    /// an equal one look better.
    pub previews: Previews,
    /// Where the sight line goes in the rows that have a place of their `own`.
    pub seen_from: [Column; 3],
    pub own: u64,
    /// The aim's target point.
    pub subject: [Column; 3],
    /// The rows in which it is the live camera.
    pub live: u64,
    /// The rows in which only the host knows where it would stand.
    pub unknown: u64,
}

impl RivalHeaders {
    /// Fills `stands` for a camera, and returns the chunk that they are of.
    pub fn would_stand<'a>(
        &'a mut self,
        (panel, camera): (&'a Panel, u32),
        cameras: &Cameras,
        (catalog, controls, inputs): (&Catalog, &'a Controls, &'a Inputs<'a>),
        stands: &mut Stands,
    ) -> Chunk<'a> {
        let (version, all) = (cameras.views.version(panel.views[0], camera, catalog).0, bit_range(0, panel.rows));
        let definition = catalog.definition(version);
        let (layout, has_roles) = (catalog.layout(definition), definition.roles != [NONE; 2]);
        self.definitions = [version; CHUNK];
        for row in set_bits(if has_roles { all } else { 0 }) {
            let header = cameras.views.fresh_header(panel.views[row], camera, catalog);
            (self.body_targets[row], self.aim_targets[row]) = (header.body_target, header.aim_target);
        }
        stands.live = with_lanes!(inputs.level, |_lanes| panel.showing(camera));
        let (awake, previews) = (stands.live & panel.awake_rows, &mut stands.previews);
        (self.marks[Mark::Activated], self.marks[Mark::Resuming], previews.keeping) = (all, 0, 0);
        for row in set_bits(if definition.resumes { all } else { awake }) {
            let running = panel.awake[row].filter(|_| awake >> row & 1 == 1).map(|id| cameras.tables.keep(id));
            if let Some(kept) = running.or_else(|| cameras.views.left_at(panel.views[row], camera, catalog)) {
                self.marks[Mark::Resuming] |= 1 << row;
                previews.keeping |= u64::from(kept.map(f32::to_bits) != [0; 2]) << row;
                previews.kept[row] = kept;
            }
        }
        let chunk = Chunk {
            rows: panel.rows,
            views: &panel.views,
            definitions: &self.definitions,
            sole_definition: version,
            body_targets: if has_roles { &self.body_targets } else { &panel.targets },
            aim_targets: if has_roles { &self.aim_targets } else { &panel.targets },
            tilted: controls.tilted(&panel.views, panel.rows),
            table: definition.table,
            traits: layout.traits,
            marks: &self.marks,
            inputs,
            controls,
        };
        with_lanes!(inputs.level, |lanes| find_points(lanes, &chunk, stands));

        (stands.own, stands.unknown) = (if layout.body.forgets { 0 } else { awake }, 0);
        for (one, id) in set_bits(stands.own).filter_map(|row| Some((Batch::single(row), panel.awake[row]?))) {
            let (point, target) = (one.load(&stands.previews.point), one.load(&stands.previews.target));
            one.store(&mut stands.seen_from, cameras.tables.place(id, point, target, controls, inputs));
        }
        if !layout.body.hosted {
            layout.body.passes.preview(&chunk, &mut stands.previews);
            return chunk;
        }
        for (row, one) in (0..panel.rows).map(|row| (row, Batch::single(row))) {
            let own = one.any_of(stands.own).then(|| one.load::<Vec3<f32>>(&stands.seen_from));
            let given = own.or_else(|| Some(cameras.views.hosted_pose(panel.views[row], camera)?.0.into()));
            stands.unknown |= u64::from(given.is_none()) << row;
            one.store(&mut stands.previews.at_rest, given.unwrap_or_default());
        }
        chunk
    }
}

#[inline(always)]
fn find_points<F: SimdLanes>(lanes: F, chunk: &Chunk<'_>, stands: &mut Stands) {
    for batch in batches(lanes, chunk.rows) {
        let mut target = chunk.inputs.motions.gather(batch, chunk.body_targets).position;
        batch.store(&mut stands.previews.target, target);
        batch.store(&mut stands.previews.point, target_point(batch, chunk, BODY, target));
        if !std::ptr::eq(chunk.aim_targets, chunk.body_targets) {
            target = chunk.inputs.motions.gather(batch, chunk.aim_targets).position;
        }
        batch.store(&mut stands.subject, target_point(batch, chunk, AIM, target));
    }
}

/// Each row's target point for the [`BODY`] or the [`AIM`], whose target stands at `target`.
#[inline(always)]
fn target_point<F: SimdLanes>(batch: Batch<F>, chunk: &Chunk<'_>, watcher: usize, target: Vec3<F>) -> Vec3<F> {
    let mount = chunk.tuned(batch, |tuning| std::slice::from_ref(tuning.numbers.mount(watcher)));
    let targets = if watcher == BODY { chunk.body_targets } else { chunk.aim_targets };
    mounted(
        batch,
        chunk,
        mount,
        target,
        #[inline(always)]
        || chunk.rotations(batch, targets).rotation,
    )
}
