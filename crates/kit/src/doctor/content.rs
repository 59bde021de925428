//! What is wrong in the text of the notes: secrets, conflicts, missing reasons, repeats, stale names.

use memkit_core::SourceId;
use memkit_core::disk;
use std::process::Command;

use memkit_core::{Entry, Kind, Status, secrets, text};
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Format, Part, lines, note};
use memkit_rank::similarity;
use memkit_store::Store;

use super::Report;
use crate::catalog::Catalog;
use crate::{Kit, seed};

/// How alike two notes must be to count as one.
const DUPLICATE: f32 = 0.7;
/// If more notes than this name folders that the project lacks, they speak of some other tree.
const FOREIGN_TREE: usize = 3;

pub(super) fn check(kit: &Kit, store: &Store, catalog: &Catalog, report: &mut Report) {
    let scanned = store
        .files()
        .iter()
        .filter(|file| file.origin() != SourceId::Listed)
        .map(|file| (file.source(), disk::decode(&file.bytes().unwrap_or_default())));
    let others = kit
        .project
        .reading_order()
        .into_iter()
        .map(|path| (kit.project.shown(&path), path))
        .filter(|file| !catalog.files.contains_key(&file.0));
    let others: Vec<_> = others
        .filter_map(|(source, path)| {
            Some((
                source,
                kit.project
                    .read(&path)
                    .map_err(|problem| report.add_problem("unreadable", problem))
                    .ok()??,
            ))
        })
        .collect();
    for (source, content) in scanned.chain(others) {
        for secret in secrets::find(&content) {
            report.add(
                "secret",
                &source,
                text::line_at(&content, secret.range.start),
                format!("holds a secret ({})", secret.kind),
                "remove it, and replace the secret itself if the file was ever shared",
            );
        }
        if let Some(line) = lines::scan(&content)
            .iter()
            .find(|line| line.class != lines::Class::Fenced && lines::is_conflict_marker(line.text))
        {
            report.add(
                "conflict",
                &source,
                line.number,
                "has a merge conflict marker",
                "keep what holds of each side, and remove the markers",
            );
        }
    }
    let facts: Vec<&Entry> = catalog
        .entries
        .iter()
        .filter(|entry| entry.is_fact() && entry.status != Status::Superseded)
        .collect();
    let needs_why = |entry: &&&Entry| {
        entry.kind == Kind::Decision || entry.note_type == Some(memkit_core::NoteType::Feedback)
    };
    for entry in facts.iter().filter(needs_why).filter(|entry| !note::has_reason(&entry.body)) {
        report.add(
            "no-why",
            &entry.id.path,
            entry.id.line(),
            format!(
                "is a {} with no why",
                if entry.kind == Kind::Decision { "decision" } else { "rule" }
            ),
            "add `**Why:**` and the reason",
        );
    }
    for (later, earlier) in
        similarity::near_duplicates(facts.iter().map(|entry| entry.text()), DUPLICATE)
    {
        report.add(
            "duplicate",
            &facts[later].id.path,
            facts[later].id.line(),
            format!("is a near-duplicate of {}", facts[earlier].id.to_string()),
            "merge them into one",
        );
    }
    for entry in catalog.entries.iter().filter(|entry| {
        entry.status == Status::Superseded && catalog.files[&entry.id.path].1 == Format::Note
    }) {
        let named = entry
            .superseded_by
            .as_deref()
            .filter(|name| name.ends_with(".md"))
            .map(|name| memkit_core::Link::path(&entry.id.path, name));
        if let Some(successor) = named.filter(|successor| !catalog.files.contains_key(successor)) {
            report.add(
                "dead-link",
                &entry.id.path,
                1,
                format!("is superseded by {successor}, which doesn't exist"),
                "correct `superseded_by`",
            );
        }
    }
    if !kit.project.global {
        missing_files(kit, &facts, report);
    }
    limits(kit, report);
}

fn missing_files(kit: &Kit, facts: &[&Entry], report: &mut Report) {
    let root = &kit.project.root;
    let is_file = |word: &&str| {
        let is_plain =
            word.chars().all(|sign| sign.is_ascii_alphanumeric() || "/._-".contains(sign))
                && !word.starts_with('/')
                && !word.contains("..");
        let is_host = word.split('/').next().is_some_and(|first| {
            first.trim_start_matches('.').contains('.') && !root.join(first).exists()
        });
        is_plain
            && !is_host
            && word.rsplit_once('/').and_then(|parts| parts.1.rsplit_once('.')).is_some_and(
                |(stem, ending)| {
                    !stem.is_empty() && ending.len() <= 6 && ending.starts_with(char::is_alphabetic)
                },
            )
    };
    let mut gone: Vec<(&Entry, &str, bool)> = Vec::new();
    for entry in facts.iter().filter(|entry| !entry.id.path.to_lowercase().ends_with("memory.md")) {
        let words = entry
            .body
            .split(|sign: char| sign.is_whitespace() || "`\"'(),;".contains(sign))
            .map(|word| word.trim_end_matches(['.', ':']).trim_start_matches("./"));
        let beside = root.join(&entry.id.path).with_file_name("");
        let missing = words
            .filter(is_file)
            .filter(|file| !root.join(file).exists() && !beside.join(file).exists());
        let has_folder = |file: &str| {
            file.split('/').next().is_some_and(|first| {
                !first.starts_with('.')
                    && root.join(first).is_dir()
                    && Some(root.join(first)) != kit.project.memory
            })
        };
        gone.extend(
            missing.map(|file| (*entry, file, has_folder(file))).min_by_key(|found| !found.2),
        );
    }
    let foreign = gone.iter().filter(|found| !found.2).count();
    if foreign > FOREIGN_TREE {
        report.remarks.push(format!(
            "{} name files in folders that this project doesn't have; those were not checked.",
            text::count(foreign, "note")
        ));
    }
    for (entry, file, _) in gone.into_iter().filter(|found| found.2 || foreign <= FOREIGN_TREE) {
        let content =
            kit.project.read(&root.join(&entry.id.path)).ok().flatten().unwrap_or_default();
        let line = content
            .lines()
            .zip(1..)
            .skip(entry.id.line() - 1)
            .find(|line| line.0.contains(file))
            .map_or(entry.id.line(), |line| line.1);
        report.add(
            "missing-file",
            &entry.id.path,
            line,
            format!("names {file}, which no longer exists"),
            "correct the path, or see whether the note still holds",
        );
    }
}

/// The limits of the `seven` and `seed` layouts, which hand edits can pass.
fn limits(kit: &Kit, report: &mut Report) {
    let path = kit.project.file(Part::State);
    let (source, Ok(Some(content))) = (kit.project.shown(&path), kit.project.read(&path)) else {
        return;
    };
    let state_lines =
        lines::scan(&content).iter().filter(|line| line.class == lines::Class::Text).count();
    if kit.project.layout == memkit_pack::Layout::Seven && state_lines >= 15 {
        report.add(
            "too-long",
            &source,
            1,
            format!("has {state_lines} lines, and must stay under 15"),
            "shorten it",
        );
    }
    if !kit.is_seed() {
        return;
    }
    let file = SeedFile::new(&content);
    let line = |section| file.lines(section).first().map_or(1, |line| line.number);
    if seed::counted(&content) > seed::MOST_LINES {
        report.add(
            "too-long",
            &source,
            1,
            format!("has {} lines that count, of {}", seed::counted(&content), seed::MOST_LINES),
            "shorten it, or run `memkit seed respawn`",
        );
    }
    if file.items("", Section::Lessons).len() > seed::MOST_LESSONS {
        report.add(
            "too-long",
            &source,
            line(Section::Lessons),
            "has more than ten lessons",
            "move a proven one into the standing prompt",
        );
    }
    let committed = Command::new("git")
        .arg("-C")
        .arg(&kit.project.root)
        .args(["cat-file", "blob", &format!("HEAD:./{source}")])
        .output()
        .ok()
        .filter(|output| output.status.success());
    if committed.is_some_and(|output| {
        !(file.seed() + "\n")
            .trim_start()
            .starts_with((SeedFile::new(&disk::decode(&output.stdout)).seed() + "\n").trim_start())
    }) {
        report.add(
            "seed-changed",
            &source,
            line(Section::Seed),
            "the seed differs from the one in git, and not just by additions",
            format!("see `git diff HEAD -- {source}`, and put it back"),
        );
    }
}
