//! Resolves `[[zone]]`.

use camswarm::Zone;
use glam::DVec3;

use super::cameras::local_point;
use super::checker::{Names, SceneChecker};
use crate::format::ZoneTable;

#[derive(Clone, Debug)]
pub(crate) struct NamedZone {
    pub name: String,
    /// With the origin taken off its world positions.
    pub zone: Zone,
    /// Cameras' numbers, and what is added to their priorities.
    pub boosts: Vec<(usize, i32)>,
}

pub(super) fn resolve(
    check: &mut SceneChecker<'_>,
    tables: &[ZoneTable],
    cameras: &Names,
    origin: DVec3,
) -> Vec<NamedZone> {
    check.limit("zone", tables.len() as u64, camswarm::limits::MAX_ZONES, "zones");
    check.number("zone", tables.iter().map(|table| table.name.as_str()));
    let resolve_one = |(number, table): (usize, &ZoneTable)| {
        let (path, mut zone) = (format!("zone[{number}]"), table.zone);
        if !check.is_misshapen(&path) {
            let local = |key: &str| local_point(check.document.get(&path), key, origin);
            zone.centre = local("centre");
            zone.aim_tug = zone.aim_tug.map(|tug| tug.point(local("aim_tug.point")));
            zone.position_tug = zone.position_tug.map(|tug| tug.point(local("position_tug.point")));
            check.refuse_problems(&path, zone.problems());
        }
        let boosts = table.boosts.iter().enumerate().filter_map(|(place, boost)| {
            Some((check.find(&format!("{path}.boosts[{place}].camera"), cameras, &boost.camera)?, boost.by))
        });
        NamedZone { name: table.name.clone(), zone, boosts: boosts.collect() }
    };
    tables.iter().enumerate().map(resolve_one).collect()
}
