//! The page that `review` writes, where the user names no file for it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use memkit_core::Env;

use crate::folders;

pub(crate) const FILE: &str = "review.html";

/// Its folder is one that only the user can enter.
pub fn save(env: &Env, root: &Path, html: &str) -> io::Result<PathBuf> {
    let file = folders::state_folder(env, root).join(FILE);
    fs::write(&file, html)?;
    Ok(file)
}
