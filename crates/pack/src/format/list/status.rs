//! An item's status and weight.
//!
//! A box outranks a field, and a field outranks the item's words and its heading. Words that only
//! may mean "done" or "withdrawn" change nothing, and are kept as a doubt.

use memkit_core::{Entry, Kind, Status, text};

use super::headings::Above;
use crate::format::apply::{StatusReading, stated_status};
use crate::format::item::Weight;
use crate::format::status_words::{CHECK_MARKS, DONE, Match, StatusWords, WITHDRAWN};
use crate::syntax::blocks::Tick;
use crate::syntax::fields::{FieldKey, Fields};

/// `major:` counts among this many first words of an item.
const LABEL_WORDS: usize = 4;
/// Only this much of an item's first line is searched for status marks.
const MARKED_BYTES: usize = 2000;

/// All that tells an item's status and weight, besides its fields.
pub(super) struct Clues<'a> {
    tick: Option<Tick>,
    above: &'a Above,
    /// The item's text without its fields.
    text: &'a str,
    /// The same text, normalised by [`text::spaced_words`].
    pub words: String,
}

/// How surely some words say that an item is obsolete, and those words.
type Evidence = (Match, String);

impl<'a> Clues<'a> {
    pub(super) fn new(tick: Option<Tick>, above: &'a Above, text: &'a str) -> Self {
        Self { tick, above, text, words: text::spaced_words(text) }
    }

    /// The item's status. `fields` must have been applied to `entry`.
    pub(super) fn reading(&self, fields: &Fields, entry: &Entry) -> StatusReading {
        match (entry.kind, self.tick) {
            (Kind::Waiting, Some(Tick::Ticked)) => StatusReading::sure(Status::Done),
            (Kind::Waiting, Some(tick)) => {
                StatusReading { status: Status::Open, doubt: self.contradiction(tick, fields) }
            }
            (kind, _) => stated_status(fields, entry).unwrap_or_else(|| self.guess(kind)),
        }
    }

    /// Major under `## Major`, or with `(major)` or `Major: Use Postgres`.
    pub(super) fn weight(&self) -> Weight {
        let mut first_words = self.words.split_whitespace().take(LABEL_WORDS);
        let has_label = first_words.any(|word| word == "major") && self.text.contains("ajor:");
        let is_marked = self.text.starts_with("MAJOR")
            || self.bracketed().any(|inside| inside.to_lowercase().starts_with("major"));
        if has_label || is_marked || self.above.is_major { Weight::Major } else { Weight::Minor }
    }

    /// The words that contradict an unticked box by saying that the item is done. A `done` field
    /// doesn't count: it is left over when somebody unticks the box.
    fn contradiction(&self, tick: Tick, fields: &Fields) -> Option<String> {
        if tick == Tick::Unclear {
            return Some("[-]".to_owned());
        }
        let status = fields.get(FieldKey::Status);
        let mut evidence = self.evidence(Kind::Waiting);
        evidence.extend(status.map(|value| (DONE.match_label(value), format!("status: {value}"))));
        evidence.into_iter().find(|(found, _)| *found == Match::Yes).map(|(_, words)| words)
    }

    fn guess(&self, kind: Kind) -> StatusReading {
        let evidence = if kind == Kind::Diary { Vec::new() } else { self.evidence(kind) };
        if evidence.iter().any(|(found, _)| *found == Match::Yes) {
            return StatusReading::sure(kind.obsolete_status());
        }
        let status = match kind {
            Kind::Waiting => Status::Open,
            Kind::Decision if self.is_provisional() => Status::Provisional,
            _ => Status::Final,
        };
        let doubt = evidence.into_iter().find(|(found, _)| *found == Match::Perhaps);
        StatusReading { status, doubt: doubt.map(|(_, words)| words) }
    }

    fn evidence(&self, kind: Kind) -> Vec<Evidence> {
        let words = if kind == Kind::Waiting { DONE } else { WITHDRAWN };
        let mut evidence = Vec::from_iter(self.strikethrough(words));
        evidence.extend(
            self.bracketed().map(|inside| (Self::in_brackets(kind, inside), format!("({inside})"))),
        );
        evidence.extend(self.capitals(words));
        match kind {
            Kind::Waiting => {
                evidence.extend(self.above.done.clone());
                let line = self.first_line().trim_end_matches('\u{fe0f}');
                if line.starts_with(CHECK_MARKS) || line.ends_with(CHECK_MARKS) {
                    evidence.push((Match::Yes, "✅".to_owned()));
                }
            }
            Kind::Decision => {
                evidence.extend(self.above.withdrawn.clone());
                evidence.extend(self.superseded_by());
            }
            _ => {}
        }
        evidence
    }

    /// Rates a remark in brackets. In a fact, `(deprecated)` is about the word before it.
    fn in_brackets(kind: Kind, inside: &str) -> Match {
        if kind == Kind::Waiting {
            return DONE.match_remark(inside);
        }
        let lower = inside.to_lowercase();
        let is_about_entry = lower.starts_with("super") || lower.starts_with("reversed");
        if is_about_entry { WITHDRAWN.match_remark(inside) } else { Match::No }
    }

    /// Strikethrough: `~~Ask Bob~~` or `~~Ask Bob~~ done`. `~~Ask Bob~~ Ask Carla` is doubtful.
    fn strikethrough(&self, words: StatusWords) -> Option<Evidence> {
        let opening = self.text.trim_start_matches('*').strip_prefix("~~")?;
        let (struck, rest) = opening.split_once("~~")?;
        let rest = rest.lines().next().unwrap_or("").trim_start_matches([' ', '*']);
        let goes_on =
            rest.starts_with(char::is_alphanumeric) && words.match_label(rest) == Match::No;
        Some((if goes_on { Match::Perhaps } else { Match::Yes }, format!("~~{struck}~~")))
    }

    /// A status in capitals: `DONE Ask Bob` or `Ask Bob - DONE`, but not
    /// `CLOSED sign for the door`.
    fn capitals(&self, words: StatusWords) -> Option<Evidence> {
        let line = self.first_line().trim_matches('*');
        let first = line.split(|ch: char| !ch.is_alphabetic()).next()?;
        let last = line.rsplit(|ch: char| !ch.is_alphabetic()).next()?;
        let is_mark =
            |word: &str| word.chars().all(char::is_uppercase) && words.has(&word.to_lowercase());
        let set_off = [':', '-', '—', '–', '*'];

        let (word, is_set_off) = if is_mark(first) {
            let is_plain = matches!(first, "DONE" | "SUPERSEDED");
            (first, is_plain || line[first.len()..].trim_start().starts_with(set_off))
        } else if is_mark(last) {
            (last, line[..line.len() - last.len()].trim_end().ends_with(set_off))
        } else {
            return None;
        };
        // `DEPRECATED: don't call load()` is a rule.
        let is_about_entry = words == DONE || matches!(word, "SUPERSEDED" | "REVERSED");
        is_about_entry
            .then(|| (if is_set_off { Match::Yes } else { Match::Perhaps }, word.to_owned()))
    }

    /// `Use Redis, superseded by the next one`, but not `… because Redis was superseded by it`.
    fn superseded_by(&self) -> Option<Evidence> {
        const WORDS: &str = "superseded by";
        let before = &self.text[..self.text.to_ascii_lowercase().find(WORDS)?];
        let before = before.trim_end_matches(' ').trim_end_matches("now").trim_end_matches("later");
        let is_set_off = !before.trim_end_matches(' ').ends_with(char::is_alphanumeric);
        Some((if is_set_off { Match::Yes } else { Match::Perhaps }, WORDS.to_owned()))
    }

    /// `Use Redis, provisionally`, or any decision under `## Provisional`.
    fn is_provisional(&self) -> bool {
        let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| self.words.contains(phrase));
        let is_stated = has_any(&[" provisional ", " provisionally ", " tentative "])
            && !has_any(&[" no longer provisional ", " not provisional "]);
        is_stated || self.above.is_provisional
    }

    /// What stands in brackets on the first line. Code, a link's label and `call(done)` are left
    /// out.
    fn bracketed(&self) -> impl Iterator<Item = &str> {
        self.first_line().split('`').step_by(2).flat_map(|prose| {
            prose.match_indices(['(', '[']).filter_map(|(at, _)| {
                let (inside, after) = prose[at + 1..].split_once([')', ']'])?;
                let is_attached = prose[..at]
                    .ends_with(|ch: char| ch.is_ascii_alphanumeric() || "[]".contains(ch));
                (!is_attached && !after.starts_with(['(', '['])).then_some(inside)
            })
        })
    }

    fn first_line(&self) -> &str {
        let line = self.text.lines().next().unwrap_or("").trim_end();
        &line[..line.floor_char_boundary(MARKED_BYTES)]
    }
}
