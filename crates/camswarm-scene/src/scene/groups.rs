//! Resolves `[[group]]`.

use std::collections::BTreeMap;

use camswarm::limits::MAX_GROUP_MEMBERS;
use camswarm::{Group, Member};

use super::checker::SceneChecker;
use crate::format::{ANY, GroupTable};
use crate::limits;
use crate::motion::Roster;

/// Each member's part, by its target's number and then its group's.
pub(crate) type Members = BTreeMap<(usize, usize), Member>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    pub settings: Vec<Group>,
    pub members: Members,
}

/// Numbers them after all other targets.
pub(super) fn resolve(check: &mut SceneChecker<'_>, tables: &[GroupTable], roster: &mut Roster) -> Groups {
    for (name, number) in check.number("group", tables.iter().map(|table| table.name.as_str())).numbers {
        if roster.find(&name).is_some() {
            check.refuse(&format!("group[{number}].name"), format!("a target is already named `{name}`"));
        } else {
            roster.numbers.insert(name, roster.len() + number);
        }
    }
    roster.groups = tables.iter().map(|table| table.name.clone()).collect();

    let (mut members, mut listed) = (Members::new(), 0);
    for (number, table) in tables.iter().enumerate() {
        let (path, group, before) = (format!("group[{number}]"), roster.len() + number, members.len());
        check.refuse_problems(&path, table.group.problems());
        for (place, entry) in table.members.iter().enumerate() {
            let path = format!("{path}.members[{place}]");
            check.refuse_problems(&path, entry.member.problems());
            let targets = if entry.target == ANY {
                0..roster.len()
            } else {
                let found = find_member(check, &format!("{path}.target"), roster, &entry.target, group);
                found.map_or(0..0, |target| target..target + 1)
            };
            listed += targets.len() as u64;
            if !check.limit(&path, listed, limits::MAX_LISTED_MEMBERS, "listed members") {
                return Groups::default();
            }
            members.extend(targets.map(|target| ((target, group), entry.member)));
        }
        check.limit(&format!("{path}.members"), (members.len() - before) as u64, MAX_GROUP_MEMBERS, "members");
    }
    Groups { settings: tables.iter().map(|table| table.group).collect(), members }
}

/// Holding only earlier groups, none can ever come to hold itself.
pub(super) fn find_member(
    check: &mut SceneChecker<'_>,
    path: &str,
    roster: &Roster,
    name: &str,
    group: usize,
) -> Option<usize> {
    let target = check.find_target(path, roster, name)?;
    if target >= group {
        check.refuse(path, format!("a group can only hold groups that come before it, and `{name}` does not"));
    }
    Some(target)
}
