//! What every other crate shares: the entry and its ids, the settings, our folders, dates and
//! secret masking.
//!
//! Internal to memkit: nothing here is a stable interface.

pub mod config;
pub mod dates;
mod digest;
pub mod disk;
mod entry;
mod env;
pub mod glob;
mod id;
mod lasting_ids;
pub mod limits;
mod link;
mod mark;
mod meaning;
#[macro_use]
mod message;
mod moment;
pub mod own_file;
pub mod paths;
pub mod placeholder;
pub mod private;
mod problem;
pub mod reason;
pub mod secrets;
pub mod selector;
mod short_id;
pub mod text;
mod when;

pub use digest::{hash, hash_fields};
pub use entry::{Entry, Fingerprint, Kind, NoteType, Status, Version};
pub use env::{BuiltInProfile, Env, private_folder};
pub use id::{EntryId, Extent, SourceId};
pub use lasting_ids::LastingIds;
pub use link::{Link, LinkRank};
pub use meaning::Meaning;
pub use message::{Failure, Hint, Message, Recorder, ToMessage};
pub use moment::Moment;
pub use problem::Problem;
pub use selector::{Selector, SelectorTarget};
pub use when::{
    ANY_COMMAND, Check, CommandPattern, Effect, Fault, Guard, ListKey, ListSpec, SearchedText,
    StepKind, StepPattern, TextPattern, When, path_pattern,
};
