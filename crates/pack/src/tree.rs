//! Whether the files that a note names are still in the project's working tree.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use memchr::memmem;
use memkit_core::{Entry, Env, ListKey, SourceId, disk, glob, limits};
use walkdir::{DirEntry, WalkDir};

use crate::project::{Level, Project};
use crate::syntax::mentions;

const SKIPPED: [&str; 5] = [".git", "node_modules", "target", ".venv", "worktrees"];
/// No more of the paths in one note are looked for.
const MAX_PATHS: usize = 50;

/// How many files may be looked at, to find one whose path a note gives only the end of. In a
/// larger tree, git's index is asked too.
#[derive(Clone, Copy)]
pub enum WalkLimit {
    Hook = 1_000,
    Command = 300_000,
}

/// A project's working tree. It is only walked once a file is missing from its stated path.
pub struct Tree<'a> {
    env: &'a Env,
    project: &'a Project,
    limit: WalkLimit,
    walk: OnceCell<Walk>,
    git_index: OnceCell<Option<Vec<u8>>>,
}

struct Walk {
    by_name: HashMap<OsString, Vec<PathBuf>>,
    is_complete: bool,
}

impl<'a> Tree<'a> {
    pub fn of(env: &'a Env, project: &'a Project, limit: WalkLimit) -> Self {
        Self { env, project, limit, walk: OnceCell::new(), git_index: OnceCell::new() }
    }

    /// The files that a fact about this project names, in its text or as its paths, and that the
    /// project doesn't have. A path may start from the note's folder. A learned note quotes the
    /// user, who may well have named a file that they wanted gone.
    pub fn missing<'e>(&self, note: &'e Entry) -> impl Iterator<Item = &'e str> {
        let is_about_tree = (note.id.source.is_pack() || note.id.source == SourceId::AgentMemory)
            && note.is_fact()
            && !note.is_learned()
            && self.project.level() == Level::Project;
        let root = self.project.working_root();
        let beside = self.project.root.join(&note.id.path).with_file_name("");
        named_by(note).take(if is_about_tree { MAX_PATHS } else { 0 }).filter(move |file| {
            !starts_with_host(&root, file)
                && !root.join(file).exists()
                && !beside.join(file).exists()
                && !self.is_ignored(file)
                && !self.may_have_deeper(file)
        })
    }

    /// Ignored files, such as build output, come and go.
    fn is_ignored(&self, file: &str) -> bool {
        self.project.ignore_files(self.env).open().has_file(&self.project.root.join(file))
    }

    /// A note may leave out the start of a path: `src/App.tsx` for `frontend/src/App.tsx`.
    fn may_have_deeper(&self, end: &str) -> bool {
        let walk = self.walk.get_or_init(|| Walk::of(self.project.top(), self.limit as usize));
        let alike = Path::new(end).file_name().and_then(|name| walk.by_name.get(name));
        alike.is_some_and(|paths| paths.iter().any(|path| path.ends_with(end)))
            || !walk.is_complete && self.may_be_tracked(end)
    }

    /// Up to its version 3, the index has each path whole and then a zero byte.
    fn may_be_tracked(&self, end: &str) -> bool {
        let index = self.git_index.get_or_init(|| {
            let file = self.project.checkout.as_ref()?.index();
            let bytes = disk::read_bytes(&file, limits::LIST_BYTES).ok()?;
            matches!(bytes.get(4..8), Some([0, 0, 0, 2 | 3])).then_some(bytes)
        });
        let ending = format!("/{end}\0");
        index.as_ref().is_none_or(|bytes| memmem::find(bytes, ending.as_bytes()).is_some())
    }
}

impl Walk {
    fn of(top: &Path, limit: usize) -> Self {
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0 || !SKIPPED.iter().any(|name| entry.file_name() == *name)
        };
        let mut entries = WalkDir::new(top).into_iter().filter_entry(is_wanted).flatten();
        let mut by_name: HashMap<OsString, Vec<PathBuf>> = HashMap::new();
        for entry in entries.by_ref().take(limit) {
            by_name.entry(entry.file_name().to_owned()).or_default().push(entry.into_path());
        }
        Self { by_name, is_complete: entries.next().is_none() }
    }
}

/// The files that `note` expects to exist. Guards, checks and lines such as `Never create a/b.ts`
/// may be about files that must not.
fn named_by(note: &Entry) -> impl Iterator<Item = &str> {
    let lines = note.body.lines().filter(|line| line.contains('/') && !forbids_creating(line));
    let words = lines
        .flat_map(|line| line.split(|c: char| c.is_whitespace() || "`\"'(),;".contains(c)))
        // `./src/a.py:42.`
        .filter_map(|word| word.split(':').next())
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
        .filter(|word| word.contains('/'));
    let paths = if note.when.guard.is_none() { &note.when[ListKey::Paths][..] } else { &[] };
    let stopped = note.when.checks.iter().flat_map(|check| &check.at).flat_map(|at| &at.values);
    let is_stopped = move |word: &str| stopped.clone().any(|path| glob::matches(path, word));
    let named = paths.iter().map(String::as_str).chain(words);
    named.filter(move |word| is_expected_file(word) && !is_stopped(word))
}

fn forbids_creating(line: &str) -> bool {
    let line = line.to_lowercase();
    let forbids = |verb| ["never", "don't", "do not"].map(|no| format!("{no} {verb}"));
    ["create", "add"].into_iter().flat_map(forbids).any(|phrase| line.contains(&phrase))
}

/// Whether `word` names a file that every clone should have, unlike `.env` or `path/to/a.py`.
fn is_expected_file(word: &str) -> bool {
    let is_hidden = |(stem, _): (&str, &str)| stem.is_empty() || stem.ends_with('/');
    mentions::is_file(word)
// In a script without spaces, a path runs into the words around it.
&& word.is_ascii()
        && !word.rsplit_once('.').is_some_and(is_hidden)
        && !word.split('/').any(|part| SKIPPED.contains(&part))
        && !["YYYY", "NNN", "XXX", "path/to/"].iter().any(|placeholder| word.contains(placeholder))
}

/// `example.com/app.js` and `Node.js/Next.js`, unless the project has such a folder.
fn starts_with_host(root: &Path, path: &str) -> bool {
    path.split_once('/').is_some_and(|(first, _)| {
        first.trim_start_matches('.').contains('.') && !root.join(first).exists()
    })
}
