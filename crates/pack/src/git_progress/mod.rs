//! What has happened in a repository since an earlier moment: new commits, and a branch's fate.

mod merged;
mod position;
mod progress;

pub use merged::Fate;
pub use position::Position;
pub use progress::{Earlier, Progress};
