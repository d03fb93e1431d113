//! Where a camera would stand, without waking it.

use crate::kernel::chunk::Chunk;
use crate::kernel::layout::Layout;
use crate::kernel::marks::{Mark, Marks};
use crate::kernel::passes::batch_context::BatchContext;
use crate::kernel::tuning::BODY;
use crate::model::input::Controls;
use crate::model::subject::mounted_point;
use crate::page::cameras::Cameras;
use crate::page::table::{Header, RowId};
use crate::shared::tick::Tick;
use crate::simd::columns::{Batch, CHUNK};
use crate::simd::math::{SOUND_BELOW, Vec3};

/// The headers of a chunk whose one row is a sleeping camera.
pub struct PreviewChunk {
    views: [u16; CHUNK],
    definitions: [u32; CHUNK],
    targets: [u32; CHUNK],
    marks: Marks,
}

impl Default for PreviewChunk {
    fn default() -> Self {
        let mut marks = Marks::default();
        marks[Mark::Activated] = 1;
        Self { views: [0; CHUNK], definitions: [0; CHUNK], targets: [0; CHUNK], marks }
    }
}

/// The target point of the [`BODY`] or the [`AIM`] of the camera with this header.
#[inline(always)]
pub fn target_point(
    header: Header,
    watcher: usize,
    controls: &Controls,
    Tick { targets, catalog, .. }: &Tick<'_>,
) -> Vec3<f32> {
    let target = if watcher == BODY { header.body_target } else { header.aim_target };
    let mount = catalog.tuning(header.definition).numbers.mount(watcher);
    mounted_point(mount, targets.position(target), || targets.pose(target).1, controls.horizon(header.view))
}

/// Where a camera is judged from.
pub struct Stand {
    /// Where it would come to rest if it woke now, which gives its distance. A camera that is awake is judged from
    /// there too, or its lag alone would make an equal one look better.
    pub at_rest: Vec3<f32>,
    /// Where its sight line goes.
    pub seen_from: Vec3<f32>,
}

/// `None` if only the host knows where the camera with this header would stand, or a plug-in gives nothing sound.
#[inline(always)]
pub fn would_stand(
    header: Header,
    awake: Option<RowId>,
    cameras: &Cameras,
    controls: &Controls,
    preview: &mut PreviewChunk,
    tick: &Tick<'_>,
) -> Option<Stand> {
    let (point, target) = (target_point(header, BODY, controls, tick), tick.targets.position(header.body_target));
    let definition = tick.catalog.definition(header.definition);
    let Layout { body, traits, .. } = tick.catalog.layout(definition);
    let own =
        awake.filter(|_| !body.forgets).map(|row| cameras.tables.place(row, point, target, controls, &tick.inputs));
    let at_rest = if body.hosted {
        own.or_else(|| Some(cameras.views.hosted_pose(header.view, definition.owner)?.0.into()))?
    } else {
        let left_at = || cameras.views.left_at(header.view, definition.owner, tick.catalog);
        let kept = awake.map(|row| cameras.tables.keep(row)).or_else(left_at);
        (preview.views[0], preview.definitions[0], preview.targets[0]) =
            (header.view, header.definition, header.body_target);
        preview.marks[Mark::Resuming] = u64::from(kept.is_some());
        let chunk = Chunk {
            rows: 1,
            views: &preview.views,
            definitions: &preview.definitions,
            sole_definition: header.definition,
            body_targets: &preview.targets,
            aim_targets: &preview.targets,
            tilted: controls.tilted(&preview.views, 1),
            table: definition.table,
            traits: *traits,
            marks: &preview.marks,
            inputs: &tick.inputs,
            controls,
        };

        body.passes.preview(kept, &BatchContext::at_rest(Batch::single(0), &chunk, point, target))
    };
    let seen_from = own.unwrap_or(at_rest);
    let confined = |position| definition.camera.walls().map_or(position, |walls| walls.hold(position));
    (!body.identity.is_plugin || at_rest.length() + seen_from.length() < SOUND_BELOW)
        .then(|| Stand { at_rest: confined(at_rest), seen_from: confined(seen_from) })
}
