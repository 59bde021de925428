//! Digests of the standing rules, guards and checks that the user has been told of in a clone, on
//! whichever branch and in whichever working tree.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::{self, Read, Write};

use memkit_core::{Env, own_file};
use memkit_pack::Project;

use crate::folders;

const FOLDER: &str = "announced";
/// Eight bytes for each digest. It is only ever added to.
const FILE: &str = "rules";

/// `None` until the first [`claim`].
pub fn load(env: &Env, project: &Project) -> Option<BTreeSet<u64>> {
    Some(decode(&std::fs::read(folders::in_clone(env, project, FOLDER).join(FILE)).ok()?))
}

/// Adds `digests`, and returns those that no other process had added.
pub fn claim(env: &Env, project: &Project, digests: BTreeSet<u64>) -> io::Result<BTreeSet<u64>> {
    let path = folders::create_in_clone(env, project, FOLDER).join(FILE);
    own_file::remove_link(&path)?;
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    super::file::lock_in_time(&file).then_some(()).ok_or(io::ErrorKind::TimedOut)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;

    let new = &digests - &decode(&bytes);
    // A write that was cut short mustn't shift those after it.
    let mut added = vec![0; bytes.len().next_multiple_of(8) - bytes.len()];
    added.extend(new.iter().flat_map(|digest| digest.to_le_bytes()));
    file.write_all(&added)?;
    Ok(new)
}

fn decode(bytes: &[u8]) -> BTreeSet<u64> {
    bytes.as_chunks().0.iter().map(|chunk| u64::from_le_bytes(*chunk)).collect()
}
