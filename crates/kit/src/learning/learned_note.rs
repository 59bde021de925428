//! A note that a pass has written, and its file.
//!
//! Its body is a short text and the user's own words. A checksum in its front matter shows whether
//! a person has reworded it since, which makes it theirs.

use anyhow::Result;
use chrono::NaiveDate;
use memkit_core::{Entry, EntryId, Extent, ListKey, NoteType, Status, When, hash, text};
use memkit_pack::catalog::Catalog;
use memkit_pack::edits::{self, Editor, Kept, NewEntry};
use memkit_pack::format::note::{self, LEARNED, TOLD};
use memkit_pack::syntax::front_matter::{self, FrontMatter, scalar};
use memkit_pack::transaction::Transaction;

use super::verify::Lesson;
use crate::kit::Kit;

const CHECKSUM: &str = "checksum";
const REPLACES: &str = "replaces";
const RETIRES: &str = "retires";
/// The line above the quotes.
const WHY: &str = "**Why:** the user said:";
/// The most values to which a list of cues, paths or commands grows.
const MAX_VALUES: usize = 20;
const QUOTE_START: &str = "- \"";
/// The latest quotes that are kept.
const MAX_QUOTES: usize = 3;

#[derive(Clone)]
pub(super) struct LearnedNote {
    /// What its file is named after.
    pub slug: String,
    pub entry: Entry,
    /// For a note that waits for a yes, what that would do to an older rule.
    pub effect: Option<Effect>,
    /// The entry as the catalog has it, unless the note is new.
    pub stored: Option<Entry>,
}

/// Each holds the id of the older rule.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Effect {
    Replaces(String),
    Retires(String),
}

impl LearnedNote {
    /// A note that has been told once.
    pub(super) fn new(lesson: &Lesson, today: NaiveDate) -> Self {
        let entry = Entry {
            status: if lesson.is_stated_as_rule { Status::Final } else { Status::Provisional },
            note_type: Some(NoteType::Feedback),
            ..Entry::default()
        };
        let mut note = Self { slug: note::slug(&lesson.slug), entry, effect: None, stored: None };
        note.reword(lesson);
        note.count(lesson, today);
        note
    }

    /// `stored` as a learned note, unless a person has written, reworded, guarded or shared it.
    pub(super) fn open(kit: &Kit, catalog: &Catalog, stored: &Entry) -> Option<Self> {
        if !stored.is_learned() || stored.when.can_stop() {
            return None;
        }
        let file = kit.project.site().unfenced().text_or_empty(&catalog.file_of(stored).path);
        let front = FrontMatter::parse(&file)?;
        if front.get(CHECKSUM)?.word() != checksum(stored) {
            return None;
        }
        let slug = note::untagged(&stored.id.path).to_owned();
        Some(Self {
            slug,
            entry: stored.clone(),
            effect: Effect::read(&file),
            stored: Some(stored.clone()),
        })
    }

    /// Names a new note's file, and so gives it its short id.
    pub(super) fn rename(&mut self, slug: String) {
        self.entry.id = EntryId::new(format!("{slug}.md"), Extent::File);
        self.slug = slug;
    }

    /// Whether it is no rule, and only asks whether another should end.
    pub(super) fn is_retirement(&self) -> bool {
        matches!(self.effect, Some(Effect::Retires(_)))
    }

    /// The body, without the quotes.
    pub(super) fn text(&self) -> &str {
        self.entry.body.rsplit_once(WHY).map_or(&*self.entry.body, |(text, _)| text).trim()
    }

    /// Whether `lesson` gives another title or another text.
    pub(super) fn is_reworded_by(&self, lesson: &Lesson) -> bool {
        let differs = |new: &str, old: &str| {
            !new.is_empty() && text::spaced_words(new) != text::spaced_words(old)
        };
        differs(&lesson.title, &self.entry.title) || differs(&lesson.text, self.text())
    }

    pub(super) fn has_quoted(&self, lesson: &Lesson) -> bool {
        self.entry.body.contains(&format!(" {})", lesson.message.source()))
    }

    /// Takes the title and the text of `lesson`, where it has them.
    pub(super) fn reword(&mut self, lesson: &Lesson) {
        if !lesson.title.is_empty() {
            self.entry.title.clone_from(&lesson.title);
        }
        if !lesson.text.is_empty() {
            self.entry.body = body(&lesson.text, &self.quotes());
        }
    }

    /// Counts a telling: its quote, its day and its moments. A second one ends `provisional`.
    pub(super) fn count(&mut self, lesson: &Lesson, today: NaiveDate) {
        let (day, source) = (lesson.message.day().unwrap_or(today), lesson.message.source());
        let mut quotes = self.quotes();
        quotes.push(format!("{QUOTE_START}{}\" ({day}, {source})", lesson.quote));
        self.entry.body = body(self.text(), &quotes[quotes.len().saturating_sub(MAX_QUOTES)..]);

        let entry = &mut self.entry;
        entry.told = entry.told.saturating_add(1);
        if entry.day().is_none_or(|last| last <= day) {
            (entry.date, entry.learned_from) = (Some(day.to_string()), Some(source));
        }
        if entry.told > 1 && entry.status == Status::Provisional {
            entry.status = Status::Final;
        }
        self.widen(&lesson.when);
    }

    /// Ends the rule. It keeps the day of that, so that no older message brings it back.
    pub(super) fn retire(&mut self, day: Option<NaiveDate>) {
        self.entry.status = Status::Superseded;
        self.entry.date = day.max(self.entry.day()).map(|day| day.to_string());
    }

    /// Adds the moments of `when`, as far as there is room. None is ever taken away.
    fn widen(&mut self, when: &When) {
        let mut more = when.clone().missing_from(&self.entry.when);
        for key in ListKey::all() {
            more[key].truncate(MAX_VALUES.saturating_sub(self.entry.when[key].len()));
        }
        self.entry.when.merge(more);
    }

    fn quotes(&self) -> Vec<String> {
        let below = self.entry.body.rsplit_once(WHY).map_or("", |(_, quotes)| quotes);
        below.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }

    /// Writes the note, and returns it with its id. `kit` is for the private pack.
    pub(super) fn save(
        &self,
        kit: &Kit,
        transaction: &mut Transaction,
        catalog: &Catalog,
    ) -> Result<Entry> {
        let Some(stored) = &self.stored else {
            let keys = self.own_keys().into_iter().map(|(key, value)| format!("{key}: {value}\n"));
            let (entry, name) = (self.entry.clone(), Some(self.slug.clone()));
            let new = NewEntry { entry, name, other_keys: keys.collect(), ..NewEntry::default() };
            return Ok(kit.append_note(transaction, &new)?.entry);
        };

        let editor = Editor::open(transaction, catalog, stored)?;
        let old = editor.entry();
        let mut new =
            Entry { title: self.entry.title.clone(), body: self.entry.body.clone(), ..old.clone() };
        new.when.merge(self.entry.when.clone().missing_from(&stored.when));
        editor.revise(&new)?;

        let path = &catalog.file_of(stored).path;
        let mut file = transaction.text(path)?;
        let date = self.entry.date.iter().map(|date| ("date", date.clone()));
        for (key, value) in date.chain(self.own_keys()) {
            file = front_matter::set(&file, key, &value);
        }
        transaction.write(path, file)?;
        set_status(transaction, catalog, stored, self.entry.status)?;

        Ok(new)
    }

    /// The keys that only learned notes have, with their values as YAML.
    fn own_keys(&self) -> Vec<(&'static str, String)> {
        let source = self.entry.learned_from.as_deref().unwrap_or_default();
        let mut keys = vec![(TOLD, self.entry.told.to_string()), (LEARNED, scalar(source))];
        keys.extend(self.effect.as_ref().map(|effect| match effect {
            Effect::Replaces(id) => (REPLACES, scalar(id)),
            Effect::Retires(id) => (RETIRES, scalar(id)),
        }));
        keys.push((CHECKSUM, scalar(&checksum(&self.entry))));
        keys
    }
}

impl Effect {
    /// The effect that the front matter of `file` states.
    pub(super) fn read(file: &str) -> Option<Self> {
        let front = FrontMatter::parse(file)?;
        let id = |key: &str| Some(front.get(key)?.text());
        id(REPLACES).map(Self::Replaces).or_else(|| id(RETIRES).map(Self::Retires))
    }

    /// `file` without an effect, and without the description that tells of it.
    pub(super) fn remove(file: &str) -> String {
        let keys = [REPLACES, RETIRES, "description"];
        keys.iter().fold(file.to_owned(), |file, key| front_matter::remove(&file, key))
    }

    pub(super) fn target(&self) -> &str {
        let (Self::Replaces(id) | Self::Retires(id)) = self;
        id
    }
}

/// The `file` of a learned note as a team gets it: a rule of the user's, without their words, which
/// were typed for the agent alone, and without the place of those.
pub(crate) fn for_sharing(file: &str) -> String {
    let (above, below) = file.rsplit_once(WHY).unwrap_or((file, ""));
    let added = below.lines().filter(|line| !line.starts_with(QUOTE_START));
    let rule = format!("{above}{}", added.collect::<Vec<_>>().join("\n").trim());
    let rule = format!("{}\n", rule.trim_end());
    [LEARNED, CHECKSUM, "status"].iter().fold(rule, |file, key| front_matter::remove(&file, key))
}

/// Sets the status in the file of `note`. A superseded note loses any index line.
pub(super) fn set_status(
    transaction: &mut Transaction,
    catalog: &Catalog,
    note: &Entry,
    status: Status,
) -> Result<()> {
    let path = &catalog.file_of(note).path;
    let file = transaction.text(path)?;
    let changed = match status {
        Status::Final => front_matter::remove(&file, "status"),
        _ => front_matter::set(&file, "status", &status.to_string()),
    };
    transaction.write(path, changed)?;
    if status == Status::Superseded {
        edits::unlist(transaction, catalog, |path| path == note.id.path, Kept::Nothing)?;
    }
    Ok(())
}

fn body(text: &str, quotes: &[String]) -> String {
    format!("{text}\n\n{WHY}\n{}", quotes.join("\n")).trim().to_owned()
}

fn checksum(entry: &Entry) -> String {
    format!("{:08x}", hash(text::spaced_words(&format!("{} {}", entry.title, entry.body))) >> 32)
}
