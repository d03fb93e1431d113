//! Who sees what: a list for each view.

use std::mem::MaybeUninit;

use crate::engine::{Engine, read};
use crate::memory::{each, required, slice};
use crate::status::{Result, Status, guard};
use crate::types::{Quat, Vec3};

/// For each view, the slots of the targets that it sees. Each query reuses its memory.
pub struct VisibleSets(camswarm::VisibleSets);

/// For each view, a box for each target that it sees. Each query reuses its memory.
pub struct Boxes(camswarm::Boxes);

/// One of the lists that visible sets hold.
#[repr(C)]
pub enum VisibleList {
    Seen = 0,
    /// Seen now, and not at the query before.
    Entered = 1,
    /// Seen at the query before, and not now.
    Left = 2,
}

#[repr(C)]
pub enum OccluderKind {
    Box = 1,
    Sphere = 2,
    /// Everything below a level plane.
    Ground = 3,
}

/// Something that is no target, and hides what is behind it.
#[repr(C)]
pub struct Occluder {
    /// A `CamswarmOccluderKind`.
    kind: u32,
    /// For the ground, only z counts.
    centre: Vec3,
    /// For a box: the whole length of each side.
    sides: Vec3,
    /// For a box.
    rotation: Quat,
    /// For a sphere.
    radius: f32,
}

/// One target in one picture. Its rectangle runs from 0 to 1, from the top left. It will not grow.
#[repr(C)]
pub struct PictureBox {
    /// The target's slot.
    target: u32,
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
    /// How far the box's centre is ahead of the view.
    depth: f32,
    /// The share of its silhouette within the picture that nothing nearer hides.
    visible: f32,
}

const _: () = assert!(size_of::<PictureBox>() == size_of::<camswarm::PictureBox>());

/// Empty sets, for `camswarm_destroy_visible_sets` to free. They list the `nearest` so many for each view, or all with
/// 0. With `changes` they also list what entered and left.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_create_visible_sets(nearest: usize, changes: bool) -> Box<VisibleSets> {
    Box::new(VisibleSets(camswarm::VisibleSets::new().nearest((nearest > 0).then_some(nearest)).changes(changes)))
}

/// Frees visible sets. They may be null.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_destroy_visible_sets(sets: Option<Box<VisibleSets>>) {
    drop(sets);
}

/// Finds which targets each view sees. `margin_deg`, 0 to 90, moves each side of every frustum out.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_visible_sets(
    engine: Option<&Engine>,
    margin_deg: f32,
    sets: Option<&mut VisibleSets>,
) -> Status {
    read(engine, |engine| Ok(engine.sight().margin_deg(margin_deg).visible_sets(&mut required("sets", sets)?.0)?))
}

/// Lends a `CamswarmVisibleList` until the sets are next queried. The view in slot `s`, below `views`, has the targets'
/// slots from `indices[offsets[s]]` to before `indices[offsets[s + 1]]`, in rising order.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_visible_list(
    sets: Option<&VisibleSets>,
    list: u32,
    offsets: Option<&mut MaybeUninit<*const u32>>,
    indices: Option<&mut MaybeUninit<*const u32>>,
    views: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let VisibleSets(sets) = required("sets", sets)?;
        let lists = match list {
            seen if seen == VisibleList::Seen as u32 => sets.all(),
            entered if entered == VisibleList::Entered as u32 => sets.all_entered(),
            left if left == VisibleList::Left as u32 => sets.all_left(),
            _ => return Err(Status::Invalid.because(format!("`list` must be from 0 to 2, not {list}"))),
        };
        lend_lists(lists, offsets, required("indices", indices)?, views)
    })
}

/// No boxes yet, for `camswarm_destroy_boxes` to free.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_create_boxes() -> Box<Boxes> {
    Box::new(Boxes(camswarm::Boxes::new()))
}

/// Frees boxes. They may be null.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_destroy_boxes(boxes: Option<Box<Boxes>>) {
    drop(boxes);
}

/// Finds where each target is in each picture, and how much of it other targets and these occluders leave in sight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_boxes(
    engine: Option<&Engine>,
    occluders: *const Occluder,
    count: usize,
    item_size: usize,
    boxes: Option<&mut Boxes>,
) -> Status {
    read(engine, |engine| {
        let occluders =
            unsafe { each(occluders, count, item_size) }?.map(Occluder::checked).collect::<Result<Vec<_>>>()?;
        Ok(engine.sight().boxes(&occluders, &mut required("boxes", boxes)?.0)?)
    })
}

/// Lends the boxes until they are next queried, in the form of `camswarm_visible_list`.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_box_list(
    boxes: Option<&Boxes>,
    offsets: Option<&mut MaybeUninit<*const u32>>,
    items: Option<&mut MaybeUninit<*const PictureBox>>,
    views: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let (starts, all) = required("boxes", boxes)?.0.all();
        // Both types have the same fields, in the same order.
        let all = unsafe { slice("boxes", all.as_ptr().cast(), all.len()) }?;
        lend_lists((starts, all), offsets, required("items", items)?, views)
    })
}

fn lend_lists<T>(
    (starts, all): (&[u32], &[T]),
    offsets: Option<&mut MaybeUninit<*const u32>>,
    items: &mut MaybeUninit<*const T>,
    views: Option<&mut MaybeUninit<usize>>,
) -> Result {
    let (offsets, views) = (required("offsets", offsets)?, required("views", views)?);
    offsets.write(starts.as_ptr());
    items.write(all.as_ptr());
    views.write(starts.len() - 1);
    Ok(())
}

impl Occluder {
    fn checked(self) -> Result<camswarm::Occluder> {
        let (centre @ [_, _, height], radius) = (self.centre.into(), self.radius);
        match self.kind {
            kind if kind == OccluderKind::Box as u32 => {
                Ok(camswarm::Occluder::Box { centre, size: self.sides.into(), rotation: self.rotation.into() })
            }
            kind if kind == OccluderKind::Sphere as u32 => Ok(camswarm::Occluder::Sphere { centre, radius }),
            kind if kind == OccluderKind::Ground as u32 => Ok(camswarm::Occluder::Ground { height }),
            kind => Err(Status::Invalid.because(format!("an occluder's `kind` must be from 1 to 3, not {kind}"))),
        }
    }
}
