//! Matches a `commands` trigger against the commands that a shell line would really run.

use tree_sitter::{Node, Parser};

/// How deep `bash -c` and `eval` are followed.
const NESTING: usize = 3;
/// Programs that run the command after their own options, with the options that take a value.
const WRAPPERS: [(&str, &[&str]); 17] = [
    ("sudo", &["-u", "-g"]),
    ("doas", &["-u"]),
    ("env", &["-u", "-C"]),
    ("time", &[]),
    ("nohup", &[]),
    ("nice", &["-n"]),
    ("command", &[]),
    ("exec", &[]),
    ("timeout", &["-s", "-k"]),
    ("xargs", &["-I", "-n", "-P", "-L"]),
    ("npx", &["-p"]),
    ("uvx", &[]),
    ("uv run", &["--with"]),
    ("poetry run", &[]),
    ("bundle exec", &[]),
    ("python -m", &[]),
    ("python3 -m", &[]),
];
const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];

/// The words of every simple command in a shell line.
pub(crate) struct Commands(Vec<Vec<String>>);

impl Commands {
    pub(crate) fn parse(line: &str) -> Self {
        let mut commands = Self(Vec::new());
        commands.gather(line, NESTING);
        commands
    }

    fn gather(&mut self, line: &str, depth: usize) {
        let mut parser = Parser::new();
        let Some(tree) = parser
            .set_language(&tree_sitter_bash::LANGUAGE.into())
            .ok()
            .and_then(|()| parser.parse(line, None))
        else {
            return;
        };
        let (mut pending, mut cursor) = (vec![tree.root_node()], tree.walk());
        while let Some(node) = pending.pop() {
            if node.kind() == "command" {
                let word = |part: Node| {
                    shlex::split(&line[part.byte_range()])
                        .map_or_else(|| line[part.byte_range()].to_owned(), |words| words.join(" "))
                };
                let mut parts: Vec<Node> = node
                    .child_by_field_name("name")
                    .into_iter()
                    .chain(node.children_by_field_name("argument", &mut cursor))
                    .collect();
                // In `git >log push`, the grammar gives the redirection the words after its file.
                for redirect in node.parent().iter().flat_map(|parent| {
                    parent.children_by_field_name("redirect", &mut tree.walk()).collect::<Vec<_>>()
                }) {
                    parts.extend(
                        redirect.children_by_field_name("destination", &mut cursor).skip(1),
                    );
                }
                self.add(parts.into_iter().map(word).collect(), depth);
            }
            pending.extend(node.named_children(&mut cursor));
        }
    }

    fn add(&mut self, words: Vec<String>, depth: usize) {
        let Some(program) = words.first().map(|first| name(first)) else { return };
        let script = words
            .iter()
            .position(|word| {
                SHELLS.contains(&program)
                    && word.starts_with('-')
                    && !word.starts_with("--")
                    && word.contains('c')
            })
            .and_then(|at| words.get(at + 1).cloned());
        if let Some(script) =
            script.or((program == "eval").then(|| words[1..].join(" "))).filter(|_| depth > 0)
        {
            self.gather(&script, depth - 1);
        }
        let wrapped = WRAPPERS.iter().chain(&SHELLS.map(|shell| (shell, &[][..]))).find_map(
            |(wrapper, valued)| {
                let own: Vec<&str> = wrapper.split(' ').collect();
                let mut at = own.len();
                // `command -v git` only looks it up.
                if program != own[0]
                    || words.get(1..at)? != &own[1..]
                    || program == "command" && words.get(1)?.starts_with('-')
                {
                    return None;
                }
                while let Some(word) = words.get(at).filter(|word| {
                    word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
                        || word.contains('=')
                }) {
                    at += 1 + usize::from(valued.contains(&word.as_str()));
                }
                Some(words.get(at..)?.to_vec())
            },
        );
        if let Some(inner) = wrapped.filter(|_| self.0.len() < 10_000 && words.len() < 1000) {
            self.add(inner, depth);
        }
        self.0.push(words);
    }

    /// Whether one of them is the program of `pattern`, with its words first and its options anywhere.
    pub(crate) fn matches(&self, pattern: &str) -> bool {
        let pattern = shlex::split(pattern).unwrap_or_default();
        let Some((program, wanted)) = pattern.split_first() else { return false };
        let (options, operands): (Vec<&String>, Vec<&String>) =
            wanted.iter().filter(|word| *word != "*").partition(|word| is_option(word));
        self.0.iter().any(|words| {
            same(name(program), name(&words[0]))
                && options.iter().all(|option| has_option(&words[1..], option))
                && starts_with(&words[1..], &operands)
        })
    }
}

/// Whether `pattern` could match `line` at all, which spares most calls the parser.
pub(crate) fn may_match(pattern: &str, line: &str) -> bool {
    pattern.split_whitespace().next().is_some_and(|program| {
        program.contains(['*', '"', '\''])
            || line.contains(name(program))
            || line.contains(['\\', '"', '\''])
    })
}

fn name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program).trim_end_matches(".exe")
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

fn same(wanted: &str, word: &str) -> bool {
    wanted == word
        || wanted.contains('*')
            && fast_glob::glob_match(wanted.replace('/', "\0"), word.replace('/', "\0"))
}

/// `-rf` is found in `-fr` and in `-r -f`, and `--env` in `--env=prod`.
fn has_option(words: &[String], option: &str) -> bool {
    let is_short = |word: &str| {
        is_option(word)
            && word[1..].chars().all(|letter| letter.is_ascii_alphabetic())
            && word.len() <= 5
    };
    let whole = words.iter().any(|word| {
        same(option, word) || word.strip_prefix(option).is_some_and(|rest| rest.starts_with('='))
    });
    whole
        || is_short(option)
            && option[1..]
                .chars()
                .all(|letter| words.iter().any(|word| is_short(word) && word.contains(letter)))
}

/// Whether `operands` come first among `words`. A word after an option may be that option's value,
/// so it may be passed over; after `-C` or `-c`, as git and make use them, it always is.
fn starts_with(words: &[String], operands: &[&String]) -> bool {
    let (mut wanted, mut before) = (operands.iter().peekable(), "");
    for word in words {
        let previous = std::mem::replace(&mut before, word);
        let is_value = matches!(previous, "-C" | "-c") && wanted.len() == operands.len();
        let Some(next) = wanted.peek() else { break };
        if is_option(word) || is_value {
            continue;
        } else if same(next, word) {
            wanted.next();
        } else if !is_option(previous) || previous.contains('=') || previous.starts_with("--no-") {
            return false;
        }
    }
    wanted.peek().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(pattern: &str, expected: bool, lines: &[&str]) {
        for line in lines {
            assert_eq!(
                may_match(pattern, line) && Commands::parse(line).matches(pattern),
                expected,
                "`{pattern}` in `{line}`"
            );
        }
    }

    #[test]
    fn finds_what_would_run() {
        check(
            "git push",
            true,
            &[
                "git push",
                "cd x && FOO=1 git push -f",
                "git -C x push",
                "/usr/bin/git 'push'",
                "(git push)",
                "echo $(git push)",
                "if true; then git push; fi",
                "sudo -u ci timeout 5 git push",
                "bash -lc 'git push'",
                "make |\ngit \\\n push 2>&1",
                "git --git-dir=x push",
                "git >log push",
                "echo \"`git push`\"",
            ],
        );
        check("rm -rf", true, &["rm -fr x", "rm -r -f x", "find . | xargs rm -rf"]);
        check("git push --force", true, &["git push origin main --force"]);
        check("deploy.sh", true, &["./scripts/deploy.sh prod", "bash scripts/deploy.sh"]);
        check("alembic upgrade", true, &["uv run alembic -c a.ini upgrade head"]);
    }

    #[test]
    fn ignores_what_is_only_mentioned() {
        check(
            "git push",
            false,
            &[
                "echo \"git push\"",
                "echo git push",
                "git pushd",
                "git commit -m 'then git push'",
                "git commit -m push",
                "git stash push",
                "git -C push status",
                "# git push",
                "cat <<'EOF'\ngit push\nEOF",
                "git --no-pager log push",
                "git commit -m \"$(cat <<'EOF'\ngit push\nEOF\n)\"",
            ],
        );
        check("git push --force", false, &["git push", "git push --force-with-lease"]);
    }
}
