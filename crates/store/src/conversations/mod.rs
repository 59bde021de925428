//! Past conversations: an index of their transcripts, a search of it, and the excerpt at a hit.

mod days;
mod excerpt;
mod history;
mod indexing;
mod messages;
mod quote;
mod search;

pub use history::Conversations;
pub use indexing::IndexBudget;
pub use search::{Passage, Question};
