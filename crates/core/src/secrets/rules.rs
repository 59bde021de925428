//! What each kind of secret looks like.

pub(super) struct Rule {
    /// What the secret is called in messages and in `[masked: …]`.
    pub kind: &'static str,
    /// The pattern is tried wherever one of these stands, in any letter case.
    pub literals: &'static [&'static str],
    /// A regular expression that starts where the literal does.
    pub pattern: &'static str,
    pub before: Before,
    pub value: Value,
}

/// What may stand just before the literal.
#[derive(Clone, Copy)]
pub(super) enum Before {
    Anything,
    /// No letter or digit: the `sk-` in `task-…` starts no key.
    WordBoundary,
    AnythingBut(char),
}

impl Before {
    /// Whether a secret may start where `text` ends.
    pub(super) fn allows(self, text: &str) -> bool {
        match self {
            Self::Anything => true,
            Self::WordBoundary => !text.ends_with(|letter: char| letter.is_ascii_alphanumeric()),
            Self::AnythingBut(letter) => !text.ends_with(letter),
        }
    }
}

/// Which part of a match is the secret, and how far to trust it.
#[derive(Clone, Copy)]
pub(super) enum Value {
    /// All of the match, whose shape is proof enough.
    Whole,
    /// The pattern's group, unless that is a placeholder such as `$PASSWORD`.
    Group,
    /// The pattern's group, which is given to a name: `api_key = …`. It must also look random. If
    /// another rule knows it, as in `TOKEN=ghp_…`, it takes that rule's kind.
    Assigned {
        /// After this one of the literals, the value was chosen by a person and may be short.
        password_literal: &'static str,
    },
}

pub(super) const RULES: &[Rule] = &[
    Rule {
        kind: "private key",
        literals: &["-----BEGIN "],
        // Between the lines stand spaces, the `\n` of a string literal, or the `>` of a quotation.
        pattern: concat!(
            r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----",
            // Lines of base64, and headers such as `Proc-Type: 4,ENCRYPTED`.
            r"(?:(?:\s|\\n|>)*(?:[A-Za-z0-9+/=]{16,}|[A-Za-z-]+: \S+))+",
            // A short last line and the end, which a key that was cut off lacks.
            r"(?:(?:\s|\\n|>)*[A-Za-z0-9+/=]*(?:\s|\\n|>)*-----END [A-Z0-9 ]*-----)?",
        ),
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "AWS access key",
        literals: &["AKIA", "ASIA"],
        pattern: r"A[KS]IA[A-Z0-9]{16}\b",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "GitHub token",
        literals: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        pattern: r"(?:gh[pousr]|github_pat)_\w{20,}",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "GitLab token",
        literals: &["glpat-"],
        pattern: r"glpat-[\w-]{20,}",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "Anthropic API key",
        literals: &["sk-ant-"],
        pattern: r"sk-ant-[\w-]{16,}",
        before: Before::WordBoundary,
        value: Value::Whole,
    },
    Rule {
        kind: "API key",
        literals: &["sk-"],
        pattern: r"sk-(?:(?:proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})",
        before: Before::WordBoundary,
        value: Value::Whole,
    },
    Rule {
        kind: "Stripe key",
        literals: &["k_live_", "k_test_", "whsec_"],
        pattern: r"(?:k_live|k_test|whsec)_[A-Za-z0-9]{16,}",
        // `sk_live_…` and `rk_live_…` are secret, but `pk_live_…` is the publishable key.
        before: Before::AnythingBut('p'),
        value: Value::Whole,
    },
    Rule {
        kind: "Slack token",
        literals: &["xox", "xapp-"],
        pattern: r"(?:xox[abeprs]|xapp)-[\w-]{10,}",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "Slack webhook",
        literals: &["hooks.slack"],
        pattern: r"hooks\.slack\.com/services/([\w/]{20,})",
        before: Before::Anything,
        value: Value::Group,
    },
    Rule {
        kind: "Google API key",
        literals: &["AIza"],
        pattern: r"AIza[\w-]{30,}",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "registry token",
        literals: &["npm_", "pypi-", "hf_"],
        pattern: r"(?:(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,})",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "SendGrid key",
        literals: &["SG."],
        pattern: r"SG\.[\w-]{16,}\.[\w-]{16,}",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "JSON web token",
        literals: &["eyJ"],
        pattern: r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
        before: Before::Anything,
        value: Value::Whole,
    },
    Rule {
        kind: "password in a URL",
        literals: &["://"],
        pattern: r"://[^\s/:@]*:([^\s/]{1,200})@[\w\[]",
        before: Before::Anything,
        value: Value::Group,
    },
    Rule {
        kind: "bearer token",
        literals: &["bearer "],
        pattern: r"(?i:bearer) +([\w.~+/=-]{20,})",
        before: Before::Anything,
        value: Value::Group,
    },
    Rule {
        kind: "basic credentials",
        literals: &[": basic "],
        pattern: r": (?i:basic) +([A-Za-z0-9+/]{14,}[0-9=]=?)",
        before: Before::Anything,
        value: Value::Group,
    },
    Rule {
        kind: "password or key",
        literals: &["passw", "secret", "token", "_key", "-key", "apikey", "api key", "accountkey"],
        pattern: concat!(
            // The literal and the rest of its word: `password`, `_KEY`.
            r"[\w -]{3}[A-Za-z]{0,7}",
            // ` is `, `=`, `": ` or `:** `.
            r#"(?: is |["'*]{0,2} ?[:=]\*{0,2} ?)"#,
            // The value, perhaps in quotes.
            r#"["'`]?([^\s"'`;,]{8,200})"#,
        ),
        before: Before::Anything,
        value: Value::Assigned { password_literal: "passw" },
    },
];
