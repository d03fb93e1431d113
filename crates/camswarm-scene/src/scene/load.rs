//! From text to a [`Scene`]: parse, check the shape, then resolve each part.

use std::path::Path;

use camswarm::Camera;
use camswarm::plugin::Plugins;
use serde_json::Value as Json;

use super::cameras::PACES;
use super::checker::SceneChecker;
use super::{
    Overrides, Scene, cameras, cues, groups, heatmap, lint, network, obstacles, roles, roster, sequences, sizes,
    view_sets, zones,
};
use crate::clock::Clock;
use crate::diagnostic::{Mistake, SceneError, Source};
use crate::document::{Node, conform, parse, setting};
use crate::format::{DEFAULT_DURATION, DEFAULT_RATE, RunTable, SceneFile, shared_schema};
use crate::limits;
use crate::tracks::Tracks;

pub(super) fn load(source: Source, folder: &Path, overrides: &Overrides) -> Result<Scene, SceneError> {
    let refuse = |mistakes| source.error(setting::blame(mistakes, &overrides.settings));
    let mut document = parse(&source).map_err(|mistake| refuse(vec![mistake]))?;
    setting::apply(&mut document, &overrides.settings).map_err(|mistake| refuse(vec![mistake]))?;
    let (mut file, mistakes) = shape(&document, &overrides.plugins).map_err(refuse)?;

    let mut check = SceneChecker::new(&document, mistakes);
    let (mut roster, tracks_file) = roster::resolve(&mut check, &file, folder, overrides);
    let network = network::resolve(&mut check, &file, &overrides.modes);
    let groups = groups::resolve(&mut check, &file.group, &mut roster);
    let (clock, ticks) = resolve_clock(&mut check, &file.run, roster.tracks.as_deref());
    let camera_names = cameras::resolve(&mut check, &mut file.camera, roster.origin, &overrides.plugins);
    let parts = roles::resolve(&mut check, &file, &roster);
    let zones = zones::resolve(&mut check, &file.zone, &camera_names, roster.origin);
    let profile = cameras::resolve_blends(&mut check, &file, &camera_names);
    let (sequences, sequence_names) = sequences::resolve(&mut check, &file.sequence, &camera_names);
    let (view_sets, view_names) = view_sets::resolve(&mut check, &file, &camera_names, &roster, overrides);
    let lookup = cues::Lookup {
        cameras: &camera_names,
        definitions: &file.camera,
        sequences: &sequence_names,
        parts: &parts,
        views: &view_names,
        view_sets: &view_sets,
        roster: &roster,
    };
    let cues = cues::resolve(&mut check, &file.event, &clock, &lookup);
    let sizes = sizes::resolve(&mut check, &file, overrides);
    let heatmap = heatmap::resolve(&mut check, &file, &roster, clock.time(ticks.saturating_sub(1)));
    if !check.mistakes.is_empty() {
        return Err(refuse(check.mistakes));
    }

    let roles = file.camera.iter().flat_map(Camera::roles);
    let mut scene = Scene {
        roles: roles.filter_map(|role| Some((roster.find(role)?, role.to_owned()))).collect(),
        parts: parts.numbers.into_keys().collect(),
        obstacles: obstacles::resolve(&file.obstacle, roster.origin),
        sizes,
        heatmap,
        source,
        fingerprint: document.fingerprint(),
        clock,
        ticks,
        seed: file.run.seed,
        roster,
        network,
        groups,
        zones,
        tracks_file,
        cameras: file.camera,
        plugins: overrides.plugins.clone(),
        default_blend: file.default_blend,
        profile,
        sequences,
        view_sets,
        cues,
        warnings: Vec::new(),
    };
    scene.warnings = scene.source.warnings(&lint::slips(&scene, &document));
    Ok(scene)
}

/// The document's tables, and the mistakes in its shape that still leave them to be read.
pub(super) fn shape(document: &Node, plugins: &Plugins) -> Result<(SceneFile, Vec<Mistake>), Vec<Mistake>> {
    let (mut value, mistakes) = conform(document, shared_schema(), plugins)?;
    fill_blends(&mut value);
    match serde_json::from_value(value) {
        Ok(file) => Ok((file, mistakes)),
        Err(error) if mistakes.is_empty() => Err(vec![Mistake::new("", None, error.to_string())]),
        Err(_) => Err(mistakes),
    }
}

/// Gives every other blend the keys of `[default_blend]` that it leaves out.
fn fill_blends(scene: &mut Json) {
    let defaults = scene["default_blend"].as_object().cloned().unwrap_or_default();
    let fill = |blend: &mut Json| {
        let Some(blend) = blend.as_object_mut() else { return };
        // The two are one choice, so a blend that makes it takes neither.
        let is_paced = PACES.iter().any(|key| blend.get(*key).is_some_and(|value| !value.is_null()));
        for (key, value) in defaults.iter().filter(|(key, _)| !(is_paced && PACES.contains(&key.as_str()))) {
            blend.entry(key).or_insert_with(|| value.clone());
        }
    };
    items(scene, "blend").for_each(fill);
    for sequence in items(scene, "sequence") {
        items(sequence, "shots").filter_map(|shot| shot.get_mut("blend")).for_each(fill);
        if let Some(hand_back) = sequence.get_mut("hand_back") {
            hand_back.as_object_mut().map(|blend| blend.entry("inherit_state").or_insert(true.into()));
            fill(hand_back);
        }
    }
}

fn items<'j>(table: &'j mut Json, key: &str) -> impl Iterator<Item = &'j mut Json> + use<'j> {
    table.get_mut(key).and_then(Json::as_array_mut).into_iter().flatten()
}

fn resolve_clock(check: &mut SceneChecker<'_>, run: &RunTable, tracks: Option<&Tracks>) -> (Clock, u64) {
    if run.rate.is_some() && run.steps.is_some() {
        check.refuse("run.steps", "give `rate` or `steps`, not both");
    }
    let clock = run.steps.as_deref().map_or(Clock::Rate(run.rate.unwrap_or(DEFAULT_RATE)), Clock::from_steps);
    let ticks = match (run.duration.or(tracks.map(Tracks::duration)), &run.steps) {
        (None, Some(steps)) => steps.len() as u64 + 1,
        (Some(_), Some(steps)) if steps.iter().all(|step| *step == 0.0) => {
            check.refuse("run.steps", "steps of length 0 never reach the end of the run");
            1
        }
        (duration, _) => clock.ticks_through(duration.unwrap_or(DEFAULT_DURATION)),
    };
    if ticks > limits::MAX_TICKS {
        check.refuse("run.duration", format!("the run would take more than the limit of {} ticks", limits::MAX_TICKS));
    }
    (clock, ticks)
}
