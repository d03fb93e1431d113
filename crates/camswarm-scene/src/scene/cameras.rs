//! Resolves `[[camera]]`, `[default_blend]` and `[[blend]]`.

use std::collections::BTreeMap;

use camswarm::plugin::{Plugins, Value};
use camswarm::{Aim, Blend, Body, Camera};
use glam::DVec3;

use super::checker::{Names, SceneChecker};
use crate::diagnostic::Span;
use crate::document::Node;
use crate::format::{ANY, SceneFile};

/// The two ways to say how a blend's weight follows its progress.
pub(super) const PACES: [&str; 2] = ["easing", "curve"];

/// The `[[blend]]` entries by their cameras' numbers, where `None` is any.
#[derive(Clone, Debug, Default)]
pub(crate) struct BlendProfile(pub BTreeMap<(Option<usize>, Option<usize>), BlendEntry>);

#[derive(Clone, Debug)]
pub(crate) struct BlendEntry {
    /// Its place among the `[[blend]]` tables.
    pub number: usize,
    pub span: Option<Span>,
    pub blend: Blend,
    /// Whether the author wrote `inherit_state`, either way.
    pub decided: bool,
}

impl BlendProfile {
    /// The most specific entry for a switch.
    pub fn entry(&self, from: usize, to: usize) -> Option<&BlendEntry> {
        self.entry_towards(from, Some(to))
    }

    /// The same, where `None` is a camera that no entry names.
    pub fn entry_towards(&self, from: usize, to: Option<usize>) -> Option<&BlendEntry> {
        let from = Some(from);
        [(from, to), (None, to), (from, None), (None, None)].iter().find_map(|pair| self.0.get(pair))
    }
}

pub(super) fn resolve(check: &mut SceneChecker<'_>, cameras: &mut [Camera], origin: DVec3, plugins: &Plugins) -> Names {
    check.limit("camera", cameras.len() as u64, camswarm::limits::MAX_CAMERAS, "cameras");
    for (number, camera) in cameras.iter_mut().enumerate() {
        let path = format!("camera[{number}]");
        check.refuse_problems(&path, plugins.bind(camera));
        if !check.is_misshapen(&path) {
            localize(camera, check.document.get(&path), origin, plugins);
        }
        check.refuse_problems(&path, camera.problems());
        check.at_most_one(&format!("{path}.lens"), &["fov_deg", "focal_length_mm", "orthographic_height"]);
    }
    check.number("camera", cameras.iter().map(|camera| camera.name.as_str()))
}

/// Takes `origin` off the world positions of the camera that `table` describes.
pub(super) fn localize(camera: &mut Camera, table: Option<&Node>, origin: DVec3, plugins: &Plugins) {
    if origin != DVec3::ZERO {
        take_off_origin(camera, table, origin);
        take_origin_off_plugins(camera, table, origin, plugins);
    }
}

/// Reads a world position from the document again, because the definition has already rounded it to 32 bits.
pub(super) fn local_point(table: Option<&Node>, key: &str, origin: DVec3) -> [f32; 3] {
    let along = |axis: usize| table?.get(&format!("{key}[{axis}]"))?.number();
    (DVec3::from([0, 1, 2].map(|axis| along(axis).unwrap_or(0.0))) - origin).as_vec3().to_array()
}

fn take_off_origin(camera: &mut Camera, table: Option<&Node>, origin: DVec3) {
    let (local, given) = (|key: &str| local_point(table, key, origin), |key: &str| table?.get(key));
    if let Some(confiner) = &mut camera.confiner {
        for (corner, key) in [(&mut confiner.min, "confiner.min"), (&mut confiner.max, "confiner.max")] {
            *corner = given(key).map_or(*corner, |_| local(key));
        }
    }
    match &mut camera.body {
        Body::Follow(follow) => {
            let lock = |key: &str, origin: f64| Some((given(key)?.number()? - origin) as f32);
            follow.lock_x = lock("body.lock_x", origin.x);
            follow.lock_y = lock("body.lock_y", origin.y);
            follow.lock_z = lock("body.lock_z", origin.z);
        }
        Body::Fixed(fixed) => fixed.position = local("body.position"),
        Body::Track(track) => {
            for (number, point) in track.points.iter_mut().enumerate() {
                *point = local(&format!("body.points[{number}]"));
            }
        }
        _ => {}
    }
}

/// A point that the scene leaves at its default is in the scene's coordinates too.
fn take_origin_off_plugins(camera: &mut Camera, table: Option<&Node>, origin: DVec3, plugins: &Plugins) {
    let localize = |part: &str, name: &str, settings: &mut BTreeMap<String, Value>| {
        for setting in plugins.get(name).iter().flat_map(|plugin| plugin.settings()).filter(|setting| setting.is_point)
        {
            let point = match (settings.get(&setting.key), setting.default) {
                (Some(Value::Vector(_)), _) => local_point(table, &format!("{part}.settings.{}", setting.key), origin),
                (None, Value::Vector(default)) => (glam::Vec3::from(default).as_dvec3() - origin).as_vec3().to_array(),
                _ => continue,
            };
            settings.insert(setting.key.clone(), point.into());
        }
    };
    if let Body::Plugin(custom) = &mut camera.body {
        localize("body", &custom.name, &mut custom.settings);
    }
    if let Aim::Plugin(custom) = &mut camera.aim {
        localize("aim", &custom.name, &mut custom.settings);
    }
    for (place, stage) in camera.stages.iter_mut().enumerate() {
        localize(&format!("stages[{place}]"), &stage.name, &mut stage.settings);
    }
}

/// Checks the keys that a blend gives itself. Those that it takes from `[default_blend]` are blamed there.
pub(super) fn check_own_blend(check: &mut SceneChecker<'_>, path: &str, blend: &Blend) {
    let mut problems = blend.problems();
    problems.retain(|problem| check.has(&format!("{path}.{}", problem.key)));
    check.refuse_problems(path, problems);
    check.at_most_one(path, &PACES);
}

pub(super) fn resolve_blends(check: &mut SceneChecker<'_>, file: &SceneFile, cameras: &Names) -> BlendProfile {
    check_own_blend(check, "default_blend", &file.default_blend);
    if file.default_blend.inherit_state {
        let help = || Some("put it in a `[[blend]]`, which matches every switch if it names no camera".to_owned());
        check.refuse_with("default_blend.inherit_state", "the default blend never inherits", help);
    }
    let mut profile = BlendProfile::default();
    for (number, table) in file.blend.iter().enumerate() {
        let path = format!("blend[{number}]");
        check_own_blend(check, &path, &table.blend);

        let [from, to] = [("from", &table.from), ("to", &table.to)].map(|(key, name)| {
            if name == ANY { Some(None) } else { check.find(&format!("{path}.{key}"), cameras, name).map(Some) }
        });
        let entry = BlendEntry {
            number,
            span: check.document.get(&path).map(|node| node.span.clone()),
            blend: table.blend,
            decided: check.has(&format!("{path}.inherit_state")),
        };
        if let Some(pair) = from.zip(to) {
            profile.0.entry(pair).or_insert(entry);
        }
    }
    profile
}
