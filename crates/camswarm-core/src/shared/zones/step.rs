//! Finding which zones each target is in, and easing their tugs.

use super::Zones;
use super::{Survey, Visit};
use crate::model::subject::Pull;
use crate::shared::targets::{NO_TARGET, Targets};
use crate::simd::lanes::{Lanes, from_floats, to_floats};
use crate::simd::math::{Spring, mix, point};

/// A weight this close to its goal is there.
const SETTLED: f32 = 1e-6;

impl Zones {
    pub fn step(&mut self, dt: f64, targets: &Targets, shortcuts: bool) {
        if std::mem::take(&mut self.any_crossed) {
            self.crossed.fill(false);
        }
        if self.slots.count() + self.slots.retired() == 0 {
            return;
        }
        self.any_boosts = self.states.iter().any(|state| !state.boosts.is_empty());
        self.rearranged |= !shortcuts;
        self.find_visits(targets);
        self.ease_weights(dt);
        self.sum_tugs();
        self.free_faded_zones();
    }

    fn find_visits(&mut self, targets: &Targets) {
        let (span, rearranged) = (targets.slots.span(), std::mem::take(&mut self.rearranged));
        self.surveys.resize(span, Survey::default());
        self.crossed.resize(span, false);
        self.pulls.resize(span, Default::default());
        let mut last_visits = std::mem::take(&mut self.last_visits);
        last_visits.clone_from(&self.visits);
        self.visits.clear();

        let mut rest = &last_visits[..];
        for target in NO_TARGET + 1..span as u32 {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|visit| visit.target == target).count());
            if !own.is_empty() {
                self.pulls[target as usize] = Default::default();
            }
            let (last_survey, handle, position) =
                (self.surveys[target as usize], targets.slots.handle(target), targets.position(target));
            let strayed = position - last_survey.surveyed_at;
            if last_survey.handle != handle
                || rearranged
                || strayed.dot(strayed) >= last_survey.leeway * last_survey.leeway
            {
                self.surveys[target as usize] = Survey { handle, surveyed_at: position, leeway: 0.0 };
                self.survey(target, if last_survey.handle == handle { own } else { &[] });
            } else if !own.is_empty() {
                self.visits.extend_from_slice(own);
            }
        }
        self.last_visits = last_visits;
    }

    /// Tests one target against every zone.
    fn survey(&mut self, target: u32, last_visits: &[Visit]) {
        let (last_survey, mut last_visits) =
            (&mut self.surveys[target as usize], last_visits.iter().copied().peekable());
        let mut leeway = f32::MAX;
        for (zone, state) in (0..).zip(&self.states) {
            let last = last_visits.next_if(|visit| visit.zone == zone);
            let was_inside = last.is_some_and(|visit| visit.inside);
            let mut inside = false;
            if self.slots.in_use(zone) {
                let (distance, error) = state.volume.distance(last_survey.surveyed_at);
                inside = distance <= if was_inside { state.zone.hysteresis } else { 0.0 };
                let to_cross = if inside { state.zone.hysteresis - distance } else { distance };
                leeway = leeway.lesser(0.99 * to_cross - error);
            }
            if inside != was_inside && !state.boosts.is_empty() {
                (self.crossed[target as usize], self.any_crossed) = (true, true);
            }
            if inside || last.is_some() {
                let (weight, velocity) = last.map_or((0.0, 0.0), |visit| (visit.weight, visit.velocity));
                self.visits.push(Visit { target, zone, inside, weight, velocity });
            }
        }
        last_survey.leeway = leeway.between(0.0, 1e12);
    }

    fn ease_weights(&mut self, dt: f64) {
        self.states.iter_mut().for_each(|state| state.spring = Spring::new(state.zone.halflife, dt));
        self.visits.retain_mut(|visit| {
            let goal = f32::from(visit.inside);
            let (lag, velocity) =
                self.states[visit.zone as usize].spring.step(visit.weight - goal, visit.velocity, 0.0);
            let settled = lag.abs() < SETTLED && velocity.abs() < 100.0 * SETTLED;
            (visit.weight, visit.velocity) = if settled { (goal, 0.0) } else { (goal + lag, velocity) };
            visit.inside || !settled
        });
    }

    /// Tugs that overlap pull towards their weighted mean, and never past it.
    fn sum_tugs(&mut self) {
        self.any_tugging = false;
        for visits in self.visits.chunk_by(|a, b| a.target == b.target) {
            let pulls = &mut self.pulls[visits[0].target as usize];
            for visit in visits {
                let zone = &self.states[visit.zone as usize].zone;
                for (sum, tug) in pulls.iter_mut().zip([zone.aim_tug, zone.position_tug]) {
                    let Some(tug) = tug else { continue };
                    let (so_far, share): (Pull<f32>, _) = (from_floats(0.0, sum), tug.strength * visit.weight);
                    if share > 0.0 {
                        let point = mix(so_far.point, point(tug.point), share / (so_far.share + share));
                        *sum = to_floats(Pull { point, share: so_far.share + share });
                        self.any_tugging = true;
                    }
                }
            }
            for sum in pulls {
                let pull: Pull<f32> = from_floats(0.0, sum);
                *sum = to_floats(Pull { share: pull.share.at_most(1.0), ..pull });
            }
        }
    }

    fn free_faded_zones(&mut self) {
        if self.slots.retired() > 0 {
            self.visited.clear();
            self.visited.resize(self.states.len(), false);
            self.visits.iter().for_each(|visit| self.visited[visit.zone as usize] = true);
            self.slots.sweep(&self.visited, |zone| self.states[zone as usize].boosts.clear());
        }
    }
}
