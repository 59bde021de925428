//! Whether the index and the notes agree, and whether the index is short enough to load.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use memkit_core::limits::{OWN_INDEX_CHARACTERS, OWN_INDEX_LINES};
use memkit_core::private;
use memkit_core::{Entry, Problem, SourceId, paths, text};
use memkit_pack::Pack;
use memkit_pack::catalog::Catalog;
use memkit_pack::edits::{self, Kept};
use memkit_pack::format::{self, Format, Item, index, note};
use memkit_pack::scan::File;
use memkit_pack::source::Maintainer;
use memkit_pack::transaction::Transaction;
use memkit_store::{Store, client};

use super::report::{Check, Report};
use crate::kit::Kit;

/// Where the index and the notes disagree.
pub(super) struct Survey<'a> {
    pack: &'a Pack,
    unlisted: Vec<&'a Entry>,
    /// Lines that name a note which is superseded or archived.
    outdated: Vec<IndexLine>,
    /// Lines that link to a file which isn't there.
    dead: Vec<IndexLine>,
    /// Lines that have a word where their note now has another.
    stale: Vec<IndexLine>,
}

struct IndexLine {
    line: Entry,
    /// The path of the note that it names.
    note: String,
}

/// The notes that the indexes mention, in lower case.
#[derive(Default)]
struct Mentions {
    linked: HashSet<String>,
    /// The rest of the indexes' text, which may name a note too.
    text: String,
}

impl<'a> Survey<'a> {
    /// Surveys the pack and the private pack.
    pub(super) fn of_each(pack: &'a Pack, store: &Store, catalog: &'a Catalog) -> Vec<Self> {
        pack.with_private().map(|(source, pack)| Self::of(pack, source, store, catalog)).collect()
    }

    fn of(pack: &'a Pack, source: SourceId, store: &Store, catalog: &'a Catalog) -> Self {
        let mut survey = Self {
            pack,
            unlisted: Vec::new(),
            outdated: Vec::new(),
            dead: Vec::new(),
            stale: Vec::new(),
        };
        let superseded: HashSet<String> = store.superseded_paths().into_iter().collect();
        let notes = notes_by_path(catalog);
        let mut mentions = Mentions::default();
        let own = catalog.files.iter().filter(|(_, file)| file.source == source);
        for (shown, file) in own.filter(|(_, file)| file.format == Format::Index) {
            let content = pack.site().text_or_empty(&file.path);
            let items = format::parse(Format::Index, shown, &content).items;
            mentions.add(&content, &items);
            for item in items {
                survey.classify_line(item, &superseded, &notes);
            }
        }

        let is_indexed = |entry: &&Entry| entry.id.source == source && pack.keeps_index();
        for entry in catalog.entries.iter().filter(is_indexed) {
            let is_note = catalog.file_of(entry).format == Format::Note;
            if is_note && index::lists(entry, source) && !mentions.include(&entry.id.path) {
                // The index must not spread what a shared note's author has marked as private.
                let text = || pack.site().text_or_empty(&catalog.file_of(entry).path);
                if source == SourceId::Project && !private::flagged_lines(&text()).is_empty() {
                    continue;
                }
                survey.unlisted.push(entry);
            }
        }
        survey
    }

    fn classify_line(
        &mut self,
        item: Item,
        superseded: &HashSet<String>,
        notes: &HashMap<&str, &Entry>,
    ) {
        let is_link = index::is_link(&item);
        let Some(note) = item.linked_note else { return };
        // A link that leaves the repository isn't followed, even to see if it is there.
        let site = self.pack.site();
        let is_missing =
            site.fence.resolve(&site.root.join(&note)).is_ok_and(|real| !real.exists());

        if superseded.contains(&note) || self.pack.has_archived(&note) {
            self.outdated.push(IndexLine { line: item.entry, note });
        } else if is_missing && is_link {
            self.dead.push(IndexLine { line: item.entry, note });
        } else if notes.get(note.as_str()).is_some_and(|own| index::is_stale(own, &item.entry)) {
            self.stale.push(IndexLine { line: item.entry, note });
        }
    }

    pub(super) fn report(&self, report: &mut Report) {
        for dead in &self.dead {
            let message = format!("links to {}, which doesn't exist", dead.note);
            let problem =
                Problem::at(&dead.line.id, message, "correct the link, or remove the line");
            if self.is_to_notes(dead) {
                report.add_fixable(Check::DeadLink, problem);
            } else {
                report.add(Check::DeadLink, problem);
            }
        }
        for IndexLine { line, note } in &self.outdated {
            let message = format!("still lists {note}, which is superseded or archived");
            let problem = Problem::at(&line.id, message, "remove the line");
            report.add_fixable(Check::OutdatedLine, problem);
        }
        for IndexLine { line, note } in &self.stale {
            let message = format!("says other than {note} does now");
            let problem = Problem::at(&line.id, message, "correct the one that is wrong");
            report.add_fixable(Check::StaleLine, problem);
        }
        for note in &self.unlisted {
            let remedy = "add a line for it to MEMORY.md";
            let problem = Problem::at(&note.id, "is missing from the index", remedy);
            report.add_fixable(Check::NotInIndex, problem);
        }
    }

    pub(super) fn mend(&self, transaction: &mut Transaction, catalog: &Catalog) -> Result<()> {
        let (Some(folder), Some(index_file)) = (&self.pack.notes, self.pack.index_in_notes())
        else {
            return Ok(());
        };
        let dead = self.dead.iter().filter(|dead| self.is_to_notes(dead));
        let leaving = self.outdated.iter().chain(dead).chain(&self.stale);
        let gone: HashSet<&str> = leaving.map(|one| one.note.as_str()).collect();
        edits::unlist(transaction, catalog, |note| gone.contains(note), Kept::OwnWords)?;

        let mut lines = Vec::new();
        let notes = notes_by_path(catalog);
        let renewed: BTreeSet<&str> = self.stale.iter().map(|stale| stale.note.as_str()).collect();
        for note in self.unlisted.iter().chain(renewed.into_iter().map(|note| &notes[note])) {
            let file = paths::shown(folder, &catalog.file_of(note).path);
            let hint = text::truncate(&note.summary, index::HINT_UNITS);
            lines.push(index::line(&note.title, &file, &hint));
        }
        if lines.is_empty() {
            return Ok(());
        }
        let old = transaction.text(&index_file)?;
        transaction.write(&index_file, index::add(&old, &lines.join("\n")))
    }

    /// A link to anywhere else, such as `../docs/setup.md`, is the user's to mend.
    fn is_to_notes(&self, line: &IndexLine) -> bool {
        let note = self.pack.site().root.join(&line.note);
        self.pack.notes.as_ref().is_some_and(|folder| note.starts_with(folder))
    }
}

fn notes_by_path(catalog: &Catalog) -> HashMap<&str, &Entry> {
    let notes = catalog.entries.iter().filter(|entry| entry.id.is_whole_file());
    notes.map(|note| (note.id.path.as_str(), note)).collect()
}

impl Mentions {
    fn add(&mut self, content: &str, items: &[Item]) {
        for item in items {
            if let Some(note) = &item.linked_note {
                self.linked.insert(note.to_lowercase());
                self.text += &item.entry.summary.to_lowercase();
            } else {
                self.text += &item.entry.body.to_lowercase();
            }
        }
        // A link in a heading or a comment is no item, but the note is listed all the same.
        for line in content.lines() {
            if line.contains("](") && !line.trim_start().starts_with("- [") {
                self.text += &line.to_lowercase();
            }
        }
    }

    fn include(&self, note: &str) -> bool {
        let stem = note::stem(note).to_lowercase();
        self.linked.contains(&note.to_lowercase())
            || self.text.contains(&format!("{stem}.md"))
            || self.text.contains(&format!("[[{stem}]]"))
    }
}

/// Reports a `MEMORY.md` that the client loads itself, and would truncate. Any other index goes
/// through the briefing, which has a budget.
pub(super) fn check_lengths(kit: &Kit, store: &Store, report: &mut Report) {
    for file in store.files().iter().filter(|file| file.format == Format::Index) {
        let is_loaded_by_client = match file.maintainer() {
            Maintainer::User => false,
            Maintainer::Agent => true,
            _ => {
                file.source() == SourceId::Project
                    && client::keeps_notes_in_pack(kit.agent, kit.env, kit.project)
            }
        };
        if is_loaded_by_client && note::stem(&file.shown()).eq_ignore_ascii_case("memory") {
            check_length(file, report);
        }
    }
}

fn check_length(file: &File, report: &mut Report) {
    let content = file.text_or_empty();
    let lines = content.lines().count();
    let characters = text::utf16_len(&content);
    if lines <= OWN_INDEX_LINES && characters <= OWN_INDEX_CHARACTERS {
        return;
    }

    let message = format!(
        "is too long, at {lines} lines and {characters} characters: the client loads only the \
        first 200 lines or 25,000 characters"
    );
    let remedy = "shorten its lines, and move groups of them to an index.md in a sub-folder; \
        recall finds a note either way";
    let line = lines.min(OWN_INDEX_LINES + 1);
    report.add(Check::IndexTooLong, Problem::new(file.shown(), line, message, remedy));
}
