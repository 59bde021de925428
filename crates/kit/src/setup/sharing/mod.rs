//! Changes in how a pack is shared: `--local`, `--publish`, `--team` and `--restore-private`.

pub(super) mod exclude;
pub(super) mod local;
pub mod restore;
pub(super) mod team;
