//! Every agent but the default one, on payloads and transcripts in the forms that its client has.
//! `tests/e2e` runs the real clients.

#[cfg(unix)]
mod checks;
mod client;
#[cfg(unix)]
mod hooks;
mod past;
mod setup;
