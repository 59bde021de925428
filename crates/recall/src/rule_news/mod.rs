//! Tells the user, once in a clone, of each standing rule, guard and check.
//!
//! The agent may add them unasked, and the terminal folds away what its commands print. A pull may
//! bring them too. What a learning pass writes is announced as learned, and not here.

pub(crate) mod find;
pub(crate) mod notices;
