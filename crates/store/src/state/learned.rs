//! Which of the user's past messages `learn` has printed, as digests.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use memkit_core::Env;

use crate::folders;

const FILE: &str = "learned.json";

pub fn load(env: &Env, root: &Path) -> BTreeSet<u64> {
    let file = folders::of_project(&env.state, root, folders::STATE).join(FILE);
    serde_json::from_slice(&fs::read(file).unwrap_or_default()).unwrap_or_default()
}

pub fn save(env: &Env, root: &Path, digests: &BTreeSet<u64>) -> io::Result<()> {
    fs::write(folders::state_folder(env, root).join(FILE), serde_json::to_vec(digests)?)
}
