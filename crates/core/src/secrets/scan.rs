//! Applies the rules to a text.
//!
//! One scan looks for the literals that secrets start with. A rule's pattern is compiled only once
//! its literal has been seen, since compiling them all would outweigh the rest of the hook.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_lite::Regex;

use super::rules::{RULES, Value};
use super::values::{is_placeholder, looks_like_key, looks_like_password};

/// A pattern sees this much of the text, which is enough for the longest private key.
const LONGEST_SECRET_BYTES: usize = 16 * 1024;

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
    for literal in LITERALS.searcher.find_overlapping_iter(text) {
        if secrets.last().is_some_and(|last| literal.start() < last.range.end) {
            continue;
        }
        let rule_index = LITERALS.rule_indexes[literal.pattern().as_usize()];
        if let Some(secret) = apply_rule(rule_index, text, literal.range()) {
            secrets.push(secret);
        }
    }
    secrets
}

/// `text` with each secret replaced by `[masked: its kind]`.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, find(text), label)
}

pub(super) fn label(kind: &str) -> String {
    format!("[masked: {kind}]")
}

/// `text` with what `stand_in` gives for its kind in place of each of `secrets`.
pub(super) fn replace(
    text: &str,
    secrets: Vec<Secret>,
    stand_in: fn(&str) -> String,
) -> Cow<'_, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }

    let mut masked = String::new();
    let mut copied = 0;
    for Secret { range, kind } in secrets {
        masked.push_str(&text[copied..range.start]);
        masked.push_str(&stand_in(kind));
        copied = range.end;
    }
    masked.push_str(&text[copied..]);
    Cow::Owned(masked)
}

/// The secret that a rule finds where one of its literals stands in `text`.
fn apply_rule(rule_index: usize, text: &str, literal: Range<usize>) -> Option<Secret> {
    let rule = &RULES[rule_index];
    let start = literal.start;
    if !rule.before.allows(&text[..start]) {
        return None;
    }

    let rest = &text[start..text.floor_char_boundary(start + LONGEST_SECRET_BYTES)];
    let groups = pattern(rule_index).captures(rest)?;
    let found = match rule.value {
        Value::Whole => groups.get(0)?,
        Value::Group | Value::Assigned { .. } => groups.get(1)?,
    };
    if !is_secret(rule.value, &text[literal], found.as_str()) {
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

/// Whether the text `found` after `literal` passes the test that its rule's `value` asks for.
fn is_secret(value: Value, literal: &str, found: &str) -> bool {
    match value {
        Value::Whole => true,
        Value::Group => !is_placeholder(found),
        Value::Assigned { password_literal } if literal.eq_ignore_ascii_case(password_literal) => {
            !is_placeholder(found) && looks_like_password(found)
        }
        Value::Assigned { .. } => !is_placeholder(found) && looks_like_key(found),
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

        let mut rule_indexes = Vec::new();
        for (index, rule) in RULES.iter().enumerate() {
            rule_indexes.extend(std::iter::repeat_n(index, rule.literals.len()));
        }
        Self { searcher, rule_indexes }
    }
}
