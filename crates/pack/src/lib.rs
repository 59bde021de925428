//! A project's memory as files: finding them, reading them as entries, and changing them.
//!
//! From the bottom up, each part using only those before it:
//!
//! - [`syntax`] is Markdown as people write it, and [`mod@format`] turns it into entries and back.
//! - [`layout`] says which file of a [`Pack`] plays which [`Part`].
//! - A [`Project`] has a pack, and lists the [`Source`]s of its entries, which [`scan`] finds.
//! - [`transaction`] is the one way to change a user's file, and [`edits`] change entries in one.
//!
//! Internal to memkit: nothing here is a stable interface. All text has `\n` line ends; a
//! transaction restores each file's own on the way out.

mod archive;
pub mod branch_copies;
pub mod catalog;
mod commit_id;
pub mod documents;
pub mod edits;
pub mod file_names;
pub mod format;
mod git;
pub mod git_history;
pub mod git_progress;
pub mod handoff;
pub mod handoff_in_git;
pub mod ignored;
pub mod layout;
mod listing;
mod mode;
mod own_folder;
mod pack;
mod project;
pub mod scan;
mod settings;
mod site;
pub mod source;
mod stamp;
pub mod syntax;
pub mod transaction;
pub mod tree;

pub use archive::Archive;
pub use git::Checkout;
pub use layout::{Layout, Part, Slot};
pub use mode::{Audience, Mode};
pub use own_folder::{OwnFolder, RelatedFolder};
pub use pack::{ARCHIVE, Pack};
pub use project::{Level, Project};
pub use site::Site;
pub use source::Source;
pub use stamp::{Stamp, nanoseconds};
