//! Changes one note or item in place, touching as few lines as possible.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;
use memkit_core::secrets::Allowlist;
use memkit_core::{Entry, Hint, Kind, Link, When, fail, text};

use super::append::NewEntry;
use super::archive::{self, Kept};
use crate::archive::Archive;
use crate::catalog::{Catalog, CatalogFile};
use crate::format::list::{self, Annotation};
use crate::format::seed::{Section, SeedFile};
use crate::format::{self, Format, Item, removal, revision};
use crate::syntax::fields::{FieldKey, Fields};
use crate::syntax::front_matter::{self, FrontMatter};
use crate::syntax::lines;
use crate::transaction::Transaction;

/// An entry in the drafted text of its file. A change consumes the editor, as its text goes stale.
pub struct Editor<'e, 'a> {
    transaction: &'e mut Transaction<'a>,
    catalog: &'e Catalog,
    file: &'e CatalogFile,
    text: String,
    item: Item,
}

impl<'e, 'a> Editor<'e, 'a> {
    /// Opens an entry of `catalog`. It is an error if something else is in its place by now, so
    /// after an append to the same file, pass the entry through [`super::Appended::moved`].
    pub fn open(
        transaction: &'e mut Transaction<'a>,
        catalog: &'e Catalog,
        entry: &Entry,
    ) -> Result<Self> {
        let file = catalog.file_of(entry);
        ensure!(
            file.format != Format::Document,
            "{} is in one of the project's `sources`, which memkit only reads; change it by hand",
            entry.id
        );
        let text = transaction.text(&file.path)?;
        let items = format::parse(file.format, &entry.id.path, &text).items;
        let allowlist = Allowlist::of_file(&text);
        let Some(item) = items.into_iter().find(|item| is_unchanged(entry, item, &allowlist))
        else {
            let (id, list) = (&entry.id, Hint::run("list"));
            fail!("{id} has changed meanwhile, or is named twice; look again with {}", list)
        };

        if file.format == Format::Seed && is_in_seed(&text, &item) {
            fail!(
                "{} is in the seed, which nothing may change; {} can add a correction",
                entry.id,
                Hint::run("seed add")
            );
        }
        Ok(Self { transaction, catalog, file, text, item })
    }

    /// The entry as its file alone has it, with no secret masked.
    pub fn entry(&self) -> &Entry {
        &self.item.entry
    }

    /// Whether the entry is an item whose first line is a heading.
    pub fn is_section(&self) -> bool {
        !self.item.entry.id.is_whole_file() && self.text[self.item.span.clone()].starts_with('#')
    }

    /// How many items are nested directly in the entry. They stay if it is removed.
    pub fn sub_items(&self) -> usize {
        let items = format::parse(self.file.format, &self.item.entry.id.path, &self.text).items;
        items.iter().filter(|item| item.parent == Some(self.item.span.start)).count()
    }

    /// Rewrites the entry to match `new`, and returns it as it reads back.
    pub fn revise(self, new: &Entry) -> Result<Entry> {
        self.check_writable()?;
        let id = &self.item.entry.id;
        let Some((text, entry)) = revision::revised(self.file.format, &self.text, &self.item, new)
        else {
            bail!(
                "{id} would not read back as meant, as when its own words give a date or a path, \
                so nothing was written; change it by hand"
            );
        };
        self.transaction.write(&self.file.path, text)?;
        Ok(entry)
    }

    /// Removes the entry from its file, or removes the whole file. A note's index lines stay.
    pub fn remove(self) -> Result<()> {
        match self.remainder()? {
            Some(rest) => self.transaction.write(&self.file.path, rest),
            None => self.transaction.remove(&self.file.path),
        }
    }

    /// The file's text without the entry. `None` if the whole file goes.
    fn remainder(&self) -> Result<Option<String>> {
        let Self { transaction, file, text, item, .. } = self;
        let id = &item.entry.id;
        if id.is_whole_file() {
            return Ok(None);
        }
        let all = format::parse_masked(file.format, &id.path, text).items;
        let this = all.iter().find(|other| other.span == item.span);
        let fingerprint = this.map(|this| this.entry.fingerprint());
        // A merge may have left an item twice.
        let is_copy = |other: &&Item| {
            other.span == item.span
                || other.entry.kind != Kind::Diary && Some(other.entry.fingerprint()) == fingerprint
        };
        let leaving: Vec<Item> = all.iter().filter(is_copy).cloned().collect();
        let Some(rest) = removal::remainder(file.format, &id.path, text, &all, &leaving) else {
            bail!("without {id}, the entries around it would be read differently; move it by hand");
        };
        Ok(Some(rest).filter(|rest| !archive::is_empty_item_file(transaction, &file.path, rest)))
    }

    /// Copies the entry to the archive, and returns the file that it went into.
    pub fn archive(&mut self) -> Result<PathBuf> {
        if self.remainder()?.is_none() {
            return archive::archive_copy(self.transaction, &self.file.path);
        }
        let Self { transaction, file, text, item, .. } = self;
        let archive = Archive::of(item.entry.kind);
        if item.entry.kind == Kind::Diary {
            let text = text[item.span.clone()].trim_end();
            return archive::archive_entries(transaction, &file.path, archive, text);
        }
        let path = archive::archive_items(transaction, &file.path, archive, text, &[item])?;
        Ok(path.unwrap_or_default())
    }

    /// The entry as it is to be added to another file.
    pub fn to_new_entry(&self) -> Result<NewEntry> {
        let Self { text, item, .. } = self;
        let Item { entry, weight, moment, linked_note, .. } = item;
        ensure!(linked_note.is_none(), "{} is an index line whose note is missing", entry.id);
        let written = match entry.kind {
            _ if entry.id.is_whole_file() => Some(text.clone()),
            Kind::Waiting => list::standalone(text, item),
            _ => None,
        };
        let is_carried = match entry.kind {
            Kind::Waiting => written.is_some(),
            Kind::Diary => entry.day().is_some(),
            _ => true,
        };
        ensure!(is_carried, "{} would not read the same elsewhere; move it by hand", entry.id);
        let time = (entry.kind == Kind::Diary).then(|| moment.time());
        let mut entry = entry.clone();
        if time.is_some()
            && text::one_line(&entry.body).starts_with(entry.title.trim_end_matches('…'))
        {
            entry.title.clear();
        }
        Ok(NewEntry { entry, weight: *weight, written, time, ..NewEntry::default() })
    }

    /// Marks an open item as done.
    pub fn tick(self, day: NaiveDate) -> Result<()> {
        let ticked = list::annotate(&self.text, &self.item, Annotation::Done(day));
        self.transaction.write(&self.file.path, ticked)
    }

    /// Adds the part of `when` that the entry lacks, and returns that part.
    pub fn add_when(self, when: When) -> Result<When> {
        self.check_writable()?;
        let mut new = when.missing_from(&self.item.entry.when);
        // A field that is already there stays, even `always: false` or an unreadable guard.
        new.always &= !self.has_field(FieldKey::Always);
        if self.has_field(FieldKey::Guard) {
            new.guard = None;
        }
        if new.is_empty() {
            return Ok(new);
        }

        let edited = if self.item.entry.id.is_whole_file() {
            format::note::with_when(&self.text, &new)
        } else {
            list::annotate(&self.text, &self.item, Annotation::When(&new))
        };
        self.check_reads_back(&edited, &new)?;
        self.transaction.write(&self.file.path, edited)?;
        Ok(new)
    }

    /// An entry can be written in more ways than we can add to, such as front matter all in `{…}`.
    fn check_reads_back(&self, edited: &str, new: &When) -> Result<()> {
        let old = &self.item.entry;
        if !old.id.is_whole_file() && new.checks.is_empty() {
            return Ok(());
        }
        let items = format::parse(self.file.format, &old.id.path, edited).items;

        let read = items.iter().find(|item| item.entry.id.extent == old.id.extent);
        let is_intact = read.is_some_and(|Item { entry, .. }| {
            let has_all_of = |when: &When| when.clone().missing_from(&entry.when).is_empty();
            entry.body == old.body && has_all_of(&old.when) && has_all_of(new)
        });
        let part = if old.id.is_whole_file() { "the front matter of " } else { "" };
        ensure!(
            is_intact,
            "{part}{} is in a form that can't be added to safely; edit it by hand",
            old.id
        );
        Ok(())
    }

    fn check_writable(&self) -> Result<()> {
        let id = &self.item.entry.id;
        if self.item.linked_note.is_some() {
            let fix = Hint::run("doctor --fix");
            fail!("{id} is an index line whose note is missing; {} takes it out", fix);
        }
        ensure!(
            !id.is_whole_file() || self.text.lines().next() != Some("+++"),
            "{id} has front matter in TOML, and memkit writes YAML; change it by hand"
        );
        Ok(())
    }

    fn has_field(&self, key: FieldKey) -> bool {
        if self.item.entry.id.is_whole_file() {
            let front = FrontMatter::parse(&self.text).unwrap_or_default();
            return front.get(&key.to_string()).is_some_and(|written| !written.word().is_empty());
        }
        let mut fields = Fields::default();
        fields.extract(self.text[self.item.span.clone()].trim_end());
        fields.get(key).is_some()
    }

    /// Marks a fact as superseded. An index is loaded into every session, so the fact leaves it.
    pub fn supersede(self, successor: &Link) -> Result<()> {
        let Self { transaction, catalog, file, text, item } = self;
        let id = &item.entry.id;
        let successor = written_from(&id.path, successor);

        if id.is_whole_file() {
            let marked = front_matter::set(&text, "status", "superseded");
            let name = front_matter::scalar(&successor);
            transaction.write(&file.path, front_matter::set(&marked, "superseded_by", &name))?;
            archive::unlist(transaction, catalog, |note| note == id.path, Kept::OwnWords)
        } else if file.format == Format::Index {
            archive::archive_items(transaction, &file.path, Archive::Notes, &text, &[&item])?;
            transaction.write(&file.path, lines::remove(&text, [item.span]))
        } else {
            let marked = list::annotate(&text, &item, Annotation::SupersededBy(&successor));
            transaction.write(&file.path, marked)
        }
    }
}

/// Whether `item` is in the place of `entry`, and still says the same.
fn is_unchanged(entry: &Entry, item: &Item, allowlist: &Allowlist) -> bool {
    if item.entry.id.extent != entry.id.extent || item.entry.is_obsolete() && !entry.is_obsolete() {
        return false;
    }
    let mut masked = item.entry.clone();
    masked.mask_secrets(allowlist);
    entry.id.is_whole_file() || masked.fingerprint() == entry.fingerprint()
}

fn is_in_seed(text: &str, item: &Item) -> bool {
    let file = SeedFile::new(text);
    let seed = file.sections().filter(|part| part.section == Section::Seed);
    seed.flat_map(|part| part.lines).any(|line| line.start == item.span.start)
}

/// `link` as the file `from` would write it. A new note is at the top of the notes folder, so from
/// `memory/db/old.md` it is `../new.md`.
fn written_from(from: &str, link: &Link) -> String {
    match link {
        Link::Title(title) => title.clone(),
        Link::File(path) => {
            let depth = from.matches('/').count().saturating_sub(path.matches('/').count());
            format!("{}{}", "../".repeat(depth), path.rsplit('/').next().unwrap_or(path))
        }
    }
}
