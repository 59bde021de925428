//! A repository's branches, and its files as they are in a commit. All of this runs git.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use memkit_core::{disk, limits};

use crate::git::Checkout;

/// The usual names of the main branch, for a repository whose remote doesn't name one.
pub(crate) const MAIN_NAMES: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Clone, Debug, Hash)]
pub struct Branch {
    pub name: String,
    pub commit: String,
}

#[derive(Debug, Hash)]
pub struct Branches {
    /// The most recently changed first.
    pub local: Vec<Branch>,
    /// Those of the remote, with names such as `origin/main`.
    remote: Vec<Branch>,
    /// The name of the branch that the remote's `HEAD` points to.
    default: Option<String>,
}

impl Branches {
    /// `None` if git fails.
    pub fn of(checkout: &Checkout) -> Option<Self> {
        let lines = checkout.try_run_git(&[
            "for-each-ref",
            "--sort=-committerdate",
            "--format=%(refname) %(objectname) %(symref)",
            "refs/heads",
            "refs/remotes/origin",
        ])?;
        let mut branches = Self { local: Vec::new(), remote: Vec::new(), default: None };
        for line in &lines {
            let [name, commit, target] = line.split(' ').collect::<Vec<_>>()[..] else { continue };
            if let Some(name) = name.strip_prefix("refs/heads/") {
                branches.local.push(Branch { name: name.into(), commit: commit.into() });
            } else if let Some(default) = target.strip_prefix("refs/remotes/origin/") {
                branches.default = Some(default.into());
            } else if let Some(name) = name.strip_prefix("refs/remotes/") {
                branches.remote.push(Branch { name: name.into(), commit: commit.into() });
            }
        }
        Some(branches)
    }

    pub fn named(&self, name: &str) -> Option<&Branch> {
        self.local.iter().find(|branch| branch.name == name)
    }

    pub fn main(&self) -> Option<&Branch> {
        self.default.as_deref().into_iter().chain(MAIN_NAMES).find_map(|name| self.named(name))
    }

    /// The main branch as it was last fetched. A pull request is merged there first.
    pub(crate) fn remote_main(&self) -> Option<&Branch> {
        let name = format!("origin/{}", self.main()?.name);
        self.remote.iter().find(|branch| branch.name == name)
    }
}

/// Reads any number of files through one git process, which is started for the first.
pub(crate) struct CommittedFiles {
    checkout: Checkout,
    process: Option<(Child, BufReader<ChildStdout>)>,
    has_failed: bool,
}

impl CommittedFiles {
    pub(crate) fn of(checkout: &Checkout) -> Self {
        Self { checkout: checkout.clone(), process: None, has_failed: false }
    }

    /// The text of `file`, a path from the repository's top, if `commit` has it.
    pub(crate) fn read(&mut self, commit: &str, file: &str) -> Option<String> {
        if self.has_failed || file.contains('\n') {
            return None;
        }
        let bytes = self.request(&format!("{commit}:{file}\n"));
        self.has_failed = bytes.is_err();
        Some(disk::decode_text(&bytes.ok()??, file).ok()?.text)
    }

    /// Whether a file may have been reported as missing only because git failed.
    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }

    fn request(&mut self, line: &str) -> io::Result<Option<Vec<u8>>> {
        let (input, output) = self.pipes()?;
        input.write_all(line.as_bytes())?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        if header.ends_with(" missing\n") {
            return Ok(None);
        }
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
        let size = size.filter(|&size| size <= limits::LIST_BYTES);
        // A line end follows the content.
        let mut bytes = vec![0; size.ok_or(io::ErrorKind::InvalidData)? as usize + 1];
        output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }

    fn pipes(&mut self) -> io::Result<(&mut ChildStdin, &mut BufReader<ChildStdout>)> {
        let (child, output) = match &mut self.process {
            Some(process) => process,
            none => {
                let mut git = self.checkout.git(&["cat-file", "--batch"]);
                git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
                let mut child = git.spawn()?;
                let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
                none.insert((child, BufReader::new(output)))
            }
        };
        Ok((child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, output))
    }
}

impl Drop for CommittedFiles {
    fn drop(&mut self) {
        if let Some((mut child, output)) = self.process.take() {
            drop(output);
            _ = child.wait();
        }
    }
}
