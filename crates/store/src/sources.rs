//! Which files make up a store.

use memkit_core::{Env, Problem, SourceId, paths};
use memkit_pack::Project;
use memkit_pack::scan::Scan;

use crate::client;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// What the hook searches.
    Live,
    Archive,
}

pub(crate) fn scan(env: &Env, project: &Project, scope: Scope) -> Scan {
    let mut scan = Scan::default();
    if scope == Scope::Archive {
        scan.archive(project);
        return scan;
    }
    if project.exists {
        scan.pack(project, SourceId::Project);
    }
    if !project.global {
        if env.config.join("memory").exists() {
            scan.pack(&Project::global(env, project.config.clone()), SourceId::Global);
        }
        for folder in client::searched_memory(env, project) {
            scan.folder(project, &folder, SourceId::AgentMemory);
        }
    }
    for folder in &project.config.sources {
        if !folder.is_dir() {
            scan.problems.push(Problem::unreadable(
                paths::slashed(folder),
                "is listed under `sources` but is not a folder",
                "correct the path in your config.toml",
            ));
        }
        scan.folder(project, folder, SourceId::Listed);
    }
    scan
}

/// The project's transcripts, those of its sub-folders and worktrees too, oldest first. For the
/// global pack, those of every project.
pub fn project_transcripts(
    env: &Env,
    project: &Project,
) -> Vec<memkit_agent::transcript::Transcript> {
    if !project.config.sessions {
        return Vec::new();
    }
    let mut roots = vec![project.root.clone()];
    if let Some(checkout) = &project.checkout {
        let inside = [&checkout.top, &checkout.main]
            .into_iter()
            .find_map(|top| project.root.strip_prefix(top).ok())
            .unwrap_or("".as_ref());
        roots.extend(
            checkout.worktrees().into_iter().map(|top| top.join(inside).components().collect()),
        );
    }
    let keepers = memkit_agent::ALL.iter().filter_map(|agent| agent.transcripts());
    let mut found: Vec<_> =
        keepers.flat_map(|keeper| keeper.find(env, (!project.global).then_some(&roots))).collect();
    memkit_agent::transcript::Transcript::sort(&mut found);
    found
}
