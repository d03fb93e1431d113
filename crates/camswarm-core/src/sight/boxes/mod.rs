//! Where each target is in each picture, and how much of it shows.

mod outline;
mod overlaps;
mod rays;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use self::outline::{Eye, Shape};
use self::overlaps::Overlaps;
use self::rays::visible_share;
use super::lists::Lists;
use super::placed::{Occluder, Placed};
use super::tree::{Frontier, Tree};
use super::viewers::{Viewers, cone_of};
use crate::base::error::Error;
use crate::base::handle::ViewId;
use crate::base::limits::MAX_BOXES;
use crate::simd::columns::Batch;
use crate::simd::lanes::{SimdLanes, with_lanes};

/// One target in one picture. Its rectangle runs from 0 to 1, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PictureBox {
    /// The target's slot.
    pub target: u32,
    /// The left edge of the rectangle round its box.
    pub left: f32,
    /// The top edge.
    pub top: f32,
    /// The right edge.
    pub right: f32,
    /// The bottom edge.
    pub bottom: f32,
    /// How far the box's centre is ahead of the view, in metres along the middle of the picture.
    pub depth: f32,
    /// The share of its silhouette within the picture that nothing nearer hides, within 0.1. It is 0 if none of it is
    /// within the frustum, or the view is inside it.
    pub visible: f32,
}

/// For each view, a box for each target that it sees, in order of their slots. Each query reuses its buffers.
#[derive(Clone, Debug, Default)]
pub struct Boxes {
    boxes: Lists<PictureBox>,
    /// The generations of the views' slots at the query.
    views: Vec<u32>,
    parts: Vec<Lists<PictureBox>>,
}

impl Boxes {
    /// Empty.
    pub fn new() -> Self {
        Self::default()
    }

    /// A view's boxes. A view that was added since the query has none.
    pub fn of(&self, view: ViewId) -> &[PictureBox] {
        if view.is_among(&self.views) { self.boxes.get(view.slot()) } else { &[] }
    }

    /// All of them, with offsets: those of the view in slot `s` are `boxes[offsets[s]..offsets[s + 1]]`.
    pub fn all(&self) -> (&[u32], &[PictureBox]) {
        self.boxes.parts()
    }
}

/// What all views look at.
struct Scenery {
    /// The targets by slot, and then the occluders.
    things: Vec<Placed>,
    first_occluder: usize,
    targets: Tree,
    occluders: Tree,
    /// The highest.
    ground: Option<f32>,
}

#[derive(Default)]
struct Scratch {
    open: Frontier,
    ids: Vec<u32>,
    occluder_ids: Vec<u32>,
    shapes: Vec<Shape>,
    overlaps: Overlaps,
}

impl Viewers<'_> {
    pub fn boxes(&self, occluders: &[Occluder], boxes: &mut Boxes) -> Result<(), Error> {
        let (targets, slots) = (Tree::new(&self.target_spheres()), self.world.targets.slots.span());
        self.check_room(&targets, usize::MAX, "boxes", MAX_BOXES)?;
        let placed = (0..slots as u32).map(|slot| Placed::target(&self.world.targets, slot));
        let things: Vec<_> = placed.chain(occluders.iter().copied().filter_map(Placed::occluder)).collect();
        let heights = occluders
            .iter()
            .filter_map(|occluder| if let Occluder::Ground { height } = *occluder { Some(height) } else { None });
        let scenery = Scenery {
            occluders: Tree::new(&things[slots..].iter().map(Placed::sphere).collect::<Vec<_>>()),
            ground: heights.reduce(f32::max),
            first_occluder: slots,
            things,
            targets,
        };

        let cost = 100 * (1 + scenery.targets.ids.len());
        self.fill_parts(cost, &mut boxes.parts, |slots, part, scratch| self.list_boxes(slots, &scenery, part, scratch));
        boxes.boxes.join(boxes.parts.iter());
        self.world.views.generations().clone_into(&mut boxes.views);
        Ok(())
    }

    fn list_boxes(&self, slots: Range<usize>, scenery: &Scenery, boxes: &mut Lists<PictureBox>, scratch: &mut Scratch) {
        let (Scratch { open, ids, occluder_ids, shapes, overlaps }, level) =
            (scratch, self.execution.effective_level());
        boxes.clear();
        self.each_cones(slots, &mut |lenses, cones| {
            for row in 0..lenses.rows {
                for (tree, ids) in [(&scenery.targets, &mut *ids), (&scenery.occluders, &mut *occluder_ids)] {
                    with_lanes!(level, |lanes| tree.list(&cone_of(lanes.narrow(), cones, row), open, ids));
                }
                let height = cones.heights.as_ref().map(|[heights]| heights.0[row]).filter(|&height| height > 0.0);
                let eye = Eye::new(&lenses.poses[row], Batch::single(row).load(lenses.optics), height, scenery.ground);
                let seen = ids.iter().copied().chain(occluder_ids.iter().map(|id| id + scenery.first_occluder as u32));
                shapes.clear();
                shapes
                    .extend(seen.take_while(|_| !ids.is_empty()).map(|id| eye.shape(id, &scenery.things[id as usize])));
                // With the nearest first, what is hidden is soon known to be.
                shapes.sort_unstable_by(|a, b| a.depths[0].total_cmp(&b.depths[0]));
                overlaps.index(shapes);

                let first = boxes.items.len();
                for (place, shape) in
                    shapes.iter().enumerate().filter(|(_, it)| (it.id as usize) < scenery.first_occluder)
                {
                    let visible = visible_share(level, &eye, shape, &mut overlaps.before(shapes, place));
                    boxes.items.push(shape.in_picture(visible));
                }
                boxes.items[first..].sort_unstable_by_key(|it| it.target);
                boxes.end_list();
            }
        });
    }
}
