//! When each tick happens: a pure function of its number, so that no error builds up.

/// Times this close, in seconds, count as equal.
pub(crate) const SLACK: f64 = 1e-9;

#[derive(Clone, Debug)]
pub(crate) enum Clock {
    /// Ticks a second.
    Rate(f64),
    /// Step lengths taken in turn. `starts` holds the sum of those before each.
    Steps { lengths: Vec<f64>, starts: Vec<f64>, cycle: f64 },
}

impl Clock {
    pub fn from_steps(lengths: &[f64]) -> Self {
        let mut cycle = 0.0;
        let starts = lengths.iter().map(|length| {
            let start = cycle;
            cycle += length;
            start
        });
        Self::Steps { lengths: lengths.to_vec(), starts: starts.collect(), cycle }
    }

    pub fn time(&self, tick: u64) -> f64 {
        match self {
            Self::Rate(rate) => tick as f64 / rate,
            Self::Steps { starts, cycle, .. } => {
                let count = starts.len() as u64;
                (tick / count) as f64 * cycle + starts[(tick % count) as usize]
            }
        }
    }

    /// The length of the step that ends at `tick`.
    pub fn step(&self, tick: u64) -> f64 {
        match self {
            _ if tick == 0 => 0.0,
            Self::Rate(rate) => 1.0 / rate,
            Self::Steps { lengths, .. } => lengths[((tick - 1) % lengths.len() as u64) as usize],
        }
    }

    /// The first tick at or after `time`.
    pub fn first_tick_from(&self, time: f64) -> u64 {
        self.ticks_before(time - SLACK)
    }

    /// How many ticks lie at or before `time`.
    pub fn ticks_through(&self, time: f64) -> u64 {
        // At large times the slack is lost in rounding, so allow for that too.
        self.ticks_before(time + SLACK.max(time * 4.0 * f64::EPSILON))
    }

    fn ticks_before(&self, time: f64) -> u64 {
        match self {
            _ if time <= 0.0 => 0,
            Self::Rate(rate) => ((time * rate).ceil() as u64).max(1),
            Self::Steps { cycle: 0.0, .. } => u64::MAX,
            Self::Steps { starts, cycle, .. } => {
                let cycles = ((time / cycle).ceil() - 1.0).max(0.0);
                let rest = starts.partition_point(|start| *start < time - cycles * cycle);
                (cycles as u64).saturating_mul(starts.len() as u64).saturating_add(rest as u64)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_forms_agree_with_counting_ticks() {
        let steps: [&[f64]; 4] = [&[0.1], &[0.01, 0.03], &[0.0, 0.25, 0.0, 0.0], &[1.0 / 30.0, 0.0, 1.0 / 144.0]];
        for clock in steps.map(Clock::from_steps).into_iter().chain([Clock::Rate(60.0), Clock::Rate(0.7)]) {
            for time in (0..300).map(|hundredths| f64::from(hundredths) / 100.0) {
                let first = (0..).find(|tick| clock.time(*tick) >= time - SLACK);
                let beyond = (0..).find(|tick| clock.time(*tick) > time + SLACK);
                assert_eq!(Some(clock.first_tick_from(time)), first, "{clock:?} at {time}");
                assert_eq!(Some(clock.ticks_through(time)), beyond, "{clock:?} at {time}");
            }
        }
    }

    #[test]
    fn a_year_ends_on_its_last_tick() {
        assert_eq!(Clock::Rate(60.0).ticks_through(31_536_000.0), 31_536_000 * 60 + 1);
        assert_eq!(Clock::from_steps(&[31_536_000.0]).ticks_through(31_536_000.0), 2);
    }
}
