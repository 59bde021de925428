//! Hashing, for ids and for telling whether something has changed.

use std::hash::{Hash, Hasher};

/// A 64-bit digest that is the same in every process. It is not proof against an attacker.
pub fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    rapidhash::v3::rapidhash_v3(bytes.as_ref())
}

/// Like [`hash`], of any value. It may differ between releases, so only caches and state keep it.
pub fn hash_fields(fields: impl Hash) -> u64 {
    let mut hasher = rapidhash::quality::RapidHasher::default_const();
    fields.hash(&mut hasher);
    hasher.finish()
}
