//! Makes of a tool call the [`Step`] that rules are matched against, by resolving its paths.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use memkit_agent::{Action, Event, EventKind, ToolCall};
use memkit_core::{Env, ListKey, When, paths};
use memkit_rules::shell::Commands;
use memkit_rules::{Access, FilePath, Step};
use memkit_store::Store;

use crate::exchange::Exchange;
use crate::shell_files::{Changed, ShellFiles};

/// No system has longer paths.
const MAX_PARTS: usize = 256;
const MAX_PART_BYTES: usize = 1024;
/// Other projects are looked for in this many of the folders that a shell line changes.
const MAX_SHELL_FOLDERS: usize = 50;

pub(crate) fn of_call<'a>(exchange: &Exchange<'a>, call: &'a ToolCall) -> Step<'a> {
    let mut step = Step::new(&call.id, exchange.session.prompts);
    let same_reply = exchange.facts.same_reply.iter().filter(|(_, is_same)| **is_same);
    step.same_reply.extend(same_reply.map(|(id, _)| id.as_str()));

    let resolver = LazyCell::new(|| Resolver::new(exchange.store));
    let resolved = |path: &Path| resolver.resolve(&absolute(exchange.event, path));
    for action in &call.actions {
        match action {
            Action::Run(line) => step.add_shell_line(line),
            Action::Read(path) => step.files.push((Access::Read, resolved(path))),
            Action::Change { path, .. } => step.files.push((Access::Change, resolved(path))),
        }
    }
    let Exchange { store, event, .. } = *exchange;
    let lazy = LazyCell::new(move || (Resolver::new(store), shell_files(store.env, event, call)));
    step.locate = Some(Box::new(move |path| {
        let (resolver, files) = &*lazy;
        resolver.resolve(&files.absolute(path))
    }));
    if matches!(event.kind, EventKind::BeforeTool(_))
        && step.shell_changes().next().is_some()
        && (has_path_guard(store)
            || store.project.pack().is_some_and(|it| it.seed_file().is_some()))
    {
        let files = shell_files(store.env, event, call);
        add_shell_changes(&mut step, files, &resolver);
    }
    step
}

/// The folders, as far as they exist, in which `call` changes something.
pub(crate) fn changed_folders(env: &Env, event: &Event, call: &ToolCall) -> Vec<PathBuf> {
    let nearest = |path: PathBuf| path.ancestors().find(|it| it.is_dir()).map(Path::to_owned);
    let files = shell_files(env, event, call);
    let mut by_shell = BTreeSet::new();
    for commands in call.shell_lines().map(Commands::parse) {
        by_shell.extend(commands.changes().filter_map(|change| nearest(files.target(change))));
    }
    let by_tool = call.changed_files().filter_map(|path| nearest(absolute(event, path)));
    by_tool.chain(by_shell.into_iter().take(MAX_SHELL_FOLDERS)).collect()
}

fn shell_files<'a>(env: &'a Env, event: &Event, call: &ToolCall) -> ShellFiles<'a> {
    ShellFiles::new(env, absolute(event, call.shell_folder().unwrap_or(Path::new(""))))
}

fn has_path_guard(store: &Store) -> bool {
    let is_path_guard = |when: &When| when.guard.is_some() && !when[ListKey::Paths].is_empty();
    !store.triggered(|when| is_path_guard(when).then_some(())).is_empty()
}

fn add_shell_changes(step: &mut Step, mut files: ShellFiles, resolver: &Resolver) {
    let changed: Vec<Changed> = step.shell_changes().flat_map(|it| files.changed_by(it)).collect();
    for Changed { path, inside, is_removed } in changed {
        let file = resolver.resolve(&path);
        step.changed_by_shell.extend(inside.iter().map(|inside| file.join(inside)));
        if is_removed {
            let roots = resolver.roots.iter().filter(|root| root.starts_with(&path));
            step.removed_by_shell.extend(roots.map(|root| resolver.resolve(root)));
            step.removed_by_shell.push(file.clone());
        }
        step.changed_by_shell.push(file);
    }
}

/// Gives a path each form that a pattern may have.
struct Resolver {
    /// The project's root in each working tree. They may be nested, so the deepest is first.
    roots: Vec<PathBuf>,
    home: String,
}

impl Resolver {
    fn new(store: &Store) -> Self {
        let project = store.project;
        let mut roots = vec![project.working_root(), project.root.clone()];
        roots.extend(project.all_roots().into_iter().flatten());
        roots.sort_by_key(|root| Reverse(root.as_os_str().len()));
        Self { roots, home: paths::slashed(&store.env.home) }
    }

    fn resolve(&self, named: &Path) -> FilePath {
        let real = paths::real(named).unwrap_or_else(|| named.to_owned());
        let mut relative = Vec::new();
        for path in [named, &real] {
            let mut inside = self.roots.iter().filter_map(|root| path.strip_prefix(root).ok());
            relative.extend(inside.next().map(paths::slashed));
        }
        relative.dedup();
        FilePath { real, relative, absolute: paths::slashed(named), home: self.home.clone() }
    }
}

/// `file` tidied, and without the middle if no file could have so long a path.
pub(crate) fn absolute(event: &Event, path: &Path) -> PathBuf {
    let file = paths::normalize(&event.folder.join(path));
    let mut parts = file.iter().filter(|part| part.len() <= MAX_PART_BYTES);
    let last = parts.next_back();
    parts.take(MAX_PARTS - 1).chain(last).collect()
}
