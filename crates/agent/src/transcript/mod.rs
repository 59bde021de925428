//! Past conversations, whichever agent recorded them.

mod file;
mod message;
pub(crate) mod reader;
mod search;
pub(crate) mod words;
mod work;

pub use file::{Fate, Transcript, Transcripts};
pub use message::{Message, Speaker};
pub use reader::Position;
pub(crate) use search::Origin;
pub use search::{Memo, Search};
pub use work::Work;
