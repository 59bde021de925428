//! Finds what a repository has written down already, and lists it under `sources`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::config::{Key, PROJECT_FILE};
use memkit_core::paths;
use memkit_pack::format::document::Genre;
use memkit_pack::ignored::Ignored;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Pack, documents, file_names};
use walkdir::{DirEntry, WalkDir};

use crate::kit::Kit;
use crate::ops::config;

/// Where other tools keep their rules and their memory, at a project's root.
const TOOL_PATHS: [&str; 8] = [
    ".cursor/rules",
    ".cursorrules",
    ".github/instructions",
    ".clinerules",
    ".windsurf/rules",
    ".windsurfrules",
    ".serena/memories",
    "memory-bank",
];
const LOGS: [&str; 2] = ["devlog.md", "handoff.md"];
/// Folders that hold third-party files or examples.
const FOREIGN: [&str; 14] = [
    ".git",
    "node_modules",
    "vendor",
    "third_party",
    "target",
    ".venv",
    "worktrees",
    "fixtures",
    "testdata",
    "examples",
    "templates",
    "skills",
    "commands",
    "archive",
];
const MAX_DEPTH: usize = 4;

/// Sets `sources`, unless the project has it. `pack` is as it will be once `init` has written.
pub(crate) fn install(kit: &Kit, transaction: &mut Transaction, pack: &Pack) -> Result<()> {
    if kit.project.config.project_sources.is_some() {
        return Ok(());
    }
    let found = find(kit, pack);
    if found.is_empty() {
        return Ok(());
    }
    config::set(transaction, &pack.settings_file(), Key::Sources, Some(config::list(&found)))
}

/// The files and folders to list under `sources`, relative to the project's root.
pub fn find(kit: &Kit, pack: &Pack) -> Vec<String> {
    let Some(root) = kit.project.tree() else { return Vec::new() };
    let ignore_files = kit.project.ignore_files(kit.env);
    let ignored = ignore_files.open();
    let mut found: Vec<PathBuf> =
        TOOL_PATHS.iter().map(|name| root.join(name)).filter(|path| path.exists()).collect();

    let mut walk = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let is_folder = entry.file_type().is_dir();
        let is_skipped = is_folder
            && (is_foreign(&entry, &ignored) || found.iter().any(|own| own == entry.path()));
        let is_found = !is_skipped && is_wanted(&entry);
        if is_found {
            found.push(entry.path().to_owned());
        }
        if is_folder && (is_skipped || is_found) {
            walk.skip_current_dir();
        }
    }

    found.retain(|path| !pack.holds(path) && has_documents(path, &ignore_files.top, &ignored));
    let mut names: Vec<String> = found.iter().map(|path| paths::shown(root, path)).collect();
    names.sort_unstable();
    names
}

fn is_foreign(folder: &DirEntry, ignored: &Ignored) -> bool {
    FOREIGN.iter().any(|name| folder.file_name() == *name)
        || ignored.has_folder(folder.path())
        // A project of its own.
        || [".git", PROJECT_FILE].iter().any(|name| folder.path().join(name).exists())
}

fn is_wanted(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if !entry.file_type().is_dir() && !documents::is_document(&name) {
        return false;
    }
    entry.depth() <= 2 && LOGS.contains(&name.to_lowercase().as_str())
        || matches!(Genre::named(&name), Genre::Decisions | Genre::Lessons)
}

/// Whether `path` has documents. A `lessons` folder needs a majority: those of a course are code.
fn has_documents(path: &Path, top: &Path, ignored: &Ignored) -> bool {
    const SAMPLE_SIZE: usize = 200;
    let Some(real) = paths::real(path).filter(|real| real.starts_with(top)) else { return false };
    let files =
        WalkDir::new(real).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    let files: Vec<DirEntry> = files.take(SAMPLE_SIZE).collect();
    let is_document = |file: &&DirEntry| {
        documents::is_document(&file.file_name().to_string_lossy())
            && !ignored.has_file(file.path())
    };
    let count = files.iter().filter(is_document).count();
    count > 0 && (count * 2 >= files.len() || Genre::of(&paths::slashed(path)) != Genre::Lessons)
}

/// For each of the pack's files that has our name, a file of the project's that could play its
/// part.
pub fn offered_names(kit: &Kit) -> Vec<(Key, String)> {
    let pack = kit.project.pack_or_default();
    let (Some(root), false) = (kit.project.tree(), pack.avoids_conflicts()) else {
        return Vec::new();
    };
    let files = WalkDir::new(root).min_depth(1).max_depth(2).sort_by_file_name().into_iter();
    let files = files.filter_entry(|entry| {
        !entry.file_type().is_dir()
            || ["docs", "doc", "tasks", "notes"].iter().any(|name| entry.file_name() == *name)
    });
    let mut files: Vec<DirEntry> = files.flatten().collect();
    files.sort_by_key(DirEntry::depth);

    let ignore_files = kit.project.ignore_files(kit.env);
    let mut offered = Vec::new();
    for (key, part, names) in file_names::KEYS {
        let is_named =
            |file: &&DirEntry| names.iter().any(|name| file.file_name().eq_ignore_ascii_case(name));
        if let Some(name) = files.iter().find(is_named).map(|file| kit.shown(file.path()))
            && pack.layout.file_of(part).is_some_and(|file| file.chosen.is_none())
            && file_names::choose(kit.env, &ignore_files, &mut pack.clone(), key, &name).is_ok()
        {
            offered.push((key, name));
        }
    }
    offered
}
