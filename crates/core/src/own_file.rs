//! Writes memkit's own files, in folders that a sandboxed agent can write too.

use std::path::Path;
use std::{fs, io};

/// Writes one of memkit's own files. A symlink in its place is replaced, not followed.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    remove_link(path)?;
    fs::write(path, bytes)
}

/// Removes `path` if it is a symlink, as a sandboxed agent may leave among memkit's own files.
pub fn remove_link(path: &Path) -> io::Result<()> {
    if path.is_symlink() { fs::remove_file(path) } else { Ok(()) }
}
