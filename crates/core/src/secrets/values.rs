//! Tells a real credential from the other things that may stand in its place.

/// A generated key has at least this many bytes.
const MIN_KEY_BYTES: usize = 16;
/// A generated key has this many bytes in a row with no separator, unlike `billing-prod-eu-2`.
const MIN_KEY_RUN: usize = 12;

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
        && !is_name_of_tool(value)
        && value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether `value` is a password although it doesn't mix letters and digits. `lead` is the text
/// from the name's literal up to the value.
///
/// After `PGPASSWORD=` any word is one, unless it is a stand-in. Elsewhere the sentence may go on,
/// as in `password: required`, so it must be longer than words are.
pub(super) fn is_chosen_password(lead: &str, value: &str) -> bool {
    const MIN_UNBROKEN_LETTERS: usize = 17;
    const VARIABLES: [&str; 6] = ["PASSWORD=", "PASSWD=", "PASSPHRASE=", "_PASS=", "_PW=", "PWD="];
    const STAND_INS: &str = "pass secret change example sample dummy placeholder redacted hidden \
        masked here test postgres mysql admin guest required optional disabled undefined \
        something whatever value xxx ... …";
    let value = value.trim_end_matches(['.', ')']);
    let lower = value.to_lowercase();
    if is_code(value) || is_name_of_tool(value) || STAND_INS.split(' ').any(|it| lower.contains(it))
    {
        return false;
    }
    if VARIABLES.contains(&lead.trim_end_matches(['"', '\''])) {
        return value.contains(|ch: char| ch.is_ascii_lowercase() || ch.is_ascii_digit());
    }
    value.len() >= MIN_UNBROKEN_LETTERS && value.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Whether a small letter or a digit is followed by a capital, unlike in `Argon2` or `RFC7616`, and
/// a digit by a letter, unlike in `resetFlowV2`.
pub(super) fn is_scrambled(value: &str) -> bool {
    let pairs = || value.as_bytes().array_windows();
    pairs().any(|[a, b]| (a.is_ascii_lowercase() || a.is_ascii_digit()) && b.is_ascii_uppercase())
        && pairs().any(|[a, b]| a.is_ascii_digit() && b.is_ascii_alphabetic())
}

/// Whether `value` looks like a password, and is as long as a key that a machine made.
pub(super) fn looks_like_key(value: &str) -> bool {
    looks_like_password(value)
        && value.len() >= MIN_KEY_BYTES
        && value.split(['-', '_', '.', '/', ':']).any(|run| run.len() >= MIN_KEY_RUN)
}

/// `read_key(2)`, `https://vault/v1` and `~/.keys/v2` say where a secret is, and not what it is.
fn is_code(value: &str) -> bool {
    const LOOK_UPS: [&str; 7] =
        ["arn:", "env:", "vault:", "ssm:", "process.env.", "secrets.", "env."];
    // `DB_PASSWORD_V2`
    let is_variable = !value.contains(char::is_lowercase) && is_words(&value.to_lowercase());
    value.contains(['(', '{', '<', '['])
        || value.contains("://")
        || value.starts_with(['/', '~', '.'])
        || LOOK_UPS.iter().any(|start| value.starts_with(start))
        || is_variable && value.contains('_')
}

/// Whether `value` names a password manager or a hash: `1Password`, `argon2id-hashed`.
fn is_name_of_tool(value: &str) -> bool {
    const TOOLS: [&str; 12] = [
        "1password",
        "keepass2",
        "argon2",
        "argon2id",
        "pbkdf2",
        "sha1",
        "sha256",
        "sha512",
        "md5",
        "base64",
        "oauth2",
        "auth0",
    ];
    let lower = value.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric());
    words.next().is_some_and(|first| TOOLS.contains(&first))
        && words.all(|word| TOOLS.contains(&word) || !word.contains(char::is_numeric))
}

/// Whether `value` is plain words that only start like a token: `ghs_for_new_contributors`.
pub(super) fn is_words(value: &str) -> bool {
    const MAX_WORD_BYTES: usize = 15;
    const MAX_DIGITS: usize = 4;
    let is_word = |part: &str| {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        letters.len() <= MAX_WORD_BYTES
            && part.len() - letters.len() <= MAX_DIGITS
            && letters.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let parts = || value.split(['-', '_', '.']);
    parts().count() >= 2 && parts().all(is_word)
}

/// Whether `value` is words, acronyms or names from code: `authentication/authorization`,
/// `JWT/OAuth2-authentication`, `AuthenticationHandler`.
pub(super) fn is_prose(value: &str) -> bool {
    const MAX_ACRONYM_BYTES: usize = 6;
    let is_word =
        |letters: &str| (2..=15).contains(&letters.len()) && !letters.contains(char::is_numeric);
    let is_words = |part: &str| {
        let part = part.strip_prefix(char::is_uppercase).unwrap_or(part);
        part.split(char::is_uppercase).all(is_word)
    };
    let parts = || value.split(['-', '_', '.', '/', '+']);
    parts().all(|part| part.len() <= MAX_ACRONYM_BYTES || is_words(part))
        && parts().any(|part| part.len() > MAX_ACRONYM_BYTES)
}

/// Whether `literal` ends a name such as `cache_key` or `nextPageToken`, whose value only tells
/// things apart. `before` is the text up to the literal.
pub(super) fn names_an_identifier(before: &str, literal: &str) -> bool {
    const KEYS: &str = "cache idempotency partition sort primary foreign unique lookup dedup \
        dedupe row shard routing object restore public publishable";
    const TOKENS: &str = "page pagination continuation cursor idempotency";
    let qualifiers = match literal.to_ascii_lowercase().as_str() {
        "_key" | "-key" => KEYS,
        "token" => TOKENS,
        _ => return false,
    };
    let before = before.strip_suffix(['_', '-', ' ']).unwrap_or(before);
    qualifiers.split(' ').any(|word| {
        let Some((head, last)) =
            before.len().checked_sub(word.len()).and_then(|at| before.split_at_checked(at))
        else {
            return false;
        };
        let is_hump = last.starts_with(char::is_uppercase) && head.ends_with(char::is_lowercase);
        last.eq_ignore_ascii_case(word) && (is_hump || !head.ends_with(char::is_alphabetic))
    })
}

/// Whether the `name` that is given a value asks where a secret is: `SECRET_NAME=`, `token_url: `.
pub(super) fn names_a_location(name: &str) -> bool {
    const ENDINGS: [&str; 11] =
        ["name", "id", "url", "uri", "path", "file", "arn", "type", "version", "ref", "env"];
    let name = name.trim_end_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    name.rsplit_once('_').is_some_and(|(_, last)| ENDINGS.contains(&last))
}

/// `://postgres:postgres@localhost`, as in every read-me. A host with no dot is a container's.
pub(super) fn is_default_login(address: &str) -> bool {
    const DEFAULTS: [&str; 10] = [
        "postgres", "root", "admin", "guest", "secret", "changeme", "example", "test", "dev",
        "mysql",
    ];
    let Some((login, host)) = address.trim_start_matches("://").rsplit_once('@') else {
        return false;
    };
    let Some((user, password)) = login.split_once(':') else { return false };
    let is_local =
        !host.contains('.') || ["127.0.0.1", "0.0.0.0", "host.docker.internal"].contains(&host);
    is_local && (password == user || DEFAULTS.contains(&password))
}
