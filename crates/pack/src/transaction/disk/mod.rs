//! Files as bytes: reading, comparing and locking them, and replacing them in one step.

pub(super) mod content;
pub(super) mod delta;
pub(super) mod encoding;
pub(super) mod lock;
pub(super) mod staging;
pub(super) mod system;
