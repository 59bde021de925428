//! What stays of a directory when it is renamed, and differs in one that later takes its place.

use std::path::Path;
use std::time::UNIX_EPOCH;

use memkit_core::paths;

/// The directory's time of creation, and its inode.
pub(crate) fn identity(directory: &Path) -> String {
    let Ok(metadata) = directory.metadata() else { return String::new() };
    let created = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let identity = created.unwrap_or_default().as_nanos().to_string();
    #[cfg(unix)]
    let identity = format!("{identity} {}", std::os::unix::fs::MetadataExt::ino(&metadata));
    identity
}

/// Like [`identity`], to look a directory up by. Inodes are reused, so on a file system that keeps
/// no time of creation, or no inode, the path is part of it.
pub(super) fn lookup_key(directory: &Path) -> String {
    match directory.metadata().and_then(|metadata| metadata.created()) {
        Ok(_) if cfg!(unix) => identity(directory),
        _ => identity(directory) + &paths::slashed(directory),
    }
}
