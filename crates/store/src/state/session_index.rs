//! Caches which transcripts belong to a project, so that those of others are opened only once.

use std::fs;
use std::path::Path;

use memkit_agent::transcript::SessionIndex;
use memkit_core::Env;

use super::file::{decode_checked, encode_checked};
use crate::folders;

const FOLDER: &str = "transcripts";
const FILE: &str = "memo";

/// A file that was torn fails its checksum, and counts as empty.
pub(crate) fn load(env: &Env, root: &Path) -> SessionIndex {
    let bytes = fs::read(folders::of_project(&env.cache, root, FOLDER).join(FILE));
    bytes.ok().and_then(|bytes| decode_checked(&bytes)).unwrap_or_default()
}

pub(crate) fn save(env: &Env, root: &Path, index: &SessionIndex) {
    let Ok(bytes) = encode_checked(index) else { return };
    _ = fs::write(folders::cache_folder(env, root, FOLDER).join(FILE), bytes);
}
