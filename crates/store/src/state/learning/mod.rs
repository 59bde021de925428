//! What learning passes remember: how far they have read, what they have cost, when the next is
//! due, and what the user hasn't heard of yet. None of it holds a word that the user typed.

pub mod failure_notice;
mod file;
mod lock;
pub mod news;
mod progress;
pub mod requests;
mod schedule;

pub use lock::{PassLock, Turn};
pub use progress::Progress;
pub use schedule::{
    Backoff, Refusal, Schedule, is_allowed_in_background, is_due, may_start, refusal,
};
