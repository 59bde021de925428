//! Reads a value of `commands` into the words that a shell command must have.
//!
//! People also write permission rules, regular expressions and tool names there. Each is a
//! [`Fault`], but one whose meaning is plain still gives the words that were meant.

use super::faults::{Fault, inside_permission_rule};

const SHELL_TOOLS: [&str; 5] = ["Bash", "PowerShell", "Shell", "shell", "run_shell_command"];
const OTHER_TOOLS: &str = "Read Edit MultiEdit Write NotebookEdit Glob Grep WebFetch WebSearch \
    Agent apply_patch write_file";
/// Programs whose subcommands are plain words, unlike the `db:drop` of `rake` or a file's name.
const PLAIN_SUBCOMMANDS: &str = "git gh docker podman kubectl helm terraform cargo go npm pip uv";
const SHELL_KEYWORDS: &str = "if then else elif do while until";
const SQL_WORDS: &str = "ALTER CREATE DELETE DROP GRANT INSERT MERGE REINDEX RENAME REPLACE \
    REVOKE SELECT TRUNCATE UPDATE VACUUM";
const SCRIPT_ENDINGS: [&str; 6] = [".ps1", ".bat", ".cmd", ".exe", ".py", ".sh"];
const ONE_COMMAND: &str = "give one program and its first words, such as `git push`";

/// A value of `commands`, as it is matched.
pub struct CommandPattern {
    /// The program and its arguments, unquoted. Empty if the value can't be read.
    pub words: Vec<String>,
    pub fault: Option<Fault>,
}

/// A value in another notation, and the pattern that it stands for.
struct Respelling {
    cause: &'static str,
    pattern: String,
}

impl CommandPattern {
    pub fn parse(value: &str) -> Self {
        let mut pattern = value.trim().to_owned();
        let mut cause = None;
        let readers = [in_markup, permission_rule, comment, windows_path, regex, placeholders];
        for reader in readers {
            if let Some(respelling) = reader(&pattern) {
                cause = cause.or(Some(respelling.cause));
                pattern = respelling.pattern;
            }
        }

        let fault = |cause: &str, remedy: String| {
            Some(Fault { message: format!("the command `{value}` {cause}"), remedy })
        };
        let Some(words) = shlex::split(&pattern) else {
            let fault = fault("can't be read", "close its quotes".into());
            return Self { words: Vec::new(), fault };
        };
        if let Some(verb) = sql_verb(&words) {
            let remedy = format!("name the program that runs it, such as `psql -c \"{verb}*\"`");
            let fault = fault("can never match: it is SQL, and no shell command", remedy);
            return Self { words, fault };
        }
        let fault = match (why_unmatchable(&pattern, &words), cause) {
            (Some(cause), _) => fault(&format!("can never match: {cause}"), ONE_COMMAND.into()),
            (None, Some(cause)) => fault(cause, format!("write `{pattern}`")),
            (None, None) => None,
        };
        Self { words, fault }
    }
}

/// "`git push`" and `$ git push`
fn in_markup(value: &str) -> Option<Respelling> {
    let in_backticks = || value.strip_prefix('`')?.strip_suffix('`');
    let pattern = value.strip_prefix("$ ").or_else(in_backticks)?.to_owned();
    Some(Respelling { cause: "has marks that are no part of a command", pattern })
}

/// `Bash(git push *)` and `git push:*`. In `rake db:*` the star is an ordinary one.
fn permission_rule(value: &str) -> Option<Respelling> {
    let inside = inside_permission_rule(value, &SHELL_TOOLS);
    let rule = inside.unwrap_or(value);
    let prefix =
        rule.strip_suffix(":*").filter(|prefix| match prefix.split(' ').collect::<Vec<_>>()[..] {
            [_] => true,
            [program, _] if is_listed(PLAIN_SUBCOMMANDS, program) => true,
            [.., last] => last.starts_with('-'),
            [] => false,
        });
    let pattern = prefix.or(inside)?.trim_end_matches(" *").to_owned();
    Some(Respelling { cause: "is written as a permission rule", pattern })
}

/// `git push # never` has a comment. In `git commit #` and `gh pr close #12`, the `#` was meant as
/// an argument, and without it the pattern would match more than it says.
fn comment(value: &str) -> Option<Respelling> {
    if !value.contains(" #") {
        return None;
    }
    let (before, rest) = value.split_at(blank_quotes(value).find(" #")?);
    let pattern = if rest.starts_with(" # ") {
        before.trim_end().to_owned()
    } else {
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let words = shlex::split(&rest.replace(" #", r" \#"))?;
        words.iter().fold(before.to_owned(), |pattern, word| pattern + " " + &quoted(word))
    };
    Some(Respelling { cause: "has a `#`, which starts a comment unless it is in quotes", pattern })
}

/// `.\scripts\deploy.ps1`
fn windows_path(value: &str) -> Option<Respelling> {
    let is_path = |word: &str| {
        let is_script = SCRIPT_ENDINGS.iter().any(|ending| word.ends_with(ending));
        word.starts_with(r".\")
            || word.contains(r":\")
            || is_script && word.contains('\\') && !word.contains(r"\.") && !word.contains(r"\s+")
    };
    if !value.contains('\\') || !blank_quotes(value).split(' ').any(is_path) {
        return None;
    }
    let cause = "has backslashes, which a shell takes for escapes";
    Some(Respelling { cause, pattern: value.replace('\\', "/") })
}

/// `^rm\s+-rf` and `git push.*--force`. In `cat .env.*` the star is an ordinary one.
fn regex(value: &str) -> Option<Respelling> {
    if !value.contains(['^', '\\', '*']) {
        return None;
    }
    let bare = blank_quotes(value);
    let in_subcommand = bare.split_once(' ').is_some_and(|(program, rest)| {
        let subcommand = rest.split(' ').next().unwrap_or(rest);
        is_listed(PLAIN_SUBCOMMANDS, program) && subcommand.contains(".*")
    });
    let is_regex = in_subcommand
        || bare.starts_with('^')
        || [r"\s", r"\b", r"\.", ".*-", " .* "].iter().any(|mark| bare.contains(mark))
        || bare.split(' ').any(|word| word.starts_with(".*") && word[2..].ends_with(".*"));
    if !is_regex {
        return None;
    }

    let mut pattern = value.trim_start_matches('^').to_owned();
    for (mark, plain) in [
        (r"\s+", " "),
        (r"\s*", " "),
        (r"\s", " "),
        (r"\b", ""),
        (".*-", " -"),
        (".*", "*"),
        (r"\.", "."),
    ] {
        pattern = pattern.replace(mark, plain);
    }
    let pattern = crate::text::one_line(&pattern);
    Some(Respelling { cause: "is a regular expression, and only `*` is special here", pattern })
}

/// `git push <remote> main` and `git push ...`
fn placeholders(value: &str) -> Option<Respelling> {
    let is_placeholder = |word: &str| {
        matches!(word, "..." | "…")
            || word.len() > 2 && word.starts_with('<') && word.ends_with('>')
    };
    if !value.contains(['<', '.', '…']) || !blank_quotes(value).split(' ').any(is_placeholder) {
        return None;
    }
    let words = value.split(' ').map(|word| if is_placeholder(word) { "*" } else { word });
    Some(Respelling { cause: "has a placeholder", pattern: words.collect::<Vec<_>>().join(" ") })
}

/// The `DROP` of `DROP TABLE` or `*DROP TABLE*`. In lower case, `truncate` is a program.
fn sql_verb(words: &[String]) -> Option<&str> {
    let verb = words.first()?.trim_matches('*').split([' ', ';']).next()?;
    let has_sql_noun = words.get(1).is_some_and(|it| is_listed("table database from into", it));
    is_listed(SQL_WORDS, &if has_sql_noun { verb.to_uppercase() } else { verb.to_owned() })
        .then_some(verb)
}

/// Why no command that a shell runs has the `words` of `pattern`, if that is so.
fn why_unmatchable(pattern: &str, words: &[String]) -> Option<&'static str> {
    let Some(program) = words.first() else { return Some("it names no program") };
    let tool = program.split('(').next().unwrap_or(program);
    if tool.starts_with("mcp_") || is_listed(OTHER_TOOLS, tool) || pattern == SHELL_TOOLS[0] {
        return Some("it names a tool, and only shell commands and `paths` are matched");
    }

    let bare = blank_quotes(pattern);
    // `/git push/`, unlike `/bin/rm -rf /`.
    let is_between_slashes = bare.ends_with('/') && program.rfind('/') == Some(0);
    let has_regex_mark = ["(", ".+", "]+", r"\w", r"\d", r"\S"].iter().any(|it| bare.contains(it));
    if bare.contains("$(") || bare.contains('`') {
        return Some("it has a substitution, whose output isn't known");
    }
    if has_regex_mark || bare.ends_with('$') || is_between_slashes {
        return Some("it is a regular expression, and only `*` is special here");
    }
    if bare.contains(['&', '|', ';']) || bare.contains(", ") {
        return Some("it is several commands");
    }
    if bare.contains(['<', '>']) {
        return Some("it has a redirection, whose file belongs under `paths`");
    }
    let is_no_program = program.starts_with(['-', '!'])
        || program.contains('=')
        || program.ends_with('/')
        || is_listed(SHELL_KEYWORDS, program);
    is_no_program.then_some("it doesn't start with a program")
}

/// `value` with a `_` for each byte that is quoted, or is an escaped operator.
fn blank_quotes(value: &str) -> String {
    let mut blanked = String::with_capacity(value.len());
    let mut quote = None;
    for ch in value.chars() {
        let is_escaped = blanked.ends_with('\\') && " ;&|<>()#'\"".contains(ch);
        if quote.is_some() || is_escaped {
            blanked.extend(std::iter::repeat_n('_', ch.len_utf8()));
            quote.take_if(|quote| *quote == ch);
        } else {
            blanked.push(ch);
            quote = matches!(ch, '\'' | '"').then_some(ch);
        }
    }
    blanked
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_with_no_fault() {
        for value in [
            "git push --force",
            "make ENV=prod",
            "truncate -s 0",
            r#"psql -c "DROP*""#,
            "echo 'a && b'",
            "git commit -m '# wip'",
            "npm run test:*",
            "rake db:*",
            "docker push shop:*",
            "cat .env.*",
            "rm -rf .*",
            "/bin/rm -rf /",
            "go test ./...",
            "git reset HEAD^",
            r"grep 'a\s+(b|c)$'",
            r"find -exec rm {} \;",
        ] {
            assert!(CommandPattern::parse(value).fault.is_none(), "{value}");
        }
    }

    #[test]
    fn another_notation_is_read_as_it_was_meant() {
        for (value, meant) in [
            ("git push:*", "git push"),
            ("rm:*", "rm"),
            ("rm -rf:*", "rm -rf"),
            ("Bash(git push *)", "git push"),
            ("Bash(git push:*)", "git push"),
            ("Bash(npm run test:*)", "npm run test:*"),
            (r"rm\s+-rf", "rm -rf"),
            (r"^git\s+push\b", "git push"),
            ("git push.*--force", "git push --force"),
            ("kubectl delete .*prod.*", "kubectl delete *prod*"),
            ("git push # never", "git push"),
            ("git commit #", "git commit '#'"),
            ("gh pr close #12", "gh pr close '#12'"),
            ("$ git push", "git push"),
            ("`git push`", "git push"),
            (r".\scripts\deploy.ps1", "./scripts/deploy.ps1"),
            ("git push <remote> main", "git push * main"),
        ] {
            let CommandPattern { words, fault } = CommandPattern::parse(value);
            assert_eq!(fault.unwrap().remedy, format!("write `{meant}`"));
            assert_eq!(Some(words), shlex::split(meant));
            assert!(CommandPattern::parse(meant).fault.is_none(), "{meant}");
        }
    }

    #[test]
    fn what_can_never_match_has_its_cause() {
        for (cause, values) in [
            ("can't be read", &["echo 'a"][..]),
            ("program", &["", "# push", "--force", "ENV=prod make", "!git push"]),
            ("several", &["a && b", "a; b", "curl|sh", "git push, git pull"]),
            ("a tool", &["mcp__db__query", "mcp__db__*", "Bash", "Edit(a)", "WebFetch"]),
            ("regular", &["git (push|pull)", "^git push$", "rm -[rf]+", "/git push/", r"kill \d"]),
            ("SQL", &["DROP TABLE", "TRUNCATE", "*DELETE FROM*", "'DROP TABLE a'", "drop table"]),
            ("redirection", &["echo >.env"]),
            ("substitution", &["kill $(pgrep a)"]),
        ] {
            for value in values {
                let message = CommandPattern::parse(value).fault.unwrap().message;
                assert!(message.contains(cause), "{message}");
            }
        }
    }
}
