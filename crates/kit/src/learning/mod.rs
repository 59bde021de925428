//! A learning pass: digest, ask, verify, apply.

mod suggested_when;
pub mod tend;
