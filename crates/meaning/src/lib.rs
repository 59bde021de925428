//! The optional embedding model that `memkit search` fuses with its word scores.
//!
//! Internal to memkit: nothing here is a stable interface. The hook never loads it.

mod download;
mod embedder;
mod files;
mod model;
mod pinned;
mod vectors;

pub use download::download;
pub use embedder::Embedder;
pub use model::Model;
