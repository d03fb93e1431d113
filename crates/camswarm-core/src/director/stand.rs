//! Where a camera would stand, without waking it.

use crate::body::Context;
use crate::frame::{AIM, BODY};
use crate::math::Vec3;
use crate::page::{Page, PoseNote};
use crate::subject::{Subject, mounted_point};
use crate::table::{Batch, CHUNK, Chunk, Header, Inputs, Mark, Marks};

fn target_point(header: Header, stage: usize, inputs: Inputs<'_>) -> Vec3<f32> {
    let pose = inputs.targets.pose([header.body_target, header.aim_target][stage]);
    mounted_point(&inputs.catalog.tuning(header.definition).mounts[stage], pose)
}

pub fn aim_point(header: Header, inputs: Inputs<'_>) -> Vec3<f32> {
    target_point(header, AIM, inputs)
}

impl Page {
    /// The ideal position of the camera with this header, once settled. `None` if only the host knows it.
    pub(super) fn would_stand(&self, header: Header, inputs: Inputs<'_>) -> Option<Vec3<f32>> {
        let (record, target) = (self.view(header.view), inputs.targets.pose(header.body_target));
        if let Some(row) = record.row.filter(|&row| !record.has_leftovers && self.header(row) == header) {
            return Some(self.read_body(row, target, inputs).position);
        }
        let definition = inputs.catalog.definition(header.definition);
        let layout = &inputs.catalog.layouts()[usize::from(definition.table)];
        if layout.body.hosted {
            return self.pose_notes.find(record.pose_notes, definition.owner, |note| match note {
                PoseNote::Hosted { position, .. } => Some(position.into()),
                PoseNote::Snapshot(_) => None,
            });
        }
        let (targets, mut marks) = ([header.body_target; CHUNK], Marks::default());
        marks[Mark::Activated] = 1;
        let chunk = Chunk {
            rows: 1,
            views: &[header.view; CHUNK],
            definitions: &[0; CHUNK],
            sole_definition: header.definition,
            body_targets: &targets,
            aim_targets: &targets,
            layout,
            marks: &marks,
            inputs,
            controls: &self.controls,
        };
        let subject = Subject { point: target_point(header, BODY, inputs), moved: Vec3::default() };
        let cx = Context::new(Batch::single(0), &chunk, subject, target.0);
        Some((layout.body.preview)(self.left_at(header.view, definition.owner, inputs.catalog), &cx))
    }
}
