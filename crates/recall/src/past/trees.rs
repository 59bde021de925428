//! Finds the working trees that a past session's paths are in, even those that are gone.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use memkit_agent::Action;
use memkit_agent::transcript::{PastCall, PastEventKind, Timeline};
use memkit_core::Env;
use memkit_pack::{Level, Project};

use crate::step::StepMaker;

pub(super) struct Trees<'a> {
    env: &'a Env,
    project: &'a Project,
    /// For the global pack, the project of each folder that a session was launched in.
    projects: HashMap<PathBuf, Project>,
}

/// Where a session was held.
pub(super) struct Place<'a> {
    pub launch: PathBuf,
    pub maker: StepMaker<'a>,
}

impl<'a> Trees<'a> {
    pub(super) fn new(env: &'a Env, project: &'a Project) -> Self {
        Self { env, project, projects: HashMap::new() }
    }

    pub(super) fn of_session(&mut self, launch: PathBuf, timeline: &Timeline) -> Place<'_> {
        let project = match self.project.level() {
            Level::Project => self.project,
            Level::Global => {
                let find = |launch: &PathBuf| Project::find(self.env, launch);
                self.projects.entry(launch.clone()).or_insert_with_key(find)
            }
        };
        let mut former = removed_worktrees(project, &launch, timeline);
        let roots = project.all_roots().unwrap_or_default();
        // The project has been moved since.
        if !roots.iter().chain(&former).any(|root| launch.starts_with(root)) {
            former.push(launch.clone());
        }
        Place { launch, maker: StepMaker::for_past(self.env, project).with_former_roots(former) }
    }
}

/// The project's root in each worktree that the session used, and that is gone.
fn removed_worktrees(project: &Project, launch: &Path, timeline: &Timeline) -> Vec<PathBuf> {
    let mut paths = vec![launch];
    for event in &timeline.events {
        let PastEventKind::Call(PastCall { call, folder, .. }) = &event.kind else { continue };
        paths.extend(folder.as_deref());
        paths.extend(call.actions.iter().filter_map(|action| match action {
            Action::Read(path) | Action::Change { path, .. } => Some(path.as_path()),
            Action::Run(_) => None,
        }));
    }
    paths.dedup();

    let tops: BTreeSet<&Path> = paths.into_iter().filter_map(worktree_of).collect();
    let top_of_root = project.root.ancestors().find(|folder| folder.join(".git").exists());
    let inside = top_of_root.and_then(|top| project.root.strip_prefix(top).ok());
    let removed = tops.into_iter().filter(|top| !top.exists());
    removed.map(|top| top.join(inside.unwrap_or(Path::new("")))).collect()
}

/// By custom, a worktree is `.worktrees/NAME`, or `worktrees/NAME` in a client's hidden folder.
fn worktree_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|top| {
        let mut above = top.iter().rev().skip(1).map(OsStr::to_str);
        match above.next().flatten() {
            Some(".worktrees") => true,
            Some("worktrees") => above.next().flatten().is_some_and(|name| name.starts_with('.')),
            _ => false,
        }
    })
}
