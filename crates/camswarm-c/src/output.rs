//! Results.

use std::mem::MaybeUninit;

use crate::engine::{Engine, read};
use crate::memory::{List, lend, slice, store, write_sized};
use crate::status::Status;
use crate::types::{CameraId, Quat, TargetId, Vec3, ViewId, or_zero};

/// A view's output, in 32 bytes. It will not grow.
#[repr(C)]
pub struct Pose {
    position: Vec3,
    /// The vertical field of view, 1 to 179; 0 in a slot without a view. See `camswarm_orthographic_height` too.
    fov_deg: f32,
    rotation: Quat,
}

const _: () = assert!(size_of::<Pose>() == size_of::<camswarm::Pose>());

impl From<camswarm::Pose> for Pose {
    fn from(pose: camswarm::Pose) -> Self {
        Self { position: pose.position.into(), fov_deg: pose.fov_deg, rotation: pose.rotation.into() }
    }
}

/// What a view is doing. A handle is 0 where there is none.
#[repr(C)]
pub struct ViewStatus {
    size: usize,
    /// The camera that it shows or is blending to.
    live: CameraId,
    blending_from: CameraId,
    /// The target that it follows.
    target: TargetId,
    /// The target that its live camera aims at.
    subject: TargetId,
    /// Before easing, 0 to 1; 1 when there is no blend.
    blend_progress: f32,
}

impl From<camswarm::ViewStatus> for ViewStatus {
    fn from(status: camswarm::ViewStatus) -> Self {
        Self {
            size: size_of::<Self>(),
            live: or_zero(status.live),
            blending_from: or_zero(status.blending_from),
            target: or_zero(status.target),
            subject: or_zero(status.subject),
            blend_progress: status.blend_progress,
        }
    }
}

/// Left, right, bottom, top, near and far. A point is inside where `a x + b y + c z + d >= 0`. It will not grow.
#[repr(C)]
pub struct Frustum {
    planes: [[f32; 4]; 6],
}

/// A view's pose with its blended lens. Matrices are column-major. They and the frustum are orthographic if the lens is.
#[repr(C)]
pub struct Projection {
    size: usize,
    pose: Pose,
    /// Width over height.
    aspect: f32,
    /// In metres.
    near_plane: f32,
    /// In metres.
    far_plane: f32,
    /// From the world to a camera space with +X right, +Y up and -Z ahead.
    view_matrix: [[f32; 4]; 4],
    /// From there to clip space, with depth from 0 to 1.
    projection_matrix: [[f32; 4]; 4],
    frustum: Frustum,
}

impl From<camswarm::Projection> for Projection {
    fn from(projection: camswarm::Projection) -> Self {
        Self {
            size: size_of::<Self>(),
            pose: projection.pose.into(),
            aspect: projection.aspect,
            near_plane: projection.near,
            far_plane: projection.far,
            view_matrix: projection.view_matrix(),
            projection_matrix: projection.projection_matrix(),
            frustum: Frustum { planes: projection.frustum().planes },
        }
    }
}

/// Every view's pose by its slot, without a copy. The pointer is valid until the engine is next changed.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_poses(
    engine: Option<&Engine>,
    out: Option<&mut MaybeUninit<*const Pose>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        let poses = engine.poses();
        // Both types are eight floats, in the same order.
        lend(unsafe { slice("poses", poses.as_ptr().cast(), poses.len()) }?, out, count)
    })
}

/// One view's pose.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_pose(engine: Option<&Engine>, view: ViewId, out: Option<&mut MaybeUninit<Pose>>) -> Status {
    read(engine, |engine| store(out, || engine.pose(view.into())))
}

/// The height of a view's picture in metres if that is orthographic, and else 0. The pose's field of view then shows as
/// much at the subject.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_orthographic_height(
    engine: Option<&Engine>,
    view: ViewId,
    out: Option<&mut MaybeUninit<f32>>,
) -> Status {
    read(engine, |engine| store(out, || orthographic_height(engine, view.into())))
}

/// Lists `camswarm_orthographic_height` for every view by its slot, with 0 in a slot without a view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_orthographic_heights(
    engine: Option<&Engine>,
    out: *mut f32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        let height = |slot| engine.view_at(slot).and_then(|view| orthographic_height(engine, view).ok()).unwrap_or(0.0);
        unsafe { List::new(out, capacity, count) }.fill((0..engine.poses().len()).map(height))
    })
}

fn orthographic_height(engine: &camswarm::Engine, view: camswarm::ViewId) -> Result<f32, camswarm::Error> {
    Ok(engine.projection(view)?.orthographic_height.unwrap_or(0.0))
}

/// A view's pose without its shake, for aiming and other gameplay.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_unshaken_pose(
    engine: Option<&Engine>,
    view: ViewId,
    out: Option<&mut MaybeUninit<Pose>>,
) -> Status {
    read(engine, |engine| store(out, || engine.unshaken_pose(view.into())))
}

/// What a view is doing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_view_status(engine: Option<&Engine>, view: ViewId, out: *mut ViewStatus) -> Status {
    read(engine, |engine| unsafe { write_sized(out, engine.status(view.into())?.into()) })
}

/// A view's lens, matrices and frustum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_projection(engine: Option<&Engine>, view: ViewId, out: *mut Projection) -> Status {
    read(engine, |engine| unsafe { write_sized(out, engine.projection(view.into())?.into()) })
}

/// Lists every view's frustum by its slot. Nothing is inside that of a slot without a view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_frustums(
    engine: Option<&Engine>,
    out: *mut Frustum,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        unsafe { List::new(out, capacity, count) }
            .fill(engine.frustums().map(|frustum| Frustum { planes: frustum.planes }))
    })
}
