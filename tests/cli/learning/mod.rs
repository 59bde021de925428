//! A learning pass, with a script for its model.

mod digest;
mod needs_yes;
mod notes;
mod telling;
