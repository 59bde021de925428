//! Changes in how a pack is shared: `--local`, `--publish` and `--team`.

pub(super) mod exclude;
pub(super) mod local;
pub(super) mod team;
