//! A view's story: each thing that happened to it, with its reason.

mod change;
mod entry;

use camswarm::{Error, Event, Handoff};
use camswarm_scene::{Cued, Deed, Runner, ViewLabel};

use super::shortened;
use crate::quality::Meter;
use crate::take::Reel;
use change::{Change, Standing};
use entry::Cause;
pub use entry::{Entry, What};

/// A smaller pull is not seen, in metres.
const LEAST_PULL: f32 = 0.01;
/// An obstacle or a lost subject that is back within this many seconds belongs to the same event.
const FLICKER: f64 = 0.25;
/// Of one zone, in its event.
const MOST_BOOSTS: usize = 4;

pub struct Story<'s> {
    pub view: ViewLabel<'s>,
    /// In the order in which they became known, which for a pop is a step late.
    pub entries: Vec<Entry>,
    last: Option<Standing>,
    /// The latest step that may turn out to be a pop.
    suspect: Option<Entry>,
    /// The latest tick in which a handoff or another subject began a blend.
    last_change: Option<u64>,
    /// The places among the entries of the latest events that last.
    pull_in: Option<usize>,
    absence: Option<usize>,
    loss: Option<usize>,
}

impl<'s> Story<'s> {
    pub fn new(view: ViewLabel<'s>) -> Self {
        let entries = Vec::new();
        Self { view, entries, last: None, suspect: None, last_change: None, pull_in: None, absence: None, loss: None }
    }

    /// Takes in the tick that has just run, after `reel` and `meter` have. Returns whether it is, or may be, eventful.
    pub fn follow(&mut self, runner: &Runner<'_>, reel: &Reel, meter: &Meter) -> Result<bool, Error> {
        self.entries.extend(self.suspect.take_if(|suspect| meter.last_pop_tick == Some(suspect.tick)));
        let (before, known, tick) = (self.last.take(), self.entries.len(), runner.tick());
        let now = Standing::of(runner, self.view, before.as_ref())?;
        let change = Change { runner, view: self.view, before: before.as_ref(), now: &now };
        let is_resumed = before.is_none() && tick > 0;
        if is_resumed {
            self.tell(&change, What::Resumed { camera: now.status.live.and_then(|live| runner.camera_number(live)) });
        } else {
            change.crossed().for_each(|zone| self.tell_of_zone(&change, zone));
        }
        self.tell_of_subject(&change);
        self.tell_of_absence(&change);
        self.tell_of_switch(&change, reel);
        self.tell_of_pull_in(&change);
        self.tell_of_loss(&change, meter);

        let may_have_popped = meter.may_have_popped(tick);
        if may_have_popped {
            let cause = change.culprit(self.last_change.is_some_and(|changed| tick <= changed + 2));
            self.suspect = Some(Entry { tick, what: What::Pop { cause, jump: change.jump() } });
        }
        self.last = Some(now);
        Ok(may_have_popped || self.entries.len() > known)
    }

    /// The number of the subject in the last tick, or else that of the view's target.
    pub fn watched(&self) -> Option<usize> {
        self.last.as_ref().and_then(|last| last.subject.or(last.target))
    }

    /// How far collision had moved the view in the last tick, in metres.
    pub fn pull(&self) -> f32 {
        self.last.as_ref().map_or(0.0, |last| last.pull.length())
    }

    fn tell(&mut self, change: &Change<'_>, what: What) {
        self.entries.push(Entry { tick: change.runner.tick(), what });
    }

    /// Tells of something that lasts, and returns its place.
    fn begin(&mut self, change: &Change<'_>, what: What) -> Option<usize> {
        self.tell(change, what);
        Some(self.entries.len() - 1)
    }

    fn lasting(&mut self, place: Option<usize>) -> Option<&mut What> {
        Some(&mut self.entries[place?].what)
    }

    fn tell_of_zone(&mut self, change: &Change<'_>, number: usize) {
        let scene = change.runner.scene();
        let listed = change.runner.listed(self.view);
        let boosts = scene.zone_boosts(number).iter().filter(|(camera, _)| listed.contains(camera)).take(MOST_BOOSTS);
        let what = What::Zone {
            zone: change.zone_name(number),
            target: change.now.target.map(|target| change.target_name(target)),
            is_inside: change.now.zones.contains(&number),
            boosts: boosts.map(|&(camera, by)| (shortened(&scene.cameras()[camera].name), by)).collect(),
            tugs: change.tugs(number),
        };
        self.tell(change, what);
    }

    fn tell_of_subject(&mut self, change: &Change<'_>) {
        let Change { before, now, .. } = *change;
        let Some(before) = before.filter(|before| before.status.live.and(now.status.live).is_some()) else { return };
        let is_aimed_at = now.subject.is_some() && now.subject != before.subject;
        let (left, from, to) = match is_aimed_at {
            true => (before.status.subject, before.subject, now.subject),
            false => (before.status.target, before.target, now.target),
        };
        if let Some(to) = to.filter(|to| Some(*to) != from) {
            let (from, to) = (from.map(|from| change.target_name(from)), change.target_name(to));
            self.tell(change, What::Subject { from, to, cause: change.retargeter(before, left), is_aimed_at });
            self.last_change = Some(change.runner.tick());
        } else {
            change.runner.cued(self.view).for_each(|event| self.tell_of_role(change, event));
        }
    }

    fn tell_of_role(&mut self, change: &Change<'_>, event: Cued) {
        let Deed::Casts(role, target) = event.deed else { return };
        let role = change.runner.role_name(role);
        if change.live_camera().is_some_and(|camera| camera.roles().any(|own| own == role)) {
            let cause = Cause::Event { key: event.key, line: change.runner.line_of(event) };
            let target = target.map(|target| change.target_name(target));
            self.tell(change, What::Role { role: shortened(role), target, cause });
        }
    }

    fn tell_of_absence(&mut self, change: &Change<'_>) {
        let Change { runner, before, now, view } = *change;
        let wanted = runner.wanted_target(view).filter(|_| now.target.is_none());
        // Without a live camera the view has no subject either, and nobody is missing.
        if now.status.live.is_none() || runner.scene().target_count() == 0 || now.subject.is_some() && wanted.is_none()
        {
            self.absence = None;
        } else if let Some(What::Absent { end, .. }) = self.lasting(self.absence) {
            *end = runner.time();
        } else {
            let same_camera = before.filter(|before| before.status.live == now.status.live && now.subject.is_none());
            let target = same_camera.and_then(|before| before.subject).or(wanted).map(|it| change.target_name(it));
            self.absence = self.begin(change, What::Absent { target, end: runner.time() });
        }
    }

    fn tell_of_switch(&mut self, change: &Change<'_>, reel: &Reel) {
        if change.before.is_some_and(|before| before.status.live.is_some()) && change.now.status.live.is_none() {
            let cause = change.event(|deed| matches!(deed, Deed::Withdraws(_)));
            self.tell(change, What::NoCamera { cause: cause.unwrap_or(Cause::Unknown) });
        }
        let events = reel.events(change.runner);
        let handoff: Option<&Handoff> =
            events.iter().find_map(|event| if let Event::Handoff(handoff) = event { Some(handoff) } else { None });
        if let Some(handoff) = handoff {
            self.last_change = Some(change.runner.tick());
            if let Some(chosen) = change.rival(handoff.to).filter(|_| change.now.status.shot.is_none()) {
                self.tell(change, What::Director { chosen, left: handoff.from.and_then(|from| change.rival(from)) });
            }
        }
        let asked = handoff.map(|handoff| (reel.switches.len() - 1, change.asker(handoff)));
        // A first frame has no picture before it to cut from.
        if change.before.is_some() && events.iter().any(|event| matches!(event, Event::Cut { .. })) {
            let ((place, cause), abrupt) = (asked.unzip(), change.abruptness(handoff));
            self.last_change = self.last_change.filter(|_| change.now.status.blend_progress < 1.0);
            self.tell(change, What::Cut { handoff: place, cause, abrupt, jump: change.jump() });
        } else if let Some((handoff, cause)) = asked {
            self.tell(change, What::Handoff { handoff, cause });
        }
    }

    fn tell_of_pull_in(&mut self, change: &Change<'_>) {
        let (time, pull) = (change.runner.time(), change.now.pull.length());
        let Some(blocker) = change.obstruction().filter(|_| pull >= LEAST_PULL) else { return };
        let is_deeper = change.before.is_none_or(|before| pull > before.pull.length());
        match self.lasting(self.pull_in) {
            Some(What::PullIn { obstacle, metres, end }) if *obstacle == blocker && time - *end <= FLICKER => {
                (*metres, *end) = (metres.max(pull), time);
            }
            _ if is_deeper => {
                self.pull_in = self.begin(change, What::PullIn { obstacle: blocker, metres: pull, end: time })
            }
            _ => {}
        }
    }

    fn tell_of_loss(&mut self, change: &Change<'_>, meter: &Meter) {
        let time = change.runner.time();
        match self.lasting(self.loss) {
            _ if !meter.is_unseen => {}
            Some(What::Unseen { end, .. }) if time - *end <= FLICKER => *end = time,
            _ => self.loss = self.begin(change, What::Unseen { is_out_of_frame: meter.is_out_of_frame, end: time }),
        }
    }
}
