//! `prompt`: the opener, the closer, and the whole memory as one text for a chat without hooks.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use memkit_core::secrets::Allowlist;
use memkit_core::{Entry, Kind, Status, private, secrets, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::format::{Format, index};
use memkit_pack::handoff::Handoff;
use memkit_pack::syntax::lines;
use memkit_pack::{Pack, Part, Slot};
use serde::Serialize;
use serde_json::json;

use crate::kit::Kit;
use crate::ops::seed::reply;

/// How many diary entries a paste carries.
const PASTED_ENTRIES: usize = 10;

/// A file's text, in a fence that nothing in it can close.
#[derive(Serialize)]
struct Pasted {
    name: String,
    fence: String,
    text: String,
}

pub fn open(kit: &Kit, task: Option<&str>) -> Result<String> {
    let pack = kit.pack()?;
    let files: Vec<_> = start_files(pack)
        .iter()
        .map(|path| json!({"name": kit.shown(path), "trouble": trouble(pack, path)}))
        .collect();
    let task = task.map(|task| secrets::mask(task.trim()));
    let values = json!({"files": files, "task": task, "has_seed": pack.layout.has_seed()});
    kit.render("prompts/open.md", values)
}

pub fn close(kit: &Kit) -> Result<String> {
    let pack = kit.pack()?;
    let values = json!({
        "has_seed": pack.layout.has_seed(),
        "handoff": kit.shown(&pack.path(Part::Handoff)),
        "state": kit.shown(&pack.path(Part::State)),
        "waiting": kit.shown(&pack.path(Part::Waiting)),
    });
    kit.render("prompts/close.md", values)
}

pub fn paste(kit: &Kit) -> Result<String> {
    let pack = kit.pack()?;
    let seed_file = pack.seed_file();
    let diaries = [pack.slot(Part::Diary), pack.slot_in_layout(Part::Diary)];

    let mut files = Vec::new();
    // A chat may give back what it was given, for a shared file.
    let mut catalog = Catalog::read(pack, Wanted::Current);
    let is_expired = |entry: &Entry| entry.is_expired(kit.env.today());
    let expired: Vec<Entry> =
        catalog.entries.iter().filter(|entry| is_expired(entry)).cloned().collect();
    let waiting: Vec<Entry> =
        catalog.entries.extract_if(.., |entry| entry.status == Status::NeedsYes).collect();
    catalog
        .entries
        .retain(|entry| !(entry.is_private() || is_expired(entry) || kit.is_marked_private(entry)));

    for path in start_files(pack).into_iter().filter(|path| !pack.is_private(path)) {
        // Of a diary, only the end is pasted.
        if diaries.contains(&Slot::File(path.clone())) {
            continue;
        }
        let Some(content) = pack.site().read(&path)? else { continue };
        let text = if Some(&path) == seed_file.as_ref() {
            // The chat gives this file back, so it goes out whole and marked.
            if let Some(part) = private::parts(&content).first() {
                bail!(
                    "{}:{}: has a <private> part, and a chat gets this file whole; remove it",
                    kit.shown(&path),
                    text::line_at(&content, part.start)
                );
            }
            format!("{}\n{content}", reply::copy_mark(&content))
        } else {
            let name = kit.shown(&path);
            let marked = marked_if_expired(&name, &content, &expired);
            private::without_parts(&without_links_to(&waiting, &name, &marked))
        };
        files.push(Pasted::new(&kit.shown(&path), &Allowlist::of_file(&content).mask(&text)));
    }

    if seed_file.is_none() {
        files.extend(end_of_diary(&catalog));
    }
    let notes =
        catalog.entries.iter().filter(|entry| catalog.file_of(entry).format == Format::Note);
    files.extend(notes.map(pasted_note));

    let memory = seed_file.map(|path| kit.shown(&path));
    kit.render("prompts/paste.md", json!({"files": files, "memory": memory}))
}

/// The `content` of the file `name`, without its index lines for `notes`.
fn without_links_to(notes: &[Entry], name: &str, content: &str) -> String {
    index::remove(name, content, |linked| notes.iter().any(|note| note.id.path == linked))
}

/// The visible text of the file `name`, with a mark on each line of an `expired` entry or its link.
fn marked_if_expired(name: &str, content: &str, expired: &[Entry]) -> String {
    let mark = |(index, line): (usize, &str)| {
        let is_its_line = |entry: &Entry| match entry.id.path.rsplit('/').next() {
            Some(file) if entry.id.is_whole_file() => line.contains(&format!("({file})")),
            _ => entry.id.path == name && entry.id.line() == index + 1,
        };
        format!("{line}{}\n", if expired.iter().any(is_its_line) { " (expired)" } else { "" })
    };
    lines::visible(&lines::scan(&content.lines().enumerate().map(mark).collect::<String>()))
}

fn start_files(pack: &Pack) -> Vec<PathBuf> {
    let Some(items) = pack.item_folder() else {
        return pack.reading_order().into_iter().chain(pack.index()).collect();
    };
    let handoff = Handoff::read(pack).ok().flatten().map(|handoff| handoff.path);
    let catalog = Catalog::read(pack, Wanted::Items);
    let open = catalog.entries.iter().filter(|item| !item.is_obsolete());
    let mut files: Vec<PathBuf> = open.map(|item| catalog.file_of(item).path.clone()).collect();
    files.retain(|file| file.starts_with(&items));
    files.dedup();
    handoff.into_iter().chain(files).collect()
}

/// Why the agent will learn nothing from a file.
fn trouble(pack: &Pack, path: &Path) -> Option<String> {
    let content = match pack.site().read(path) {
        Ok(Some(content)) => content,
        Ok(None) => return Some("missing".into()),
        Err(problem) => return Some(problem.message),
    };
    let is_empty = if pack.slot(Part::Handoff) == Slot::File(path.to_owned()) {
        Handoff::in_text(pack, &content).is_blank()
    } else {
        !lines::has_text(&lines::scan(&content))
    };
    is_empty.then(|| "empty".into())
}

fn end_of_diary(catalog: &Catalog) -> Option<Pasted> {
    let mut diary: Vec<&Entry> =
        catalog.entries.iter().filter(|entry| entry.kind == Kind::Diary).collect();
    diary.sort_by_key(|entry| entry.day());
    let name = &diary.first()?.id.path;

    let mut entries = Vec::new();
    for entry in &diary[diary.len().saturating_sub(PASTED_ENTRIES)..] {
        let heading = entry.date.as_ref().unwrap_or(&entry.title);
        entries.push(format!("## {heading}\n{}", private::without_parts(entry.text())));
    }
    Some(Pasted::new(name, &entries.join("\n\n")))
}

/// A note to paste, with one line in place of its front matter.
fn pasted_note(note: &Entry) -> Pasted {
    let status = if note.status == Status::Provisional { "provisional" } else { "" };
    let mut about = vec![&note.title, note.date.as_deref().unwrap_or(""), status, &note.summary];
    about.retain(|part| !part.is_empty());
    let (about, body) =
        (private::without_parts(&about.join(" — ")), private::without_parts(&note.body));
    Pasted::new(&note.id.path, &format!("{about}\n\n{body}"))
}

impl Pasted {
    /// The secrets in `content` must be masked.
    fn new(name: &str, content: &str) -> Self {
        let longest = content.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        Self {
            name: text::one_line(name),
            fence: "`".repeat(longest.max(2) + 1),
            text: content.trim_end().to_owned(),
        }
    }
}
