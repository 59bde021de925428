//! A [`Stamp`] tells whether a file has changed, without reading it.

use std::fs::Metadata;
use std::time::{SystemTime, UNIX_EPOCH};

use memkit_core::hash;

#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// A hash of the size, the times and the inode.
    pub digest: u64,
    /// When anything about the file last changed. Unlike its modification time, no tool sets this.
    pub changed: SystemTime,
    pub bytes: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        let (changed, inode) = change_time_and_inode(metadata);
        let parts = [metadata.len(), nanoseconds(modified), nanoseconds(changed), inode];
        let digest = hash(parts.map(u64::to_le_bytes).as_flattened());
        Self { digest, changed, bytes: metadata.len() }
    }
}

/// Nanoseconds since the Unix epoch.
pub fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

#[cfg(unix)]
fn change_time_and_inode(metadata: &Metadata) -> (SystemTime, u64) {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().max(0) as u64;
    (UNIX_EPOCH + std::time::Duration::new(seconds, metadata.ctime_nsec() as u32), metadata.ino())
}

#[cfg(not(unix))]
fn change_time_and_inode(metadata: &Metadata) -> (SystemTime, u64) {
    (metadata.modified().unwrap_or(UNIX_EPOCH).max(metadata.created().unwrap_or(UNIX_EPOCH)), 0)
}
