//! Keeps what git has said about the time since a handoff.

use std::fs;

use memkit_core::{Env, hash_fields};
use memkit_pack::git_progress::{Earlier, Position, Progress};
use memkit_pack::{Checkout, Pack, handoff_in_git};

use crate::folders::cache_folder;

/// Git is asked once for each position.
pub fn cached_progress(
    env: &Env,
    pack: &Pack,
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
    let progress = fresh_progress(pack, checkout, earlier, now);
    _ = fs::write(file, serde_json::to_vec(&(key, &progress)).unwrap_or_default());
    progress
}

/// Asks git. The commit that only saves the handoff is no news.
pub fn fresh_progress(
    pack: &Pack,
    checkout: &Checkout,
    earlier: &Earlier,
    now: &Position,
) -> Progress {
    let mut progress = earlier.progress(checkout, now);
    if progress.commits > 0 && handoff_in_git::has_own_commit(pack, checkout, earlier, now) {
        progress.commits -= 1;
    }
    if progress.commits == 0 {
        progress.latest = None;
    }
    progress
}
