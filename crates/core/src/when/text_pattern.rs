//! A [`TextPattern`]: the regular expression in a check's `has` or `lacks`.
//!
//! It ignores letter case, `^` is a line's start, and it runs in linear time. Compiling one takes
//! longer than all else that the hook does, so that waits for a text that has its plain parts.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta::{self, Regex};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use regex_syntax::hir::{Capture, Hir, HirKind, Look, Repetition};
use serde::{Deserialize, Serialize};

use super::faults::Fault;

const MAX_PATTERN_BYTES: usize = 2000;
/// The limit on a compiled pattern, which bounds the time that each byte of a text takes.
const MAX_COMPILED_BYTES: usize = 2 << 20;
/// In a longer text, it is quicker to compile the pattern than to fold the text's letter case.
const MAX_FOLDED_BYTES: usize = 64 << 10;
/// The prefilter has at most this many strings for each end of a match.
const MAX_REQUIRED: usize = 16;

/// Two are equal if they are written the same.
#[derive(Clone, Serialize, Deserialize)]
pub struct TextPattern {
    source: String,
    /// Lists of strings in folded case. A text that matches holds one string of each list. The
    /// cache keeps them, so that the hook needn't even parse most patterns.
    required: Vec<Vec<String>>,
    #[serde(skip)]
    compiled: OnceLock<Result<Regex, String>>,
}

/// A text that many patterns may be tried on.
pub struct SearchedText<'a> {
    text: Cow<'a, str>,
    folded: OnceCell<String>,
}

impl TextPattern {
    pub fn new(source: &str) -> Self {
        Self {
            source: source.into(),
            required: required_strings(source),
            compiled: OnceLock::new(),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// The first match. A pattern that doesn't compile has none.
    pub fn find(&self, text: &SearchedText) -> Option<Range<usize>> {
        if self.compiled.get().is_none() && !self.may_match(text) {
            return None;
        }
        Some(self.compiled().as_ref().ok()?.find(text.as_str())?.range())
    }

    fn compiled(&self) -> &Result<Regex, String> {
        self.compiled.get_or_init(|| compile(&self.source))
    }

    fn may_match(&self, text: &SearchedText) -> bool {
        if text.text.len() > MAX_FOLDED_BYTES {
            return true;
        }
        let folded = text.folded.get_or_init(|| fold_case(&text.text));
        self.required.iter().all(|any| any.iter().any(|string| folded.contains(string)))
    }

    /// Why the pattern can't be used, if that is so.
    pub(super) fn fault(&self) -> Option<Fault> {
        let source = self.as_str();
        let fault = |cause: &str, remedy: &str| {
            let message = format!("the pattern `{}` {cause}", source.replace('\u{8}', r"\b"));
            Some(Fault { message, remedy: remedy.into() })
        };
        if source.contains('\u{8}') {
            let cause = r"has a backspace, which is what `\b` means in double quotes";
            return fault(cause, "put it in single quotes, or in JSON double each backslash");
        }
        if let Some(cause) = other_notation(source) {
            return fault(cause, "write only the pattern, in straight single quotes");
        }
        match self.compiled() {
            Err(cause) if cause.contains("look-around") => {
                fault("has a look-around, which isn't supported", "use `lacks` beside `has`")
            }
            Err(cause) => fault(
                &format!("doesn't compile: {cause}"),
                r"it is a regular expression, so write `\(`, `\[` or `\*` for the sign itself",
            ),
            Ok(regex) if ["", "\0"].iter().all(|text| regex.is_match(text)) => {
                fault("matches any text", "make it need at least one character")
            }
            Ok(_) => None,
        }
    }
}

impl PartialEq for TextPattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for TextPattern {}

impl Hash for TextPattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}

impl fmt::Debug for TextPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.source.fmt(f)
    }
}

impl<'a> SearchedText<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), folded: OnceCell::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

/// Why `source` compiles to something other than was meant, if its form shows that.
fn other_notation(source: &str) -> Option<&'static str> {
    let is_range = |part: &[u8]| matches!(part, b"0-9" | b"a-z" | b"A-Z");
    if source.starts_with('/') && ["/i", "/g", "/gi"].iter().any(|end| source.ends_with(end)) {
        Some("is between slashes, as in JavaScript")
    } else if source.len() > 6 && source.starts_with(['‘', '“']) && source.ends_with(['’', '”'])
    {
        Some("is in curly quotes")
    } else if !source.is_empty() && source.as_bytes().chunks(3).all(is_range) {
        Some("has lost its brackets, which YAML takes for a list")
    } else {
        None
    }
}

fn parser() -> ParserBuilder {
    let mut parser = ParserBuilder::new();
    parser.multi_line(true).crlf(true);
    parser
}

fn compile(source: &str) -> Result<Regex, String> {
    if source.len() > MAX_PATTERN_BYTES {
        return Err(format!("it is longer than {MAX_PATTERN_BYTES} bytes"));
    }
    let parsed = parser().case_insensitive(true).build().parse(source);
    let parsed = parsed.map_err(|error| match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    })?;
    let parsed = if source.is_ascii() { with_ascii_word_boundaries(parsed) } else { parsed };
    let config = meta::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES));
    let built = Regex::builder().configure(config).build_from_hir(&parsed);
    built.map_err(|_| "it is too large".into())
}

/// Lets `\bany\b` match next to Japanese, which has no spaces. It also keeps the search fast: the
/// quick engine gives up on a Unicode `\b` at the first letter that isn't ASCII.
fn with_ascii_word_boundaries(pattern: Hir) -> Hir {
    if !pattern.properties().look_set().contains_word_unicode() {
        return pattern;
    }
    let each = |parts: Vec<Hir>| parts.into_iter().map(with_ascii_word_boundaries).collect();
    match pattern.clone().into_kind() {
        HirKind::Look(Look::WordUnicode) => Hir::look(Look::WordAscii),
        HirKind::Concat(parts) => Hir::concat(each(parts)),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)),
        HirKind::Capture(Capture { sub, .. }) => with_ascii_word_boundaries(*sub),
        HirKind::Repetition(Repetition { min, max, greedy, sub }) => {
            let sub = Box::new(with_ascii_word_boundaries(*sub));
            Hir::repetition(Repetition { min, max, greedy, sub })
        }
        HirKind::Look(_) | HirKind::Empty | HirKind::Literal(_) | HirKind::Class(_) => pattern,
    }
}

/// The strings that a match may start with, and those that it may end with, where they are few.
fn required_strings(source: &str) -> Vec<Vec<String>> {
    if source.len() > MAX_PATTERN_BYTES {
        return Vec::new();
    }
    let Ok(parsed) = parser().build().parse(source) else { return Vec::new() };
    let strings_at = |end: ExtractKind| {
        let found = Extractor::new().kind(end).limit_total(MAX_REQUIRED).extract(&parsed);
        let strings = found.literals()?.iter().map(|literal| str::from_utf8(literal.as_bytes()));
        strings.map(|string| string.ok().map(fold_case)).collect()
    };
    [ExtractKind::Prefix, ExtractKind::Suffix].into_iter().filter_map(strings_at).collect()
}

/// Both conversions are needed to bring together all the forms of a letter, such as ẞ, ß and SS.
fn fold_case(text: &str) -> String {
    text.to_lowercase().to_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_match_is_found_in_a_short_text_and_in_a_long_one() {
        for (pattern, text, expected) in [
            (r"\bprint\(", "x = 1\nPRINT(x)", Some("PRINT(")),
            (r"\bprint\(", "pprint(x)", None),
            (r"#\d+", "Fix #12", Some("#12")),
            (r":\s*any\b", "let a: Any;", Some(": Any")),
            (r"^import", "a\nimport b", Some("import")),
            (r"b$", "a b\r\nc", Some("b")),
            (r"\bTUI\b", "このTUIで", Some("TUI")),
            (r"\bcafé\b", "CAFÉS, CAFÉ", Some("CAFÉ")),
            ("οδός", "ΟΔΌΣ", Some("ΟΔΌΣ")),
            ("(?-i)TODO", "todo", None),
            ("commit|ship", "Ship it", Some("Ship")),
            ("(", "(", None),
        ] {
            for padding in [0, MAX_FOLDED_BYTES] {
                let text = SearchedText::new("\n".repeat(padding) + text);
                let found = TextPattern::new(pattern).find(&text).map(|at| &text.as_str()[at]);
                assert_eq!(found, expected, "{pattern} after {padding}");
            }
        }
    }
}
