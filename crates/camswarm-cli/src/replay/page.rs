//! Puts the page's files and a run's data into one HTML file.

use std::io::{self, Write};

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../page/src/", $name))
    };
}

/// Each after those that it imports. They end up in one scope, so their top-level names must differ.
const MODULES: &[&str] = &[
    source!("vector.js"),
    source!("words.js"),
    source!("dom.js"),
    source!("reel.js"),
    source!("replay.js"),
    source!("comparison.js"),
    source!("sentences.js"),
    source!("surface.js"),
    source!("meshes.js"),
    source!("shaders.js"),
    source!("renderer.js"),
    source!("sketch.js"),
    source!("figures.js"),
    source!("scenery.js"),
    source!("layers.js"),
    source!("picture.js"),
    source!("world.js"),
    source!("plots.js"),
    source!("timeline.js"),
    source!("pointers.js"),
    source!("panels.js"),
    source!("tables.js"),
    source!("address.js"),
    source!("theme.js"),
    source!("controls.js"),
    source!("player.js"),
    source!("watch.js"),
    source!("main.js"),
];
const STYLES: [&str; 3] = [source!("theme.css"), source!("layout.css"), source!("narrow.css")];

/// A page without data asks its server for it.
pub fn write(json: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    for line in source!("index.html").lines() {
        match line.trim() {
            "<!-- style -->" => write!(out, "<style>\n{}</style>\n", STYLES.concat())?,
            "<!-- policy -->" => {
                let own = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
                let server = if json.is_none() { "; connect-src 'self'" } else { "" };
                writeln!(out, r#"<meta http-equiv="Content-Security-Policy" content="{own}{server}">"#)?;
            }
            "<!-- data -->" => {
                // With no `<` left, no name can end the element or open a comment.
                let json = json.unwrap_or_default().replace('<', "\\u003c");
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
