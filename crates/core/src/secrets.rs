//! Finds and masks keys, tokens and passwords.
//!
//! One scan looks for the literals that secrets start with. A rule's pattern is compiled only once
//! its literal has been seen, since compiling them all would outweigh the rest of the hook.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_lite::Regex;

#[derive(Debug)]
pub struct Secret {
    pub range: Range<usize>,
    pub kind: &'static str,
}

/// `pattern` starts at one of the `literals`. Its group, if it has one, is the secret.
struct Rule {
    kind: &'static str,
    literals: &'static [&'static str],
    pattern: &'static str,
}

const ASSIGNED: &str = "password or key";

#[rustfmt::skip]
const RULES: [Rule; 17] = [
    Rule { kind: "private key", literals: &["-----BEGIN "], pattern: r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:(?:\s|\\n|>)*(?:[A-Za-z0-9+/=]{16,}|[A-Za-z-]+: \S+))+(?:(?:\s|\\n|>)*[A-Za-z0-9+/=]*(?:\s|\\n|>)*-----END [A-Z0-9 ]*-----)?" },
    Rule { kind: "AWS access key", literals: &["AKIA", "ASIA"], pattern: r"A[KS]IA[A-Z0-9]{16}\b" },
    Rule { kind: "GitHub token", literals: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], pattern: r"(?:gh[pousr]|github_pat)_\w{20,}" },
    Rule { kind: "GitLab token", literals: &["glpat-"], pattern: r"glpat-[\w-]{20,}" },
    Rule { kind: "Anthropic API key", literals: &["sk-ant-"], pattern: r"sk-ant-[\w-]{16,}" },
    Rule { kind: "API key", literals: &["sk-"], pattern: r"sk-(?:(?:proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})" },
    Rule { kind: "Stripe key", literals: &["k_live_", "k_test_", "whsec_"], pattern: r"(?:k_live|k_test|whsec)_[A-Za-z0-9]{16,}" },
    Rule { kind: "Slack token", literals: &["xox", "xapp-"], pattern: r"(?:xox[abeprs]|xapp)-[\w-]{10,}" },
    Rule { kind: "Slack webhook", literals: &["hooks.slack"], pattern: r"hooks\.slack\.com/services/([\w/]{20,})" },
    Rule { kind: "Google API key", literals: &["AIza"], pattern: r"AIza[\w-]{30,}" },
    Rule { kind: "registry token", literals: &["npm_", "pypi-", "hf_"], pattern: r"(?:(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,})" },
    Rule { kind: "SendGrid key", literals: &["SG."], pattern: r"SG\.[\w-]{16,}\.[\w-]{16,}" },
    Rule { kind: "JSON web token", literals: &["eyJ"], pattern: r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}" },
    Rule { kind: "password in a URL", literals: &["://"], pattern: r"://[^\s/:@]*:([^\s/]{1,200})@[\w\[]" },
    Rule { kind: "bearer token", literals: &["bearer "], pattern: r"(?i:bearer) +([\w.~+/=-]{20,})" },
    Rule { kind: "basic credentials", literals: &[": basic "], pattern: r": (?i:basic) +([A-Za-z0-9+/]{14,}[0-9=]=?)" },
    Rule { kind: ASSIGNED, literals: &["passw", "secret", "token", "_key", "-key", "apikey", "api key", "accountkey"], pattern: r#"[\w -]{3}[A-Za-z]{0,7}(?: is |["'*]{0,2} ?[:=]\*{0,2} ?)["'`]?([^\s"'`;,]{8,200})"# },
];

static LITERALS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let owners =
        RULES.iter().enumerate().flat_map(|(index, rule)| rule.literals.iter().map(move |_| index));
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).prefilter(false).kind(Some(AhoCorasickKind::DFA));
    (
        builder.build(RULES.iter().flat_map(|rule| rule.literals)).expect("the literals are valid"),
        owners.collect(),
    )
});
static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

/// The secrets in `text`, in order.
pub fn find(text: &str) -> Vec<Secret> {
    let (literals, owners) = &*LITERALS;
    let mut secrets: Vec<Secret> = Vec::new();
    for hit in literals.find_overlapping_iter(text) {
        let (start, index) = (hit.start(), owners[hit.pattern().as_usize()]);
        let rule = &RULES[index];
        let inside_word = text[..start].ends_with(|letter: char| letter.is_ascii_alphanumeric());
        if secrets.last().is_some_and(|last| start < last.range.end)
            || inside_word && rule.pattern.starts_with("sk-")
        {
            continue;
        }
        let pattern = PATTERNS[index].get_or_init(|| {
            Regex::new(&format!("^{}", rule.pattern)).expect("the pattern is valid")
        });
        let rest = &text[start..text.floor_char_boundary(start + 16 * 1024)];
        let Some(groups) = pattern.captures(rest) else { continue };
        let Some(value) = groups.get(1).or(groups.get(0)) else { continue };
        let stands_in = groups.len() > 1 && is_placeholder(value.as_str());
        // `pk_live_…` is Stripe's publishable key.
        let public = rule.kind == "Stripe key" && text[..start].ends_with('p');
        if !stands_in
            && !public
            && (rule.kind != ASSIGNED || looks_random(&text[hit.range()], value.as_str()))
        {
            let range = start + value.start()..start + value.end();
            // A value with a well-known prefix is named for that.
            let kind = if rule.kind == ASSIGNED {
                find(value.as_str()).first().map_or(rule.kind, |inner| inner.kind)
            } else {
                rule.kind
            };
            secrets.push(Secret { range, kind });
        }
    }
    secrets
}

/// `text` with each secret replaced by `[masked: its kind]`.
pub fn mask(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return text.into();
    }
    let (mut masked, mut done) = (String::new(), 0);
    for Secret { range, kind } in secrets {
        masked += &format!("{}[masked: {kind}]", &text[done..range.start]);
        done = range.end;
    }
    (masked + &text[done..]).into()
}

/// `$PASSWORD`, `<token>`, `****` and the like.
fn is_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    value.starts_with(['$', '<', '{', '%', '[', '…'])
        || lower.chars().all(|letter| matches!(letter, '*' | 'x' | '.'))
        || ["password", "pass", "pwd"].contains(&lower.as_str())
        || lower.starts_with("your")
}

/// Whether the value given to `name` is a credential and not a word, a path or a piece of code.
fn looks_random(name: &str, value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_password = name.eq_ignore_ascii_case("passw");
    let code = value.contains(['(', '{', '<', '['])
        || value.contains("://")
        || value.starts_with(['/', '~', '.']);
    let longest_run = value.split(['-', '_', '.', '/', ':']).map(str::len).max().unwrap_or(0);
    !code
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_alphabetic)
        && (is_password || value.len() >= 16 && longest_run >= 12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_each_kind_once() {
        let tail = "a1B2c3D4".repeat(5);
        for (text, kind) in [
            (format!("key AKIA{}.", "A1B2".repeat(4)), "AWS access key"),
            (format!("GITHUB_TOKEN=ghp_{tail}"), "GitHub token"),
            (format!("use sk-ant-api03-{tail}"), "Anthropic API key"),
            (format!("use sk-{tail}"), "API key"),
            (format!("sk_live_{tail}"), "Stripe key"),
            (format!("Authorization: Bearer {tail}"), "bearer token"),
            (format!("postgres://app:p@{tail}@db/x"), "password in a URL"),
            (format!("aws_secret_access_key = {tail}"), ASSIGNED),
            (format!("\"client_secret\": \"{tail}\""), ASSIGNED),
            ("the password is a1B2c3D4".into(), ASSIGNED),
            (
                format!(
                    "-----BEGIN RSA PRIVATE KEY-----\n{tail}\na1B2\n-----END RSA PRIVATE KEY-----"
                ),
                "private key",
            ),
        ] {
            let masked = mask(&text);
            assert!(
                masked.contains(&format!("[masked: {kind}]"))
                    && !masked.to_lowercase().contains("a1b2"),
                "{masked}"
            );
            assert_eq!(mask(&masked), masked);
        }
    }

    #[test]
    fn leaves_talk_about_secrets_alone() {
        for text in [
            "the token is refreshed hourly",
            "password: $DB_PASSWORD",
            "postgres://user:password@localhost/db",
            "https://example.com:8080/a@b",
            "task-0123456789abcdefghijklmnop",
            "secret: projects/42/secrets/db-v2",
            "api_key = os.environ['KEY_2']",
            "commit 9c1d2aa77be31041f0c9e9c1d2aa77be31041f0c",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
