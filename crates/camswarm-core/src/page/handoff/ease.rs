//! Handing a row's state to the next version of its camera, so that an edit eases in from where the view is.

use crate::base::limits::{MAX_CAMERA_STAGES, MAX_STATE_FLOATS};
use crate::kernel::marks::Mark;
use crate::page::cameras::Cameras;

use crate::shared::catalog::Catalog;

/// A body's, an aim's and every plug-in stage's, and as much again for the built-in stages.
const MOST_FIELDS: usize = (MAX_CAMERA_STAGES + 3) * MAX_STATE_FLOATS;

const AIM_MARKS: [Mark; 2] = [Mark::Turning, Mark::Swinging];

pub struct RunningState {
    values: [f32; MOST_FIELDS],
    count: usize,
    /// The [`AIM_MARKS`] if the whole row goes on, and `None` if only its body does.
    marks: Option<[bool; 2]>,
}

impl RunningState {
    /// As much of a view's live row as the present version of its `camera` can go on from.
    #[inline(never)]
    pub fn of(view: u16, camera: u32, cameras: &Cameras, catalog: &Catalog) -> Option<Self> {
        let (id, next) = (cameras.views[view].row?, cameras.views.definition(view, camera, catalog));
        let (table, row) = cameras.tables.find(id);
        let goes_on = cameras.has_same_targets(view, catalog)
            && table.layout.body.identity == catalog.layout(next).body.identity
            && cameras.definition_of(id, catalog).body_continues_as(next);
        let is_whole = id.table() == usize::from(next.table);
        let count = if is_whole { table.layout.traits.fields } else { table.layout.body.identity.fields };
        goes_on.then(|| Self {
            values: std::array::from_fn(|field| if field < count { table.state.get(row, field) } else { 0.0 }),
            count,
            marks: is_whole.then(|| AIM_MARKS.map(|mark| table.is(row, mark))),
        })
    }

    /// Gives it to the view's new live row, which the gate then leaves alone.
    pub fn hand_over(self, view: u16, cameras: &mut Cameras) {
        let Some((table, row)) = cameras.views[view].row.map(|id| cameras.tables.find_mut(id)) else { return };
        self.values[..self.count].iter().enumerate().for_each(|(field, &value)| table.state.set(row, field, value));
        table.mark(row, Mark::ConsumedAdoption, true);
        if let Some(marks) = self.marks {
            table.mark(row, Mark::Activated, false);
            table.mark(row, Mark::Moving, false);
            AIM_MARKS.into_iter().zip(marks).for_each(|(mark, is)| table.mark(row, mark, is));
        }
    }
}
