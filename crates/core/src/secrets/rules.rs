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
}

impl Before {
    /// Whether a secret may start where `text` ends.
    pub(super) fn allows(self, text: &str) -> bool {
        match self {
            Self::Anything => true,
            Self::WordBoundary => {
                // In a string or an address, `\n` and `%3D` are no letters.
                let is_escape = matches!(text.as_bytes(), [.., b'\\', _] | [.., b'%', _, _]);
                is_escape || !text.ends_with(|letter: char| letter.is_ascii_alphanumeric())
            }
        }
    }
}

/// Which part of a match is the secret, and how far to trust it.
#[derive(Clone, Copy)]
pub(super) enum Value {
    /// All of the match, whose shape is proof enough unless it is made of words.
    Whole,
    /// The pattern's group, unless that is a placeholder such as `$PASSWORD`.
    Group,
    /// The pattern's group, unless that is a placeholder or goes on with the sentence.
    Token,
    /// The pattern's group, which is given to a name: `api_key = …`. It must also look random. If
    /// another rule knows it, as in `TOKEN=ghp_…`, it takes that rule's kind.
    Assigned {
        /// After these of the literals, the value was chosen by a person and may be short.
        password_literals: &'static [&'static str],
    },
    /// The pattern's group, which only stands beside a name, as any word might. It must look like a
    /// password that a machine made.
    Beside,
    /// The pattern's group, unless the address has a login that every local database comes with.
    Login,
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
        before: Before::WordBoundary,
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
        literals: &["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"],
        pattern: r"(?:[sr]k_live|[sr]k_test|whsec)_[A-Za-z0-9]{16,}",
        // `pk_live_…` is the publishable key.
        before: Before::WordBoundary,
        value: Value::Whole,
    },
    Rule {
        kind: "Slack token",
        literals: &["xox", "xapp-"],
        pattern: r"(?:xox[abeprs]|xapp)-[\w-]{10,}",
        before: Before::WordBoundary,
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
        before: Before::WordBoundary,
        value: Value::Whole,
    },
    Rule {
        kind: "JSON web token",
        literals: &["eyJ"],
        pattern: r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
        before: Before::WordBoundary,
        value: Value::Whole,
    },
    Rule {
        kind: "password in a URL",
        literals: &["://"],
        pattern: r"://[^\s/:@]*:([^\s/]{1,200})@[\w\[][\w.-]*",
        before: Before::Anything,
        value: Value::Login,
    },
    Rule {
        kind: "bearer token",
        literals: &["bearer "],
        pattern: r"(?i:bearer) +([\w.~+/=-]{20,})",
        before: Before::Anything,
        value: Value::Token,
    },
    Rule {
        kind: "basic credentials",
        literals: &[": basic "],
        pattern: r": (?i:basic) +([A-Za-z0-9+/]{14,}[0-9=]=?)",
        before: Before::Anything,
        value: Value::Group,
    },
    Rule {
        kind: "token in a header",
        literals: &["authorization"],
        pattern: concat!(
            r#"(?i:authorization["']?: *["']?(?:(?:token|apikey|api-key|key|bot|ssws|oauth) +)?"#,
            r#")([\w.~+/=-]{16,})"#
        ),
        before: Before::WordBoundary,
        value: Value::Assigned { password_literals: &[] },
    },
    Rule {
        kind: "password in a command",
        literals: &["curl ", "wget "],
        pattern: concat!(
            r"\w+[^|;\n]{0,200}? (?:-u ?|--user[ =]|--proxy-user[ =])",
            r#"["']?[^\s:"']{0,80}:([^\s"']{4,200})"#
        ),
        before: Before::WordBoundary,
        value: Value::Group,
    },
    Rule {
        kind: "password in a command",
        literals: &["mysql", "mariadb", "sshpass", "redis-cli", "docker login"],
        pattern: concat!(
            r"(?:(?:mysql|mariadb)[^|;\n]{0,200}? -p|(?:sshpass|docker login)[^|;\n]{0,80}? -p ?",
            r#"|redis-cli[^|;\n]{0,200}? -a )["']?([^\s"'`]{6,200})"#,
        ),
        before: Before::WordBoundary,
        value: Value::Assigned {
            password_literals: &["mysql", "mariadb", "sshpass", "redis-cli", "docker login"],
        },
    },
    Rule {
        kind: "password or key",
        literals: &[
            "--pass",
            "--token",
            "--secret",
            "--api-key",
            "--apikey",
            "--access-",
            "--client-secret",
            "--auth-token",
        ],
        // `--password V`, but not `--password-file F`.
        pattern: concat!(
            r#"--(?:[a-z]+-)?(?:pass|password|passwd|passphrase|token|secret|key|apikey)[ =]+"#,
            r#"["']?([^\s"'`;,]{8,200})"#
        ),
        before: Before::Anything,
        value: Value::Assigned { password_literals: &["--pass"] },
    },
    Rule {
        kind: "password or key",
        literals: &["password", "identified by"],
        // `Password for staging: V`, `| password | V |`, `'password' => 'V'`, `<password>V<`, and
        // in SQL or a .netrc, `PASSWORD 'V'`.
        pattern: concat!(
            r#"(?i:password|identified by)(?: (?:for|of|to|on) [\w .@-]{1,40}: "#,
            r#"| *\| *|["']? *=> *|>| +)"#,
            r#"["'`]?([^\s"'`;,<|]{8,200})"#,
        ),
        before: Before::Anything,
        value: Value::Beside,
    },
    Rule {
        kind: "password or key",
        literals: &["pw:", "_secret_access_key "],
        pattern: r"(?i:pw:|_secret_access_key) +([^\s;,]{8,200})",
        before: Before::Anything,
        value: Value::Beside,
    },
    Rule {
        kind: "password or key",
        literals: &["_key`", "token`", "secret`", "password`"],
        // A row of a table: | `API_KEY` | V |
        pattern: r"\w+` *\| *`?([^\s`|]{8,200})",
        before: Before::Anything,
        value: Value::Assigned { password_literals: &[] },
    },
    Rule {
        kind: "session cookie",
        literals: &["cookie: "],
        pattern: r"(?i:cookie: [^\n]{0,200}?(?:sess|sid|auth)\w{0,12})=([\w.%+/=-]{16,200})",
        before: Before::Anything,
        value: Value::Assigned { password_literals: &[] },
    },
    Rule {
        kind: "password or key",
        literals: &["_pass", "_pw", "pwd"],
        // `DB_PASS=V`. With spaces, as in `render_pass = shadow2map`, it is code.
        pattern: concat!(
            r#"(?:(?i:_pass|_pw|pwd)=|(?:_PASS|_PW|PWD)["'`*]{0,3}[ \t]*[:=][ \t]*)"#,
            r#"["'`]?([^\s"'`;,]{8,200})"#
        ),
        before: Before::Anything,
        value: Value::Assigned { password_literals: &["_pass", "_pw", "pwd"] },
    },
    Rule {
        kind: "password or key",
        literals: &[
            "passw",
            "passphrase",
            "secret",
            "token",
            "_key",
            "-key",
            "apikey",
            "api key",
            "access key",
            "accesskey",
            "private key",
            "privatekey",
            "signing key",
            "encryption key",
            "license key",
            "accountkey",
        ],
        pattern: concat!(
            // The literal and the rest of its name: `password`, `_KEY`, `SECRET_KEY_BASE`.
            r"(?:[A-Za-z]{3,10} (?i:key)|[\w -]{3}[A-Za-z]{0,7})(?:_[A-Za-z0-9]{1,12}){0,3}",
            // What closes the name's markup, and what it is for: ` for staging`.
            r#"["'`*]{0,3}(?: (?:for|of) [\w.-]{1,30}(?: [\w.-]{1,30})?)?"#,
            // ` is `, ` is now: `, `=`, `:   `, ` => ` or `:** `.
            r"(?: (?:is|was)(?: now| set to)?:? |[ \t]{0,40}(?::=|=>|[:=])\*{0,2})[ \t]{0,40}",
            // The value, perhaps in quotes.
            r#"["'`]?([^\s"'`;,]{8,200})"#,
        ),
        before: Before::Anything,
        value: Value::Assigned { password_literals: &["passw", "passphrase"] },
    },
];
