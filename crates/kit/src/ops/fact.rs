//! A note or a decision as it is asked for, and the entry that is made of it.

use anyhow::Result;
use chrono::NaiveDate;
use memkit_core::private;
use memkit_core::{Entry, Hint, Kind, NoteType, Selector, Status, text, usage};
use memkit_pack::Audience;
use memkit_pack::format::{self, Format, Weight, note};
use memkit_pack::syntax::front_matter;
use memkit_pack::syntax::front_matter::FrontMatter;
use memkit_pack::{Part, Slot};

use crate::input::Input;
use crate::kit::Kit;

pub(super) const SUMMARY_UNITS: usize = 110;

#[derive(Clone, Debug, Default)]
pub struct Fact {
    /// The id and the kind are ignored. With no type, the note is a rule.
    pub entry: Entry,
    pub why: Option<String>,
    pub how: Option<String>,
    /// The last day on which it is recalled, as `--expires` takes it.
    pub expires: Option<String>,
    pub weight: Weight,
    pub replaces: Option<Selector>,
    /// In the `seed` layout, the heading to put it under.
    pub section: Option<String>,
    /// Lines of front matter that mean nothing to us, and are kept as they are.
    pub other_keys: String,
    /// Whether its front matter says `private: true`.
    pub is_private: bool,
}

impl Fact {
    /// Reads a whole note, as it would stand in a file. With no name, its first line is its title.
    pub fn read_document(&mut self, document: &str) -> Result<()> {
        let document = text::unix_lines(document);
        let mut parsed = format::parse(Format::Note, "", &document);
        if let Some(problem) = parsed.problems.first() {
            usage!("standard input: {}; {}", problem.message, problem.remedy);
        }
        let Some(item) = parsed.items.pop() else {
            usage!("standard input is empty; send the note in a quoted heredoc")
        };

        self.entry = item.entry;
        if self.entry.title.is_empty() {
            let opening = text::headline(&self.entry.body, 80);
            opening.trim_end_matches(['…', '.']).clone_into(&mut self.entry.title);
        }
        self.other_keys = note::other_keys(&document);
        if let Some(key) = FrontMatter::parse(&document).unwrap_or_default().get("private") {
            self.is_private = !matches!(key.word().as_str(), "false" | "no" | "off" | "");
            self.other_keys = self.other_keys.replace(&key.lines(&document), "");
        }
        Ok(())
    }

    /// An entry that is to be written again, in whatever form its new place has.
    pub(super) fn of_entry(entry: &Entry, weight: Weight) -> Self {
        let mut entry = entry.clone();
        if entry.kind == Kind::Decision {
            entry.note_type = Some(NoteType::Decision);
        }
        if entry.title.ends_with('…') {
            entry.title.pop();
        }
        // An item's title may stand in bold at the start of its text.
        if let Some(claim) = entry.body.strip_prefix(&format!("**{}:** ", entry.title)) {
            entry.body = claim.to_owned();
        }
        if entry.body.contains(entry.summary.trim_end_matches('…')) {
            entry.summary.clear();
        }
        Self { entry, weight, ..Self::default() }
    }

    fn note_type(&self) -> &NoteType {
        self.entry.note_type.as_ref().unwrap_or(&NoteType::Feedback)
    }

    /// The part of the pack that it belongs to.
    pub(super) fn part(&self) -> Part {
        match self.note_type() {
            NoteType::Decision => Part::Decisions,
            NoteType::User => Part::Identity,
            NoteType::Project | NoteType::Reference => Part::Glossary,
            NoteType::Feedback | NoteType::Other(_) => Part::Rules,
        }
    }

    /// The entry to write to `slot`, with its why and its how in its body.
    pub(super) fn checked(&self, input: Input, slot: &Slot, today: NaiveDate) -> Result<Entry> {
        self.check_type_and_status()?;
        let given = &self.entry;
        let title = input.required("the title", &text::one_line(&given.title))?;
        let mut claim = input.clean("the text", &given.body)?;
        if claim.is_empty() {
            claim.clone_from(&title);
        }
        let mut summary = input.line("the description", &given.summary)?;
        if summary.is_empty() && claim != title {
            summary = text::headline(&claim, SUMMARY_UNITS);
        }

        let body = self.with_why_and_how(input, claim, slot)?;
        Ok(Entry {
            kind: if self.part() == Part::Decisions { Kind::Decision } else { Kind::Note },
            title,
            summary,
            body: input.clean("the note", &body)?,
            date: given.date.clone().or(Some(today.to_string())),
            status: given.status,
            when: input.when(&given.when)?,
            note_type: Some(self.note_type().clone()),
            ..Entry::default()
        })
    }

    fn check_type_and_status(&self) -> Result<()> {
        if let NoteType::Other(word) = self.note_type() {
            usage!("`{word}` is no type of note; use one of: {}", NoteType::KNOWN.join(", "));
        }
        if self.entry.status == Status::Superseded {
            usage!(
                "a new note can't be superseded; leave out `status` and `superseded_by`, and use \
                {} on its successor",
                Hint::Option("replaces")
            );
        }
        Ok(())
    }

    fn with_why_and_how(&self, input: Input, mut body: String, slot: &Slot) -> Result<String> {
        // An item of a list stays on one line where it can.
        let has_paragraphs = matches!(slot, Slot::NoteFiles(_)) || body.contains('\n');
        let gap = if has_paragraphs { "\n\n" } else { " " };

        for (label, value) in [("Why", &self.why), ("How to apply", &self.how)] {
            let what = format!("the {}", label.to_lowercase());
            let value = input.clean(&what, value.as_deref().unwrap_or(""))?;
            if !value.is_empty() {
                body += &format!("{gap}**{label}:** {value}");
            }
        }
        Ok(body)
    }
}

/// The kit and the text for an entry that has no front matter of its own. Text that starts with
/// `private: true` between dashes goes to the private pack, without that.
pub(super) fn routed<'a>(kit: &Kit<'a>, words: &str) -> (Kit<'a>, String) {
    let words = text::unix_lines(words).trim_start().to_owned();
    match front_matter::locate(&words) {
        Some(front)
            if !private::flagged_lines(&words[front.clone()]).is_empty()
                && kit.project.tree().is_some() =>
        {
            (kit.for_audience(Audience::Private), words[front.end..].to_owned())
        }
        _ => (*kit, words),
    }
}
