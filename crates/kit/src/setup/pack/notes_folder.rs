//! Chooses the folder for a pack's notes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use memkit_core::config::{Key, PROJECT_FILE};
use memkit_core::{Hint, fail, paths};
use memkit_pack::Level;
use memkit_pack::transaction::Transaction;
use walkdir::{DirEntry, WalkDir};

use crate::kit::Kit;
use crate::ops::config;

const DEFAULT: &str = "memory";
/// Other common notes folders, besides `memory` in the agent's folder.
const USUAL: [&str; 2] = ["docs/memory", ".memory"];
/// File extensions that don't mark a folder as source code.
const DOCUMENTS: [&str; 10] =
    ["md", "markdown", "txt", "png", "jpg", "jpeg", "gif", "svg", "pdf", "canvas"];

/// The folder `asked` for, the pack's own, a usual one with an index, or else `memory/`. Any but
/// that last is recorded in the project's settings.
pub(crate) fn choose(
    kit: &Kit,
    transaction: &mut Transaction,
    asked: Option<&Path>,
) -> Result<PathBuf> {
    let pack = kit.project.pack_or_default();
    if !pack.is_seen_by_git() {
        return Ok(pack.slot_for_notes().path().to_owned());
    }
    let (root, present) = (pack.home(), &pack.notes);
    let folder = match (asked, present) {
        (Some(asked), _) => paths::normalize(&root.join(asked)),
        (None, Some(present)) => present.clone(),
        (None, None) => usual_folder(kit).unwrap_or_else(|| root.join(DEFAULT)),
    };
    let name = kit.shown(&folder);
    check_name(kit, &folder, &name)?;
    if Some(&folder) == present.as_ref() {
        return Ok(folder);
    }

    if !has_index(&folder)
        && let Some(code) = source_file_in(&folder)
    {
        fail!(
            "{name} holds source code ({}), so it was left alone; keep the notes elsewhere, as in \
            {}",
            kit.shown(code.path()),
            Hint::run("init --memory docs/memory")
        );
    }
    let needs_setting = name != DEFAULT || kit.project.config.memory.is_some();
    if needs_setting && kit.project.level() == Level::Project {
        config::set(transaction, &root.join(PROJECT_FILE), Key::Memory, Some(&name))?;
    }
    Ok(folder)
}

fn usual_folder(kit: &Kit) -> Option<PathBuf> {
    let root = kit.project.tree()?;
    let mut folders = vec![kit.wiring().folder.join(DEFAULT)];
    folders.extend(USUAL.map(|name| root.join(name)));
    folders.into_iter().find(|folder| has_index(folder))
}

fn has_index(folder: &Path) -> bool {
    folder.join("MEMORY.md").exists()
}

fn check_name(kit: &Kit, folder: &Path, name: &str) -> Result<()> {
    let root = &kit.project.root;
    ensure!(
        folder.starts_with(root) && folder != root,
        "--memory {name} is not a folder inside {}; choose one that is, or list it under `sources` \
        in your config.toml",
        root.display()
    );
    ensure!(
        !name.contains(['\n', '`']),
        "--memory {name:?} can't be named in {}; choose a plainer name",
        kit.shown(&kit.instruction_file())
    );
    Ok(())
}

/// A visible file in `folder` that is no document, or `folder` itself if it is such a file.
fn source_file_in(folder: &Path) -> Option<DirEntry> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let mut entries = WalkDir::new(folder).into_iter().filter_entry(is_visible).flatten();
    entries.find(|entry| is_file(entry) && !is_document(entry.path()))
}

/// The folder itself may be a symlink to another.
fn is_file(entry: &DirEntry) -> bool {
    if entry.depth() == 0 { entry.path().is_file() } else { !entry.file_type().is_dir() }
}

fn is_document(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| DOCUMENTS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
