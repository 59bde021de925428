//! Paths: tidying them, showing them, and keeping a repository's symlinks inside it.

use std::path::{Component, Path, PathBuf};

use crate::problem::Problem;

/// No real path has more parts than this.
const MAX_DEPTH: usize = 256;

/// The last part of a path as ids have it.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The words of the file's name: `use-pnpm` for `use-pnpm.md`, and for a team's
/// `use-pnpm.5c1f09.md`.
pub fn untagged(path: &str) -> &str {
    let is_tag = |tag: &str| tag.len() == 6 && tag.bytes().all(|digit| digit.is_ascii_hexdigit());
    match stem(path).rsplit_once('.') {
        Some((words, tag)) if is_tag(tag) => words,
        _ => stem(path),
    }
}

/// Resolves `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => {
                normal.pop();
            }
            part => normal.push(part),
        }
    }
    normal
}

/// Canonicalizes `path`, even if it doesn't exist yet. `None` for a broken or looping symlink.
pub fn real(path: &Path) -> Option<PathBuf> {
    if let Ok(real) = dunce::canonicalize(path) {
        return Some(real);
    }
    if is_present(path) || path.components().count() > MAX_DEPTH {
        return None;
    }
    Some(real(path.parent()?)?.join(path.file_name()?))
}

/// Like `Path::exists`, but also true for a broken symlink.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// `path` with forward slashes, from `root` if it is inside.
pub fn shown(root: &Path, path: &Path) -> String {
    slashed(path.strip_prefix(root).unwrap_or(path))
}

pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The folders that a set of files may lead to.
#[derive(Clone, Debug)]
pub enum Fence {
    /// The user's own files may lead anywhere.
    Open,
    Around(Vec<PathBuf>),
}

/// Why a [`Fence`] refuses a path.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum OutOfBounds {
    #[strum(to_string = "it is a symlink that leads nowhere")]
    BrokenLink,
    #[strum(to_string = "it leads outside the repository")]
    Outside,
    #[strum(to_string = "it leads into git's own folder")]
    InGit,
    #[strum(to_string = "it is a symlink to another kind of file")]
    OtherKind,
}

impl Fence {
    /// The canonical form of `path`, or why it is out of bounds.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, OutOfBounds> {
        let real = real(path).ok_or(OutOfBounds::BrokenLink)?;
        let Self::Around(folders) = self else { return Ok(real) };

        let inside = folders.iter().find_map(|folder| real.strip_prefix(folder).ok());
        let inside = inside.ok_or(OutOfBounds::Outside)?;
        if inside.components().any(|part| part.as_os_str().eq_ignore_ascii_case(".git")) {
            return Err(OutOfBounds::InGit);
        }
        // A committed `x.md` that points at `.env` would bring in a file that was never shared.
        let kind = |path: &Path| path.extension().or(path.file_name()).map(ToOwned::to_owned);
        if kind(&real) != kind(path) && real.is_file() {
            return Err(OutOfBounds::OtherKind);
        }
        Ok(real)
    }
}

impl OutOfBounds {
    pub const REMEDY: &str =
        "put the real file there, or name its folder under `trust` in your config.toml";

    /// The problem to report for the file shown as `name`, which is therefore not read.
    pub fn problem(self, name: impl Into<String>) -> Problem {
        Problem::unreadable(name, format!("is not read: {self}"), Self::REMEDY)
    }
}
