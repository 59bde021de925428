//! Saves a file of learning state whole, so that a kill can't make a pass start over.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use memkit_core::{own_file, private_folder};
use serde::Serialize;

/// Only the holder of the [`PassLock`](super::PassLock) writes, so one temporary name will do.
pub(super) fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = || -> Result<()> {
        private_folder(path.parent().unwrap_or(path))?;
        let temporary = path.with_extension("new");
        own_file::write(&temporary, serde_json::to_vec(value)?)?;
        Ok(fs::rename(temporary, path)?)
    };
    write().with_context(|| format!("can't write {}", path.display()))
}
