//! Files that a note names, and that the project no longer has.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use memkit_core::{Entry, Problem, text};
use memkit_pack::catalog::Catalog;

use walkdir::{DirEntry, WalkDir};

use super::report::{Check, Report};
use crate::kit::Kit;

/// If more notes than this name folders that the project lacks, they speak of some other tree.
const FOREIGN_TREE: usize = 3;
const LONGEST_EXTENSION: usize = 6;

struct Missing<'a> {
    note: &'a Entry,
    file: &'a str,
    /// Whether the project has the folder that the path starts with.
    is_in_known_folder: bool,
}

/// The files of a working tree, by their names.
struct Tree(HashMap<OsString, Vec<PathBuf>>);

impl Tree {
    fn of(top: &Path) -> Self {
        const SKIPPED: [&str; 5] = [".git", "node_modules", "target", ".venv", "worktrees"];
        const MOST_FILES: usize = 300_000;
        let is_own = |entry: &DirEntry| {
            entry.depth() == 0 || !SKIPPED.iter().any(|name| entry.file_name() == *name)
        };
        let mut files: HashMap<OsString, Vec<PathBuf>> = HashMap::new();
        for entry in WalkDir::new(top).into_iter().filter_entry(is_own).flatten().take(MOST_FILES) {
            files.entry(entry.file_name().to_owned()).or_default().push(entry.into_path());
        }
        Self(files)
    }

    /// A note may leave out the start of a path: `src/App.tsx` for `frontend/src/App.tsx`.
    fn has(&self, end: &str) -> bool {
        let alike = Path::new(end).file_name().and_then(|name| self.0.get(name));
        alike.is_some_and(|paths| paths.iter().any(|path| path.ends_with(end)))
    }
}

pub(super) fn check(kit: &Kit, catalog: &Catalog, report: &mut Report) {
    let Some(root) = kit.project.tree() else { return };
    let notes = catalog.entries.iter().filter(|entry| {
        entry.is_fact() && !entry.is_over() && !entry.id.path.to_lowercase().ends_with("memory.md")
    });
    let tree = LazyCell::new(|| Tree::of(kit.project.top()));
    let mut missing: Vec<Missing> =
        notes.filter_map(|note| first_missing(kit, note, |file| tree.has(file))).collect();

    let foreign = missing.iter().filter(|one| !one.is_in_known_folder).count();
    if foreign > FOREIGN_TREE {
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

/// The first in a known folder, or else the first of all. A path may start from the note's folder.
fn first_missing<'a>(
    kit: &Kit,
    note: &'a Entry,
    is_deeper: impl Fn(&str) -> bool,
) -> Option<Missing<'a>> {
    let root = &kit.project.root;
    let beside = root.join(&note.id.path).with_file_name("");
    let words = note.body.split(|sign: char| sign.is_whitespace() || "`\"'(),;".contains(sign));
    words
        .map(|word| word.trim_end_matches(['.', ':']).trim_start_matches("./"))
        .filter(|word| looks_like_file(word) && !starts_with_host(root, word))
        .filter(|file| !root.join(file).exists() && !beside.join(file).exists() && !is_deeper(file))
        .map(|file| Missing { note, file, is_in_known_folder: is_in_known_folder(kit, file) })
        .min_by_key(|missing| !missing.is_in_known_folder)
}

/// `src/cart.ts`, but not `cart.ts`, `/etc/hosts.allow`, `../a.md`, `and/or` or `v1/2.0`.
fn looks_like_file(word: &str) -> bool {
    let is_plain = word.chars().all(|sign| sign.is_ascii_alphanumeric() || "/._-".contains(sign));
    if !is_plain || word.starts_with('/') || word.contains("..") {
        return false;
    }
    let Some((_, name)) = word.rsplit_once('/') else { return false };
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    !stem.is_empty()
        && extension.len() <= LONGEST_EXTENSION
        && extension.starts_with(char::is_alphabetic)
}

/// `example.com/app.js`, unless the project has such a folder.
fn starts_with_host(root: &Path, path: &str) -> bool {
    let first = first_part(path);
    first.trim_start_matches('.').contains('.') && !root.join(first).exists()
}

/// Hidden folders and the notes folder don't count: other trees have those too.
fn is_in_known_folder(kit: &Kit, path: &str) -> bool {
    let first = first_part(path);
    let folder = kit.project.root.join(first);
    !first.starts_with('.')
        && folder.is_dir()
        && Some(folder) != kit.project.pack_or_default().notes
}

fn first_part(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}
