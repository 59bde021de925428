//! The commands that change a pack, and the guarantee that they lose nothing.

mod add_entries;
mod branches;
mod checks;
mod close;
#[cfg(debug_assertions)]
mod crashes;
mod data_loss;
mod edit;
mod forget;
mod import;
mod private;
mod random_commands;
mod random_git;
mod tidy_and_stats;
mod undo;
mod undo_background;
