//! Authoring slips: what a scene is allowed to say, but probably does not mean.

use std::collections::{BTreeMap, BTreeSet};

use camswarm::{Body, Transition};

use super::{Action, Scene, ViewAction, ViewSet};
use crate::diagnostic::Mistake;
use crate::document::Node;

/// With more pairs of cameras than this to switch between, trying them all would hold up every load.
const MOST_PAIRS: u64 = 4_000_000;

pub(super) fn slips(scene: &Scene, document: &Node) -> Vec<Mistake> {
    let mut slips = Vec::new();
    let plays = scene.cues.iter().filter_map(|cue| match cue.action {
        Action::Views(_, ViewAction::Play(sequence)) => Some(sequence),
        _ => None,
    });
    let played: BTreeSet<usize> = plays.collect();
    if scene.view_sets.iter().map(|view_set| view_set.cameras.len().pow(2) as u64).sum::<u64>() <= MOST_PAIRS {
        let changes = camera_changes(scene);
        let view_sets = scene.view_sets.iter().enumerate();
        let live = view_sets.map(|(number, view_set)| can_be_live(scene, number, view_set, &changes)).collect();
        slips.extend(unreachable_cameras(scene, document, &live));
        slips.extend(blend_slips(scene, document, &live, &played));
        slips.extend(lost_crosshair(scene, document, &live));
    }
    for (number, sequence) in scene.sequences.iter().enumerate().filter(|(number, _)| !played.contains(number)) {
        let help = format!("add an `[[event]]` with `play = \"{}\"`", sequence.name);
        slips.push(document.mistake(format!("sequence[{number}].name"), "this sequence is never played").help(help));
    }
    for (number, view_set) in scene.view_sets.iter().enumerate() {
        if view_set.switch_every.is_some() && view_set.cameras.len() == 1 {
            slips.push(
                document.mistake(format!("view[{number}].switch_every"), "there is no other camera to switch to"),
            );
        }
    }
    for (number, _) in scene.cues.iter().enumerate().filter(|(_, cue)| cue.first_tick >= scene.ticks) {
        slips.push(document.mistake(format!("event[{number}]"), "this comes after the end of the run"));
    }
    if scene.roster.len() == 0 {
        let help = "add a `[[target]]`, a `[crowd]` or `[tracks]`".to_owned();
        slips.push(Mistake::new("", None, "there is nothing to watch").help(help));
    }
    slips.sort_by_key(|slip| slip.span.as_ref().map(|span| span.start));
    slips
}

impl Scene {
    /// The classic slip: this switch could inherit, and its entry does not say whether it should.
    pub(crate) fn is_undecided(&self, from: usize, to: usize) -> bool {
        self.can_inherit(from, to) && self.profile.entry(from, to).is_some_and(|entry| !entry.decided)
    }

    /// That slip in words, if the switch has it.
    pub(crate) fn undecided_inheritance(&self, from: usize, to: usize) -> Option<Mistake> {
        let entry = self.profile.entry(from, to).filter(|_| self.is_undecided(from, to))?;
        let (from, to) = (&self.cameras[from].name, &self.cameras[to].name);
        let message =
            format!("`{to}` could start from where `{from}` is, but `inherit_state` is left out, so it snaps");
        let help = "add `inherit_state = true`, or `inherit_state = false` if the swing is meant".to_owned();
        Some(Mistake::new(format!("blend[{}]", entry.number), entry.span.clone(), message).help(help))
    }

    fn can_inherit(&self, from: usize, to: usize) -> bool {
        let [from, to] = [from, to].map(|camera| &self.cameras[camera].body);
        from.publishes() && to.adopts() || matches!(to, Body::ThirdPerson(_))
    }
}

/// What events may do to one camera.
#[derive(Clone, Copy, Default)]
struct Changes {
    activated: bool,
    enabled: bool,
    /// Disabled or removed.
    withdrawn: bool,
    /// The lowest and the highest priority given.
    priorities: Option<(i32, i32)>,
}

/// By camera, and by view set where `None` is all.
type ChangesByCamera = BTreeMap<(usize, Option<usize>), Changes>;

fn camera_changes(scene: &Scene) -> ChangesByCamera {
    let mut all = ChangesByCamera::new();
    for cue in &scene.cues {
        let Action::Views(view_set, action) = cue.action else { continue };
        let Some(camera) = action.camera() else { continue };
        let changes = all.entry((camera, view_set)).or_default();
        match action {
            ViewAction::Activate(_) => changes.activated = true,
            ViewAction::Enable(_) => changes.enabled = true,
            ViewAction::Priority(_, value) => {
                let (low, high) = changes.priorities.unwrap_or((value, value));
                changes.priorities = Some((low.min(value), high.max(value)));
            }
            _ => changes.withdrawn = true,
        }
    }
    for &(camera, by) in scene.zones.iter().flat_map(|zone| &zone.boosts) {
        // Boosts add to whatever else happens, so they are taken to reach as far as can be.
        let (changes, reach) = (all.entry((camera, None)).or_default(), if by < 0 { i32::MIN } else { i32::MAX });
        let own = scene.cameras[camera].priority;
        let (low, high) = changes.priorities.unwrap_or((own, own));
        changes.priorities = Some((low.min(reach), high.max(reach)));
    }
    all
}

/// The view set's cameras, less those that are never enabled or always outranked. It errs towards keeping one.
fn can_be_live(scene: &Scene, number: usize, view_set: &ViewSet, all: &ChangesByCamera) -> Vec<usize> {
    struct Standing {
        ever_enabled: bool,
        always_enabled: bool,
        activated: bool,
        priorities: (i32, i32),
    }
    let standing = |camera: &usize| {
        let changes = [None, Some(number)].map(|view_set| all.get(&(*camera, view_set)).copied().unwrap_or_default());
        let definition = &scene.cameras[*camera];
        let activated = view_set.switch_every.is_some()
            || view_set.director.is_some()
            || changes.iter().any(|changes| changes.activated);
        let given = changes.iter().filter_map(|changes| changes.priorities);
        Standing {
            ever_enabled: definition.enabled || activated || changes.iter().any(|changes| changes.enabled),
            always_enabled: definition.enabled && !changes.iter().any(|changes| changes.withdrawn),
            activated,
            priorities: given.fold((definition.priority, definition.priority), |a, b| (a.0.min(b.0), a.1.max(b.1))),
        }
    };
    let standings: Vec<Standing> = view_set.cameras.iter().map(standing).collect();
    let outranked = |place: usize| {
        let own = &standings[place];
        standings.iter().enumerate().any(|(rival_place, rival)| {
            let wins_ties = rival_place < place && !own.activated;
            let (rival_lowest, own_highest) = (rival.priorities.0, own.priorities.1);
            rival.always_enabled && (rival_lowest > own_highest || (rival_lowest == own_highest && wins_ties))
        })
    };
    let places = (0..standings.len()).filter(|place| standings[*place].ever_enabled && !outranked(*place));
    places.map(|place| view_set.cameras[place]).collect()
}

fn unreachable_cameras(scene: &Scene, document: &Node, live: &BTreeSet<Vec<usize>>) -> Vec<Mistake> {
    let filmed = scene.sequences.iter().flat_map(|sequence| &sequence.shots).map(|shot| &shot.camera);
    let reached: BTreeSet<&usize> = live.iter().flatten().chain(filmed).collect();
    let listed: BTreeSet<&usize> = scene.view_sets.iter().flat_map(|view_set| &view_set.cameras).collect();
    let unreached = scene.cameras.iter().enumerate().filter(|(number, _)| !reached.contains(number));
    let slips = unreached.map(|(number, camera)| {
        let help = if listed.contains(&number) {
            "no event or `switch_every` ever puts it ahead of its view's other cameras"
        } else {
            "no `[[view]]` lists it"
        };
        let message = format!("`{}` can never be live", camera.name);
        document.mistake(format!("camera[{number}].name"), message).help(help.to_owned())
    });
    slips.collect()
}

/// Every switch between two cameras of one view's list.
fn switches(live: &BTreeSet<Vec<usize>>) -> impl Iterator<Item = (usize, usize)> {
    let pairs = live.iter().flat_map(|list| list.iter().flat_map(move |from| list.iter().map(move |to| (*from, *to))));
    pairs.filter(|(from, to)| from != to)
}

/// A switch that takes the default blend never inherits, which between steered cameras throws the viewer's aim away.
fn lost_crosshair(scene: &Scene, document: &Node, live: &BTreeSet<Vec<usize>>) -> Option<Mistake> {
    let (from, to) = switches(live).find(|&(from, to)| {
        let are_steered = match (&scene.cameras[from].body, &scene.cameras[to].body) {
            (Body::ThirdPerson(_) | Body::DynamicOrbit(_), Body::ThirdPerson(third)) => !third.resume,
            (Body::ThirdPerson(_), Body::DynamicOrbit(orbit)) => !orbit.resume,
            _ => false,
        };
        are_steered && scene.profile.entry(from, to).is_none()
    })?;
    let (from_name, to_name) = (&scene.cameras[from].name, &scene.cameras[to].name);
    let message =
        format!("no `[[blend]]` leads from `{from_name}` to `{to_name}`, so the viewer's angles are lost there");
    let help = "add one with `inherit_state = true`, or `inherit_state = false` if the swing is meant".to_owned();
    Some(document.mistake(format!("camera[{to}].name"), message).help(help))
}

/// The switches that sequences may leave to the profile. Those with `true` are hand-backs, which inherit regardless.
fn sequence_switches(
    scene: &Scene,
    live: &BTreeSet<Vec<usize>>,
    played: &BTreeSet<usize>,
) -> Vec<((usize, usize), bool)> {
    let (mut switches, mut firsts, mut lasts) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for sequence in played.iter().map(|number| &scene.sequences[*number]) {
        for (place, shot) in sequence.shots.iter().enumerate() {
            match (shot.transition, place.checked_sub(1)) {
                (Transition::Blend(_), _) => {}
                (_, Some(before)) => switches.push(((sequence.shots[before].camera, shot.camera), false)),
                (_, None) => drop(firsts.insert(shot.camera)),
            }
        }
        // A sequence can be stopped in any shot.
        lasts.extend(sequence.shots.iter().filter(|_| sequence.hand_back.is_none()).map(|shot| shot.camera));
    }
    let own: BTreeSet<usize> = live.iter().flatten().copied().collect();
    let across = own.iter().flat_map(|&own| {
        let entering = firsts.iter().map(move |&first| ((own, first), false));
        entering.chain(lasts.iter().map(move |&last| ((last, own), true)))
    });
    switches.extend(across.take(MOST_PAIRS as usize));
    switches.retain(|((from, to), _)| from != to);
    switches
}

fn blend_slips(scene: &Scene, document: &Node, live: &BTreeSet<Vec<usize>>, played: &BTreeSet<usize>) -> Vec<Mistake> {
    // For each entry in use, a switch that it serves: one that can inherit, if there is any.
    let mut served: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
    let mut handing_back = BTreeSet::new();
    let all = switches(live).map(|pair| (pair, false)).chain(sequence_switches(scene, live, played));
    for ((from, to), hands_back) in all {
        let Some(entry) = scene.profile.entry(from, to) else { continue };
        if hands_back {
            handing_back.insert(entry.number);
            continue;
        }
        let example = served.entry(entry.number).or_insert((from, to));
        if !scene.can_inherit(example.0, example.1) && scene.can_inherit(from, to) {
            *example = (from, to);
        }
    }
    let entries = (0..).map(|number| (number, format!("blend[{number}]")));
    let slips = entries.take_while(|(_, path)| document.get(path).is_some()).filter_map(|(number, path)| {
        let Some(&(from, to)) = served.get(&number) else {
            let help = "no view can make a switch that it matches, or another entry wins every time".to_owned();
            return (!handing_back.contains(&number))
                .then(|| document.mistake(path, "this entry is never used").help(help));
        };
        if scene.can_inherit(from, to) || !scene.profile.entry(from, to)?.blend.inherit_state {
            return scene.undecided_inheritance(from, to);
        }
        let (from, to) = (&scene.cameras[from], &scene.cameras[to]);
        let reason = if from.body.publishes() {
            format!("the body of `{}` cannot adopt a pose", to.name)
        } else {
            format!("the body of `{}` publishes no pose", from.name)
        };
        Some(document.mistake(format!("{path}.inherit_state"), format!("nothing can be inherited here: {reason}")))
    });
    slips.collect()
}
