//! Summaries for people.

use std::cmp::Reverse;
use std::time::Duration;

use camswarm::Outcome;
use camswarm_scene::{NetworkSummary, Scene, Summary};
use indicatif::HumanCount;
use serde::Serialize;

use crate::quality::Figures;
use crate::terminal::shown;

/// What `--json` prints.
#[derive(Serialize)]
pub struct Totals {
    #[serde(flatten)]
    pub run: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quality: Option<Figures>,
}

pub fn of_run(scene: &Scene, totals: &Totals, took: Duration, written: &[String]) -> String {
    let Totals { run: totals, quality } = totals;
    let Summary { step_ms_median, step_ms_p99, simd, hash, .. } = totals;
    let (ticks, threads) = (count(totals.ticks as usize, "tick"), count(totals.threads, "thread"));
    let mut lines = vec![
        format!("Ran {}: {}", shown(scene.name()), contents(totals.views, scene)),
        format!("  time      {} s in {ticks}, which took {:.2} s", seconds(totals.time), took.as_secs_f64()),
        format!(
            "  step      {step_ms_median:.3} ms median, {step_ms_p99:.3} ms at the 99th percentile ({threads}, {simd})"
        ),
    ];
    lines.extend(switches(totals));
    lines.extend(quality.iter().flat_map(picture));
    lines.extend(totals.network.as_ref().map(network));
    lines.push(format!("  hash      {hash:016x}"));
    lines.extend(written.iter().map(|name| format!("  wrote     {name}")));
    lines.join("\n")
}

pub fn of_check(scene: &Scene, warnings: usize) -> String {
    let verdict =
        if warnings == 0 { "valid".to_owned() } else { format!("valid, with {}", count(warnings, "warning")) };
    let duration = seconds(scene.time_of(scene.ticks() - 1));
    format!("{} is {verdict}: {}, for {duration} s", shown(scene.name()), contents(scene.view_count(), scene))
}

fn contents(views: usize, scene: &Scene) -> String {
    [count(views, "view"), count(scene.cameras().len(), "camera"), count(scene.target_count(), "target")].join(", ")
}

fn switches(totals: &Summary) -> Vec<String> {
    let mut seen: Vec<(Outcome, u64)> = totals.outcomes.iter().map(|(outcome, count)| (*outcome, *count)).collect();
    seen.retain(|(outcome, count)| *count > 0 && *outcome != Outcome::First);
    seen.sort_by_key(|(outcome, count)| (!outcome.adopted(), Reverse(*count)));
    if seen.is_empty() {
        return vec!["  switches  none".to_owned()];
    }
    let all: u64 = seen.iter().map(|(_, count)| count).sum();
    let inherited: u64 = seen.iter().filter(|(outcome, _)| outcome.adopted()).map(|(_, count)| count).sum();
    let width = HumanCount(all).to_string().len();
    let mut lines = vec![format!("  switches  {}, of which {} inherited", HumanCount(all), HumanCount(inherited))];
    lines.extend(seen.iter().map(|(outcome, count)| {
        format!("            {:>width$}  {outcome:<13}  {}", HumanCount(*count).to_string(), meaning(*outcome))
    }));
    lines
}

fn picture(figures: &Figures) -> [String; 4] {
    let Figures { blend_distance_m, blend_angle_deg, peak_speed_m_s, peak_turn_rate_deg_s, rms_jerk_m_s3, .. } =
        figures;
    let [pops, cuts] = [(figures.pops, "pop"), (figures.cuts, "cut")].map(|(all, noun)| count(all as usize, noun));
    let framed = figures.in_frame_share.map_or_else(
        || "no subject".to_owned(),
        // Rounded down, so that 100% means always.
        |share| format!("the subject in frame {}% of the time", (share * 1e4).floor() / 100.0),
    );
    let amount = |it: &f64| if *it < 1000.0 { format!("{it:.1}") } else { HumanCount(it.round() as u64).to_string() };
    let lag =
        figures.mean_lag.zip(figures.worst_lag).map(|(mean, worst)| format!("lag {mean:.2} (at worst {worst:.2}), "));
    let [unseen, in_obstacle] = [figures.unseen_s, figures.in_obstacle_s].each_ref().map(amount);
    [
        format!("  picture   {pops}, {cuts}, {framed}"),
        format!(
            "            {}subject unseen for {unseen} s, in an obstacle for {in_obstacle} s",
            lag.unwrap_or_default()
        ),
        format!("            blends travelled {} m and turned {}°", amount(blend_distance_m), amount(blend_angle_deg)),
        format!(
            "            peaks of {peak_speed_m_s:.1} m/s and {peak_turn_rate_deg_s:.0}°/s, jerk {} m/s³ (RMS)",
            amount(rms_jerk_m_s3)
        ),
    ]
}

fn network(totals: &NetworkSummary) -> String {
    let [packets, late, dropped] = [totals.packets, totals.late, totals.dropped].map(HumanCount);
    let delay = totals.delay.map_or("none yet".to_owned(), |delay| format!("{:.0} ms", delay * 1000.0));
    let (jumps, dry) = (count(totals.delay_jumps as usize, "jump"), totals.dry_share * 100.0);
    format!(
        "  packets   {packets}, of which {late} late and {dropped} dropped\n  \
         delay     {delay}, with {jumps}; {dry:.2}% of ticks ran dry"
    )
}

fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Reversed => "went back to a camera that was still on screen",
        Outcome::NoEntry => "no [[blend]] matched",
        Outcome::NotRequested => "the [[blend]] does not ask to inherit",
        Outcome::NoSnapshot => "the old body publishes no pose",
        Outcome::NotAdoptable => "the new body cannot adopt a pose",
        Outcome::TooFar => "too far from the track to join it",
        Outcome::Angular => "an orbit kept the old angles",
        Outcome::Position => "an orbit started from the old position",
        Outcome::Facing => "a leading follow kept the old facing",
        Outcome::Path => "a track started from the old position",
        _ => "",
    }
}

/// Such as `1 view` and `10,000 views`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number as u64), if number == 1 { "" } else { "s" })
}

fn seconds(time: f64) -> f64 {
    (time * 1000.0).round() / 1000.0
}
