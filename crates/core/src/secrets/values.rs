//! Tells a real credential from the other things that may stand in its place.

/// A key that a machine made has at least this many bytes.
const SHORTEST_KEY: usize = 16;
/// It also has this many in a row with no separator, unlike the name `billing-prod-eu-2`.
const SHORTEST_KEY_RUN: usize = 12;

/// `$PASSWORD`, `<token>`, `****`, `your-key-here` and the like.
pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    value.starts_with(['$', '<', '{', '%', '[', '…'])
        || lower.chars().all(|letter| matches!(letter, '*' | 'x' | '.'))
        || ["password", "pass", "pwd"].contains(&lower.as_str())
        || lower.starts_with("your")
}

/// Whether `value` mixes letters and digits, and is no path, address or piece of code.
pub(super) fn looks_like_password(value: &str) -> bool {
    !is_code(value)
        && value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether `value` looks like a password, and is as long as a key that a machine made.
pub(super) fn looks_like_key(value: &str) -> bool {
    looks_like_password(value)
        && value.len() >= SHORTEST_KEY
        && value.split(['-', '_', '.', '/', ':']).any(|run| run.len() >= SHORTEST_KEY_RUN)
}

/// `read_key(2)`, `https://vault/v1` and `~/.keys/v2` say where a secret is, and not what it is.
fn is_code(value: &str) -> bool {
    value.contains(['(', '{', '<', '['])
        || value.contains("://")
        || value.starts_with(['/', '~', '.'])
}
