use super::line_runs;

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Match,
    NoMatch,
}

fn check(pattern: &str, expected: Expect, lines: &[&str]) {
    for line in lines {
        let found = line_runs(line, pattern);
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

#[test]
fn sees_through_the_ordinary_ways_of_running_a_command() {
    check(
        "git push",
        Expect::Match,
        &[
            "npm test | grep -v ok | tail -5\ngit push 2>&1",
            r"find . -name .git -execdir git push \; -print",
            "bash <<EOF\ncd x\ngit push\nEOF",
            "bash -euo pipefail <<-'EOF'\n\tgit push\n\tEOF",
            "cat <<EOF\n$(git push)\nEOF",
            "cat <<'EOF' >notes\nit's\nEOF\ngit push",
            "sh <<< 'git push'",
            "echo 'git push' | bash",
            "ssh -p 22 prod 'cd app && git push'",
            "ssh prod git push",
            "ssh prod <<EOF\ngit push\nEOF",
            "ssh prod bash -s <<EOF\ngit push\nEOF",
            "docker exec -it -u ci app git push",
            "docker compose -f a.yml exec web sh -c 'git push'",
            "kubectl -n prod exec web -- git push",
            "watch -n 5 git push",
            "pwsh -NoProfile -Command git push",
            "for a in 1 2; do git push; done",
            "case $a in b) git push;; esac",
            "echo $((1 << 2))\ngit push",
            "x=$(git push) && { echo \"$x\"; }",
            "diff <(git push) b",
            "git commit -m --help && git push",
        ],
    );
    check(
        "prisma migrate",
        Expect::Match,
        &[
            "pnpm exec prisma migrate",
            "npx -y prisma@latest migrate",
            "yarn prisma migrate dev",
            "pnpm --filter api exec prisma migrate",
        ],
    );
    check("alembic upgrade", Expect::Match, &["uv run --env-file .env alembic upgrade head"]);
    check("make deploy", Expect::Match, &["make ENV=prod deploy", "make -j4 build deploy"]);
    check("python manage.py migrate", Expect::Match, &["python3.12 manage.py migrate"]);
    check("deploy.sh", Expect::Match, &["source deploy.sh", ". ./deploy.sh", "bash -x deploy.sh"]);
    check("cargo publish", Expect::Match, &["cargo +nightly publish"]);
}

#[test]
fn stops_nothing_else() {
    check(
        "git push",
        Expect::NoMatch,
        &[
            "git push --help",
            "git push -h",
            "git help push",
            "echo 'git push' | tee log",
            "python <<EOF\ngit push\nEOF",
            "cat <<'EOF'\n$(git push)\nEOF",
            "ssh prod echo git push",
            "docker exec app echo git push",
            "steps=(git push)",
            "find . -name 'git push'",
        ],
    );
    check("npm install", Expect::NoMatch, &["npm --silent run install", "npm -s run install"]);
    check("deploy.sh", Expect::NoMatch, &["bash -n deploy.sh", "cat deploy.sh"]);
    check("make deploy", Expect::NoMatch, &["make -n deploy", "make -C deploy test"]);
}

#[test]
fn follows_the_corners_of_the_shell() {
    check(
        "git push",
        Expect::Match,
        &[
            "git -C `pwd` push",
            "sudo -Eu deploy git push",
            "docker run -itv a:b img git push",
            "echo $(( (1+2) << 3 ))\ngit push",
            "out=($(git push))",
            r"echo $'a\\'; git push",
            "cat <<EOF\n  EOF\nit's\nEOF\ngit push",
            "time { git push; }",
            "f(){ git push; }; f",
            "((cd a) && git push)",
            "git submodule foreach git push",
            "doppler run -- git push",
            "nix develop -c git push",
        ],
    );
    check("git push", Expect::NoMatch, &["steps=(\n git push\n)", "git push -help"]);
    check(
        "deploy.sh",
        Expect::Match,
        &["bash deploy.sh -c a", "sh deploy.sh -s", "sh < deploy.sh"],
    );
    check("pytest", Expect::Match, &["xvfb-run pytest", "coverage run -m pytest"]);
    check("pytest", Expect::NoMatch, &["pytest --version", "uv run --with pytest python a.py"]);
    check("pip install", Expect::Match, &["uv pip install x"]);
    check("docker compose down", Expect::Match, &["docker-compose down"]);
}

#[test]
fn a_line_too_long_to_follow_matches_by_its_words() {
    let wrapped = format!("sudo {}{}", "--a sudo ".repeat(99), "x ".repeat(5000));
    let long = "a; ".repeat(60_000);
    for huge in [wrapped, long] {
        assert!(line_runs(&format!("{huge}; git push; {huge}"), "git push"));
        assert!(!line_runs(&huge, "git push"));
    }
}
