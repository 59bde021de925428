//! Tells what the user typed from what they pasted, and finds the request around a long paste.

use std::slice;

/// What the client puts around pasted text, each up to its `>`.
const OPENING_TAG: &str = "<pasted_content";
const CLOSING_TAG: &str = "</pasted_content";
const CODE_FENCE: &str = "```";

/// A request at one end of a prompt has at most this many lines.
const MAX_REQUEST_LINES: usize = 5;
/// Each sentence of a longer line counts as a line.
const MAX_LINE_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    Typed,
    /// In a code fence, or marked as a paste by the client.
    Pasted,
}

/// A stretch of a prompt that has one origin.
pub(crate) struct Part<'a> {
    pub text: &'a str,
    pub origin: Origin,
}

/// The stretches of `prompt`, without the tags and fences between them. A paste or a fence that is
/// never closed runs on to the next paste, or to the end.
pub(crate) fn parts(prompt: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut sections = prompt.split(OPENING_TAG);
    add_fenced(sections.next().unwrap_or_default(), &mut parts);

    for section in sections {
        let inside = after_tag(section);
        let (pasted, rest) = inside.split_once(CLOSING_TAG).unwrap_or((inside, ""));
        parts.push(Part { text: pasted, origin: Origin::Pasted });
        add_fenced(after_tag(rest), &mut parts);
    }
    parts
}

/// Skips what is left of a tag, such as ` id="1">`.
fn after_tag(text: &str) -> &str {
    text.split_once('>').map_or(text, |(_, after)| after)
}

/// Adds the stretches of `text`, of which every second one is inside a code fence.
fn add_fenced<'a>(text: &'a str, parts: &mut Vec<Part<'a>>) {
    let origins = [Origin::Typed, Origin::Pasted].into_iter().cycle();
    for (text, origin) in text.split(CODE_FENCE).zip(origins) {
        parts.push(Part { text, origin });
    }
}

/// The texts that may be the request in a long prompt: the prose at its start, the prose at its
/// end, and all that was typed.
pub(crate) fn likely_requests(parts: &[Part]) -> Vec<String> {
    let lines = short_lines(parts);
    let mut requests = Vec::new();
    add_leading_prose(lines.iter().copied(), &mut requests);
    add_leading_prose(lines.iter().copied().rev(), &mut requests);

    if parts.len() > 1 {
        let typed = parts.iter().filter(|part| part.origin == Origin::Typed);
        let texts: Vec<&str> = typed.map(|part| part.text).collect();
        requests.push(texts.join("\n"));
    }
    requests
}

/// The lines of a plan that may each be a step. Its code is left to the whole.
pub(crate) fn steps<'a>(parts: &[Part<'a>]) -> Vec<&'a str> {
    let typed = parts.iter().filter(|part| part.origin == Origin::Typed);
    let mut lines: Vec<&str> = typed.flat_map(|part| short_lines(slice::from_ref(part))).collect();
    lines.retain(|line| !line.starts_with('#'));
    lines
}

/// The lines that are not blank, with each long one split into its sentences.
fn short_lines<'a>(parts: &[Part<'a>]) -> Vec<&'a str> {
    let mut lines = Vec::new();
    for line in parts.iter().flat_map(|part| part.text.lines()) {
        if line.len() > MAX_LINE_BYTES {
            lines.extend(line.split_inclusive(['.', '?', '!', '。', ':']));
        } else {
            lines.push(line);
        }
    }
    lines.retain(|line| !line.trim().is_empty());
    lines
}

/// If `lines` start with prose, adds its first line alone, and then all of its lines together.
fn add_leading_prose<'a>(lines: impl Iterator<Item = &'a str>, requests: &mut Vec<String>) {
    let prose: Vec<&str> =
        lines.take(MAX_REQUEST_LINES).take_while(|line| is_prose(line)).collect();
    if let Some(&first) = prose.first() {
        requests.push(first.to_owned());
    }
    if prose.len() > 1 {
        requests.push(prose.join("\n"));
    }
}

/// Whether a line reads like something typed, and not like a line of a log or of code: it has no
/// time stamp, and at least three of every five words are plain.
fn is_prose(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    if words.first().is_some_and(|first| is_time_stamp(first)) {
        return false;
    }
    let plain = words.iter().filter(|word| is_plain_word(word)).count();
    plain * 5 >= words.len() * 3
}

/// `2026-05-20` and `[10:15:02]` are stamps. The `1.` of a list is too short to be one.
fn is_time_stamp(word: &str) -> bool {
    word.len() > 4
        && word.trim_start_matches('[').starts_with(|letter: char| letter.is_ascii_digit())
}

/// `it's`, `(well-known)` and `迁移` are plain. `pool_7` and `a.b()` are not.
fn is_plain_word(word: &str) -> bool {
    if !word.is_ascii() {
        return true;
    }
    let bare = word.trim_matches(|letter: char| letter.is_ascii_punctuation());
    bare.chars().all(|letter| letter.is_alphabetic() || matches!(letter, '\'' | '-'))
}
