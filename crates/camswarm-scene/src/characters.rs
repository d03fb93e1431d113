//! Characters that cannot be seen, or that pass for others. They come with text from web pages and word processors.

use unicode_security::skeleton;

use crate::diagnostic::Span;

/// What a character is, if it is blank or invisible and no plain space.
fn unseen(character: char) -> Option<&'static str> {
    Some(match character {
        ' ' => return None,
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' => "a zero-width character",
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => "a direction mark",
        '\u{feff}' => "a byte-order mark",
        _ if character.is_control() => "a control character",
        _ if character.is_whitespace() => "a special space",
        _ => return None,
    })
}

/// Such as `a no-break space (U+00A0)`, for a character that is not what it seems.
fn describe(character: char) -> Option<String> {
    let code = format!("U+{:04X}", u32::from(character));
    if let Some(name) = unseen(character) {
        return Some(format!("{name} ({code})"));
    }
    let plain = match character {
        _ if character.is_ascii() => return None,
        '“' | '”' | '„' | '«' | '»' => '"'.to_string(),
        '—' => '-'.to_string(),
        // The full-width forms of East Asian keyboards.
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0)?.to_string(),
        _ => skeleton(character.encode_utf8(&mut [0; 4])).collect(),
    };
    plain.is_ascii().then(|| format!("`{character}` ({code}), which only looks like `{plain}`"))
}

/// The first deceptive character on the line of a syntax error at `place`, outside quotes and comments.
pub(crate) fn stray_near(text: &str, place: usize) -> Option<(Span, String)> {
    let start = text.get(..place)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?;
    let (mut quote, mut escaped) = (None, false);
    for (offset, character) in line.char_indices() {
        match quote {
            Some(_) if escaped => escaped = false,
            Some('"') if character == '\\' => escaped = true,
            Some(open) if character == open => quote = None,
            // A word processor may have curled the closing quote alone.
            Some(open) if !matches!(character, '”' | '’') || line[offset..].contains(open) => {}
            None if character == '#' || line[offset..].starts_with("//") => break,
            None if matches!(character, '"' | '\'') => quote = Some(character),
            None if character == '\t' => {}
            _ => {
                if let Some(description) = describe(character) {
                    return Some((start + offset..start + offset + character.len_utf8(), description));
                }
            }
        }
    }
    None
}

/// Why `typed` is not one of `known`, if it looks just like one.
pub(crate) fn hidden_difference(typed: &str, known: &[&str]) -> Option<String> {
    let looks = |name: &str| -> String {
        let seen: String = name.chars().filter(|it| *it != ' ' && unseen(*it).is_none()).take(64).collect();
        skeleton(&seen).collect()
    };
    let typed_looks = looks(typed);
    let twin = known.iter().find(|name| looks(name) == typed_looks)?;
    let odd_one = |name: &str, other: &str| name.chars().take(256).filter(|it| !other.contains(*it)).find_map(describe);
    let in_typed = odd_one(typed, twin).map(|odd| format!("did you mean `{twin}`? This has {odd}"));
    in_typed.or_else(|| odd_one(twin, typed).map(|odd| format!("did you mean `{twin}`? That has {odd}")))
}
