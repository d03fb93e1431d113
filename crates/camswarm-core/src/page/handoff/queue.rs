//! Turning the net result of a view's requests into a handoff.

use crate::base::handle::NONE;
use crate::kernel::layout::Layout;
use crate::kernel::snapshot_store::SnapshotStore;
use crate::model::event::Outcome;
use crate::page::blends::Blends;
use crate::page::cameras::Cameras;
use crate::page::views::PAGE;
use crate::shared::catalog::Catalog;
use crate::stages::aim::Aim;
use crate::stages::blend::settings::{Blend, BlendLens, BlendShape, Transition};
use crate::stages::blend::timing::Origin;
use crate::stages::body::Body;
use crate::stages::camera::{Camera, Wake};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// To another camera, which wakes.
    Switch,
    /// Back to the camera that the running blend left, which is still awake.
    Reversal,
    /// The live camera starts again: on another target, from a new definition, or to snap.
    Restart,
    /// The live camera goes on, and was given a snapshot.
    None,
}

/// What one view asks for, or each of a run of views.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The place of its first view in the queue's list.
    first: u16,
    count: u16,
    pub change: Change,
    pub from: Option<u32>,
    pub to: u32,
    pub blend: Blend,
    /// A camera further from the view than this many metres is cut to. It is infinite unless the call asked for it.
    pub cut_beyond: f32,
    /// Whether the host asked for a snap.
    pub snap: bool,
    /// Whether a blend entry, or the call's own transition, matched.
    pub matched: bool,
    /// Whether it is a settled view's blend to a camera that needs only its target. Like ones are worked off together.
    pub in_run: bool,
    /// Whether the outgoing body is asked for its snapshot.
    pub get: bool,
    /// Whether the incoming body has a snapshot to adopt.
    pub adopt: bool,
    /// Its outcome unless the incoming body is handed a snapshot.
    pub outcome: Outcome,
    /// Whether its camera was edited, and is to keep its state.
    pub eases: bool,
    /// Whether its camera starts from the beginning, even if it is on screen.
    pub rewinds: bool,
    /// Whether its camera inherits the way that the view faces, where the outgoing body gives no angles.
    pub takes_facing: bool,
    /// The view's clipping planes and its orthographic height or 0, if it is in a blend.
    pub optics: [f32; 3],
}

impl Request {
    /// Its part of the queue's `views`.
    #[inline(always)]
    pub fn among<'a>(&self, views: &'a [u16]) -> &'a [u16] {
        &views[usize::from(self.first)..][..usize::from(self.count)]
    }
}

#[derive(Debug, Default)]
pub struct HandoffQueue {
    /// In the order of their views.
    pub(super) requests: Vec<Request>,
    pub(super) views: Vec<u16>,
    pub(super) snapshots: SnapshotStore,
    /// The latest request that started a run.
    repeatable: Option<Request>,
    /// Whether the last request is of the `repeatable` run, and may stand for more views.
    run_is_open: bool,
    /// Whether the `repeatable` run leaves a plug-in, whose snapshot may be sound in one view and not in the next.
    leaves_plugin: bool,
    /// Whether any request `takes_facing`.
    pub(super) any_takes_facing: bool,
    /// The views that it has room for.
    room: usize,
}

impl HandoffQueue {
    /// Makes room for a page of this many views, so that no step has to.
    pub fn reserve(&mut self, views: usize) {
        let views = views.min(PAGE);
        if self.room < views {
            self.clear();
            self.requests.reserve_exact(views);
            self.views.reserve_exact(views);
            self.snapshots.reserve(views);
            self.room = views;
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.requests.clear();
        self.views.clear();
        self.snapshots.clear();
        (self.repeatable, self.run_is_open, self.any_takes_facing) = (None, false, false);
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// The views whose live camera starts or comes back in this tick.
    pub fn changed_views(&self) -> impl Iterator<Item = u16> {
        self.changes().map(|(view, _)| view)
    }

    /// The same, each with whether its blend is reversed.
    pub fn changes(&self) -> impl Iterator<Item = (u16, bool)> {
        let changed = self.requests.iter().filter(|request| request.change != Change::None);
        changed.flat_map(|request| {
            request.among(&self.views).iter().map(|&view| (view, request.change == Change::Reversal))
        })
    }

    /// The views that the host asked to snap.
    pub fn snapped_views(&self) -> impl Iterator<Item = u16> {
        self.requests.iter().filter(|request| request.snap).flat_map(|request| request.among(&self.views)).copied()
    }

    /// Queues whatever it takes for a view to show the camera `to`. Every handoff is decided here.
    pub fn push(
        &mut self,
        view: u16,
        to: u32,
        rewinds: bool,
        cameras: &mut Cameras,
        blends: &Blends,
        catalog: &Catalog,
    ) {
        let snap = std::mem::take(&mut cameras.views[view].snap_requested);
        let from = cameras.views[view].live();
        let given = cameras.views.take_transition(view, Some(to).filter(|_| from != Some(to) || rewinds));
        let snapshot = cameras.views.take_snapshot(view, to);
        let change = match change_to(view, to, snap, cameras, blends, catalog) {
            // A camera that is on screen cannot adopt without a pop, so it wakes afresh for the host's snapshot.
            Change::Reversal if snapshot.is_some() || rewinds => Change::Switch,
            Change::None if rewinds => Change::Restart,
            change => change,
        };
        if change == Change::None && snapshot.is_none() {
            return;
        }

        let (record, (version, refresh)) = (&cameras.views[view], cameras.views.version(view, to, catalog));
        let edited = from == Some(to) && record.row.is_some_and(|row| cameras.tables.header(row).definition != version);
        let transition = given.or(edited.then_some(refresh)).unwrap_or_default();
        let matched = match transition {
            Transition::Blend(blend) => Some(blend),
            Transition::Ease(seconds) => Some(Blend::new().duration(seconds)),
            _ => catalog.profile.entry(from, to).filter(|_| from != Some(to)),
        };
        let mut blend = matched.unwrap_or(catalog.profile.default);
        if snap || !record.has_shown || transition == Transition::Cut {
            blend = Blend { duration: 0.0, inherit_state: blend.inherit_state && !snap, ..blend };
        }
        let eases = edited && !snap && !rewinds && matches!(transition, Transition::Ease(_));
        if let Some(timing) = blends.timing(view).filter(|_| eases) {
            if blends.is_held(view) && snapshot.is_none() && cameras.has_same_targets(view, catalog) {
                // Easing would end the hold, so the edit waits for that.
                cameras.views.request(view).retargeted = true;
                return;
            }
            // An edit does not hurry the blend that is under way.
            blend.duration = blend.duration.max(timing.remaining as f32);
        }
        if let Some(from) = from {
            blend = fitted(
                blend,
                [from, to].map(|camera| &*cameras.views.definition(view, camera, catalog).camera),
                from == to,
            );
        }
        let outcome = match (from, change, matched) {
            (None, ..) => Outcome::First,
            (_, Change::Reversal, _) => Outcome::Reversed,
            (_, _, None) => Outcome::NoEntry,
            _ if blend.inherit_state => Outcome::NoSnapshot,
            _ => Outcome::NotRequested,
        };
        // A snapshot that the host gave wins over the automatic one.
        snapshot.into_iter().for_each(|snapshot| self.snapshots.store(view, snapshot));
        let get = change == Change::Switch && outcome == Outcome::NoSnapshot && snapshot.is_none();
        let takes_facing = get && matches!(catalog.definition(version).camera.body, Body::ThirdPerson(_));
        self.any_takes_facing |= takes_facing;
        self.run_is_open = false;
        self.requests.push(Request {
            first: self.views.len() as u16,
            count: 1,
            change,
            from,
            to,
            blend,
            cut_beyond: if let Transition::CutBeyond(metres) = transition { metres } else { f32::INFINITY },
            snap,
            matched: matched.is_some(),
            in_run: false,
            get,
            adopt: snapshot.is_some(),
            outcome,
            eases,
            rewinds,
            takes_facing,
            optics: if blends.has(view) { optics_of(view, cameras, blends, catalog) } else { [0.0; 3] },
        });
        self.views.push(view);
    }

    /// Lets others [repeat](Self::repeat) the last request, which was the switch of a settled view in no blend.
    ///
    /// Views tend to switch alike, and for such a view everything follows from the two cameras.
    #[inline]
    pub fn start_run(&mut self, catalog: &Catalog) {
        let Some(request) = self.requests.last_mut() else { return };
        let definition = catalog.current(request.to);
        let Layout { body, aim, .. } = catalog.layout(definition);
        let needs_more = definition.roles != [NONE; 2]
            || definition.resumes
            || body.hosted
            || aim.hosted
            || definition.camera.wake == Wake::Moving;
        request.in_run = request.blend.duration > 0.0 && !needs_more;
        self.repeatable = request.in_run.then_some(*request);
        self.leaves_plugin =
            request.from.is_some_and(|from| catalog.layout(catalog.current(from)).body.identity.is_plugin);
        self.run_is_open = !self.leaves_plugin;
    }

    /// Queues the switch of a settled view in no blend, if the latest run is of the same one. Returns whether it is.
    #[inline(always)]
    pub fn repeat(&mut self, view: u16, from: u32, to: u32) -> bool {
        let Some(request) = self.repeatable.as_ref().filter(|request| (request.from, request.to) == (Some(from), to))
        else {
            return false;
        };
        match self.requests.last_mut().filter(|_| self.run_is_open) {
            Some(last) => last.count += 1,
            None => {
                self.requests.push(Request { first: self.views.len() as u16, ..*request });
                self.run_is_open = !self.leaves_plugin;
            }
        }
        self.views.push(view);
        true
    }

    /// Each request with its views. Neighbours that are alike count as one.
    #[inline(always)]
    pub(super) fn runs(&self) -> impl Iterator<Item = (&Request, &[u16])> {
        let alike =
            |a: &Request, b: &Request| a.in_run && b.in_run && (a.from, a.to, a.adopt) == (b.from, b.to, b.adopt);
        self.requests.chunk_by(alike).map(|run| {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            (first, &self.views[usize::from(first.first)..usize::from(last.first + last.count)])
        })
    }
}

#[inline]
fn change_to(view: u16, to: u32, snap: bool, cameras: &Cameras, blends: &Blends, catalog: &Catalog) -> Change {
    let (record, is_current) = (&cameras.views[view], |row| !snap && cameras.is_current(row, view, to, catalog));
    if record.live == to {
        if is_current(record.row) { Change::None } else { Change::Restart }
    } else if is_current(record.source)
        && blends.timing(view).is_some_and(|timing| timing.plan.origin == Origin::Camera)
    {
        Change::Reversal
    } else {
        Change::Switch
    }
}

fn optics_of(view: u16, cameras: &Cameras, blends: &Blends, catalog: &Catalog) -> [f32; 3] {
    let [near, far] = cameras.clipping(view, blends, catalog);
    [near, far, catalog.has_orthographic.then(|| cameras.orthographic_height(view, blends)).flatten().unwrap_or(0.0)]
}

/// A blend with the shape and the lens that its two cameras need.
#[inline]
fn fitted(blend: Blend, ends @ [from, to]: [&Camera; 2], is_restart: bool) -> Blend {
    let face_alike = match (&from.aim, &to.aim) {
        (Aim::Steered(_), Aim::Steered(_)) => blend.inherit_state || is_restart,
        (Aim::Fixed(from), Aim::Fixed(to)) => from == to,
        _ => false,
    };
    // Two slides cannot turn to keep their subject, and an orthographic field of view must keep step with its height.
    let go_by_size = face_alike && ends.iter().all(|end| matches!(end.body, Body::Slide(_)))
        || ends.iter().all(|end| end.lens.orthographic_height.is_some());
    Blend {
        // Going round a pivot would only turn the view off the way that both face.
        shape: if face_alike { BlendShape::Linear } else { blend.shape },
        lens: if go_by_size { BlendLens::Size } else { blend.lens },
        ..blend
    }
}
