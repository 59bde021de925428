//! The one hash function.

/// A 64-bit digest that is the same in every process. It is not proof against an attacker.
pub fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    rapidhash::v3::rapidhash_v3(bytes.as_ref())
}
