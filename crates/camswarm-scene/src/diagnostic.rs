//! Mistakes and warnings that point at a place in a scene's text.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::characters::hidden_difference;

/// A range of bytes in a scene's text.
pub(crate) type Span = Range<usize>;

/// More mistakes than anybody reads: the rest are only counted.
const MOST_SHOWN: usize = 50;

pub(crate) const EMPTY_NAME: &str = "the name is empty";

/// What is wrong, before it is tied to a file.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    /// A path such as `camera[0].body.radius`; empty for the scene as a whole.
    pub key: String,
    pub span: Option<Span>,
    pub message: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(key: impl Into<String>, span: Option<Span>, message: impl Into<String>) -> Self {
        Self { key: key.into(), span, message: message.into(), help: None }
    }

    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }
}

/// Advice for a name that is not among `known`: the nearest of them, or else the list.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MOST_LISTED: usize = 16;
    const MOST_COMPARED: usize = 2000;
    let known: Vec<&str> = known.into_iter().take(MOST_COMPARED).collect();
    if let Some(difference) = hidden_difference(name, &known) {
        return Some(difference);
    }
    let folded = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let typed = folded(name);
    let likeness = |candidate: &str| strsim::jaro_winkler(&typed, &folded(candidate));
    let nearest = known.iter().rev().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    if nearest.0 > 0.8 {
        return Some(format!("did you mean `{}`?", nearest.1));
    }
    let listed: Vec<String> = known.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    Some(format!("expected one of {}{}", listed.join(", "), if known.len() > MOST_LISTED { ", ..." } else { "" }))
}

/// A scene's text, and the name that messages give it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.trim_start_matches('\u{feff}').to_owned() }
    }

    pub fn error(&self, mut mistakes: Vec<Mistake>) -> SceneError {
        mistakes.sort_by_key(|mistake| mistake.span.as_ref().map(|span| span.start));
        let diagnostics = mistakes.iter().take(MOST_SHOWN).map(|mistake| self.locate(Level::ERROR, mistake)).collect();
        SceneError { diagnostics, left_out: mistakes.len().saturating_sub(MOST_SHOWN) }
    }

    pub fn warnings(&self, mistakes: &[Mistake]) -> Vec<Diagnostic> {
        mistakes.iter().take(MOST_SHOWN).map(|mistake| self.locate(Level::WARNING, mistake)).collect()
    }

    pub fn hint(&self, mistake: &Mistake) -> Diagnostic {
        self.locate(Level::HELP.with_name("hint"), mistake)
    }

    /// Adds the line that `marked` is within.
    fn quote<'a>(&'a self, group: Group<'a>, name: &'a str, marked: Span) -> Group<'a> {
        /// Generated JSON can be one line of megabytes, and rendering all of that for each warning would take minutes.
        const LONGEST_LINE: usize = 4000;
        const AROUND: usize = 60;
        let (text, before) = (&self.text, &self.text[..marked.start]);
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let end = text[marked.end..].find('\n').map_or(text.len(), |end| marked.end + end);
        if end - start <= LONGEST_LINE {
            return group.element(Snippet::source(text).path(name).annotation(AnnotationKind::Primary.span(marked)));
        }
        let from = text.floor_char_boundary(marked.start.saturating_sub(AROUND).max(start));
        let to = text.floor_char_boundary((marked.start + AROUND).min(end));
        let (line, column) = (before.matches('\n').count() + 1, before[start..].chars().count() + 1);
        let mark = AnnotationKind::Primary.span(marked.start - from..marked.end.min(to) - from);
        let snippet = Snippet::source(&text[from..to]).line_start(line).annotation(mark);
        group.element(Origin::path(name).line(line).char_column(column)).element(snippet)
    }

    fn locate(&self, level: Level<'_>, mistake: &Mistake) -> Diagnostic {
        let span = mistake.span.clone().filter(|span| self.text.get(span.clone()).is_some());
        let one_line = |text: &str| text.replace(char::is_control, "\u{fffd}");
        let name = one_line(&self.name);
        // Names stand between backticks. A line break elsewhere is the message's own.
        let parts = mistake.message.split('`').zip([false, true].into_iter().cycle());
        let parts: Vec<_> = parts.map(|(part, is_name)| if is_name { one_line(part) } else { part.into() }).collect();
        let mut title = parts.join("`");
        if !mistake.key.is_empty() {
            title = format!("{}: {title}", one_line(&mistake.key));
        }
        if span.is_none() {
            title = format!("{name}: {title}");
        }
        let mut group = Group::with_title(level.primary_title(title));
        if let Some(span) = &span {
            // The first line of a long table or array is enough to find it by.
            let first_line = span.start..self.text[span.clone()].find('\n').map_or(span.end, |end| span.start + end);
            group = self.quote(group, &name, first_line);
        }
        if let Some(help) = &mistake.help {
            group = group.element(Level::HELP.message(one_line(help)));
        }
        Diagnostic {
            key: mistake.key.clone(),
            line: span.map(|span| self.text[..span.start].matches('\n').count() + 1),
            message: mistake.message.clone(),
            rendered: Renderer::plain().render(&[group]).replace(|it: char| it.is_control() && it != '\n', "\u{fffd}"),
        }
    }
}

/// One error, warning or hint about a scene. It displays as the scene's line with the place underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    key: String,
    line: Option<usize>,
    message: String,
    rendered: String,
}

impl Diagnostic {
    /// The key it is about, such as `camera[0].body.radius`. Empty if it is about the whole file.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The line in the scene's text, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

/// Why a scene cannot be read or run: every mistake that could be found in one go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    diagnostics: Vec<Diagnostic>,
    left_out: usize,
}

impl SceneError {
    /// The mistakes in file order: at least one, and at most the first fifty.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<&str> = self.diagnostics.iter().map(|diagnostic| diagnostic.rendered.as_str()).collect();
        f.write_str(&shown.join("\n\n"))?;
        if self.left_out > 0 {
            write!(f, "\n\nand {} more errors", self.left_out)?;
        }
        Ok(())
    }
}

impl std::error::Error for SceneError {}
