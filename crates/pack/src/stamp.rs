//! What tells, without reading a file, whether it has changed.

use std::fs::Metadata;
use std::time::{SystemTime, UNIX_EPOCH};

use memkit_core::hash;

#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// Of the size, the times and the inode.
    pub digest: u64,
    /// When anything about the file last changed. Unlike its modification time, no tool sets this.
    pub changed: SystemTime,
    pub bytes: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        let changed = changed(metadata);
        let parts = [metadata.len(), nanoseconds(modified), nanoseconds(changed), inode(metadata)];
        Self {
            digest: hash(parts.map(u64::to_le_bytes).as_flattened()),
            changed,
            bytes: metadata.len(),
        }
    }
}

/// Since 1970.
pub fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

#[cfg(unix)]
fn changed(metadata: &Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().max(0) as u64;
    UNIX_EPOCH + std::time::Duration::new(seconds, metadata.ctime_nsec() as u32)
}

#[cfg(not(unix))]
fn changed(metadata: &Metadata) -> SystemTime {
    metadata.modified().unwrap_or(UNIX_EPOCH).max(metadata.created().unwrap_or(UNIX_EPOCH))
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
fn inode(_metadata: &Metadata) -> u64 {
    0
}
