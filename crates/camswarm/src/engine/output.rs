use camswarm_core::model::input::Adjustments;
use camswarm_core::page::table::RowId;
use camswarm_core::sight::Viewers;

use crate::{CameraId, Engine, Error, Event, Frustum, Pose, Projection, SequenceId, Sight, TargetId, ViewId};

/// What a view is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewStatus {
    /// The camera that it showed or was blending to in the last step, if any. It may have been removed since.
    pub live: Option<CameraId>,
    /// The camera that its blend leaves, if any.
    pub blending_from: Option<CameraId>,
    /// Its blend's progress before easing, 0 to 1; 1 when there is none.
    pub blend_progress: f32,
    /// The target that it follows, unless it has none or that was removed.
    pub target: Option<TargetId>,
    /// The target that its live camera aims at, unless it has none or that was removed.
    pub subject: Option<TargetId>,
    /// The sequence that it showed in the last step, and the place of its shot.
    pub shot: Option<(SequenceId, usize)>,
}

/// Results.
impl Engine {
    /// Every view's pose, indexed by [`ViewId::slot`]. Slots without a view are [holes](Pose::is_hole).
    pub fn poses(&self) -> &[Pose] {
        self.world.poses()
    }

    /// One view's pose.
    pub fn pose(&self, view: ViewId) -> Result<Pose, Error> {
        Ok(self.poses()[self.view_slot(view)? as usize])
    }

    /// Batch queries on the finished step: who sees what, and every view's matrices. They cost nothing until asked.
    pub fn sight(&self) -> Sight<'_> {
        Sight(Viewers { world: &self.world, execution: self.workers.execution, margin_deg: 0.0, among: None })
    }

    /// What happened in the last step. The list is made when it is first asked for.
    pub fn events(&self) -> &[Event] {
        self.world.events(self.workers.execution)
    }

    /// What the source and the destination of a view's blend would show, for tests.
    #[doc(hidden)]
    pub fn blend_ends(&self, view: ViewId) -> Result<Option<[Pose; 2]>, Error> {
        let (page, view) = self.world.page(self.view_slot(view)?);
        Ok(page.blends.ends(view))
    }

    /// The point that a view's blend keeps in its picture, for the command's figures.
    #[doc(hidden)]
    pub fn blend_subject(&self, view: ViewId) -> Result<Option<[f32; 3]>, Error> {
        let (page, view) = self.world.page(self.view_slot(view)?);
        Ok(page.blends.has(view).then(|| page.blends.subject(view).into()))
    }

    /// How far collision has moved a view, in metres along each axis, for the replay page.
    #[doc(hidden)]
    pub fn pull_in(&self, view: ViewId) -> Result<[f32; 3], Error> {
        let (page, view) = self.world.page(self.view_slot(view)?);
        Ok(page.effects.moved(view).into())
    }

    /// What a view is doing.
    pub fn status(&self, view: ViewId) -> Result<ViewStatus, Error> {
        let (page, view) = self.world.page(self.view_slot(view)?);
        let (record, catalog) = (&page.cameras.views[view], &self.world.catalog);
        let header =
            |row: Option<RowId>| row.filter(|_| !record.has_leftovers).map(|row| page.cameras.tables.header(row));
        let timing = page.blends.timing(view).filter(|_| !record.has_leftovers);
        Ok(ViewStatus {
            live: record.live().map(|camera| catalog.cameras.handle(camera)),
            blending_from: header(record.source)
                .map(|source| catalog.cameras.handle(catalog.definition(source.definition).owner)),
            blend_progress: timing.map_or(1.0, |timing| timing.progress() as f32),
            target: self.target_in(record.target),
            subject: header(record.row).and_then(|live| self.target_in(live.aim_target)),
            shot: page
                .playback
                .by_view
                .get(view)
                .and_then(|playing| Some((playing.sequence.into(), playing.shot? as usize))),
        })
    }

    /// A view's pose with its blended lens, from which its matrices and frustum follow.
    pub fn projection(&self, view: ViewId) -> Result<Projection, Error> {
        Ok(self.projection_at(self.view_slot(view)?))
    }

    /// Every view's frustum, in the order of [`poses`](Self::poses), with [`Frustum::EMPTY`] for holes.
    pub fn frustums(&self) -> impl ExactSizeIterator<Item = Frustum> {
        let slots = self.poses().iter().enumerate();
        slots
            .map(|(slot, pose)| if pose.is_hole() { Frustum::EMPTY } else { self.projection_at(slot as u32).frustum() })
    }

    fn projection_at(&self, slot: u32) -> Projection {
        let (page, view) = self.world.page(slot);
        let [near, far] = page.cameras.clipping(view, &page.blends, &self.world.catalog);
        let Adjustments { aspect, .. } = page.controls.adjustments.get(view);
        let orthographic_height =
            self.world.catalog.has_orthographic.then(|| page.cameras.orthographic_height(view, &page.blends)).flatten();
        Projection { pose: self.poses()[slot as usize], aspect, near, far, orthographic_height }
    }
}
