//! The views of a page that play a sequence. Each has its shot's camera *forced*, which outranks any priority.

use super::report::{ReportKind, Reports};
use super::views::Views;
use crate::base::handle::SequenceId;
use crate::base::reuse::reusing_clone;
use crate::shared::tick::Tick;
use crate::simd::columns::SparseSet;
use crate::stages::blend::settings::{Blend, Transition};

#[derive(Clone, Copy, Debug)]
pub struct Playing {
    /// The bits of its [`SequenceId`], since it may be removed.
    pub sequence: u64,
    /// The shot that the last step showed, if there has been one.
    pub shot: Option<u32>,
    /// From its start to the next step's, in seconds.
    elapsed: f64,
    is_stopped: bool,
}

#[cfg(feature = "save")]
crate::base::codec::fields!(Playing { sequence, shot, elapsed, is_stopped } if |playing| playing.elapsed >= 0.0);

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Playback {
        pub by_view: SparseSet<Playing>,
    }
}

impl Playback {
    pub fn play(&mut self, view: u16, sequence: SequenceId) {
        self.by_view.remove(view);
        self.by_view
            .ensure(view, Playing { sequence: sequence.to_bits(), shot: None, elapsed: 0.0, is_stopped: false });
    }

    pub fn stop(&mut self, view: u16) {
        self.by_view.get_mut(view).into_iter().for_each(|playing| playing.is_stopped = true);
    }
}

/// Forces the camera of each view's shot, and hands back the views whose sequence is over.
#[inline]
pub fn advance(Playback { by_view }: &mut Playback, views: &mut Views, reports: &mut Reports, tick: &Tick<'_>) {
    for row in (0..by_view.rows.len()).rev() {
        let (view, playing) = (by_view.views()[row], &mut by_view.rows[row]);
        let timeline =
            tick.catalog.sequences.slots.resolve(playing.sequence).map(|slot| tick.catalog.sequences.get(slot));
        let running =
            timeline.filter(|_| !playing.is_stopped).map(|timeline| (timeline, timeline.shot_at(playing.elapsed)));
        if let Some((shot, place)) =
            running.and_then(|(timeline, place)| Some((timeline.sequence.shots.get(place)?, place)))
        {
            // While a shot's camera is gone, the view shows its own.
            let camera = tick.catalog.cameras.resolve(shot.camera);
            if camera != views.forced(view) {
                views.force(view, camera, camera.map_or(Transition::Profile, |_| shot.transition));
            }
            (playing.shot, playing.elapsed) = (Some(place as u32), playing.elapsed + tick.dt);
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
