//! Where a camera would stand, without waking it.

use crate::body::Context;
use crate::frame::{AIM, BODY};
use crate::math::Vec3;
use crate::page::{Page, PoseNote, RowId};
use crate::subject::{Subject, mounted_point};
use crate::table::{Batch, CHUNK, Chunk, Header, Inputs, Mark, Marks};

/// The columns of a chunk whose one row is the camera in question.
pub struct Booth {
    views: [u16; CHUNK],
    targets: [u32; CHUNK],
    marks: Marks,
}

impl Default for Booth {
    fn default() -> Self {
        let mut marks = Marks::default();
        marks[Mark::Activated] = 1;
        Self { views: [0; CHUNK], targets: [0; CHUNK], marks }
    }
}

#[inline(always)]
fn target_point(header: Header, stage: usize, inputs: Inputs<'_>) -> Vec3<f32> {
    let (targets, target) = (inputs.targets, if stage == BODY { header.body_target } else { header.aim_target });
    mounted_point(&inputs.catalog.tuning(header.definition).mounts[stage], targets.position(target), || {
        targets.pose(target).1
    })
}

#[inline(always)]
pub fn aim_point(header: Header, inputs: Inputs<'_>) -> Vec3<f32> {
    target_point(header, AIM, inputs)
}

impl Page {
    /// The ideal position of an awake camera, for a target point.
    #[inline(always)]
    pub(crate) fn place(&self, id: RowId, point: Vec3<f32>, inputs: Inputs<'_>) -> Vec3<f32> {
        let (table, row) = self.table(id);
        let chunk = table.view_of(row / CHUNK, inputs, &self.controls);
        let cx = Context::new(Batch::single(row), &chunk, Subject { point, moved: Vec3::default() }, point);
        (table.layout.body.place)(table.state.chunk(row / CHUNK), &cx)
    }

    /// The ideal position of the camera with this header, once settled. `None` if only the host knows it.
    #[inline(always)]
    pub(super) fn would_stand(
        &self,
        header: Header,
        awake: Option<RowId>,
        inputs: Inputs<'_>,
        booth: &mut Booth,
    ) -> Option<Vec3<f32>> {
        let subject = Subject { point: target_point(header, BODY, inputs), moved: Vec3::default() };
        if let Some(row) = awake {
            return Some(self.place(row, subject.point, inputs));
        }
        let definition = inputs.catalog.definition(header.definition);
        let layout = &inputs.catalog.layouts()[usize::from(definition.table)];
        if layout.body.hosted {
            return self.pose_notes.find(self.view(header.view).pose_notes, definition.owner, |note| match note {
                PoseNote::Hosted { position, .. } => Some(position.into()),
                PoseNote::Snapshot(_) => None,
            });
        }
        (booth.views[0], booth.targets[0]) = (header.view, header.body_target);
        let chunk = Chunk {
            rows: 1,
            views: &booth.views,
            definitions: &[0; CHUNK],
            sole_definition: header.definition,
            body_targets: &booth.targets,
            aim_targets: &booth.targets,
            layout,
            marks: &booth.marks,
            inputs,
            controls: &self.controls,
        };
        let cx = Context::new(Batch::single(0), &chunk, subject, subject.point);
        Some((layout.body.preview)(self.left_at(header.view, definition.owner, inputs.catalog), &cx))
    }
}
