//! What only the `seed` layout has: the seed, lessons, line limits, and a copy back from a chat.

mod add;
pub(crate) mod file;
mod import;
pub(crate) mod lesson;
pub(crate) mod limits;
pub(crate) mod reply;
mod respawn;

pub use add::add;
pub use import::import;
pub use lesson::lesson;
pub use respawn::respawn;
