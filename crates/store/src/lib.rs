//! Every source as one searchable whole: the cache behind it, and what each session was shown.
//!
//! Internal to memkit: nothing here is a stable interface.

mod cache;
pub mod client;
mod conversations;
mod files;
mod folders;

mod profiles;
mod ranking;
mod sources;
pub mod state;
mod store;
mod transcripts;
mod when;

pub use conversations::{Conversations, Passage};
pub use files::LONGEST_FILE_NAME;
pub use folders::{cache_folder, clean_up};

pub use memkit_rank::passage::Focus;
pub use profiles::{chain_line, observations};
pub use ranking::{Ranked, Ranking};

pub use sources::{Scope, project_transcripts};
pub use store::{Fired, Store};
pub use transcripts::Effort;
