//! Who sees what: counts and matrices.

use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{read_sized, room, slice, store};
use crate::status::Status;
use crate::types::{TargetId, Vec3, axes_or_native, or_zero};

/// How many views watch one target. It will not grow.
#[repr(C)]
pub struct Audience {
    /// The views that have it as their own target.
    following: u32,
    /// The views that have it in their picture.
    seeing: u32,
}

/// A level grid of square cells. Its counts run along x first, from the corner with the least x and y.
#[repr(C)]
pub struct Grid {
    size: usize,
    /// That corner, at the grid's height.
    corner: Vec3,
    /// The side of a cell, at least 0.001.
    cell: f32,
    /// The cells along x.
    columns: usize,
    /// The cells along y.
    rows: usize,
}

const _: () = assert!(size_of::<Audience>() == size_of::<camswarm::Audience>() && size_of::<Vec3>() == 12);

/// Gives a target a box for sight queries, which turns with it. A null `centre` stands it on the target's position, and
/// a null `size` makes the target a point again.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_target_box(
    engine: Option<&mut Engine>,
    target: TargetId,
    size: Option<&Vec3>,
    centre: Option<&Vec3>,
) -> Status {
    let standing = size.map(|size| camswarm::TargetBox::new(*size));
    let placed = standing.map(|standing| centre.map_or(standing, |centre| standing.centre(*centre)));
    change(engine, |engine| Ok(engine.set_target_box(target.into(), placed)?))
}

/// How many slots targets have, those without one included. A handle's slot is its low 32 bits.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_target_slots(engine: Option<&Engine>, out: Option<&mut MaybeUninit<usize>>) -> Status {
    read(engine, |engine| store(out, || Ok(engine.target_slots())))
}

/// The target in a slot, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_target_at(
    engine: Option<&Engine>,
    slot: usize,
    out: Option<&mut MaybeUninit<TargetId>>,
) -> Status {
    read(engine, |engine| store(out, || Ok::<TargetId, _>(or_zero(engine.target_at(slot)))))
}

/// How many views follow and see each target, by its slot. `count` must be that of `camswarm_target_slots`.
/// `margin_deg`, 0 to 90, moves each side of every frustum out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_audience(
    engine: Option<&Engine>,
    margin_deg: f32,
    out: *mut Audience,
    count: usize,
) -> Status {
    read(engine, |engine| Ok(engine.sight().margin_deg(margin_deg).audience(unsafe { room(out.cast(), count) }?)?))
}

/// How many views see each of `count` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_audience_of_points(
    engine: Option<&Engine>,
    margin_deg: f32,
    points: *const Vec3,
    out: *mut u32,
    count: usize,
) -> Status {
    read(engine, |engine| {
        let (points, out) = unsafe { (slice("points", points.cast(), count)?, room(out, count)?) };
        Ok(engine.sight().margin_deg(margin_deg).audience_of_points(points, out)?)
    })
}

/// How many views see the centre of each cell. `count` must be the number of cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_coverage(
    engine: Option<&Engine>,
    margin_deg: f32,
    grid: *const Grid,
    out: *mut u32,
    count: usize,
) -> Status {
    read(engine, |engine| {
        let Grid { corner, cell, columns, rows, .. } = unsafe { read_sized("grid", grid) }?;
        let [x, y, height] = corner.into();
        let grid = camswarm::Grid::new([x, y], cell, [columns, rows]).height(height);
        Ok(engine.sight().margin_deg(margin_deg).coverage(&grid, unsafe { room(out, count) }?)?)
    })
}

/// Each view's camera matrix for a picture of this many pixels: 9 floats, row by row. `count` must be that of
/// `camswarm_poses`, and slots without a view get zeros. An orthographic view's is in pixels for each metre, and its
/// last row is zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_intrinsics(
    engine: Option<&Engine>,
    width: u32,
    height: u32,
    out: *mut f32,
    count: usize,
) -> Status {
    read(engine, |engine| Ok(engine.sight().intrinsics([width, height], unsafe { room(out.cast(), count) }?)?))
}

/// Each view's matrix from the world to its camera: 16 floats, row by row. `convention` is a `CamswarmConvention`, or 0
/// for the engine's axes. `count` must be that of `camswarm_poses`, and slots without a view get zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_world_to_camera(
    engine: Option<&Engine>,
    convention: u32,
    out: *mut f32,
    count: usize,
) -> Status {
    read(engine, |engine| {
        Ok(engine.sight().world_to_camera(axes_or_native(convention)?, unsafe { room(out.cast(), count) }?)?)
    })
}

/// The inverse of each matrix of `camswarm_world_to_camera`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_camera_to_world(
    engine: Option<&Engine>,
    convention: u32,
    out: *mut f32,
    count: usize,
) -> Status {
    read(engine, |engine| {
        Ok(engine.sight().camera_to_world(axes_or_native(convention)?, unsafe { room(out.cast(), count) }?)?)
    })
}
