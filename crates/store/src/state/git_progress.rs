//! Keeps what git has said about the time since a handoff.

use std::fs;

use memkit_core::{Env, hash_fields};
use memkit_pack::Checkout;
use memkit_pack::git_progress::{Earlier, Position, Progress};

use crate::folders::cache_folder;

/// Git is asked once for each position.
pub fn cached_progress(
    env: &Env,
    checkout: &Checkout,
    earlier: &Earlier,
    now: &Position,
) -> Progress {
    let name = format!("{:016x}.json", hash_fields(&earlier.branch));
    let file = cache_folder(env, &checkout.top, "progress").join(name);
    let key = earlier.cache_key(checkout, now);
    let cached = serde_json::from_slice::<(u64, Progress)>(&fs::read(&file).unwrap_or_default());
    if let Ok((cached_key, progress)) = cached
        && cached_key == key
    {
        return progress;
    }
    let progress = earlier.progress(checkout, now);
    _ = fs::write(file, serde_json::to_vec(&(key, &progress)).unwrap_or_default());
    progress
}
