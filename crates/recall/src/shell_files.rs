//! Finds on the disk the files that a shell line changes: wildcards are expanded, and a folder that
//! is removed or copied is looked into.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::{Env, glob, paths};
use memkit_rules::shell::Change;

/// How many names are read from folders for one call.
const MAX_NAMES: usize = 10_000;
/// Folders that tools fill. A guard on `*.lock` is not about the copies in them.
const TOOL_FOLDERS: [&str; 6] = [".git", "node_modules", "target", ".venv", "venv", "__pycache__"];

/// A file or a folder that is changed.
pub(crate) struct Changed {
    pub path: PathBuf,
    /// The paths from `path` of what is changed within it.
    pub inside: Vec<String>,
    /// Whether it goes, with all that is in it.
    pub is_removed: bool,
}

#[derive(Clone)]
pub(crate) struct ShellFiles<'a> {
    env: &'a Env,
    /// The folder that the line starts in.
    start: PathBuf,
    names_left: usize,
}

impl<'a> ShellFiles<'a> {
    pub(crate) fn new(env: &'a Env, start: PathBuf) -> Self {
        Self { env, start, names_left: MAX_NAMES }
    }

    /// For a line that has run: no folder is looked into.
    pub(crate) fn by_name_only(self) -> Self {
        Self { names_left: 0, ..self }
    }

    /// The path that `change` writes to, as it is written but absolute.
    pub(crate) fn target(&self, change: &Change) -> PathBuf {
        let (Change::File(path)
        | Change::Tree(path)
        | Change::Contents { of: path, .. }
        | Change::Copy { to: path, .. }) = change;
        self.absolute(path)
    }

    pub(crate) fn changed_by(&mut self, change: &Change) -> Vec<Changed> {
        let target = self.target(change);
        let mut changed = Vec::new();
        match change {
            Change::File(_) => {
                // A wildcard also gives folders, which a program that takes files leaves alone.
                let files = self.expand(&target).into_iter();
                for path in files.filter(|path| *path == target || !path.is_dir()) {
                    changed.push(Changed { path, inside: Vec::new(), is_removed: false });
                }
            }
            Change::Tree(_) => {
                for path in self.expand(&target) {
                    changed.push(Changed { inside: self.walk(&path), path, is_removed: true });
                }
            }
            Change::Contents { extensions, .. } => {
                let is_taken = |file: &String| {
                    extensions.is_empty() || extensions.iter().any(|it| file.ends_with(it))
                };
                for path in self.expand(&target) {
                    let inside = self.walk(&path).into_iter().filter(is_taken).collect();
                    changed.push(Changed { path, inside, is_removed: false });
                }
            }
            Change::Copy { from, to } => {
                let is_into_folder = ends_with(to, "/") || target.is_dir();
                // `cp -r out/. gen` copies what is in `out`.
                let keeps_name = is_into_folder && !ends_with(from, "/.");
                for source in self.expand(&self.absolute(from)) {
                    let name = source.file_name().filter(|_| keeps_name);
                    let path = name.map_or_else(|| target.clone(), |name| target.join(name));
                    changed.push(Changed { inside: self.walk(&source), path, is_removed: false });
                }
            }
        }
        changed
    }

    pub(crate) fn absolute(&self, path: &Path) -> PathBuf {
        let in_home = path.strip_prefix("~").map(|rest| self.env.home.join(rest));
        paths::normalize(&in_home.unwrap_or_else(|_| self.start.join(path)))
    }

    /// `pattern` itself, which a shell passes on if nothing matches, and the paths that it matches.
    fn expand(&mut self, pattern: &Path) -> Vec<PathBuf> {
        let mut found = vec![pattern.to_owned()];
        if !has_wildcard(pattern.strip_prefix(&self.start).unwrap_or(pattern)) {
            return found;
        }
        let is_fixed = |folder: &&Path| !has_wildcard(folder) || folder.is_dir();
        let Some(folder) = pattern.ancestors().find(is_fixed) else { return found };
        let rest = paths::shown(folder, pattern);
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        for path in self.walk_to(folder, depth) {
            // A shell's `*` leaves hidden files out, and that of `find` doesn't.
            let is_hidden = path.starts_with('.') && rest.starts_with('*') && depth != usize::MAX;
            if !is_hidden && glob::matches(&rest, &path) {
                found.push(folder.join(path));
            }
        }
        found
    }

    fn walk(&mut self, folder: &Path) -> Vec<String> {
        if TOOL_FOLDERS.iter().any(|name| folder.ends_with(name)) {
            return Vec::new();
        }
        self.walk_to(folder, usize::MAX)
    }

    /// The paths from `top` of what is in it, down to `depth` levels, the nearest first.
    fn walk_to(&mut self, top: &Path, depth: usize) -> Vec<String> {
        let mut found = Vec::new();
        let mut pending = VecDeque::from([(top.to_owned(), 1)]);
        while let Some((folder, level)) = pending.pop_front().filter(|_| self.names_left > 0) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(self.names_left)
            {
                self.names_left -= 1;
                let path = entry.path();
                found.push(paths::shown(top, &path));
                if level < depth
                    && entry.file_type().is_ok_and(|kind| kind.is_dir())
                    && !TOOL_FOLDERS.iter().any(|name| path.ends_with(name))
                {
                    pending.push_back((path, level + 1));
                }
            }
        }
        found
    }
}

fn has_wildcard(path: &Path) -> bool {
    path.to_string_lossy().replace("{}", "").contains(['*', '?', '[', '{'])
}

fn ends_with(path: &Path, ending: &str) -> bool {
    paths::slashed(path).ends_with(ending)
}
