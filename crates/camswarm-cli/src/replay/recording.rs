//! One run's part of the page: a take, and beside each of its views a story and what the page plots.

use camswarm::Error;
use camswarm_scene::{Cast, Runner};

use super::story::Story;
use crate::quality::Quality;
use crate::take::{Plan, Take};

/// A recording ends once its views have had this many events.
const MOST_ENTRIES: usize = 4000;
/// A view's probes are kept while they come to this many a frame: a shoulder's two, and one for its director.
pub const CASTS_A_FRAME: usize = 3;
/// So that a director's first look fits.
const SPARE_CASTS: usize = 256;

pub struct Recording<'s> {
    pub take: Take,
    /// Each frame's tick.
    pub ticks: Vec<u64>,
    /// One for each of the take's reels.
    pub logs: Vec<Log<'s>>,
}

pub struct Log<'s> {
    pub story: Story<'s>,
    /// One for each frame.
    pub readings: Vec<Reading>,
    /// Each with the frame that shows it.
    pub casts: Vec<(usize, Cast)>,
    /// The worst since the last frame.
    lag: Option<f32>,
}

pub struct Reading {
    /// The subject's number, or else that of the view's target.
    pub subject: Option<usize>,
    pub lag: Option<f32>,
    /// How far collision has moved the view, in metres.
    pub pull: f32,
    pub horizon: [f32; 4],
}

impl<'s> Recording<'s> {
    pub fn new(runner: &Runner<'s>, plan: Plan) -> Self {
        let log = |view| Log { story: Story::new(view), readings: Vec::new(), casts: Vec::new(), lag: None };
        Self { logs: plan.views(runner).into_iter().map(log).collect(), take: Take::new(runner, plan), ticks: vec![] }
    }

    pub fn observe(&mut self, runner: &Runner<'_>, quality: &Quality) -> Result<(), Error> {
        self.take.cut_short |= self.logs.iter().map(|log| log.story.entries.len()).sum::<usize>() > MOST_ENTRIES;
        if !self.take.follow(runner, Some(quality))? {
            return Ok(());
        }
        // Every event has a frame of its own, however thinly the run is sampled.
        let mut is_frame = self.take.is_frame_due(runner);
        for (log, reel) in self.logs.iter_mut().zip(&self.take.reels) {
            is_frame |= log.story.follow(runner, reel, quality.meter(reel.view))?;
        }
        let frame = self.ticks.len();
        for (log, reel) in self.logs.iter_mut().zip(&self.take.reels) {
            log.lag = log.lag.into_iter().chain(quality.meter(reel.view).lag).reduce(f32::max);
            // A director looks only now and then, so its sight lines wait for the next frame.
            let casts = runner.casts(reel.view).filter(|cast| is_frame || cast.candidate.is_some());
            let room = (CASTS_A_FRAME * frame + SPARE_CASTS).saturating_sub(log.casts.len());
            log.casts.extend(casts.take(room).map(|cast| (frame, *cast)));
            if is_frame {
                let (subject, pull) = (log.story.watched(), log.story.pull());
                let horizon = runner.engine().horizon(reel.view)?;
                log.readings.push(Reading { subject, lag: log.lag.take(), pull, horizon });
            }
        }
        if is_frame {
            self.ticks.push(runner.tick());
            self.take.add_frame(runner)?;
        }
        Ok(())
    }
}
