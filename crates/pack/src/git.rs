//! The repository around a project. What the hook needs is read from git's own files, since
//! running git would be too slow.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use memkit_core::{disk, limits, paths};

const POINTER_BYTES: u64 = 4096;
/// What `HEAD` names in a repository that keeps its branches in a reftable.
const IN_REFTABLE: &str = ".invalid";

#[derive(Clone, Debug)]
pub struct Checkout {
    /// The top of the working tree in use.
    pub top: PathBuf,
    /// The top of the main one, which differs in a worktree.
    pub main: PathBuf,
    /// Git's own folder, which all the working trees share.
    common: PathBuf,
}

impl Checkout {
    pub(crate) fn find(start: &Path) -> Option<Self> {
        let top = start.ancestors().find(|folder| paths::is_present(&folder.join(".git")))?;
        let common = common_folder(top).unwrap_or_else(|| top.join(".git"));
        // A bare repository has no main working tree.
        let main = common.parent().filter(|_| common.ends_with(".git")).unwrap_or(top).to_owned();
        Some(Self { top: top.to_owned(), main, common })
    }

    /// The folder that stands for the repository in all its working trees.
    pub fn home(&self) -> &Path {
        if self.common.ends_with(".git") { &self.main } else { &self.common }
    }

    /// The folder above it, if it is a part of what is there: a submodule, or no repository at all
    /// but the empty `.git` that a sandbox shows in its working folder.
    pub(crate) fn folder_around(&self) -> Option<&Path> {
        let dot_git = self.top.join(".git");
        let is_part = match pointer(&dot_git) {
            Some(pointer) => pointer.is_empty() || pointer.replace('\\', "/").contains("/modules/"),
            None => disk::entries(&dot_git).next().is_none(),
        };
        self.top.parent().filter(|_| is_part)
    }

    pub(crate) fn common(&self) -> &Path {
        &self.common
    }

    /// Git's folder for all the working trees, unless all that speaks for it is a `.git` file,
    /// which anybody could have put in an archive.
    pub(crate) fn proven_folder(&self) -> Option<PathBuf> {
        if self.common.is_dir() {
            return paths::is_present(&self.common.join("HEAD")).then(|| self.common.clone());
        }
        // The settings of a submodule point back at it.
        let folder = paths::real(&self.folder_of_tree())?;
        let settings = disk::read_bytes(&folder.join("config"), limits::NOTE_BYTES).ok()?;
        let settings = disk::decode(&settings);
        let tree = settings.lines().find_map(|line| line.trim().strip_prefix("worktree = "))?;
        (paths::real(&folder.join(tree))? == self.top).then_some(folder)
    }

    /// The rules for ignoring files that belong to this clone alone.
    pub fn exclude(&self) -> PathBuf {
        let folder = if self.common.is_file() { &self.folder_of_tree() } else { &self.common };
        folder.join("info/exclude")
    }

    /// Git's list of the files that it tracks in the working tree in use.
    pub(crate) fn index(&self) -> PathBuf {
        self.folder_of_tree().join("index")
    }

    /// The branch that is checked out, or is being rebased.
    pub(crate) fn branch(&self) -> Option<String> {
        let folder = self.folder_of_tree();
        let named = |file: &str| {
            let line = pointer(&folder.join(file))?;
            Some(line.trim_start_matches("ref: ").strip_prefix("refs/heads/")?.to_owned())
        };
        let files = ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"];
        match files.into_iter().find_map(named)? {
            name if name == IN_REFTABLE => self.run_git(&["branch", "--show-current"]).pop(),
            name => Some(name),
        }
    }

    /// The lines that git prints in the working tree in use. If it fails, there are none.
    pub fn run_git(&self, arguments: &[&str]) -> Vec<String> {
        self.try_run_git(arguments).unwrap_or_default()
    }

    /// The same, with `None` if it fails.
    pub fn try_run_git(&self, arguments: &[&str]) -> Option<Vec<String>> {
        let mut git = Command::new("git");
        git.args([
            "--literal-pathspecs",
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.quotePath=false",
        ]);
        let output = git.args(arguments).current_dir(&self.top).stdin(Stdio::null()).output();
        let output = output.ok().filter(|output| output.status.success())?;
        Some(disk::decode(&output.stdout).lines().map(str::to_owned).collect())
    }

    /// Git's folder for the working tree in use.
    fn folder_of_tree(&self) -> PathBuf {
        let dot_git = self.top.join(".git");
        let elsewhere = pointer(&dot_git)
            .and_then(|line| Some(self.top.join(line.strip_prefix("gitdir:")?.trim())));
        elsewhere.unwrap_or(dot_git)
    }

    /// The one of its two tops that holds `path`.
    pub fn top_of(&self, path: &Path) -> Option<&Path> {
        [&self.top, &self.main].into_iter().map(PathBuf::as_path).find(|top| path.starts_with(top))
    }

    /// The tops of all the repository's working trees.
    pub(crate) fn worktrees(&self) -> Vec<PathBuf> {
        let mut tops = vec![self.main.clone()];
        for record in disk::entries(&self.common.join("worktrees")) {
            if let Some(dot_git) = follow(&record.path(), "gitdir") {
                tops.extend(paths::normalize(&dot_git).parent().map(Path::to_owned));
            }
        }
        tops
    }
}

/// Git's shared folder, if `top` is a linked working tree. There `.git` is a file that names git's
/// record of it, in `MAIN/.git/worktrees/NAME`.
fn common_folder(top: &Path) -> Option<PathBuf> {
    let dot_git = top.join(".git");
    let record = top.join(pointer(&dot_git)?.strip_prefix("gitdir:")?.trim());

    // The record must point back, or any folder could claim to be a worktree.
    if paths::real(&follow(&record, "gitdir")?)? != dot_git {
        return None;
    }
    let common = paths::real(&follow(&record, "commondir")?)?;
    paths::real(&record)?.starts_with(&common).then_some(common)
}

/// Where the file `name` in `folder` points.
fn follow(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(pointer(&folder.join(name))?))
}

/// The one line of a file in which git points at another.
fn pointer(file: &Path) -> Option<String> {
    Some(disk::decode(&disk::read_bytes(file, POINTER_BYTES).ok()?).trim().to_owned())
}
