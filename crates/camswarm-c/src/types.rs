//! Handles, vectors and axes.

use crate::status::{Result, Status, guard};

/// Names a view. Its low 32 bits are its slot, the index of its pose.
pub type ViewId = u64;
/// Names a target or a group.
pub type TargetId = u64;
/// Names a camera definition.
pub type CameraId = u64;
/// Names a link, which packets come over.
pub type LinkId = u64;
/// Names a zone.
pub type ZoneId = u64;
/// Names a sequence of shots.
pub type SequenceId = u64;

pub(crate) fn optional<H: From<u64>>(handle: u64) -> Option<H> {
    (handle != 0).then(|| handle.into())
}

pub(crate) fn or_zero(handle: Option<impl Into<u64>>) -> u64 {
    handle.map_or(0, Into::into)
}

/// A position or an offset in metres, or a direction. It will not grow.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

/// A rotation, as a unit quaternion. It will not grow.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Quat {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

impl From<Vec3> for [f32; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}

impl From<[f32; 3]> for Vec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Quat> for [f32; 4] {
    fn from(Quat { x, y, z, w }: Quat) -> Self {
        [x, y, z, w]
    }
}

impl From<[f32; 4]> for Quat {
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self { x, y, z, w }
    }
}

/// Another program's axes. All are right-handed.
#[repr(C)]
pub enum Convention {
    /// glTF, Godot and three.js: +Y up, and a camera faces -Z with +Y up.
    Gltf = 1,
    /// +Z up, and a camera faces -Z with +Y up.
    Blender = 2,
    /// +Z up, and a camera faces +Z with +Y down.
    Opencv = 3,
    /// +Z up, and a camera faces +X with +Z up.
    Ros = 4,
}

/// It comes as a number, because C can put any in an enum.
fn axes(convention: u32) -> Result<camswarm::Convention> {
    match convention {
        gltf if gltf == Convention::Gltf as u32 => Ok(camswarm::Convention::Gltf),
        blender if blender == Convention::Blender as u32 => Ok(camswarm::Convention::Blender),
        opencv if opencv == Convention::Opencv as u32 => Ok(camswarm::Convention::OpenCv),
        ros if ros == Convention::Ros as u32 => Ok(camswarm::Convention::Ros),
        _ => Err(Status::Invalid.because(format!("`convention` must be from 1 to 4, not {convention}"))),
    }
}

pub(crate) fn axes_or_native(convention: u32) -> Result<camswarm::Convention> {
    if convention == 0 { Ok(camswarm::Convention::Native) } else { axes(convention) }
}

fn convert<T: Copy + From<V>, V>(value: Option<&mut T>, by: impl Fn(T) -> V) {
    if let Some(value) = value {
        *value = by(*value).into();
    }
}

/// Converts from a `CamswarmConvention` to the engine's axes, in place. Either pointer may be null.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_to_native(
    convention: u32,
    position: Option<&mut Vec3>,
    rotation: Option<&mut Quat>,
) -> Status {
    guard(|| {
        let axes = axes(convention)?;
        convert(position, |position| axes.position_to_native(position));
        convert(rotation, |rotation| axes.rotation_to_native(rotation));
        Ok(())
    })
}

/// Converts from the engine's axes to a `CamswarmConvention`, in place. Either pointer may be null.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_from_native(
    convention: u32,
    position: Option<&mut Vec3>,
    rotation: Option<&mut Quat>,
) -> Status {
    guard(|| {
        let axes = axes(convention)?;
        convert(position, |position| axes.position_from_native(position));
        convert(rotation, |rotation| axes.rotation_from_native(rotation));
        Ok(())
    })
}

/// The rotation of something that faces `heading_deg`, counter-clockwise from +Y, with the same bits everywhere.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_heading_rotation(heading_deg: f32) -> Quat {
    camswarm::heading_rotation(heading_deg).into()
}
