//! Resolves `[[view]]`. Each table is a set of like views.

use camswarm::{Director, ShakeLimits};

use super::Overrides;
use super::checker::{Names, SceneChecker};
use crate::diagnostic::{Mistake, Span};
use crate::format::{ANY, SceneFile, ViewTable, ViewUp};
use crate::limits;
use crate::motion::Roster;
use crate::random::Key;

#[derive(Clone, Debug)]
pub(crate) struct ViewSet {
    pub name: String,
    pub count: usize,
    /// Where the text gives `count`, unless it is overridden.
    pub count_span: Option<Span>,
    /// The root of its views' random choices. It owes nothing to other view sets.
    pub key: Key,
    /// `None` deals the views out.
    pub target: Option<usize>,
    pub cameras: Vec<usize>,
    pub switch_every: Option<[f64; 2]>,
    pub aspect: Option<f32>,
    pub director: Option<Director>,
    pub shake_gain: Option<f32>,
    pub shake_limits: Option<ShakeLimits>,
    pub up: Option<ViewUp>,
}

pub(super) fn resolve(
    check: &mut SceneChecker<'_>,
    file: &SceneFile,
    cameras: &Names,
    roster: &Roster,
    overrides: &Overrides,
) -> (Vec<ViewSet>, Names) {
    let only = [ViewTable::default()];
    let tables = if file.view.is_empty() { &only[..] } else { &file.view };
    check_counts(check, tables, overrides);
    let listed = tables.iter().map(|table| table.cameras.as_ref().map_or(file.camera.len(), Vec::len) as u64).sum();
    let tables = if check.limit("view", listed, limits::MAX_LISTED_CAMERAS, "listed cameras") { tables } else { &[] };
    let resolve_one = |(number, table): (usize, &ViewTable)| {
        let path = format!("view[{number}]");
        let unnamed = || if number == 0 { "main".to_owned() } else { format!("view_{number}") };
        let name = table.name.clone().unwrap_or_else(unnamed);
        if table.switch_every.is_some_and(|[least, most]| least > most || most == 0.0) {
            check.refuse(&format!("{path}.switch_every"), "must be [least, most] seconds, with the most above 0");
        }
        check.refuse_problems(&format!("{path}.director"), table.director.iter().flat_map(Director::problems));
        let limits = table.shake_limits.iter().flat_map(ShakeLimits::problems);
        check.refuse_problems(&format!("{path}.shake_limits"), limits);
        let count_node = check.document.get(&format!("{path}.count")).filter(|_| overrides.views.is_none());
        let named_target = Some(&table.target).filter(|name| *name != ANY);
        ViewSet {
            count: overrides.views.unwrap_or(table.count) as usize,
            count_span: count_node.map(|node| node.span.clone()),
            key: Key::new(file.run.seed).named("view").named(&name),
            target: named_target.and_then(|name| check.find_target(&format!("{path}.target"), roster, name)),
            cameras: camera_list(check, &format!("{path}.cameras"), table, cameras, file.camera.len()),
            switch_every: table.switch_every,
            aspect: table.aspect,
            director: table.director,
            shake_gain: table.shake_gain,
            shake_limits: table.shake_limits,
            up: table.up.inspect(|up| check_up(check, &path, *up)),
            name,
        }
    };
    let view_sets: Vec<ViewSet> = tables.iter().enumerate().map(resolve_one).collect();
    let names = check.number("view", view_sets.iter().map(|view_set| view_set.name.as_str()));
    (view_sets, names)
}

/// Checks the `up` of a view or an event.
pub(super) fn check_up(check: &mut SceneChecker<'_>, table: &str, up: ViewUp) {
    if matches!(up, ViewUp::Along(parts) if parts.iter().all(|part| part.abs() < f32::MIN_POSITIVE)) {
        check.refuse(&format!("{table}.up"), "must be a direction, and this has no length");
    }
}

fn check_counts(check: &mut SceneChecker<'_>, tables: &[ViewTable], overrides: &Overrides) {
    let most = camswarm::limits::MAX_VIEWS;
    let message = match overrides.views {
        Some(_) if tables.len() > 1 => format!("needs a scene with one `[[view]]`, and this has {}", tables.len()),
        Some(count) if !(1..=most as u64).contains(&count) => format!("takes a count from 1 to {most}, not {count}"),
        Some(_) => return,
        None => {
            let mut total = 0u64;
            for (number, table) in tables.iter().enumerate() {
                total = total.saturating_add(table.count);
                if !check.limit(&format!("view[{number}].count"), total, most, "views") {
                    break;
                }
            }
            return;
        }
    };
    check.mistakes.push(Mistake::new("", None, format!("--views {message}")));
}

fn camera_list(check: &mut SceneChecker<'_>, path: &str, table: &ViewTable, cameras: &Names, all: usize) -> Vec<usize> {
    let most = camswarm::limits::MAX_VIEW_CAMERAS;
    let count = table.cameras.as_ref().map_or(all, Vec::len);
    if count > most {
        let help = || table.cameras.is_none().then(|| "a view has every camera unless it lists its own".to_owned());
        check.refuse_with(path, format!("{count} cameras are more than the limit of {most} a view"), help);
        return Vec::new();
    }
    let Some(names) = &table.cameras else { return (0..all).collect() };
    let mut list = Vec::new();
    for (place, name) in names.iter().enumerate() {
        let path = format!("{path}[{place}]");
        match check.find(&path, cameras, name) {
            Some(camera) if list.contains(&camera) => check.refuse(&path, format!("`{name}` is listed twice")),
            camera => list.extend(camera),
        }
    }
    list
}
