//! A learning pass, with a script for its model.

mod by_hand;
mod digest;
mod needs_yes;
mod notes;
mod telling;
