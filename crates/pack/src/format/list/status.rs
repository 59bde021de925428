//! An item's status and weight.
//!
//! A box outranks a field, and a field outranks the item's words and its heading. Words that only
//! may mean "done" or "withdrawn" change nothing, and are kept as a doubt.

use memkit_core::{Entry, Kind, Status, text};

use super::headings::Above;
use crate::format::apply::{Reading, stated_status};
use crate::format::item::Weight;
use crate::format::status_words::{CHECK_MARKS, DONE, Says, WITHDRAWN, Words};
use crate::syntax::blocks::Tick;
use crate::syntax::fields::{FieldKey, Fields};

/// `major:` counts among this many first words of an item.
const LABEL_WORDS: usize = 4;
/// No mark is looked for behind this many bytes of an item's first line.
const MARKED_BYTES: usize = 2000;

pub(super) struct Clues<'a> {
    tick: Option<Tick>,
    above: &'a Above,
    /// The item's text without its fields.
    text: &'a str,
    /// As [`text::spaced_words`] gives them.
    pub words: String,
}

/// Words that bear on whether an item is over, and how surely they say so.
type Sign = (Says, String);

impl<'a> Clues<'a> {
    pub(super) fn new(tick: Option<Tick>, above: &'a Above, text: &'a str) -> Self {
        Self { tick, above, text, words: text::spaced_words(text) }
    }

    /// `fields` must have been applied to `entry`.
    pub(super) fn reading(&self, fields: &Fields, entry: &Entry) -> Reading {
        match (entry.kind, self.tick) {
            (Kind::Waiting, Some(Tick::Ticked)) => Reading::sure(Status::Done),
            (Kind::Waiting, Some(tick)) => {
                Reading { status: Status::Open, doubt: self.against_box(tick, fields) }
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

    /// What says in so many words that an item with an open box is done. A `done` field doesn't: it
    /// is left over when somebody unticks the box.
    fn against_box(&self, tick: Tick, fields: &Fields) -> Option<String> {
        if tick == Tick::Unclear {
            return Some("[-]".to_owned());
        }
        let status = fields.get(FieldKey::Status);
        let mut signs = self.signs(Kind::Waiting);
        signs.extend(status.map(|value| (DONE.said_by(value), format!("status: {value}"))));
        signs.into_iter().find(|(says, _)| *says == Says::Yes).map(|(_, words)| words)
    }

    fn guess(&self, kind: Kind) -> Reading {
        let signs = if kind == Kind::Diary { Vec::new() } else { self.signs(kind) };
        if signs.iter().any(|(says, _)| *says == Says::Yes) {
            return Reading::sure(kind.obsolete_status());
        }
        let status = match kind {
            Kind::Waiting => Status::Open,
            Kind::Decision if self.is_provisional() => Status::Provisional,
            _ => Status::Final,
        };
        let doubt = signs.into_iter().find(|(says, _)| *says == Says::Perhaps);
        Reading { status, doubt: doubt.map(|(_, words)| words) }
    }

    fn signs(&self, kind: Kind) -> Vec<Sign> {
        let words = if kind == Kind::Waiting { DONE } else { WITHDRAWN };
        let mut signs = Vec::from_iter(self.strike(words));
        signs.extend(
            self.bracketed().map(|inside| (Self::in_brackets(kind, inside), format!("({inside})"))),
        );
        signs.extend(self.capitals(words));
        match kind {
            Kind::Waiting => {
                signs.extend(self.above.done.clone());
                let line = self.first_line().trim_end_matches('\u{fe0f}');
                if line.starts_with(CHECK_MARKS) || line.ends_with(CHECK_MARKS) {
                    signs.push((Says::Yes, "✅".to_owned()));
                }
            }
            Kind::Decision => {
                signs.extend(self.above.withdrawn.clone());
                signs.extend(self.superseded_by());
            }
            _ => {}
        }
        signs
    }

    /// In a rule, `(deprecated)` or `(rejected)` is about the word before it.
    fn in_brackets(kind: Kind, inside: &str) -> Says {
        if kind == Kind::Waiting {
            return DONE.said_alone_by(inside);
        }
        let lower = inside.to_lowercase();
        let is_about_entry = lower.starts_with("super") || lower.starts_with("reversed");
        if is_about_entry { WITHDRAWN.said_alone_by(inside) } else { Says::No }
    }

    /// `~~Ask Bob~~` and `~~Ask Bob~~ done`. In `~~Ask Bob~~ Ask Carla` the item goes on.
    fn strike(&self, words: Words) -> Option<Sign> {
        let opening = self.text.trim_start_matches('*').strip_prefix("~~")?;
        let (struck, rest) = opening.split_once("~~")?;
        let rest = rest.lines().next().unwrap_or("").trim_start_matches([' ', '*']);
        let goes_on = rest.starts_with(char::is_alphanumeric) && words.said_by(rest) == Says::No;
        Some((if goes_on { Says::Perhaps } else { Says::Yes }, format!("~~{struck}~~")))
    }

    /// `DONE Ask Bob`, `CLOSED: Ask Bob` and `Ask Bob - DONE`, but not `CLOSED sign for the door`.
    fn capitals(&self, words: Words) -> Option<Sign> {
        let line = self.first_line().trim_matches('*');
        let first = line.split(|sign: char| !sign.is_alphabetic()).next()?;
        let last = line.rsplit(|sign: char| !sign.is_alphabetic()).next()?;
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
            .then(|| (if is_set_off { Says::Yes } else { Says::Perhaps }, word.to_owned()))
    }

    /// `Use Redis, superseded by the next one`, but not `… because Redis was superseded by it`.
    fn superseded_by(&self) -> Option<Sign> {
        const WORDS: &str = "superseded by";
        let before = &self.text[..self.text.to_ascii_lowercase().find(WORDS)?];
        let before = before.trim_end_matches(' ').trim_end_matches("now").trim_end_matches("later");
        let is_set_off = !before.trim_end_matches(' ').ends_with(char::is_alphanumeric);
        Some((if is_set_off { Says::Yes } else { Says::Perhaps }, WORDS.to_owned()))
    }

    /// `Use Redis, provisionally`, or any decision under `## Provisional`.
    fn is_provisional(&self) -> bool {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| self.words.contains(phrase));
        let is_said = says(&[" provisional ", " provisionally ", " tentative "])
            && !says(&[" no longer provisional ", " not provisional "]);
        is_said || self.above.is_provisional
    }

    /// What stands in brackets on the first line. Code, a link's label and `call(done)` are left
    /// out.
    fn bracketed(&self) -> impl Iterator<Item = &str> {
        self.first_line().split('`').step_by(2).flat_map(|prose| {
            prose.match_indices(['(', '[']).filter_map(|(at, _)| {
                let (inside, behind) = prose[at + 1..].split_once([')', ']'])?;
                let is_attached = prose[..at]
                    .ends_with(|sign: char| sign.is_ascii_alphanumeric() || "[]".contains(sign));
                (!is_attached && !behind.starts_with(['(', '['])).then_some(inside)
            })
        })
    }

    fn first_line(&self) -> &str {
        let line = self.text.lines().next().unwrap_or("").trim_end();
        &line[..line.floor_char_boundary(MARKED_BYTES)]
    }
}
