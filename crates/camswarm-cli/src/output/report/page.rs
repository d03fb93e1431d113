//! Puts the page's files and a run's data into one HTML file.

use std::io::{self, Write};

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../../page/src/", $name))
    };
}

/// Each after those that it imports. They end up in one scope, so their top-level names must differ.
const MODULES: &[&str] = &[
    source!("vector.js"),
    source!("words.js"),
    source!("dom.js"),
    source!("replay.js"),
    source!("surface.js"),
    source!("painter.js"),
    source!("figures.js"),
    source!("scenery.js"),
    source!("picture.js"),
    source!("world.js"),
    source!("timeline.js"),
    source!("panels.js"),
    source!("controls.js"),
    source!("main.js"),
];

pub fn write(json: &str, out: &mut impl Write) -> io::Result<()> {
    for line in source!("index.html").lines() {
        match line.trim() {
            "<!-- style -->" => write!(out, "<style>\n{}{}</style>\n", source!("theme.css"), source!("layout.css"))?,
            "<!-- data -->" => {
                // With no `<` left, no name can end the element or open a comment.
                let json = json.replace('<', "\\u003c");
                writeln!(out, r#"<script type="application/json" id="data">{json}</script>"#)?;
            }
            "<!-- script -->" => {
                writeln!(out, r#"<script type="module">"#)?;
                let code = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
                for line in code {
                    writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
                }
                writeln!(out, "</script>")?;
            }
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}
