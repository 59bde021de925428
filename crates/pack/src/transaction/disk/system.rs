//! The platform-specific parts of writing files.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::Duration;

/// On Windows a virus scanner holds a new file open for a moment, and nothing can replace it then.
const RETRIES: u32 = if cfg!(windows) { 8 } else { 0 };
const FIRST_PAUSE: Duration = Duration::from_millis(10);

/// Retries `action` with backoff, for a few seconds in all, where a failure may be transient.
pub(super) fn with_retries(action: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let mut pauses = (0..).map(|attempt| FIRST_PAUSE * (1 << attempt)).take(RETRIES as usize);
    loop {
        match (action(), pauses.next()) {
            (Err(error), Some(pause)) if error.kind() != io::ErrorKind::NotFound => {
                std::thread::sleep(pause);
            }
            (outcome, _) => return outcome,
        }
    }
}

/// Waits until `files` are on the disk.
pub(super) fn sync_files(files: &[&Path]) -> io::Result<()> {
    // Thousands of files, each synced by itself, would take a minute.
    #[cfg(target_os = "linux")]
    if files.len() > 32 {
        let folders: std::collections::BTreeSet<&Path> =
            files.iter().filter_map(|file| file.parent()).collect();
        for folder in folders {
            rustix::fs::syncfs(File::open(folder)?)?;
        }
        return Ok(());
    }
    for file in files {
        File::options().read(true).write(cfg!(windows)).open(file)?.sync_all()?;
    }
    Ok(())
}

/// A new file with the owner and the permissions of the `old` one that it stands in for, but no
/// more than `mode` allows. With neither, it gets what the user's umask gives.
#[cfg(unix)]
pub(super) fn create_like(
    path: &Path,
    old: Option<&Metadata>,
    mode: Option<u32>,
) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    let wanted = match (old.and_then(mode_of), mode) {
        (Some(old_mode), Some(max_mode)) => Some(old_mode & (max_mode | 0o700)),
        (old_mode, max_mode) => old_mode.or(max_mode),
    };
    let initial = if wanted.is_some() { 0o600 } else { 0o666 };
    let file = File::options().write(true).create_new(true).mode(initial).open(path)?;
    if let Some(old) = old {
        // Only root may give a file away, and only root needs to.
        _ = fchown(&file, Some(old.uid()), Some(old.gid()));
    }
    if let Some(wanted) = wanted {
        // Some file systems have no permissions.
        _ = file.set_permissions(PermissionsExt::from_mode(wanted));
    }
    Ok(file)
}

#[cfg(not(unix))]
pub(super) fn create_like(path: &Path, _: Option<&Metadata>, _: Option<u32>) -> io::Result<File> {
    File::create_new(path)
}

#[cfg(unix)]
pub(crate) fn mode_of(metadata: &Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777)
}

#[cfg(not(unix))]
pub(crate) fn mode_of(_: &Metadata) -> Option<u32> {
    None
}

pub(super) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(target, link);
}

/// For the crash tests: in a debug build, `MEMKIT_CRASH_AT=N` ends the process at the Nth of these
/// points, with no clean-up, as `kill -9` would.
pub(crate) fn crash_point() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    static PASSED: AtomicUsize = AtomicUsize::new(0);
    if cfg!(debug_assertions)
        && let Ok(wanted) = std::env::var("MEMKIT_CRASH_AT")
        && wanted.parse() == Ok(PASSED.fetch_add(1, Ordering::Relaxed))
    {
        std::process::exit(137);
    }
}
