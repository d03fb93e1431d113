//! Resolves `[[target]]`, `[tracks]` and `[crowd]`, and chooses the origin.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

use super::Overrides;
use super::checker::SceneChecker;
use crate::format::{SceneFile, TargetTable, TracksTable};
use crate::motion::{Crowd, Roster, Script};
use crate::tracks::Tracks;

/// Targets all further than this from zero along an axis, in metres, are taken to be in map coordinates.
const FAR: f64 = 2000.0;
const ORIGIN_GRID: f64 = 1000.0;

/// The targets, and the trajectory file that was read for them.
pub(super) fn resolve(
    check: &mut SceneChecker<'_>,
    file: &SceneFile,
    folder: &Path,
    overrides: &Overrides,
) -> (Roster, Option<PathBuf>) {
    let own_sources = overrides.tracks.is_none();
    let recorded = file.tracks.as_ref().filter(|_| own_sources).and_then(|table| match &overrides.own_tracks {
        Some(tracks) => Some((tracks.clone(), folder.join(&table.file))),
        None => read_tracks(check, table, folder),
    });
    let (tracks, tracks_file) = recorded.unzip();
    let tracks = tracks.or_else(|| overrides.tracks.clone());
    let crowd = file.crowd.as_ref().filter(|_| own_sources);
    check.targets_unknown = (check.has("tracks") && tracks.is_none()) || check.is_misshapen("crowd");

    file.target.iter().enumerate().for_each(|(number, target)| check_keys(check, number, target));
    let scripts: Vec<Script> = file.target.iter().map(Script::new).collect();
    let mut roster = Roster {
        origin: choose_origin(&file.target, &scripts, tracks.as_deref(), crowd.is_some()),
        numbers: check.number("target", file.target.iter().map(|target| target.name.as_str())).numbers,
        scripts,
        tracks,
        crowd: crowd.map(|crowd| Crowd::new(file.run.seed, crowd.size)),
        walkers: 0,
        groups: Vec::new(),
    };

    let walkers = crowd.map_or(0, |crowd| crowd.count);
    let path = if crowd.is_some() { "crowd.count" } else { "tracks" };
    if check.limit(path, walkers.saturating_add(roster.len() as u64), camswarm::limits::MAX_TARGETS, "targets") {
        roster.walkers = walkers as usize;
    }
    number_the_rest(check, &mut roster);
    (roster, tracks_file)
}

/// Adds the recorded targets' names, and refuses a `[[target]]` whose name is a recorded or a generated one's.
fn number_the_rest(check: &mut SceneChecker<'_>, roster: &mut Roster) {
    let scripted = std::mem::take(&mut roster.numbers);
    let recorded = roster.tracks.iter().flat_map(|tracks| tracks.tracks()).map(|track| track.name().to_owned());
    roster.numbers = recorded.zip(roster.scripts.len()..).collect();
    for (name, number) in scripted {
        if roster.find(&name).is_some() {
            check.refuse(&format!("target[{number}].name"), format!("`[tracks]` or `[crowd]` also has a `{name}`"));
        }
        roster.numbers.insert(name, number);
    }
}

fn read_tracks(check: &mut SceneChecker<'_>, table: &TracksTable, folder: &Path) -> Option<(Arc<Tracks>, PathBuf)> {
    if check.is_misshapen("tracks") {
        return None;
    }
    if table.file.is_empty() {
        check.refuse("tracks.file", "the file's name is empty");
        return None;
    }
    let path = tracks_path(folder, &table.file);
    let options = table.options().map_err(|error| check.refuse("tracks.body_axes", error.to_string())).ok()?;
    let tracks = Tracks::read(&path, &options).map_err(|error| check.refuse("tracks.file", error.to_string()));
    Some((Arc::new(tracks.ok()?), path))
}

pub(super) fn tracks_path(folder: &Path, file: &str) -> PathBuf {
    let path = folder.join(file);
    // A scene that was written on Windows has backslashes.
    if path.exists() { path } else { folder.join(file.replace('\\', "/")) }
}

fn check_keys(check: &mut SceneChecker<'_>, number: usize, target: &TargetTable) {
    if !target.keys.is_empty() && target.velocity != [0.0; 3] {
        check.refuse(&format!("target[{number}].velocity"), "give `velocity` or `keys`, not both");
    }
    if let Some(before) = target.keys.windows(2).position(|pair| pair[1].at < pair[0].at)
        && !check.is_misshapen(&format!("target[{number}].keys"))
    {
        check.refuse(&format!("target[{number}].keys[{}].at", before + 1), "keys must be in order of time");
    }
}

fn choose_origin(tables: &[TargetTable], scripts: &[Script], tracks: Option<&Tracks>, has_crowd: bool) -> DVec3 {
    if let Some(tracks) = tracks {
        return tracks.origin().into();
    }
    let keyed = scripts.iter().zip(tables).filter(|(_, table)| table.packets.is_empty());
    let sent = tables.iter().flat_map(|table| &table.packets).map(|packet| DVec3::from(packet.position));
    let corners = keyed.flat_map(|(script, _)| script.key_positions()).chain(sent).map(|position| (position, position));
    match corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
        Some((min, max)) if !has_crowd => {
            let far = min.cmpgt(DVec3::splat(FAR)) | max.cmplt(DVec3::splat(-FAR));
            DVec3::select(far, ((min + max) / 2.0 / ORIGIN_GRID).round() * ORIGIN_GRID, DVec3::ZERO)
        }
        _ => DVec3::ZERO,
    }
}
