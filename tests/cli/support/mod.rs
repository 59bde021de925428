//! What the tests are built from: a sandbox, a recorder of scenes, and builders of input.

pub(crate) mod abridge;
pub(crate) mod in_process;
pub(crate) mod output;
pub(crate) mod reply;
pub(crate) mod sandbox;
pub(crate) mod scene;
pub(crate) mod told;
pub(crate) mod transcript;
