//! Resolves the names in cameras' `target` and `lock_on`. Each is a target's, or a part that `bind` events fill.

use std::collections::BTreeSet;

use camswarm::Camera;

use super::checker::{Names, SceneChecker};
use crate::document::Node;
use crate::format::SceneFile;
use crate::motion::Roster;

/// The parts, numbered in order of name.
pub(super) fn resolve(check: &mut SceneChecker<'_>, file: &SceneFile, roster: &Roster) -> Names {
    let filled: BTreeSet<&str> =
        file.event.iter().filter_map(|event| Some(event.bind.as_ref()?.role.as_str())).collect();
    for (number, camera) in file.camera.iter().enumerate() {
        for key in ["body.target", "aim.target", "body.lock_on"].map(|key| format!("camera[{number}].{key}")) {
            let named = check.document.get(&key).and_then(Node::text);
            if let Some(role) = camera.roles().find(|role| Some(*role) == named && !filled.contains(role)) {
                check.find_target(&key, roster, role);
            }
        }
    }
    let roles = file.camera.iter().flat_map(Camera::roles);
    let parts: BTreeSet<&str> = roles.filter(|role| filled.contains(role) && roster.find(role).is_none()).collect();
    Names::in_order("camera's role", parts)
}
