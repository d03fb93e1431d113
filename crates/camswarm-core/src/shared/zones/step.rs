//! Finding which zones each target is in, and easing their tugs.

use super::Zones;
use super::{Survey, Visit};
use crate::model::head_start::ZoneLag;
use crate::model::subject::Pull;
use crate::shared::targets::{NO_TARGET, Targets};
use crate::simd::lanes::{Lanes, Quad, to_floats};
use crate::simd::math::{Spring, mix, point};

/// A weight this close to its goal is there.
const SETTLED: f32 = 1e-6;
/// So few zones are quicker to test one by one.
const MOST_WITHOUT_TREE: usize = 8;

fn is_settled(lag: f32, velocity: f32) -> bool {
    lag.abs() < SETTLED && velocity.abs() < 100.0 * SETTLED
}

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
        if self.rearranged {
            self.tree.rebuild(self.slots.iter().map(|zone| (zone, &self.states[zone as usize].volume)));
        }
        self.find_visits(targets, shortcuts);
        self.ease_weights(dt, targets);
        self.sum_tugs();
        self.free_faded_zones();
    }

    fn find_visits(&mut self, targets: &Targets, shortcuts: bool) {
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
                self.survey(target, if last_survey.handle == handle { own } else { &[] }, shortcuts);
            } else if !own.is_empty() {
                self.visits.extend_from_slice(own);
            }
        }
        self.last_visits = last_visits;
    }

    /// Tests one target against the zones that it is near or was in.
    fn survey(&mut self, target: u32, last_visits: &[Visit], shortcuts: bool) {
        let (last_survey, mut leeway) = (&mut self.surveys[target as usize], f32::MAX);
        self.nearby.clear();
        if shortcuts && self.states.len() > MOST_WITHOUT_TREE {
            leeway = self.tree.around(last_survey.surveyed_at, &mut self.nearby);
            self.nearby.extend(last_visits.iter().map(|visit| visit.zone));
            self.nearby.sort_unstable();
            self.nearby.dedup();
        } else {
            self.nearby.extend(0..self.states.len() as u32);
        }
        let mut last_visits = last_visits.iter().copied().peekable();
        for &zone in &self.nearby {
            let state = &self.states[zone as usize];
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

    fn ease_weights(&mut self, dt: f64, targets: &Targets) {
        self.states.iter_mut().for_each(|state| state.spring = Spring::new(state.zone.halflife, dt));
        self.visits.retain_mut(|visit| {
            let goal = f32::from(visit.inside);
            let (lag, velocity) =
                self.states[visit.zone as usize].spring.step(visit.weight - goal, visit.velocity, 0.0);
            let settled = is_settled(lag, velocity) || targets.any_warped() && targets.is_warped(visit.target);
            (visit.weight, visit.velocity) = if settled { (goal, 0.0) } else { (goal + lag, velocity) };
            visit.inside || !settled
        });
    }

    fn sum_tugs(&mut self) {
        self.any_tugging = false;
        for visits in self.visits.chunk_by(|a, b| a.target == b.target) {
            self.pulls[visits[0].target as usize] = self.summed(visits, |visit| visit.weight);
            let zones = visits.iter().map(|visit| &self.states[visit.zone as usize].zone);
            self.any_tugging |= zones.filter_map(|zone| zone.aim_tug.or(zone.position_tug)).next().is_some();
        }
    }

    /// Tugs that overlap pull towards their weighted mean, and never past it.
    fn summed(&self, visits: &[Visit], weight: impl Fn(&Visit) -> f32) -> [Quad; 2] {
        let mut sums = [Pull::<f32>::default(); 2];
        for visit in visits {
            let zone = &self.states[visit.zone as usize].zone;
            for (sum, tug) in sums.iter_mut().zip([zone.aim_tug, zone.position_tug]) {
                let Some(tug) = tug else { continue };
                let share = tug.strength * weight(visit);
                if share > 0.0 {
                    *sum = Pull {
                        point: mix(sum.point, point(tug.point), share / (sum.share + share)),
                        share: sum.share + share,
                    };
                }
            }
        }
        sums.map(|sum| to_floats(Pull { share: sum.share.at_most(1.0), ..sum }))
    }

    /// How far a target's weights are from their goals, for the zones that are furthest.
    pub fn lags(&self, target: u32) -> [Option<ZoneLag>; 4] {
        let mut lags = [None; 4];
        for &Visit { zone, inside, weight, velocity, .. } in self.visits_of(target) {
            let size = |lag: Option<ZoneLag>| lag.map_or(0.0, |lag| lag.lag.abs());
            let own = Some(ZoneLag { zone, lag: weight - f32::from(inside), velocity });
            let least = lags.iter_mut().min_by(|a, b| size(**a).total_cmp(&size(**b)));
            least.filter(|least| size(**least) < size(own)).into_iter().for_each(|least| *least = own);
        }
        lags
    }

    /// A lag after this step, unless it has settled.
    pub fn eased(&self, ZoneLag { zone, lag, velocity }: ZoneLag) -> Option<ZoneLag> {
        let (lag, velocity) = self.states.get(zone as usize)?.spring.step(lag, velocity, 0.0);
        (!is_settled(lag, velocity)).then_some(ZoneLag { zone, lag, velocity })
    }

    /// The pulls on a target, with these lags taken off its weights.
    pub fn pulls_ahead_by(&self, target: u32, lags: &[Option<ZoneLag>]) -> [Quad; 2] {
        self.summed(self.visits_of(target), |visit| {
            visit.weight - lags.iter().flatten().find(|lag| lag.zone == visit.zone).map_or(0.0, |lag| lag.lag)
        })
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
