//! Groups and zones.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{List, definition, store};
use crate::status::Status;
use crate::types::{CameraId, TargetId, Vec3, ZoneId};

/// Adds a target that stands for its members, by a definition such as `halflife = 0.4`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_group(
    engine: Option<&mut Engine>,
    position: Vec3,
    group: *const c_char,
    out: Option<&mut MaybeUninit<TargetId>>,
) -> Status {
    change(engine, |engine| {
        let group = unsafe { definition("group", group) }?;
        store(out, || engine.add_group(position, group))
    })
}

/// Has a target join a group, or changes its part there, by a definition such as `weight = 2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_member(
    engine: Option<&mut Engine>,
    group: TargetId,
    target: TargetId,
    member: *const c_char,
) -> Status {
    change(engine, |engine| {
        Ok(engine.set_member(group.into(), target.into(), unsafe { definition("member", member) }?)?)
    })
}

/// Has a target leave a group, if it is a member.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_member(engine: Option<&mut Engine>, group: TargetId, target: TargetId) -> Status {
    change(engine, |engine| Ok(engine.remove_member(group.into(), target.into())?))
}

/// Lists a group's members.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_members(
    engine: Option<&Engine>,
    group: TargetId,
    out: *mut TargetId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        unsafe { List::new(out, capacity, count) }.fill(engine.members(group.into())?.map(|member| member.0))
    })
}

/// How far a group reached from its position in the last step, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_group_radius(
    engine: Option<&Engine>,
    group: TargetId,
    out: Option<&mut MaybeUninit<f32>>,
) -> Status {
    read(engine, |engine| store(out, || engine.group_radius(group.into())))
}

/// Adds a zone, such as `{"centre": [0, 5, 0], "radius": 3}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_zone(
    engine: Option<&mut Engine>,
    zone: *const c_char,
    out: Option<&mut MaybeUninit<ZoneId>>,
) -> Status {
    change(engine, |engine| {
        let zone = unsafe { definition("zone", zone) }?;
        store(out, || engine.add_zone(zone))
    })
}

/// Replaces a zone's definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_edit_zone(
    engine: Option<&mut Engine>,
    zone: ZoneId,
    source: *const c_char,
) -> Status {
    change(engine, |engine| Ok(engine.edit_zone(zone.into(), unsafe { definition("source", source) }?)?))
}

/// Removes a zone, as if every target had left it.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_zone(engine: Option<&mut Engine>, zone: ZoneId) -> Status {
    change(engine, |engine| Ok(engine.remove_zone(zone.into())?))
}

/// Adds `boost` to a camera's priority for each view whose target is in the zone.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_zone_boost(
    engine: Option<&mut Engine>,
    zone: ZoneId,
    camera: CameraId,
    boost: i32,
) -> Status {
    change(engine, |engine| Ok(engine.set_zone_boost(zone.into(), camera.into(), boost)?))
}

/// Lists the zones that the last step found a target in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_zones_around(
    engine: Option<&Engine>,
    target: TargetId,
    out: *mut ZoneId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| unsafe { List::new(out, capacity, count) }.fill(engine.zones_around(target.into())?))
}
