//! What only the `seed` layout has: the seed, lessons, line limits, and a copy back from a chat.

mod add;
pub(crate) mod file;
mod import;
pub(crate) mod lesson;
pub(crate) mod limits;
pub(crate) mod reply;
mod respawn;

pub use add::{Added, add};
pub use import::{Imported, import};
pub use lesson::{Learned, lesson};
pub use respawn::{Respawned, respawn};
