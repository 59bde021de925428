//! Parsing, caching, searching and reviewing what is stored.

mod cache;
mod conversations;
mod figures;
#[cfg(feature = "meaning")]
mod meaning;
mod parsing;
mod past_checks;
mod ranking;
mod review;
mod short_ids;
mod sources;
mod stops;
