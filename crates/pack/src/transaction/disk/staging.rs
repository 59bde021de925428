//! Replaces files: all new ones are written beside the old, and then each takes its place in one
//! step. So a full disk changes nothing.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use memkit_core::{disk, limits};
use tempfile::TempPath;

use super::content::{Content, Form};
use super::{delta, system};

const PREFIX: &str = ".memkit-";
const SUFFIX: &str = ".tmp";
/// How often a late edit is merged anew with a file that keeps changing.
const MAX_ATTEMPTS: usize = 10;

/// One file before and after, byte for byte.
#[derive(Clone)]
pub(crate) struct Rewrite {
    /// The path as messages give it.
    pub name: String,
    /// The canonical path.
    pub path: PathBuf,
    pub before: Content,
    pub after: Content,
    /// The permissions for a new file, and the most that an existing one keeps.
    pub mode: Option<u32>,
}

#[derive(Debug)]
pub enum CommitError {
    /// A file is no longer as it was read. Editors take no lock.
    Outdated,
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for CommitError {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

/// Why not all files were written, and how many were.
pub(crate) struct Stopped {
    pub error: CommitError,
    pub written: usize,
}

/// Stages all `rewrites`, asks `may_start` with the temporary paths, and renames each into place.
pub(crate) fn write_all(
    rewrites: &[Rewrite],
    may_start: impl FnOnce(Vec<Option<PathBuf>>) -> bool,
) -> Result<(), Stopped> {
    let staged = stage_all(rewrites)
        .map_err(|error| Stopped { error: CommitError::Failed(error), written: 0 })?;
    if !may_start(staged.iter().map(|file| file.as_deref().map(Path::to_owned)).collect()) {
        return Err(Stopped { error: CommitError::Outdated, written: 0 });
    }

    for (written, (rewrite, staged)) in rewrites.iter().zip(staged).enumerate() {
        let failed = |error: io::Error, written: usize| Stopped {
            error: anyhow::Error::from(error).context(rewrite.failure()).into(),
            written,
        };
        match put_in_place(rewrite, staged).map_err(|error| failed(error, written))? {
            Placed::No => return Err(Stopped { error: CommitError::Outdated, written }),
            Placed::Yes => {}
            Placed::OverEdit(old) => {
                keep_late_edit(rewrite, old).map_err(|error| failed(error, written + 1))?;
            }
        }
        system::crash_point();
    }
    for folder in folders_of(rewrites.iter().map(|rewrite| rewrite.path.as_path())) {
        // Only Unix can sync a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

fn stage_all(rewrites: &[Rewrite]) -> anyhow::Result<Vec<Option<TempPath>>> {
    let mut staged = Vec::new();
    for rewrite in rewrites {
        staged.push(stage(rewrite).with_context(|| rewrite.failure())?);
        system::crash_point();
    }
    let files =
        rewrites.iter().zip(&staged).filter(|(rewrite, _)| rewrite.after.form == Form::File);
    let files: Vec<&Path> = files.filter_map(|(_, file)| file.as_deref()).collect();
    system::sync_files(&files).context("can't write to the disk")?;
    Ok(staged)
}

/// Removes what a killed writer left in `folder`. Call it only while holding the lock.
pub(crate) fn sweep(folder: &Path) {
    for entry in disk::entries(folder) {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            // A leftover file does no harm.
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Removes those of `folders` that are empty.
pub(crate) fn prune(folders: &[PathBuf]) {
    for folder in folders {
        _ = fs::remove_dir(folder);
    }
}

pub(crate) fn folders_of<'a>(files: impl Iterator<Item = &'a Path>) -> BTreeSet<&'a Path> {
    files.filter_map(Path::parent).collect()
}

impl Rewrite {
    fn failure(&self) -> String {
        format!("can't write {}", self.name)
    }
}

/// The new content under a temporary name, or `None` if the file is to go.
fn stage(rewrite: &Rewrite) -> io::Result<Option<TempPath>> {
    let Rewrite { path, after, mode, .. } = rewrite;
    if !after.exists() {
        return Ok(None);
    }
    if after.bytes.len() as u64 > limits::LIST_BYTES {
        return Err(io::Error::other(
            "it would pass the limit of 64 MiB; run `memkit tidy`, or move part of it to another \
            file",
        ));
    }
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    if after.form == Form::Link {
        let target = String::from_utf8_lossy(&after.bytes);
        let link = builder.make_in(folder, |link| system::symlink(Path::new(&*target), link))?;
        return Ok(Some(link.into_temp_path()));
    }

    let old: Option<Metadata> = fs::metadata(path).ok();
    let mut temporary =
        builder.make_in(folder, |name| system::create_like(name, old.as_ref(), *mode))?;
    temporary.as_file_mut().write_all(&after.bytes)?;
    Ok(Some(temporary.into_temp_path()))
}

enum Placed {
    /// The file is no longer as it was read, and nothing was done.
    No,
    Yes,
    /// Between our last look and the rename, somebody wrote to the file that was replaced.
    OverEdit(File),
}

fn put_in_place(rewrite: &Rewrite, staged: Option<TempPath>) -> io::Result<Placed> {
    let Rewrite { path, before, .. } = rewrite;
    let stamp = |file: &File| file.metadata().ok().map(|now| (now.len(), now.modified().ok()));
    let old = if before.form == Form::File { File::open(path).ok() } else { None };
    let first_stamp = old.as_ref().and_then(stamp);
    if !before.is_at(path) {
        return Ok(Placed::No);
    }
    match staged {
        Some(mut temporary) => {
            system::with_retries(|| fs::rename(&temporary, path))?;
            temporary.disable_cleanup(true);
        }
        None => system::with_retries(|| fs::remove_file(path))?,
    }
    Ok(old.filter(|old| stamp(old) != first_stamp).map_or(Placed::Yes, Placed::OverEdit))
}

/// Merges the edit in `replaced` into the new file. Where that can't be done, the person's version
/// wins.
fn keep_late_edit(rewrite: &Rewrite, replaced: File) -> io::Result<()> {
    let (mut base, mut edited) = (rewrite.before.clone(), content_of(replaced)?);
    for _ in 0..MAX_ATTEMPTS {
        let before = Content::read(&rewrite.path)?;
        let after = delta::merge(&base, &edited, &before).unwrap_or_else(|| edited.clone());
        let again = Rewrite { before, after, ..rewrite.clone() };
        match put_in_place(&again, stage(&again)?)? {
            Placed::No => {}
            Placed::Yes => return Ok(()),
            Placed::OverEdit(replaced) => (base, edited) = (again.before, content_of(replaced)?),
        }
    }
    Err(io::Error::other("another program keeps changing it"))
}

fn content_of(mut file: File) -> io::Result<Content> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(Content::file(bytes))
}
