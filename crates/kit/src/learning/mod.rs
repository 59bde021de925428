//! A learning pass: digest, ask, verify, apply.

pub mod tend;
