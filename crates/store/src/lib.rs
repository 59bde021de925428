//! Every source as one searchable whole: the cache behind it, and what each session was shown.
//!
//! Internal to memkit: nothing here is a stable interface.
//!
//! There are three indexes, each with a cache of its own: the [`Store`] of notes, a profile's
//! [`observations`], and past [`Conversations`].

pub mod agents;
mod briefing;
mod cache;
pub mod client;
mod conversations;
mod documents;
mod files;
mod finished;
mod folders;
mod freshness;
mod labels;
mod mentions;
mod other_handoffs;
mod pieces;
mod profiles;
mod scoring;
mod search;
mod sources;
pub mod state;
mod store;
mod tended;
mod told;

pub use briefing::StandingRules;
pub use conversations::{Conversations, IndexBudget, Passage, Question};
pub use folders::{
    cache_folder, clean_up, clone_state_folder, is_clone_state_folder, journal_folder,
    older_journal_folder,
};
pub use labels::Mention;
pub use memkit_rank::Purpose;
pub use memkit_rank::passage::Focus;
pub use mentions::Quoting;
pub use other_handoffs::{OtherHandoff, other_handoffs};
pub use profiles::{all_observations, chain_line, observations};
pub use scoring::Ranked;
pub use search::{Ranking, Search, SearchFilter, Similarities};
pub use sources::{Scope, project_transcripts, transcripts_within_deadline};
pub use state::upgrade::upgrade_state;
pub use store::{Fired, Store};
pub use told::ToldRule;
