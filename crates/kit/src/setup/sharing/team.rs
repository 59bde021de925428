//! `init --team`: makes a pack one in which two branches never write to the same file.
//!
//! Each item gets a file, and the index goes into its notes. The diary and the handoff stay as they
//! are, and are no longer written to.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use memkit_core::config::Key;
use memkit_core::{Entry, Hint, Kind, disk, fail, text, usage};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::{self, Editor, Kept};
use memkit_pack::format::{self, Format, Item, list, removal};
use memkit_pack::syntax::blocks::EMPTY_LIST;
use memkit_pack::syntax::front_matter;
use memkit_pack::syntax::lines::{self, Class, Line};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, Level, Mode, Pack, Part, Project};
use memkit_store::client;

use crate::kit::Kit;
use crate::ops::{config, lineage};
use crate::setup::options::Options;
use crate::setup::pack::{notes_folder, scaffold};
use crate::templates;

const ITEMS: Format = Format::List(Kind::Waiting);

/// Converts the pack, and returns the project as it will be. Run on a team's pack, it takes in the
/// lines that an older branch has brought since.
pub(crate) fn convert(
    kit: &Kit,
    transaction: &mut Transaction,
    options: &Options,
) -> Result<Project> {
    check(kit)?;
    let old = kit.project.pack_or_default();
    let notes = notes_folder::choose(kit, transaction, options.memory.as_deref())?;
    let project = kit.project.as_team(notes.clone());
    let folder = project.pack_or_default().path(Part::Waiting);
    ensure!(
        old.mode.is_team() || disk::entries(&folder).next().is_none(),
        "a team keeps its open items in {}, which is in use; rename that folder first",
        kit.shown(&folder)
    );

    // A release that knows no teams then finds the notes all the same.
    config::set(transaction, &old.settings_file(), Key::Memory, Some(&kit.shown(&notes)))?;
    config::set(transaction, &old.settings_file(), Key::Team, Some(true))?;

    lineage::inherit_all_cues(transaction, None)?;
    let catalog = transaction.entries(Wanted::Everything);
    dissolve_index(kit, transaction, &catalog)?;
    split_items(kit, transaction, &catalog, &folder)?;
    Ok(project)
}

fn check(kit: &Kit) -> Result<()> {
    let pack = kit.project.pack_or_default();
    if kit.project.level() == Level::Global {
        usage!("--team is for a project; leave it out with --global");
    }
    if !pack.layout.suits_teams() {
        bail!("{}", scaffold::why_not_for_teams(&pack.layout));
    }
    if pack.mode == Mode::Local {
        fail!("this memory is local; share it first, with {}", Hint::run("init --publish"));
    }
    if client::keeps_notes_in_pack(memkit_agent::DEFAULT, kit.env, kit.project) {
        fail!(
            "{} keeps its own notes and their index in this memory, and in a team that conflicts; \
            run {}, then this again",
            memkit_agent::DEFAULT.product(),
            Hint::run("uninstall")
        );
    }
    Ok(())
}

/// Moves each index line's text into its note's description. The index keeps any other text it has.
fn dissolve_index(kit: &Kit, transaction: &mut Transaction, catalog: &Catalog) -> Result<()> {
    let Some(index) = kit.project.pack_or_default().index_in_notes() else { return Ok(()) };
    let Some(before) = transaction.read(&index)? else { return Ok(()) };
    let is_shared_note = |note: &&Entry| {
        note.id.is_whole_file()
            && !note.is_private()
            && catalog.file_of(note).format == Format::Note
    };
    for note in catalog.entries.iter().filter(is_shared_note) {
        set_description(transaction, &catalog.file_of(note).path, note)?;
    }
    let is_listed_note =
        |path: &str| catalog.entries_of(path).iter().any(|one| is_shared_note(&one));
    edits::unlist(transaction, catalog, is_listed_note, Kept::OwnWords)?;

    let rest = transaction.text(&index)?;
    let rest = lines::scan(&rest);
    if !lines::has_text(&rest) {
        // Its headings said how the notes were grouped.
        if rest.iter().filter(|line| matches!(line.class, Class::Heading(_))).count() > 1 {
            let title = "The index of notes";
            edits::archive_text(transaction, &index, Archive::Diary, title, &before)?;
        }
        transaction.remove(&index)?;
    }
    Ok(())
}

/// Gives the note in `file` the summary that `note` has, unless that would change more.
fn set_description(transaction: &mut Transaction, file: &Path, note: &Entry) -> Result<()> {
    let read = |text: &str| {
        Some(format::parse_masked(Format::Note, &note.id.path, text).items.pop()?.entry)
    };
    let Ok(text) = transaction.text(file) else { return Ok(()) };
    let Some(own) = read(&text).filter(|own| own.summary != note.summary) else { return Ok(()) };

    let described = front_matter::set(&text, "description", &front_matter::scalar(&note.summary));
    if read(&described) == Some(Entry { summary: note.summary.clone(), ..own }) {
        transaction.write(file, described)?;
    }
    Ok(())
}

/// Gives each open item a file. One that would be misread alone stays, as does all other text.
fn split_items(
    kit: &Kit,
    transaction: &mut Transaction,
    catalog: &Catalog,
    folder: &Path,
) -> Result<()> {
    let pack = kit.project.pack_or_default();
    let list = pack.slot_in_layout(Part::Waiting).path().to_owned();
    let Some(content) = transaction.read(&list)? else { return Ok(()) };
    let name = kit.shown(&list);
    let items = format::parse(ITEMS, &name, &content).items;
    let mut merged = format::parse_masked(ITEMS, &name, &content).items;
    let as_written = merged.clone();
    catalog.finished.close_copies(&mut merged);

    let texts: Vec<Option<String>> =
        items.iter().map(|item| item_file_text(&content, item)).collect();
    let leaving = as_written.iter().zip(&texts).filter(|(_, text)| text.is_some());
    let leaving: Vec<Item> = leaving.map(|(item, _)| item.clone()).collect();
    let Some(rest) = removal::remainder(ITEMS, &name, &content, &as_written, &leaving) else {
        (kit.warn)(&format!("the items of {name} would be misread one by one, so they stay there"));
        return Ok(());
    };

    let mut seen = HashSet::new();
    for ((item, merged), text) in items.iter().zip(&merged).zip(texts) {
        // A merge may have left a line twice, or brought one back from the archive.
        let is_copy = !seen.insert((item.entry.fingerprint(), item.entry.is_obsolete()))
            || merged.entry.status != item.entry.status;
        if let Some(text) = text
            && !is_copy
            && !sync_item_file(kit, transaction, catalog, &item.entry)?
            && !edits::had_item_file(pack, folder, &item.entry, &text)
        {
            let file = edits::add_item_file(transaction, folder, &item.entry, text)?;
            transaction.record_move(&list, &file)?;
        }
    }
    if leaving.len() < items.len() {
        (kit.warn)(&format!("{name} keeps the items that would be misread in a file of their own"));
    }
    if has_user_text(kit, pack, &rest)? {
        transaction.write(&list, rest)
    } else {
        transaction.remove(&list)
    }
}

/// Whether `line`, which an older branch has brought, has its item file already. If that branch has
/// ticked the line, the file is ticked too.
fn sync_item_file(
    kit: &Kit,
    transaction: &mut Transaction,
    catalog: &Catalog,
    line: &Entry,
) -> Result<bool> {
    let is_twin = |other: &&Entry| {
        other.id.path != line.id.path
            && !other.is_private()
            && (other.kind, &other.body, &other.date) == (line.kind, &line.body, &line.date)
    };
    let Some(twin) = catalog.entries.iter().find(is_twin) else { return Ok(false) };
    if line.is_obsolete() && !twin.is_obsolete() {
        Editor::open(transaction, catalog, twin)?.tick(kit.env.today())?;
    }
    Ok(true)
}

/// The text of a file for `item`, which also says what it stood under.
fn item_file_text(content: &str, item: &Item) -> Option<String> {
    if item.doubt.is_some() {
        return None;
    }
    let text = list::standalone(content, item)?;
    let group = text::one_line(&item.entry.group).replace("-->", "->");
    if group.is_empty() {
        return Some(text);
    }
    let headed = format!("## {group}\n\n{text}");
    let read = |text: &str| {
        let items = format::parse(ITEMS, "", text).items;
        Vec::from_iter(items.into_iter().map(|item| (item.entry.body, item.entry.status)))
    };
    Some(if read(&headed) == read(&text) { headed } else { format!("<!-- {group} -->\n{text}") })
}

/// Whether `rest` has more than headings and the comments that we put there.
fn has_user_text(kit: &Kit, pack: &Pack, rest: &str) -> Result<bool> {
    let file = pack.layout.file_of(Part::Waiting).map_or("", |file| &file.name);
    let blank = kit.template(&templates::of_layout(&pack.layout, file))? + EMPTY_LIST;
    let is_ours = |line: &Line| blank.lines().any(|own| own == line.text);
    let rest = lines::scan(rest);
    Ok(lines::has_text(&rest)
        || rest.iter().any(|line| line.class == Class::Hidden && !is_ours(line)))
}
