//! Lists the profile files in a folder.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use memkit_core::paths::{self, Fence, OutOfBounds};

pub(crate) struct File {
    /// The file name without its extension, in lower case.
    pub stem: String,
    /// The path that is shown to the user.
    pub source: String,
    /// The path with symlinks resolved, unless that is outside the fence.
    pub real: Result<PathBuf, OutOfBounds>,
}

/// The YAML files in `folder`, then those in its `common`. Their paths are shown from `root`.
pub(crate) fn list(folder: &Path, root: &Path, fence: &Fence) -> Vec<File> {
    let mut files = list_one(folder, root, fence);
    files.extend(list_one(&folder.join("common"), root, fence));
    files
}

fn list_one(folder: &Path, root: &Path, fence: &Fence) -> Vec<File> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    // The folder is resolved once, which covers every file in it but symlinks. A folder outside the
    // fence is not even listed.
    let Ok(real_folder) = fence.resolve(folder) else { return Vec::new() };

    let mut files = Vec::new();
    for entry in entries.flatten() {
        let Some(stem) = yaml_stem(&entry) else { continue };
        let Ok(file_type) = entry.file_type() else { continue };

        let path = entry.path();
        let real = if file_type.is_symlink() {
            fence.resolve(&path)
        } else {
            Ok(real_folder.join(entry.file_name()))
        };
        files.push(File { stem, source: paths::shown(root, &path), real });
    }

    files.sort_by(|one, other| one.source.cmp(&other.source));
    files
}

fn yaml_stem(entry: &DirEntry) -> Option<String> {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let stem = name.strip_suffix(".yaml").or_else(|| name.strip_suffix(".yml"))?;
    Some(stem.to_owned())
}
