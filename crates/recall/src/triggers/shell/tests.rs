use super::{Commands, matches, may_match};

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Match,
    NoMatch,
}

fn check(pattern: &str, expected: Expect, lines: &[&str]) {
    for line in lines {
        let found = may_match(pattern, line) && matches(pattern, &Commands::parse(line));
        assert_eq!(found, expected == Expect::Match, "`{pattern}` in `{line}`");
    }
}

#[test]
fn finds_what_would_run() {
    check(
        "git push",
        Expect::Match,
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
    check("rm -rf", Expect::Match, &["rm -fr x", "rm -r -f x", "find . | xargs rm -rf"]);
    check("git push --force", Expect::Match, &["git push origin main --force"]);
    check("deploy.sh", Expect::Match, &["./scripts/deploy.sh prod", "bash scripts/deploy.sh"]);
    check("alembic upgrade", Expect::Match, &["uv run alembic -c a.ini upgrade head"]);
}

#[test]
fn ignores_what_is_only_mentioned() {
    check(
        "git push",
        Expect::NoMatch,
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
    check("git push --force", Expect::NoMatch, &["git push", "git push --force-with-lease"]);
}

#[test]
fn looks_behind_wrappers() {
    check(
        "git push",
        Expect::Match,
        &[
            "env A=1 git push",
            "nice -n 5 git push",
            "command git push",
            "eval git push",
            "git.exe push",
            "sh -c \"bash -c 'git push'\"",
        ],
    );
    check(
        "pytest",
        Expect::Match,
        &["python3 -m pytest", "uv run --with x pytest", "poetry run pytest"],
    );
    check("git", Expect::NoMatch, &["command -v git", "uv add git", "python git"]);
}

#[test]
fn stars_and_values() {
    check("kubectl delete prod-*", Expect::Match, &["kubectl -n x delete prod-db"]);
    check("cat /etc/*", Expect::Match, &["cat /etc/ssh/config"]);
    check("deploy --env", Expect::Match, &["deploy --env=prod", "deploy x --env prod"]);
    check("npm run *", Expect::Match, &["npm run", "npm run build"]);
    check("rm -rf", Expect::NoMatch, &["rm -r x", "rm --force -r x"]);
}
