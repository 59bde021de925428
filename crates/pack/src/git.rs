//! The repository around a project. What the hook needs is read from git's own files, since
//! running git would be too slow.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use memkit_core::{disk, limits, paths};

use crate::stamp::Stamp;

const MAX_POINTER_BYTES: u64 = 4096;
/// What `HEAD` names in a repository that keeps its branches in a reftable.
const IN_REFTABLE: &str = ".invalid";

#[derive(Clone, Debug)]
pub struct Checkout {
    /// The top of the working tree in use.
    pub top: PathBuf,
    /// The top of the main working tree, which differs from `top` in a linked worktree.
    pub main: PathBuf,
    /// Git's own folder, which all the working trees share.
    pub(crate) common: PathBuf,
}

impl Checkout {
    pub(crate) fn find(start: &Path) -> Option<Self> {
        let top = start.ancestors().find(|folder| paths::is_present(&folder.join(".git")))?;
        let common = common_dir(top).unwrap_or_else(|| top.join(".git"));
        // A bare repository has no main working tree.
        let main = if common.ends_with(".git") { common.parent().unwrap_or(top) } else { top };
        Some(Self { top: top.to_owned(), main: main.to_owned(), common })
    }

    /// The folder that stands for the repository in all its working trees.
    pub fn home(&self) -> &Path {
        if self.common.ends_with(".git") { &self.main } else { &self.common }
    }

    /// The parent folder, if this checkout belongs to the project there: it is a submodule, or just
    /// the empty `.git` that a sandbox shows in its working folder.
    pub(crate) fn parent_project(&self) -> Option<&Path> {
        let dot_git = self.top.join(".git");
        let is_part = match read_pointer(&dot_git) {
            Some(line) => line.is_empty() || line.replace('\\', "/").contains("/modules/"),
            None => disk::entries(&dot_git).next().is_none(),
        };
        if is_part { self.top.parent() } else { None }
    }

    /// Git's common folder, unless the only evidence for it is a `.git` file or link, which anybody
    /// could have put in an archive.
    pub(crate) fn verified_common_dir(&self) -> Option<PathBuf> {
        if self.common.symlink_metadata().is_ok_and(|common| common.is_dir()) {
            return paths::is_present(&self.common.join("HEAD")).then(|| self.common.clone());
        }
        // The settings of a submodule point back at it.
        let folder = paths::real(&self.git_dir())?;
        let settings = disk::read_bytes(&folder.join("config"), limits::NOTE_BYTES).ok()?;
        let settings = disk::decode(&settings);
        let tree = settings.lines().find_map(|line| line.trim().strip_prefix("worktree = "))?;
        (paths::real(&folder.join(tree))? == self.top).then_some(folder)
    }

    /// The first address that the repository fetches from, spelled the same for SSH and HTTPS.
    pub(crate) fn remote(&self) -> Option<String> {
        let settings = disk::read_bytes(&self.common.join("config"), limits::NOTE_BYTES).ok()?;
        let settings = disk::decode(&settings).to_lowercase();
        let mut lines =
            settings.lines().map(str::trim).skip_while(|line| !line.starts_with("[remote"));
        let url = lines.find_map(|line| line.strip_prefix("url = "))?;
        let address = url.rsplit("://").next()?.rsplit('@').next()?.replace(':', "/");
        Some(address.trim_end_matches('/').trim_end_matches(".git").to_owned())
    }

    /// Git's name for the working tree in use, if that is a linked one.
    pub(crate) fn worktree_name(&self) -> Option<String> {
        let record = linked_git_dir(&self.top).filter(|record| is_worktree_record(record))?;
        Some(record.file_name()?.to_string_lossy().into_owned())
    }

    /// The rules for ignoring files that belong to this clone alone.
    pub fn exclude(&self) -> PathBuf {
        let folder = if self.common.is_file() { &self.git_dir() } else { &self.common };
        folder.join("info/exclude")
    }

    /// Git's list of the files that it tracks in the working tree in use.
    pub(crate) fn index(&self) -> PathBuf {
        self.git_dir().join("index")
    }

    /// Git's log of where `HEAD` has been in the working tree in use.
    pub(crate) fn reflog(&self) -> PathBuf {
        self.git_dir().join("logs/HEAD")
    }

    /// The same repository, with the working tree at `top` in use.
    pub(crate) fn in_tree(&self, top: PathBuf) -> Self {
        Self { top, ..self.clone() }
    }

    /// The branch that is checked out, or is being rebased.
    pub(crate) fn branch(&self) -> Option<String> {
        match self.branch_in_files()? {
            name if name == IN_REFTABLE => self.run_git(&["branch", "--show-current"]).pop(),
            name => Some(name),
        }
    }

    /// Like [`Self::branch`], but `None` where only running git would tell.
    pub(crate) fn named_branch(&self) -> Option<String> {
        self.branch_in_files().filter(|name| name != IN_REFTABLE)
    }

    /// Whether a rebase has stopped midway, so that the working tree has only a part of its branch.
    pub(crate) fn is_rebasing(&self) -> bool {
        ["rebase-merge", "rebase-apply"].iter().any(|name| self.git_dir().join(name).exists())
    }

    /// Tells a linked working tree from an earlier one at the same path.
    pub(crate) fn tree_mark(&self) -> u64 {
        let pointer = self.top.join(".git").metadata().ok().filter(|file| file.is_file());
        pointer.map_or(0, |file| Stamp::of(&file).digest)
    }

    fn branch_in_files(&self) -> Option<String> {
        let folder = self.git_dir();
        let named = |file: &str| {
            let line = read_pointer(&folder.join(file))?;
            Some(line.trim_start_matches("ref: ").strip_prefix("refs/heads/")?.to_owned())
        };
        ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"].into_iter().find_map(named)
    }

    pub fn tracks(&self, file: &Path) -> bool {
        !self.run_git(&["ls-files", "--", &paths::slashed(file)]).is_empty()
    }

    /// The first tracked file at or below `places` that a sparse checkout leaves out.
    pub(crate) fn first_left_out(&self, places: &[PathBuf]) -> Option<String> {
        if !self.git_dir().join("info/sparse-checkout").exists() {
            return None;
        }
        let places: Vec<String> = places
            .iter()
            .filter(|place| place.starts_with(&self.top))
            .map(|place| paths::slashed(place))
            .collect();
        let arguments =
            ["ls-files", "-t", "--"].into_iter().chain(places.iter().map(String::as_str));
        let listed =
            if places.is_empty() { Vec::new() } else { self.run_git(&Vec::from_iter(arguments)) };
        listed.iter().find_map(|line| line.strip_prefix("S ")).map(str::to_owned)
    }

    /// The lines that git prints in the working tree in use. If it fails, there are none.
    pub fn run_git(&self, arguments: &[&str]) -> Vec<String> {
        self.try_run_git(arguments).unwrap_or_default()
    }

    /// Like [`Self::run_git`], but `None` if git fails.
    pub fn try_run_git(&self, arguments: &[&str]) -> Option<Vec<String>> {
        let output = self.git(arguments).output().ok().filter(|output| output.status.success())?;
        Some(disk::decode(&output.stdout).lines().map(str::to_owned).collect())
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.arg("--literal-pathspecs");
        git.args(["-c", "core.fsmonitor=false", "-c", "core.quotePath=false"]);
        git.args(arguments).current_dir(&self.top).stdin(Stdio::null());
        git
    }

    /// Git's folder for the working tree in use.
    pub(crate) fn git_dir(&self) -> PathBuf {
        linked_git_dir(&self.top).unwrap_or_else(|| self.top.join(".git"))
    }

    /// Whichever of `top` and `main` contains `path`.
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

/// The folder of the repository that the working tree around `folder` says it belongs to. Anybody
/// could have written that, so it proves nothing.
pub(crate) fn claimed_repository(folder: &Path, checkout: Option<&Checkout>) -> Option<PathBuf> {
    if let Some(git) = checkout.map(Checkout::git_dir) {
        return paths::real(if is_worktree_record(&git) { git.parent()?.parent()? } else { &git });
    }
    // In a Jujutsu workspace, `.jj/repo` is a file that names the first workspace's folder.
    let jj = folder.ancestors().map(|top| top.join(".jj")).find(|jj| jj.is_dir())?;
    let repository = follow(&jj, "repo").unwrap_or_else(|| jj.join("repo"));
    paths::real(&follow(&repository.join("store"), "git_target").unwrap_or(repository))
}

fn is_worktree_record(folder: &Path) -> bool {
    folder.parent().is_some_and(|parent| parent.ends_with("worktrees"))
}

/// Git's shared folder, if `top` is a linked working tree. There `.git` is a file that names git's
/// record of it, in `MAIN/.git/worktrees/NAME`.
fn common_dir(top: &Path) -> Option<PathBuf> {
    let record = linked_git_dir(top)?;

    // The record must point back, or any folder could claim to be a worktree.
    if paths::real(&follow(&record, "gitdir")?)? != top.join(".git") {
        return None;
    }
    let common = paths::real(&follow(&record, "commondir")?)?;
    paths::real(&record)?.starts_with(&common).then_some(common)
}

/// The folder that the `.git` file in `top` points to.
fn linked_git_dir(top: &Path) -> Option<PathBuf> {
    Some(top.join(read_pointer(&top.join(".git"))?.strip_prefix("gitdir:")?.trim()))
}

/// Where the file `name` in `folder` points.
fn follow(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(read_pointer(&folder.join(name))?))
}

/// The one line of a file in which git points at another.
pub(crate) fn read_pointer(file: &Path) -> Option<String> {
    Some(disk::decode(&disk::read_bytes(file, MAX_POINTER_BYTES).ok()?).trim().to_owned())
}
