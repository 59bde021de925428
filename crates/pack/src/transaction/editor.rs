//! Changes one entry where it stands, be it a note or an item, and no line but those it must.

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use memkit_core::secrets::Cleared;
use memkit_core::{Entry, Link, When};

use super::draft::Transaction;
use crate::archive::Archive;
use crate::catalog::{Catalog, CatalogFile};
use crate::format::list::{self, Annotation};
use crate::format::seed::{Section, SeedFile};
use crate::format::{self, Format, Item};
use crate::syntax::fields::{FieldKey, Fields};
use crate::syntax::front_matter::{self, FrontMatter};
use crate::syntax::lines;

/// An entry in the drafted text of its file. Each change uses it up, since that text is then old.
pub struct Editor<'e, 'a> {
    transaction: &'e mut Transaction<'a>,
    catalog: &'e Catalog,
    file: &'e CatalogFile,
    text: String,
    item: Item,
}

impl<'a> Transaction<'a> {
    /// Opens an entry of `catalog`. It is an error if something else is in its place by now, so
    /// after an append to the same file, pass the entry through [`super::Appended::moved`].
    pub fn edit<'e>(&'e mut self, catalog: &'e Catalog, entry: &Entry) -> Result<Editor<'e, 'a>> {
        let file = catalog.file_of(entry);
        let text = self.text(&file.path)?;
        let items = format::parse(file.format, &entry.id.path, &text).items;
        let cleared = Cleared::by(&text);
        let item =
            items.into_iter().find(|item| is_still(entry, item, &cleared)).with_context(|| {
                let id = &entry.id;
                format!(
                    "{id} has changed meanwhile, or is named twice; look again with `memkit list`"
                )
            })?;

        ensure!(
            !(entry.id.is_whole_file() && text.lines().next() == Some("+++")),
            "{} has front matter in TOML, and memkit writes YAML; put it between `---` lines",
            entry.id
        );
        ensure!(
            file.format != Format::Seed || !is_in_seed(&text, &item),
            "{} is in the seed, which nothing may change; `memkit seed add` can add a correction",
            entry.id
        );
        Ok(Editor { transaction: self, catalog, file, text, item })
    }
}

impl Editor<'_, '_> {
    /// Marks an open item as done.
    pub fn tick(self, day: NaiveDate) -> Result<()> {
        let ticked = list::annotate(&self.text, &self.item, Annotation::Done(day));
        self.transaction.write(&self.file.path, ticked)
    }

    /// Adds the part of `when` that the entry lacks, and returns that part.
    pub fn add_when(self, when: When) -> Result<When> {
        ensure!(
            self.item.points_to.is_none(),
            "{} is an index line whose note is missing; `memkit doctor --fix` takes it out",
            self.item.entry.id
        );
        let mut new = when.missing_from(&self.item.entry);
        // What somebody has written stays, be it `always: false` or a guard that can't be read.
        new.triggers.always &= !self.has_field(FieldKey::Always);
        new.triggers.guard = new.triggers.guard.filter(|_| !self.has_field(FieldKey::Guard));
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

    /// Front matter can be written in more ways than we can add to, such as all in `{…}`.
    fn check_reads_back(&self, edited: &str, new: &When) -> Result<()> {
        let old = &self.item.entry;
        if !old.id.is_whole_file() {
            return Ok(());
        }
        let items = format::parse(self.file.format, &old.id.path, edited).items;
        let had = When { cues: old.cues.clone(), triggers: old.triggers.clone() };
        let is_right = |now: &Entry| {
            now.body == old.body
                && [&had, new].iter().all(|&when| when.clone().missing_from(now).is_empty())
        };
        ensure!(
            items.first().is_some_and(|item| is_right(&item.entry)),
            "the front matter of {} is in a form that can't be added to safely; edit it by hand",
            old.id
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
            transaction.unlist(catalog, |note| note == id.path)
        } else if file.format == Format::Index {
            transaction.archive_items(&file.path, Archive::Notes, &text, &[&item])?;
            transaction.write(&file.path, lines::remove(&text, [item.span]))
        } else {
            let marked = list::annotate(&text, &item, Annotation::SupersededBy(&successor));
            transaction.write(&file.path, marked)
        }
    }
}

/// Whether `item` is in the place of `entry`, and still says the same.
fn is_still(entry: &Entry, item: &Item, cleared: &Cleared) -> bool {
    if item.entry.id.extent != entry.id.extent || item.entry.is_over() && !entry.is_over() {
        return false;
    }
    let mut masked = item.entry.clone();
    masked.mask_secrets(cleared);
    entry.id.is_whole_file() || masked.fingerprint() == entry.fingerprint()
}

fn is_in_seed(text: &str, item: &Item) -> bool {
    let file = SeedFile::new(text);
    let mut seed =
        file.sections().filter(|one| one.section == Section::Seed).flat_map(|one| one.lines);
    seed.any(|line| line.start == item.span.start)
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
