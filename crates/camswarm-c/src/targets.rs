//! Targets.

use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{each, required, store};
use crate::status::Status;
use crate::types::{Quat, TargetId, Vec3};

/// Where a target is at the end of the next step.
#[repr(C)]
pub struct TargetPose {
    target: TargetId,
    position: Vec3,
    rotation: Quat,
}

/// Adds something to watch, facing +Y.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_add_target(
    engine: Option<&mut Engine>,
    position: Vec3,
    out: Option<&mut MaybeUninit<TargetId>>,
) -> Status {
    change(engine, |engine| store(out, || engine.add_target(position)))
}

/// Says where a target is at the end of the next step.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_target(
    engine: Option<&mut Engine>,
    target: TargetId,
    position: Vec3,
    rotation: Quat,
) -> Status {
    change(engine, |engine| Ok(engine.set_target(target.into(), position, rotation)?))
}

/// `camswarm_set_target` for each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_targets(
    engine: Option<&mut Engine>,
    items: *const TargetPose,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| {
        Ok(engine.set_targets(
            unsafe { each(items, count, item_size) }?.map(|item| (item.target.into(), item.position, item.rotation)),
        )?)
    })
}

/// Teleports a target by an offset. What follows it moves as far, and its views report a cut.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_warp_target(engine: Option<&mut Engine>, target: TargetId, by: Vec3) -> Status {
    change(engine, |engine| Ok(engine.warp_target(target.into(), by)?))
}

/// Removes a target or a group. Its cameras settle on where it last was.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_target(engine: Option<&mut Engine>, target: TargetId) -> Status {
    change(engine, |engine| Ok(engine.remove_target(target.into())?))
}

/// Where a target was last put, by the host, by packets or by its members.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_target(
    engine: Option<&Engine>,
    target: TargetId,
    position: Option<&mut MaybeUninit<Vec3>>,
    rotation: Option<&mut MaybeUninit<Quat>>,
) -> Status {
    read(engine, |engine| {
        let (position, rotation, pose) =
            (required("position", position)?, required("rotation", rotation)?, engine.target(target.into())?);
        position.write(pose.position.into());
        rotation.write(pose.rotation.into());
        Ok(())
    })
}

/// Says how much a target is worth watching, 0 to 1e30. Directors follow the highest above 0.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_target_score(engine: Option<&mut Engine>, target: TargetId, score: f32) -> Status {
    change(engine, |engine| Ok(engine.set_target_score(target.into(), score)?))
}

/// How much a target is worth watching, 0 to 1e30.
#[repr(C)]
pub struct Score {
    target: TargetId,
    score: f32,
}

/// `camswarm_set_target_score` for each item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_set_target_scores(
    engine: Option<&mut Engine>,
    items: *const Score,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| {
        Ok(engine.set_target_scores(
            unsafe { each(items, count, item_size) }?.map(|item| (item.target.into(), item.score)),
        )?)
    })
}
