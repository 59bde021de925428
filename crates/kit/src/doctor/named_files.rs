//! Files that a note names, and that the project no longer has.

use memkit_core::{Entry, Problem, text};
use memkit_pack::catalog::Catalog;
use memkit_pack::tree::{Tree, WalkLimit};

use super::report::{Check, Report};
use crate::kit::Kit;

/// If more notes than this name folders that the project lacks, they speak of some other tree.
const MAX_FOREIGN_NOTES: usize = 3;

struct Missing<'a> {
    note: &'a Entry,
    file: &'a str,
    /// Whether the project has the folder that the path starts with.
    is_in_known_folder: bool,
}

pub(super) fn check(kit: &Kit, catalog: &Catalog, report: &mut Report) {
    let Some(root) = kit.project.tree() else { return };
    let facts = catalog.entries.iter().filter(|entry| entry.is_fact() && !entry.is_obsolete());
    let notes = facts.filter(|fact| !fact.id.path.to_lowercase().ends_with("memory.md"));
    let tree = Tree::of(kit.env, kit.project, WalkLimit::Command);
    let mut missing: Vec<Missing> =
        notes.filter_map(|note| first_missing(kit, &tree, note)).collect();

    let foreign = missing.iter().filter(|one| !one.is_in_known_folder).count();
    if foreign > MAX_FOREIGN_NOTES {
        missing.retain(|one| one.is_in_known_folder);
        report.remarks.push(format!(
            "{} name files in folders that this project doesn't have; those were not checked.",
            text::count(foreign, "note")
        ));
    }

    for Missing { note, file, .. } in missing {
        let content = kit.project.site().text_or_empty(&root.join(&note.id.path));
        let below = content.lines().skip(note.id.line() - 1).position(|line| line.contains(file));
        let line = note.id.line() + below.unwrap_or(0);
        let message = format!("names {file}, which no longer exists");
        let remedy = "correct the path, or see whether the note still holds";
        report.add(Check::MissingFile, Problem::new(&note.id.path, line, message, remedy));
    }
}

/// The first missing file that `note` names, preferring one in a folder that the project has.
fn first_missing<'a>(kit: &Kit, tree: &Tree, note: &'a Entry) -> Option<Missing<'a>> {
    let missing = |file| Missing { note, file, is_in_known_folder: is_in_known_folder(kit, file) };
    tree.missing(note).map(missing).min_by_key(|missing| !missing.is_in_known_folder)
}

/// Hidden folders and the notes folder don't count: other trees have those too.
fn is_in_known_folder(kit: &Kit, path: &str) -> bool {
    let first = path.split('/').next().unwrap_or(path);
    let folder = kit.project.root.join(first);
    !first.starts_with('.')
        && folder.is_dir()
        && Some(folder) != kit.project.pack_or_default().notes
}
