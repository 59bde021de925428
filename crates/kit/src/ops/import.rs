//! `import`: moves sections of a long instruction file into notes, word for word.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use memkit_core::{Entry, Hint, ListKey, Message, NoteType, fail, message, paths, text};
use memkit_pack::edits::NewEntry;
use memkit_pack::format::{document, index};
use memkit_pack::syntax::lines::{self, Line};
use memkit_pack::syntax::{front_matter, imports};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Audience, Level, documents};
use serde::Serialize;

use super::undo;
use crate::kit::Kit;

/// The starts of the lines around our snippet, which is never imported.
const MARKERS: [&str; 2] = ["<!-- memkit:begin", "<!-- memkit:end"];

/// `import --json` prints these.
#[derive(Clone, Debug, Serialize)]
pub struct Section {
    pub heading: String,
    /// The headings that it stands under, the outermost first.
    pub above: Vec<String>,
    pub line: usize,
    /// With the sections below it.
    pub tokens: usize,
    /// The lines of its heading and of its own text.
    #[serde(skip)]
    heading_span: Range<usize>,
    #[serde(skip)]
    body_spans: Vec<Range<usize>>,
}

pub fn sections(content: &str) -> Vec<Section> {
    let front = front_matter::locate(content).unwrap_or_default();
    let mut is_ours = false;
    let mut lines = lines::scan(content);
    lines.retain(|line| {
        let [begins, ends] = MARKERS.map(|marker| line.text.starts_with(marker));
        is_ours = begins || is_ours && !ends;
        !is_ours && !ends && !front.contains(&line.start)
    });

    let mut all = document::sections(&lines, |_, _| false);
    all.retain(|section| section.level > 0);
    let span = |line: &Line| line.start..line.end;
    let describe = |at: usize| {
        let section = &all[at];
        let next = all[at + 1..].iter().find(|next| next.level <= section.level);
        let end = next.map_or(lines.len(), |next| next.lines.start);
        Section {
            heading: section.title.to_owned(),
            above: section.above.iter().map(|&title| title.to_owned()).collect(),
            line: lines[section.lines.start].number,
            tokens: text::tokens(&lines::visible(&lines[section.lines.start..end])),
            heading_span: span(&lines[section.lines.start]),
            body_spans: lines[section.lines.start + 1..end].iter().map(span).collect(),
        }
    };
    (0..all.len()).map(describe).collect()
}

/// Each of `headings` becomes one note, with the sections below it that aren't named themselves.
pub fn import(
    kit: &Kit,
    transaction: &mut Transaction,
    file: &Path,
    headings: &[String],
) -> Result<Message> {
    let name = kit.shown(file);
    check_file(kit, file, &name)?;
    let content = transaction.read(file)?.with_context(|| format!("there is no file {name}"))?;
    let all = sections(&content);
    let scope = scope_of(kit, file);
    let chosen: BTreeSet<usize> =
        headings.iter().map(|heading| select(&all, heading, &name)).collect::<Result<_>>()?;

    let mut leaving: BTreeSet<(usize, usize)> = BTreeSet::new();
    let mut notes = Vec::new();
    // The innermost first.
    for section in chosen.iter().rev().map(|&at| &all[at]) {
        leaving.insert((section.heading_span.start, section.heading_span.end));
        let spans = section.body_spans.iter().filter(|span| leaving.insert((span.start, span.end)));
        let body: String = spans.map(|span| &content[span.clone()]).collect();
        notes.extend(note_of(kit, &all, section, &body)?);
    }
    ensure!(!notes.is_empty(), "there is no text under that heading, so nothing was moved");

    let (mut paths, mut index_tokens) = (Vec::new(), 0);
    for mut entry in notes.into_iter().rev() {
        entry.when[ListKey::Paths].extend(scope.clone());
        let new = NewEntry { entry: entry.clone(), ..NewEntry::default() };
        let path = kit.append_note(transaction, &new)?.path;
        transaction.record_move(file, &kit.project.root.join(&path))?;
        let note_file = path.rsplit('/').next().unwrap_or(&path);
        index_tokens += text::tokens(&index::line(&entry.title, note_file, &entry.summary));
        paths.push(path);
    }
    let rest = lines::remove(&content, leaving.into_iter().map(|(start, end)| start..end));
    let (before, after) = (tokens(&content), tokens(&rest));
    transaction.write(file, rest)?;
    transaction.describe("import", &name);
    Ok(message!(
        "Moved {} of {name} into notes:\n  {}\n{name} went from about {before} tokens to {after}. \
        With their index lines counted, that saves {} at every start.{}\nSay when \
        each applies, or it will often be missed: {}.",
        text::count(paths.len(), "section"),
        paths.join("\n  "),
        before.saturating_sub(after + index_tokens),
        undo::hint(kit).map(|undo| message!(" {} takes it back.", undo)).unwrap_or_default(),
        Hint::run("cue --missing")
    ))
}

/// The path trigger for notes from a sub-folder's instruction file, which applies only there.
fn scope_of(kit: &Kit, file: &Path) -> Option<String> {
    let name = file.file_name()?.to_string_lossy().to_lowercase();
    let folder = paths::slashed(file.parent()?.strip_prefix(kit.project.tree()?).ok()?);
    let is_nested = !folder.is_empty() && !folder.starts_with('.');
    (is_nested && kit.env.agent_file_names.contains(&name.as_str())).then(|| format!("{folder}/**"))
}

fn check_file(kit: &Kit, file: &Path, name: &str) -> Result<()> {
    ensure!(
        !kit.pack()?.holds(file),
        "{name} is one of the memory's own files; import an instruction file"
    );
    ensure!(
        file.file_name().is_some_and(|name| documents::is_document(&name.to_string_lossy())),
        "{name} is neither Markdown nor a rule file; import an instruction file"
    );
    let is_shared = kit.audience == Audience::Shared && kit.pack()?.is_seen_by_git();
    let is_personal = kit.project.level() == Level::Project
        && (kit.project.ignore_files(kit.env).open().has_file(file) || name.contains(".local."));
    ensure!(
        !is_personal || !is_shared,
        "{name} is not shared through git, and the notes would be; add --private"
    );
    let git_sees_it = !is_personal && kit.project.checkout.is_some();
    ensure!(
        is_shared || !git_sees_it,
        "{name} is shared through git, and the notes would not be, so the others would lose that \
        text; list the file under `sources` instead"
    );
    Ok(())
}

/// `typed` is a heading, with or without its `#`; `Parent > Heading`; or the number of its line.
fn select(all: &[Section], typed: &str, file: &str) -> Result<usize> {
    let title = typed.trim_start_matches('#').trim();
    let wanted: Vec<String> = typed.split(" > ").map(text::spaced_words).collect();
    let has_path = |section: &Section| {
        let path = section.above.iter().chain([&section.heading]);
        Vec::from_iter(path.map(|title| text::spaced_words(title))).ends_with(&wanted)
    };
    let mut found: Vec<usize> = (0..all.len()).filter(|&at| all[at].heading == title).collect();
    if found.is_empty() {
        found.extend((0..all.len()).filter(|&at| has_path(&all[at])));
    }
    if found.is_empty() {
        found.extend(all.iter().position(|section| typed.parse() == Ok(section.line)));
    }
    match &found[..] {
        [only] => Ok(*only),
        [] => fail!(
            "{file} has no section `{typed}`, so nothing was moved; {} lists them",
            Hint::Run(format!("import {file}"))
        ),
        several => {
            let lines: Vec<String> = several.iter().map(|&at| all[at].line.to_string()).collect();
            bail!(
                "{file} has `{typed}` on lines {}; give the line's number, or `Parent > {typed}`",
                lines.join(" and ")
            )
        }
    }
}

/// Makes a note of `section`, or `None` if it has no text of its own.
fn note_of(kit: &Kit, all: &[Section], section: &Section, body: &str) -> Result<Option<Entry>> {
    let Section { heading, above, line, .. } = section;
    if let Some(file) = imports::named(body).into_iter().find(|path| path.ends_with(".md")) {
        bail!(
            "`{heading}` imports {file}, which a note can't do; move that line out of the section \
            first"
        );
    }
    let what = format!("the section on line {line}");
    if kit.input.clean(&what, body)?.is_empty() {
        return Ok(None);
    }
    let title = kit.input.line(&what, heading)?;
    // A heading above all the others is the file's title, and says nothing of this note.
    let has_title = all.iter().filter(|section| section.above.is_empty()).count() == 1;
    let above = above.get(usize::from(has_title)..).unwrap_or_default();
    // The body keeps the heading, which may reverse its meaning: "Never".
    let lead = if title.is_empty() { String::new() } else { format!("# {title}\n\n") };
    Ok(Some(Entry {
        title: if title.is_empty() { "Imported".to_owned() } else { title },
        summary: kit.input.line(&what, &above.join(" > "))?,
        body: lead + body.trim_matches('\n'),
        date: Some(kit.env.today().to_string()),
        note_type: Some(NoteType::Reference),
        ..Entry::default()
    }))
}

/// The estimated tokens of `content`, without the comments that an agent doesn't load.
pub fn tokens(content: &str) -> usize {
    text::tokens(&lines::visible(&lines::scan(content)))
}
