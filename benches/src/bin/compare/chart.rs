//! The rows that are measured against dolly, as a bar chart.

use camswarm_workloads::{Kind, median};

use crate::Row;

const LEFT: f64 = 130.0;
const LONGEST: f64 = 440.0;
const PITCH: usize = 32;

pub fn svg(rows: &[Row]) -> String {
    let against = |peer: &'static str| rows.iter().filter(move |row| row.against == peer);
    let floor = against("the memory floor").map(|row| ("memory floor", row.theirs, "#b6bec9", String::new()));
    let workloads = against("dolly").filter(|row| row.name.parse::<Kind>().is_ok());
    let ours = workloads.map(|row| (row.name, row.ours, "#2563eb", format!(", {:.1} × dolly's speed", row.speed_up())));
    let dolly = ("dolly", median(against("dolly").map(|row| row.theirs)), "#6b7280", String::new());
    let bars: Vec<_> = floor.chain(ours).chain([dolly]).collect();
    let slowest = bars.iter().map(|bar| bar.1).max().unwrap_or_default();
    let drawn = bars.iter().enumerate().map(|(index, (name, took, colour, note))| {
        let (top, width) = (48 + index * PITCH, LONGEST * took.div_duration_f64(slowest));
        let (line, millis) = (top + 16, took.as_secs_f64() * 1e3);
        format!(
            "<text x='{}' y='{line}' text-anchor='end'>{name}</text>\
             <rect x='{LEFT}' y='{top}' width='{width:.1}' height='22' rx='3' fill='{colour}'/>\
             <text x='{:.1}' y='{line}'>{millis:.1} ms{note}</text>\n",
            LEFT - 10.0,
            LEFT + width + 8.0,
        )
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='{}' font-family='sans-serif' font-size='14' fill='#111827'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{LEFT}' y='28' font-weight='bold'>One tick of a million views (shorter is better)</text>\n{}</svg>\n",
        60 + bars.len() * PITCH,
        drawn.collect::<String>(),
    )
}
