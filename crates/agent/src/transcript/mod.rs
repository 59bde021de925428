//! Past conversations, whichever agent recorded them.

mod file;
mod message;
pub(crate) mod reader;
mod search;
mod timeline;
pub(crate) mod words;
mod work;

pub use file::{MessageReader, PromptOutcome, SentPrompt, Transcript, TranscriptFormat};
pub use message::{Message, Speaker};
pub use reader::Position;
pub(crate) use search::Origin;
pub use search::{Search, SessionIndex};
pub use timeline::{PastCall, PastEvent, PastEventKind, Timeline};
pub use work::Work;
