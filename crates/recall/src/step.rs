//! Makes of a tool call the [`Step`] that rules are matched against, by resolving its paths.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use memkit_agent::{Action, Event, ToolCall};
use memkit_core::paths;
use memkit_rules::{Access, FilePath, Step};
use memkit_store::Store;

use crate::exchange::Exchange;

/// No system has longer paths.
const MAX_PARTS: usize = 256;
const MAX_PART_BYTES: usize = 1024;

pub(crate) fn of_call<'a>(exchange: &Exchange<'a>, call: &'a ToolCall) -> Step<'a> {
    let mut step = Step::new(&call.id, exchange.session.prompts);
    let same_reply = exchange.facts.same_reply.iter().filter(|(_, is_same)| **is_same);
    step.same_reply.extend(same_reply.map(|(id, _)| id.as_str()));

    let resolved = |path: &Path| resolve(exchange.store, absolute(exchange.event, path));
    for action in &call.actions {
        match action {
            Action::Run(line) => step.add_shell_line(line),
            Action::Read(path) => step.files.push((Access::Read, resolved(path))),
            Action::Change { path, .. } => step.files.push((Access::Change, resolved(path))),
        }
    }
    step
}

fn resolve(store: &Store, named: PathBuf) -> FilePath {
    let (env, project) = (store.env, store.project);
    let real = paths::real(&named).unwrap_or_else(|| named.clone());

    // A worktree may lie inside the main checkout, so the deepest root comes first.
    let mut roots = vec![project.working_root(), project.root.clone()];
    roots.extend(project.all_roots().into_iter().flatten());
    roots.sort_by_key(|root| Reverse(root.as_os_str().len()));
    let mut relative = Vec::new();
    for path in [&named, &real] {
        let mut inside = roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        relative.extend(inside.next().map(paths::slashed));
    }
    relative.dedup();
    FilePath { real, relative, absolute: paths::slashed(&named), home: paths::slashed(&env.home) }
}

/// `file` tidied, and without the middle if no file could have so long a path.
pub(crate) fn absolute(event: &Event, path: &Path) -> PathBuf {
    let file = paths::normalize(&event.folder.join(path));
    let mut parts = file.iter().filter(|part| part.len() <= MAX_PART_BYTES);
    let last = parts.next_back();
    parts.take(MAX_PARTS - 1).chain(last).collect()
}
