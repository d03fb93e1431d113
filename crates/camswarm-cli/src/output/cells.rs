//! What the CSV outputs share: cells, axes and the choice of ticks.

use camswarm::Convention;
use camswarm_scene::{Runner, Scene};

/// A name as a CSV cell. An apostrophe keeps a spreadsheet from running it as a formula.
pub fn text(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    // Semicolons and tabs are quoted too, since a spreadsheet may split on them whatever we write.
    if name.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}

/// A CSV line, built in a buffer that is used again. Numbers take the fewest digits that read back exactly.
#[derive(Default)]
pub struct Row(Vec<u8>);

impl Row {
    /// Starts a line with the tick and its time, and returns their length for [`Row::restart`].
    pub fn start(&mut self, runner: &Runner<'_>) -> usize {
        self.0.clear();
        self.whole(runner.tick()).number(runner.time()).0.len()
    }

    pub fn restart(&mut self, kept: usize) -> &mut Self {
        self.0.truncate(kept);
        self
    }

    /// Adds a cell made by [`text`].
    pub fn cell(&mut self, cell: &str) -> &mut Self {
        self.0.extend_from_slice(cell.as_bytes());
        self.0.push(b',');
        self
    }

    pub fn whole(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.cell(itoa::Buffer::new().format(number))
    }

    pub fn number(&mut self, number: impl zmij::Float) -> &mut Self {
        self.cell(zmij::Buffer::new().format(number))
    }

    pub fn numbers(&mut self, numbers: &[f32]) -> &mut Self {
        // Adding zero turns -0.0 into 0.0.
        numbers.iter().fold(self, |row, number| row.number(number + 0.0))
    }

    /// Adds a position and the origin, both already in the file's axes. Only a large origin needs 64 bits.
    pub fn position(&mut self, position: [f32; 3], origin: [f64; 3]) -> &mut Self {
        position.into_iter().zip(origin).fold(self, |row, (metres, origin)| {
            if origin == 0.0 { row.numbers(&[metres]) } else { row.number(origin + f64::from(metres)) }
        })
    }

    pub fn line(&mut self) -> &[u8] {
        self.0.pop();
        self.0.push(b'\n');
        &self.0
    }
}

/// The same rotation as `next`, with the sign that is closer to `last`.
pub fn with_sign_of(last: [f32; 4], next: [f32; 4]) -> [f32; 4] {
    let dot: f32 = last.iter().zip(next).map(|(last, next)| last * next).sum();
    if dot < 0.0 { next.map(|part| -part) } else { next }
}

/// The scene's origin in a convention's axes, without rounding it to 32 bits on the way.
pub fn origin_in(convention: Convention, scene: &Scene) -> [f64; 3] {
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| convention.position_from_native(axis));
    [0, 1, 2].map(|to| axes.iter().zip(scene.origin()).map(|(axis, metres)| f64::from(axis[to]) * metres).sum())
}

/// Whether the last tick is written: with a rate, only the first tick at or after each multiple of its period is.
pub fn is_due(output_rate: Option<f64>, runner: &Runner<'_>) -> bool {
    let (Some(rate), Some(previous)) = (output_rate, runner.tick().checked_sub(1)) else { return true };
    let period = |time: f64| ((time + 1e-9) * rate).floor();
    period(runner.time()) > period(runner.scene().time_of(previous))
}
