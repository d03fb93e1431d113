//! Resolves `[[event]]`. They are cues here, since events are what the engine reports.

use camswarm::{Body, Camera, Impulse, Member, OwnNumber};
use glam::DVec3;

use super::ViewSet;
use super::cameras::local_point;
use super::checker::{Names, SceneChecker};
use super::groups::find_member;
use super::view_sets::check_up;
use crate::clock::Clock;
use crate::format::{EventTable, OwnTable, Turn, ViewUp};
use crate::motion::Roster;

#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub first_tick: u64,
    /// The seconds that repeats count from.
    pub at: f64,
    pub every: Option<f64>,
    pub action: Action,
    /// The byte of the text at which its table starts.
    pub start: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    /// For the views of one view set, or of all.
    Views(Option<usize>, ViewAction),
    RemoveTarget(usize),
    Warp(usize, DVec3),
    /// A target's number and a group's, with its part there or `None` if it leaves.
    Membership((usize, usize), Option<Member>),
    Impulse(Impulse),
    Score(usize, f32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ViewAction {
    Activate(usize),
    Enable(usize),
    Disable(usize),
    RemoveCamera(usize),
    Priority(usize, i32),
    Orbit(Turn),
    OrbitRate(Turn),
    Zoom(f32),
    Follow(usize),
    ShakeGain(f32),
    Snap,
    Reset,
    Play(usize),
    Stop,
    /// `None` releases it.
    HoldBlend(Option<f32>),
    Up(ViewUp),
    /// A camera's number, and the values to set, in the order of [`OWN_NUMBERS`].
    Own(usize, [Option<f32>; 3]),
    ClearOwn(usize),
    /// A part's number, and its target's or `None` to leave it empty.
    Bind(usize, Option<usize>),
}

pub(crate) const OWN_NUMBERS: [OwnNumber; 3] = [OwnNumber::FovDeg, OwnNumber::Zoom, OwnNumber::TrackProgress];

impl ViewAction {
    /// The camera whose standing in a view's list it changes.
    pub fn camera(self) -> Option<usize> {
        match self {
            Self::Activate(camera)
            | Self::Enable(camera)
            | Self::Disable(camera)
            | Self::RemoveCamera(camera)
            | Self::Priority(camera, _) => Some(camera),
            _ => None,
        }
    }
}

pub(super) struct Lookup<'a> {
    pub cameras: &'a Names,
    pub definitions: &'a [Camera],
    pub sequences: &'a Names,
    pub parts: &'a Names,
    pub views: &'a Names,
    pub view_sets: &'a [ViewSet],
    pub roster: &'a Roster,
}

pub(super) fn resolve(
    check: &mut SceneChecker<'_>,
    tables: &[EventTable],
    clock: &Clock,
    lookup: &Lookup<'_>,
) -> Vec<Cue> {
    let resolve_one = |(number, table): (usize, &EventTable)| {
        let path = format!("event[{number}]");
        let action = resolve_action(check, &path, table, lookup);
        let (first_tick, at) = match (table.tick, table.at) {
            (Some(tick), None) => (tick, clock.time(tick)),
            (None, Some(at)) => (clock.first_tick_from(at), at),
            _ => {
                check.refuse(&path, "needs either `at` or `tick`");
                return None;
            }
        };
        let start = check.document.get(&path).map(|node| node.span.start);
        Some(Cue { first_tick, at, every: table.every, action: action?, start })
    };
    tables.iter().enumerate().filter_map(resolve_one).collect()
}

fn resolve_action(check: &mut SceneChecker<'_>, path: &str, table: &EventTable, lookup: &Lookup<'_>) -> Option<Action> {
    let view_set = table.view.as_ref().and_then(|name| check.find(&format!("{path}.view"), lookup.views, name));
    let mut event = Event { check, path, lookup, view_set };
    let views = |action: ViewAction| Action::Views(view_set, action);
    // Each action that the table gives, which is `None` in turn if it has a mistake.
    let given = [
        table.activate.as_ref().map(|name| event.camera("activate", name).map(ViewAction::Activate).map(views)),
        table.enable.as_ref().map(|name| event.camera("enable", name).map(ViewAction::Enable).map(views)),
        table.disable.as_ref().map(|name| event.camera("disable", name).map(ViewAction::Disable).map(views)),
        (table.remove_camera.as_ref())
            .map(|name| event.camera("remove_camera", name).map(ViewAction::RemoveCamera).map(views)),
        table.priority.as_ref().map(|change| {
            Some(views(ViewAction::Priority(event.camera("priority.camera", &change.camera)?, change.value)))
        }),
        table.orbit.map(|turn| Some(views(ViewAction::Orbit(turn)))),
        table.orbit_rate.map(|turn| Some(views(ViewAction::OrbitRate(turn)))),
        table.zoom.map(|factor| Some(views(ViewAction::Zoom(factor)))),
        table.join.as_ref().map(|join| {
            event.check.refuse_problems(&format!("{path}.join"), join.member.problems());
            Some(Action::Membership(event.membership("join", &join.group, &join.target)?, Some(join.member)))
        }),
        (table.leave.as_ref())
            .map(|leave| Some(Action::Membership(event.membership("leave", &leave.group, &leave.target)?, None))),
        table.follow.as_ref().map(|name| event.target("follow", name).map(ViewAction::Follow).map(views)),
        table.remove_target.as_ref().map(|name| event.mover("remove_target", name).map(Action::RemoveTarget)),
        table.warp.as_ref().map(|warp| Some(Action::Warp(event.mover("warp.target", &warp.target)?, warp.by.into()))),
        table.impulse.map(|impulse| Some(Action::Impulse(event.impulse(impulse)))),
        table.shake_gain.map(|gain| Some(views(ViewAction::ShakeGain(gain)))),
        table
            .score
            .as_ref()
            .map(|score| Some(Action::Score(event.target("score.target", &score.target)?, score.value))),
        (table.snap == Some(true)).then_some(Some(views(ViewAction::Snap))),
        (table.reset == Some(true)).then_some(Some(views(ViewAction::Reset))),
        table.play.as_ref().map(|name| event.find("play", lookup.sequences, name).map(ViewAction::Play).map(views)),
        (table.stop == Some(true)).then_some(Some(views(ViewAction::Stop))),
        table.hold_blend.map(|weight| Some(views(ViewAction::HoldBlend(Some(weight))))),
        (table.release_blend == Some(true)).then_some(Some(views(ViewAction::HoldBlend(None)))),
        table.up.inspect(|up| check_up(event.check, path, *up)).map(|up| Some(views(ViewAction::Up(up)))),
        table.own.as_ref().map(|own| event.own(own).map(views)),
        (table.clear_own.as_ref())
            .map(|name| event.find("clear_own", lookup.cameras, name).map(ViewAction::ClearOwn).map(views)),
        table.bind.as_ref().map(|bind| {
            let (part, target) = (event.part("bind.role", &bind.role), event.target("bind.target", &bind.target));
            Some(views(ViewAction::Bind(part?, Some(target?))))
        }),
        table.unbind.as_ref().map(|role| Some(views(ViewAction::Bind(event.part("unbind", role)?, None)))),
    ];
    let given: Vec<Option<Action>> = given.into_iter().flatten().collect();
    let [action] = given[..] else {
        let help = "the actions are `activate`, `enable`, `disable`, `remove_camera`, `priority`, `orbit`, \
                    `orbit_rate`, `zoom`, `join`, `leave`, `follow`, `remove_target`, `warp`, `impulse`, \
                    `shake_gain`, `score`, `play`, `hold_blend`, `up`, `own`, `clear_own`, `bind`, `unbind`, \
                    `snap = true`, `reset = true`, `stop = true` and `release_blend = true`";
        check.refuse_with(path, format!("needs exactly one action, and has {}", given.len()), || Some(help.to_owned()));
        return None;
    };
    if view_set.is_some() && action.is_some_and(|action| !matches!(action, Action::Views(..))) {
        check.refuse(&format!("{path}.view"), "this action changes the world for every view, so it takes no `view`");
    }
    action
}

/// Looks up the names in one event.
struct Event<'a, 'd> {
    check: &'a mut SceneChecker<'d>,
    path: &'a str,
    lookup: &'a Lookup<'a>,
    view_set: Option<usize>,
}

impl Event<'_, '_> {
    fn camera(&mut self, key: &str, name: &str) -> Option<usize> {
        let path = format!("{}.{key}", self.path);
        let camera = self.check.find(&path, self.lookup.cameras, name)?;
        let view_set = self.view_set.map(|view_set| &self.lookup.view_sets[view_set]);
        if let Some(view_set) = view_set.filter(|view_set| !view_set.cameras.contains(&camera)) {
            self.check.refuse(&path, format!("view `{}` does not list the camera `{name}`", view_set.name));
        }
        Some(camera)
    }

    fn find(&mut self, key: &str, names: &Names, name: &str) -> Option<usize> {
        self.check.find(&format!("{}.{key}", self.path), names, name)
    }

    fn own(&mut self, own: &OwnTable) -> Option<ViewAction> {
        let (path, values) = (format!("{}.own", self.path), [own.fov_deg, own.zoom, own.track_progress]);
        if values == [None; 3] {
            self.check.refuse(&path, "needs `fov_deg`, `zoom` or `track_progress`");
        }
        let camera = self.find("own.camera", self.lookup.cameras, &own.camera)?;
        let body = &self.lookup.definitions[camera].body;
        let is_known = !self.check.is_misshapen(&format!("camera[{camera}].body"));
        if own.track_progress.is_some() && is_known && !matches!(body, Body::Track(_)) {
            let message = format!("needs a `track` body, and that of `{}` is `{}`", own.camera, body.type_name());
            self.check.refuse(&format!("{path}.track_progress"), message);
        }
        Some(ViewAction::Own(camera, values))
    }

    /// A role that events may fill.
    fn part(&mut self, key: &str, role: &str) -> Option<usize> {
        if self.lookup.roster.find(role).is_none() {
            return self.find(key, self.lookup.parts, role);
        }
        let message = format!("`{role}` is a target, so a camera that names it always has it");
        let help =
            || Some("give the camera's `target` or `lock_on` a name that is no target's, and bind that".to_owned());
        self.check.refuse_with(&format!("{}.{key}", self.path), message, help);
        None
    }

    /// A target that is not a group.
    fn mover(&mut self, key: &str, name: &str) -> Option<usize> {
        let target = self.target(key, name)?;
        if target >= self.lookup.roster.len() {
            self.check
                .refuse(&format!("{}.{key}", self.path), format!("`{name}` is a group, and goes with its members"));
        }
        Some(target)
    }

    fn membership(&mut self, action: &str, name: &str, target: &str) -> Option<(usize, usize)> {
        let (path, roster) = (format!("{}.{action}", self.path), self.lookup.roster);
        let group = self.target(&format!("{action}.group"), name)?;
        if group < roster.len() {
            self.check.refuse(&format!("{path}.group"), format!("`{name}` is not a group"));
            return None;
        }
        Some((find_member(self.check, &format!("{path}.target"), roster, target, group)?, group))
    }

    fn impulse(&mut self, impulse: Impulse) -> Impulse {
        let path = format!("{}.impulse", self.path);
        self.check.refuse_problems(&path, impulse.problems());
        impulse.position(local_point(self.check.document.get(&path), "position", self.lookup.roster.origin))
    }

    fn target(&mut self, key: &str, name: &str) -> Option<usize> {
        self.check.find_target(&format!("{}.{key}", self.path), self.lookup.roster, name)
    }
}
