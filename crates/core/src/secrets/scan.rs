//! Applies the rules to a text.
//!
//! One scan looks for the literals that secrets start with. A rule's pattern is compiled only once
//! its literal has been seen, since compiling them all would outweigh the rest of the hook.

use std::borrow::Cow;
use std::iter::repeat_n;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_lite::Regex;

use super::rules::{RULES, Value};
use super::values::{
    is_chosen_password, is_default_login, is_placeholder, is_prose, is_scrambled, is_words,
    looks_like_key, looks_like_password, names_a_location, names_an_identifier,
};

/// A pattern sees this much of the text, which is enough for the longest private key.
const MAX_SECRET_BYTES: usize = 16 * 1024;

const MAX_NAME_BYTES: usize = 64;

static LITERALS: LazyLock<Literals> = LazyLock::new(Literals::new);
/// The compiled pattern of each rule.
static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

#[derive(Debug)]
pub struct Secret {
    pub range: Range<usize>,
    /// Such as "GitHub token".
    pub kind: &'static str,
}

/// The secrets in `text`, in order. They never overlap.
pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    // For each rule, how far the text is known to hold nothing for it. Without this, a blob that is
    // full of one literal would be read to its end from each.
    let mut tried_to = [0; RULES.len()];
    for literal in LITERALS.searcher.find_overlapping_iter(text) {
        let rule_index = LITERALS.rule_indexes[literal.pattern().as_usize()];
        let taken_to = secrets.last().map_or(0, |last| last.range.end);
        if literal.start() < taken_to.max(tried_to[rule_index])
            || !RULES[rule_index].before.allows(&text[..literal.start()])
        {
            continue;
        }
        match apply_rule(rule_index, text, literal.range()) {
            Some(secret) => secrets.push(secret),
            None => tried_to[rule_index] = end_of_blob(text, literal.end()),
        }
    }
    secrets
}

/// Where the base64 run at `start` ends, less room for a name. 0 if it is no longer than a name.
fn end_of_blob(text: &str, start: usize) -> usize {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let length = text.as_bytes()[start..].iter().take_while(|byte| is_base64(byte)).count();
    if length > MAX_NAME_BYTES { start + length - MAX_NAME_BYTES } else { 0 }
}

/// `text` with each secret replaced by `[masked: its kind]`.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, find(text), label)
}

pub(super) fn label(kind: &str) -> String {
    format!("[masked: {kind}]")
}

/// `text` with each of `secrets` replaced by `replacement(kind)`.
pub(super) fn replace(
    text: &str,
    secrets: Vec<Secret>,
    replacement: fn(&str) -> String,
) -> Cow<'_, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }

    let mut masked = String::new();
    let mut copied = 0;
    for Secret { range, kind } in secrets {
        masked.push_str(&text[copied..range.start]);
        masked.push_str(&replacement(kind));
        copied = range.end;
    }
    masked.push_str(&text[copied..]);
    Cow::Owned(masked)
}

/// The secret that a rule finds where one of its literals stands in `text`.
fn apply_rule(rule_index: usize, text: &str, literal: Range<usize>) -> Option<Secret> {
    let rule = &RULES[rule_index];
    let start = literal.start;

    let rest = &text[start..text.floor_char_boundary(start + MAX_SECRET_BYTES)];
    let groups = pattern(rule_index).captures(rest)?;
    let whole = groups.get(0)?;
    let found = if matches!(rule.value, Value::Whole) { whole } else { groups.get(1)? };
    if names_an_identifier(&text[..start], &text[literal.clone()])
        || !is_secret(rule.value, &text[literal], whole.as_str(), found.as_str())
    {
        return None;
    }

    let mut kind = rule.kind;
    if let Value::Assigned { .. } = rule.value
        && let Some(known) = find(found.as_str()).first()
    {
        kind = known.kind;
    }
    Some(Secret { range: start + found.start()..start + found.end(), kind })
}

/// Whether the text `found`, which is part of the `whole` match at `literal`, passes the test that
/// its rule's `value` asks for.
fn is_secret(value: Value, literal: &str, whole: &str, found: &str) -> bool {
    match value {
        Value::Whole => !is_words(found),
        _ if is_placeholder(found) => false,
        Value::Group => !is_words(found),
        Value::Token => !is_words(found) && !is_prose(found),
        Value::Beside => looks_like_password(found) && is_scrambled(found),
        Value::Login => !is_default_login(whole),
        Value::Assigned { .. } if names_a_location(&whole[..whole.len() - found.len()]) => false,
        Value::Assigned { password_literals } => {
            let is_password =
                password_literals.iter().any(|name| name.eq_ignore_ascii_case(literal));
            if !is_password {
                return looks_like_key(found);
            }
            looks_like_password(found)
                || is_chosen_password(&whole[..whole.len() - found.len()], found)
        }
    }
}

fn pattern(rule_index: usize) -> &'static Regex {
    PATTERNS[rule_index].get_or_init(|| {
        Regex::new(&format!("^{}", RULES[rule_index].pattern)).expect("the pattern is valid")
    })
}

/// The literals of all the rules.
struct Literals {
    searcher: AhoCorasick,
    /// The rule that each literal belongs to.
    rule_indexes: Vec<usize>,
}

impl Literals {
    fn new() -> Self {
        let searcher = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .prefilter(false)
            .kind(Some(AhoCorasickKind::DFA))
            .build(RULES.iter().flat_map(|rule| rule.literals))
            .expect("the literals are valid");

        let rules = RULES.iter().enumerate();
        let rule_indexes = rules.flat_map(|(index, rule)| repeat_n(index, rule.literals.len()));
        Self { searcher, rule_indexes: rule_indexes.collect() }
    }
}
