//! `prompt`: the opener, the closer, and the whole memory as one text for a chat without hooks.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::{Kind, Status, secrets, text};
use memkit_pack::handoff::Handoff;
use memkit_pack::{Layout, Part, lines};
use serde_json::json;

use crate::catalog::Catalog;
use crate::{Kit, seed};

/// How many diary entries a paste carries.
const PASTED_ENTRIES: usize = 10;

fn files(kit: &Kit) -> Vec<PathBuf> {
    kit.project.reading_order().into_iter().chain(kit.project.index()).collect()
}

pub fn open(kit: &Kit, task: Option<&str>) -> Result<String> {
    kit.require_pack()?;
    let project = kit.project;
    let described = |path: &PathBuf| {
        let is_empty = |content: &str| {
            if *path == project.file(Part::Handoff) && !kit.is_seed() {
                Handoff::in_text(project, content).is_blank()
            } else {
                !lines::has_text(&lines::scan(content))
            }
        };
        let trouble = match project.read(path) {
            Ok(Some(content)) => is_empty(&content).then(|| "empty".to_owned()),
            Ok(None) => Some("missing".to_owned()),
            Err(problem) => Some(problem.message),
        };
        json!({"name": project.shown(path), "trouble": trouble})
    };
    let task = task.map(|task| secrets::mask(task.trim()).into_owned());
    kit.render("prompts/open.md", json!({"files": files(kit).iter().map(described).collect::<Vec<_>>(), "task": task, "layout": project.layout.name()}))
}

pub fn close(kit: &Kit) -> Result<String> {
    kit.require_pack()?;
    let name = |part| kit.project.shown(&kit.project.file(part));
    kit.render("prompts/close.md", json!({"layout": kit.project.layout.name(), "handoff": name(Part::Handoff), "state": name(Part::State), "waiting": name(Part::Waiting), "decisions": name(Part::Decisions)}))
}

pub fn paste(kit: &Kit) -> Result<String> {
    kit.require_pack()?;
    let (project, catalog) =
        (kit.project, Catalog::of(kit, |entry| entry.status != Status::Superseded));
    let mut texts: Vec<(String, String)> = Vec::new();
    for path in
        files(kit).into_iter().filter(|path| kit.is_seed() || *path != project.file(Part::Diary))
    {
        let Some(content) = project.read(&path)? else { continue };
        // The chat gives the seed file back, so it goes out whole and marked.
        let is_memory = kit.is_seed() && path == project.file(Part::Rules);
        texts.push((
            project.shown(&path),
            if is_memory {
                format!("{}\n{content}", seed::copy_mark(&content))
            } else {
                lines::visible(&lines::scan(&content))
            },
        ));
    }
    let mut diary: Vec<_> = catalog
        .entries
        .iter()
        .filter(|entry| entry.kind == Kind::Diary && !kit.is_seed())
        .collect();
    diary.sort_by_key(|entry| entry.day());
    let entries: Vec<String> = diary[diary.len().saturating_sub(PASTED_ENTRIES)..]
        .iter()
        .map(|entry| {
            format!("## {}\n{}", entry.date.as_ref().unwrap_or(&entry.title), entry.text())
        })
        .collect();
    texts.extend(diary.first().map(|entry| (entry.id.path.clone(), entries.join("\n\n"))));
    for note in catalog
        .entries
        .iter()
        .filter(|entry| catalog.files[&entry.id.path].1 == memkit_pack::Format::Note)
    {
        let status = (note.status == Status::Provisional).then_some("provisional");
        let about: Vec<&str> =
            [Some(&*note.title), note.date.as_deref(), status, Some(&note.summary)]
                .into_iter()
                .flatten()
                .filter(|part| !part.is_empty())
                .collect();
        texts.push((note.id.path.clone(), format!("{}\n\n{}", about.join(" — "), note.body)));
    }
    let fenced = |(name, content): &(String, String)| {
        let longest = content.split(|sign| sign != '`').map(str::len).max().unwrap_or(0);
        json!({"name": text::one_line(name), "fence": "`".repeat(longest.max(2) + 1), "text": secrets::mask(content.trim_end())})
    };
    let memory = if let Layout::Seed(file) = &project.layout { file } else { "" };
    kit.render(
        "prompts/paste.md",
        json!({"files": texts.iter().map(fenced).collect::<Vec<_>>(), "memory": memory, "today": kit.env.today()}),
    )
}
