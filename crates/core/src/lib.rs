//! What every other crate shares: the entry, the settings, our folders, dates and secret masking.
//!
//! Internal to memkit: nothing here is a stable interface.

pub mod config;
pub mod dates;
mod entry;
mod env;
pub mod limits;
pub mod paths;
mod problem;
pub mod secrets;
pub mod text;

pub use entry::{Entry, Guard, Kind, Status, Triggers};
pub use env::{Env, private_folder};
pub use problem::{Problem, Usage};

/// A 64-bit digest that is the same in every process. It is not proof against an attacker.
pub fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    rapidhash::v3::rapidhash_v3(bytes.as_ref())
}

/// A model that tells how close texts are in meaning.
pub trait Meaning {
    /// The similarity of `query` to each text, or `None` for one that has no vector yet.
    /// A key stands for its text, so `text` is asked only for keys that are new.
    fn similarities(
        &self,
        query: &str,
        keys: &[u64],
        text: &dyn Fn(usize) -> String,
    ) -> anyhow::Result<Vec<Option<f32>>>;
}
