//! The views of a page that play a sequence. Each has its shot's camera *forced*, which outranks any priority.

use super::report::{ReportKind, Reports};
use super::views::Views;
use crate::base::handle::SequenceId;
use crate::base::reuse::reusing_clone;
use crate::shared::catalog::Definition;
use crate::shared::tick::Tick;
use crate::simd::columns::SparseSet;
use crate::stages::blend::settings::{Blend, Transition};

#[derive(Clone, Copy, Debug)]
pub struct Playing {
    /// The bits of its [`SequenceId`], since it may be removed.
    pub sequence: u64,
    /// The shot that the last step showed, if there has been one.
    pub shot: Option<u32>,
    /// Whether that step was the shot's first.
    is_new_shot: bool,
    /// From its first step to its last, in seconds.
    elapsed: f64,
    is_stopped: bool,
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Playing { sequence, shot, is_new_shot, elapsed, is_stopped } if |playing| playing.elapsed >= 0.0);

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Playback {
        pub by_view: SparseSet<Playing>,
    }
}

impl Playback {
    pub fn play(&mut self, view: u16, sequence: SequenceId) {
        self.by_view.remove(view);
        self.by_view.ensure(
            view,
            Playing { sequence: sequence.to_bits(), shot: None, is_new_shot: false, elapsed: 0.0, is_stopped: false },
        );
    }

    /// Whether a shot of a keyed track begins in this step. Its keys are timed from there, even if it is on screen.
    pub fn rewinds(&self, view: u16, camera: &Definition) -> bool {
        is_keyed(camera) && self.by_view.get(view).is_some_and(|playing| playing.is_new_shot)
    }

    pub fn stop(&mut self, view: u16) {
        self.by_view.get_mut(view).into_iter().for_each(|playing| playing.is_stopped = true);
    }
}

fn is_keyed(camera: &Definition) -> bool {
    camera.keys.is_some() && !camera.resumes
}

/// Forces the camera of each view's shot, and hands back the views whose sequence is over.
#[inline]
pub fn advance(Playback { by_view }: &mut Playback, views: &mut Views, reports: &mut Reports, tick: &Tick<'_>) {
    for row in (0..by_view.rows.len()).rev() {
        let (view, playing) = (by_view.views()[row], &mut by_view.rows[row]);
        playing.elapsed += if playing.shot.is_some() { tick.dt } else { 0.0 };
        let timeline =
            tick.catalog.sequences.slots.resolve(playing.sequence).map(|slot| tick.catalog.sequences.get(slot));
        let running =
            timeline.filter(|_| !playing.is_stopped).map(|timeline| (timeline, timeline.shot_at(playing.elapsed)));
        if let Some((shot, place)) =
            running.and_then(|(timeline, place)| Some((timeline.sequence.shots.get(place)?, place)))
        {
            // While a shot's camera is gone, the view shows its own.
            let camera = tick.catalog.cameras.resolve(shot.camera);
            playing.is_new_shot = playing.shot.replace(place as u32) != Some(place as u32) && camera.is_some();
            let rewinds = playing.is_new_shot
                && camera.is_some_and(|camera| is_keyed(views.definition(view, camera, tick.catalog)));
            if rewinds || camera != views.forced(view) {
                views.force(view, camera, camera.map_or(Transition::Profile, |_| shot.transition));
            }
        } else {
            hand_back(view, timeline.and_then(|timeline| timeline.sequence.hand_back), views, tick);
            let (slot, generation) = (playing.sequence as u32, (playing.sequence >> 32) as u32);
            running.inspect(|_| reports.push(view, ReportKind::SequenceFinished { slot, generation }));
            by_view.remove(view);
        }
    }
}

fn hand_back(view: u16, blend: Option<Blend>, views: &mut Views, tick: &Tick<'_>) {
    if views.forced(view).is_none() {
        return;
    }
    views.force(view, None, Transition::Profile);
    let (record, profile) = (views[view], &tick.catalog.profile);
    if let Some(to) = views.best_camera(&record, tick) {
        let inheriting = || profile.entry(record.live(), to).unwrap_or(profile.default).inherit_state(true);
        views.suggest_transition(view, to, Transition::Blend(blend.unwrap_or_else(inheriting)));
    }
}
