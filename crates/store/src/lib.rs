//! Every source as one searchable whole: the cache behind it, and what each session was shown.
//!
//! Internal to memkit: nothing here is a stable interface.

pub mod activity;
mod built_in;
mod cache;
mod conversations;
mod files;
mod folders;

mod profiles;
mod ranking;
mod session;
mod store;
mod transcripts;

pub use built_in::{built_in_memory, client_memory, is_built_in_memory};
pub use conversations::{Conversations, Passage, project_transcripts};
pub use files::LONGEST_FILE_NAME;
pub use folders::{cache_folder, clean_up};

pub use memkit_rank::passage::Focus;
pub use profiles::{chain_line, observations};
pub use ranking::{Ranked, Ranking};
pub use session::{Context, Refusal, Session, SessionFile, claim_recovery};
pub use store::{Scope, Store};
pub use transcripts::Effort;
