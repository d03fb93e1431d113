//! `[[group]]` and `[[zone]]`.

use camswarm::{Group, Member, Zone};
use schemars::JsonSchema;
use serde::Deserialize;

/// A target that stands for several others, for cameras to frame.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroupTable {
    /// The name that views, cameras and events know it by.
    pub name: String,
    /// Its members at the start. Each counts while it is present.
    #[serde(default)]
    pub members: Vec<MemberTable>,
    #[serde(flatten)]
    pub group: Group,
}

/// A target's part in a group.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MemberTable {
    /// The name of a target or of an earlier group, or `*` for every target that is not a group.
    pub target: String,
    #[serde(flatten)]
    pub member: Member,
}

/// A new member, or a new part for one.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Join {
    /// The group's name.
    pub group: String,
    /// The name of a target or of an earlier group.
    pub target: String,
    #[serde(flatten)]
    pub member: Member,
}

/// A member that leaves.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Leave {
    /// The group's name.
    pub group: String,
    /// The member's name.
    pub target: String,
}

/// A volume that acts on the cameras of the targets in it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ZoneTable {
    /// What reports call it.
    pub name: String,
    /// What it adds to cameras' priorities, for the views whose target is in it.
    #[serde(default)]
    pub boosts: Vec<BoostTable>,
    #[serde(flatten)]
    pub zone: Zone,
}

/// An addition to one camera's priority.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoostTable {
    /// The camera's name.
    pub camera: String,
    /// What is added. It may be negative.
    pub by: i32,
}
