//! Temporary files, each of which is ready to take another's place in one step.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::Path;

use memkit_core::{disk, limits};
use tempfile::{NamedTempFile, TempPath};

use super::lock::Lock;

const PREFIX: &str = ".memkit-";
const SUFFIX: &str = ".tmp";

/// Writes `bytes` to a file beside `target`, with the owner and the permissions that `target` has.
pub(super) fn stage(target: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    if bytes.len() as u64 > limits::LIST_BYTES {
        return Err(io::Error::other(
            "it would pass the limit of 64 MiB; run `memkit tidy`, or move part of it to another \
            file",
        ));
    }
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;

    let old = fs::metadata(target).ok();
    let mut temporary = create(folder, old.as_ref())?;
    temporary.as_file_mut().write_all(bytes)?;
    let file = temporary.as_file();
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            _ = fchown(file, Some(old.uid()), Some(old.gid()));
        }
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    Ok(temporary.into_temp_path())
}

/// A stand-in for the `old` file is private until it has that file's permissions. A new file gets
/// what the user's umask gives.
fn create(folder: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    let mode = if old.is_some() { 0o600 } else { 0o666 };
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _: u32 = mode;
    builder.prefix(PREFIX).suffix(SUFFIX).tempfile_in(folder)
}

/// Removes what a killed writer left. While we hold the lock, no live one has a file here.
pub(super) fn sweep(folder: &Path, _lock: &Lock) {
    for entry in disk::entries(folder) {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            // One that stays does no harm.
            _ = fs::remove_file(entry.path());
        }
    }
}

/// The bytes of a file, or `None` if there is no such file.
pub(super) fn on_disk(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match disk::read_bytes(path, limits::LIST_BYTES) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
