//! Values as they stand in fields and in front matter: plain, quoted, or in a list.

/// The values of `a, "b, c"` or `[a, b]`. Words after the brackets are dropped: `[a, b] for now`.
pub(crate) fn list(value: &str) -> Vec<String> {
    let value = value.trim();
    let inner = inside_brackets(value).unwrap_or(value);
    // Where quotes or brackets don't balance, every comma counts.
    let parts = split_outside(inner, |rest| rest.starts_with(','))
        .unwrap_or_else(|| inner.split(',').collect());
    parts.into_iter().map(unquote).filter(|value| !value.is_empty()).collect()
}

fn inside_brackets(value: &str) -> Option<&str> {
    let rest = value.strip_prefix('[')?;
    rest.strip_suffix(']').or_else(|| rest.rsplit_once("] ").map(|(inner, _)| inner))
}

/// Splits at each `,` or `;` outside quotes and brackets, if `cuts` accepts the text from that mark
/// on. `None` if the quotes or the brackets don't balance.
pub(crate) fn split_outside(text: &str, cuts: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth: usize = 0;
    let mut is_in_mapping = false;

    let mut chars = text.char_indices();
    while let Some((at, ch)) = chars.next() {
        is_in_mapping = ch == '{' || is_in_mapping && depth > 0;
        match ch {
            '"' | '`' => skip_quoted(&mut chars, ch)?,
            // A quote only at the start of a value: in `it's` it is an apostrophe.
            '\'' if text[start..at].trim().is_empty() => skip_quoted(&mut chars, ch)?,
            '\'' if is_in_mapping && text[..at].trim_end().ends_with([':', ',', '[', '\'']) => {
                skip_quoted(&mut chars, ch)?;
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            ';' | ',' if depth == 0 && cuts(&text[at..]) => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }

    parts.push(&text[start..]);
    (depth == 0).then_some(parts)
}

/// Moves past the closing `quote`, or gives `None`. Only double quotes know escapes: `"a \" b"`.
fn skip_quoted(chars: &mut std::str::CharIndices, quote: char) -> Option<()> {
    loop {
        let (_, ch) = chars.next()?;
        if ch == quote {
            return Some(());
        }
        if ch == '\\' && quote == '"' {
            chars.next();
        }
    }
}

/// `value` without the quotes around it: `"a\tb"` is read as JSON, and `'It''s'` as YAML.
pub(crate) fn unquote(value: &str) -> String {
    let value = value.replace('\u{a0}', " ");
    let value = value.trim();
    if value.starts_with('"')
        && let Ok(text) = serde_json::from_str(value)
    {
        return text;
    }

    match inside_quotes(value) {
        Some(inner) => inner.replace("''", "'"),
        None => value.to_owned(),
    }
}

/// What stands between one pair of quotes. `"a" or "b"` has two pairs, and gives `None`.
fn inside_quotes(value: &str) -> Option<&str> {
    let open = value.chars().next()?;
    let close = match open {
        '"' | '`' | '\'' => open,
        '“' => '”',
        _ => return None,
    };
    let inner = value.strip_prefix(open)?.strip_suffix(close)?;
    (!inner.replace("''", "").contains(close)).then_some(inner)
}

/// The file that a link names: `café.md` for `caf%C3%A9.md`.
pub(crate) fn link_target(url: &str) -> String {
    percent_encoding::percent_decode_str(url).decode_utf8_lossy().into_owned()
}

/// `true`, `Yes` and `on`, or their opposites.
pub(crate) fn truth(value: &str) -> Option<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Whether `value`, as it is written, is one of YAML's ways to give no value.
pub(crate) fn is_null(value: &str) -> bool {
    let inside = value.trim().trim_start_matches(['[', '{']).trim_end_matches([']', '}']);
    matches!(inside.trim(), "" | "~" | "null" | "Null" | "NULL")
}

/// Whether `value` says that there is none, as a person or a template might: `n/a`, `—`, `(none)`.
pub(crate) fn says_none(value: &str) -> bool {
    const WORDS: [&str; 10] =
        ["", "null", "nil", "none", "none yet", "not yet", "nothing", "n/a", "na", "undefined"];
    let is_mark = |ch: char| ch.is_ascii_punctuation() || ch.is_whitespace() || "—–".contains(ch);
    // `none (still current)`
    let words = value.trim_matches(is_mark).split(" (").next().unwrap_or("");
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(words))
}

/// `text` as a JSON string, which is valid YAML too, with nothing in it that reads as markup or as
/// one of the client's `@` imports.
pub(crate) fn quote(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    escape_unprintable(&json.replace("<!--", "\\u003c!--").replace('@', "\\u0040"))
}

/// `json` with an escape for each character that only JSON takes as it is.
pub(crate) fn escape_unprintable(json: &str) -> String {
    let mut quoted = String::with_capacity(json.len());
    for ch in json.chars() {
        if needs_escape(ch) {
            quoted += &format!("\\u{:04x}", u32::from(ch));
        } else {
            quoted.push(ch);
        }
    }
    quoted
}

/// Whether YAML or [`unquote`] would refuse or change `ch`, although JSON allows it in a string.
fn needs_escape(ch: char) -> bool {
    ch.is_control()
        || matches!(ch, '\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists() {
        let cases: &[(&str, &[&str])] = &[
            ("a, b", &["a", "b"]),
            ("[a, \"b, c\", `d`]", &["a", "b, c", "d"]),
            ("[src/*.{js,ts}, 'x']", &["src/*.{js,ts}", "x"]),
            ("[git\u{a0}push, make] for now", &["git push", "make"]),
            ("it's, fine", &["it's", "fine"]),
            ("a (b, c", &["a (b", "c"]),
            ("[]", &[]),
        ];
        for (value, expected) in cases {
            assert_eq!(list(value), *expected, "{value}");
        }
    }

    #[test]
    fn quotes_come_off() {
        for (value, expected) in [
            (r#""a\tb""#, "a\tb"),
            (r#""C:\dir""#, r"C:\dir"),
            ("'It''s'", "It's"),
            ("“curly”", "curly"),
            (r#""a" or "b""#, r#""a" or "b""#),
        ] {
            assert_eq!(unquote(value), expected);
        }
    }

    #[test]
    fn quoted_text_is_inert_and_reads_back() {
        for (text, expected) in [
            ("a\n\"b\"", r#""a\n\"b\"""#),
            ("see @a.md <!-- x", r#""see \u0040a.md \u003c!-- x""#),
            ("a\u{a0}b", r#""a\u00a0b""#),
        ] {
            assert_eq!(quote(text), expected);
            assert_eq!(unquote(expected), text);
        }
    }
}
