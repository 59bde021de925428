//! A [`Reach`]: the files that a journal's record may lead to. A sandboxed agent can write the
//! journal, so a record must not steer a writer outside the sandbox to other places.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use memkit_core::Env;
use memkit_core::config::PROJECT_FILE;
use memkit_core::paths::{self, Fence};

use super::operation::{Operation, Step};
use crate::format::{cues, tended};
use crate::git::Checkout;
use crate::project::Project;
use crate::transaction::disk::content::Form;

/// What the user has asked a command to change.
#[derive(Clone, Copy, PartialEq)]
pub enum Mandate {
    /// The files of the project's entries.
    Memory,
    /// Any of the project's files, such as an agent's settings, but of git's only `exclude`.
    SetUp,
    /// Whatever a record names.
    Anything,
}

pub struct Reach<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    pub mandate: Mandate,
}

impl Reach<'_> {
    /// The files of `operation` that are out of reach, as a list for a message.
    pub fn exceeded_by(&self, operation: &Operation) -> Option<String> {
        if self.mandate == Mandate::Anything {
            return None;
        }
        let folders = self.folders();
        let beyond = operation.steps.iter().filter(|step| !self.has_step(&folders, step));
        let names: Vec<String> = beyond.map(|step| paths::slashed(&step.path)).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// Keeps `operation` from removing empty folders that are out of reach.
    pub(crate) fn confine_folders(&self, operation: &mut Operation) {
        let folders = self.folders();
        operation.folders.retain(|folder| inside(&folders, folder).is_some());
    }

    fn has_step(&self, folders: &[PathBuf], step: &Step) -> bool {
        let is_link = [step.before, step.after].iter().any(|file| file.form == Form::Link);
        let Some(path) = inside(folders, &step.path) else {
            let exclude = self.project.checkout.as_ref().map(Checkout::exclude);
            return self.mandate == Mandate::SetUp
                && !is_link
                && exclude.as_ref() == Some(&step.path);
        };
        self.mandate == Mandate::SetUp || !is_link && self.is_of_memory(path)
    }

    fn is_of_memory(&self, path: &Path) -> bool {
        let is_agents = |name: &OsStr| {
            self.env.agent_file_names.iter().any(|known| name.eq_ignore_ascii_case(known))
        };
        let is_markdown = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
        let is_known = [PROJECT_FILE, cues::FILE, tended::FILE].iter().any(|it| path.ends_with(it));
        (is_markdown || is_known) && !path.parent().into_iter().flatten().any(is_agents)
    }

    /// The project's fence, and the clone's other working trees, which have the same journal.
    fn folders(&self) -> Vec<PathBuf> {
        let mut folders = match &self.project.site().fence {
            Fence::Around(folders) => folders.clone(),
            Fence::Open => {
                let pack = self.project.pack_or_default();
                let own = pack.notes.iter().chain([&self.project.root]);
                own.filter_map(|folder| paths::real(folder)).collect()
            }
        };
        if let Some(checkout) = &self.project.checkout
            && let Some(git) = checkout.verified_common_dir()
        {
            let is_of_clone = |top: &PathBuf| {
                let tree = Checkout::find(top).filter(|tree| tree.top == *top);
                tree.and_then(|tree| tree.verified_common_dir()).as_ref() == Some(&git)
            };
            folders.extend(checkout.worktrees().into_iter().filter(is_of_clone));
        }
        folders
    }
}

/// `path` from the one of `folders` that has it. `None` if it leads through a symlink, or to git.
fn inside<'a>(folders: &[PathBuf], path: &'a Path) -> Option<&'a Path> {
    let real = paths::real(path.parent()?)?.join(path.file_name()?);
    // A worktree may be inside another, as in an agent's folder.
    let rests = folders.iter().filter_map(|folder| path.strip_prefix(folder).ok());
    let rest = rests.min_by_key(|rest| rest.as_os_str().len())?;
    (real == path && !rest.iter().any(|part| part.eq_ignore_ascii_case(".git"))).then_some(rest)
}
