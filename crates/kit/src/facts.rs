//! `note` and `decide`: writing a standing fact, and superseding the one that it replaces.

use anyhow::{Context, Result, bail};
use memkit_core::{Entry, Kind, Status, paths, text, usage};
use memkit_pack::draft::Draft;
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Format, Layout, Part, front_matter, index, lines, list, note};
use memkit_rank::similarity;
use memkit_store::{Scope, Store};

use crate::catalog::Catalog;
use crate::{Kit, archive, input};

pub const TYPES: [&str; 5] = ["user", "feedback", "project", "reference", "decision"];
/// File names that mean something to us, to the client or to Windows.
const RESERVED: [&str; 13] = [
    "memory", "index", "diary", "waiting", "wake-up", "claude", "agents", "readme", "archive",
    "con", "prn", "aux", "nul",
];
/// How alike two notes' texts, or their titles, must be for the reply to say so.
const ALIKE: (f32, f32) = (0.45, 0.75);
const LONGEST_TITLE: usize = 200;

/// A fact as it is asked for. Of `entry`, the source and the line are not used.
#[derive(Clone, Debug, Default)]
pub struct Fact {
    pub entry: Entry,
    pub why: Option<String>,
    pub how: Option<String>,
    pub major: bool,
    pub replaces: Option<String>,
    /// In the `seed` layout, the heading to put it under.
    pub section: Option<String>,
}

/// Reads a whole note, as it would stand in a file. With no name, its first line is its title.
pub fn from_document(document: &str) -> Result<Entry> {
    let mut parsed = memkit_pack::parse(Format::Note, "", &text::unix_lines(document));
    if let Some(problem) = parsed.problems.first() {
        usage!("standard input: {}; {}", problem.message, problem.remedy);
    }
    let Some(mut entry) = parsed.items.pop().map(|item| item.entry) else {
        usage!("standard input is empty; send the note in a quoted heredoc")
    };
    if entry.title.is_empty() {
        entry.title = text::headline(&entry.body, 80).trim_end_matches(['…', '.']).to_owned();
    }
    Ok(entry)
}

pub fn write(kit: &Kit, draft: &mut Draft, fact: &Fact) -> Result<String> {
    kit.require_pack()?;
    let entry = checked(kit, fact)?;
    let old = fact.replaces.as_deref().map(|id| replaceable(kit, id)).transpose()?;
    let close = close_to(kit, &entry).filter(|_| old.is_none());
    let in_own_file = kit.project.layout == Layout::Five;
    let (place, name) = if in_own_file {
        add_file(kit, draft, &entry)?
    } else {
        add_item(kit, draft, entry.clone(), fact)?
    };
    let mut reply = format!(
        "Saved {}{place}.",
        if entry.status == Status::Provisional { "as provisional: " } else { "" }
    );
    if let Some((catalog, old)) = &old {
        supersede(kit, draft, catalog, old, in_own_file.then_some(&place), &name)?;
        reply += &format!(" It replaces {}.", old.id.to_string());
    }
    if let Some(close) = close {
        reply += &format!(
            " Close to {}: if this supersedes it, that takes --replaces.",
            close.id.to_string()
        );
    }
    if entry.cues.is_empty() {
        let id = if in_own_file {
            place
        } else {
            text::clip(&name, 40).trim_end_matches('…').to_owned()
        };
        reply += &format!(
            " Add cues (five things the user might type when it matters): memkit cue {} CUE…",
            shlex::try_quote(&id)?
        );
    }
    Ok(reply)
}

/// The entry to write, with its why and how in its body.
fn checked(kit: &Kit, fact: &Fact) -> Result<Entry> {
    let given = &fact.entry;
    let note_type = given.note_type.as_ref().map_or_else(|| "feedback".into(), ToString::to_string);
    if !TYPES.contains(&note_type.as_str()) {
        usage!("`{note_type}` is no type of note; use one of: {}", TYPES.join(", "));
    }
    if given.status == Status::Superseded {
        usage!(
            "a new note can't be superseded; leave out `status` and `superseded_by`, and use --replaces on its successor"
        );
    }
    let title = input::required("the title", &text::one_line(&given.title))?;
    let said = input::clean("the text", &given.body)?;
    let mut body = if said.is_empty() { title.clone() } else { said };
    let summary = input::clean("the description", &text::one_line(&given.summary))?;
    let summary =
        if summary.is_empty() && body != title { text::headline(&body, 110) } else { summary };
    let gap = if kit.project.layout == Layout::Five || body.contains('\n') { "\n\n" } else { " " };
    for (label, value) in [("Why", &fact.why), ("How to apply", &fact.how)] {
        let value =
            input::clean(&format!("the {}", label.to_lowercase()), value.as_deref().unwrap_or(""))?;
        body += &if value.is_empty() { value } else { format!("{gap}**{label}:** {value}") };
    }
    let gives_why = body.contains("**Why:**")
        || fact.why.is_none() && text::spaced_words(&body).contains(" because ")
        || body
            .lines()
            .any(|line| text::spaced_words(line).starts_with(" why ") && line.contains(':'));
    if !gives_why && matches!(note_type.as_str(), "feedback" | "decision") {
        usage!(
            "a {} needs its reason; add --why, or on standard input a `**Why:**` paragraph",
            if note_type == "decision" { "decision" } else { "rule" }
        );
    }
    Ok(Entry {
        kind: if note_type == "decision" { Kind::Decision } else { Kind::Note },
        title: text::clip(&title, LONGEST_TITLE),
        summary,
        body: input::clean("the note", &body)?,
        date: given.date.clone().or(Some(kit.env.today().to_string())),
        status: given.status,
        cues: input::list("a cue", &given.cues)?,
        triggers: input::triggers(&given.triggers)?,
        note_type: note_type.parse().ok(),
        ..Entry::default()
    })
}

fn close_to(kit: &Kit, new: &Entry) -> Option<Entry> {
    let whole = |entry: &Entry| format!("{} {}", entry.title, text::clip(&entry.body, 4000));
    let found = Store::with(kit.env, kit.project, Scope::Live, |store| {
        store.search(&memkit_store::Search::recallable(&whole(new), 5))
    });
    let is_close = |old: &Entry| {
        old.is_fact()
            && (similarity::between(&whole(old), &whole(new)) >= ALIKE.0
                || similarity::between(&old.title, &new.title) >= ALIKE.1)
    };
    found.entries.into_iter().map(|ranked| ranked.entry).find(is_close)
}

fn replaceable(kit: &Kit, id: &str) -> Result<(Catalog, Entry)> {
    let catalog = Catalog::of_facts(kit);
    let old = catalog.select(id, "current note", "memkit list")?.clone();
    if old.triggers.guard.is_some() {
        bail!(
            "{} has a guard, so it is replaced only by hand; ask the user to edit it",
            old.id.to_string()
        );
    }
    Ok((catalog, old))
}

/// Writes a note and its index line. Returns its source and its file name.
fn add_file(kit: &Kit, draft: &mut Draft, entry: &Entry) -> Result<(String, String)> {
    let folder = kit.project.notes_folder().context(
        "memory/ holds other files and no MEMORY.md; choose a folder for notes with `memkit init --memory DIR`",
    )?;
    let slug = note::slug(&entry.title);
    let is_device = slug.len() == 4
        && (slug.starts_with("com") || slug.starts_with("lpt"))
        && slug.ends_with(|last: char| last.is_ascii_digit());
    let path =
        archive::free_name(draft, &folder, &slug, RESERVED.contains(&slug.as_str()) || is_device);
    let name = paths::shown(&folder, &path);
    draft.write(&path, note::render(entry))?;
    let hint =
        [(entry.status == Status::Provisional).then_some("(provisional)"), Some(&entry.summary)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ");
    let index_file = kit.project.index().unwrap_or_else(|| folder.join("MEMORY.md"));
    draft.update(&index_file, &kit.template("memory/MEMORY.md"), |old| {
        index::append(old, &index::line(&entry.title, &name, text::clip(&hint, 160).trim()))
    })?;
    Ok((kit.project.shown(&path), name))
}

/// Adds an item to the file that plays its part. Returns where it went, and the title it reads by.
fn add_item(
    kit: &Kit,
    draft: &mut Draft,
    mut entry: Entry,
    fact: &Fact,
) -> Result<(String, String)> {
    if !entry.body.starts_with(&entry.title) {
        entry.body = format!("**{}:** {}", entry.title, entry.body);
    }
    let part = match entry.note_type.as_ref().map(ToString::to_string).as_deref() {
        Some("decision") => Part::Decisions,
        Some("user") => Part::Identity,
        Some("project" | "reference") => Part::Glossary,
        _ => Part::Rules,
    };
    let section = fact
        .section
        .as_deref()
        .map(|heading| input::required("the section", &text::one_line(heading)))
        .transpose()?;
    if section.as_deref().is_some_and(|heading| {
        !kit.is_seed()
            || !matches!(
                Section::named(heading),
                Section::Own | Section::HowWeWork | Section::Scope
            )
    }) {
        usage!("--section takes How We Work, Scope or a section of your own, in the seed layout");
    }
    let (path, item) = (
        kit.project.file(part),
        list::render(
            &entry,
            if fact.major {
                memkit_pack::format::Weight::Major
            } else {
                memkit_pack::format::Weight::Minor
            },
        ),
    );
    draft.update(&path, &kit.blank(part), |old| match (kit.is_seed(), part, &section) {
        (false, ..) => list::add(old, &lines::scan(old), &item),
        (true, Part::Decisions, _) => SeedFile::new(old).with_item(
            Section::Decisions,
            Some(if fact.major { "major" } else { "minor" }),
            &item,
        ),
        (true, _, Some(heading)) => SeedFile::new(old).with_item_under(heading, &item),
        (true, _, None) => SeedFile::new(old).with_item(Section::HowWeWork, None, &item),
    })?;
    let title = memkit_pack::parse(Format::List(entry.kind), "", &item)
        .items
        .pop()
        .map_or(entry.title, |item| item.entry.title);
    Ok((format!("in {}", kit.project.shown(&path)), title))
}

/// `source` is the successor's, if it has a file of its own. `name` is that file's, or its title.
fn supersede(
    kit: &Kit,
    draft: &mut Draft,
    catalog: &Catalog,
    old: &Entry,
    source: Option<&String>,
    name: &str,
) -> Result<()> {
    let found = catalog.locate(draft, old)?;
    crate::seed::refuse_inside_seed(kit, &found)?;
    // The way from the old note's folder to the notes folder, which holds the new one.
    let depth = source.map_or(0, |source| {
        old.id.path.matches('/').count().saturating_sub(source.matches('/').count())
    });
    let successor = format!("{}{name}", "../".repeat(depth));
    if !found.item.entry.id.is_whole_file() {
        let marked =
            list::annotate(&found.text, &found.item, list::Annotation::SupersededBy(&successor));
        // The index is loaded into every session, so the old words must leave it.
        if catalog.files[&old.id.path].1 == Format::Index {
            archive::append(
                kit,
                draft,
                memkit_pack::Archive::Notes,
                &found.text[found.item.span.clone()],
            )?;
            return draft.write(&found.path, lines::remove(&found.text, [found.item.span]));
        }
        return draft.write(&found.path, marked);
    }
    let marked = front_matter::set(&found.text, "status", "superseded");
    draft.write(
        &found.path,
        front_matter::set(&marked, "superseded_by", &front_matter::scalar(&successor)),
    )?;
    unlist(draft, catalog, |note| note == old.id.path)
}

/// Takes the notes that `gone` accepts out of every index.
pub(crate) fn unlist(
    draft: &mut Draft,
    catalog: &Catalog,
    gone: impl Fn(&str) -> bool,
) -> Result<()> {
    for (source, (path, _)) in catalog.files.iter().filter(|file| file.1.1 == Format::Index) {
        if let Some(content) = draft.read(path)? {
            draft.write(path, index::remove(source, &content, &gone))?;
        }
    }
    Ok(())
}
