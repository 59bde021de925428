//! Which transcripts are a project's, kept so that other projects' are looked into only once.

use std::fs;
use std::path::Path;

use memkit_agent::transcript::Memo;
use memkit_core::{Env, hash};

use crate::folders;

const FOLDER: &str = "transcripts";
const FILE: &str = "whose";

/// A file that was torn fails its checksum, and counts as empty.
pub(crate) fn load(env: &Env, root: &Path) -> Memo {
    let bytes = fs::read(folders::of_project(&env.cache, root, FOLDER).join(FILE));
    let decode = |bytes: Vec<u8>| {
        let (body, checksum) = bytes.split_last_chunk::<8>()?;
        postcard::from_bytes(body).ok().filter(|_| hash(body).to_le_bytes() == *checksum)
    };
    bytes.ok().and_then(decode).unwrap_or_default()
}

pub(crate) fn save(env: &Env, root: &Path, memo: &Memo) {
    let Ok(mut bytes) = postcard::to_stdvec(memo) else { return };
    bytes.extend(hash(&bytes).to_le_bytes());
    _ = fs::write(folders::cache_folder(env, root, FOLDER).join(FILE), bytes);
}
