//! Whether the index and the notes agree, and whether the index is short enough to load.

use memkit_core::SourceId;
use memkit_core::disk;
use std::collections::HashSet;

use anyhow::Result;
use memkit_core::{Entry, Status, paths, text};
use memkit_pack::draft::Draft;
use memkit_pack::{Archive, Format, Item, index, note};
use memkit_store::Store;

use super::Report;
use crate::catalog::Catalog;
use crate::{Kit, archive, facts};

/// The lines and the characters that the client loads of its own memory's index. Past them, ours
/// costs more at every start than it gives.
const LONGEST: (usize, usize) = (200, 25_000);

/// Where the index and the notes disagree.
#[derive(Default)]
pub(super) struct Survey {
    unlisted: Vec<Entry>,
    /// Lines that name a note which is superseded or archived.
    outdated: Vec<Item>,
    dead: Vec<Item>,
}

impl Survey {
    pub(super) fn of(kit: &Kit, store: &Store, catalog: &Catalog) -> Self {
        let (mut survey, mut texts, mut listed) = (Self::default(), String::new(), HashSet::new());
        let superseded = store.superseded_paths();
        let mut indexes: Vec<_> =
            catalog.files.iter().filter(|file| file.1.1 == Format::Index).collect();
        indexes.sort_by_key(|file| file.0);
        for (source, (path, role)) in indexes {
            let content = kit.project.read(path).ok().flatten().unwrap_or_default();
            for item in memkit_pack::parse(*role, source, &content).items {
                let Some(target) = item.points_to.clone() else {
                    texts += &item.entry.body.to_lowercase();
                    continue;
                };
                texts += &item.entry.summary.to_lowercase();
                listed.insert(target.to_lowercase());
                // A link that leaves the repository isn't followed, even to see if it is there.
                let is_missing = kit
                    .project
                    .fence
                    .resolve(&kit.project.root.join(&target))
                    .is_ok_and(|real| !real.exists());
                if superseded.contains(&target) || store.is_archived(&target) {
                    survey.outdated.push(item);
                } else if is_missing && index::is_link(&item) {
                    survey.dead.push(item);
                }
            }
            texts += &content
                .lines()
                .filter(|line| line.contains("](") && !line.trim_start().starts_with("- ["))
                .collect::<String>()
                .to_lowercase();
        }
        let is_unlisted = |entry: &&Entry| {
            let (source, stem) =
                (entry.id.path.to_lowercase(), note::stem(&entry.id.path).to_lowercase());
            catalog.files[&entry.id.path].1 == Format::Note
                && entry.status != Status::Superseded
                && !listed.contains(&source)
                && !texts.contains(&format!("{stem}.md"))
                && !texts.contains(&format!("[[{stem}]]"))
        };
        survey.unlisted = catalog.entries.iter().filter(is_unlisted).cloned().collect();
        survey
    }

    pub(super) fn mend(&self, kit: &Kit, draft: &mut Draft, catalog: &Catalog) -> Result<()> {
        let (Some(file), Some(folder)) = (kit.project.index(), &kit.project.memory) else {
            return Ok(());
        };
        // Such a line may be all that is left of a fact, so it is kept in the archive.
        let dead: Vec<&Item> = self.dead.iter().filter(|item| is_note_link(kit, item)).collect();
        for item in &dead {
            archive::append(kit, draft, Archive::Notes, &format!("- {}", item.entry.body))?;
        }
        facts::unlist(draft, catalog, |note| {
            self.outdated
                .iter()
                .chain(dead.iter().copied())
                .any(|item| item.points_to.as_deref() == Some(note))
        })?;
        let lines = self.unlisted.iter().map(|note| {
            index::line(
                &note.title,
                &paths::shown(folder, &catalog.files[&note.id.path].0),
                &text::clip(&note.summary, 160),
            )
        });
        match lines.collect::<Vec<_>>().join("\n") {
            lines if lines.is_empty() => Ok(()),
            lines => draft.update(&file, "", |old| index::append(old, &lines)),
        }
    }
}

fn is_note_link(kit: &Kit, item: &Item) -> bool {
    kit.project
        .memory
        .as_ref()
        .zip(item.points_to.as_ref())
        .is_some_and(|(folder, target)| kit.project.root.join(target).starts_with(folder))
}

pub(super) fn check(kit: &Kit, store: &Store, catalog: &Catalog, report: &mut Report) {
    let survey = Survey::of(kit, store, catalog);
    let target = |item: &Item| item.points_to.clone().unwrap_or_default();
    for item in &survey.dead {
        report
            .add(
                "dead-link",
                &item.entry.id.path,
                item.entry.id.line(),
                format!("links to {}, which doesn't exist", target(item)),
                "correct the link, or remove the line",
            )
            .fixable = is_note_link(kit, item);
    }
    for item in &survey.outdated {
        report
            .add(
                "outdated-line",
                &item.entry.id.path,
                item.entry.id.line(),
                format!("still lists {}, which is superseded or archived", target(item)),
                "remove the line",
            )
            .fixable = true;
    }
    for note in &survey.unlisted {
        report
            .add(
                "not-in-index",
                &note.id.path,
                1,
                "is missing from the index",
                "add a line for it to MEMORY.md",
            )
            .fixable = true;
    }
    for file in store.files().iter().filter(|file| {
        file.role == Format::Index
            && note::stem(&file.source()).eq_ignore_ascii_case("memory")
            && file.origin() != SourceId::Listed
    }) {
        let content = disk::decode(&file.bytes().unwrap_or_default());
        let (lines, characters) = (content.lines().count(), text::units(&content));
        if lines > LONGEST.0 || characters > LONGEST.1 {
            let is_cut = file.origin() == SourceId::AgentMemory
                || file.origin() == SourceId::Project
                    && memkit_store::client::keeps_notes_in_pack(kit.agent, kit.env, kit.project);
            let effect = if is_cut {
                "the client loads only the first 200 lines or 25,000 characters"
            } else {
                "past 200 lines or 25,000 characters it costs more at every start than it gives"
            };
            let remedy = "shorten its lines, and move groups of them to an index.md in a sub-folder; recall finds a note either way";
            report.add(
                "index-too-long",
                &file.source(),
                lines.min(LONGEST.0 + 1),
                format!("is too long, at {lines} lines and {characters} characters: {effect}"),
                remedy,
            );
        }
    }
}
