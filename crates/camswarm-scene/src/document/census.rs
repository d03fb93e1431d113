//! Counts a large text's values token by token. A parser would first take a hundred times the text's size.

use std::borrow::Cow;

use camswarm::limits::{MAX_CAMERAS, MAX_PATH_POINTS, MAX_SEQUENCES, MAX_SHOTS, MAX_VIEW_CAMERAS, MAX_ZONES};
use jsonc_parser::tokens::Token as JsonToken;
use toml_parser::lexer::TokenKind as TomlToken;

use super::parse::check_depth;
use crate::diagnostic::{Mistake, Span};
use crate::limits::{MAX_EVENTS, MAX_LISTED_MEMBERS, MAX_OBSTACLES, MAX_VIEW_TABLES};
use crate::memory;

/// A smaller text is cheap to parse, and is then refused with all of its mistakes and their whole keys.
const LARGE_BYTES: usize = 1 << 19;
/// The keys whose arrays have a limit.
const LIMITED: [(&str, usize); 10] = [
    ("camera", MAX_CAMERAS),
    ("cameras", MAX_VIEW_CAMERAS),
    ("event", MAX_EVENTS),
    ("members", MAX_LISTED_MEMBERS),
    ("obstacle", MAX_OBSTACLES),
    ("points", MAX_PATH_POINTS),
    ("sequence", MAX_SEQUENCES),
    ("shots", MAX_SHOTS),
    ("view", MAX_VIEW_TABLES),
    ("zone", MAX_ZONES),
];
/// What the parser, the document and its checked copy take together.
const BYTES_A_TOKEN: u64 = 130;
const BYTES_A_TABLE: u64 = 1200;

/// What TOML and JSON have in common.
enum Token<'t> {
    OpenArray,
    OpenTable,
    Close,
    Comma,
    /// `=` or `:`.
    Assign,
    /// A key or a value, without its quotes.
    Word(Cow<'t, str>),
    /// Joins TOML's keys, and stands in its numbers.
    Dot,
    Blank,
}

/// Refuses a text that is past a limit, or that there is no memory to parse. Syntax is left to the parser.
pub(super) fn check(text: &str, is_json: bool) -> Result<(), Mistake> {
    if text.len() < LARGE_BYTES {
        return Ok(());
    }
    let bytes = if is_json { count(json_tokens(text), true) } else { count(toml_tokens(text), false) }?;
    if memory::has_room_for(bytes) {
        return Ok(());
    }
    let message = format!("reading the scene needs about {}, more memory than there is", memory::in_words(bytes));
    Err(Mistake::new("", None, message).help("long motions belong in a trajectory file: see `[tracks]`".to_owned()))
}

/// An array or a table that has not been closed yet.
struct Open {
    /// Its place in [`LIMITED`].
    limited: Option<usize>,
    items: usize,
    /// Whether it is part of a TOML header, such as `[[event]]`.
    is_header: bool,
}

/// The memory that parsing will take.
fn count<'t>(tokens: impl Iterator<Item = (Token<'t>, Span)>, is_json: bool) -> Result<u64, Mistake> {
    let (mut open, mut headers) = (Vec::<Open>::new(), [0; LIMITED.len()]);
    let (mut bytes, mut dots, mut last_word, mut last) = (0, 0, None, Token::Blank);
    for (token, span) in tokens {
        bytes += BYTES_A_TOKEN;
        if matches!(token, Token::Blank) {
            continue;
        }
        let starts_item = matches!(last, Token::OpenArray | Token::Comma) && !matches!(token, Token::Close);
        if let Some(array) = open.last_mut().filter(|_| starts_item) {
            array.items += 1;
            array.limited.map_or(Ok(()), |limited| check_count(limited, array.items, &span))?;
        }
        match &token {
            Token::OpenArray => {
                let is_value = is_json || matches!(last, Token::Assign);
                let is_header = !is_value && open.last().is_none_or(|outer| outer.is_header);
                let limited = last_word.filter(|_| matches!(last, Token::Assign));
                open.push(Open { limited, items: 0, is_header });
            }
            Token::OpenTable => {
                open.push(Open { limited: None, items: 0, is_header: false });
                bytes += BYTES_A_TABLE;
            }
            Token::Close if open.pop().is_some_and(|closed| closed.is_header) && matches!(last, Token::Word(_)) => {
                bytes += BYTES_A_TABLE * (1 + dots);
                if let Some(limited) = last_word.filter(|_| open.len() == 1 && dots == 0) {
                    headers[limited] += 1;
                    check_count(limited, headers[limited], &span)?;
                }
            }
            Token::Assign => bytes += BYTES_A_TABLE * dots,
            Token::Word(word) => {
                dots = if matches!(last, Token::Dot) { dots + 1 } else { 0 };
                last_word = LIMITED.iter().position(|(key, _)| key == word);
            }
            _ => {}
        }
        check_depth(open.len().saturating_sub(1), &span)?;
        last = token;
    }
    Ok(bytes)
}

fn check_count(limited: usize, count: usize, span: &Span) -> Result<(), Mistake> {
    let (key, limit) = LIMITED[limited];
    if count <= limit {
        return Ok(());
    }
    Err(Mistake::new(key, Some(span.clone()), format!("has more items than the limit of {limit}")))
}

fn json_tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Span)> {
    let mut scanner = jsonc_parser::Scanner::new(text, &Default::default());
    std::iter::from_fn(move || {
        let token = match scanner.scan().ok()?? {
            JsonToken::OpenBracket => Token::OpenArray,
            JsonToken::OpenBrace => Token::OpenTable,
            JsonToken::CloseBracket | JsonToken::CloseBrace => Token::Close,
            JsonToken::Comma => Token::Comma,
            JsonToken::Colon => Token::Assign,
            JsonToken::String(word) => Token::Word(word),
            JsonToken::Word(word) | JsonToken::Number(word) => Token::Word(word.into()),
            JsonToken::Boolean(_) | JsonToken::Null => Token::Word("".into()),
            JsonToken::CommentLine(_) | JsonToken::CommentBlock(_) => Token::Blank,
        };
        Some((token, scanner.token_start()..scanner.token_end()))
    })
}

fn toml_tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Span)> {
    toml_parser::Source::new(text).lex().map(|lexed| {
        let span = lexed.span().start()..lexed.span().end();
        let token = match lexed.kind() {
            TomlToken::LeftSquareBracket => Token::OpenArray,
            TomlToken::LeftCurlyBracket => Token::OpenTable,
            TomlToken::RightSquareBracket | TomlToken::RightCurlyBracket => Token::Close,
            TomlToken::Comma => Token::Comma,
            TomlToken::Equals => Token::Assign,
            TomlToken::Dot => Token::Dot,
            TomlToken::Whitespace | TomlToken::Comment | TomlToken::Newline | TomlToken::Eof => Token::Blank,
            _ => Token::Word(text.get(span.clone()).unwrap_or_default().trim_matches(['"', '\'']).into()),
        };
        (token, span)
    })
}
