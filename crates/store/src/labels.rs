//! Labels a fact with what its text names or quotes: a file, a command, an error. A told rule also
//! gets what a briefing chooses it by.
//!
//! The cache keeps these labels, so a change here needs a new `FORMAT` in `cache/block.rs`.

use memkit_core::{Entry, ListKey, hash, text};
use memkit_pack::syntax::code::{self, Code};
use memkit_pack::syntax::mentions;

use crate::cache::Label;

/// Labels every told rule, with how often it was told.
pub(crate) const TOLD_TERM: &str = "!told";
/// Labels those with `always`, with a digest of their titles.
pub(crate) const STANDING_TERM: &str = "!standing";
/// The one term for all quotes. Each hit holds a digest of how its quote starts.
pub(crate) const QUOTE_TERM: &str = "\"";
/// How many bytes of a quote's start go into its digest. Shorter quotes are ignored.
const QUOTE_START_BYTES: usize = 10;
/// A quote with one of these words counts as an error message, even if it looks like code.
const ERROR_WORDS: [&str; 9] =
    ["error", "fail", "fatal", "not ", "invalid", "unknown", "denied", "reject", "warning"];
/// Only this many quotes of a note are indexed.
const MAX_QUOTES: usize = 200;

/// Something that a note's text names.
#[derive(Clone, Copy)]
pub enum Mention<'a> {
    File(&'a str),
    /// A program and its subcommand, such as `git push`.
    Command(&'a str),
}

impl Mention<'_> {
    pub(crate) fn term(self) -> String {
        match self {
            Self::File(file) => format!("@{file}"),
            Self::Command(command) => format!(">{command}"),
        }
    }
}

/// The labels of `entry`. Only a fact in force has any.
pub(crate) fn of(entry: &Entry) -> Vec<Label> {
    if !entry.is_fact() || !entry.is_in_force() {
        return Vec::new();
    }
    let label = |named: Mention| Label { term: named.term(), value: 0 };
    let files =
        [&entry.summary, &entry.body].into_iter().flat_map(|text| mentions::possible_files(text));
    let mut labels: Vec<Label> = files.map(Mention::File).map(label).collect();
    labels.extend(of_told(entry));
    if !entry.body.contains(['`', '~']) {
        return labels;
    }

    // Explicit `commands` override those that the text mentions.
    if entry.when[ListKey::Commands].is_empty() {
        let commands = mentions::commands_in_code(&entry.body);
        labels.extend(commands.iter().map(|command| label(Mention::Command(command))));
    }
    for quote in quotes(entry) {
        let value = word_starts(&quote).next().and_then(digest_of_start);
        labels.extend(value.map(|value| Label { term: QUOTE_TERM.into(), value }));
    }
    labels
}

/// The labels by which a briefing chooses among told rules without reading them.
fn of_told(entry: &Entry) -> Vec<Label> {
    let mut labels = Vec::new();
    if entry.is_told() {
        labels.push(Label { term: TOLD_TERM.into(), value: entry.told.min(u16::MAX.into()) });
        if entry.when.always {
            labels
                .push(Label { term: STANDING_TERM.into(), value: hash(&entry.title) as u32 >> 3 });
        }
    }
    labels
}

/// The code spans of three words or more, and the lines of fences. A line such as `done` or `});`
/// is in all sorts of output.
pub(crate) fn quotes(entry: &Entry) -> impl Iterator<Item = String> {
    let is_long = |code: &Code| match code {
        Code::Span(span) => span.split_whitespace().count() >= 3,
        Code::FenceLine(line) => word_starts(line).count() >= 2 || !line.is_ascii(),
    };
    let long = code::all(&entry.body).into_iter().filter(is_long);
    let messages = long.map(Code::text).filter(|quote| may_be_message(quote));
    messages.take(MAX_QUOTES).map(text::one_line)
}

/// Whether `quote` may be a program's message. Notes also quote code and commands, which any
/// listing of the source would print: `} catch (error) {`, `enabled = false`, `git checkout main`.
fn may_be_message(quote: &str) -> bool {
    if quote.starts_with(['}', ')']) || quote.ends_with(['{', ';']) {
        return false;
    }
    let is_code =
        quote.contains(" = ") || quote.contains("==") || mentions::command(quote).is_some();
    let words = quote.to_lowercase();
    !is_code || ERROR_WORDS.iter().any(|word| words.contains(word))
}

/// Each suffix of `text` that starts at a word.
pub(crate) fn word_starts(text: &str) -> impl Iterator<Item = &str> {
    let before = std::iter::once(' ').chain(text.chars());
    text.char_indices()
        .zip(before)
        .filter(|&((_, character), before)| {
            character.is_alphanumeric() && !before.is_ascii_alphanumeric()
        })
        .map(|((at, _), _)| &text[at..])
}

pub(crate) fn digest_of_start(text: &str) -> Option<u32> {
    let start = text.as_bytes().get(..QUOTE_START_BYTES)?;
    Some(hash(start) as u32 >> 3)
}
