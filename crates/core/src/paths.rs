//! Paths: tidying them, showing them, and keeping a repository's symlinks inside it.

use std::path::{Component, Path, PathBuf};

/// No real path has more parts than this.
const DEEPEST: usize = 256;

/// Resolves `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}

/// Where `path` really is, even if it doesn't exist yet. `None` for a broken or looping symlink.
pub fn real(path: &Path) -> Option<PathBuf> {
    match dunce::canonicalize(path) {
        Ok(real) => Some(real),
        Err(_) if path.symlink_metadata().is_ok() || path.components().count() > DEEPEST => None,
        Err(_) => Some(real(path.parent()?)?.join(path.file_name()?)),
    }
}

/// `path` with forward slashes, from `root` if it is inside.
pub fn shown(root: &Path, path: &Path) -> String {
    slashed(path.strip_prefix(root).unwrap_or(path))
}

pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The folders that a set of files may lead to. The user's own files have no fence.
#[derive(Clone, Debug, Default)]
pub struct Fence(Option<Vec<PathBuf>>);

impl Fence {
    pub const NONE: Self = Self(None);

    pub fn around(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(Some(folders.into_iter().collect()))
    }

    /// The real place of `path`, or why it is out of bounds.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, &'static str> {
        let real = real(path).ok_or("it is a symlink that leads nowhere")?;
        let Some(folders) = &self.0 else { return Ok(real) };
        let inside = folders.iter().find_map(|folder| real.strip_prefix(folder).ok());
        let inside = inside.ok_or("it leads outside the repository")?;
        if inside.components().any(|part| part.as_os_str().eq_ignore_ascii_case(".git")) {
            return Err("it leads into git's own folder");
        }
        // A committed `x.md` that points at `.env` would bring in a file that was never shared.
        if real.extension() != path.extension() && real.is_file() {
            return Err("it is a symlink to another kind of file");
        }
        Ok(real)
    }
}

/// The remedy for anything that a [`Fence`] refuses.
pub const FENCE_REMEDY: &str =
    "put the real file there, or name its folder under `trust` in your config.toml";
